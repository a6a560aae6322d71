//! Expands a layer into the next, leaving out the positions that have been seen.

use std::borrow::Borrow;
use std::ops::Range;

use super::crew::{Crew, Hand, Notes, PIECE};
use super::trail::{Footprint, Trail};
use crate::search::budget::{Budget, Stopped};
use crate::search::method::Keep;
use crate::search::space::{Halt, Key, Space};
use crate::search::store::{Bitmap, Bits, InlineSet, Keys, Recent, Shard, Table, hash};
use crate::search::wide::widely;
use crate::search::workers::{Apart, SHARE, pieces};

/// The positions between two milestones, where those alone are to lead back to the start.
const STEP: usize = if cfg!(test) { 1 } else { 64 };
/// The positions that share a footprint.
const FOOTPRINT: usize = if cfg!(test) { 2 } else { 256 };

pub(super) enum Seen<K> {
    /// For positions with a dense index.
    Bitmap(Bitmap),
    /// For small plain positions.
    Inline(InlineSet<K>),
    /// For all others: their places in the layers.
    Table(Table),
}

impl<K: Keys> Seen<K> {
    pub(super) fn new<S: Space<Keys = K>>(start: &K, crew: &Crew<S>) -> Result<Self, Stopped> {
        if K::PER_LINE > 0 {
            return InlineSet::new(start, crew.workers.threads(), crew.budget).map(Seen::Inline);
        }
        let mut table = Table::default();
        table.rebuild(start, 8, crew.budget)?;
        Ok(Seen::Table(table))
    }

    /// Gets ready for a layer. `is_alone` says that its moves lead to no position seen so far.
    #[inline]
    pub(super) fn prepare<S: Space<Keys = K>>(
        &mut self,
        keys: &K,
        forgotten: usize,
        is_alone: bool,
        crew: &mut Crew<S>,
    ) -> Result<(), Halt> {
        if let Seen::Bitmap(_) = self {
            return Ok(());
        }
        let indexes = crew.space.traits().indexes;
        // If the bitmap does not fit, a table still may.
        if indexes > 0
            && positions_to_pay_for(indexes / 8) <= forgotten + keys.len()
            && let Ok(bitmap) = Bitmap::new(indexes, crew.budget)
        {
            for key in keys.run(0..keys.len()) {
                bitmap.bits().insert::<false>(crew.space.index(key)).ok_or(Halt::BadIndex)?;
            }
            *self = Seen::Bitmap(bitmap);
            crew.hands.iter_mut().for_each(|hand| hand.0.recent = None);
        } else if is_alone && K::PER_LINE > 0 {
            *self = Seen::new(&crew.space.start(), crew)?;
        }
        Ok(())
    }

    /// Whether the earlier layers can go without harm to this set.
    pub(super) fn may_forget(&self, is_alone: bool) -> bool {
        matches!(self, Seen::Bitmap(_)) || is_alone && K::PER_LINE > 0
    }

    /// Appends the next layer to `keys`.
    pub(super) fn expand<S: Space<Keys = K>>(
        &mut self,
        keys: &mut K,
        layer: Range<usize>,
        trail: &mut Trail,
        crew: &mut Crew<S>,
    ) -> Result<Notes, Stopped> {
        let threads = crew.workers.wanted_for(layer.len());
        crew.is_in_order &= threads == 1;
        // While layers are small the set itself is in the cache.
        if matches!(self, Seen::Inline(_)) && layer.len() >= 2 * SHARE {
            for Apart(hand) in crew.hands.iter_mut().filter(|hand| hand.0.recent.is_none()) {
                hand.recent = Some(Recent::new(keys, crew.budget)?);
            }
        }
        let (size, gap) = match threads {
            1 if crew.keep == Keep::FirstPlay && crew.is_in_order => (STEP, STEP),
            1 => (PIECE, SHARE),
            _ => (2 * SHARE * threads, SHARE),
        };
        for round in pieces(layer, size) {
            crew.progress(round.len(), keys.len())?;
            trail.pass(round.start, keys.len(), gap, crew.budget)?;
            match self {
                Seen::Bitmap(bitmap) if threads == 1 => by_bitmap::<S, false>(bitmap, keys, round, 1, crew)?,
                Seen::Bitmap(bitmap) => by_bitmap::<S, true>(bitmap, keys, round, threads, crew)?,
                Seen::Inline(set) if K::PER_LINE > 0 && threads == 1 => {
                    by_inline_set(set, keys, round, crew)?
                }
                Seen::Inline(set) if K::PER_LINE > 0 => {
                    by_shards(&mut set.shards, keys, round, threads, crew)?
                }
                Seen::Inline(_) => {}
                Seen::Table(table) => by_table(table, keys, round, threads, crew)?,
            }
            crew.hands.iter_mut().try_for_each(|hand| trail.add(&mut hand.0.footprints, crew.budget))?;
        }
        crew.notes()
    }
}

/// The positions to be seen before a bitmap of `bytes` takes over. A small search never pays for a
/// large one, and a large one is not much larger than the table that it replaces.
fn positions_to_pay_for(bytes: usize) -> usize {
    const SMALL: usize = 64 << 20;
    bytes.min(SMALL) / 256 + bytes.saturating_sub(SMALL) / 24
}

fn by_bitmap<S: Space, const SHARED: bool>(
    bitmap: &Bitmap,
    keys: &mut S::Keys,
    round: Range<usize>,
    threads: usize,
    crew: &mut Crew<S>,
) -> Result<(), Stopped> {
    let (space, cost, known, leads_back) = (crew.space, crew.cost, &*keys, crew.keep != Keep::Score);
    crew.share(round, threads, |hand, piece| {
        for positions in pieces(piece, FOOTPRINT) {
            hand.collect(space, cost, known, positions.clone());
            widely!({
                if leads_back && positions.len() >= FOOTPRINT / 2 {
                    let sample = space.index(known.get(positions.start));
                    let indexes = hand.offered.run(0..hand.offered.len()).map(|key| space.index(key));
                    let varying = indexes.fold(0, |bits, index| bits | index ^ sample);
                    hand.footprints.push(Footprint { positions, sample, varying });
                }
                sift::<S, SHARED>(space, bitmap.bits(), hand)
            });
        }
    })?;
    crew.hands[..threads].iter_mut().try_for_each(|hand| gather(keys, &mut hand.0.fresh, crew.budget))
}

/// Moves what was offered and is new to `fresh`.
#[inline(always)]
fn sift<S: Space, const SHARED: bool>(space: &S, bits: Bits, hand: &mut Hand<S>) {
    let (count, mut bad_index) = (hand.offered.len(), false);
    if hand.finds_few {
        // Only reading their bits keeps each from waiting for the one before it.
        hand.offered.keep(
            #[inline(always)]
            |key| !bits.contains(space.index(key)),
        );
    }
    hand.offered.keep(
        #[inline(always)]
        |key| {
            bits.insert::<SHARED>(space.index(key)).unwrap_or_else(|| {
                bad_index = true;
                false
            })
        },
    );
    hand.finds_few = hand.offered.len() < count / 4;
    hand.fresh.append(&mut hand.offered);
    hand.tools.notes.bad_index |= bad_index;
}

fn by_inline_set<S: Space>(
    set: &mut InlineSet<S::Keys>,
    keys: &mut S::Keys,
    round: Range<usize>,
    crew: &mut Crew<S>,
) -> Result<(), Stopped> {
    let hand = &mut crew.hands[0].0;
    hand.collect(crew.space, crew.cost, keys, round);
    let Hand { offered, hashes, .. } = hand;
    keys.grow(offered.len(), crew.budget)?;
    set.insert(offered, hashes, keys, crew.budget)
}

/// First each thread sorts what it is offered by shard; then each shard is filled by one thread.
fn by_shards<S: Space>(
    shards: &mut [Shard<S::Keys>],
    keys: &mut S::Keys,
    round: Range<usize>,
    threads: usize,
    crew: &mut Crew<S>,
) -> Result<(), Stopped> {
    let (space, budget, cost, known, count) = (crew.space, crew.budget, crew.cost, &*keys, shards.len());
    crew.share(round, threads, |hand, piece| {
        hand.sorted.resize_with(count, || known.empty());
        hand.collect(space, cost, known, piece);
        let sorted = &mut hand.sorted[..];
        for key in hand.offered.run(0..hand.offered.len()) {
            sorted[InlineSet::<S::Keys>::shard_of(hash(key), count)].push_copy(key);
        }
    })?;

    let hands = &mut crew.hands[..threads];
    let sorted: Vec<_> = hands.iter_mut().map(|hand| std::mem::take(&mut hand.0.sorted)).collect();
    let each = count.div_ceil(threads);
    let mut jobs: Vec<_> =
        shards.chunks_mut(each).zip(hands.iter_mut()).map(|(shards, hand)| (shards, hand, Ok(()))).collect();
    crew.workers.each(&mut jobs, |job, (shards, Apart(hand), stopped)| {
        *stopped = shards.iter_mut().enumerate().try_for_each(|(index, shard)| {
            let mut lists = sorted.iter().filter_map(|lists| lists.as_slice().get(job * each + index));
            lists.try_for_each(|offered| shard.insert(offered, &mut hand.hashes, &mut hand.fresh, budget))
        });
    });
    jobs.into_iter().try_for_each(|(_, _, stopped)| stopped)?;
    for (Apart(hand), mut sorted) in hands.iter_mut().zip(sorted) {
        sorted.iter_mut().for_each(Keys::clear);
        hand.sorted = sorted;
        gather(keys, &mut hand.fresh, budget)?;
    }
    Ok(())
}

/// The threads drop what the table already has, which is most; this one adds the rest.
fn by_table<S: Space>(
    table: &mut Table,
    keys: &mut S::Keys,
    round: Range<usize>,
    threads: usize,
    crew: &mut Crew<S>,
) -> Result<(), Stopped> {
    let (space, cost, known, seen) = (crew.space, crew.cost, &*keys, &*table);
    crew.share(round, threads, |Hand { tools, fresh, hashes, .. }, piece| {
        tools.expand(space, cost, known, piece, |next| {
            let hash = hash::<Key<S>>(next.borrow());
            if seen.find(known, next.borrow(), hash).is_none() {
                hashes.push(hash);
                fresh.push(next);
            }
        });
    })?;
    for Apart(Hand { fresh, hashes, .. }) in &mut crew.hands[..threads] {
        for (at, (key, hash)) in fresh.run(0..fresh.len()).zip(hashes.drain(..)).enumerate() {
            crew.budget.pace(at)?;
            table.add(keys, key, hash, crew.budget)?;
        }
        fresh.clear();
    }
    Ok(())
}

#[inline]
fn gather<K: Keys>(keys: &mut K, fresh: &mut K, budget: &Budget) -> Result<(), Stopped> {
    keys.grow(fresh.len(), budget)?;
    keys.append(fresh);
    Ok(())
}

#[test]
fn a_few_million_positions_do_not_get_a_bitmap_of_a_gigabyte() {
    assert!(positions_to_pay_for(1 << 30) > 30_000_000);
    assert!(positions_to_pay_for(1 << 21) < 10_000);
}
