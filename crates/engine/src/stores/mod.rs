//! Where positions are kept, and how a search knows that it has seen one.

mod bitmap;
mod bloom_filter;
mod inline;
mod key_set;
mod keys;
mod packing;
mod prefetch;
mod radix_heap;
mod recent;
mod table;
mod words;

use std::hash::{BuildHasher, Hash, Hasher};

pub use bitmap::{Bitmap, Bits};
pub use bloom_filter::BloomFilter;
pub use inline::{InlineSet, Shard};
pub use key_set::{KeySet, WordSet};
pub use keys::Keys;
pub use packing::Packing;
pub use prefetch::prefetch;
pub use radix_heap::RadixHeap;
pub use recent::Recent;
pub use table::Table;
pub use words::Words;

/// A hash only says where to look: positions are always compared in full.
#[inline(always)]
pub fn hash<K: Hash + ?Sized>(key: &K) -> u64 {
    foldhash::fast::FixedState::with_seed(0).hash_one(key)
}

/// One multiplication a word, for filters where a collision costs little. Only the high bits are good.
#[inline(always)]
pub(super) fn quick_hash<K: Hash + ?Sized>(key: &K) -> u64 {
    let mut hasher = Quick(0);
    key.hash(&mut hasher);
    hasher.0
}

/// About how many bytes a key takes. What it owns on the heap shows in what it gives a hasher.
#[inline]
pub(super) fn weight<K: Hash + ?Sized>(key: &K) -> usize {
    const ALLOCATION: usize = 32;
    if !std::mem::needs_drop::<K>() {
        return size_of_val(key);
    }
    let mut hashed = ByteCount(0);
    key.hash(&mut hashed);
    size_of_val(key) + ALLOCATION + hashed.0
}

struct ByteCount(usize);

impl Hasher for ByteCount {
    fn write(&mut self, bytes: &[u8]) {
        self.0 += bytes.len();
    }

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}

struct Quick(u64);

impl Hasher for Quick {
    #[inline(always)]
    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        for &word in words {
            self.write_u64(u64::from_le_bytes(word));
        }
        if !rest.is_empty() {
            self.write_u64(rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    #[inline(always)]
    fn write_u32(&mut self, word: u32) {
        self.write_u64(word.into());
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}
