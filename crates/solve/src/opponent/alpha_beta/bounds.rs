//! The bounds that are known on the values of positions, in a table that all threads share.
//!
//! An entry holds the whole position, and is locked while it is used. A thread that finds it locked does without it.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use bestplay_base::budget::{Budget, Stopped};
use bestplay_engine::stores::{hash, prefetch};

/// An entry's first word has the lock, the logarithm of the work that it saves, and the two bounds. It is 0 if the entry is free.
const LOCKED: u64 = 1;
const EFFORT_BITS: u32 = 7;
const BOUND_BITS: u32 = 28;
/// A position can lie in so many entries, side by side.
const BUCKET: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) low: i64,
    pub(super) high: i64,
}

impl Bounds {
    pub(super) const ANY: Bounds =
        Bounds { low: 1 - (1 << (BOUND_BITS - 1)), high: (1 << (BOUND_BITS - 1)) - 1 };

    fn head(self, effort: u64) -> u64 {
        let [low, high] = [self.low, self.high].map(|bound| bound.abs_diff(Bounds::ANY.low));
        ((high << BOUND_BITS | low) << EFFORT_BITS | effort) << 1
    }

    fn of_head(head: u64) -> Bounds {
        let bound = |shift: u32| {
            Bounds::ANY.low + (head >> (1 + EFFORT_BITS + shift) & ((1 << BOUND_BITS) - 1)) as i64
        };
        Bounds { low: bound(0), high: bound(BOUND_BITS) }
    }
}

fn effort_of(head: u64) -> u64 {
    head >> 1 & ((1 << EFFORT_BITS) - 1)
}

pub(super) struct Table {
    cells: Vec<AtomicU64>,
    /// Of an entry.
    words: usize,
    /// A power of two.
    buckets: usize,
}

impl Table {
    pub(super) fn bytes(entries: usize, key_words: usize) -> u64 {
        8 * entries as u64 * (1 + key_words as u64)
    }

    /// `entries` is a power of two, and no less than a bucket.
    pub(super) fn new(entries: usize, key_words: usize, budget: &Budget) -> Result<Table, Stopped> {
        let mut cells = Vec::new();
        budget.grow(&mut cells, entries * (1 + key_words))?;
        cells.resize_with(entries * (1 + key_words), AtomicU64::default);
        Ok(Table { cells, words: 1 + key_words, buckets: entries / BUCKET })
    }

    pub(super) fn entries(&self) -> usize {
        self.buckets * BUCKET
    }

    pub(super) fn moved_to(&self, larger: Table) -> Table {
        let mut key = Vec::new();
        for entry in self.cells.chunks_exact(self.words) {
            let head = entry[0].load(Relaxed);
            key.clear();
            key.extend(entry[1..].iter().map(|word| word.load(Relaxed)));
            if head != 0 {
                larger.learn(&key, Table::hash(&key), Bounds::of_head(head), effort_of(head));
            }
        }
        larger
    }

    #[inline]
    pub(super) fn hash(key: &[u64]) -> u64 {
        if let [word] = key { hash(word) } else { hash(key) }
    }

    #[inline]
    fn bucket(&self, hash: u64) -> [&[AtomicU64]; BUCKET] {
        let first = (hash as usize & (self.buckets - 1)) * BUCKET;
        std::array::from_fn(|place| &self.cells[(first + place) * self.words..][..self.words])
    }

    #[inline]
    pub(super) fn prefetch(&self, hash: u64) {
        self.bucket(hash).into_iter().for_each(|entry| prefetch(entry.as_ptr().cast()));
    }

    #[inline]
    pub(super) fn known(&self, key: &[u64], hash: u64) -> Bounds {
        let Some(entry) = self.bucket(hash).into_iter().find(|entry| has_key(entry, key)) else {
            return Bounds::ANY;
        };
        let Some(head) = lock(entry) else { return Bounds::ANY };
        let bounds = if head != 0 && has_key(entry, key) { Bounds::of_head(head) } else { Bounds::ANY };
        entry[0].store(head, Release);
        bounds
    }

    /// `effort` is at least 1. A new position takes the place of the one that saves the least.
    #[inline]
    pub(super) fn learn(&self, key: &[u64], hash: u64, mut bounds: Bounds, mut effort: u64) {
        let worth = |entry: &&[AtomicU64]| (!has_key(entry, key), effort_of(entry[0].load(Relaxed)));
        let Some(entry) = self.bucket(hash).into_iter().min_by_key(worth) else { return };
        let Some(head) = lock(entry) else { return };
        if head != 0 && has_key(entry, key) {
            let known = Bounds::of_head(head);
            bounds = Bounds { low: bounds.low.max(known.low), high: bounds.high.min(known.high) };
            effort = effort.max(effort_of(head));
        }
        entry[1..].iter().zip(key).for_each(|(cell, &word)| cell.store(word, Relaxed));
        entry[0].store(bounds.head(effort), Release);
    }
}

/// Unless the entry is locked, this is only a guess.
#[inline]
fn has_key(entry: &[AtomicU64], key: &[u64]) -> bool {
    entry[1..].iter().zip(key).all(|(cell, &word)| cell.load(Relaxed) == word)
}

/// Its first word. Storing one unlocks it.
#[inline]
fn lock(entry: &[AtomicU64]) -> Option<u64> {
    let head = entry[0].load(Relaxed) & !LOCKED;
    entry[0].compare_exchange(head, head | LOCKED, Acquire, Relaxed).ok()
}
