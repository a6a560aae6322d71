//! A hash set for small plain positions, which costs one cache miss a lookup, and that prefetched.
//!
//! A general table keeps tags and keys apart and cannot be prefetched; on large searches that is
//! most of the time. Here a bucket is a cache line of keys, all compared at once. The first position
//! fills the empty slots: it is in the set anyway, so keys need no spare value.

use bestplay_base::avx2::with_avx2;
use bestplay_base::budget::{Budget, Stopped};

use super::prefetch::prefetch;
use super::{Keys, hash};

/// How many keys ahead the buckets are fetched.
const AHEAD: usize = 64;
/// The keys hashed at a time.
const BATCH: usize = 4096;

/// Cut into shards by hash, so that threads can fill it together and it grows a part at a time.
pub struct InlineSet<K> {
    pub shards: Vec<Shard<K>>,
}

#[repr(align(128))]
pub struct Shard<K> {
    /// The key that stands for an empty slot.
    vacant: K,
    slots: K,
    /// The first slot that begins a cache line.
    offset: usize,
    buckets: usize,
    /// How many more keys fit before it must grow.
    room: usize,
}

impl<K: Keys> InlineSet<K> {
    /// A set that holds the first key of `start`.
    pub fn new(start: &K, threads: usize, budget: &Budget) -> Result<Self, Stopped> {
        let shards = (0..threads.next_power_of_two().max(4)).map(|_| Shard::new(start, 1, budget));
        Ok(InlineSet { shards: shards.collect::<Result<_, _>>()? })
    }

    #[inline(always)]
    pub fn shard_of(hash: u64, shards: usize) -> usize {
        hash as usize & (shards - 1)
    }

    /// Adds `keys`, and copies those that are new to `fresh`, in order.
    #[inline]
    pub fn insert(
        &mut self,
        keys: &K,
        hashes: &mut Vec<u64>,
        fresh: &mut K,
        budget: &Budget,
    ) -> Result<(), Stopped> {
        with_avx2!(insert(&mut self.shards, keys, hashes, fresh, budget))
    }
}

#[inline(always)]
fn insert<K: Keys>(
    shards: &mut [Shard<K>],
    keys: &K,
    hashes: &mut Vec<u64>,
    fresh: &mut K,
    budget: &Budget,
) -> Result<(), Stopped> {
    let count = shards.len();
    let fetch = |shards: &[Shard<K>], hash: u64| {
        let shard = &shards[InlineSet::<K>::shard_of(hash, count)];
        prefetch(shard.slots.address(shard.first_slot(shard.bucket(hash))));
    };
    for start in (0..keys.len()).step_by(BATCH) {
        let batch = start..keys.len().min(start + BATCH);
        hashes.clear();
        hashes.extend(keys.run(batch.clone()).map(hash));
        for &hash in hashes.iter().take(AHEAD) {
            fetch(shards, hash);
        }
        for (at, (key, &hash)) in keys.run(batch).zip(hashes.iter()).enumerate() {
            if let Some(&ahead) = hashes.as_slice().get(at + AHEAD) {
                fetch(shards, ahead);
            }
            let shard = &mut shards[InlineSet::<K>::shard_of(hash, count)];
            if shard.add(key, hash) {
                fresh.push_copy(key);
                if shard.room == 0 {
                    shard.grow(budget)?;
                }
            }
        }
    }
    Ok(())
}

impl<K: Keys> Shard<K> {
    fn new(start: &K, lines: usize, budget: &Budget) -> Result<Self, Stopped> {
        // Just under a power of two: with the allocator's header, it then fills whole huge pages.
        let buckets = if lines >= 1024 { lines - 16 } else { lines };
        let slots = start.filled(start.get(0), (buckets + 1) * K::PER_LINE, budget)?;
        let offset = (0..K::PER_LINE).find(|&at| slots.address(at).addr() % 64 == 0).unwrap_or(0);
        let room = buckets * K::PER_LINE * 3 / 4;
        Ok(Shard { vacant: start.filled(start.get(0), 1, budget)?, slots, offset, buckets, room })
    }

    /// [`InlineSet::insert`], for keys that all belong to this shard.
    pub fn insert(
        &mut self,
        keys: &K,
        hashes: &mut Vec<u64>,
        fresh: &mut K,
        budget: &Budget,
    ) -> Result<(), Stopped> {
        with_avx2!(insert(std::slice::from_mut(self), keys, hashes, fresh, budget))
    }

    /// Buckets follow the hash's high bits, so that growing reads and writes in order.
    #[inline(always)]
    fn bucket(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.buckets as u128) >> 64) as usize
    }

    #[inline(always)]
    fn first_slot(&self, bucket: usize) -> usize {
        self.offset + bucket * K::PER_LINE
    }

    /// Whether `key` is new.
    #[inline(always)]
    fn add(&mut self, key: &K::Key, hash: u64) -> bool {
        let mut bucket = self.bucket(hash);
        loop {
            let first = self.first_slot(bucket);
            let line = || self.slots.run(first..first + K::PER_LINE);
            let copies = |key| line().map(|slot| u32::from(slot == key)).sum::<u32>() as usize;
            let is_known = match K::PER_LINE {
                16 => line().fold(false, |found, slot| found | (slot == key)),
                // Left to itself, the compiler tests wider keys one at a time, with a branch for each.
                _ => std::hint::black_box(copies(key)) > 0,
            };
            if is_known {
                return false;
            }
            let taken = K::PER_LINE - copies(self.vacant.get(0));
            if taken < K::PER_LINE {
                self.slots.set(first + taken, key);
                self.room -= 1;
                return true;
            }
            bucket = if bucket + 1 == self.buckets { 0 } else { bucket + 1 };
        }
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<(), Stopped> {
        let lines = self.buckets.next_power_of_two();
        // While spare room costs little, longer steps save moving keys and touching new pages.
        let factor = if (2..=2048).contains(&lines) { 4 } else { 2 };
        let mut larger = Shard::new(&self.vacant, factor * lines, budget)?;
        // Counting beside the table spares reading back a line that was just written.
        let mut taken = budget.filled(0u8, larger.buckets)?;
        let vacant = self.vacant.get(0);
        for bucket in 0..self.buckets {
            budget.pace(bucket)?;
            let first = self.first_slot(bucket);
            for key in self.slots.run(first..first + K::PER_LINE).take_while(|&slot| slot != vacant) {
                let mut to = larger.bucket(hash(key));
                while usize::from(taken[to]) == K::PER_LINE {
                    to = (to + 1) % larger.buckets;
                }
                larger.slots.set(larger.first_slot(to) + usize::from(taken[to]), key);
                taken[to] += 1;
                larger.room -= 1;
            }
        }
        *self = larger;
        Ok(())
    }
}
