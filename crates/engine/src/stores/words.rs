//! Keys of several words, whose number is known only at run time.

use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};

use super::Keys;

pub struct Words {
    stride: usize,
    len: usize,
    words: Vec<u64>,
}

impl Words {
    /// `stride` is at least 1.
    pub fn new(stride: usize) -> Words {
        Words { stride, len: 0, words: Vec::new() }
    }

    /// The words of some keys, end to end.
    #[inline(always)]
    pub fn flat(&self, range: Range<usize>) -> &[u64] {
        &self.words[range.start * self.stride..range.end * self.stride]
    }
}

impl Keys for Words {
    type Key = [u64];
    type Lent<'a> = &'a [u64];
    const PER_LINE: usize = 0;

    fn empty(&self) -> Words {
        Words::new(self.stride)
    }

    fn filled(&self, key: &[u64], len: usize, budget: &Budget) -> Result<Words, Stopped> {
        budget.reserve::<u64>(len * self.stride)?;
        Ok(Words { stride: self.stride, len, words: key.repeat(len) })
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn get(&self, at: usize) -> &[u64] {
        &self.words[at * self.stride..][..self.stride]
    }

    #[inline(always)]
    fn run(&self, range: Range<usize>) -> impl Iterator<Item = &[u64]> {
        range.map(|at| self.get(at))
    }

    #[inline(always)]
    fn address(&self, at: usize) -> *const u8 {
        self.words.as_ptr().wrapping_add(at * self.stride).cast()
    }

    fn set(&mut self, at: usize, key: &[u64]) {
        self.words[at * self.stride..][..self.stride].copy_from_slice(key);
    }

    #[inline(always)]
    fn push(&mut self, key: &[u64]) {
        self.push_copy(key);
    }

    #[inline(always)]
    fn push_copy(&mut self, key: &[u64]) {
        self.words.extend_from_slice(key);
        self.len += 1;
    }

    fn append(&mut self, other: &mut Words) {
        self.words.append(&mut other.words);
        self.len += std::mem::take(&mut other.len);
    }

    #[inline(always)]
    fn grow(&mut self, more: usize, budget: &Budget) -> Result<(), Stopped> {
        budget.grow(&mut self.words, more * self.stride)
    }

    #[inline(always)]
    fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
        self.words.truncate(len * self.stride);
    }

    fn drop_first(&mut self, count: usize) {
        self.words.drain(..count * self.stride);
        self.len -= count;
    }

    fn keep(&mut self, mut test: impl FnMut(&[u64]) -> bool) {
        let mut kept = 0;
        for at in 0..self.len {
            if test(self.get(at)) {
                self.words.copy_within(at * self.stride..(at + 1) * self.stride, kept * self.stride);
                kept += 1;
            }
        }
        self.truncate(kept);
    }
}
