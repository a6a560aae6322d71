//! How one machine explores compiled rules: by layers, unless the game is small or its layers are thin.

use bestplay_base::budget::{Budget, Limit, Stopped};
use bestplay_base::exploration::{Exploration, Goals};
use bestplay_base::work::Work;
use bestplay_engine::expansion;
use bestplay_engine::explore::explore;
use bestplay_engine::space::{Form, Halt};

use super::{Distributed, Threads};
use crate::word_space::CompiledSpace;

/// The same result as [`explore`], which stores every move. That is still the quickest way through a small game.
pub fn explore_compiled<S: CompiledSpace>(
    space: &S,
    goals: Goals,
    budget: &Budget,
) -> Result<Exploration, Halt> {
    // The form tells of `--plain` and of the warm-up. A quick search has no work to spare for a second try.
    if space.properties().form != Form::Words || budget.work_left() != Work::UNLIMITED {
        return explore(space, goals, budget);
    }
    let tuning = budget.tuning();
    if tuning.layers.small > Work::NONE {
        let price = tuning.prices.stored_position;
        let tried = budget.attempt(tuning.layers.small, 0, price, || explore(space, goals, budget));
        if !has_given_up(&tried) {
            return tried;
        }
    }
    let mut teams = vec![expansion::Threads::new(budget).wanted_for(usize::MAX), 1];
    teams.dedup();
    for threads in teams {
        let team = &Threads(threads);
        let tried = Distributed { space: space.words(), team, budget }.explore(goals);
        if !has_given_up(&tried) {
            budget.listener().took("layers");
            return tried;
        }
    }
    budget.listener().took("thin layers");
    explore(space, goals, budget)
}

fn has_given_up(tried: &Result<Exploration, Halt>) -> bool {
    matches!(tried, Err(Halt::Stopped(Stopped { limit: Limit::Cap, .. })))
}
