//! A set of positions that have a dense index: one bit each.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bestplay_base::budget::{Budget, Stopped};

pub struct Bitmap {
    words: Vec<AtomicU64>,
}

impl Bitmap {
    pub fn new(indexes: usize, budget: &Budget) -> Result<Bitmap, Stopped> {
        let mut words = Vec::new();
        budget.grow(&mut words, indexes.div_ceil(64))?;
        words.resize_with(indexes.div_ceil(64), AtomicU64::default);
        Ok(Bitmap { words })
    }

    /// A view that a hot loop can keep in registers.
    #[inline(always)]
    pub fn bits(&self) -> Bits<'_> {
        Bits(&self.words)
    }
}

#[derive(Clone, Copy)]
pub struct Bits<'a>(&'a [AtomicU64]);

impl Bits<'_> {
    #[inline(always)]
    pub fn contains(self, index: usize) -> bool {
        self.0.get(index / 64).is_some_and(|word| word.load(Relaxed) & 1 << (index % 64) != 0)
    }

    /// Whether `index` is new; `None` if it is out of range. `SHARED` says that other threads insert too.
    #[inline(always)]
    pub fn insert<const SHARED: bool>(self, index: usize) -> Option<bool> {
        let word = self.0.get(index / 64)?;
        let bit = 1 << (index % 64);
        let known = word.load(Relaxed);
        if SHARED {
            return Some(known & bit == 0 && word.fetch_or(bit, Relaxed) & bit == 0);
        }
        // Writing in any case is cheaper than a branch that cannot be predicted.
        word.store(known | bit, Relaxed);
        Some(known & bit == 0)
    }
}
