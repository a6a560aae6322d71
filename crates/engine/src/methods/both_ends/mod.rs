//! Dijkstra's method from the start and from the ends at once, a whole distance at a time. No move may gain.
//!
//! Say the sides have expanded all below the distances F and B, and no move costs less than e. Once F + B + e passes
//! the best total, one side or the other has followed every move of every best play. The positions where they meet
//! then hand their labels back toward the start, and the real moves are walked against those.
//!
//! See Pohl, "Bi-directional search" (1971), also for the choice of the side with fewer waiting positions.

mod labels;
mod worker;

use bestplay_base::budget::{Budget, Stopped};
use labels::{BACKWARD, FORWARD, Filter, Labels, UNKNOWN};
use worker::{Round, Worker};

use super::walk::{Known, MISLABELLED, Walk, cost_of};
use super::{Keep, Reply};
use crate::expansion::Threads;
use crate::game::Reversible;
use crate::space::{Halt, Space};
use crate::stores::{Keys, hash};

pub(crate) const TOO_FAR: &str = "a score passes 32 bits";
const MAY_SKIP_ERROR: &str =
    "the rules may fail at many positions within the best score, which it would skip";

/// A game backwards, with costs that are not negative.
pub trait Backward<K: Keys>: Sync {
    /// Working memory for one thread.
    type Scratch: Send + Default;

    /// Offers each position that is over, at no cost, and each from which a move finishes the game.
    fn ends(&self, offer: impl FnMut(K::Lent<'_>, u64));

    /// Offers each position with a move to `key`.
    fn moves_into(&self, key: &K::Key, scratch: &mut Self::Scratch, offer: impl FnMut(K::Lent<'_>, u64));

    /// No move costs less.
    fn least_cost(&self) -> u64;

    /// Some ends are left out, which no play reaches for less than this. `u64::MAX` if none is.
    fn complete_below(&self) -> u64 {
        u64::MAX
    }
}

impl<G: Reversible> Backward<Vec<G::State>> for G {
    type Scratch = ();

    fn ends(&self, mut offer: impl FnMut(G::State, u64)) {
        Reversible::ends(self, |state| offer(state, 0));
    }

    #[inline(always)]
    fn moves_into(&self, state: &G::State, (): &mut (), mut offer: impl FnMut(G::State, u64)) {
        Reversible::moves_into(self, state, |previous, points| offer(previous, cost_of(points)));
    }

    fn least_cost(&self) -> u64 {
        cost_of(self.least_points())
    }
}

struct Search<'a, S: Space, B: Backward<S::Keys>> {
    space: &'a S,
    backward: &'a B,
    budget: &'a Budget<'a>,
    threads: Threads<'a>,
    workers: Vec<Worker<S, B>>,
    labels: Labels<S::Keys>,
    /// By side: the positions that were expanded, and the moves that they had.
    expanded: [u64; 2],
    moves: [u64; 2],
    /// By side: how many of the moves of its last layer led to a new position.
    new_share: [f64; 2],
}

/// Why the sides stopped before they had met.
enum Cut {
    /// The rules fail at the position with this number.
    Fault(u32),
    /// A distance has passed 32 bits.
    TooFar,
    /// The moves forwards and backwards do not fit each other.
    Mismatch,
    Stopped(Stopped),
}

impl From<Stopped> for Cut {
    fn from(stopped: Stopped) -> Cut {
        Cut::Stopped(stopped)
    }
}

/// It is unfit if `backward` is seen not to fit the moves.
pub fn search<S: Space, B: Backward<S::Keys>>(
    space: &S,
    backward: &B,
    keep: Keep,
    budget: &Budget,
) -> Result<Reply<S::Points>, Halt> {
    let mut search = Search {
        space,
        backward,
        budget,
        threads: Threads::new(budget),
        workers: Vec::new(),
        labels: Labels::new(&space.start()),
        expanded: [1; 2],
        moves: [1; 2],
        new_share: [0.0; 2],
    };
    let outcome = search.run();
    let Search { mut labels, .. } = search;
    budget.note_total(labels.set.keys.len());
    let seeks_fault = match outcome {
        Ok(()) => false,
        Err(Cut::Fault(at)) => {
            labels.end_only_at(at);
            true
        }
        Err(Cut::TooFar) => return Ok(Reply::unfit(TOO_FAR)),
        Err(Cut::Mismatch) => return Ok(Reply::unfit(MISLABELLED)),
        Err(Cut::Stopped(stopped)) => return Err(stopped.into()),
    };
    let complete_below = backward.complete_below();
    if !seeks_fault && complete_below != u64::MAX && labels.best.is_none_or(|best| best >= complete_below) {
        return Ok(Reply::unfit(MAY_SKIP_ERROR));
    }
    let Some(total) = labels.best else { return Ok(Reply::Answer(None)) };
    if total >= UNKNOWN.into() {
        return Ok(Reply::unfit(TOO_FAR));
    }
    hand_back(&mut labels, backward, total, budget)?;
    let takes_all = keep == Keep::AllPlays || backward.least_cost() == 0;
    let walk = Walk { total: total.cast_signed(), seeks_fault, takes_all, known: Known::OnBestPlays };
    walk.attempt(space, |key| labels.of(key, BACKWARD), budget)
}

impl<S: Space, B: Backward<S::Keys>> Search<'_, S, B> {
    fn run(&mut self) -> Result<(), Cut> {
        let start = self.space.start();
        self.labels.reach(start.get(0), hash(start.get(0)), FORWARD, 0, self.budget)?;
        let mut ends = start.empty();
        let mut costs = Vec::new();
        self.backward.ends(|key, cost| {
            ends.push(key);
            costs.push(cost);
        });
        for (key, cost) in ends.run(0..ends.len()).zip(costs) {
            let cost = u32::try_from(cost).ok().filter(|&cost| cost < UNKNOWN).ok_or(Cut::TooFar)?;
            self.labels.reach(key, hash(key), BACKWARD, cost, self.budget)?;
        }
        while let [Some(forward), Some(backward)] = [FORWARD, BACKWARD].map(|side| self.labels.radius(side)) {
            let radii = [u64::from(forward), u64::from(backward)];
            let unseen = (radii[0] + radii[1]).saturating_add(self.backward.least_cost());
            if self.labels.best.is_some_and(|best| best < unseen) || unseen > self.backward.complete_below() {
                break;
            }
            let side = self.cheaper_side();
            self.expand(side, radii)?;
        }
        Ok(())
    }

    /// The side whose waiting positions are likely to have fewer moves.
    fn cheaper_side(&self) -> usize {
        let [forward, backward] = [FORWARD, BACKWARD].map(|side| {
            let branching = self.moves[side] as f64 / self.expanded[side] as f64;
            self.labels.waiting[side] as f64 * (1.0 + branching)
        });
        if forward <= backward { FORWARD } else { BACKWARD }
    }

    /// Expands the nearest positions of a side.
    fn expand(&mut self, side: usize, radii: [u64; 2]) -> Result<(), Cut> {
        let nearest = self.labels.take_nearest(side);
        // The last layer of a bushy game outweighs all others, and only its meetings are needed. So look for those first.
        if nearest.len().saturating_mul(self.branching(side))
            >= self.labels.distances.len().max(self.threads.share)
        {
            let filter = self.labels.filter(1 - side, self.budget)?;
            self.pass(&nearest, side, radii, Some(&filter))?;
            if radii[side].saturating_add(self.backward.least_cost()) >= self.new_below(radii[1 - side]) {
                return Ok(());
            }
        }
        let before = (self.labels.distances.len(), self.moves[side]);
        let likely = (nearest.len() * self.branching(side)) as f64 * self.new_share[side];
        let price = self.budget.tuning().prices.stored_position;
        if self.labels.best.is_none() && price * (likely as u64) < self.budget.attempt_left() {
            self.labels.set.table.reserve(likely as usize, self.budget)?;
        }
        self.pass(&nearest, side, radii, None)?;
        let moves = (self.moves[side] - before.1).max(1);
        self.new_share[side] = (self.labels.distances.len() - before.0) as f64 / moves as f64;
        Ok(())
    }

    fn branching(&self, side: usize) -> usize {
        self.moves[side].div_ceil(self.expanded[side]) as usize
    }

    /// A position that the other side has not reached lies on no best play, unless its distance is below this.
    fn new_below(&self, other_radius: u64) -> u64 {
        let beyond = other_radius.saturating_add(self.backward.least_cost());
        self.labels.best.map_or(u64::MAX, |best| (best + 1).saturating_sub(beyond))
    }

    /// With a filter, it stores only what the other side has reached.
    fn pass(
        &mut self,
        mut waiting: &[u32],
        side: usize,
        radii: [u64; 2],
        filter: Option<&Filter>,
    ) -> Result<(), Cut> {
        let unseen = (radii[0] + radii[1]).saturating_add(self.backward.least_cost());
        while !waiting.is_empty() {
            let bound = self.labels.best.map_or(unseen, |best| best.min(unseen));
            self.budget.note(self.labels.set.keys.len(), Some(bound.into()));
            self.budget.check()?;
            let branching = self.branching(side);
            let threads = self.threads.wanted_for(waiting.len().saturating_mul(2 * branching));
            // Most moves do not pass a filter, so more fit the buffers.
            let moves = if filter.is_some() { 8 * self.threads.share } else { self.threads.share };
            let share = (moves / branching).clamp(1, waiting.len().div_ceil(threads));
            let (now, later) = waiting.split_at(waiting.len().min(share * threads));
            waiting = later;
            let round = Round {
                space: self.space,
                backward: self.backward,
                labels: &self.labels,
                side,
                radius: radii[side] as u32,
                new_below: if filter.is_some() { 0 } else { self.new_below(radii[1 - side]) },
                filter,
                is_mostly_new: filter.is_none() && self.labels.best.is_none() && self.new_share[side] > 0.5,
            };
            let used = now.len().div_ceil(share);
            while self.workers.len() < used {
                self.workers.push(Worker::new(self.space));
            }
            self.threads.each(&mut self.workers[..used], |index, worker| {
                worker.list(&round, &now[index * share..now.len().min((index + 1) * share)]);
            });
            self.expanded[side] += now.len() as u64;
            for worker in &mut self.workers[..used] {
                self.moves[side] += worker.store(&mut self.labels, side, self.budget)?;
            }
        }
        Ok(())
    }
}

/// Gives a backward label to each position from which a best way leads on to where the sides meet.
fn hand_back<K: Keys, B: Backward<K>>(
    labels: &mut Labels<K>,
    backward: &B,
    total: u64,
    budget: &Budget,
) -> Result<(), Stopped> {
    let mut waiting = labels.take_meetings();
    let mut scratch = B::Scratch::default();
    let mut before = labels.set.keys.empty();
    let mut moves = Vec::new();
    let mut rounds = 0;
    while let Some(at) = waiting.pop() {
        budget.pace(rounds)?;
        rounds += 1;
        before.clear();
        moves.clear();
        backward.moves_into(labels.set.keys.get(at as usize), &mut scratch, |key, cost| {
            before.push(key);
            let hash = hash(before.get(moves.len()));
            labels.set.table.prefetch(hash);
            moves.push((hash, cost));
        });
        let here = u64::from(labels.distances[at as usize][FORWARD]);
        for (key, &(hash, cost)) in before.run(0..before.len()).zip(&moves) {
            let Some(earlier) = labels.set.table.find(&labels.set.keys, key, hash) else { continue };
            let distances = &mut labels.distances[earlier as usize];
            let there = u64::from(distances[FORWARD]);
            if here.checked_sub(cost) == Some(there) && u64::from(distances[BACKWARD]) > total - there {
                distances[BACKWARD] = (total - there) as u32;
                budget.push(&mut waiting, earlier)?;
            }
        }
    }
    Ok(())
}
