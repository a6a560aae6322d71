//! Numbers for distinct keys, from 0 in the order in which they come.

use super::{Keys, Table, Words, hash};
use crate::base::budget::{Budget, Stopped};

pub(crate) struct KeySet<K> {
    pub(crate) keys: K,
    pub(crate) table: Table,
}

/// For positions that are given as words.
pub(crate) type WordSet = KeySet<Words>;

impl WordSet {
    /// A position has `width` words.
    pub(crate) fn new(width: usize) -> WordSet {
        KeySet::like(&Words::new(width))
    }
}

impl<K: Keys> KeySet<K> {
    pub(crate) fn like(keys: &K) -> Self {
        KeySet { keys: keys.empty(), table: Table::default() }
    }

    #[inline]
    pub(crate) fn get(&self, number: u32) -> &K::Key {
        self.keys.get(number as usize)
    }

    #[inline]
    pub(crate) fn find(&self, key: &K::Key) -> Option<u32> {
        self.table.find(&self.keys, key, hash(key))
    }

    /// The number of `key`, and whether it is new.
    #[inline]
    pub(crate) fn add(&mut self, key: &K::Key, budget: &Budget) -> Result<(u32, bool), Stopped> {
        self.table.add(&mut self.keys, key, hash(key), budget)
    }
}
