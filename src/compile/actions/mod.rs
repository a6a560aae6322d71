//! Derives a game's *actions* from its rules, as a planner has them: each applies to a box of positions, which is a
//! set of values for each cell, and makes each cell that it writes a function of one old cell.
//!
//! The moves are run on symbols, down every path. From the actions follow what holds in all positions that a play
//! reaches, the moves into a position, and whether tokens are only carried about. Where a move fails, see [`failures`].

mod action;
mod algebra;
mod cells;
mod ends;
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
use crate::base::work::Work;
use crate::engine::derived::{Derived, EstimateTerms, TOO_MANY_CASES, Underived};
use crate::language::instance::Instance;
use crate::language::program::Program;

const MAY_FAIL: &str = "the rules may fail at many positions, which it would skip";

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
    /// No move costs less.
    pub(super) least_cost: u64,
}

impl Subject<'_> {
    pub(super) fn derive(&self, objective: Objective, work: Work, budget: &Budget) -> Derivation<Derived> {
        let Subject { program, instance, .. } = *self;
        let fuel = &Fuel::new(work, budget);
        let cells = Cells::new(self, fuel)?;
        let goal = program.goal.as_ref().map(|goal| lower::test(program, instance, goal));
        let model_of = |objective, fuel: &Fuel| {
            let mut model =
                Model::new(&cells, &lower::moves(program, instance, objective), goal.as_ref(), fuel)?;
            failures::add_as_actions(&mut model, self.least_cost, fuel)?;
            Ok(model)
        };
        let model = model_of(objective, fuel)?;
        let (some_ends, backward) = match apart(ends::of_game(&model, fuel))? {
            Ok(list) => {
                let ends = ends::with_errors(list.clone(), &model, fuel);
                (list, apart(ends.and_then(|ends| matcher::backward(&model, ends, fuel)))?)
            }
            Err(obstacle) if program.estimate.is_some() => (ends::sample(&model, fuel)?, Err(obstacle)),
            Err(obstacle) => (Vec::new(), Err(obstacle)),
        };
        let (shuffle, is_partial) = match apart(shuffle::of(&model, fuel)) {
            Err(Underived::OutOfFuel) if backward.is_ok() => (Err(Obstacle::new(TOO_MANY_CASES)), true),
            shuffle => (shuffle?, false),
        };
        let mut free_shuffle = None;
        if shuffle.is_err() && model.may_price_values() {
            let fuel = &Fuel::new(work, budget);
            let unscored = Objective { score: program.scores.len(), ..objective };
            free_shuffle = match model_of(unscored, fuel).and_then(|free| shuffle::of(&free, fuel)) {
                Err(Underived::Stopped(stopped)) => return Err(stopped.into()),
                other => other.ok(),
            };
        }
        Ok(Derived { backward, shuffle, free_shuffle, some_ends, is_partial, is_one_way: model.is_one_way() })
    }

    pub(super) fn estimate_terms(&self, work: Work, budget: &Budget) -> Derivation<EstimateTerms> {
        let Some(expression) = &self.program.estimate else { return impossible("there is no estimate") };
        let fuel = &Fuel::new(work, budget);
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
