//! A priority queue for priorities that never go down.
//!
//! See Ahuja, Mehlhorn, Orlin and Tarjan, "Faster algorithms for the shortest path problem" (1990).

use bestplay_base::budget::{Budget, Stopped};

use crate::game::Points;

/// Priorities are ordered by their distance from 0. An item moves at most once for each of their
/// bits, and with small costs the heap is a plain queue of buckets.
pub struct RadixHeap<P> {
    least: P,
    /// The items with the least priority.
    due: Vec<u32>,
    /// Bucket `b` has the priorities whose highest bit that differs from `least` is `b`.
    later: Vec<Vec<(P, u32)>>,
    /// A bit for each bucket that has items.
    occupied: u128,
    least_pushed: u128,
}

impl<P: Points> RadixHeap<P> {
    pub fn new() -> Self {
        RadixHeap {
            least: P::NOTHING,
            due: Vec::new(),
            later: vec![Vec::new(); 8 * size_of::<P>()],
            occupied: 0,
            least_pushed: u128::MAX,
        }
    }

    /// A priority below the least is raised to it.
    #[inline]
    pub fn push(&mut self, priority: P, item: u32, budget: &Budget) -> Result<(), Stopped> {
        self.least_pushed = self.least_pushed.min(priority.magnitude().max(self.least.magnitude()));
        if priority.magnitude() <= self.least.magnitude() {
            return budget.push(&mut self.due, item);
        }
        let bucket = (priority.magnitude() ^ self.least.magnitude()).ilog2();
        self.occupied |= 1 << bucket;
        budget.push(&mut self.later[bucket as usize], (priority, item))
    }

    /// Replaces `items` by the first in order of priority: all of the least, and at most `most` if there
    /// are others. It is left empty only if the heap is.
    pub fn pop_first(
        &mut self,
        most: usize,
        items: &mut Vec<(P, u32)>,
        budget: &Budget,
    ) -> Result<(), Stopped> {
        items.clear();
        if self.due.is_empty() && self.occupied != 0 {
            let lowest = self.occupied.trailing_zeros() as usize;
            let mut bucket = std::mem::take(&mut self.later[lowest]);
            self.occupied &= self.occupied - 1;
            let priorities = bucket.iter().map(|&(priority, _)| priority);
            self.least = priorities.min_by_key(|priority| priority.magnitude()).unwrap_or(self.least);
            if bucket.len() <= most {
                items.append(&mut bucket);
                items.sort_by_key(|(priority, _)| priority.magnitude());
            }
            bucket.drain(..).try_for_each(|(priority, item)| self.push(priority, item, budget))?;
            self.later[lowest] = bucket;
        }
        budget.grow(items, self.due.len())?;
        items.extend(self.due.drain(..).map(|item| (self.least, item)));
        self.least_pushed = u128::MAX;
        Ok(())
    }

    /// Whether an item that was pushed since [`RadixHeap::pop_first`] comes before `priority`.
    #[inline]
    pub fn has_sooner(&self, priority: P) -> bool {
        self.least_pushed < priority.magnitude()
    }
}
