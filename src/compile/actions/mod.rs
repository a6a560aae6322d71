//! Derives a game's *actions* from its rules, as a planner has them: each applies to a box of positions, which is a
//! set of values for each cell, and makes each cell that it writes a function of one old cell.
//!
//! The moves are run on symbols, down every path. From the actions follow what holds in all positions that a play
//! reaches, the moves into a position, and whether tokens are only carried about. Moves that fail are left out,
//! but see [`failures`].

mod action;
mod algebra;
mod cells;
mod failures;
mod frame;
mod fuel;
mod guarded;
mod inverse;
mod knowledge;
mod matcher;
mod model;
mod paths;
mod shuffle;

use cells::Cells;
use fuel::Fuel;
use model::Model;

use super::layout::Layout;
use super::lower;
use super::objective::Objective;
use crate::base::budget::Budget;
use crate::base::listener::Obstacle;
use crate::engine::derived::{Derived, EstimateTerms, TOO_MANY_CASES, Underived};
use crate::language::instance::Instance;
use crate::language::program::Program;

type Derivation<T> = Result<T, Underived>;

fn impossible<T>(what: &'static str) -> Derivation<T> {
    Err(Underived::Impossible(Obstacle::new(what)))
}

/// A case, from one position on.
pub(super) struct Subject<'a> {
    pub(super) program: &'a Program,
    pub(super) instance: &'a Instance,
    pub(super) layout: &'a Layout,
    pub(super) start: &'a [u64],
}

impl Subject<'_> {
    pub(super) fn derive(&self, objective: Objective, steps: u64, budget: &Budget) -> Derivation<Derived> {
        let Subject { program, instance, .. } = *self;
        let fuel = &Fuel::new(steps, budget);
        let cells = Cells::new(self, fuel)?;
        let moves = lower::moves(program, instance, objective);
        let goal = program.goal.as_ref().map(|goal| lower::test(program, instance, goal));
        let mut model = Model::new(&cells, &moves, goal.as_ref(), fuel)?;
        let may_fail = failures::add_as_ends(&mut model, &Fuel::new(steps / 4, budget))?;
        let backward = apart(matcher::backward(&model, fuel))?;
        let shuffle = if may_fail && program.estimate.is_some() {
            // The estimate would seem too high on the way to the error.
            impossible("a move may fail, and there is an estimate")
        } else {
            shuffle::of(&model, fuel)
        };
        let (shuffle, is_partial) = match apart(shuffle) {
            Err(Underived::OutOfFuel) if backward.is_ok() => (Err(Obstacle::new(TOO_MANY_CASES)), true),
            shuffle => (shuffle?, false),
        };
        let mut free_shuffle = None;
        if shuffle.is_err() && !may_fail && model.may_price_values() {
            let fuel = &Fuel::new(steps, budget);
            let unscored = Objective { score: program.scores.len(), ..objective };
            let moves = lower::moves(program, instance, unscored);
            let free = Model::new(&cells, &moves, goal.as_ref(), fuel);
            free_shuffle = match free.and_then(|free| shuffle::of(&free, fuel)) {
                Err(Underived::Stopped(stopped)) => return Err(stopped.into()),
                other => other.ok(),
            };
        }
        Ok(Derived { backward, shuffle, free_shuffle, is_partial, is_one_way: model.is_one_way() })
    }

    pub(super) fn estimate_terms(&self, fuel: u64, budget: &Budget) -> Derivation<EstimateTerms> {
        let Some(expression) = &self.program.estimate else { return impossible("there is no estimate") };
        let fuel = &Fuel::new(fuel, budget);
        guarded::estimate_terms(
            &Cells::new(self, fuel)?,
            &lower::test(self.program, self.instance, expression),
            fuel,
        )
    }
}

/// One part can be impossible without harm to the others.
fn apart<T>(part: Derivation<T>) -> Derivation<Result<T, Obstacle>> {
    match part {
        Err(Underived::Impossible(obstacle)) => Ok(Err(obstacle)),
        other => other.map(Ok),
    }
}
