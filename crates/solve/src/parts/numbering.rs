//! Gives each distinct key a number, in the order in which they are met.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_engine::stores::{Keys, Table, Words, hash};

pub(super) struct Numbering {
    table: Table,
    /// Keys of one word are compared without a call, so they have a list of their own.
    short: Vec<u64>,
    long: Words,
}

impl Numbering {
    pub(super) fn new(key_words: usize) -> Numbering {
        Numbering { table: Table::default(), short: Vec::new(), long: Words::new(key_words) }
    }

    /// The number of `key`, and whether it is new.
    #[inline]
    pub(super) fn add(&mut self, key: &[u64], budget: &Budget) -> Result<(u32, bool), Stopped> {
        match key {
            [word] => self.table.add(&mut self.short, word, hash(word), budget),
            _ => self.table.add(&mut self.long, key, hash(key), budget),
        }
    }

    #[inline]
    pub(super) fn prefetch(&self, key: &[u64]) {
        self.table.prefetch(if let [word] = key { hash(word) } else { hash(key) });
    }

    #[inline]
    pub(super) fn get(&self, number: usize) -> &[u64] {
        if self.short.is_empty() { self.long.get(number) } else { &self.short[number..=number] }
    }
}
