//! Numbers for distinct keys, from 0 in the order in which they come.

use bestplay_base::budget::{Budget, Stopped};

use super::{Keys, Table, Words, hash};

pub struct KeySet<K> {
    pub keys: K,
    pub table: Table,
}

/// For positions that are given as words.
pub type WordSet = KeySet<Words>;

impl WordSet {
    /// A position has `width` words.
    pub fn new(width: usize) -> WordSet {
        KeySet::like(&Words::new(width))
    }
}

impl<K: Keys> KeySet<K> {
    pub fn like(keys: &K) -> Self {
        KeySet { keys: keys.empty(), table: Table::default() }
    }

    #[inline]
    pub fn get(&self, number: u32) -> &K::Key {
        self.keys.get(number as usize)
    }

    #[inline]
    pub fn find(&self, key: &K::Key) -> Option<u32> {
        self.table.find(&self.keys, key, hash(key))
    }

    /// The number of `key`, and whether it is new.
    #[inline]
    pub fn add(&mut self, key: &K::Key, budget: &Budget) -> Result<(u32, bool), Stopped> {
        self.table.add(&mut self.keys, key, hash(key), budget)
    }
}
