//! The moves from some positions, as native code and the interpreter both write them.

use bestplay_base::budget::{Budget, Stopped};

use super::row_order::RowOrder;

/// After a position's words, an offer has its points and then whether it finishes the game.
pub const EXTRA_WORDS: usize = 2;

/// See [`Offers::count`].
const COUNTED_WORDS: usize = 1 << 12;

/// The most words by which the room for offers grows at once. All of it is written, and so takes memory.
const MOST_STEP: usize = 1 << 21;

#[derive(Default)]
pub struct Offers {
    pub words: Vec<u64>,
    /// The words of one offer.
    pub stride: usize,
    /// It grows no further once it has this many bytes.
    pub most_bytes: usize,
    /// Room was refused for that reason.
    pub has_overflowed: bool,
    /// The words of offers that have not yet been counted as work.
    uncounted: usize,
}

impl Offers {
    /// With room for `count` offers and one more, after fewer than `listed` words of others.
    pub fn new(position_words: usize, listed: usize, count: usize) -> Offers {
        let stride = position_words + EXTRA_WORDS;
        let words = vec![0; (listed / stride + count + 1) * stride];
        Offers { words, stride, most_bytes: usize::MAX, has_overflowed: false, uncounted: 0 }
    }

    /// Counts so many words of offers as work. Threads share the meter, so they come to it only now and then.
    #[inline(always)]
    pub fn count(&mut self, words: usize, budget: &Budget) {
        self.uncounted += words;
        if self.uncounted >= COUNTED_WORDS {
            let offers = std::mem::take(&mut self.uncounted) / self.stride;
            budget.spend(budget.tuning().prices.offered_move * offers as u64);
        }
    }

    /// Sorts the rows of each position in the first `end` words.
    #[inline(never)]
    pub fn sort(&mut self, end: usize, order: &RowOrder) {
        for offer in self.words[..end].chunks_exact_mut(self.stride) {
            let (position, extra) = offer.split_at_mut(self.stride - EXTRA_WORDS);
            if extra[1] == 0 {
                order.sort(position);
            }
        }
    }

    /// Makes room for more offers, and says whether it may.
    pub fn grow(&mut self, budget: &Budget) -> Result<bool, Stopped> {
        if size_of_val(&self.words[..]) >= self.most_bytes {
            self.has_overflowed = true;
            return Ok(false);
        }
        let more = self.words.len().min(MOST_STEP.next_multiple_of(self.stride));
        budget.grow(&mut self.words, more)?;
        self.words.resize(self.words.len() + more, 0);
        Ok(true)
    }
}
