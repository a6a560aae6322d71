//! A row of values to whose ranges affine maps are applied: a segment tree whose nodes hold the maps that are still due.
//!
//! The value of a leaf is "no play", put through the map of that leaf and then those of its ancestors, from the lowest up.

use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};

use crate::methods::semiring::{Semiring, Value};

/// Takes `value` to the better of `factor` followed by `value`, and `term`.
#[derive(Clone, PartialEq)]
pub(super) struct Map<W> {
    pub(super) factor: Value<W>,
    pub(super) term: Value<W>,
}

/// All rows that are changed in place. A row with `len` leaves takes twice as many nodes, and node 1 is its root.
pub(super) struct Forest<'a, S: Semiring> {
    semiring: &'a S,
    identity: Map<S::Ways>,
    nodes: Vec<Map<S::Ways>>,
    /// Some map has had a factor. Until then all maps commute, and need not be kept in order.
    has_factors: bool,
    /// Each node that was changed, with what it held before. `None` if changes will not be undone.
    log: Option<Vec<(usize, Map<S::Ways>)>>,
    budget: &'a Budget<'a>,
}

#[derive(Clone, Copy)]
pub(super) struct Tree {
    home: usize,
    /// A power of two.
    len: usize,
}

impl<'a, S: Semiring> Forest<'a, S> {
    pub(super) fn new(semiring: &'a S, keeps_log: bool, budget: &'a Budget<'a>) -> Self {
        let identity = Map { factor: semiring.one_play(0), term: semiring.none() };
        Forest {
            semiring,
            identity,
            nodes: Vec::new(),
            has_factors: false,
            log: keeps_log.then(Vec::new),
            budget,
        }
    }

    /// None of its leaves has a play.
    pub(super) fn plant(&mut self, leaves: usize) -> Result<Tree, Stopped> {
        let tree = Tree { home: self.nodes.len(), len: leaves.next_power_of_two() };
        self.budget.grow(&mut self.nodes, 2 * tree.len)?;
        self.nodes.resize(tree.home + 2 * tree.len, self.identity.clone());
        Ok(tree)
    }

    pub(super) fn get(&self, tree: Tree, leaf: usize) -> Value<S::Ways> {
        let mut value = self.semiring.none();
        let mut node = tree.len + leaf;
        while node > 0 {
            let map = &self.nodes[tree.home + node];
            if self.has_factors {
                value = self.semiring.then(&map.factor, &value);
            }
            self.semiring.join(&mut value, &map.term);
            node /= 2;
        }
        value
    }

    pub(super) fn apply(
        &mut self,
        tree: Tree,
        leaves: Range<usize>,
        map: &Map<S::Ways>,
    ) -> Result<(), Stopped> {
        if leaves.is_empty() || *map == self.identity {
            return Ok(());
        }
        self.has_factors |= map.factor != self.identity.factor;
        let mut left = tree.len + leaves.start;
        let mut right = tree.len + leaves.end;
        if self.has_factors {
            // The earlier maps must get below the nodes that take this one.
            for height in (1..=tree.len.ilog2()).rev() {
                for edge in [left, right].into_iter().filter(|edge| edge.trailing_zeros() < height) {
                    self.push_down(tree, edge >> height)?;
                }
            }
        }
        while left < right {
            if left % 2 == 1 {
                self.follow_by(tree.home + left, map)?;
            }
            if right % 2 == 1 {
                self.follow_by(tree.home + right - 1, map)?;
            }
            left = left.div_ceil(2);
            right /= 2;
        }
        Ok(())
    }

    fn push_down(&mut self, tree: Tree, node: usize) -> Result<(), Stopped> {
        let place = tree.home + node;
        if self.nodes[place] == self.identity {
            return Ok(());
        }
        self.record(place)?;
        let map = std::mem::replace(&mut self.nodes[place], self.identity.clone());
        self.follow_by(tree.home + 2 * node, &map)?;
        self.follow_by(tree.home + 2 * node + 1, &map)
    }

    #[inline(always)]
    fn follow_by(&mut self, place: usize, later: &Map<S::Ways>) -> Result<(), Stopped> {
        self.record(place)?;
        let map = &mut self.nodes[place];
        if later.factor != self.identity.factor {
            map.factor = self.semiring.then(&later.factor, &map.factor);
            map.term = self.semiring.then(&later.factor, &map.term);
        }
        self.semiring.join(&mut map.term, &later.term);
        Ok(())
    }

    #[inline(always)]
    fn record(&mut self, place: usize) -> Result<(), Stopped> {
        let Some(log) = &mut self.log else { return Ok(()) };
        self.budget.push(log, (place, self.nodes[place].clone()))
    }

    /// The changes so far.
    pub(super) fn changes(&self) -> usize {
        self.log.as_ref().map_or(0, Vec::len)
    }

    /// Undoes all but so many `changes`.
    pub(super) fn roll_back(&mut self, changes: usize) {
        let Some(log) = &mut self.log else { return };
        for (place, map) in log.drain(changes.min(log.len())..).rev() {
            self.nodes[place] = map;
        }
    }
}
