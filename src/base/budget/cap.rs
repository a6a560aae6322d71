//! The cap on positions: a limit that, unlike time, is reached at the same point in every run on one thread.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// The moves that may be numbered for each position that is allowed.
const MOVES_PER_POSITION: u64 = 8;

pub(super) struct PositionCap {
    pub(super) most_positions: u64,
    /// It is a budget of work, against which the positions of quick methods count for less.
    pub(super) is_work: bool,
    /// The units of work in a position of the slowest method.
    pub(super) weight: AtomicU64,
    most_numbers: u64,
    is_passed: AtomicBool,
}

impl PositionCap {
    pub(super) fn new(most_positions: u64) -> PositionCap {
        let most_numbers = most_positions.saturating_mul(MOVES_PER_POSITION).min(u32::MAX.into());
        PositionCap {
            most_positions,
            is_work: false,
            weight: AtomicU64::new(1),
            most_numbers,
            is_passed: AtomicBool::new(false),
        }
    }

    pub(super) fn note(&self, positions: u64, per_unit: u64, is_called_off: bool) {
        let positions =
            if self.is_work { positions / per_unit * self.weight.load(Relaxed) } else { positions };
        self.is_passed.store(positions > self.most_positions || is_called_off, Relaxed);
    }

    pub(super) fn is_passed(&self) -> bool {
        self.is_passed.load(Relaxed)
    }

    /// `count` as a 32-bit number below the highest, if so many are allowed.
    #[inline]
    pub(super) fn number(&self, count: usize) -> Option<u32> {
        ((count as u64) < self.most_numbers).then_some(count as u32)
    }
}
