//! One thread's share of a round. All threads list moves and drop those that bring no news, and then one stores the rest.

use std::borrow::Borrow;

use bestplay_base::budget::Budget;
use bestplay_base::fault::Fault;

use super::labels::{BACKWARD, Filter, Labels, UNKNOWN};
use super::{Backward, Cut};
use crate::methods::walk::cost_of;
use crate::space::{Key, Lent, Space};
use crate::stores::{KeySet, Keys, hash, prefetch};

/// How far ahead of its use a slot is fetched, and then what it points at.
const AHEAD: usize = 16;

pub(super) struct Round<'a, S: Space, B> {
    pub(super) space: &'a S,
    pub(super) backward: &'a B,
    pub(super) labels: &'a Labels<S::Keys>,
    pub(super) side: usize,
    pub(super) radius: u32,
    /// A position that is new to both sides is kept only if its distance is below this.
    pub(super) new_below: u64,
    pub(super) filter: Option<&'a Filter>,
    /// So few moves would be dropped that it does not pay to look.
    pub(super) is_mostly_new: bool,
}

#[derive(Clone, Copy)]
struct Arrival {
    hash: u64,
    distance: u32,
    /// The position that it most likely is, if any may be.
    likely: u32,
}

// Threads must not share a cache line.
#[repr(align(128))]
pub(super) struct Worker<S: Space, B: Backward<S::Keys>> {
    scratch: S::Scratch,
    backward_scratch: B::Scratch,
    keys: S::Keys,
    arrivals: Vec<Arrival>,
    moves: u64,
    cut: Option<Cut>,
}

impl<S: Space, B: Backward<S::Keys>> Worker<S, B> {
    pub(super) fn new(space: &S) -> Self {
        Worker {
            scratch: space.scratch(),
            backward_scratch: B::Scratch::default(),
            keys: space.start().empty(),
            arrivals: Vec::new(),
            moves: 0,
            cut: None,
        }
    }

    pub(super) fn list(&mut self, round: &Round<S, B>, positions: &[u32]) {
        self.keys.clear();
        self.arrivals.clear();
        self.moves = 0;
        self.cut = self.list_moves(round, positions).err();
        if !round.is_mostly_new {
            self.keep_news(round);
        }
    }

    fn list_moves(&mut self, round: &Round<S, B>, positions: &[u32]) -> Result<(), Cut> {
        let Round { space, backward, labels, side, radius, filter, .. } = *round;
        let least_cost = backward.least_cost();
        let mut is_too_far = false;
        let mut is_too_cheap = false;
        for &at in positions {
            let distances = labels.distances[at as usize];
            if distances[side] != radius {
                continue;
            }
            let key = labels.set.keys.get(at as usize);
            let mut offer = |next: Lent<'_, S>, cost: u64| {
                is_too_far |= cost >= u64::from(UNKNOWN - radius);
                is_too_cheap |= cost < least_cost;
                self.moves += 1;
                let hash = hash::<Key<S>>(next.borrow());
                if filter.is_none_or(|filter| filter.may_have(hash)) {
                    self.keys.push(next);
                    self.arrivals.push(Arrival {
                        hash,
                        distance: radius.wrapping_add(cost as u32),
                        likely: UNKNOWN,
                    });
                }
            };
            if side == BACKWARD {
                backward.moves_into(key, &mut self.backward_scratch, offer);
                continue;
            }
            // A move that finishes is among the ends of the other side.
            let is_over = space.expand_unless_over(key, &mut self.scratch, |_, next, points| {
                if let Some(next) = next {
                    offer(next, cost_of(points));
                }
            });
            match is_over {
                Ok(true) if distances[BACKWARD] != 0 => return Err(Cut::Mismatch),
                Ok(_) => {}
                Err(Fault::Stopped(stopped)) => return Err(stopped.into()),
                Err(_) => return Err(Cut::Fault(at)),
            }
        }
        match (is_too_cheap, is_too_far) {
            (true, _) => Err(Cut::Mismatch),
            (false, true) => Err(Cut::TooFar),
            (false, false) => Ok(()),
        }
    }

    fn keep_news(&mut self, round: &Round<S, B>) {
        let Round { labels, side, new_below, .. } = *round;
        let arrivals = &mut self.arrivals;
        let KeySet { keys, table } = &labels.set;
        let peek = |arrivals: &mut [Arrival], at: usize| {
            if let Some(ahead) = arrivals.get(at + AHEAD) {
                table.prefetch(ahead.hash);
            }
            if let Some(arrival) = arrivals.get_mut(at)
                && let Some(likely) = table.peek(arrival.hash)
            {
                arrival.likely = likely;
                prefetch(keys.address(likely as usize));
                prefetch(labels.distances.as_ptr().wrapping_add(likely as usize).cast());
            }
        };
        for at in 0..AHEAD {
            peek(arrivals, at);
        }
        let mut seen = 0;
        let mut kept = 0;
        self.keys.keep(|key| {
            peek(arrivals, seen + AHEAD);
            let arrival = arrivals[seen];
            let known = match arrival.likely {
                UNKNOWN => None,
                likely if keys.get(likely as usize) == key => Some(likely),
                _ => table.find(keys, key, arrival.hash),
            };
            let is_news = match known {
                Some(at) => arrival.distance < labels.distances[at as usize][side],
                None => u64::from(arrival.distance) < new_below,
            };
            arrivals[kept] = arrival;
            seen += 1;
            kept += usize::from(is_news);
            is_news
        });
        arrivals.truncate(kept);
    }

    /// Returns the moves that were listed.
    pub(super) fn store(
        &mut self,
        labels: &mut Labels<S::Keys>,
        side: usize,
        budget: &Budget,
    ) -> Result<u64, Cut> {
        if let Some(cut) = self.cut.take() {
            return Err(cut);
        }
        for (at, arrival) in self.arrivals.iter().enumerate() {
            if let Some(ahead) = self.arrivals.get(at + AHEAD) {
                labels.set.table.prefetch(ahead.hash);
            }
            labels.reach(self.keys.get(at), arrival.hash, side, arrival.distance, budget)?;
        }
        Ok(self.moves)
    }
}
