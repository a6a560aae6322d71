//! Searches a game without the counter that only limits its moves.
//!
//! With `require used < 50`, each board of a sliding puzzle is up to 50 positions, and no move can be undone. Without
//! `used`, every method sees the puzzle itself. That search can end in three ways:
//!
//! - Some of its best plays keep within the limit. Those are the best plays of the game.
//! - It proves that every play costs more than the limit allows. The game has no play.
//! - It does neither, or takes too long. The game is searched as it is written.

mod within;

use std::cell::Cell;

use bestplay_base::budget::{Budget, Limit};
use bestplay_base::listener::{AttemptReport, Report};
use bestplay_base::plays::Graph;
use bestplay_base::stages::Stages;
use bestplay_base::tuning::Tuning;
use bestplay_base::work::Work;
use bestplay_compiler::objective::Objective;
use bestplay_engine::methods::{Found, Keep, Request, Searched};
use bestplay_engine::planner::Choice;
use bestplay_engine::space::{Form, Halt};
use within::within_limit;

use super::game::{CompiledGame, Relaxation, Task};
use super::options::RunOptions;
use crate::methods::search_compiled;
use crate::rows::MOST_ROWS;
use crate::word_space::{CompiledSpace, WordSpace, each_offer};

const KEEPS_WITHIN: &str = "a counter only limits the moves, and best plays without it keep within the limit";
const TOO_SHORT: &str = "a counter only limits the moves, and no play without it keeps within the limit";

// There is one for a whole search.
#[allow(clippy::large_enum_variant)]
pub(super) enum Relaxed {
    Settled(Searched<i64>, Option<Report>),
    /// The game itself must be searched, after these attempts.
    Open(Vec<AttemptReport>),
}

impl CompiledGame {
    /// `real` is this game as it is written, from the position `state`.
    pub(super) fn search_relaxed(
        &self,
        objective: Objective,
        (state, real): (&[i64], &dyn WordSpace),
        options: RunOptions,
        request: Request,
        budget: &Budget,
    ) -> Relaxed {
        let untried = Relaxed::Open(Vec::new());
        let properties = real.properties();
        if options.choice != Choice::Automatic
            || properties.form != Form::Words
            || properties.stages == Stages::Unknown
            || properties.may_improve
        {
            return untried;
        }
        // It fails only at a limit, which the real search then meets too.
        let Ok(relaxation) = self.relaxation(objective, options, budget) else { return untried };
        let Some(Relaxation { limit, game }) = &*relaxation else { return untried };
        let home = self.instance.homes[limit.variable];
        let Some((most_moves, most_cost)) = limit.room_from(state[home]) else { return untried };
        let cap = trial_work(real, most_moves, budget);
        if cap < budget.tuning().deep.first_look {
            return untried;
        }

        let mut state = state.to_vec();
        state[home] = self.instance.start[home];
        // It goes one move further than a play can, so that it meets any error at the last position within the limit.
        let budget = &budget.for_trial(cap).with_most_cost(most_cost.saturating_add(limit.dearest));
        let task = WithoutLimit { real, request, home, most_cost, budget, report: Cell::new(None) };
        let ended = game.run(objective, &state, options, budget, &task);
        let mut report = task.report.take();
        let found = match if budget.has_passed_most_cost() { Ok(Ok(Ended::NoPlay)) } else { ended } {
            Ok(Ok(Ended::Best(found))) => Some(found),
            Ok(Ok(Ended::NoPlay)) if !limit.may_overflow => None,
            Ok(Err(Halt::Stopped(stopped))) if matches!(stopped.limit, Limit::Time(_) | Limit::Cancelled) => {
                return Relaxed::Settled(Err(stopped.into()), report);
            }
            // An error, too, leaves the question open, since it may lie beyond the limit.
            _ => return Relaxed::Open(report.map_or(Vec::new(), |report| report.attempts)),
        };
        budget.listener().took(if found.is_some() { "without the limit" } else { "too short a limit" });
        if let Some(report) = &mut report {
            report.reason = if found.is_some() { KEEPS_WITHIN } else { TOO_SHORT };
        }
        Relaxed::Settled(Ok(found), report)
    }
}

/// A share of what the game as it is written may take. Its positions are at most those of its index, and those of a tree
/// that branches as the start does.
fn trial_work(real: &dyn WordSpace, most_moves: u64, budget: &Budget) -> Work {
    let Tuning { prices, tables, .. } = budget.tuning();
    let start = real.start_words();
    let mut mover = real.mover();
    let offers = mover.offers(start).ok().flatten().unwrap_or_default();
    let branching = each_offer(offers, start.len()).count().max(2) as u64;
    let mut positions = branching.saturating_pow(most_moves.try_into().unwrap_or(u32::MAX));
    let indexes = real.properties().indexes as u64;
    if indexes > 0 {
        positions = positions.min(indexes);
    }
    let may_get_table = indexes > 0
        && real.axes().is_ok_and(|axes| {
            axes.iter().any(|axis| axis.indexes >= tables.shortest_row && axis.most_rows <= MOST_ROWS)
        });
    let price = if may_get_table {
        Work(branching.div_ceil(prices.cell_updates_per_unit))
    } else {
        prices.bfs_position + prices.offered_move * branching
    };
    price * positions / tables.trial_share
}

enum Ended {
    Best(Found<i64>),
    /// No play costs as little as the limit allows.
    NoPlay,
    /// The best plays pass the limit, but a worse one may not.
    Undecided,
}

struct WithoutLimit<'a> {
    real: &'a dyn WordSpace,
    request: Request<'a>,
    /// The place of the counter among the cells of a position.
    home: usize,
    most_cost: u64,
    budget: &'a Budget<'a>,
    report: Cell<Option<Report>>,
}

impl Task for WithoutLimit<'_> {
    type Output = Ended;

    const TAKES_SORTED: bool = true;

    fn run<S: CompiledSpace>(&self, space: &S) -> Result<Ended, Halt> {
        let WithoutLimit { real, request, home, most_cost, budget, .. } = *self;
        // Even the score alone needs a play, to show that one keeps within the limit.
        for keep in [Keep::FirstPlay, Keep::AllPlays] {
            if keep < request.keep_for_count() {
                continue;
            }
            let (searched, report) = search_compiled(Choice::Automatic, space, keep.into(), budget);
            self.report.set(report);
            let Some(Found { best, graph, .. }) = searched? else { return Ok(Ended::NoPlay) };
            if best.unsigned_abs() > most_cost {
                return Ok(Ended::NoPlay);
            }
            let mut plays = graph.ok_or(Halt::Defect("a search has kept no play"))?;
            if keep == Keep::FirstPlay {
                plays = Graph::of_play(&plays.first_route().moves, budget)?;
            }
            if let Some(graph) = within_limit(&plays, keep, [real, space.words()], home, budget)? {
                return Ok(Ended::Best(Found { best, graph: Some(graph), count: None }));
            }
        }
        Ok(Ended::Undecided)
    }
}
