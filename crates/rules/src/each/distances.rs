//! Least costs from some sources: by Dijkstra's method (1959), or where a move may gain, round by round as in Bellman's
//! (1958). The caller gives the moves, so they can run either way and need not be stored.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bestplay_base::budget::Budget;

use super::positions::{Costs, GiveUp, Step, Tried, UNREACHED, cover};

pub(super) struct Distances<'a> {
    /// By position.
    pub(super) costs: Vec<i64>,
    /// Where a move may gain: the moves of the way that has that cost, and one more.
    rounds: Vec<u32>,
    /// By cost, or else by round.
    queue: BinaryHeap<Reverse<Entry>>,
    rule: Costs,
    budget: &'a Budget<'a>,
}

/// Only its priority is compared, which is quicker.
struct Entry {
    priority: i64,
    at: u32,
}

impl PartialEq for Entry {
    fn eq(&self, other: &Entry) -> bool {
        self.priority == other.priority
    }
}

impl Eq for Entry {}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Entry) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Entry {
    fn cmp(&self, other: &Entry) -> std::cmp::Ordering {
        self.priority.cmp(&other.priority)
    }
}

impl<'a> Distances<'a> {
    pub(super) fn new(rule: Costs, budget: &'a Budget<'a>) -> Self {
        Distances { costs: Vec::new(), rounds: Vec::new(), queue: BinaryHeap::new(), rule, budget }
    }

    pub(super) fn method(&self) -> &'static str {
        if self.rule.may_gain { "bellman-ford" } else { "dijkstra" }
    }

    /// Makes room for so many positions.
    #[inline]
    pub(super) fn cover(&mut self, positions: usize) -> Tried<()> {
        cover(&mut self.costs, positions, UNREACHED, self.budget)?;
        Ok(cover(&mut self.rounds, if self.rule.may_gain { positions } else { 0 }, 0, self.budget)?)
    }

    pub(super) fn add_source(&mut self, at: u32) -> Tried<()> {
        self.reach(at, self.rule.nothing, 1)
    }

    /// Follows a move from a position that [`Distances::next`] has given.
    #[inline]
    pub(super) fn relax(&mut self, from: u32, step: Step) -> Tried<()> {
        let cost = self.rule.join(self.costs[from as usize], step.cost)?;
        if cost >= self.costs[step.to as usize] {
            return Ok(());
        }
        self.reach(step.to, cost, self.rounds.get(from as usize).map_or(0, |round| round.saturating_add(1)))
    }

    #[inline]
    fn reach(&mut self, at: u32, cost: i64, round: u32) -> Tried<()> {
        self.costs[at as usize] = cost;
        let mut priority = cost;
        if self.rule.may_gain {
            // A way that passes a position twice has gone round a cycle that gains.
            if round as usize > self.costs.len() {
                return Err(GiveUp::Unfit);
            }
            if std::mem::replace(&mut self.rounds[at as usize], round) == round {
                return Ok(());
            }
            priority = round.into();
        }
        if self.queue.len() == self.queue.capacity() {
            self.budget.reserve::<Entry>(self.queue.len())?;
        }
        self.queue.push(Reverse(Entry { priority, at }));
        Ok(())
    }

    /// The next position whose moves must be followed, unless its priority is past `most`. If no move may gain, each comes
    /// once, with its final cost as its priority.
    #[inline]
    pub(super) fn next(&mut self, most: i64) -> Option<u32> {
        while self.queue.peek()?.0.priority <= most {
            let Reverse(Entry { priority, at }) = self.queue.pop()?;
            let latest =
                if self.rule.may_gain { self.rounds[at as usize].into() } else { self.costs[at as usize] };
            if priority == latest {
                return Some(at);
            }
        }
        None
    }
}
