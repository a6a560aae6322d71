//! A set of hashes that may also claim some that it was not given. See Bloom, "Space/time trade-offs in hash coding
//! with allowable errors" (1970).

use bestplay_base::budget::{Budget, Stopped};

/// Each hash sets up to `BITS` bits, at most 5. They lie in one word, so a test takes one look at memory.
pub struct BloomFilter<const BITS: u32> {
    words: Vec<u64>,
}

impl<const BITS: u32> Default for BloomFilter<BITS> {
    fn default() -> Self {
        BloomFilter { words: vec![0] }
    }
}

impl<const BITS: u32> BloomFilter<BITS> {
    pub fn words(&self) -> usize {
        self.words.len()
    }

    /// Empties it, and gives it so many `words`: at least 1, and fewer than 2^32.
    pub fn reset(&mut self, words: usize, budget: &Budget) -> Result<(), Stopped> {
        self.words.clear();
        budget.grow(&mut self.words, words)?;
        self.words.resize(words, 0);
        Ok(())
    }

    #[inline(always)]
    pub fn insert(&mut self, hash: u64) {
        let (word, bits) = self.place(hash);
        self.words[word] |= bits;
    }

    #[inline(always)]
    pub fn may_have(&self, hash: u64) -> bool {
        let (word, bits) = self.place(hash);
        self.words[word] & bits == bits
    }

    /// The high half of a hash chooses the word, and the low half the bits.
    #[inline(always)]
    fn place(&self, hash: u64) -> (usize, u64) {
        let word = ((hash >> 32) * self.words.len() as u64) >> 32;
        (word as usize, (0..BITS).fold(0, |bits, at| bits | 1 << (hash >> (6 * at) & 63)))
    }
}
