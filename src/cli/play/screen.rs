//! The terminal, taken over for play and given back however the program ends.

use std::io::{self, Write, stdout};

use bestplay_puzzle::scene::Room;
use bestplay_text::printable;
use bestplay_tools::view::Line;
use crossterm::style::{Color, Print, ResetColor, SetForegroundColor};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use crate::cli::watchdog::{self, Cleanup};

pub(super) struct Screen {
    _on_abort: Cleanup,
}

impl Screen {
    pub(super) fn open() -> io::Result<Screen> {
        watchdog::catch_signals();
        let screen = Screen { _on_abort: watchdog::on_abort(restore) };
        let _whole = watchdog::postpone();
        terminal::enable_raw_mode()?;
        execute!(stdout(), terminal::EnterAlternateScreen, terminal::DisableLineWrap, cursor::Hide)?;
        Ok(screen)
    }

    pub(super) fn room(&self) -> Room {
        let (columns, rows) =
            terminal::size().ok().filter(|size| size.0 > 0 && size.1 > 0).unwrap_or((80, 24));
        Room::fixed(rows.into(), columns.into())
    }

    pub(super) fn show(&self, lines: &[Line]) -> io::Result<()> {
        let mut out = Vec::new();
        for (row, line) in (0..).zip(lines.iter().take(self.room().rows)) {
            queue!(out, cursor::MoveTo(0, row), Clear(ClearType::UntilNewLine))?;
            for (text, colour) in line {
                match colour.and_then(ink) {
                    Some(ink) => queue!(out, SetForegroundColor(ink), Print(printable(text)), ResetColor)?,
                    None => queue!(out, Print(printable(text)))?,
                }
            }
        }
        queue!(out, Clear(ClearType::FromCursorDown))?;
        let _whole = watchdog::postpone();
        stdout().write_all(&out)?;
        stdout().flush()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// Ends the program as SIGHUP does if the terminal is lost while the result is held.
///
/// That signal does not come if it is ignored or the terminal is not the controlling one, and crossterm
/// retries a failed read for ever.
#[cfg(unix)]
pub(super) fn end_with_terminal() -> io::Result<impl Sized> {
    use std::io::{IsTerminal, stdin};
    use std::os::fd::AsFd;
    use std::sync::mpsc::{RecvTimeoutError::Timeout, channel};
    use std::time::Duration;

    // The one from which crossterm reads keys.
    let terminal = if stdin().is_terminal() {
        stdin().as_fd().try_clone_to_owned()?
    } else {
        std::fs::File::open("/dev/tty")?.into()
    };
    let (held, released) = channel::<()>();
    std::thread::Builder::new().spawn(move || {
        while released.recv_timeout(Duration::from_millis(100)) == Err(Timeout) {
            // A shell takes the terminal back when the script that started us is killed.
            let is_taken =
                rustix::termios::tcgetpgrp(&terminal).is_ok_and(|group| group != rustix::process::getpgrp());
            if is_taken || !terminal.is_terminal() {
                let _actions = watchdog::wind_up();
                let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGHUP);
            }
        }
    })?;
    Ok(held)
}

/// A terminal that has gone needs no restoring.
fn restore() {
    let _ = execute!(
        stdout(),
        ResetColor,
        cursor::Show,
        terminal::EnableLineWrap,
        terminal::LeaveAlternateScreen
    );
    let _ = terminal::disable_raw_mode();
}

/// Black and white get none, since either may be the background.
fn ink(colour: &str) -> Option<Color> {
    Some(match colour {
        "red" => Color::Red,
        "orange" | "brown" | "yellow" => Color::DarkYellow,
        "green" => Color::DarkGreen,
        "teal" => Color::DarkCyan,
        "blue" => Color::Blue,
        "purple" => Color::DarkMagenta,
        "pink" => Color::Magenta,
        "grey" => Color::DarkGrey,
        _ => return None,
    })
}
