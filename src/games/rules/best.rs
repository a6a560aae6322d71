//! The best plays of a case, by all its scores.
//!
//! The engine searches by the first. Each later score is then settled on the graph of the plays that are best
//! so far, so no score is ever weighed against another. Of a bottleneck only the value is searched for, and then the
//! engine searches by the second score, over the moves that stay within that value.

use std::cell::Cell;
use std::ops::RangeInclusive;

use super::case::{RulesCase, is_finished, level, state};
use super::searching::Searching;
use crate::base::budget::{Budget, Limit};
use crate::base::listener::Report;
use crate::compile::{Objective, Task};
use crate::engine::game::Aim;
use crate::engine::methods::{Choice, Found, Keep, Request, best_among, bottleneck_value};
use crate::engine::plays::{Graph, Score};
use crate::engine::retrace::{Retraced, retrace};
use crate::engine::space::Halt;
use crate::engine::word_space::CompiledSpace;
use crate::puzzle::{Failure, Playable, Position};

struct Retracing<'a> {
    graph: &'a Graph,
    counted: RangeInclusive<i64>,
    budget: &'a Budget<'a>,
}

impl Task for Retracing<'_> {
    type Output = Retraced;

    fn run<S: CompiledSpace>(&self, space: &S) -> Result<Retraced, Halt> {
        retrace(space, self.graph, &self.counted, self.budget)
    }
}

struct FindingBottleneck<'a> {
    choice: Choice,
    start: i64,
    budget: &'a Budget<'a>,
    /// Of the last run.
    report: Cell<Option<Report>>,
}

impl Task for FindingBottleneck<'_> {
    type Output = Option<i64>;

    const TAKES_SORTED: bool = true;

    fn run<S: CompiledSpace>(&self, space: &S) -> Result<Option<i64>, Halt> {
        let (found, report) = bottleneck_value(self.choice, space, self.start, self.budget);
        self.report.set(report);
        Ok(found?.map(|found| found.best))
    }
}

impl RulesCase {
    pub(super) fn run<T>(
        &self,
        from: &Position,
        objective: Objective,
        budget: &Budget,
        task: &impl Task<Output = T>,
    ) -> Result<T, Failure> {
        let ran = self.game.run(objective, &state(from), self.run_options, budget, task);
        let ran = ran.map_err(|problem| self.rules.source.report(problem))?;
        ran.map_err(|halt| self.explain_halt(halt, objective, from, budget))
    }

    /// `None` if no play ends the game.
    pub(super) fn best(
        &self,
        from: &Position,
        request: Request,
        budget: &Budget,
    ) -> Result<Option<Found<Score>>, Failure> {
        if is_finished(from) {
            let best = Score { first: level(from).into(), ..self.scoring().start() };
            return Ok(Some(Found { best, graph: Some(Graph::of_play(&[], budget)?), count: None }));
        }
        let scores = self.rules.program.scores.len();
        let request_for = |score: usize| if score + 1 < scores { Keep::AllPlays.into() } else { request };
        let searched = if self.bottleneck.is_some() {
            self.search_within_bottleneck(from, request_for(1), budget)?
        } else {
            let found = self.search(from, Objective::FIRST, request_for(0), budget)?;
            found.map(|found| found.map(Score::from))
        };
        let Some(Found { mut best, mut graph, count }) = searched else { return Ok(None) };
        for score in 1 + best.later.len()..scores {
            let plays = graph.take().ok_or_else(|| self.lost_plays())?;
            let found = self.settle_ties(from, plays, score, request_for(score).keep_for_count(), budget);
            let found = found.map_err(|failure| failure.after(&best))?;
            best.later.push(found.best.into());
            graph = found.graph;
        }
        Ok(Some(Found { best, graph, count }))
    }

    fn search(
        &self,
        from: &Position,
        objective: Objective,
        request: Request,
        budget: &Budget,
    ) -> Result<Option<Found<i64>>, Failure> {
        let searching = Searching::new(&self.rules, self.run_options.choice, request, budget);
        let found = self.run(from, objective, budget, &searching);
        self.reported(found, searching.report(), from, budget)
    }

    /// Tells the listener how a search went. At a limit, that is added to the message too.
    fn reported<T>(
        &self,
        mut searched: Result<T, Failure>,
        report: Option<Report>,
        from: &Position,
        budget: &Budget,
    ) -> Result<T, Failure> {
        let Some(report) = report else { return searched };
        if let Err(Failure::Stopped(stopped, at_limit)) = &mut searched
            && !matches!(stopped.limit, Limit::Cap | Limit::Cancelled)
        {
            at_limit.notes = self.notes_at_limit(&report, from);
        }
        budget.listener().searched(report);
        searched
    }

    /// The best plays by the bottleneck, and by the second score if there is one.
    fn search_within_bottleneck(
        &self,
        from: &Position,
        request: Request,
        budget: &Budget,
    ) -> Result<Option<Found<Score>>, Failure> {
        let choice = self.run_options.choice;
        let finding = FindingBottleneck { choice, start: level(from), budget, report: Cell::default() };
        let limit = self.run(from, Objective::FIRST, budget, &finding);
        let Some(limit) = self.reported(limit, finding.report.take(), from, budget)? else { return Ok(None) };
        let mut best = Score::from(limit);
        let scores = &self.rules.program.scores;
        if scores.len() == 1
            && request.keep_for_count() == Keep::Score
            && self.run_options.choice.name().is_none()
        {
            return Ok(Some(Found { best, graph: None, count: None }));
        }

        let found = self.search(from, Objective::within(limit), request, budget);
        let found = found.map_err(|failure| failure.after(&best))?;
        let Found { best: second, mut graph, count } = found.ok_or_else(|| self.lost_plays())?;
        best.later.extend((scores.len() > 1).then(|| second.into()));
        if let Some(graph) = &mut graph {
            // That search has numbered only the moves within the limit.
            let counted = if scores[0].aim == Aim::Least { i64::MIN..=limit } else { limit..=i64::MAX };
            let retraced = self.run(from, Objective::FIRST, budget, &Retracing { graph, counted, budget })?;
            graph.renumber(&retraced.numbers);
        }
        Ok(Some(Found { best, graph, count }))
    }

    /// Those of `plays` that are best in the score with this place.
    fn settle_ties(
        &self,
        from: &Position,
        plays: Graph,
        score: usize,
        keep: Keep,
        budget: &Budget,
    ) -> Result<Found<i64>, Failure> {
        let objective = Objective::of(score);
        let score = &self.rules.program.scores[score];
        let points = match score.counts_moves() {
            true => budget.filled(1, plays.edge_count())?,
            false => {
                let retracing = Retracing { graph: &plays, counted: i64::MIN..=i64::MAX, budget };
                self.run(from, objective, budget, &retracing)?.points
            }
        };
        let found = best_among(plays, points, score.aim, keep, budget);
        found
            .map_err(|halt| self.explain_halt(halt, objective, from, budget))?
            .ok_or_else(|| self.lost_plays())
    }

    fn lost_plays(&self) -> Failure {
        self.rules.source.report(self.defect("the plays that are best by an earlier score are lost")).into()
    }
}
