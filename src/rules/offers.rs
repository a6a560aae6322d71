//! The moves from some positions, as native code and the interpreter both write them.

use super::limits::MOVES;
use crate::search::budget::{Budget, Stopped};

/// After a position's words, an offer has its points and then whether it finishes the game.
pub(super) const EXTRA_WORDS: usize = 2;
/// The words of offers that gather before they are read. They stay in the fastest cache.
pub(super) const LISTED_WORDS: usize = if cfg!(test) { 40 } else { 1024 };

#[derive(Default)]
pub(super) struct Offers {
    pub(super) words: Vec<u64>,
    /// The words of one offer.
    pub(super) stride: usize,
}

impl Offers {
    /// With room for `count` offers and one more, after fewer than `listed` words of others.
    pub(super) fn new(position_words: usize, listed: usize, count: usize) -> Offers {
        let stride = position_words + EXTRA_WORDS;
        Offers { words: vec![0; (listed / stride + count + 1) * stride], stride }
    }

    /// Makes room for more offers.
    pub(super) fn grow(&mut self, budget: &Budget) -> Result<(), Stopped> {
        let more = self.words.len().min(MOVES as usize * self.stride);
        budget.grow(&mut self.words, more)?;
        self.words.resize(self.words.len() + more, 0);
        Ok(())
    }
}
