//! The positions of one stage, each with its best score so far, and the number of ways to have it.

use bestplay_base::aim::Aim;
use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::stages::Stages;
use bestplay_base::tallies::{Tallies, Ways};

use crate::space::{Key, Properties, Space};
use crate::stores::{Keys, Table, hash, prefetch};

const SPARE_POSITIONS: usize = 64;
/// A large stage gets a slot for each index, up to so many in all.
const MOST_SLOTS: usize = 1 << 22;

pub(super) struct Stage<S: Space> {
    pub(super) keys: S::Keys,
    pub(super) scores: Vec<S::Points>,
    pub(super) ways: Option<Tallies>,
    /// The place of the first key with each slot number, which spares most keys the table. A slot is
    /// taken only if the key that it points at has its number, so slots need no clearing.
    slots: Vec<u32>,
    /// The slots are too many for the cache.
    pub(super) is_large: bool,
    table: Table,
    /// The indexes that one stage can have, as a power of two; 0 if there is no index.
    indexes: usize,
}

impl<S: Space> Stage<S> {
    pub(super) fn new(space: &S, ways: Option<Tallies>) -> Self {
        let keys = space.start().empty();
        let Properties { indexes, stages, .. } = space.properties();
        // Compiled rules keep the stage in the highest bits. Elsewhere more keys may collide, and need the table.
        let stage_bits = if stages == Stages::Unknown {
            0
        } else {
            space.last_stage().checked_ilog2().map_or(0, |it| it + 1)
        };
        let indexes = match indexes.checked_ilog2() {
            Some(bits) => 1 << bits.checked_sub(stage_bits).unwrap_or(bits),
            None => 0,
        };
        Stage {
            keys,
            scores: Vec::new(),
            ways,
            slots: Vec::new(),
            is_large: false,
            table: Table::default(),
            indexes,
        }
    }

    /// Gets ready for another stage, once the keys and scores are gone. It is likely to be `expected` long.
    pub(super) fn reset(&mut self, expected: usize, budget: &Budget) -> Result<(), Stopped> {
        self.table.clear();
        let tuning = &budget.tuning().searches;
        let most_slots = MOST_SLOTS.min(expected.saturating_mul(tuning.most_slots_per_position));
        let slots = match expected {
            _ if expected < tuning.slots_from || self.is_large => self.slots.len(),
            _ if expected < tuning.slots_below => tuning.stage_slots,
            _ if (1..=most_slots).contains(&self.indexes) => self.indexes.max(tuning.stage_slots),
            _ => 0,
        };
        if slots != self.slots.len() {
            self.slots = budget.filled(0, slots)?;
            self.is_large = slots > tuning.stage_slots;
        }
        Ok(())
    }

    /// This stage, once the keys and scores are gone, unless it holds much memory. Thousands may be open at once.
    pub(super) fn into_spare(mut self) -> Option<Self> {
        self.table.clear();
        (self.slots.is_empty() && self.scores.capacity() <= SPARE_POSITIONS).then_some(self)
    }

    #[inline(always)]
    fn slot(&self, space: &S, key: &Key<S>) -> usize {
        let number = if self.indexes > 0 { space.index(key) } else { hash(key) as usize };
        number & self.slots.len().wrapping_sub(1)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, space: &S, key: &Key<S>) {
        prefetch(self.slots.as_ptr().wrapping_add(self.slot(space, key)).cast());
    }

    #[inline(always)]
    pub(super) fn reach(
        &mut self,
        space: &S,
        key: &Key<S>,
        score: S::Points,
        more: Option<&Ways>,
        aim: Aim,
        budget: &Budget,
    ) -> Result<(), Stopped> {
        let slot = self.slot(space, key);
        let len = self.scores.len();
        let at = match self.slots.as_slice().get(slot).map(|&at| at as usize) {
            Some(at) if at < len && self.keys.get(at) == key => at,
            Some(at) if at >= len || self.slot(space, self.keys.get(at)) != slot => {
                self.slots[slot] = self.keys.push_numbered(key, budget)?;
                len
            }
            _ => self.by_table(key, budget)?,
        };
        if let Some(more) = more {
            self.count(at, score, more, aim, budget)?;
        }
        match self.scores.get_mut(at) {
            Some(known) => *known = if aim == Aim::Least { score.min(*known) } else { score.max(*known) },
            None => budget.push(&mut self.scores, score)?,
        }
        Ok(())
    }

    #[inline]
    fn count(
        &mut self,
        at: usize,
        score: S::Points,
        more: &Ways,
        aim: Aim,
        budget: &Budget,
    ) -> Result<(), Stopped> {
        let Some(ways) = &mut self.ways else { return Ok(()) };
        match self.scores.get(at) {
            None => ways.extend(1, budget)?,
            Some(&known) if aim.prefers(known, score) => return Ok(()),
            Some(&known) if known != score => ways.reset(at),
            Some(_) => {}
        }
        ways.add(at, more);
        Ok(())
    }

    #[inline(never)]
    fn by_table(&mut self, key: &Key<S>, budget: &Budget) -> Result<usize, Stopped> {
        Ok(self.table.add(&mut self.keys, key, hash(key), budget)?.0 as usize)
    }
}

/// What a sweep keeps if it counts plays.
pub(super) struct Counts {
    /// Of the stage that is being expanded, and the place there of the next position.
    pub(super) stage: Tallies,
    pub(super) next: usize,
    /// Of the position whose moves are being followed.
    pub(super) here: Ways,
    /// One cell, for the plays that have the best score so far.
    pub(super) best: Tallies,
}

impl Counts {
    /// They count as `like` does.
    pub(super) fn new(like: &Tallies, budget: &Budget) -> Result<Counts, Stopped> {
        let mut best = like.empty();
        best.extend(1, budget)?;
        Ok(Counts { stage: like.empty(), next: 0, here: like.one(), best })
    }

    /// Empties `ways`, whose stage is expanded next.
    pub(super) fn take(&mut self, ways: &mut Tallies) {
        std::mem::swap(&mut self.stage, ways);
        ways.clear();
        self.next = 0;
    }
}
