//! The terminal, taken over for play and given back however the program ends.

use std::io::{self, Write, stdout};

use crossterm::style::{Color, Print, ResetColor, SetForegroundColor};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use crate::cli::watchdog::{self, Cleanup};
use crate::puzzle::scene::Room;
use crate::text::printable;
use crate::view::Line;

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
        Room { rows: rows.into(), columns: columns.into() }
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
