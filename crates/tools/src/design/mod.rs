//! Searches for inputs that meet a [`Brief`].

mod annealing;
mod brief;
mod minimal;
mod round;
mod schedule;
mod shelf;
mod workshop;

use std::time::Instant;

pub use brief::Brief;
pub use schedule::Length;
use schedule::Observer;
use workshop::Workshop;

use crate::judge::Inputs;
use bestplay_base::budget::Budget;
use bestplay_base::tuning::Tuning;
use bestplay_base::work::Work;
use bestplay_input::Settings;
use bestplay_puzzle::{Failure, Puzzle};
use bestplay_text::Diagnostic;

pub struct Designed {
    /// The text of each level, rising in difficulty.
    pub levels: Vec<String>,
    /// If none meets the brief, the one in `levels` is the nearest.
    pub meets_brief: bool,
    pub rounds: u64,
}

pub fn design(
    puzzle: &dyn Puzzle,
    settings: &Settings,
    brief: &Brief,
    length: Length,
    observer: Observer,
    budget: &Budget,
) -> Result<Designed, Failure> {
    let started = Instant::now();
    Inputs::new(puzzle, settings).with_answers().try_promises(brief.size, budget)?;
    // The promises have stood that test, and the thousands of searches that follow rest on them.
    let tuning = Tuning { promise_trial: Work::NONE, ..*budget.tuning() };
    let budget = &budget.for_trial(Work::UNLIMITED).tuned(&tuning);
    let workshop = Workshop::new(puzzle, settings, brief, budget)?;
    if brief.is_minimal && workshop.palettes.is_empty() {
        return Err(Diagnostic::new("--minimal blanks the cells of a grid, and this input has none").into());
    }
    let (shelf, rounds) = schedule::search(&workshop, length, started, observer, budget)?;
    let nearest = shelf.nearest.clone();
    let mut pack = shelf.pack();
    let meets_brief = !pack.is_empty();
    if !meets_brief {
        pack.extend(nearest);
    }
    let mut levels = Vec::new();
    for mut level in pack {
        if brief.is_minimal {
            level = minimal::minimal(&workshop, level, budget)?;
        }
        let text = puzzle.text(&level.values);
        // Two levels may come to the same.
        if !levels.contains(&text) {
            levels.push(text);
        }
    }
    Ok(Designed { levels, meets_brief, rounds })
}
