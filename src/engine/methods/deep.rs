//! Grounds compiled rules, and runs the methods for deep puzzles on what that gives.

use super::on_words::{BackwardOnWords, OnWords, with_keys};
use super::patterns::{Increments, Patterns};
use super::{Found, Keep, Reply, both_ends, ida_star, patterns};
use crate::base::budget::{Budget, Stopped};
use crate::base::listener::Obstacle;
use crate::base::work::Work;
use crate::engine::derived::{Derived, TOO_MANY_CASES, Underived};
use crate::engine::planner::Findings;
use crate::engine::space::{Fault, Halt, Traits};
use crate::engine::word_space::{WordSpace, each_offer};

pub(super) struct Deep<'a> {
    words: &'a dyn WordSpace,
    traits: Traits,
    keep: Keep,
    derived: Result<Derived, Obstacle>,
    findings: Option<Findings>,
}

impl<'a> Deep<'a> {
    pub(super) fn new(words: &'a dyn WordSpace, traits: Traits, keep: Keep) -> Self {
        Deep { words, traits, keep, derived: Err(Obstacle::new(TOO_MANY_CASES)), findings: None }
    }

    pub(super) fn ground(&mut self, work: Work, budget: &Budget) -> Result<Reply<i64>, Stopped> {
        let derived = match self.words.derive(work, budget) {
            Ok(derived) => derived,
            Err(Underived::OutOfFuel) => return Ok(Reply::Grounded(None)),
            Err(Underived::Impossible(obstacle)) => {
                if self.findings.is_none() {
                    self.derived = Err(obstacle);
                }
                return Ok(Reply::Unfit(obstacle));
            }
            Err(Underived::Stopped(stopped)) => return Err(stopped),
        };
        self.findings = Some(Findings {
            no_regression: derived.backward.as_ref().err().copied(),
            no_patterns: derived.shuffle.as_ref().err().copied(),
            are_patterns_additive: derived.shuffle.as_ref().is_ok_and(|it| it.mechanism.is_additive()),
            has_no_play: derived.shuffle.iter().chain(&derived.free_shuffle).any(patterns::rules_out),
            is_one_way: derived.is_one_way,
            is_estimate_above_goal: self.traits.has_estimate && self.overestimates(&derived.some_ends)?,
            is_partial: derived.is_partial,
        });
        self.derived = Ok(derived);
        Ok(Reply::Grounded(self.findings))
    }

    /// Whether the estimate fails, or exceeds what is left to pay, at one of `ends`.
    fn overestimates(&self, ends: &[u64]) -> Result<bool, Stopped> {
        let mut mover = self.words.mover();
        let width = self.words.start_words().len();
        for end in ends.chunks_exact(width + 1) {
            match mover.estimate(&end[..width]) {
                Ok(estimate) if i128::from(estimate) <= end[width].into() => {}
                Err(Fault::Stopped(stopped)) => return Err(stopped),
                _ => return Ok(true),
            }
        }
        Ok(false)
    }

    pub(super) fn has_set_estimate_aside(&self) -> bool {
        self.findings.is_some_and(|findings| findings.is_estimate_above_goal)
    }

    /// An estimate that is too high at some end is an error only once a play comes there.
    pub(super) fn test_estimate_if_set_aside(&self, found: &Found<i64>) -> Result<(), Halt> {
        let (true, Some(graph)) = (self.has_set_estimate_aside(), &found.graph) else { return Ok(()) };
        let route = graph.first_route().moves;
        let mut mover = self.words.mover();
        let mut position = self.words.start_words().to_vec();
        let mut rest = found.best;
        for made in 0..=route.len() {
            let halt = |fault: Fault| fault.halt_after(route[..made].to_vec());
            if mover.estimate(&position).map_err(halt)? > rest {
                return Err(Halt::HighEstimate(route[..made].to_vec()));
            }
            let Some(&number) = route.get(made) else { break };
            let offers = mover.offers_past_goal(&position).map_err(halt)?;
            let Some((Some(next), points)) = each_offer(offers, position.len()).nth(number as usize) else {
                break;
            };
            position = next.to_vec();
            rest -= points;
        }
        Ok(())
    }

    fn has_no_play(&self) -> bool {
        self.findings.is_some_and(|findings| findings.has_no_play)
    }

    pub(super) fn both_ends(&self, budget: &Budget) -> Result<Reply<i64>, Halt> {
        let (words, errors) = match &self.derived {
            _ if self.has_no_play() => return Ok(Reply::Answer(None)),
            Ok(Derived { backward: Ok(backward), .. }) => (&**backward, backward.errors()),
            Ok(Derived { backward: Err(obstacle), .. }) | Err(obstacle) => {
                return Ok(Reply::Unfit(*obstacle));
            }
        };
        let width = self.words.start_words().len();
        let backward = BackwardOnWords { words, width, least_cost: self.traits.least_cost };
        // The way to an error may tie with the best play, so all ties are walked.
        let keep = if errors.are_among_ends { Keep::AllPlays } else { self.keep };
        with_keys!(space = self.words, self.traits => both_ends::search(&space, &backward, keep, budget))
    }

    pub(super) fn ida_star(&self, most_visits: Option<f64>, budget: &Budget) -> Result<Reply<i64>, Halt> {
        if self.has_no_play() {
            return Ok(Reply::Answer(None));
        }
        if self.has_set_estimate_aside() {
            return Ok(Reply::unfit("the estimate is above 0 at a position where the game is over"));
        }
        with_keys!(space = self.words, self.traits => ida_star::search(&space, self.keep, most_visits, budget))
    }

    pub(super) fn patterns(&self, most_visits: Option<f64>, budget: &Budget) -> Result<Reply<i64>, Halt> {
        let shuffle = match &self.derived {
            _ if self.has_no_play() => return Ok(Reply::Answer(None)),
            Ok(Derived { shuffle: Ok(shuffle), .. }) => shuffle,
            Ok(Derived { shuffle: Err(obstacle), .. }) | Err(obstacle) => return Ok(Reply::Unfit(*obstacle)),
        };
        let uses_estimate = self.traits.has_estimate && !self.has_set_estimate_aside();
        let mut increments = None;
        if uses_estimate {
            match self.words.estimate_terms(budget.tuning().deep.grounding_for_both_ends, budget) {
                Ok(terms) => increments = Increments::new(shuffle, &terms),
                Err(Underived::Stopped(stopped)) => return Err(stopped.into()),
                Err(Underived::OutOfFuel | Underived::Impossible(_)) => {}
            }
        }
        let space = &OnWords::new(self.words, self.traits);
        let patterns = Patterns { space, shuffle, uses_estimate, increments: increments.as_ref() };
        patterns.search(self.keep, most_visits, budget)
    }
}
