//! One thread's test of whether a position's value reaches a target.
//!
//! All threads search the same tree. Each marks the positions that it is at, and the others leave those for last, by when the table
//! mostly has their values (Weill, "The ABDADA distributed minimax search algorithm", 1996).

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::fault::Fault;

use super::bounds::{Bounds, Table};
use super::history::History;
use crate::opponent::rule::Rule;
use crate::parts::Chain;
use crate::word_space::{Mover, WordSpace, each_offer};

/// These keep the recursion shallow, and all values within [`Bounds::ANY`].
const MOST_DEPTH: usize = 500;
const MOST_GAIN: i64 = 1 << 16;
pub(super) const LARGE_POINTS: &str = "the points are too large";

/// Positions so near the greatest depth so far are not worth a mark.
const UNMARKED_DEPTHS: usize = 8;
const MARKS: usize = 1 << 10;

pub(super) enum Quit {
    Stopped(Stopped),
    Unfit(&'static str),
    /// The rules fail `at` a position, and the chain to it runs `backwards`.
    Fault {
        at: Vec<i64>,
        backwards: Chain,
    },
    /// Another thread has ended, or the table is to grow.
    CalledOff,
}

impl From<Stopped> for Quit {
    fn from(stopped: Stopped) -> Quit {
        Quit::Stopped(stopped)
    }
}

pub(super) struct Shared<'s> {
    table: &'s Table,
    /// The value of a position with no move.
    stuck: i64,
    /// Hashes of positions that are being searched. There is no room for any on one thread.
    marks: Vec<AtomicU64>,
    pub(super) positions: AtomicUsize,
    most_positions: usize,
    pub(super) is_called_off: AtomicBool,
    budget: &'s Budget<'s>,
}

impl<'s> Shared<'s> {
    /// The count of positions runs through `positions`, and then the round is called off.
    pub(super) fn new(
        table: &'s Table,
        rule: Rule,
        threads: usize,
        positions: Range<usize>,
        budget: &'s Budget<'s>,
    ) -> Self {
        Shared {
            table,
            stuck: rule.stuck.unwrap_or(0),
            marks: (0..if threads > 1 { MARKS } else { 0 }).map(|_| AtomicU64::default()).collect(),
            positions: positions.start.into(),
            most_positions: positions.end,
            is_called_off: false.into(),
            budget,
        }
    }
}

/// A move that does not finish the game.
#[derive(Clone, Copy)]
struct Candidate {
    /// Where the position after it stands among the keys, and its hash.
    key: usize,
    hash: u64,
    number: u32,
    gain: i64,
    is_again: bool,
    kind: usize,
    promise: f32,
    is_deferred: bool,
}

impl Candidate {
    /// Bounds on its value, from those on the position after it.
    #[inline]
    fn bounds(&self, Bounds { low, high }: Bounds) -> Bounds {
        let (low, high) = if self.is_again { (low, high) } else { (-high, -low) };
        Bounds { low: self.gain + low, high: self.gain + high }
    }
}

pub(super) struct Search<'s> {
    space: &'s dyn WordSpace,
    mover: Box<dyn Mover + 's>,
    shared: &'s Shared<'s>,
    history: &'s mut History,
    /// Of a position.
    words: usize,
    /// Those of the positions on the way to the present one, as stacks.
    keys: Vec<u64>,
    candidates: Vec<Candidate>,
    visited: u64,
    counted: u64,
    deepest: usize,
}

impl<'s> Search<'s> {
    pub(super) fn new(space: &'s dyn WordSpace, shared: &'s Shared<'s>, history: &'s mut History) -> Self {
        let keys = space.start_words().to_vec();
        let (mover, words) = (space.mover(), keys.len());
        Search {
            space,
            mover,
            shared,
            history,
            words,
            keys,
            candidates: Vec::new(),
            visited: 0,
            counted: 0,
            deepest: 0,
        }
    }

    pub(super) fn test_start(mut self, target: i64) -> Result<i64, Quit> {
        let bound = self.test(0, Table::hash(&self.keys), target, 0);
        self.shared.positions.fetch_add((self.visited - self.counted) as usize, Relaxed);
        bound
    }

    /// A lower bound on the value that is at least `target`, or else an upper bound that is less.
    fn test(&mut self, key: usize, hash: u64, target: i64, depth: usize) -> Result<i64, Quit> {
        if depth > MOST_DEPTH {
            return Err(Quit::Unfit("a play is too long, or goes round a cycle"));
        }
        self.deepest = self.deepest.max(depth);
        self.visited += 1;
        if self.visited - self.counted >= self.shared.table.entries().min(1 << 10) as u64 {
            self.count_work()?;
        }
        let (keys, first, before) = (self.keys.len(), self.candidates.len(), self.visited);
        let mut best = self.list(key, target)?;
        if best < target && self.candidates.len() > first {
            best = best.max(self.look_ahead(key, first, target));
            if best < target {
                best = best.max(self.try_moves(key, first, target, depth)?);
            }
            let bounds = if best < target {
                Bounds { high: best, ..Bounds::ANY }
            } else {
                Bounds { low: best, ..Bounds::ANY }
            };
            let effort = 1 + (1 + self.visited - before).ilog2();
            self.shared.table.learn(&self.keys[key..key + self.words], hash, bounds, effort.into());
        }
        self.keys.truncate(keys);
        self.candidates.truncate(first);
        Ok(best)
    }

    /// Adds the candidates. Returns the best of the other moves, or the value of a position with no move at all.
    #[inline(never)]
    fn list(&mut self, key: usize, target: i64) -> Result<i64, Quit> {
        let position = &self.keys[key..key + self.words];
        let offers = match self.mover.offers(position) {
            Ok(None) => return Ok(0),
            Ok(Some([])) => return Ok(self.shared.stuck),
            Ok(Some(offers)) => offers,
            Err(Fault::Stopped(stopped)) => return Err(stopped.into()),
            Err(_) => return Err(Quit::Fault { at: self.space.cells(position), backwards: Chain::new() }),
        };
        let mut best = i64::MIN;
        for (next, points) in each_offer(offers, self.words) {
            if (points >> 1).abs() > MOST_GAIN {
                return Err(Quit::Unfit(LARGE_POINTS));
            }
            best = best.max(if next.is_none() { points >> 1 } else { i64::MIN });
        }
        for (number, (next, points)) in
            (0..).zip(each_offer(offers, self.words)).take_while(|_| best < target)
        {
            let Some(next) = next else { continue };
            let hash = Table::hash(next);
            self.shared.table.prefetch(hash);
            let (gain, is_again) = (points >> 1, points & 1 == 1);
            self.candidates.push(Candidate {
                key: self.keys.len(),
                hash,
                number,
                gain,
                is_again,
                kind: 0,
                promise: 0.0,
                is_deferred: false,
            });
            self.keys.extend(next.iter().copied());
        }
        Ok(best)
    }

    /// Drops the candidates that the table settles and returns the best of their bounds. It puts the others in order.
    #[inline(never)]
    fn look_ahead(&mut self, key: usize, first: usize, target: i64) -> i64 {
        let mut best = i64::MIN;
        let mut kept = first;
        for place in first..self.candidates.len() {
            let mut candidate = self.candidates[place];
            let next = &self.keys[candidate.key..candidate.key + self.words];
            let Bounds { low, high } = candidate.bounds(self.shared.table.known(next, candidate.hash));
            if low >= target {
                return low;
            }
            if high < target {
                best = best.max(high);
                continue;
            }
            candidate.kind = History::kind(&self.keys[key..key + self.words], next);
            // Another move is taken to be worth two points.
            candidate.promise = (candidate.gain + 2 * i64::from(candidate.is_again)) as f32
                + self.history.promise(candidate.kind);
            self.candidates[kept] = candidate;
            kept += 1;
        }
        self.candidates.truncate(kept);
        self.candidates[first..].sort_unstable_by(|one, other| other.promise.total_cmp(&one.promise));
        best
    }

    fn try_moves(&mut self, key: usize, first: usize, target: i64, depth: usize) -> Result<i64, Quit> {
        let shared = self.shared;
        let (mut best, before) = (i64::MIN, self.visited);
        let mut place = first;
        while let Some(&candidate) = self.candidates.get(place).filter(|_| best < target) {
            place += 1;
            let is_large = depth + UNMARKED_DEPTHS < self.deepest;
            let mark = shared.marks.get((candidate.hash >> 32) as usize % MARKS).filter(|_| is_large);
            if mark.is_some_and(|mark| {
                place > first + 1 && !candidate.is_deferred && mark.load(Relaxed) == candidate.hash
            }) {
                self.candidates.push(Candidate { is_deferred: true, ..candidate });
                continue;
            }
            mark.inspect(|mark| mark.store(candidate.hash, Relaxed));
            let value = self.try_move(&candidate, target, depth, is_large);
            mark.inspect(|mark| mark.store(0, Relaxed));
            best = best.max(value.map_err(|quit| self.with_move(quit, key, candidate.number))?);
        }
        if best >= target {
            self.history.learn(self.candidates[first..place].iter().map(|it| it.kind), self.visited - before);
        }
        Ok(best)
    }

    /// If it `is_large`, the table may have learned of it since it was listed.
    #[inline]
    fn try_move(
        &mut self,
        candidate: &Candidate,
        target: i64,
        depth: usize,
        is_large: bool,
    ) -> Result<i64, Quit> {
        let &Candidate { key, hash, gain, .. } = candidate;
        if is_large {
            let Bounds { low, high } =
                candidate.bounds(self.shared.table.known(&self.keys[key..key + self.words], hash));
            if low >= target || high < target {
                return Ok(if low >= target { low } else { high });
            }
        }
        if candidate.is_again {
            return Ok(gain + self.test(key, hash, target - gain, depth + 1)?);
        }
        Ok(gain - self.test(key, hash, gain - target + 1, depth + 1)?)
    }

    #[cold]
    fn with_move(&self, mut quit: Quit, key: usize, number: u32) -> Quit {
        if let Quit::Fault { backwards, .. } = &mut quit {
            backwards.push((self.space.cells(&self.keys[key..key + self.words]), number));
        }
        quit
    }

    #[inline(never)]
    fn count_work(&mut self) -> Result<(), Quit> {
        let Shared { positions, most_positions, is_called_off, budget, .. } = self.shared;
        let more = (self.visited - std::mem::replace(&mut self.counted, self.visited)) as usize;
        let all = positions.fetch_add(more, Relaxed) + more;
        budget.note_total(all);
        budget.check()?;
        if all >= *most_positions || is_called_off.load(Relaxed) { Err(Quit::CalledOff) } else { Ok(()) }
    }
}
