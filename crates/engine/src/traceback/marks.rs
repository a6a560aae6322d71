//! The positions that are known to lie on best plays, behind filters that dismiss most others at once.

use std::borrow::Borrow;
use std::hash::Hash;
use std::ops::Range;

use bestplay_base::avx2::with_avx2;
use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::fault::Fault;
use bestplay_base::tuning::SearchTuning;

use crate::space::{Key, Space};
use crate::stores::{BloomFilter, Keys, Table, hash, quick_hash};

/// The sieve has a byte for each value of this many bits, and stays in the fastest cache.
const SIEVE_BITS: u32 = 15;

/// Each with its score and its node in the graph.
pub(super) struct Marks<S: Space> {
    pub(super) keys: S::Keys,
    table: Table,
    facts: Vec<(S::Points, u32)>,
    filter: BloomFilter<1>,
}

/// A coarser filter for a few marks, so cheap that a position's moves are all tested without a branch.
pub(super) struct Sieve(Box<[bool; 1 << SIEVE_BITS]>);

impl Sieve {
    #[inline(always)]
    fn slot<K: Hash + ?Sized>(key: &K) -> usize {
        (quick_hash(key) >> (64 - SIEVE_BITS)) as usize
    }

    /// How many positions at the front of `range` surely have no move that finishes or reaches a mark.
    pub(super) fn misses<S: Space>(
        &self,
        space: &S,
        keys: &S::Keys,
        range: Range<usize>,
        scratch: &mut S::Scratch,
    ) -> Result<usize, Stopped> {
        let slots = &*self.0;
        with_avx2!({
            let mut misses = 0;
            for key in keys.run(range) {
                let mut may_hit = false;
                let expanded = space.expand(
                    key,
                    scratch,
                    #[inline(always)]
                    |_, next, _| {
                        may_hit |= next.is_none_or(|next| slots[Sieve::slot::<Key<S>>(next.borrow())]);
                    },
                );
                if may_hit || expanded.is_err() {
                    expanded.or_else(Fault::check_limit)?;
                    break;
                }
                misses += 1;
            }
            Ok(misses)
        })
    }
}

impl<S: Space> Marks<S> {
    pub(super) fn new(keys: S::Keys) -> Self {
        Marks { keys, table: Table::default(), facts: Vec::new(), filter: BloomFilter::default() }
    }

    /// It is found only once the filter is refreshed.
    pub(super) fn add(
        &mut self,
        key: &Key<S>,
        score: S::Points,
        node: u32,
        budget: &Budget,
    ) -> Result<(), Stopped> {
        self.table.add(&mut self.keys, key, hash(key), budget)?;
        budget.push(&mut self.facts, (score, node))
    }

    /// The score and the node of `key`, if it is marked.
    #[inline(always)]
    pub(super) fn find(&self, key: &Key<S>) -> Option<(S::Points, u32)> {
        let hash = hash(key);
        if self.filter.may_have(hash) { self.look_up(key, hash) } else { None }
    }

    #[inline(never)]
    fn look_up(&self, key: &Key<S>, hash: u64) -> Option<(S::Points, u32)> {
        self.table.find(&self.keys, key, hash).map(|mark| self.facts[mark as usize])
    }

    /// A sieve for a level of `positions`, if few would pass it: those are expanded twice.
    pub(super) fn sieve(&self, positions: usize, tuning: &SearchTuning) -> Option<Sieve> {
        let marks = self.keys.len();
        let is_sparse = marks * tuning.sieve_sparsity <= positions.min(1 << SIEVE_BITS);
        (positions >= tuning.sieve_from && is_sparse).then(|| {
            let mut slots = Box::new([false; _]);
            for key in self.keys.run(0..marks) {
                slots[Sieve::slot(key)] = true;
            }
            Sieve(slots)
        })
    }

    pub(super) fn clear(&mut self) {
        self.keys.clear();
        self.table.clear();
        self.facts.clear();
    }

    /// Adds the keys from `known` on, or all of them if the filter must change its size.
    pub(super) fn refresh_filter(&mut self, mut known: usize, budget: &Budget) -> Result<(), Stopped> {
        let marks = self.facts.len();
        // Few marks get more bits each, as long as the filter stays in the fastest cache.
        let words = (marks / 2).max(2048.min(16 * marks)).next_power_of_two();
        if known == 0 || words != self.filter.words() {
            self.filter.reset(words, budget)?;
            known = 0;
        }
        for key in self.keys.run(known..marks) {
            self.filter.insert(hash(key));
        }
        Ok(())
    }
}
