//! For each kind of set: one pass, in which the workers fill their buffers and the set takes what is new.

use std::borrow::Borrow;

use bestplay_base::avx2::with_avx2;
use bestplay_base::budget::Stopped;

use super::layer_workers::LayerWorkers;
use super::parent_hints::Summary;
use super::successors::{PIECE, Successors};
use crate::methods::Keep;
use crate::space::{Key, Space};
use crate::stores::{Bitmap, Bits, InlineSet, Keys, Shard, Table, hash, prefetch};

pub(super) fn by_bitmap<S: Space, const SHARED: bool>(
    bitmap: &Bitmap,
    keys: &mut S::Keys,
    layer: &mut LayerWorkers<S>,
) -> Result<(), Stopped> {
    let LayerWorkers { space, cost, keep, .. } = *layer;
    let known = &*keys;
    let summary_positions = layer.budget.tuning().searches.summary_positions;
    layer.fill(|worker| {
        let positions = worker.collect(space, cost, known, summary_positions)?;
        let buffer = &mut worker.buffer;
        with_avx2!({
            if keep != Keep::Score && positions.len() >= summary_positions / 2 {
                let sample = space.index(known.get(positions.start));
                let indexes = buffer.offered.run(0..buffer.offered.len()).map(|key| space.index(key));
                let varying = indexes.fold(0, |bits, index| bits | index ^ sample);
                buffer.summaries.push(Summary { positions, sample, varying });
            }
            sift::<S, SHARED>(space, bitmap.bits(), buffer)
        });
        Ok(())
    })?;
    gather(keys, layer)
}

/// Moves what was offered and is new to `fresh`.
#[inline(always)]
fn sift<S: Space, const SHARED: bool>(space: &S, bits: Bits, buffer: &mut Successors<S>) {
    let count = buffer.offered.len();
    let mut bad_index = false;
    if buffer.finds_few {
        // Only reading their bits keeps each from waiting for the one before it.
        buffer.offered.keep(
            #[inline(always)]
            |key| !bits.contains(space.index(key)),
        );
    }
    buffer.offered.keep(
        #[inline(always)]
        |key| {
            bits.insert::<SHARED>(space.index(key)).unwrap_or_else(|| {
                bad_index = true;
                false
            })
        },
    );
    buffer.finds_few = buffer.offered.len() < count / 4;
    buffer.fresh.append(&mut buffer.offered);
    buffer.notes.bad_index |= bad_index;
}

pub(super) fn by_inline_set<S: Space>(
    set: &mut InlineSet<S::Keys>,
    keys: &mut S::Keys,
    layer: &mut LayerWorkers<S>,
) -> Result<(), Stopped> {
    let worker = layer.workers.first();
    worker.collect(layer.space, layer.cost, keys, PIECE)?;
    let Successors { offered, hashes, .. } = &mut worker.buffer;
    keys.grow(offered.len(), layer.budget)?;
    set.insert(offered, hashes, keys, layer.budget)
}

/// First each thread sorts what it is offered by shard; then each shard is filled by one thread.
pub(super) fn by_shards<S: Space>(
    shards: &mut [Shard<S::Keys>],
    keys: &mut S::Keys,
    layer: &mut LayerWorkers<S>,
) -> Result<(), Stopped> {
    let LayerWorkers { space, budget, cost, .. } = *layer;
    let known = &*keys;
    let count = shards.len();
    layer.fill(|worker| {
        worker.collect(space, cost, known, PIECE)?;
        let Successors { offered, sorted, .. } = &mut worker.buffer;
        sorted.resize_with(count, || known.empty());
        let sorted = &mut sorted[..];
        for key in offered.run(0..offered.len()) {
            sorted[InlineSet::<S::Keys>::shard_of(hash(key), count)].push_copy(key);
        }
        Ok(())
    })?;

    let mut sorted = Vec::new();
    for worker in layer.workers.active_mut() {
        sorted.push(std::mem::take(&mut worker.buffer.sorted));
    }
    let each = count.div_ceil(sorted.len());
    layer.workers.run_jobs(shards.chunks_mut(each).enumerate(), |(job, shards), buffer| {
        for (index, shard) in (*job * each..).zip(shards.iter_mut()) {
            for offered in sorted.iter().filter_map(|lists| lists.as_slice().get(index)) {
                shard.insert(offered, &mut buffer.hashes, &mut buffer.fresh, budget)?;
            }
        }
        Ok(())
    })?;
    for (worker, mut lists) in layer.workers.active_mut().iter_mut().zip(sorted) {
        for list in &mut lists {
            list.clear();
        }
        worker.buffer.sorted = lists;
    }
    gather(keys, layer)
}

/// The threads drop what the table already has, which is most; this one adds the rest.
pub(super) fn by_table<S: Space>(
    table: &mut Table,
    keys: &mut S::Keys,
    layer: &mut LayerWorkers<S>,
) -> Result<(), Stopped> {
    let LayerWorkers { space, budget, cost, .. } = *layer;
    let known = &*keys;
    let visited = &*table;
    layer.fill(|worker| {
        let piece = worker.next_piece(PIECE);
        let Successors { notes, offered, fresh, hashes, most_keys, .. } = &mut worker.buffer;
        let start = fresh.len();
        let most_keys = *most_keys;
        offered.clear();
        let expanded = notes.expand(space, cost, known, piece.clone(), &mut worker.scratch, |next| {
            if offered.len() < most_keys {
                let hash = hash::<Key<S>>(next.borrow());
                visited.prefetch(hash);
                hashes.push(hash);
                offered.push(next);
            }
        });
        for likely in hashes[start..].iter().filter_map(|&hash| visited.peek(hash)) {
            prefetch(known.address(likely as usize));
        }
        let listed = offered.len();
        let mut seen = start;
        let mut kept = start;
        offered.keep(|key| {
            let is_new = visited.find(known, key, hashes[seen]).is_none();
            hashes[kept] = hashes[seen];
            seen += 1;
            kept += usize::from(is_new);
            is_new
        });
        hashes.truncate(kept);
        // If the piece must be expanded again, the keys that it gave can stay: the table drops repeats.
        fresh.append(offered);
        worker.review(piece.len(), listed, expanded).map(drop)
    })?;
    for worker in layer.workers.active_mut() {
        let Successors { fresh, hashes, .. } = &mut worker.buffer;
        for (at, key) in fresh.run(0..fresh.len()).enumerate() {
            budget.pace(at)?;
            if let Some(&ahead) = hashes[..].get(at + 16) {
                table.prefetch(ahead);
            }
            table.add(keys, key, hashes[at], budget)?;
        }
        hashes.clear();
        fresh.clear();
    }
    Ok(())
}

/// Moves the workers' new positions to `keys`.
#[inline]
fn gather<S: Space>(keys: &mut S::Keys, layer: &mut LayerWorkers<S>) -> Result<(), Stopped> {
    for worker in layer.workers.active_mut() {
        keys.grow(worker.buffer.fresh.len(), layer.budget)?;
        keys.append(&mut worker.buffer.fresh);
    }
    Ok(())
}
