//! The positions that one worker holds, numbered as they came, and so layer by layer.

use std::borrow::Borrow;
use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::random::mixed;
use bestplay_engine::stores::{Packing, Table, prefetch};

/// A table is held twice while it grows, so there are many small ones.
const TABLES: usize = 32;
/// How many records ahead a key is fetched. Its slot is fetched twice as far ahead.
const AHEAD: usize = 12;

/// Unlike the hash of the stores, it is the same on every processor and with any version of a dependency.
#[inline(always)]
pub(super) fn hash(position: &[u64]) -> u64 {
    position.iter().fold(1, |hash, word| mixed(hash ^ word))
}

pub(super) struct Share<K> {
    /// The words of a position, unless `K` fixes them.
    width: usize,
    keys: K,
    tables: [Table; TABLES],
    /// Where each layer begins, and then where the last one ends.
    starts: Vec<u32>,
    hashes: Vec<u64>,
}

impl<K: Packing> Share<K> {
    pub(super) fn new(width: usize) -> Self {
        Share { width, keys: K::new(width), tables: Default::default(), starts: vec![0], hashes: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn width(&self) -> usize {
        K::WORDS.unwrap_or(self.width)
    }

    pub(super) fn len(&self) -> usize {
        self.keys.len()
    }

    #[inline(always)]
    pub(super) fn read<T>(&self, at: usize, read: impl FnOnce(&[u64]) -> T) -> T {
        K::with_words(self.keys.get(at), read)
    }

    /// The positions that came since the last layer make the next.
    pub(super) fn close_layer(&mut self, budget: &Budget) -> Result<(), Stopped> {
        budget.push(&mut self.starts, self.keys.len() as u32)
    }

    /// The depth of the last layer.
    pub(super) fn depth(&self) -> usize {
        self.starts.len() - 2
    }

    pub(super) fn layer(&self, depth: usize) -> Range<usize> {
        self.starts[depth] as usize..self.starts[depth + 1] as usize
    }

    pub(super) fn depth_of(&self, at: u32) -> usize {
        self.starts.partition_point(|&start| start <= at) - 1
    }

    #[inline(always)]
    pub(super) fn find(&self, position: &[u64], hash: u64) -> Option<usize> {
        let at = self.tables[hash as usize % TABLES].find(&self.keys, K::lend(position).borrow(), hash)?;
        Some(at as usize)
    }

    /// Adds those of `positions` that are new.
    pub(super) fn add_all(&mut self, positions: &[u64], budget: &Budget) -> Result<(), Stopped> {
        let width = self.width();
        self.hash_all(positions, width);
        for (at, position) in positions.chunks_exact(width).enumerate() {
            self.fetch_after(at);
            let hash = self.hashes[at];
            self.tables[hash as usize % TABLES].add(
                &mut self.keys,
                K::lend(position).borrow(),
                hash,
                budget,
            )?;
        }
        Ok(())
    }

    /// Each record begins with a position. For those that are held, `found` gets its number and the further words.
    #[inline(always)]
    pub(super) fn find_all(
        &mut self,
        records: &[u64],
        stride: usize,
        mut found: impl FnMut(usize, &[u64]) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        self.hash_all(records, stride);
        for (at, record) in records.chunks_exact(stride).enumerate() {
            self.fetch_after(at);
            let (position, rest) = record.split_at(self.width());
            if let Some(number) = self.find(position, self.hashes[at]) {
                found(number, rest)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn hash_all(&mut self, records: &[u64], stride: usize) {
        let width = self.width();
        self.hashes.clear();
        self.hashes.extend(records.chunks_exact(stride).map(|record| hash(&record[..width])));
    }

    /// A lookup waits for memory twice: for the slot, and for the key that it names.
    #[inline(always)]
    fn fetch_after(&self, at: usize) {
        if let Some(&far) = self.hashes[..].get(at + 2 * AHEAD) {
            self.tables[far as usize % TABLES].prefetch(far);
            let near = self.hashes[at + AHEAD];
            let number = self.tables[near as usize % TABLES].peek(near).unwrap_or(0);
            prefetch(self.keys.address(number as usize));
        }
    }
}
