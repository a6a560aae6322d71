//! Gives each distinct key a number, in the order in which they are met.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_compiler::parts::Keying;
use bestplay_engine::stores::{Keys, Table, Words, hash, prefetch};

pub(crate) struct Numbering {
    table: Table,
    /// Keys of one word are compared without a call, so they have a list of their own.
    short: Vec<u64>,
    long: Words,
    /// By key: its number plus 1. It takes over from the table once there are `dense_from` keys.
    dense: Vec<u32>,
    indexes: usize,
    dense_from: usize,
}

impl Numbering {
    pub(crate) fn new(keying: &Keying, budget: &Budget) -> Numbering {
        let indexes =
            keying.indexes().and_then(|indexes| usize::try_from(indexes).ok()).unwrap_or(usize::MAX);
        Numbering {
            table: Table::default(),
            short: Vec::new(),
            long: Words::new(keying.words()),
            dense: Vec::new(),
            indexes,
            dense_from: indexes / budget.tuning().tables.cells_per_hashed_position + 1,
        }
    }

    /// The number of `key`, and whether it is new.
    #[inline(always)]
    pub(crate) fn add(&mut self, key: &[u64], budget: &Budget) -> Result<(u32, bool), Stopped> {
        match self.dense.get_mut(key[0] as usize) {
            Some(known @ 0) => {
                *known = self.short.push_numbered(&key[0], budget)? + 1;
                Ok((*known - 1, true))
            }
            Some(known) => Ok((*known - 1, false)),
            None => self.add_by_hash(key, budget),
        }
    }

    #[inline(never)]
    fn add_by_hash(&mut self, key: &[u64], budget: &Budget) -> Result<(u32, bool), Stopped> {
        let [word] = key else { return self.table.add(&mut self.long, key, hash(key), budget) };
        let added = self.table.add(&mut self.short, word, hash(word), budget)?;
        // If the array does not fit, the table still may.
        if added.1 && self.short.len() == self.dense_from && self.indexes as u64 <= budget.bytes_left() / 16 {
            self.dense = vec![0; self.indexes];
            self.table = Table::default();
            for (&key, number) in self.short.iter().zip(1..) {
                self.dense[key as usize] = number;
            }
        }
        Ok(added)
    }

    #[inline]
    pub(crate) fn prefetch(&self, key: &[u64]) {
        match self.dense.as_slice().get(key[0] as usize) {
            Some(known) => prefetch(std::ptr::from_ref(known).cast()),
            None => self.table.prefetch(if let [word] = key { hash(word) } else { hash(key) }),
        }
    }

    #[inline]
    pub(crate) fn get(&self, number: usize) -> &[u64] {
        if self.short.is_empty() { self.long.get(number) } else { &self.short[number..=number] }
    }
}
