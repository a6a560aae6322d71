//! Runs a search from the start under a [`Lookout`], and the methods that take over from it.

use std::sync::{Mutex, PoisonError};

use super::lookout::Lookout;
use super::{Attempted, MOST_FUEL, Puzzle, is_ruled_out};
use crate::base::budget::{Budget, Limit, Progress, Stopped};
use crate::base::listener::Report;
use crate::engine::derived::Derived;
use crate::engine::game::Aim;
use crate::engine::game::sealed::Integer;
use crate::engine::methods::{Attempt, Found, Method, Request};
use crate::engine::space::{Form, Halt, Stages, Traits};
use crate::engine::word_space::WordSpace;

/// IDA* gives way once it has come to the average position so often: by the rules' own moves, on a board with tables,
/// and when all that stores positions has failed.
const MOST_VISITS: f64 = 12.0;
const MOST_BOARD_VISITS: f64 = 64.0;
const MOST_LAST_VISITS: f64 = 500.0;
/// The moves that IDA* tries before more is spent on deriving.
const FIRST_MOVES: u64 = 1 << 14;
/// The same for the positions of a search from both ends.
const BEFORE_DERIVING: u64 = 1 << 19;
/// Where pattern tables can be had, the search from both ends first gets so many positions.
const BEFORE_PATTERNS: u64 = if cfg!(test) { 100 } else { 1 << 26 };

const BY_ESTIMATE: &str =
    "there is an estimate, best-first search grew large, and few ways lead to one position";

type Outcome<P> = (Result<Option<Found<P>>, Halt>, Option<Report>);

/// Whether a search from the start may be handed over.
pub(crate) fn is_watched(traits: &Traits) -> bool {
    traits.form == Form::Words
        && traits.aim == Aim::Least
        && !traits.may_improve
        && traits.stages == Stages::Unknown
}

pub(crate) fn search_watched<P: Integer>(
    words: &dyn WordSpace,
    traits: &Traits,
    request: &Request,
    budget: &Budget,
    from_start: &dyn Fn(&Budget) -> Outcome<P>,
) -> Outcome<P> {
    let puzzle = Puzzle::new(words, traits, request);
    let lookout = Mutex::new(Lookout::new(puzzle, budget));
    let look =
        |positions, bound| lookout.lock().unwrap_or_else(PoisonError::into_inner).look(positions, bound);
    let watched = budget.with_lookout(&look);
    let mut outcome = from_start(&watched);
    let Progress { positions, bound, .. } = watched.progress();
    budget.note_total(positions as usize);
    let lookout = lookout.into_inner().unwrap_or_else(PoisonError::into_inner);
    let is_called_off = match limit_of(&outcome.0) {
        Some(Limit::Positions) if lookout.has_called => true,
        Some(Limit::Memory(_)) => false,
        Some(Limit::Positions) if budget.most_positions() == u64::MAX => false,
        _ => return outcome,
    };
    let no_table = outcome.1.as_ref().and_then(|report| report.no_table);
    let mut handover = Handover { puzzle, budget, lookout, is_full: !is_called_off, last: None, bound };
    let mut answer = handover.first_choices();
    if answer.is_none() && is_called_off && (handover.last.is_none() || traits.indexes > 0) {
        outcome = from_start(budget);
        if !matches!(limit_of(&outcome.0), Some(Limit::Memory(_))) {
            return outcome;
        }
    }
    answer = answer.or_else(|| handover.last_resort());
    let Some((searched, report)) = answer.or(handover.last) else { return outcome };
    let narrowed = |found: Found<i64>| {
        let best = P::narrowed(found.best.into()).ok_or(Halt::Overflow)?;
        Ok(found.map(|_| best))
    };
    let searched = searched.and_then(|found| found.map(narrowed).transpose());
    (searched, report.map(|report| Report { no_table, ..report }))
}

fn limit_of<T>(searched: &Result<T, Halt>) -> Option<Limit> {
    if let Err(Halt::Stopped(Stopped { limit, .. })) = searched { Some(*limit) } else { None }
}

struct Handover<'a> {
    puzzle: Puzzle<'a>,
    budget: &'a Budget<'a>,
    lookout: Lookout<'a>,
    /// The search from the start has filled the memory.
    is_full: bool,
    /// How the search from both ends has filled it.
    last: Option<Outcome<i64>>,
    /// The highest that a search which gave way has proved.
    bound: Option<i64>,
}

impl Handover<'_> {
    fn derived(&self) -> Option<&Derived> {
        self.lookout.derived.as_ref()
    }

    fn first_choices(&mut self) -> Option<Outcome<i64>> {
        let mut suits_ida_star = self.lookout.suits_ida_star;
        if suits_ida_star && self.lookout.may_derive_more {
            let attempt = self.puzzle.ida_star_within(FIRST_MOVES, Some(MOST_VISITS), self.budget);
            match attempt.transpose().map(|attempt| self.settled(attempt, Method::IdaStar, BY_ESTIMATE)) {
                Some(Some(outcome)) => return Some(outcome),
                Some(None) => suits_ida_star = false,
                None => self.lookout.derive(MOST_FUEL / 32),
            }
        }
        if !suits_ida_star && self.derived().is_some_and(|derived| derived.is_partial) {
            if let Some(outcome) = self.both_ends(Some(BEFORE_DERIVING)) {
                return Some(outcome);
            }
            self.lookout.derive(MOST_FUEL / 8);
        }
        if self.is_full {
            self.lookout.derive(MOST_FUEL);
        }
        if self.derived().is_some_and(is_ruled_out) {
            let reason = "values are only permuted, and their parity with the other variables allows no play";
            return self.settled(Ok(Attempt::Done(None)), Method::Patterns, reason);
        }
        let is_first = suits_ida_star || self.lookout.has_sum_of_patterns();
        let has_board = self.derived().is_some_and(|derived| derived.shuffle.is_ok());
        let mut answer = if is_first { self.depth_first(false) } else { None };
        if has_board && !is_first && self.puzzle.traits.least_cost > 0 {
            answer = self.both_ends(Some(BEFORE_PATTERNS)).or_else(|| self.depth_first(false));
        }
        answer.or_else(|| self.last.is_none().then(|| self.both_ends(None))?)
    }

    fn last_resort(&mut self) -> Option<Outcome<i64>> {
        self.depth_first(true)
    }

    /// IDA*, with pattern tables if they can be had.
    fn depth_first(&self, is_last: bool) -> Option<Outcome<i64>> {
        let most_visits = |first| Some(if is_last { MOST_LAST_VISITS } else { first });
        match self.derived() {
            Some(Derived { shuffle: Ok(shuffle), .. }) => {
                let attempt = self.puzzle.patterns(shuffle, most_visits(MOST_BOARD_VISITS), self.budget);
                let reason = "a search from the start grew large, and values are only permuted";
                self.settled(attempt, Method::Patterns, reason)
            }
            _ if self.puzzle.traits.has_estimate => {
                let attempt = self.puzzle.ida_star(most_visits(MOST_VISITS), self.budget);
                self.settled(attempt, Method::IdaStar, BY_ESTIMATE)
            }
            _ => None,
        }
    }

    fn both_ends(&mut self, most_positions: Option<u64>) -> Option<Outcome<i64>> {
        let backward = self.derived()?.backward.as_ref().ok()?;
        let most_positions = most_positions.filter(|&most| most < self.budget.most_positions());
        let trial = self.budget.for_trial(most_positions.unwrap_or(self.budget.most_positions()));
        let attempt = self.puzzle.both_ends(&**backward, &trial);
        self.budget.note_total(trial.progress().positions as usize);
        self.bound = self.bound.max(trial.progress().bound);
        let reason =
            "a search from the start grew large, the goal has few positions, and moves can be undone";
        match limit_of(&attempt) {
            Some(Limit::Positions) if most_positions.is_some() => None,
            Some(Limit::Memory(_)) => {
                self.last = self.settled(attempt, Method::BothEnds, reason);
                None
            }
            _ => self.settled(attempt, Method::BothEnds, reason),
        }
    }

    /// `None` if the method has given way.
    fn settled(&self, attempt: Attempted, method: Method, reason: &'static str) -> Option<Outcome<i64>> {
        let searched = match attempt {
            Ok(Attempt::Done(found)) => Ok(found),
            Ok(_) => return None,
            Err(Halt::Stopped(mut stopped)) => {
                stopped.progress.bound = stopped.progress.bound.max(self.bound);
                Err(stopped.into())
            }
            Err(halt) => Err(halt),
        };
        Some((searched, Some(Report::new(method.name(), reason, Some(self.budget.progress().positions)))))
    }
}
