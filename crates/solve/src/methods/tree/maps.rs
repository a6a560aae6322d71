//! A row of values to whose ranges affine maps are applied: a segment tree whose nodes hold the maps that are still due.
//!
//! A map takes a value to the better of its *factor* followed by that value, and its *term*. The value of a leaf is "no play", put
//! through the map of that leaf and then those of its ancestors, from the lowest up.

use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_engine::stores::prefetch;

use crate::methods::semiring::{self, Semiring};

pub(super) type Value<S> = semiring::Value<<S as Semiring>::Ways, i64>;

/// A node, with the factor and the term that it had.
type Change<S> = (usize, [Value<S>; 2]);

/// All rows that are changed in place. A row with `len` leaves takes twice as many nodes, and node 1 is its root.
pub(super) struct Forest<'a, S: Semiring> {
    semiring: &'a S,
    /// The factor that changes nothing.
    one: Value<S>,
    terms: Vec<Value<S>>,
    /// Empty until some map has a factor. Until then all maps commute, and need not be kept in order.
    factors: Vec<Value<S>>,
    /// `None` if changes will not be undone.
    log: Option<Vec<Change<S>>>,
    budget: &'a Budget<'a>,
}

#[derive(Clone, Copy)]
pub(super) struct Tree {
    home: usize,
    /// A power of two.
    len: usize,
}

impl Tree {
    /// The fewest nodes that have just these `leaves` below them.
    #[inline(always)]
    fn cover(self, leaves: Range<usize>) -> impl Iterator<Item = usize> {
        let first = self.len + leaves.start;
        let mut end = self.len + leaves.end;
        std::iter::from_fn(move || {
            let height = (end - first).checked_ilog2()?.min(end.trailing_zeros());
            end -= 1 << height;
            Some(self.home + (end >> height))
        })
    }
}

impl<'a, S: Semiring> Forest<'a, S> {
    /// With a tree for each number of leaves, none of which has a play.
    pub(super) fn new(
        leaves: impl Iterator<Item = usize>,
        semiring: &'a S,
        keeps_log: bool,
        budget: &'a Budget<'a>,
    ) -> Result<(Self, Vec<Tree>), Stopped> {
        let mut nodes = 0;
        let mut trees = Vec::new();
        for len in leaves.map(usize::next_power_of_two) {
            budget.push(&mut trees, Tree { home: nodes, len })?;
            nodes += 2 * len;
        }
        let terms = budget.filled(semiring.none(), nodes)?;
        let log = keeps_log.then(Vec::new);
        Ok((Forest { semiring, one: semiring.one_play(0), terms, factors: Vec::new(), log, budget }, trees))
    }

    #[inline]
    pub(super) fn get(&self, tree: Tree, leaf: usize) -> Value<S> {
        let mut value = self.semiring.none();
        let mut node = tree.len + leaf;
        while node > 0 {
            if let Some(factor) = self.factors.get(tree.home + node) {
                value = self.semiring.then(factor, &value);
            }
            self.semiring.join(&mut value, &self.terms[tree.home + node]);
            node /= 2;
        }
        value
    }

    /// The nodes near `leaf` will soon be needed. Those further up stay in the cache.
    #[inline]
    pub(super) fn expect(&self, tree: Tree, leaf: usize) {
        for height in 0..5 {
            prefetch(self.terms.as_ptr().wrapping_add(tree.home + ((tree.len + leaf) >> height)).cast());
        }
    }

    /// Each of `leaves` gets the better of its value and `term`.
    #[inline]
    pub(super) fn offer(&mut self, tree: Tree, leaves: Range<usize>, term: &Value<S>) -> Result<(), Stopped> {
        if leaves.is_empty() || term.is_none() {
            return Ok(());
        }
        if !self.factors.is_empty() {
            self.open(tree, &leaves)?;
        }
        for place in tree.cover(leaves) {
            if self.log.is_some() {
                let mut joined = self.terms[place].clone();
                self.semiring.join(&mut joined, term);
                if joined == self.terms[place] {
                    continue;
                }
                self.record(place)?;
            }
            self.semiring.join(&mut self.terms[place], term);
        }
        Ok(())
    }

    /// Puts `factor` before the value of each of `leaves`.
    #[inline]
    pub(super) fn scale(
        &mut self,
        tree: Tree,
        leaves: Range<usize>,
        factor: &Value<S>,
    ) -> Result<(), Stopped> {
        if leaves.is_empty() || *factor == self.one {
            return Ok(());
        }
        if self.factors.is_empty() {
            self.factors = self.budget.filled(self.one.clone(), self.terms.len())?;
        }
        self.open(tree, &leaves)?;
        tree.cover(leaves).try_for_each(|place| self.follow_by(place, factor, &self.semiring.none()))
    }

    /// Moves the earlier maps below the nodes that cover `leaves`.
    fn open(&mut self, tree: Tree, leaves: &Range<usize>) -> Result<(), Stopped> {
        for edge in [leaves.start, leaves.end].map(|leaf| tree.len + leaf) {
            for height in (edge.trailing_zeros() + 1..=tree.len.ilog2()).rev() {
                let node = edge >> height;
                let place = tree.home + node;
                if self.terms[place].is_none() && self.factors[place] == self.one {
                    continue;
                }
                self.record(place)?;
                let factor = std::mem::replace(&mut self.factors[place], self.one.clone());
                let term = std::mem::replace(&mut self.terms[place], self.semiring.none());
                self.follow_by(tree.home + 2 * node, &factor, &term)?;
                self.follow_by(tree.home + 2 * node + 1, &factor, &term)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn follow_by(&mut self, place: usize, factor: &Value<S>, term: &Value<S>) -> Result<(), Stopped> {
        self.record(place)?;
        if *factor != self.one {
            self.factors[place] = self.semiring.then(factor, &self.factors[place]);
            self.terms[place] = self.semiring.then(factor, &self.terms[place]);
        }
        self.semiring.join(&mut self.terms[place], term);
        Ok(())
    }

    #[inline(always)]
    fn record(&mut self, place: usize) -> Result<(), Stopped> {
        let Some(log) = &mut self.log else { return Ok(()) };
        let factor = self.factors.get(place).unwrap_or(&self.one);
        self.budget.push(log, (place, [factor.clone(), self.terms[place].clone()]))
    }

    /// The changes so far.
    pub(super) fn changes(&self) -> usize {
        self.log.as_ref().map_or(0, Vec::len)
    }

    /// Undoes all but so many `changes`.
    pub(super) fn roll_back(&mut self, changes: usize) {
        let Some(log) = &mut self.log else { return };
        for (place, [factor, term]) in log.drain(changes.min(log.len())..).rev() {
            self.terms[place] = term;
            if let Some(own) = self.factors.get_mut(place) {
                *own = factor;
            }
        }
    }
}
