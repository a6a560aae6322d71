//! The positions met lately, in a table that stays in the cache.
//!
//! Moves that commute reach the same position from neighbours in a layer. Each repeat that is caught
//! here spares the full set a trip to main memory.

use bestplay_base::budget::{Budget, Stopped};

use super::{Keys, quick_hash};

pub struct Recent<K> {
    slots: K,
    /// The bits of a hash that do not choose its slot.
    shift: u32,
    /// The batches until the next that is filtered, and what that becomes after one with few repeats.
    pause: u32,
    full_pause: u32,
}

impl<K: Keys> Recent<K> {
    /// It holds the first key of `seen`.
    pub fn new(seen: &K, budget: &Budget) -> Result<Self, Stopped> {
        let tuning = &budget.tuning().searches;
        let slots = seen.filled(seen.get(0), 1 << tuning.recent_bits, budget)?;
        Ok(Recent { slots, shift: 64 - tuning.recent_bits, pause: 0, full_pause: tuning.recent_pause + 1 })
    }

    /// Whether the next batch is worth filtering.
    #[inline(always)]
    pub fn is_due(&mut self) -> bool {
        self.pause = self.pause.saturating_sub(1);
        self.pause == 0
    }

    /// Hears that a batch of `offered` keys was cut down to `kept`.
    #[inline(always)]
    pub fn review(&mut self, offered: usize, kept: usize) {
        if 4 * kept > 3 * offered {
            self.pause = self.full_pause;
        }
    }

    /// Remembers `key` in place of some other, and says whether it was unknown.
    #[inline(always)]
    pub fn insert(&mut self, key: &K::Key) -> bool {
        let slot = (quick_hash(key) >> self.shift) as usize;
        let is_new = self.slots.get(slot) != key;
        self.slots.set(slot, key);
        is_new
    }
}
