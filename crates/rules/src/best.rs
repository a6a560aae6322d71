//! The best plays of a case, by all its scores.
//!
//! Of a bottleneck only the value is searched for. The other scores are sums, and are searched by over the moves that stay
//! within that value.

use std::cell::Cell;

use bestplay_base::aim::Aim;
use bestplay_base::budget::{Budget, Limit};
use bestplay_base::plays::{Graph, LengthRange, Score};
use bestplay_compiler::objective::Objective;
use bestplay_engine::methods::{Found, Keep};
use bestplay_puzzle::{Failure, Playable, Position};
use bestplay_solve::compiled::{Answered, Query};

use super::case::{RulesCase, is_finished, level, state};
use super::question::{Best, Question};
use super::sums::Sums;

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
            at_limit.searched = report.unproved.clone();
            at_limit.searched.bound.take_if(|_| objective != Objective::FIRST);
        }
        budget.listener().searched(report);
        answer
    }

    /// `None` if no play ends the game.
    pub(super) fn best(
        &self,
        from: &Position,
        question: Question,
        budget: &Budget,
    ) -> Result<Option<Best>, Failure> {
        if is_finished(from) {
            let best = Score { first: level(from).into(), ..self.scoring().start() };
            let found = Found { best, graph: Some(Graph::of_play(&[], budget)?), count: None };
            let lengths = question.lengths.of(LengthRange { shortest: 0, longest: Some(0) });
            return Ok(Some(Best { found, lengths }));
        }
        if self.rules.program.split.is_some() {
            return self.best_of_parts(from, question, budget);
        }
        let sums = Sums { case: self, from, limit: None, budget };
        if self.bottleneck.is_none() {
            return sums.best(question);
        }

        let limit = self.query(from, Objective::FIRST, budget, |game| game.bottleneck(level(from)))?;
        let Some(limit) = limit else { return Ok(None) };
        let scores = &self.rules.program.scores;
        if scores.len() == 1
            && question.request.keep_for_count() == Keep::Score
            && !question.lengths.any()
            && self.run_options.choice.name().is_none()
        {
            return Ok(Some(Found { best: limit.into(), graph: None, count: None }.into()));
        }
        let mut best =
            Sums { limit: Some(limit), ..sums }.best(question)?.ok_or_else(|| self.lost_plays())?;
        if let Some(graph) = &mut best.found.graph {
            // That search has numbered only the moves within the limit.
            let counted = if scores[0].aim == Aim::Least { i64::MIN..=limit } else { limit..=i64::MAX };
            let retraced = self.query(from, Objective::FIRST, budget, |game| game.retrace(graph, counted))?;
            graph.renumber(&retraced.numbers);
        }
        Ok(Some(best))
    }

    pub(super) fn lost_plays(&self) -> Failure {
        self.rules.source.report(self.defect("the plays that are best by an earlier score are lost")).into()
    }
}
