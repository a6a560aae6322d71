//! Grounds the rules into *actions*, as a planner has them.
//!
//! A *box* is a set of values for each cell of the position, and stands for all positions whose cells lie in those
//! sets. An action has a box as its *precondition*, a cost, and *effects*. Each effect makes one cell a function of one
//! old cell. The moves are executed symbolically, and each symbolic path that makes a move gives one action.
//!
//! Take one move of a sliding puzzle:
//!
//! ```text
//! move right { require gap < 2; tile[gap] = tile[gap + 1]; tile[gap + 1] = 0; gap += 1; moves += 1 }
//! ```
//!
//! 1. `gap` is a *control variable*, so [`paths`] runs the move for each of its values. For 0 it finds an action with
//!    the precondition `gap == 0`, the effects `tile[0] := tile[1]`, `tile[1] := 0` and `gap := 1`, and the cost 1.
//! 2. [`model`] finds that `tile[0]` is 0 in every reachable position with `gap == 0`. So the action only exchanges two
//!    values. If that is true of all actions, it is an *invariant* that `tile` is a permutation of its start.
//! 3. [`inverse`] turns the action round for *regression*: where `gap == 1`, a predecessor is given by
//!    `tile[1] := tile[0]`, `tile[0] := 0` and `gap := 0`.
//! 4. [`permutation`] sees that no precondition tells the tiles apart, but for the 0. So the game is a *permutation task*,
//!    for which pattern databases can be built.
//!
//! The actions are those of Bäckström and Nebel, "Complexity Results for SAS+ Planning" (1995), but with sets in
//! preconditions and functions in effects. For positions where the rules fail, see [`failures`].

mod action;
mod algebra;
mod cells;
mod ends;
mod failures;
mod fuel;
mod inverse;
mod merging;
mod model;
mod path_condition;
mod paths;
mod permutation;
mod predecessors;
mod store;
mod totals;

use bestplay_base::budget::Budget;
use bestplay_base::listener::Obstacle;
use bestplay_base::work::Work;
use bestplay_compiler::layout::Layout;
use bestplay_compiler::lower;
use bestplay_compiler::objective::Objective;
use bestplay_language::instance::Instance;
use bestplay_language::program::Program;
use bestplay_language::source::Source;
use cells::Cells;
use fuel::Fuel;
use model::ActionModel;

use crate::grounded::{EstimateTerms, GroundedTask, MAY_FAIL, TOO_MANY_CASES, Ungrounded};

type Grounding<T> = Result<T, Ungrounded>;

fn impossible<T>(what: &'static str) -> Grounding<T> {
    Err(Ungrounded::Impossible(Obstacle::new(what)))
}

/// What is grounded: the rules with the input of one case, and the position from which plays start.
pub(super) struct Subject<'a> {
    pub(super) source: &'a Source,
    pub(super) program: &'a Program,
    pub(super) instance: &'a Instance,
    pub(super) layout: &'a Layout,
    pub(super) start: &'a [u64],
    /// A lower bound on the cost of every move.
    pub(super) least_cost: u64,
}

impl Subject<'_> {
    pub(super) fn ground(
        &self,
        objective: Objective,
        work: Work,
        budget: &Budget,
    ) -> Grounding<GroundedTask> {
        let Subject { program, instance, .. } = *self;
        let fuel = &Fuel::new(work, budget);
        let cells = Cells::new(self, fuel)?;
        let goal = program.goal.as_ref().map(|goal| lower::test(program, instance, goal));
        let model_of = |objective, fuel: &Fuel| {
            let mut model =
                ActionModel::new(&cells, &lower::moves(program, instance, objective), goal.as_ref(), fuel)?;
            failures::add_as_actions(&mut model, self.least_cost, fuel)?;
            Ok(model)
        };
        let model = model_of(objective, fuel)?;
        let (some_ends, backward) = match optional_part(ends::of_game(&model, fuel))? {
            Ok(list) => {
                let ends = ends::with_errors(list.clone(), &model, self, fuel);
                (list, optional_part(ends.and_then(|ends| predecessors::regression(&model, ends, fuel)))?)
            }
            Err(obstacle) if program.estimate.is_some() => (ends::sample(&model, fuel)?, Err(obstacle)),
            Err(obstacle) => (Vec::new(), Err(obstacle)),
        };
        let (permutation, is_partial) = match optional_part(permutation::abstraction(&model, fuel)) {
            Err(Ungrounded::OutOfFuel) if backward.is_ok() => (Err(Obstacle::new(TOO_MANY_CASES)), true),
            permutation => (permutation?, false),
        };
        let mut free_permutation = None;
        if permutation.is_err() && model.may_price_values() {
            let fuel = &Fuel::new(work, budget);
            let unscored = Objective { score: program.scores.len(), ..objective };
            free_permutation =
                match model_of(unscored, fuel).and_then(|free| permutation::abstraction(&free, fuel)) {
                    Err(Ungrounded::Stopped(stopped)) => return Err(stopped.into()),
                    other => other.ok(),
                };
        }
        Ok(GroundedTask {
            backward,
            permutation,
            free_permutation,
            some_ends,
            may_fail: model.actions().any(|action| action.fails()),
            is_partial,
            is_one_way: model.is_one_way(),
        })
    }

    /// Why a move, or else the goal, prevents a search from the ends.
    fn may_fail(&self, origin: Option<usize>) -> Obstacle {
        let Some(failing) = origin.and_then(|origin| self.program.moves.get(origin)) else {
            return Obstacle::new(MAY_FAIL);
        };
        let what = "may leave a range at many positions that a deep method would skip; a `require` can rule that out";
        Obstacle { line: self.source.place(failing.span).0.try_into().ok(), what }
    }

    pub(super) fn estimate_terms(&self, work: Work, budget: &Budget) -> Grounding<EstimateTerms> {
        let Some(expression) = &self.program.estimate else { return impossible("there is no estimate") };
        let fuel = &Fuel::new(work, budget);
        merging::estimate_terms(
            &Cells::new(self, fuel)?,
            &lower::test(self.program, self.instance, expression),
            fuel,
        )
    }
}

/// Keeps an obstacle to one part of grounding from stopping the other parts. A limit still stops them all.
fn optional_part<T>(part: Grounding<T>) -> Grounding<Result<T, Obstacle>> {
    match part {
        Err(Ungrounded::Impossible(obstacle)) => Ok(Err(obstacle)),
        other => other.map(Ok),
    }
}
