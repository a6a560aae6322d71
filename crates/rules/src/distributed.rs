//! The searches of a case that a team of machines makes together.

use bestplay_base::budget::Budget;
use bestplay_base::exploration::{Exploration, Goals};
use bestplay_base::listener::{Obstacle, Report};
use bestplay_base::plays::Score;
use bestplay_compiler::objective::Objective;
use bestplay_engine::methods::{Found, Keep, Method, Request};
use bestplay_puzzle::{Failure, Playable, Position, Want};
use bestplay_solve::methods::distributed::{Distributed, Team};
use bestplay_text::Diagnostic;

use super::case::{RulesCase, is_finished};

impl RulesCase {
    pub(super) fn explore_with(
        &self,
        team: &dyn Team,
        goals: Goals,
        budget: &Budget,
    ) -> Result<Exploration, Failure> {
        self.query(&self.start(), Objective::FIRST, budget, |game| {
            game.on_words(goals, |space| Distributed { space, team, budget }.explore(goals))
        })
    }

    /// The inner error says why a team cannot do it.
    pub(super) fn best_with(
        &self,
        team: &dyn Team,
        from: &Position,
        want: &Want,
        budget: &Budget,
    ) -> Result<Result<Option<Found<Score>>, Obstacle>, Failure> {
        if is_finished(from) {
            let best = self.best(from, Request::from(Keep::AllPlays).into(), budget)?;
            return Ok(Ok(best.map(|best| best.found)));
        }
        if self.bottleneck.is_some() {
            return Ok(Err(Obstacle::new("the score is the worst value on the way")));
        }
        if self.rules.program.scores.len() > 1 {
            return Ok(Err(Obstacle::new("a second score settles ties")));
        }
        let request = team_request(want);
        let found = self.query(from, Objective::FIRST, budget, |game| {
            game.on_words(Goals::Stop, |space| Distributed { space, team, budget }.solve(request))
        });
        if !matches!(found, Ok(Err(_))) {
            let reason = "--hosts asks for it, and every move that was met costs the same";
            budget.listener().searched(Report::new(
                Method::Bfs.name(),
                reason,
                Some(budget.progress().positions),
            ));
        }
        Ok(found?.map(|found| found.map(|found| found.map(Score::from))))
    }

    pub(super) fn unfit_for_team(&self, obstacle: Obstacle) -> Failure {
        let message = format!(
            "--hosts solves only games whose moves all cost the same and more than nothing: here {obstacle}"
        );
        let error = self.in_case(Diagnostic::new(message));
        error.help("`explore` takes any rules file, and one machine solves any").into()
    }
}

/// A team keeps only the first play. All best plays are as long as that.
pub(super) fn team_request(want: &Want) -> Request<'_> {
    let keep = if want.play || want.lengths.any() { Keep::FirstPlay } else { Keep::Score };
    Request::new(keep, want.count.as_ref())
}
