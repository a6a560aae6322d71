//! Hears what searches say beside their answers, and decides when the user is told.

use std::fmt::Display;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bestplay_base::listener::{Listener, Report, TableSize};
use bestplay_text::printable;
use serde_json::Value;

use super::stats::Stats;
use super::{Status, progress, tell};

static HEARD: Mutex<Heard> = Mutex::new(Heard {
    stats: None,
    running: None,
    has_given_stats: false,
    has_warned: false,
    held_back: None,
});

struct Heard {
    /// Under `--stats`, the searches that have not been reported.
    stats: Option<Stats>,
    /// The method that has begun since the last of them, and why.
    running: Option<(&'static str, &'static str)>,
    has_given_stats: bool,
    has_warned: bool,
    /// Present while warnings must wait.
    held_back: Option<Vec<String>>,
}

pub(super) struct User;

impl Listener for User {
    fn attempting(&self, method: &'static str, reason: &'static str) {
        heard().running = Some((method, reason));
    }

    fn too_large(&self, table: TableSize) {
        progress::mention(Some(table));
    }

    fn searched(&self, report: Report) {
        progress::mention(None);
        let mut heard = heard();
        heard.running = None;
        if let Some(stats) = &mut heard.stats {
            stats.add(report);
        }
    }

    fn unused_estimate(&self, warning: &dyn Display) {
        let has_warned = std::mem::replace(&mut heard().has_warned, true);
        if !has_warned {
            warn(warning);
        }
    }
}

pub(super) fn warn(warning: &dyn Display) {
    let line = printable(&format!("warning: {warning}"));
    match &mut heard().held_back {
        Some(lines) => lines.push(line),
        None => tell(line),
    }
}

pub(super) fn start_stats() {
    heard().stats = Some(Stats::start());
}

/// From now on warnings wait for [`take_the_rest`].
pub(super) fn hold_back() {
    heard().held_back = Some(Vec::new());
}

/// The searches since the last JSON object, for the next.
pub(super) fn take_json() -> Option<Value> {
    heard().take_stats(true).map(|stats| stats.json())
}

/// The same at a limit. They are still due on standard error.
pub(super) fn json_at_limit() -> Option<Value> {
    heard().stats.as_ref().map(Stats::json)
}

/// The lines for standard error that are still due.
pub(super) fn take_the_rest(has_answered: bool) -> Vec<String> {
    let mut heard = heard();
    let mut lines = heard.held_back.take().unwrap_or_default();
    if let Some(stats) = heard.take_stats(has_answered) {
        lines.extend(stats.lines());
    }
    lines
}

pub(super) fn tell_the_rest(status: Status) {
    if status == Status::Stopped {
        // A limit can end the program from outside, before the search has reported.
        let running = heard().running.take();
        if let Some((method, reason)) = running {
            User.searched(Report::new(method, reason, None));
        }
    }
    for line in take_the_rest(status != Status::Refused) {
        tell(line);
    }
}

impl Heard {
    /// Stats of no search are given once at most, and only beside an answer or a limit.
    fn take_stats(&mut self, has_answered: bool) -> Option<Stats> {
        let stats = self.stats.as_mut()?;
        if stats.searches() == 0 && (self.has_given_stats || !has_answered) {
            return None;
        }
        self.has_given_stats = true;
        Some(std::mem::replace(stats, Stats::start()))
    }
}

fn heard() -> MutexGuard<'static, Heard> {
    HEARD.lock().unwrap_or_else(PoisonError::into_inner)
}
