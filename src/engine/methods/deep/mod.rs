//! The methods for deep puzzles on compiled rules: from both ends, IDA*, and pattern tables.
//!
//! Each can be insisted on. Otherwise [`handover`] calls them in when a search from the start grows large.

mod handover;
mod lookout;

pub(super) use handover::{is_watched, search_watched};

use super::on_words::{BackwardOnWords, OnWords, with_keys};
use super::patterns::{Increments, Patterns};
use super::{Attempt, Keep, Request, both_ends, ida_star, patterns};
use crate::base::budget::{Budget, Stopped};
use crate::base::listener::Obstacle;
use crate::engine::derived::{BackwardWords, Derived, TOO_MANY_CASES, Underived};
use crate::engine::shuffle::Shuffle;
use crate::engine::space::{Halt, Traits};
use crate::engine::word_space::WordSpace;

/// The most that is spent on deriving anything: about a second.
const MOST_FUEL: u64 = 1 << 27;

type Attempted = Result<Attempt<i64>, Halt>;

/// A game, and what is asked of it.
#[derive(Clone, Copy)]
struct Puzzle<'a> {
    words: &'a dyn WordSpace,
    traits: Traits,
    keep: Keep,
}

impl<'a> Puzzle<'a> {
    fn new(words: &'a dyn WordSpace, traits: &Traits, request: &Request) -> Self {
        Puzzle { words, traits: *traits, keep: request.keep_for_count() }
    }

    fn derive(&self, fuel: u64, budget: &Budget) -> Result<Result<Derived, Obstacle>, Stopped> {
        match self.words.derive(fuel, budget) {
            Ok(derived) => Ok(Ok(derived)),
            Err(Underived::OutOfFuel) => Ok(Err(Obstacle::new(TOO_MANY_CASES))),
            Err(Underived::Impossible(obstacle)) => Ok(Err(obstacle)),
            Err(Underived::Stopped(stopped)) => Err(stopped),
        }
    }

    fn both_ends(&self, backward: &dyn BackwardWords, budget: &Budget) -> Attempted {
        let width = self.words.start_words().len();
        let backward = BackwardOnWords { words: backward, width, least_cost: self.traits.least_cost };
        with_keys!(space = self.words, self.traits => both_ends::search(&space, &backward, self.keep, budget))
    }

    /// `None` if it has tried so many `moves` with no answer.
    fn ida_star_within(
        &self,
        moves: u64,
        most_visits: Option<f64>,
        budget: &Budget,
    ) -> Result<Option<Attempt<i64>>, Halt> {
        with_keys!(space = self.words, self.traits => ida_star::search(&space, self.keep, moves, most_visits, budget))
    }

    fn ida_star(&self, most_visits: Option<f64>, budget: &Budget) -> Attempted {
        ida_star::or_out_of_work(self.ida_star_within(u64::MAX, most_visits, budget), budget)
    }

    fn patterns(&self, shuffle: &Shuffle, most_visits: Option<f64>, budget: &Budget) -> Attempted {
        let mut increments = None;
        if self.traits.has_estimate {
            match self.words.estimate_terms(MOST_FUEL / 8, budget) {
                Ok(terms) => increments = Increments::new(shuffle, &terms),
                Err(Underived::Stopped(stopped)) => return Err(stopped.into()),
                Err(_) => {}
            }
        }
        let space = OnWords::new(self.words, self.traits);
        Patterns { space: &space, shuffle, increments: increments.as_ref() }.search(
            self.keep,
            most_visits,
            budget,
        )
    }
}

fn is_ruled_out(derived: &Derived) -> bool {
    derived.shuffle.iter().chain(&derived.free_shuffle).any(patterns::rules_out)
}

pub(super) fn by_both_ends(
    words: &dyn WordSpace,
    traits: &Traits,
    request: &Request,
    budget: &Budget,
) -> Attempted {
    let puzzle = Puzzle::new(words, traits, request);
    match puzzle.derive(MOST_FUEL, budget)? {
        Ok(derived) if is_ruled_out(&derived) => Ok(Attempt::Done(None)),
        Ok(Derived { backward: Ok(backward), .. }) => puzzle.both_ends(&*backward, budget),
        Ok(Derived { backward: Err(obstacle), .. }) | Err(obstacle) => Ok(Attempt::Unfit(obstacle)),
    }
}

pub(super) fn by_ida_star(
    words: &dyn WordSpace,
    traits: &Traits,
    request: &Request,
    budget: &Budget,
) -> Attempted {
    let puzzle = Puzzle::new(words, traits, request);
    match puzzle.derive(MOST_FUEL / 32, budget)? {
        Ok(derived) if is_ruled_out(&derived) => Ok(Attempt::Done(None)),
        _ => puzzle.ida_star(None, budget),
    }
}

pub(super) fn by_patterns(
    words: &dyn WordSpace,
    traits: &Traits,
    request: &Request,
    budget: &Budget,
) -> Attempted {
    let puzzle = Puzzle::new(words, traits, request);
    match puzzle.derive(MOST_FUEL, budget)? {
        Ok(derived) if is_ruled_out(&derived) => Ok(Attempt::Done(None)),
        Ok(Derived { shuffle: Ok(shuffle), .. }) => puzzle.patterns(&shuffle, None, budget),
        Ok(Derived { shuffle: Err(obstacle), .. }) | Err(obstacle) => Ok(Attempt::Unfit(obstacle)),
    }
}
