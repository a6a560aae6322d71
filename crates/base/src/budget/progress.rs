//! What work has proved so far, and the watcher who hears of it.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::listener::TableSize;
use crate::work::Work;

const REPORT_EVERY: Duration = Duration::from_millis(50);

/// How far a search has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The positions seen.
    pub positions: u64,
    /// It is proved that no play scores less than this. `None` if nothing is, or it passes 64 bits.
    // With 128 bits here, every `Result` of the hot loops is tested by a wide load that stalls.
    pub bound: Option<i64>,
    /// The time since the work began.
    pub elapsed: Duration,
    /// The line of a rules file that may lower a score that is minimised, and so makes the search visit every position.
    #[doc(hidden)]
    pub gaining_line: Option<u32>,
}

/// Hears of progress, and returns whether to go on.
pub type Watcher<'a> = &'a (dyn Fn(&Progress) -> bool + Sync);

pub(super) struct Tracker<'a> {
    known: Mutex<Known>,
    watcher: Option<Watcher<'a>>,
}

#[derive(Default)]
pub(super) struct Known {
    pub(super) positions: u64,
    /// No play costs less. Where the score is maximised, a cost is the score without its sign.
    pub(super) bound: Option<i64>,
    pub(super) is_maximised: bool,
    /// The costs are those of several scores packed into one, and mean nothing to a watcher.
    pub(super) is_packed: bool,
    pub(super) table: Option<TableSize>,
    pub(super) gaining_line: Option<u32>,
    /// What the running method pays for a position, and how many times over for one of this game.
    pub(super) price: Work,
    pub(super) weight: u64,
    /// When the watcher was last told.
    reported: Duration,
}

impl Known {
    /// Returns the work of the positions that are new.
    pub(super) fn advance_to(&mut self, positions: u64) -> Work {
        let before = std::mem::replace(&mut self.positions, positions);
        self.price * self.weight * positions.saturating_sub(before)
    }
}

impl<'a> Tracker<'a> {
    pub(super) fn new(watcher: Option<Watcher<'a>>, price: Work) -> Self {
        Tracker { known: Mutex::new(Known { price, weight: 1, ..Known::default() }), watcher }
    }

    /// One that tells the same watcher, and has seen no position.
    pub(super) fn afresh(&self) -> Self {
        Tracker {
            known: Mutex::new(Known { positions: 0, bound: None, ..*self.known() }),
            watcher: self.watcher,
        }
    }

    /// Counts the reports of a trial's tracker as its own.
    pub(super) fn follow(&self, trial: &Tracker) {
        let reported = trial.known().reported;
        self.known().reported = reported;
    }

    pub(super) fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn progress(&self, elapsed: Duration) -> Progress {
        let Known { positions, bound, is_maximised, is_packed, gaining_line, .. } = *self.known();
        Progress {
            positions,
            bound: if is_maximised || is_packed { None } else { bound },
            elapsed,
            gaining_line,
        }
    }

    /// Tells the watcher, if that is due. Returns whether to go on.
    pub(super) fn report(&self, elapsed: Duration) -> bool {
        let Some(watcher) = self.watcher else { return true };
        {
            let mut known = self.known();
            if elapsed < known.reported + REPORT_EVERY {
                return true;
            }
            known.reported = elapsed;
        }
        watcher(&self.progress(elapsed))
    }
}
