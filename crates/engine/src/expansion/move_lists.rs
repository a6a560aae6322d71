//! Lists the moves of many positions, on all threads, to be read back in order.

use std::borrow::Borrow;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::fault::Fault;

use super::{Buffer, Threads, Worker, Workers};
use crate::space::{Key, Space};
use crate::stores::{Keys, hash, weight};

/// The most positions in a round of one thread.
pub const LONE_ROUND: usize = 256;

/// What a position turned out to be.
#[derive(Clone, Copy)]
pub enum Expanded<I> {
    Over,
    Fault,
    Moves(I),
}

/// One move. `next` is the position with its hash, unless the move ends the game.
pub struct Offer<'a, S: Space> {
    pub number: u32,
    pub points: S::Points,
    pub next: Option<(&'a Key<S>, u64)>,
}

pub struct MoveLists<'a, S: Space> {
    space: &'a S,
    budget: &'a Budget<'a>,
    workers: Workers<'a, S, Batch<S>>,
    /// The workers whose batches hold the last round.
    used: usize,
    /// The positions for each thread in the next shared round. It follows how many moves they have.
    share: usize,
    rounds: usize,
}

struct Batch<S: Space> {
    /// For each position: where its moves end, and what it turned out to be.
    positions: Vec<(usize, Expanded<()>)>,
    /// Each move's number, its points, and the place of its position in `keys`.
    moves: Vec<(u32, S::Points, usize)>,
    keys: S::Keys,
    hashes: Vec<u64>,
}

impl<'a, S: Space> MoveLists<'a, S> {
    pub fn new(space: &'a S, budget: &'a Budget<'a>) -> Self {
        let workers = Workers::new(space, Threads::new(budget), budget);
        let share = workers.threads.share;
        MoveLists { space, budget, workers, used: 0, share, rounds: 0 }
    }

    /// This thread's working memory.
    #[inline]
    pub fn scratch(&mut self) -> &mut S::Scratch {
        &mut self.workers.first().scratch
    }

    /// Expands `key(0)`, `key(1)` and so on, for as many of `waiting` as the buffers hold. Returns how
    /// many that was: at least one, however many moves it has.
    pub fn fill<'k>(
        &mut self,
        waiting: usize,
        key: impl Fn(usize) -> &'k Key<S> + Sync,
    ) -> Result<usize, Stopped>
    where
        Key<S>: 'k,
    {
        self.round(waiting, key, true)
    }

    /// The same, but expands none if they are too few to share, or the first has too many moves.
    #[inline]
    pub fn fill_if_shared<'k>(
        &mut self,
        waiting: usize,
        key: impl Fn(usize) -> &'k Key<S> + Sync,
    ) -> Result<usize, Stopped>
    where
        Key<S>: 'k,
    {
        if self.workers.threads.wanted_for(waiting) > 1 { self.round(waiting, key, false) } else { Ok(0) }
    }

    fn round<'k>(
        &mut self,
        waiting: usize,
        key: impl Fn(usize) -> &'k Key<S> + Sync,
        needs_first: bool,
    ) -> Result<usize, Stopped>
    where
        Key<S>: 'k,
    {
        let MoveLists { space, budget, .. } = *self;
        let threads = self.workers.threads.wanted_for(waiting);
        let round = 0..waiting.min(if threads == 1 { LONE_ROUND } else { threads * self.share });
        let move_bytes = size_of::<(u32, S::Points, usize)>() + size_of::<u64>() + weight(key(0));
        let most = self.workers.threads.buffer_items(threads, move_bytes);
        self.workers.assign(round, threads);
        self.workers.run(|index, Worker { scratch, todo, buffer, .. }| {
            buffer.fill(space, scratch, todo.clone().map(&key), most, needs_first && index == 0, budget)
        })?;

        // What follows a batch that was cut short is out of turn, and is done again.
        let workers = self.workers.active();
        let mut done = 0;
        for (index, worker) in workers.iter().enumerate() {
            self.used = index + 1;
            done += worker.buffer.positions.len();
            if done < worker.todo.end {
                break;
            }
        }
        if threads > 1 {
            let shares = workers[..self.used].iter().map(|worker| worker.buffer.positions_for(most / 2));
            let usual = self.budget.tuning().searches.thread_share;
            self.share = shares.fold(usual.min(2 * self.share), usize::min).max(1);
        }
        self.rounds += done + workers[0].buffer.moves.len();
        if self.rounds >= 256 {
            self.rounds = 0;
            budget.check()?;
        }
        Ok(done)
    }

    /// The positions that the first thread's part of the last expansion leads to, and their hashes.
    pub fn targets(&self) -> (&S::Keys, &[u64]) {
        let Batch { keys, hashes, .. } = &self.workers.active()[0].buffer;
        (keys, hashes)
    }

    /// The outcomes of the last expansion, in order.
    #[inline]
    pub fn outcomes(&self) -> impl Iterator<Item = Expanded<impl Iterator<Item = Offer<'_, S>>>> {
        self.workers.active()[..self.used].iter().flat_map(|Worker { buffer: batch, .. }| {
            let mut start = 0;
            batch.positions.iter().map(move |&(end, over)| {
                let moves = batch.moves[std::mem::replace(&mut start, end)..end].iter();
                match over {
                    Expanded::Over => Expanded::Over,
                    Expanded::Fault => Expanded::Fault,
                    Expanded::Moves(()) => Expanded::Moves(moves.map(move |&(number, points, at)| Offer {
                        number,
                        points,
                        next: batch.hashes.as_slice().get(at).map(|&hash| (batch.keys.get(at), hash)),
                    })),
                }
            })
        })
    }
}

impl<S: Space> Buffer<S> for Batch<S> {
    fn new(space: &S) -> Self {
        Batch { positions: Vec::new(), moves: Vec::new(), keys: space.start(), hashes: Vec::new() }
    }
}

impl<S: Space> Batch<S> {
    /// How many positions like the last ones have about this many moves.
    fn positions_for(&self, moves: usize) -> usize {
        let positions = self.positions.len() as u64 * moves as u64 / self.moves.len().max(1) as u64;
        positions.try_into().unwrap_or(usize::MAX)
    }

    /// Lists the moves of `keys`, up to the first position that would bring them past `most`. With
    /// `needs_first`, the first position may have any number.
    fn fill<'k>(
        &mut self,
        space: &S,
        scratch: &mut S::Scratch,
        keys: impl Iterator<Item = &'k Key<S>>,
        most: usize,
        needs_first: bool,
        budget: &Budget,
    ) -> Result<(), Stopped>
    where
        Key<S>: 'k,
    {
        let Batch { positions, moves, keys: targets, hashes } = self;
        positions.clear();
        moves.clear();
        targets.clear();
        hashes.clear();
        let mut checked = 0;
        let mut room = most;
        let mut is_full = false;
        let mut stopped = Ok(());
        for key in keys {
            let before = moves.len();
            let over = space.expand_unless_over(key, scratch, |number, next, points| {
                if moves.len() == room {
                    std::hint::cold_path();
                    if !is_full && needs_first && positions.is_empty() {
                        stopped = make_room(moves, targets, hashes, most, budget);
                        is_full = stopped.is_err();
                    } else {
                        is_full = true;
                    }
                    if is_full {
                        return;
                    }
                    room += most;
                }
                moves.push((number, points, if next.is_some() { hashes.len() } else { usize::MAX }));
                if let Some(next) = next {
                    hashes.push(hash::<Key<S>>(next.borrow()));
                    targets.push(next);
                }
            });
            let outcome = match over {
                Err(Fault::Stopped(stopped)) => return Err(stopped),
                Err(Fault::NoRoom) => break,
                _ if is_full => break,
                Err(Fault::Rules) => Expanded::Fault,
                Ok(true) => Expanded::Over,
                Ok(false) => Expanded::Moves(()),
            };
            positions.push((moves.len(), outcome));
            if moves.len() > checked + 2048 {
                checked = moves.len();
                budget.check()?;
            }
            // Another position like this one would be expanded in vain.
            if moves.len() + (moves.len() - before) > most {
                break;
            }
        }
        stopped
    }
}

#[cold]
fn make_room<M, K: Keys>(
    moves: &mut Vec<M>,
    keys: &mut K,
    hashes: &mut Vec<u64>,
    more: usize,
    budget: &Budget,
) -> Result<(), Stopped> {
    budget.check()?;
    budget.grow(moves, more)?;
    budget.grow(hashes, more)?;
    keys.grow(more, budget)
}
