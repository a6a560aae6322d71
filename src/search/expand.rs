//! Lists the moves of many positions, on all threads, to be read back in order.

use std::borrow::Borrow;

use super::budget::{Budget, Stopped};
use super::space::{Fault, Key, Space};
use super::store::{Keys, hash};
use super::workers::{Apart, SHARE, Workers, part};

/// What a position turned out to be.
pub(super) enum Outcome<I> {
    Over,
    Fault,
    Moves(I),
}

/// One move. `next` is the position with its hash, unless the move ends the game.
pub(super) struct Offer<'a, S: Space> {
    pub(super) number: u32,
    pub(super) points: S::Points,
    pub(super) next: Option<(&'a Key<S>, u64)>,
}

pub(super) struct Expander<'a, S: Space> {
    space: &'a S,
    budget: &'a Budget<'a>,
    workers: Workers,
    batches: Vec<Apart<Batch<S>>>,
    used: usize,
    rounds: usize,
}

struct Batch<S: Space> {
    scratch: S::Scratch,
    /// For each position: where its moves end, and whether it is over.
    positions: Vec<(usize, Result<bool, Fault>)>,
    /// Each move's number, its points, and the place of its position in `keys`.
    moves: Vec<(u32, S::Points, usize)>,
    keys: S::Keys,
    hashes: Vec<u64>,
    stopped: Result<(), Stopped>,
}

impl<'a, S: Space> Expander<'a, S> {
    pub(super) fn new(space: &'a S, budget: &'a Budget<'a>) -> Self {
        Expander { space, budget, workers: Workers::new(budget), batches: Vec::new(), used: 0, rounds: 0 }
    }

    /// How many of `waiting` positions to expand at once.
    pub(super) fn round(&self, waiting: usize) -> usize {
        match self.workers.wanted_for(waiting) {
            1 => waiting.min(256),
            threads => threads * SHARE,
        }
    }

    /// Whether a round of `count` positions is shared among threads.
    pub(super) fn is_shared(&self, count: usize) -> bool {
        self.workers.wanted_for(count) > 1
    }

    /// Expands `key(0)` to `key(count - 1)`.
    pub(super) fn expand<'k>(
        &mut self,
        count: usize,
        key: impl Fn(usize) -> &'k Key<S> + Sync,
    ) -> Result<(), Stopped>
    where
        Key<S>: 'k,
    {
        let (space, budget, used) = (self.space, self.budget, self.workers.wanted_for(count));
        while self.batches.len() < used {
            let (scratch, keys) = (space.scratch(), space.start());
            let (positions, moves, hashes) = (Vec::new(), Vec::new(), Vec::new());
            self.batches.push(Apart(Batch { scratch, positions, moves, keys, hashes, stopped: Ok(()) }));
        }
        self.used = used;
        self.workers.each(&mut self.batches[..used], |index, Apart(batch)| {
            batch.stopped = batch.fill(space, part(&(0..count), index, used).map(&key), budget);
        });
        self.batches[..used].iter().try_for_each(|batch| batch.0.stopped)?;
        self.rounds += count + self.batches[0].0.moves.len();
        if self.rounds >= 256 {
            self.rounds = 0;
            budget.check()?;
        }
        Ok(())
    }

    /// The positions that the first thread's part of the last expansion leads to.
    pub(super) fn targets(&self) -> &S::Keys {
        &self.batches[0].0.keys
    }

    /// The outcomes of the last expansion, in order.
    #[inline]
    pub(super) fn outcomes(&self) -> impl Iterator<Item = Outcome<impl Iterator<Item = Offer<'_, S>>>> {
        self.batches[..self.used].iter().flat_map(|Apart(batch)| {
            let mut start = 0;
            batch.positions.iter().map(move |&(end, over)| {
                let moves = batch.moves[std::mem::replace(&mut start, end)..end].iter();
                match over {
                    Ok(true) => Outcome::Over,
                    Err(Fault) => Outcome::Fault,
                    Ok(false) => Outcome::Moves(moves.map(move |&(number, points, at)| Offer {
                        number,
                        points,
                        next: batch.hashes.as_slice().get(at).map(|&hash| (batch.keys.get(at), hash)),
                    })),
                }
            })
        })
    }
}

impl<S: Space> Batch<S> {
    fn fill<'k>(
        &mut self,
        space: &S,
        keys: impl Iterator<Item = &'k Key<S>>,
        budget: &Budget,
    ) -> Result<(), Stopped>
    where
        Key<S>: 'k,
    {
        self.positions.clear();
        self.moves.clear();
        self.keys.clear();
        self.hashes.clear();
        let mut checked = 0;
        for key in keys {
            let over = space.is_over(key, &mut self.scratch).and_then(|over| {
                if !over {
                    space.expand(key, &mut self.scratch, |number, next, points| {
                        self.moves.push((
                            number,
                            points,
                            if next.is_some() { self.hashes.len() } else { usize::MAX },
                        ));
                        if let Some(next) = next {
                            self.hashes.push(hash::<Key<S>>(next.borrow()));
                            self.keys.push(next);
                        }
                    })?;
                }
                Ok(over)
            });
            self.positions.push((self.moves.len(), over));
            // A fault may be the rules running out of time.
            if self.moves.len() > checked + 2048 || over.is_err() {
                checked = self.moves.len();
                budget.check()?;
            }
        }
        Ok(())
    }
}
