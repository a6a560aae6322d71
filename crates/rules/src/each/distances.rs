//! Least costs from some sources: by Dijkstra's method (1959), or where a move may gain, round by round as in Bellman's
//! (1958). The caller gives the moves, so they can run either way and need not be stored.

use bestplay_base::budget::Budget;
use bestplay_engine::stores::RadixHeap;

use super::positions::{Costs, GiveUp, Step, Tried, UNREACHED, cover};

pub(super) struct Distances<'a> {
    /// By position.
    pub(super) costs: Vec<i64>,
    /// Where a move may gain: the moves of the way that has that cost, and one more.
    rounds: Vec<u32>,
    /// By the cost above that of a source, or else by round. `due` has those that have left it with the least.
    queue: RadixHeap<u64>,
    due: Vec<(u64, u32)>,
    rule: Costs,
    budget: &'a Budget<'a>,
}

impl<'a> Distances<'a> {
    pub(super) fn new(rule: Costs, budget: &'a Budget<'a>) -> Self {
        Distances {
            costs: Vec::new(),
            rounds: Vec::new(),
            queue: RadixHeap::new(),
            due: Vec::new(),
            rule,
            budget,
        }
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
        let mut priority = cost.abs_diff(self.rule.nothing);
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
        Ok(self.queue.push(priority, at, self.budget)?)
    }

    /// The next position whose moves must be followed, unless it costs more than `most`. If no move may gain, each comes
    /// once, with its final cost.
    #[inline]
    pub(super) fn next(&mut self, most: i64) -> Tried<Option<u32>> {
        loop {
            if self.due.is_empty() {
                self.queue.pop_first(0, &mut self.due, self.budget)?;
            }
            let Some(&(priority, at)) = self.due.last() else { return Ok(None) };
            let cost = self.costs[at as usize];
            let latest = if self.rule.may_gain {
                self.rounds[at as usize].into()
            } else {
                cost.abs_diff(self.rule.nothing)
            };
            if priority == latest && cost > most {
                return Ok(None);
            }
            self.due.pop();
            if priority == latest {
                return Ok(Some(at));
            }
        }
    }
}
