//! Grounds compiled rules, and runs the methods for deep puzzles on what that gives.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::fault::Fault;
use bestplay_base::listener::Obstacle;
use bestplay_base::work::Work;
use bestplay_engine::methods::both_ends::Backward;
use bestplay_engine::methods::{Findings, Keep, Reply, both_ends, ida_star};
use bestplay_engine::space::Halt;
use bestplay_engine::stores::Packing;

use super::patterns;
use super::patterns::{Increments, Patterns};
use crate::grounded::{GroundedTask, MAY_FAIL, Regression, TOO_MANY_CASES, Ungrounded};
use crate::word_space::{CompiledSpace, WordSpace};

pub(super) struct Deep<'a> {
    words: &'a dyn WordSpace,
    keep: Keep,
    grounded: Result<GroundedTask, Obstacle>,
    findings: Option<Findings>,
}

impl<'a> Deep<'a> {
    pub(super) fn new(words: &'a dyn WordSpace, keep: Keep) -> Self {
        Deep { words, keep, grounded: Err(Obstacle::new(TOO_MANY_CASES)), findings: None }
    }

    pub(super) fn ground(&mut self, work: Work, budget: &Budget) -> Result<Reply<i64>, Stopped> {
        let grounded = match self.words.ground(work, budget) {
            Ok(grounded) => grounded,
            Err(Ungrounded::OutOfFuel) => return Ok(Reply::Grounded(None)),
            Err(Ungrounded::Impossible(obstacle)) => {
                if self.findings.is_none() {
                    self.grounded = Err(obstacle);
                }
                return Ok(Reply::Unfit(obstacle));
            }
            Err(Ungrounded::Stopped(stopped)) => return Err(stopped),
        };
        self.findings = Some(Findings {
            no_regression: grounded.backward.as_ref().err().copied(),
            no_patterns: grounded.permutation.as_ref().err().copied(),
            are_patterns_additive: grounded.permutation.as_ref().is_ok_and(|it| it.mechanism.is_additive()),
            has_no_play: grounded
                .permutation
                .iter()
                .chain(&grounded.free_permutation)
                .any(patterns::rules_out),
            is_one_way: grounded.is_one_way,
            is_estimate_above_goal: self.words.properties().has_estimate
                && self.overestimates(&grounded.some_ends)?,
            is_partial: grounded.is_partial,
        });
        self.grounded = Ok(grounded);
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

    /// Whether grounding gives cause to doubt a search by the estimate: that is too high at an end, or may hide an error.
    pub(super) fn doubts_estimate(&self) -> bool {
        let may_fail = match &self.grounded {
            Ok(grounded) => grounded.may_fail,
            Err(obstacle) => obstacle.what == MAY_FAIL,
        };
        may_fail || self.has_set_estimate_aside()
    }

    pub(super) fn has_set_estimate_aside(&self) -> bool {
        self.findings.is_some_and(|findings| findings.is_estimate_above_goal)
    }

    fn has_no_play(&self) -> bool {
        self.findings.is_some_and(|findings| findings.has_no_play)
    }

    pub(super) fn both_ends(&self, space: &impl CompiledSpace, budget: &Budget) -> Result<Reply<i64>, Halt> {
        let words = match &self.grounded {
            _ if self.has_no_play() => return Ok(Reply::Answer(None)),
            Ok(GroundedTask { backward: Ok(backward), .. }) => &**backward,
            Ok(GroundedTask { backward: Err(obstacle), .. }) | Err(obstacle) => {
                return Ok(Reply::Unfit(*obstacle));
            }
        };
        let width = self.words.start_words().len();
        let backward = BackwardOnWords { words, width, least_cost: self.words.properties().least_cost };
        // The way to an error may tie with the best play, so all ties are walked.
        let keep = if words.errors().are_among_ends { Keep::AllPlays } else { self.keep };
        both_ends::search(space, &backward, keep, budget)
    }

    pub(super) fn ida_star(
        &self,
        space: &impl CompiledSpace,
        most_visits: Option<f64>,
        budget: &Budget,
    ) -> Result<Reply<i64>, Halt> {
        if self.has_no_play() {
            return Ok(Reply::Answer(None));
        }
        if self.has_set_estimate_aside() {
            return Ok(Reply::unfit("the estimate is above 0 at a position where the game is over"));
        }
        ida_star::search(space, self.keep, most_visits, budget)
    }

    pub(super) fn patterns(&self, most_visits: Option<f64>, budget: &Budget) -> Result<Reply<i64>, Halt> {
        let permutation = match &self.grounded {
            _ if self.has_no_play() => return Ok(Reply::Answer(None)),
            Ok(GroundedTask { permutation: Ok(permutation), .. }) => permutation,
            Ok(GroundedTask { permutation: Err(obstacle), .. }) | Err(obstacle) => {
                return Ok(Reply::Unfit(*obstacle));
            }
        };
        let uses_estimate = self.words.properties().has_estimate && !self.has_set_estimate_aside();
        let mut increments = None;
        if uses_estimate {
            match self.words.estimate_terms(budget.tuning().deep.grounding_for_both_ends, budget) {
                Ok(terms) => increments = Increments::new(permutation, &terms),
                Err(Ungrounded::Stopped(stopped)) => return Err(stopped.into()),
                Err(Ungrounded::OutOfFuel | Ungrounded::Impossible(_)) => {}
            }
        }
        let patterns =
            Patterns { words: self.words, permutation, uses_estimate, increments: increments.as_ref() };
        patterns.search(self.keep, most_visits, budget)
    }
}

/// The grounded rules backwards, for any store of packed positions.
struct BackwardOnWords<'a> {
    words: &'a dyn Regression,
    width: usize,
    least_cost: u64,
}

impl BackwardOnWords<'_> {
    #[inline(always)]
    fn each<K: Packing>(&self, list: &[u64], mut offer: impl FnMut(K::Lent<'_>, u64)) {
        let width = K::WORDS.unwrap_or(self.width);
        for entry in list.chunks_exact(width + 1) {
            offer(K::lend(&entry[..width]), entry[width]);
        }
    }
}

impl<K: Packing> Backward<K> for BackwardOnWords<'_> {
    type Scratch = Vec<u64>;

    fn ends(&self, offer: impl FnMut(K::Lent<'_>, u64)) {
        self.each::<K>(self.words.ends(), offer);
    }

    #[inline(always)]
    fn moves_into(&self, key: &K::Key, list: &mut Vec<u64>, offer: impl FnMut(K::Lent<'_>, u64)) {
        K::with_words(key, |words| self.words.moves_into(words, list));
        self.each::<K>(list, offer);
    }

    fn least_cost(&self) -> u64 {
        self.least_cost
    }

    fn complete_below(&self) -> u64 {
        self.words.errors().unlisted_from
    }
}
