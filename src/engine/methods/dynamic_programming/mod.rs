//! Dynamic programming, stage by stage: one small table for each stage, and no global one.
//!
//! A [`Sweep`] costs about a fifth of Dijkstra's method for each position, but visits them all. Where no
//! move improves the score, only those that score no worse than the best play are needed, and they may be
//! very few. So part of the time goes to sweeps that drop whatever scores past a bound, which rises as in
//! iterative deepening. The first sweep to find a play, or to drop nothing, has the answer.

mod deepening;
mod history;
mod stage;
mod sweep;

use deepening::Deepening;
use sweep::{Step, Sweep, UNBOUNDED};

use super::{Attempt, Request};
use crate::base::budget::Budget;
use crate::engine::expansion::MoveLists;
use crate::engine::game::Aim;
use crate::engine::space::{Halt, Space, Stages};

/// Bounded sweeps may visit one position for each so many that the full sweep seems to have ahead of it.
const FULL_PER_BOUNDED: usize = if cfg!(test) { 2 } else { 5 };

#[cfg(test)]
thread_local! {
    /// How often on this thread a full sweep has answered, and how often a bounded one.
    pub(crate) static ANSWERS: std::cell::Cell<[usize; 2]> = const { std::cell::Cell::new([0; 2]) };
}

pub(super) fn search<S: Space>(
    space: &S,
    request: &Request,
    budget: &Budget,
) -> Result<Attempt<S::Points>, Halt> {
    let traits = space.traits();
    let may_bound = !traits.may_improve && !traits.are_moves_free && traits.stages != Stages::Unknown;
    let mut lists = MoveLists::new(space, budget);
    let mut full = Sweep::new(space, request, UNBOUNDED, budget)?;
    let mut bounded = None;
    let mut deepening = Deepening::default();
    let mut positions = 0;
    let answered = loop {
        // Once the full sweep has found a play, that bounds it too.
        let takes_turn = may_bound && deepening.bound() < full.bound() && {
            let wanted = bounded.as_ref().map_or(deepening.expected_positions(), Sweep::width);
            positions - full.positions() + wanted <= full.positions_ahead() / FULL_PER_BOUNDED
        };
        let sweep = match &mut bounded {
            _ if !takes_turn => &mut full,
            Some(sweep) => sweep,
            None => bounded.insert(Sweep::new(space, request, deepening.bound(), budget)?),
        };
        positions += sweep.width();
        let proved = deepening.proved().filter(|_| traits.aim == Aim::Least);
        budget.note_quick(positions, 8, proved.and_then(|score| score.try_into().ok()));
        match (sweep.step(&mut lists)?, sweep.least_dropped()) {
            (Step::WrongGuess, _) => return Ok(Attempt::WrongGuess),
            (Step::Done, None) => break bounded.filter(|_| takes_turn).unwrap_or(full),
            (Step::Done, Some(least_dropped)) => {
                deepening.raise(sweep.positions(), least_dropped);
                bounded = None;
            }
            (Step::Going, _) if takes_turn && deepening.has_overshot(sweep.positions() + sweep.width()) => {
                deepening.lower();
                bounded = None;
            }
            (Step::Going, _) => {}
        }
    };
    drop(lists);
    #[cfg(test)]
    ANSWERS.with(|answers| {
        let mut counts = answers.get();
        counts[usize::from(answered.was_bounded)] += 1;
        answers.set(counts);
    });
    Ok(Attempt::Done(answered.found()?))
}
