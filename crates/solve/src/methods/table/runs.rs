//! Rows as runs of indexes with equal cost, for an axis that is too long for a cell each.
//!
//! Where less of a variable is never worse, the runs end at just the positions that no other dominates: a knapsack
//! has one for each worth that needs a load of its own. No such rule has to be proved, since runs are exact.
//!
//! For a knapsack, these are the lists of Nemhauser and Ullmann, "Discrete dynamic programming and capital
//! allocation" (1969).

use bestplay_base::budget::{Budget, Stopped};

use super::pricing::Rest;
use super::row_graph::{END, FAULT, RowGraph};
use super::schedule::Store;
use crate::rows::{Transition, Value};

const NO_PLAY: i64 = i64::MAX;
const FAILS: i64 = i64::MIN;

/// It begins after the run before it.
#[derive(Clone, Copy)]
struct Run {
    last: i64,
    cost: i64,
}

pub(super) struct Runs<'a> {
    graph: &'a RowGraph,
    budget: &'a Budget<'a>,
    rows: Vec<Vec<Run>>,
    unused: Vec<Vec<Run>>,
    /// The runs that have been written.
    pub(super) work: u64,
}

/// Whether every move shifts or fixes the index, leaves its row, and has one cost.
pub(super) fn can_hold(graph: &RowGraph) -> bool {
    let is_regular = |transition: &Transition| {
        transition.has_one_cost() && matches!(transition.next, Value::Affine { step: 0 | 1, .. })
    };
    let stays = |row| graph.leads_up_within(row).is_some();
    graph.transitions.iter().all(is_regular) && !(0..graph.len()).any(stays)
}

impl<'a> Runs<'a> {
    pub(super) fn new(graph: &'a RowGraph, budget: &'a Budget<'a>) -> Result<Self, Stopped> {
        let rows = budget.filled(Vec::new(), graph.len() as usize)?;
        Ok(Runs { graph, budget, rows, unused: Vec::new(), work: 0 })
    }

    pub(super) fn len(&self, row: u32) -> usize {
        self.rows[row as usize].len()
    }

    fn cost(&self, row: u32, index: i64) -> i64 {
        let runs = &self.rows[row as usize];
        runs[runs.partition_point(|run| run.last < index)].cost
    }

    fn empty_row(&mut self) -> Vec<Run> {
        let mut runs = self.unused.pop().unwrap_or_default();
        runs.clear();
        runs
    }
}

impl Store for Runs<'_> {
    fn fill(&mut self, row: u32) -> Result<(), Stopped> {
        let last = self.graph.axis.indexes - 1;
        let mut best = self.empty_row();
        best.push(Run { last, cost: NO_PLAY });
        for (ref transition, to) in self.graph.moves_in(row) {
            let mut merged = self.empty_row();
            let level = |cost| [Run { last, cost }];
            let (onward, shift): (&[Run], _) = match (to, transition.next) {
                (END, _) => (&level(0), 0),
                (FAULT, _) => (&level(FAILS), 0),
                (_, Value::Affine { base, step: 1 }) => (&self.rows[to as usize], base),
                (_, next) => (&level(self.cost(to, next.constant().unwrap_or(0))), 0),
            };
            self.budget.check()?;
            self.budget.grow(&mut merged, best.len() + onward.len() + 2)?;
            let cost = self.graph.pricing.cost(transition.points.constant().unwrap_or(0)) as i64;
            merge(&best, transition, onward, shift, cost, &mut merged);
            self.work += merged.len() as u64;
            self.unused.push(std::mem::replace(&mut best, merged));
        }
        self.rows[row as usize] = best;
        Ok(())
    }

    fn forget(&mut self, row: u32) {
        let runs = std::mem::take(&mut self.rows[row as usize]);
        if !runs.is_empty() {
            self.unused.push(runs);
        }
    }

    fn rest(&self, row: u32, index: i64) -> Rest {
        match self.cost(row, index) {
            NO_PLAY => Rest::NoPlay,
            FAILS => Rest::Fault,
            cost => Rest::Cost(cost),
        }
    }
}

/// Writes the better of `best` and a move that costs `cost`, and leads `shift` indexes up into `onward`.
fn merge(
    best: &[Run],
    transition: &Transition,
    onward: &[Run],
    shift: i64,
    cost: i64,
    merged: &mut Vec<Run>,
) {
    let after = |rest: i64| if rest == NO_PLAY || rest == FAILS { rest } else { rest + cost };
    let mut here = best.partition_point(|run| run.last < transition.first);
    let mut there = onward.partition_point(|run| run.last < transition.first + shift);
    merged.extend_from_slice(&best[..here]);
    if merged.last().map_or(0, |run| run.last + 1) < transition.first {
        merged.push(Run { last: transition.first - 1, ..best[here] });
    }
    // The first move of a row has nothing to beat, so its runs need no comparing.
    if let [Run { cost: NO_PLAY, .. }] = best {
        let whole = &onward[there..onward.partition_point(|run| run.last < transition.last + shift)];
        merged.extend(whole.iter().map(|run| Run { last: run.last - shift, cost: after(run.cost) }));
        there += whole.len();
    }
    // The last run is held back, since the next may lengthen it.
    let mut open =
        merged.pop().unwrap_or(Run { last: -1, cost: best[here].cost.min(after(onward[there].cost)) });
    let mut len = merged.len();
    merged.resize(len + best.len() - here + onward.len() - there, open);
    while open.last < transition.last {
        let own = best[here];
        let other = Run { last: onward[there].last - shift, cost: after(onward[there].cost) };
        let next =
            Run { last: own.last.min(other.last).min(transition.last), cost: own.cost.min(other.cost) };
        merged[len] = open;
        len += usize::from(next.cost != open.cost);
        open = next;
        here += usize::from(own.last == next.last);
        there += usize::from(other.last == next.last);
    }
    merged.truncate(len);
    merged.push(open);
    for &run in &best[here..] {
        append(merged, run);
    }
}

#[inline(always)]
fn append(runs: &mut Vec<Run>, run: Run) {
    let is_same = runs.last().is_some_and(|before| before.cost == run.cost);
    runs.truncate(runs.len() - usize::from(is_same));
    runs.push(run);
}
