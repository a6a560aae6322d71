//! The best play that is known when a search reaches a limit.

use std::time::Duration;

use bestplay_base::aim::Aim;
use bestplay_base::budget::{Budget, Limit};
use bestplay_base::listener::Nobody;
use bestplay_compiler::objective::Objective;
use bestplay_puzzle::{Failure, Outcome, Playable, Solvable, Solved};

use super::case::RulesCase;

/// After a limit, a beam gets this long to find a play, or this share of the time that was allowed if that is less.
const LAST_TRY: Duration = Duration::from_millis(100);
const SHARE_OF_LIMIT: u32 = 10;

impl RulesCase {
    /// Adds a play and a bound to the failure of a search from the start.
    pub(super) fn with_unproved(&self, failure: Failure, budget: &Budget) -> Failure {
        let Failure::Stopped(stopped, mut at_limit) = failure else { return failure };
        let time = match stopped.limit {
            _ if self.has_parts() || self.bottleneck.is_some() || self.scoring().is_nominal() => None,
            Limit::Time(time) => Some(LAST_TRY.min(time / SHARE_OF_LIMIT)),
            Limit::Memory(_) | Limit::Work(_) => Some(LAST_TRY),
            _ => None,
        };
        let Some(time) = time else { return Failure::Stopped(stopped, at_limit) };
        let overtime = || budget.overtime(time).with_listener(&Nobody);
        let by_beam = self.query(&self.start(), Objective::FIRST, &overtime(), |game| game.good_play());
        let scoring = self.scoring();
        for found in [std::mem::take(&mut at_limit.searched), by_beam.unwrap_or_default()] {
            let tighter = if scoring.aim() == Aim::Least { i64::max } else { i64::min };
            at_limit.bound = at_limit.bound.into_iter().chain(found.bound).reduce(tighter);
            if let Some(outcome) = found.route.and_then(|route| self.replayed(route, &overtime()).ok()?)
                && at_limit.unproved.as_ref().is_none_or(|known| scoring.prefers(&outcome.best, &known.best))
            {
                at_limit.unproved = Some(outcome);
            }
        }
        at_limit.scoring = Some(scoring);
        if self.rules.program.has_cases() {
            at_limit.notes.push(format!("in case {}", self.number));
        }
        Failure::Stopped(stopped, at_limit)
    }

    /// `None` unless these moves end the game.
    fn replayed(&self, route: Vec<u32>, budget: &Budget) -> Result<Option<Outcome>, Failure> {
        let scoring = self.scoring();
        let (mut at, mut best) = (self.start(), scoring.start());
        for &number in &route {
            if self.is_over(&at, budget)? {
                return Ok(None);
            }
            let step = self.step(&at, number, budget)?;
            (at, best) = (step.to, scoring.after(&best, step.points));
        }
        if !self.is_over(&at, budget)? {
            return Ok(None);
        }
        self.named(Solved { best, route: Some(route.into()), ..Solved::default() }, budget).map(Some)
    }
}
