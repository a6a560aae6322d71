//! What the fuzzers in `fuzz/` run. Each function takes any bytes, and panics if it finds a defect.

mod checker;
mod reader;
mod rules;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::sync::LazyLock;
use std::time::Duration;

pub use checker::checker;
pub use reader::reader;
pub use rules::rules;

use crate::games::catalogue;
use bestplay_base::budget::{Budget, Limits};
use bestplay_base::tuning::Tuning;
use bestplay_base::work::Work;
use bestplay_puzzle::{Failure, Puzzle};
use bestplay_solve::compiled::RunOptions;

/// The game that the first line names, and what follows. By name, a saved input outlives a longer catalogue.
fn game(bytes: &[u8]) -> Option<(&'static str, &'static dyn Puzzle, &[u8])> {
    static GAMES: LazyLock<Vec<(&str, Box<dyn Puzzle>)>> = LazyLock::new(|| {
        catalogue::names()
            .map(|name| (name, catalogue::puzzle(name, RunOptions::default()).unwrap()))
            .collect()
    });
    GAMES.iter().find_map(|(name, puzzle)| {
        Some((*name, &**puzzle, bytes.strip_prefix(name.as_bytes())?.strip_prefix(b"\n")?))
    })
}

thread_local! {
    static COMPARISONS: Cell<usize> = const { Cell::new(0) };
    /// How long one step of a check may take. A fuzzer gains more from its next input than from waiting.
    static PATIENCE: Cell<Duration> = const { Cell::new(Duration::from_millis(100)) };
}

/// The inputs are small, so only small batches let them reach the fast paths.
const TUNING: Tuning =
    Tuning { searches: Tuning::TINY.searches, batches: Tuning::TINY.batches, ..Tuning::SHIPPED };

/// Notes that a check has come as far as its assertion. Most inputs of a fuzzer do not, but a test's must.
fn compared() {
    COMPARISONS.set(COMPARISONS.get() + 1);
}

/// For reading, which is quick on inputs of this size.
fn uncapped_budget() -> Budget<'static> {
    let limits = Limits { threads: Some(1), memory: None, time: Some(PATIENCE.get()) };
    Budget::new(limits, None).tuned(&TUNING)
}

/// For searches of a few thousand positions.
fn budget() -> Budget<'static> {
    uncapped_budget().for_work(Work::micros(500))
}

/// The outcome, or the text of its message. `None` if a limit was reached, which proves nothing.
fn settled<T>(outcome: Result<T, Failure>) -> Option<Result<T, String>> {
    match outcome {
        Ok(value) => Some(Ok(value)),
        Err(Failure::Stopped(..)) => None,
        Err(failure) => {
            let message = failure.message().to_string();
            assert!(!message.starts_with("error: a defect"), "{message}");
            Some(Err(message))
        }
    }
}
