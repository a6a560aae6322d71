//! Gives each distinct position a number.

use bestplay_base::budget::Budget;

use super::space::{Halt, Key, Space};
use super::stores::{Keys, Table, hash, prefetch};

const NONE: u32 = u32::MAX;

/// The positions of a space in the order they were met, found by hash or by their dense index.
pub(super) struct Numbering<S: Space> {
    pub(super) keys: S::Keys,
    table: Table,
    /// By index. It replaces the table once there are enough positions to pay for it.
    dense: Vec<u32>,
    dense_from: usize,
}

impl<S: Space> Numbering<S> {
    /// The start has the number 0.
    pub(super) fn from_start(space: &S, budget: &Budget) -> Result<Self, Halt> {
        let start = space.start();
        let indexes = space.properties().indexes;
        let dense_from = if indexes == 0 { usize::MAX } else { indexes / 16 + 1 };
        let mut numbering =
            Numbering { keys: start.empty(), table: Table::default(), dense: Vec::new(), dense_from };
        numbering.add(space, start.get(0), hash(start.get(0)), budget)?;
        Ok(numbering)
    }

    /// The number of `key`, and whether it is new.
    #[inline]
    pub(super) fn add(
        &mut self,
        space: &S,
        key: &Key<S>,
        hash: u64,
        budget: &Budget,
    ) -> Result<(u32, bool), Halt> {
        if self.dense.is_empty() {
            let added = self.table.add(&mut self.keys, key, hash, budget)?;
            if self.keys.len() == self.dense_from {
                self.go_dense(space, budget)?;
            }
            return Ok(added);
        }
        let Some(number) = self.dense.get_mut(space.index(key)) else { return Err(Halt::BadIndex) };
        let is_new = *number == NONE;
        if is_new {
            *number = self.keys.push_numbered(key, budget)?;
        }
        Ok((*number, is_new))
    }

    /// Fetches the numbers of `keys`, and then what `by_number` has for them.
    #[inline]
    pub(super) fn prefetch<T>(&self, space: &S, (keys, hashes): (&S::Keys, &[u64]), by_number: &[T]) {
        if self.dense.is_empty() {
            for &hash in hashes {
                self.table.prefetch(hash);
            }
            for likely in hashes.iter().filter_map(|&hash| self.table.peek(hash)) {
                prefetch(self.keys.address(likely as usize));
                prefetch(by_number.as_ptr().wrapping_add(likely as usize).cast());
            }
            return;
        }
        let slots = || keys.run(0..keys.len()).filter_map(|key| self.dense[..].get(space.index(key)));
        for slot in slots() {
            prefetch(std::ptr::from_ref(slot).cast());
        }
        // A new position has no number, and any will do for it.
        let last = by_number.len().saturating_sub(1);
        for &number in slots() {
            prefetch(by_number.as_ptr().wrapping_add(last.min(number as usize)).cast());
        }
    }

    #[cold]
    fn go_dense(&mut self, space: &S, budget: &Budget) -> Result<(), Halt> {
        // If the array does not fit, the table still may.
        let Ok(dense) = budget.filled(NONE, space.properties().indexes) else { return Ok(()) };
        self.dense = dense;
        self.table = Table::default();
        for (number, key) in self.keys.run(0..self.keys.len()).enumerate() {
            *self.dense.get_mut(space.index(key)).ok_or(Halt::BadIndex)? = number as u32;
        }
        Ok(())
    }
}
