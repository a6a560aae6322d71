//! Counts work of every kind in one unit, the step, which is the same on every machine.
//!
//! A step is what the interpreter does in about 15 ns. Each kind of work says how many steps it is worth.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// For a position of a best-first search.
pub(crate) const STEPS_PER_POSITION: u64 = 32;

pub(super) struct Meter {
    pub(super) most: u64,
    spent: AtomicU64,
}

impl Meter {
    pub(super) fn new(most: u64) -> Meter {
        Meter { most, spent: AtomicU64::new(0) }
    }

    pub(super) fn spend(&self, steps: u64) {
        self.spent.fetch_add(steps, Relaxed);
    }

    pub(super) fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }
}
