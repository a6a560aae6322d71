//! Expands a layer into the next, leaving out the positions that have been seen.

use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::fault::Fault;
use bestplay_base::tuning::SearchTuning;

use super::deduplicate::{by_bitmap, by_inline_set, by_shards, by_table};
use super::layer_workers::LayerWorkers;
use super::parent_hints::ParentHints;
use super::successors::{Notes, PIECE, Successors};
use crate::expansion::{Worker, pieces};
use crate::methods::Keep;
use crate::space::{Halt, Space};
use crate::stores::{Bitmap, InlineSet, Keys, Recent, Table, hash};

pub(super) enum Visited<K> {
    /// For positions with a dense index.
    Bitmap(Bitmap),
    /// For small plain positions.
    Inline(InlineSet<K>),
    /// For all others: their places in the layers.
    Table(Table),
}

impl<K: Keys> Visited<K> {
    pub(super) fn new<S: Space<Keys = K>>(start: &K, layer: &LayerWorkers<S>) -> Result<Self, Stopped> {
        if K::PER_LINE > 0 {
            return InlineSet::new(start, layer.workers.threads.most_threads, layer.budget)
                .map(Visited::Inline);
        }
        let mut table = Table::default();
        table.add(&mut start.empty(), start.get(0), hash(start.get(0)), layer.budget)?;
        Ok(Visited::Table(table))
    }

    /// Gets ready for a layer. `is_alone` says that its moves lead to no position seen so far.
    #[inline]
    pub(super) fn prepare<S: Space<Keys = K>>(
        &mut self,
        keys: &K,
        forgotten: usize,
        is_alone: bool,
        layer: &mut LayerWorkers<S>,
    ) -> Result<(), Halt> {
        if let Visited::Bitmap(_) = self {
            return Ok(());
        }
        let indexes = layer.space.properties().indexes;
        // If the bitmap does not fit, a table still may.
        if indexes > 0
            && positions_to_pay_for(indexes / 8) <= forgotten + keys.len()
            && let Ok(bitmap) = Bitmap::new(indexes, layer.budget)
        {
            for key in keys.run(0..keys.len()) {
                bitmap.bits().insert::<false>(layer.space.index(key)).ok_or(Halt::BadIndex)?;
            }
            *self = Visited::Bitmap(bitmap);
            for buffer in layer.workers.buffers() {
                buffer.recent = None;
            }
        } else if is_alone && K::PER_LINE > 0 {
            *self = Visited::new(&layer.space.start(), layer)?;
        }
        Ok(())
    }

    /// Whether the earlier layers can go without harm to this set.
    pub(super) fn may_forget(&self, is_alone: bool) -> bool {
        matches!(self, Visited::Bitmap(_)) || is_alone && K::PER_LINE > 0
    }

    /// Appends the next layer to `keys`.
    pub(super) fn expand<S: Space<Keys = K>>(
        &mut self,
        keys: &mut K,
        range: Range<usize>,
        hints: &mut ParentHints,
        layer: &mut LayerWorkers<S>,
    ) -> Result<Notes, Stopped> {
        let threads = layer.workers.threads.wanted_for(range.len());
        let SearchTuning { thread_share, checkpoint_gap, .. } = layer.budget.tuning().searches;
        layer.is_in_order &= threads == 1;
        // While layers are small the set itself is in the cache.
        if matches!(self, Visited::Inline(_)) && range.len() >= 2 * thread_share {
            for buffer in layer.workers.buffers().filter(|buffer| buffer.recent.is_none()) {
                buffer.recent = Some(Recent::new(keys, layer.budget)?);
            }
        }
        let (size, gap) = match threads {
            1 if layer.keep == Keep::FirstPlay && layer.is_in_order => (checkpoint_gap, checkpoint_gap),
            1 => (PIECE, thread_share),
            _ => (2 * thread_share * threads, thread_share),
        };
        for round in pieces(range, size) {
            layer.progress(round.len(), keys.len())?;
            hints.pass(round.start, keys.len(), gap, layer.budget)?;
            layer.assign(keys, round, threads);
            while layer.workers.active().iter().any(|worker| !worker.todo.is_empty()) {
                self.pass(keys, threads, layer)?;
            }
            for worker in layer.workers.active_mut() {
                hints.add(&mut worker.buffer.summaries, layer.budget)?;
            }
        }
        Ok(layer.notes())
    }

    /// Fills the workers' buffers once, and moves what is new in them to `keys`.
    #[inline]
    fn pass<S: Space<Keys = K>>(
        &mut self,
        keys: &mut K,
        threads: usize,
        layer: &mut LayerWorkers<S>,
    ) -> Result<(), Stopped> {
        match self {
            Visited::Bitmap(bitmap) if threads == 1 => by_bitmap::<S, false>(bitmap, keys, layer)?,
            Visited::Bitmap(bitmap) => by_bitmap::<S, true>(bitmap, keys, layer)?,
            Visited::Inline(set) if K::PER_LINE > 0 && threads == 1 => by_inline_set(set, keys, layer)?,
            Visited::Inline(set) if K::PER_LINE > 0 => by_shards(&mut set.shards, keys, layer)?,
            Visited::Inline(_) => unreachable!("only small keys get an inline set"),
            Visited::Table(table) => by_table(table, keys, layer)?,
        }
        for index in 0..threads {
            let listed = std::mem::take(&mut layer.workers.active_mut()[index].buffer.listed);
            layer.progress(listed / 64, keys.len())?;
            while layer.workers.active()[index].buffer.is_stuck {
                let moves = self.stream(keys, layer.workers.active()[index].todo.start, layer)?;
                let Worker { todo, buffer, .. } = &mut layer.workers.active_mut()[index];
                todo.start += 1;
                // The next position is likely to be like this one.
                buffer.is_stuck = moves >= buffer.most_keys && todo.start < todo.end;
            }
        }
        Ok(())
    }

    /// Expands a position of very many moves on this thread, and adds them as they come. Returns how many.
    #[cold]
    fn stream<S: Space<Keys = K>>(
        &mut self,
        keys: &mut K,
        at: usize,
        layer: &mut LayerWorkers<S>,
    ) -> Result<usize, Stopped> {
        let LayerWorkers { space, budget, cost, .. } = *layer;
        let Worker { scratch, buffer, .. } = layer.workers.first();
        let Successors { notes, offered, hashes, most_keys, .. } = buffer;
        let mut position = keys.empty();
        position.push_copy(keys.get(at));
        offered.clear();
        let mut moves = 0;
        let mut bad_index = false;
        let mut add = |offered: &mut K| {
            budget.check()?;
            moves += offered.len();
            bad_index |= !self.add(space, offered, hashes, keys, budget)?;
            offered.clear();
            Ok(())
        };
        let mut stopped = Ok(());
        let expanded = notes.expand(space, cost, &position, 0..1, scratch, |next| {
            if stopped.is_ok() {
                offered.push(next);
                if offered.len() >= *most_keys {
                    stopped = add(offered);
                }
            }
        });
        expanded.or_else(Fault::check_limit)?;
        stopped.and_then(|()| add(offered))?;
        notes.bad_index |= bad_index;
        hashes.clear();
        Ok(moves)
    }

    /// Appends those of `offered` that are new to `keys`. Returns whether their indexes were in range.
    fn add<S: Space<Keys = K>>(
        &mut self,
        space: &S,
        offered: &K,
        hashes: &mut Vec<u64>,
        keys: &mut K,
        budget: &Budget,
    ) -> Result<bool, Stopped> {
        keys.grow(offered.len(), budget)?;
        match self {
            Visited::Bitmap(bitmap) => {
                for key in offered.run(0..offered.len()) {
                    match bitmap.bits().insert::<false>(space.index(key)) {
                        Some(true) => keys.push_copy(key),
                        Some(false) => {}
                        None => return Ok(false),
                    }
                }
            }
            Visited::Inline(set) => set.insert(offered, hashes, keys, budget)?,
            Visited::Table(table) => {
                for key in offered.run(0..offered.len()) {
                    table.add(keys, key, hash(key), budget)?;
                }
            }
        }
        Ok(true)
    }
}

/// The positions to be seen before a bitmap of `bytes` takes over. A small search never pays for a
/// large one, and a large one is not much larger than the table that it replaces.
fn positions_to_pay_for(bytes: usize) -> usize {
    const SMALL: usize = 64 << 20;
    bytes.min(SMALL) / 256 + bytes.saturating_sub(SMALL) / 24
}

#[test]
fn a_few_million_positions_do_not_get_a_bitmap_of_a_gigabyte() {
    assert!(positions_to_pay_for(1 << 30) > 30_000_000);
    assert!(positions_to_pay_for(1 << 21) < 10_000);
}
