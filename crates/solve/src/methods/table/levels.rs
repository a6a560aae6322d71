//! Rows by their costs, where the axis is long and the score has few values.
//!
//! If every move that can be made at some index can be made at all lower ones, a lower index is never worse. A row is then
//! known from the last index that has each cost or less: a knapsack keeps the greatest load from which each worth can still be
//! had. That takes vector instructions, which merging runs does not. Where a higher index is never worse, the axis is mirrored.
//!
//! For a knapsack, this is "dynamic programming by profits" in Kellerer, Pferschy and Pisinger, *Knapsack Problems* (2004).

use bestplay_base::avx2::with_avx2;
use bestplay_base::budget::{Budget, Stopped};

use super::pricing::Rest;
use super::row_graph::{END, FAULT, RowGraph};
use super::schedule::Store;
use crate::rows::{Transition, Value};

/// It has no play if `lasts` is empty.
#[derive(Clone, Default)]
struct Row {
    least_cost: i64,
    /// For that cost and each one after it: the last index from which a play costs no more.
    lasts: Vec<i64>,
}

pub(super) struct Levels<'a> {
    graph: &'a RowGraph,
    budget: &'a Budget<'a>,
    /// What each index is multiplied by: -1 if the axis is mirrored, and else 1.
    sign: i64,
    rows: Vec<Row>,
    unused: Vec<Vec<i64>>,
}

/// A move that is made up to the index `last`, and goes `shift` indexes up. `lasts` are those of the row there.
struct Onward<'a> {
    least_cost: i64,
    lasts: &'a [i64],
    shift: i64,
    last: i64,
}

/// The sign for [`Levels`]. `None` unless all moves are made from the same end of their rows, and none fails.
pub(super) fn sign_of(graph: &RowGraph) -> Option<i64> {
    let [mut from_lowest, mut from_highest] = [true; 2];
    for (row, reach) in (0..).zip(&graph.reach) {
        for (transition, to) in graph.moves_in(row) {
            from_lowest &= to != FAULT && transition.first == reach.start;
            from_highest &= to != FAULT && transition.last + 1 == reach.end;
        }
    }
    if from_lowest { Some(1) } else { from_highest.then_some(-1) }
}

impl<'a> Levels<'a> {
    /// Runs must be able to hold `graph`.
    pub(super) fn new(graph: &'a RowGraph, sign: i64, budget: &'a Budget<'a>) -> Result<Self, Stopped> {
        let rows = budget.filled(Row::default(), graph.len() as usize)?;
        Ok(Levels { graph, budget, sign, rows, unused: Vec::new() })
    }

    pub(super) fn len(&self, row: u32) -> usize {
        self.rows[row as usize].lasts.len()
    }

    /// `None` if the move leads to no play.
    fn onward(&self, transition: &Transition, to: u32) -> Option<Onward<'_>> {
        let cost = self.graph.pricing.cost(transition.points.constant()?) as i64;
        let last = (self.sign * transition.first).max(self.sign * transition.last);
        let at_one_cost = |rest| Onward { least_cost: cost + rest, lasts: &[i64::MAX], shift: 0, last };
        match (to, transition.next) {
            (END, _) => Some(at_one_cost(0)),
            (_, Value::Affine { base, step: 1 }) => {
                let Row { least_cost, lasts } = &self.rows[to as usize];
                let onward = Onward { least_cost: cost + least_cost, lasts, shift: self.sign * base, last };
                (!lasts.is_empty()).then_some(onward)
            }
            (_, next) => self.cost(to, next.constant()?).map(at_one_cost),
        }
    }

    fn cost(&self, row: u32, index: i64) -> Option<i64> {
        let Row { least_cost, lasts } = &self.rows[row as usize];
        let level = lasts.partition_point(|&last| last < self.sign * index);
        (level < lasts.len()).then_some(least_cost + level as i64)
    }
}

impl Store for Levels<'_> {
    fn fill(&mut self, row: u32) -> Result<(), Stopped> {
        self.budget.check()?;
        let mut lasts = self.unused.pop().unwrap_or_default();
        let onwards: Vec<_> = self.graph.moves_in(row).filter_map(|(it, to)| self.onward(&it, to)).collect();
        let least_cost = onwards.iter().map(|it| it.least_cost).min().unwrap_or(0);
        let first_level = |it: &Onward| usize::try_from(it.least_cost - least_cost).unwrap_or(usize::MAX / 2);
        let levels = onwards.iter().map(|it| first_level(it) + it.lasts.len()).max().unwrap_or(0);
        let reach = &self.graph.reach[row as usize];
        let first = (self.sign * reach.start).min(self.sign * (reach.end - 1));
        lasts.clear();
        self.budget.grow(&mut lasts, levels)?;
        lasts.resize(levels, first - 1);
        for onward in &onwards {
            with_avx2!(follow(onward, &mut lasts[first_level(onward)..]));
        }
        // The costs that no index has are left out, at both ends.
        let furthest = lasts.last().copied().unwrap_or(first);
        lasts.truncate(lasts.partition_point(|&last| last < furthest) + 1);
        let too_cheap = lasts.partition_point(|&last| last < first);
        lasts.drain(..too_cheap);
        self.rows[row as usize] = Row { least_cost: least_cost + too_cheap as i64, lasts };
        Ok(())
    }

    fn forget(&mut self, row: u32) {
        let lasts = std::mem::take(&mut self.rows[row as usize].lasts);
        if lasts.capacity() > 0 {
            self.unused.push(lasts);
        }
    }

    fn rest(&self, row: u32, index: i64) -> Rest {
        self.cost(row, index).map_or(Rest::NoPlay, Rest::Cost)
    }
}

/// `lasts` begin at the least cost of the move. Past its greatest, it reaches no further.
#[inline(always)]
fn follow(onward: &Onward, lasts: &mut [i64]) {
    let (along, beyond) = lasts.split_at_mut(onward.lasts.len());
    let reached = |there: i64| (there - onward.shift).min(onward.last);
    for (last, &there) in along.iter_mut().zip(onward.lasts) {
        *last = reached(there).max(*last);
    }
    let furthest = reached(onward.lasts[onward.lasts.len() - 1]);
    let nearer = beyond.partition_point(|&last| last < furthest);
    beyond[..nearer].fill(furthest);
}
