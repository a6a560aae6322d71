//! A line of progress on a terminal, for work that takes more than a second.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use bestplay_base::budget::{Progress, Watcher};
use bestplay_base::listener::TableSize;

static IS_SHOWN: AtomicBool = AtomicBool::new(false);
/// The cursor stands in a line of the answer, which drawing would erase.
static IS_IN_THE_WAY: AtomicBool = AtomicBool::new(false);
/// The table that the present search has had to leave out.
static TABLE: Mutex<Option<TableSize>> = Mutex::new(None);

pub(super) fn mention(table: Option<TableSize>) {
    *TABLE.lock().unwrap_or_else(PoisonError::into_inner) = table;
}

pub(super) fn is_wanted() -> bool {
    io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}

pub(super) fn watcher() -> Option<Watcher<'static>> {
    is_wanted().then_some(&watch)
}

fn watch(&Progress { positions, bound, elapsed, gaining_line, .. }: &Progress) -> bool {
    if elapsed >= Duration::from_secs(1) {
        let positions = if positions > 0 { format!(", {positions} positions") } else { String::new() };
        let bound = bound
            .filter(|&bound| bound != 0)
            .map(|bound| format!(", no score under {bound}"))
            .unwrap_or_default();
        let gain =
            gaining_line.map(|line| format!(", as line {line} may improve the score")).unwrap_or_default();
        // The line has no room for all, and a table that is too large is what the user can act on.
        let rest = match *TABLE.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(table) => format!(", no table: {:.0e} cells by {}", table.cells as f64, table.source()),
            None => bound + &gain,
        };
        show(&format!("{:.1} s{positions}{rest}", elapsed.as_secs_f64()));
    }
    true
}

pub(super) fn show(line: &str) {
    if !IS_IN_THE_WAY.load(Relaxed) && !super::is_silent() {
        IS_SHOWN.store(true, Relaxed);
        draw(line);
    }
}

pub(super) fn clear() {
    if IS_SHOWN.swap(false, Relaxed) {
        draw("");
    }
}

fn draw(line: &str) {
    // A line that reached the edge would wrap, and stay.
    let columns = terminal_size::terminal_size_of(io::stderr()).map_or(80, |(width, _)| usize::from(width.0));
    let width = columns.saturating_sub(1).min(72);
    // Spaces erase on every terminal, with no escape sequence.
    let _ = io::stderr().write_all(format!("\r{line:width$.width$}\r").as_bytes());
}

/// Standard output, which takes the progress line away before it writes.
pub(super) struct Beneath<W>(pub(super) W);

impl<W: Write + IsTerminal> Write for Beneath<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        clear();
        IS_IN_THE_WAY.store(!bytes.ends_with(b"\n") && self.0.is_terminal(), Relaxed);
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
