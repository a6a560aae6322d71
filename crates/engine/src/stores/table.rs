//! A hash table of places in a list of keys, whose slots can be fetched ahead of their use.

use bestplay_base::budget::{Budget, Stopped};

use super::{Keys, prefetch};

/// Finds keys in a list that is kept elsewhere.
///
/// A slot holds the high half of a key's hash, its *tag*, above the key's place plus 1. The tag also gives the slot
/// where a search begins, so the table grows in one pass, without reading a key. Only that half of a hash is used.
#[derive(Default)]
pub struct Table {
    slots: Vec<u64>,
    len: usize,
}

#[inline(always)]
fn home(hash: u64, slots: usize) -> usize {
    (((hash >> 32) * (slots as u64).min(1 << 32)) >> 32) as usize
}

impl Table {
    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(self.slots.as_ptr().wrapping_add(home(hash, self.slots.len())).cast());
    }

    /// The first place with this tag that passes a test, or else the free slot that ends the search.
    #[inline(always)]
    fn probe(&self, hash: u64, is_it: impl Fn(usize) -> bool) -> Result<u32, usize> {
        let mut at = home(hash, self.slots.len());
        loop {
            let Some(&slot @ 1..) = self.slots[..].get(at) else { return Err(at) };
            if (slot ^ hash) >> 32 == 0 && is_it(slot as u32 as usize - 1) {
                return Ok(slot as u32 - 1);
            }
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
    }

    /// Where a key with this hash most likely is, found without reading one. If `None`, there is none.
    #[inline(always)]
    pub fn peek(&self, hash: u64) -> Option<u32> {
        self.probe(hash, |_| true).ok()
    }

    #[inline(always)]
    pub fn find<K: Keys>(&self, keys: &K, key: &K::Key, hash: u64) -> Option<u32> {
        self.probe(hash, |at| keys.get(at) == key).ok()
    }

    /// The place of `key` in `keys`, where it is appended if need be, and whether it was.
    #[inline]
    pub fn add<K: Keys>(
        &mut self,
        keys: &mut K,
        key: &K::Key,
        hash: u64,
        budget: &Budget,
    ) -> Result<(u32, bool), Stopped> {
        if 3 * self.len >= 2 * self.slots.len() {
            self.grow(budget)?;
        }
        let free = match self.probe(hash, |at| keys.get(at) == key) {
            Ok(at) => return Ok((at, false)),
            Err(free) => free,
        };
        let at = keys.push_numbered(key, budget)?;
        self.slots[free] = hash >> 32 << 32 | (u64::from(at) + 1);
        self.len += 1;
        Ok((at, true))
    }

    /// Makes room for `more` keys in one step.
    pub fn reserve(&mut self, more: usize, budget: &Budget) -> Result<(), Stopped> {
        let len = (self.len + more) * 3 / 2 + 1;
        if len > self.slots.len() * 3 / 2 { self.resize(len, budget) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<(), Stopped> {
        // A small table grows in long steps, for speed, and a large one in short ones, for memory.
        let len = self.slots.len();
        self.resize(if len < 1 << 16 { 16.max(4 * len) } else { len * 3 / 2 }, budget)
    }

    fn resize(&mut self, len: usize, budget: &Budget) -> Result<(), Stopped> {
        let mut slots = budget.filled(0, len)?;
        for &slot in self.slots.iter().filter(|&&slot| slot != 0) {
            let mut at = home(slot, len);
            while slots[at] != 0 {
                at = if at + 1 == len { 0 } else { at + 1 };
            }
            slots[at] = slot;
        }
        self.slots = slots;
        Ok(())
    }

    /// Empties the table, in time that follows what it held and not the most that it ever held.
    pub fn clear(&mut self) {
        if self.slots.len() > 8 * self.len + 64 {
            self.slots = Vec::new();
        }
        self.slots.fill(0);
        self.len = 0;
    }
}
