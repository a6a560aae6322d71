//! The positions of both sides, in one set, so that a single look finds a repeat or a meeting.

use std::collections::BTreeMap;

use bestplay_base::budget::{Budget, Stopped};

use crate::stores::{BloomFilter, KeySet, Keys, hash};

pub(super) const FORWARD: usize = 0;
pub(super) const BACKWARD: usize = 1;
pub(super) const UNKNOWN: u32 = u32::MAX;

pub(super) struct Labels<K> {
    pub(super) set: KeySet<K>,
    /// By position and side: the least cost that is known from the start, and to an end.
    pub(super) distances: Vec<[u32; 2]>,
    /// By side and distance. A position that has since been reached for less is left in.
    queues: [BTreeMap<u32, Vec<u32>>; 2],
    pub(super) waiting: [usize; 2],
    /// The least sum of the two distances of a position, and the positions that have it.
    pub(super) best: Option<u64>,
    meetings: Vec<u32>,
}

/// With three bits for each position and eight positions a word, about one in thirty passes that should not.
pub(super) type Filter = BloomFilter<3>;
const POSITIONS_PER_WORD: usize = 8;

impl<K: Keys> Labels<K> {
    pub(super) fn new(like: &K) -> Self {
        Labels {
            set: KeySet::like(like),
            distances: Vec::new(),
            queues: Default::default(),
            waiting: [0; 2],
            best: None,
            meetings: Vec::new(),
        }
    }

    pub(super) fn of(&self, key: &K::Key, side: usize) -> Option<u64> {
        let distance = self.distances[self.set.find(key)? as usize][side];
        (distance != UNKNOWN).then_some(distance.into())
    }

    #[inline(always)]
    pub(super) fn reach(
        &mut self,
        key: &K::Key,
        hash: u64,
        side: usize,
        distance: u32,
        budget: &Budget,
    ) -> Result<(), Stopped> {
        let (at, is_new) = self.set.table.add(&mut self.set.keys, key, hash, budget)?;
        if is_new {
            budget.push(&mut self.distances, [UNKNOWN; 2])?;
        }
        let distances = &mut self.distances[at as usize];
        if distance >= distances[side] {
            return Ok(());
        }
        distances[side] = distance;
        if distances[1 - side] != UNKNOWN {
            let total = u64::from(distance) + u64::from(distances[1 - side]);
            self.meet(at, total, budget)?;
        }
        self.waiting[side] += 1;
        match self.queues[side].get_mut(&distance) {
            Some(queue) => budget.push(queue, at),
            None => budget.push(self.queues[side].entry(distance).or_default(), at),
        }
    }

    #[cold]
    fn meet(&mut self, at: u32, total: u64, budget: &Budget) -> Result<(), Stopped> {
        if self.best.is_none_or(|best| total < best) {
            self.best = Some(total);
            self.meetings.clear();
        }
        if self.best == Some(total) { budget.push(&mut self.meetings, at) } else { Ok(()) }
    }

    /// All that is nearer has been expanded. `None` if everything has.
    pub(super) fn radius(&self, side: usize) -> Option<u32> {
        self.queues[side].keys().next().copied()
    }

    pub(super) fn take_nearest(&mut self, side: usize) -> Vec<u32> {
        let (_, nearest) = self.queues[side].pop_first().unwrap_or_default();
        self.waiting[side] -= nearest.len();
        nearest
    }

    /// Ends the search.
    pub(super) fn take_meetings(&mut self) -> Vec<u32> {
        self.queues = Default::default();
        std::mem::take(&mut self.meetings)
    }

    /// Makes a position of the forward side the only end, so that the way to it can be found.
    pub(super) fn end_only_at(&mut self, at: u32) {
        for distances in &mut self.distances {
            distances[BACKWARD] = UNKNOWN;
        }
        self.distances[at as usize][BACKWARD] = 0;
        self.best = Some(self.distances[at as usize][FORWARD].into());
        self.meetings = vec![at];
    }

    /// The positions that one side has reached. The filter is small enough for the cache, where their set is not.
    pub(super) fn filter(&self, side: usize, budget: &Budget) -> Result<Filter, Stopped> {
        let positions = self.distances.iter().filter(|distances| distances[side] != UNKNOWN).count();
        let mut filter = Filter::default();
        filter.reset(positions / POSITIONS_PER_WORD + 1, budget)?;
        for (key, distances) in self.set.keys.run(0..self.distances.len()).zip(&self.distances) {
            if distances[side] != UNKNOWN {
                filter.insert(hash(key));
            }
        }
        Ok(filter)
    }
}
