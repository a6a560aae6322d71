//! Watches a search from the start, and decides when another method is to take over.
//!
//! Each look costs a small part of the work that was done before it, and the search goes on undisturbed if
//! nothing comes of it.

use super::{MOST_FUEL, Puzzle, is_ruled_out};
use crate::base::budget::Budget;
use crate::engine::derived::{Derived, Underived};

/// The positions at the first look. Each later one comes at four times as many.
const FIRST_LOOK: u64 = if cfg!(test) { 8 } else { 1 << 14 };
/// From here on the growth of the search is measured.
const MEASURED_FROM: u64 = FIRST_LOOK.div_ceil(32);
/// Methods that may well be slower wait for so many positions.
const DOUBTFUL_FROM: u64 = if cfg!(test) { 64 } else { 1 << 20 };
/// Meeting half way saves a factor of 2 to the power of one less than this, which pays for the slower store.
const LEAST_DIMENSION: f64 = if cfg!(test) { 0.0 } else { 3.5 };
/// IDA* is tried if a short run of it comes to the average position no more often.
const MOST_PROBE_VISITS: f64 = 3.0;

pub(super) struct Lookout<'a> {
    puzzle: Puzzle<'a>,
    budget: &'a Budget<'a>,
    next_look: u64,
    /// Some positions, and the bound that they had given.
    earlier: Option<(u64, i64)>,
    pub(super) derived: Option<Derived>,
    pub(super) may_derive_more: bool,
    pub(super) suits_ida_star: bool,
    pub(super) has_called: bool,
}

impl<'a> Lookout<'a> {
    pub(super) fn new(puzzle: Puzzle<'a>, budget: &'a Budget<'a>) -> Self {
        Lookout {
            puzzle,
            budget,
            next_look: FIRST_LOOK,
            earlier: None,
            derived: None,
            may_derive_more: true,
            suits_ida_star: false,
            has_called: false,
        }
    }

    /// Whether the search should stop.
    #[inline]
    pub(super) fn look(&mut self, positions: u64, bound: i64) -> bool {
        if positions >= MEASURED_FROM {
            let earlier = *self.earlier.get_or_insert((positions, bound));
            if positions >= self.next_look && !self.has_called {
                while self.next_look <= positions {
                    self.next_look *= 4;
                }
                self.has_called = is_bushy(earlier, (positions, bound)) && self.has_better(positions);
            }
        }
        self.has_called
    }

    #[cold]
    fn has_better(&mut self, positions: u64) -> bool {
        let has_estimate = self.puzzle.traits.has_estimate;
        let indexes = self.puzzle.traits.indexes as u64;
        if (1..2 * positions).contains(&indexes) {
            return false;
        }
        // A wide position costs the search more.
        let words = self.puzzle.words.start_words().len().min(6) as u64;
        self.derive(if cfg!(test) { MOST_FUEL / 64 } else { 2 * FIRST_LOOK + positions * words });
        let derived = self.derived.as_ref();
        if derived.is_some_and(is_ruled_out) || self.has_sum_of_patterns() {
            return true;
        }
        if has_estimate && self.puzzle.traits.least_cost > 0 {
            let alone = self.budget.for_positions(u64::MAX);
            let probe = self.puzzle.ida_star_within(positions / 8, Some(MOST_PROBE_VISITS), &alone);
            self.suits_ida_star = matches!(probe, Ok(None | Some(super::Attempt::Done(_))));
        }
        let is_large = positions >= DOUBTFUL_FROM;
        let meets = |derived: &Derived| derived.backward.is_ok() && !derived.is_one_way;
        self.suits_ida_star
            || derived.is_some_and(meets) && (is_large || !has_estimate)
            || derived.is_some_and(|derived| derived.shuffle.is_ok()) && is_large
    }

    /// Whether there are tables that add up, for moves that all cost something.
    pub(super) fn has_sum_of_patterns(&self) -> bool {
        let Some(Derived { shuffle: Ok(shuffle), .. }) = &self.derived else { return false };
        shuffle.mechanism.is_additive() && self.puzzle.traits.least_cost > 0
    }

    /// A limit that is reached here is left for the search to find.
    pub(super) fn derive(&mut self, fuel: u64) {
        if !self.may_derive_more {
            return;
        }
        let derived = self.puzzle.words.derive(fuel.min(MOST_FUEL), self.budget);
        let lacks_fuel = matches!(derived, Err(Underived::OutOfFuel) | Ok(Derived { is_partial: true, .. }));
        self.may_derive_more = lacks_fuel && fuel < MOST_FUEL;
        self.derived = derived.ok().or(self.derived.take());
    }
}

/// Whether the positions have grown as a high power of the bound.
fn is_bushy((fewer, lower): (u64, i64), (positions, bound): (u64, i64)) -> bool {
    let rise = (bound as f64 + 1.0) / (lower as f64 + 1.0);
    positions as f64 / fewer as f64 >= rise.powf(LEAST_DIMENSION)
}
