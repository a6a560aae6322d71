//! The stores, as lists of packed positions.

use std::ops::Range;

use super::{Keys, Words};

/// A store whose keys are a position's words.
pub trait Packing: Keys {
    /// What a list of keys is made of.
    type Unit;
    /// The words of a key, if that is fixed.
    const WORDS: Option<usize>;
    fn new(words: usize) -> Self;
    fn lend(words: &[u64]) -> Self::Lent<'_>;
    fn with_words<T>(key: &Self::Key, read: impl FnOnce(&[u64]) -> T) -> T;
    fn units(key: &Self::Key) -> &[Self::Unit];
    fn units_in(&self, range: Range<usize>) -> &[Self::Unit];
}

macro_rules! one_word {
    ($($integer:ty),*) => {$(
        impl Packing for Vec<$integer> {
            type Unit = $integer;
            const WORDS: Option<usize> = Some(1);

            fn new(_: usize) -> Self {
                Vec::new()
            }

            #[inline(always)]
            fn lend(words: &[u64]) -> $integer {
                words[0] as $integer
            }

            #[inline(always)]
            fn with_words<T>(key: &$integer, read: impl FnOnce(&[u64]) -> T) -> T {
                read(&[(*key).into()])
            }

            #[inline(always)]
            fn units(key: &$integer) -> &[$integer] {
                std::slice::from_ref(key)
            }

            #[inline(always)]
            fn units_in(&self, range: Range<usize>) -> &[$integer] {
                &self[range]
            }
        }
    )*};
}

one_word!(u32, u64);

impl Packing for Vec<[u64; 2]> {
    type Unit = u64;
    const WORDS: Option<usize> = Some(2);

    fn new(_: usize) -> Self {
        Vec::new()
    }

    #[inline(always)]
    fn lend(words: &[u64]) -> [u64; 2] {
        [words[0], words[1]]
    }

    #[inline(always)]
    fn with_words<T>(key: &[u64; 2], read: impl FnOnce(&[u64]) -> T) -> T {
        read(key)
    }

    #[inline(always)]
    fn units(key: &[u64; 2]) -> &[u64] {
        key
    }

    #[inline(always)]
    fn units_in(&self, range: Range<usize>) -> &[u64] {
        self[range].as_flattened()
    }
}

impl Packing for Words {
    type Unit = u64;
    const WORDS: Option<usize> = None;

    fn new(words: usize) -> Words {
        Words::new(words)
    }

    #[inline(always)]
    fn lend(words: &[u64]) -> &[u64] {
        words
    }

    #[inline(always)]
    fn with_words<T>(key: &[u64], read: impl FnOnce(&[u64]) -> T) -> T {
        read(key)
    }

    #[inline(always)]
    fn units(key: &[u64]) -> &[u64] {
        key
    }

    #[inline(always)]
    fn units_in(&self, range: Range<usize>) -> &[u64] {
        self.flat(range)
    }
}
