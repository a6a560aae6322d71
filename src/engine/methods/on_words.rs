//! A [`WordSpace`] as a [`Space`] again, so that a generic method is compiled once for each width of position.

use std::marker::PhantomData;

use super::both_ends::Backward;
use crate::engine::derived::BackwardWords;
use crate::engine::space::{Fault, Key, Lent, Space, Traits};
use crate::engine::stores::Packing;
use crate::engine::word_space::{Mover, WordSpace, each_offer};

pub(super) struct OnWords<'a, K> {
    pub(super) words: &'a dyn WordSpace,
    pub(super) traits: Traits,
    width: usize,
    keys: PhantomData<K>,
}

/// The same backwards.
pub(super) struct BackwardOnWords<'a> {
    pub(super) words: &'a dyn BackwardWords,
    pub(super) width: usize,
    pub(super) least_cost: u64,
}

/// Binds `$space` to an [`OnWords`] with the quickest keys that fit, for `$body`.
macro_rules! with_keys {
    ($space:ident = $words:expr, $traits:expr => $body:expr) => {
        match $words.start_words().len() {
            1 => {
                let $space = OnWords::<Vec<u64>>::new($words, $traits);
                $body
            }
            2 => {
                let $space = OnWords::<Vec<[u64; 2]>>::new($words, $traits);
                $body
            }
            _ => {
                let $space = OnWords::<crate::engine::stores::Words>::new($words, $traits);
                $body
            }
        }
    };
}

pub(super) use with_keys;

impl<'a, K> OnWords<'a, K> {
    pub(super) fn new(words: &'a dyn WordSpace, traits: Traits) -> Self {
        OnWords { words, traits, width: words.start_words().len(), keys: PhantomData }
    }
}

impl<'a, K: Packing> Space for OnWords<'a, K> {
    type Keys = K;
    type Points = i64;
    type Scratch = Box<dyn Mover + 'a>;

    fn traits(&self) -> Traits {
        self.traits
    }

    fn scratch(&self) -> Self::Scratch {
        self.words.mover()
    }

    fn start(&self) -> K {
        let mut keys = K::new(self.width);
        keys.push(K::lend(self.words.start_words()));
        keys
    }

    fn expand(
        &self,
        key: &Key<Self>,
        mover: &mut Self::Scratch,
        offer: impl FnMut(u32, Option<Lent<'_, Self>>, i64),
    ) -> Result<(), Fault> {
        self.expand_unless_over(key, mover, offer).map(drop)
    }

    #[inline(always)]
    fn expand_unless_over(
        &self,
        key: &Key<Self>,
        mover: &mut Self::Scratch,
        mut offer: impl FnMut(u32, Option<Lent<'_, Self>>, i64),
    ) -> Result<bool, Fault> {
        let Some(offers) = K::with_words(key, |words| mover.offers(words))? else { return Ok(true) };
        for (number, (next, points)) in (0..).zip(each_offer(offers, K::WORDS.unwrap_or(self.width))) {
            offer(number, next.map(K::lend), points);
        }
        Ok(false)
    }

    fn is_over(&self, key: &Key<Self>, mover: &mut Self::Scratch) -> Result<bool, Fault> {
        self.expand_unless_over(key, mover, |_, _, _| {})
    }

    #[inline(always)]
    fn estimate(&self, key: &Key<Self>, mover: &mut Self::Scratch) -> Result<i64, Fault> {
        K::with_words(key, |words| mover.estimate(words))
    }

    fn index(&self, key: &Key<Self>) -> usize {
        K::with_words(key, |words| words[0] as usize)
    }

    fn stage(&self, _: &Key<Self>) -> u64 {
        0
    }
}

impl BackwardOnWords<'_> {
    #[inline(always)]
    fn each<K: Packing>(&self, list: &[u64], mut offer: impl FnMut(K::Lent<'_>, u64)) {
        let width = K::WORDS.unwrap_or(self.width);
        for entry in list.chunks_exact(width + 1) {
            offer(K::lend(&entry[..width]), entry[width]);
        }
    }
}

impl<K: Packing> Backward<K> for BackwardOnWords<'_> {
    type Scratch = Vec<u64>;

    fn ends(&self, offer: impl FnMut(K::Lent<'_>, u64)) {
        self.each::<K>(self.words.ends(), offer);
    }

    #[inline(always)]
    fn moves_into(&self, key: &K::Key, list: &mut Vec<u64>, offer: impl FnMut(K::Lent<'_>, u64)) {
        K::with_words(key, |words| self.words.moves_into(words, list));
        self.each::<K>(list, offer);
    }

    fn least_cost(&self) -> u64 {
        self.least_cost
    }

    fn complete_below(&self) -> u64 {
        self.words.errors().unlisted_from
    }
}
