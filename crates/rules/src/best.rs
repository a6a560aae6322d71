//! The best plays of a case, by all its scores.
//!
//! The engine searches by the first. Each later score is then settled on the graph of the plays that are best
//! so far, so no score is ever weighed against another. Of a bottleneck only the value is searched for, and then the
//! engine searches by the second score, over the moves that stay within that value.

use std::cell::Cell;

use bestplay_base::aim::Aim;
use bestplay_base::budget::{Budget, Limit};
use bestplay_base::plays::{Graph, Score};
use bestplay_compiler::objective::Objective;
use bestplay_engine::methods::{Found, Keep, Request};
use bestplay_engine::search::best_among;
use bestplay_puzzle::{Failure, Playable, Position};
use bestplay_solve::compiled::{Answered, Query};

use super::case::{RulesCase, is_finished, level, state};

impl RulesCase {
    /// Asks the compiled game, and tells the listener how any search went. At a limit, the message says that too.
    pub(super) fn query<T>(
        &self,
        from: &Position,
        objective: Objective,
        budget: &Budget,
        ask: impl FnOnce(&Query) -> Answered<T>,
    ) -> Result<T, Failure> {
        let report = &Cell::new(None);
        let options = self.run_options;
        let answered =
            ask(&Query { game: &self.game, objective, state: &state(from), options, budget, report });
        let answered = answered.map_err(|problem| self.rules.source.report(problem))?;
        let mut answer = answered.map_err(|halt| self.explain_halt(halt, objective, from, budget));
        let Some(report) = report.take() else { return answer };
        if let Err(Failure::Stopped(stopped, at_limit)) = &mut answer
            && !matches!(stopped.limit, Limit::Cap | Limit::Cancelled)
        {
            at_limit.notes = self.notes_at_limit(&report, from);
        }
        budget.listener().searched(report);
        answer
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
            let found = self.query(from, Objective::FIRST, budget, |game| game.search(request_for(0)))?;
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

    /// The best plays by the bottleneck, and by the second score if there is one.
    fn search_within_bottleneck(
        &self,
        from: &Position,
        request: Request,
        budget: &Budget,
    ) -> Result<Option<Found<Score>>, Failure> {
        let limit = self.query(from, Objective::FIRST, budget, |game| game.bottleneck(level(from)))?;
        let Some(limit) = limit else { return Ok(None) };
        let mut best = Score::from(limit);
        let scores = &self.rules.program.scores;
        if scores.len() == 1
            && request.keep_for_count() == Keep::Score
            && self.run_options.choice.name().is_none()
        {
            return Ok(Some(Found { best, graph: None, count: None }));
        }

        let found = self.query(from, Objective::within(limit), budget, |game| game.search(request));
        let found = found.map_err(|failure| failure.after(&best))?;
        let Found { best: second, mut graph, count } = found.ok_or_else(|| self.lost_plays())?;
        best.later.extend((scores.len() > 1).then(|| second.into()));
        if let Some(graph) = &mut graph {
            // That search has numbered only the moves within the limit.
            let counted = if scores[0].aim == Aim::Least { i64::MIN..=limit } else { limit..=i64::MAX };
            let retraced = self.query(from, Objective::FIRST, budget, |game| game.retrace(graph, counted))?;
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
                self.query(from, objective, budget, |game| game.retrace(&plays, i64::MIN..=i64::MAX))?.points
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
