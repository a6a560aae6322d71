//! Lists of positions, with no allocation for each.

use std::borrow::Borrow;
use std::hash::Hash;
use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};

pub trait Keys: Send + Sync + Sized {
    type Key: ?Sized + Eq + Hash + Sync;
    /// A key on its way in: a value to move, or words to copy.
    type Lent<'a>: Borrow<Self::Key>;
    /// The keys in a cache line, if they are small plain values that a table can hold itself; else 0.
    const PER_LINE: usize;

    /// An empty list for keys like these.
    fn empty(&self) -> Self;
    /// A list of `len` copies of `key`.
    fn filled(&self, key: &Self::Key, len: usize, budget: &Budget) -> Result<Self, Stopped>;
    fn len(&self) -> usize;
    fn get(&self, at: usize) -> &Self::Key;
    fn run(&self, range: Range<usize>) -> impl Iterator<Item = &Self::Key>;
    /// Where the key `at` is, or would be.
    fn address(&self, at: usize) -> *const u8;
    fn set(&mut self, at: usize, key: &Self::Key);
    fn push(&mut self, key: Self::Lent<'_>);
    fn push_copy(&mut self, key: &Self::Key);
    /// Moves all of `other` to the end.
    fn append(&mut self, other: &mut Self);
    fn grow(&mut self, more: usize, budget: &Budget) -> Result<(), Stopped>;
    fn truncate(&mut self, len: usize);
    fn drop_first(&mut self, count: usize);
    /// Drops the keys that fail a test, which may be too hard to predict for a branch.
    fn keep(&mut self, test: impl FnMut(&Self::Key) -> bool);

    #[inline(always)]
    fn clear(&mut self) {
        self.truncate(0);
    }

    /// Pushes `key` if it fits the limits, and returns its place.
    #[inline(always)]
    fn push_numbered(&mut self, key: &Self::Key, budget: &Budget) -> Result<u32, Stopped> {
        let at = budget.number(self.len())?;
        self.grow(1, budget)?;
        self.push_copy(key);
        Ok(at)
    }

    /// Pushes `key`, but may drop it if the list has `most` already.
    #[inline(always)]
    fn push_within(&mut self, key: Self::Lent<'_>, most: usize) {
        if self.len() < most {
            self.push(key);
        }
    }

    /// The same if it is wanted, which may be too hard to predict for a branch.
    #[inline(always)]
    fn push_if(&mut self, key: Self::Lent<'_>, is_wanted: bool, most: usize) {
        if is_wanted {
            self.push_within(key, most);
        }
    }
}

impl<T: Clone + Eq + Hash + Send + Sync> Keys for Vec<T> {
    type Key = T;
    type Lent<'a> = T;
    const PER_LINE: usize = match size_of::<T>() {
        _ if std::mem::needs_drop::<T>() => 0,
        1..=4 => 16,
        bytes @ 5..=16 => 64 / bytes,
        _ => 0,
    };

    fn empty(&self) -> Self {
        Vec::new()
    }

    fn filled(&self, key: &T, len: usize, budget: &Budget) -> Result<Self, Stopped> {
        budget.filled(key.clone(), len)
    }

    #[inline(always)]
    fn len(&self) -> usize {
        Vec::len(self)
    }

    #[inline(always)]
    fn get(&self, at: usize) -> &T {
        &self[at]
    }

    #[inline(always)]
    fn run(&self, range: Range<usize>) -> impl Iterator<Item = &T> {
        self[range].iter()
    }

    #[inline(always)]
    fn address(&self, at: usize) -> *const u8 {
        self.as_ptr().wrapping_add(at).cast()
    }

    #[inline(always)]
    fn set(&mut self, at: usize, key: &T) {
        self[at].clone_from(key);
    }

    #[inline(always)]
    fn push(&mut self, key: T) {
        self.push_within(key, usize::MAX);
    }

    #[inline(always)]
    fn push_within(&mut self, key: T, most: usize) {
        // Growing by value leaves no pointer to a local list, which can then stay in registers.
        #[cold]
        #[inline(never)]
        fn grown<T>(mut keys: Vec<T>, key: T, most: usize) -> Vec<T> {
            if keys.len() < most {
                Vec::push(&mut keys, key);
            }
            keys
        }
        if self.len() == self.capacity() {
            *self = grown(std::mem::take(self), key, most);
        } else {
            Vec::push(self, key);
        }
    }

    #[inline(always)]
    fn push_if(&mut self, key: T, is_wanted: bool, most: usize) {
        let len = self.len() + usize::from(is_wanted);
        self.push_within(key, most);
        self.truncate(len);
    }

    #[inline(always)]
    fn push_copy(&mut self, key: &T) {
        Vec::push(self, key.clone());
    }

    #[inline]
    fn append(&mut self, other: &mut Self) {
        Vec::append(self, other);
    }

    #[inline(always)]
    fn grow(&mut self, more: usize, budget: &Budget) -> Result<(), Stopped> {
        budget.grow(self, more)
    }

    #[inline(always)]
    fn truncate(&mut self, len: usize) {
        Vec::truncate(self, len);
    }

    fn drop_first(&mut self, count: usize) {
        self.drain(..count);
    }

    #[inline(always)]
    fn keep(&mut self, mut test: impl FnMut(&T) -> bool) {
        if Self::PER_LINE == 0 {
            return self.retain(test);
        }
        let keys = &mut self[..];
        let mut kept = 0;
        for at in 0..keys.len() {
            let key = keys[at].clone();
            let passes = test(&key);
            keys[kept] = key;
            kept += usize::from(passes);
        }
        self.truncate(kept);
    }
}
