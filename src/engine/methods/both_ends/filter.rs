//! A Bloom filter of the positions that one side has reached. It is small enough for the cache, where their set is not.

use super::labels::{Labels, UNKNOWN};
use crate::base::budget::{Budget, Stopped};
use crate::engine::stores::{Keys, hash};

/// With three bits set for each, about one position in thirty passes that should not.
const POSITIONS_PER_WORD: usize = 8;

pub(super) struct Filter(Vec<u64>);

impl Filter {
    pub(super) fn of<K: Keys>(labels: &Labels<K>, side: usize, budget: &Budget) -> Result<Filter, Stopped> {
        let positions = labels.distances.iter().filter(|distances| distances[side] != UNKNOWN).count();
        let mut filter = Filter(budget.filled(0, positions / POSITIONS_PER_WORD + 1)?);
        for (key, distances) in labels.set.keys.run(0..labels.distances.len()).zip(&labels.distances) {
            if distances[side] != UNKNOWN {
                let (word, bits) = filter.place(hash(key));
                filter.0[word] |= bits;
            }
        }
        Ok(filter)
    }

    #[inline(always)]
    fn place(&self, hash: u64) -> (usize, u64) {
        let word = ((hash >> 32) * self.0.len() as u64) >> 32;
        (word as usize, 1 << (hash & 63) | 1 << (hash >> 6 & 63) | 1 << (hash >> 12 & 63))
    }

    #[inline(always)]
    pub(super) fn may_have(&self, hash: u64) -> bool {
        let (word, bits) = self.place(hash);
        self.0[word] & bits == bits
    }
}
