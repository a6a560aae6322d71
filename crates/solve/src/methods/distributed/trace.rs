//! From some positions of one layer back to the start: how many shortest ways lead to them, and the first.
//!
//! No move is stored. Each layer makes its moves again, and asks the owners whether they lead to a marked position.

use bestplay_base::budget::Stopped;
use bestplay_base::count::Count;
use bestplay_base::tallies::{Tallies, Ways};
use bestplay_base::tally::Counting;
use bestplay_engine::stores::{Bitmap, BloomFilter, Packing};
use dashu_int::UBig;

use super::post::{Post, Rounds};
use super::share::hash;
use super::worker::Worker;
use crate::word_space::each_offer;

pub(super) struct Targets {
    pub(super) depth: usize,
    /// This worker's.
    pub(super) positions: Vec<u32>,
    /// So are the moves that finish, from the layer before.
    pub(super) has_finishes: bool,
}

/// The positions that lie on a shortest way to a target.
pub(super) struct Trace {
    marks: Bitmap,
    depth: usize,
    has_finishes: bool,
    /// If they were counted.
    pub(super) ways: Option<Count>,
}

/// The marked positions of a layer, as far as one worker holds it.
struct Marked {
    first: usize,
    positions: Vec<u32>,
    /// From each position of the layer on. Empty if nothing is counted.
    ways: Tallies,
}

/// Passes the hashes of a layer's marked positions, and few others.
type Sieve = BloomFilter<1>;

impl<K: Packing> Worker<'_, K> {
    pub(super) fn trace(&mut self, targets: Targets, counting: Option<&Counting>) -> Result<Trace, Stopped> {
        let Targets { depth, positions, has_finishes } = targets;
        let marks = Bitmap::new(self.share.len(), self.budget)?;
        let mut later = self.unmarked(depth, counting)?;
        let one = later.ways.one();
        for at in positions {
            self.mark(at as usize, counting.map(|_| &one), &mut later, &marks)?;
        }
        for layer in (0..depth).rev() {
            let counts_finishes = has_finishes && layer + 1 == depth;
            later = self.mark_layer(layer, &later, counts_finishes, &marks, counting)?;
        }
        let ways = counting.map(|counting| self.ways_from_start(&later, counting)).transpose()?;
        Ok(Trace { marks, depth, has_finishes, ways })
    }

    /// The moves of the first way. All workers walk it together, and the owner of each next position speaks up.
    pub(super) fn first_route(&mut self, trace: &Trace) -> Result<Vec<u32>, Stopped> {
        let width = self.share.width();
        let mut position = self.space.start_words().to_vec();
        let mut route = Vec::new();
        for depth in 1..=trace.depth {
            let offers = self.rules.offers(&position)?.unwrap_or_default();
            let layer = self.share.layer(depth);
            let first = each_offer(offers, width).position(|(next, _)| match next {
                Some(next) => {
                    let held = self.share.find(next, hash(next));
                    held.is_some_and(|at| layer.contains(&at) && trace.marks.bits().contains(at))
                }
                None => trace.has_finishes && depth == trace.depth,
            });
            let number = self.post.least(first, each_offer(offers, width).count())?;
            self.budget.push(&mut route, number as u32)?;
            if let Some((Some(next), _)) = each_offer(offers, width).nth(number) {
                position.copy_from_slice(next);
            }
        }
        Ok(route)
    }

    fn unmarked(&self, depth: usize, counting: Option<&Counting>) -> Result<Marked, Stopped> {
        let layer = self.share.layer(depth);
        let mut ways = Tallies::new(counting.unwrap_or(&Counting::Exact));
        if counting.is_some() {
            ways.extend(layer.len(), self.budget)?;
        }
        Ok(Marked { first: layer.start, positions: Vec::new(), ways })
    }

    fn mark(
        &self,
        at: usize,
        ways: Option<&Ways>,
        marked: &mut Marked,
        marks: &Bitmap,
    ) -> Result<(), Stopped> {
        if marks.bits().insert::<false>(at) == Some(true) {
            self.budget.push(&mut marked.positions, at as u32)?;
        }
        if let Some(ways) = ways {
            marked.ways.add(at - marked.first, ways);
        }
        Ok(())
    }

    /// Marks the positions at `depth` that have a move to one of `later`.
    fn mark_layer(
        &mut self,
        depth: usize,
        later: &Marked,
        counts_finishes: bool,
        marks: &Bitmap,
        counting: Option<&Counting>,
    ) -> Result<Marked, Stopped> {
        let width = self.share.width();
        let layer = self.share.layer(depth);
        let next_layer = self.share.layer(depth + 1);
        let sieve = self.sieve(later)?;
        let mut marked = self.unmarked(depth, counting)?;
        let one = marked.ways.one();
        let mut rounds = Rounds::over(layer.clone());
        while !rounds.are_over {
            while let Some(at) = rounds.next(&self.post)? {
                let offers = self.share.read(at, |position| self.rules.offers(position))?;
                let finishes = ask(at, offers.unwrap_or_default(), width, sieve.as_ref(), &mut self.post);
                for _ in 0..if counts_finishes { finishes } else { 0 } {
                    self.mark(at, counting.map(|_| &one), &mut marked, marks)?;
                }
            }
            let mut hits = Vec::new();
            for (asker, questions) in rounds.swap(&mut self.post, width + 1)?.iter().enumerate() {
                self.share.find_all(questions, width + 1, |at, source| {
                    if next_layer.contains(&at) && marks.bits().contains(at) {
                        hits.push((asker, source[0], at - later.first));
                    }
                    Ok(())
                })?;
            }
            // A count can be of any length, so the replies may need several rounds.
            let mut replying = Rounds::over(0..hits.len());
            while !replying.are_over {
                while let Some(hit) = replying.next(&self.post)? {
                    let (asker, source, target) = hits[hit];
                    let ways = counting.map_or(Ways::Small(0), |_| later.ways.get(target));
                    put_ways(asker, source, ways, &mut self.post);
                }
                for (owner, replies) in replying.swap(&mut self.post, 2)?.iter().enumerate() {
                    for (at, ways) in each_ways(replies, counting) {
                        if !layer.contains(&at) {
                            return Err(self.post.reject(owner));
                        }
                        self.mark(at, ways.as_ref(), &mut marked, marks)?;
                    }
                }
            }
        }
        Ok(marked)
    }

    /// `None` if there are too many marks.
    fn sieve(&mut self, marked: &Marked) -> Result<Option<Sieve>, Stopped> {
        let [count] = self.post.sum([marked.positions.len() as u32])?;
        if self.is_plain || count > self.budget.tuning().layers.most_sieved {
            return Ok(None);
        }
        self.budget.listener().took("sieve");
        let mut sieve = Sieve::default();
        sieve.reset(count.max(1) as usize, self.budget)?;
        let own = marked.positions.iter().map(|&at| self.share.read(at as usize, hash));
        for hash in self.post.gather_lists(&own.collect::<Vec<_>>())?.into_iter().flatten() {
            sieve.insert(hash);
        }
        Ok(Some(sieve))
    }

    fn ways_from_start(&mut self, first: &Marked, counting: &Counting) -> Result<Count, Stopped> {
        if !first.positions.is_empty() {
            for worker in 0..self.post.workers() {
                put_ways(worker, 0, first.ways.get(0), &mut self.post);
            }
        }
        let records = self.post.swap(2, false)?.0.concat();
        match each_ways(&records, Some(counting)).next() {
            Some((_, Some(ways))) => Ok(Count::finite(ways)),
            _ => Err(self.post.reject(self.post.index)),
        }
    }
}

/// Asks the owners about the offers of the position `at`. Returns how many finish the game instead.
#[inline(always)]
fn ask(at: usize, offers: &[u64], width: usize, sieve: Option<&Sieve>, post: &mut Post) -> usize {
    let mut finishes = 0;
    for (next, _) in each_offer(offers, width) {
        let Some(next) = next else {
            finishes += 1;
            continue;
        };
        let hash = hash(next);
        if sieve.is_none_or(|sieve| sieve.may_have(hash)) {
            let owner = post.owner(hash);
            post.put(owner, next);
            post.put(owner, &[at as u64]);
        }
    }
    finishes
}

/// A record for each word of `ways`, lowest first. It begins with twice `at`, and 1 more if a word follows.
fn put_ways(worker: usize, at: u64, ways: Ways, post: &mut Post) {
    let bytes = match ways {
        Ways::Small(small) => return post.put(worker, &[at << 1, small]),
        Ways::Large(large) => large.to_le_bytes(),
    };
    let (words, rest) = bytes.as_chunks();
    for &word in words {
        post.put(worker, &[at << 1 | 1, u64::from_le_bytes(word)]);
    }
    post.put(worker, &[at << 1, rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))]);
}

/// Reads what [`put_ways`] writes. The ways are `None` if nothing is counted.
fn each_ways(records: &[u64], counting: Option<&Counting>) -> impl Iterator<Item = (usize, Option<Ways>)> {
    let (records, _) = records.as_chunks::<2>();
    records.split_inclusive(|[tag, _]| tag & 1 == 0).map(move |records| {
        let number = match records {
            [[_, word]] => UBig::from(*word),
            _ => UBig::from_le_bytes(
                &records.iter().flat_map(|[_, word]| word.to_le_bytes()).collect::<Vec<_>>(),
            ),
        };
        let at = usize::try_from(records[0][0] >> 1).unwrap_or(usize::MAX);
        (at, counting.map(|counting| counting.reduce(number).into()))
    })
}
