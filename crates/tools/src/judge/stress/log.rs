//! What the threads share, and the report that follows from it.

use std::collections::{BTreeMap, HashMap};

use bestplay_input::Values;
use bestplay_puzzle::Failure;
use bestplay_text::Diagnostic;

use super::pace::Pace;
use super::schedule::Turn;
use super::{Finding, Report};

#[derive(Default)]
pub(super) struct Log {
    /// For the hash of each input, the first turn that gave it and what became of it.
    pub(super) seen: HashMap<u64, (Turn, Fate)>,
    pub(super) next_round: u64,
    /// The inputs in a row that had all been seen before.
    pub(super) repeats: u64,
    /// Either ends the search, but other threads finish the earlier turns.
    pub(super) failures: BTreeMap<Turn, (Vec<Values>, Finding)>,
    pub(super) errors: BTreeMap<Turn, Failure>,
    /// An assumption that some draw could not meet.
    pub(super) unmet: Option<Diagnostic>,
    pub(super) runs: usize,
    pub(super) large_runs: usize,
    pub(super) pace: Pace,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Run,
    Skipped,
    Unused,
}

impl Log {
    /// Whether an earlier turn has ended the search.
    pub(super) fn ends_before(&self, turn: Turn) -> bool {
        self.failures.range(..turn).next().is_some() || self.errors.range(..turn).next().is_some()
    }

    /// The report on the first failure, if there is one.
    pub(super) fn report(&self) -> Report {
        let first = self.failures.first_key_value();
        let last = first.map_or(Turn { round: u64::MAX, place: 0 }, |(turn, _)| *turn);
        let count = |fate| self.seen.values().filter(|it| it.0 <= last && it.1 == fate).count();
        let error = self.errors.range(..last).find_map(|(_, error)| match error {
            Failure::Refused(error) => Some(error.clone()),
            _ => None,
        });
        Report {
            runs: count(Fate::Run),
            skipped: count(Fate::Skipped),
            finding: first.map(|(_, (_, finding))| finding.clone()),
            error,
            ..Report::default()
        }
    }
}
