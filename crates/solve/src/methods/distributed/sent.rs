//! Drops positions that were sent lately, so that no batch for another worker holds one twice.

use std::borrow::Borrow;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_engine::stores::{KeySet, Packing};

use super::post::Post;
use super::share::hash;

pub(super) struct Sent<K> {
    positions: KeySet<K>,
    width: usize,
    has_dropped: bool,
}

impl<K: Packing> Sent<K> {
    pub(super) fn new(width: usize) -> Self {
        Sent { positions: KeySet::like(&K::new(width)), width, has_dropped: false }
    }

    /// Posts `position` to its owner, unless that has it already.
    #[inline(always)]
    pub(super) fn send(&mut self, position: &[u64], post: &mut Post, budget: &Budget) -> Result<(), Stopped> {
        let hash = hash(position);
        let owner = post.owner(hash);
        let KeySet { keys, table } = &mut self.positions;
        if owner == post.index || table.add(keys, K::lend(position).borrow(), hash, budget)?.1 {
            post.put(owner, position);
        } else {
            self.has_dropped = true;
        }
        Ok(())
    }

    /// Only between rounds may it forget.
    pub(super) fn end_round(&mut self, post: &Post) {
        if std::mem::take(&mut self.has_dropped) {
            post.budget.listener().took("dropped duplicate");
        }
        if self.positions.keys.len() * self.width >= post.round_words / 4 {
            self.positions.keys.clear();
            self.positions.table.clear();
        }
    }
}
