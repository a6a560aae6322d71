//! Seeded random numbers.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

/// SplitMix64. It is written out here because a seed must give the same samples in every
/// release, which no update of a dependency may change.
#[derive(Clone, Debug)]
pub struct Random(u64);

/// A different word for each word, in which every bit depends on all.
#[inline(always)]
pub fn mixed(word: u64) -> u64 {
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(seed)
    }

    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mixed(self.0)
    }

    /// A number in `0..=most`, uniform but for a bias of `most` in 2^64.
    pub fn up_to(&mut self, most: u64) -> u64 {
        ((u128::from(self.word()) * (u128::from(most) + 1)) >> 64) as u64
    }

    /// `limit` is at least 1.
    pub fn below(&mut self, limit: u64) -> u64 {
        self.up_to(limit - 1)
    }

    pub fn chance(&mut self, percent: u64) -> bool {
        self.below(100) < percent
    }

    /// A number in `0..=most`, of each length in bits about as often.
    pub fn magnitude(&mut self, most: u64) -> u64 {
        let bits = self.up_to((u64::BITS - most.leading_zeros()).into());
        let least = (1u128 << bits >> 1) as u64;
        least + self.up_to(least.saturating_sub(1).min(most - least))
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        let last = items.len().checked_sub(1)?;
        Some(items[self.up_to(last as u64) as usize])
    }

    /// A stream of its own for each `index`.
    pub fn nth(seed: u64, index: u64) -> Random {
        Random(Random(Random(seed).word() ^ index).word())
    }

    /// A uniform number below `limit`, which is at least 1.
    pub fn big_below(&mut self, limit: &UBig) -> UBig {
        let bits = limit.bit_len();
        loop {
            let mut bytes = Vec::new();
            for _ in 0..bits.div_ceil(64) {
                bytes.extend(self.word().to_le_bytes());
            }
            let number = UBig::from_le_bytes(&bytes) >> (8 * bytes.len() - bits);
            if number < *limit {
                return number;
            }
        }
    }
}
