//! IDA*: depth-first searches under a rising bound, on all threads. No move may gain.
//!
//! It keeps no positions but those of the best plays, which are labelled with their cost. It tries only ways on which
//! no position comes twice, so the cycles of free moves are left to the walk that follows.
//!
//! See Korf, "Depth-first iterative-deepening: an optimal admissible tree search" (1985).

mod iteration;
mod sketch;
mod space_tree;

use std::sync::Mutex;

use iteration::{Find, Iteration, Pause, Worker};
pub use iteration::{Threshold, Tree};
use sketch::Sketch;
use space_tree::SpaceTree;

use super::walk::{Known, Walk};
use super::{Keep, Reply};
use crate::expansion::Threads;
use crate::space::{Halt, Space};
use crate::stores::{KeySet, Keys};
use bestplay_base::budget::{Budget, Limit, Stopped};

/// The positions that may be stored to show that a game has no play.
const MOST_LISTED: usize = 1 << 20;

/// A search that can go on with a better tree.
pub struct Deepening {
    /// No play costs less.
    bound: u64,
    pub moves: u64,
    positions: u64,
    /// All best plays are found, and not only the first.
    takes_all: bool,
    /// It gives way once it has been to the average position this often. `None` if it never does.
    most_visits: Option<f64>,
}

/// The cost from the start to each position of some plays.
pub struct PlayLabels<K> {
    set: KeySet<K>,
    costs: Vec<u64>,
}

impl<K: Keys> PlayLabels<K> {
    fn new(like: &K) -> Self {
        PlayLabels { set: KeySet::like(like), costs: Vec::new() }
    }

    pub fn add(&mut self, key: &K::Key, cost: u64, budget: &Budget) -> Result<(), Stopped> {
        match self.set.add(key, budget)? {
            (_, true) => budget.push(&mut self.costs, cost),
            (at, false) => {
                self.costs[at as usize] = cost.min(self.costs[at as usize]);
                Ok(())
            }
        }
    }
}

/// [`Deepening::run`] by the space's own moves and estimate.
pub fn search<S: Space>(
    space: &S,
    keep: Keep,
    most_visits: Option<f64>,
    budget: &Budget,
) -> Result<Reply<S::Points>, Halt> {
    let mut deepening =
        Deepening::new(keep == Keep::AllPlays || space.properties().least_cost == 0, most_visits);
    or_out_of_work(deepening.run(space, || SpaceTree::new(space), u64::MAX, budget), budget)
}

/// For a run that had no limit of its own.
pub fn or_out_of_work<T>(outcome: Result<Option<T>, Halt>, budget: &Budget) -> Result<T, Halt> {
    outcome?.ok_or_else(|| budget.stop(Limit::Work(budget.tuning().searches.ida_star_most_moves)).into())
}

impl Deepening {
    pub fn new(takes_all: bool, most_visits: Option<f64>) -> Deepening {
        Deepening { bound: 0, moves: 0, positions: 0, takes_all, most_visits }
    }

    /// Counts other work as so many positions.
    pub fn charge(&mut self, positions: u64, budget: &Budget) -> Result<(), Stopped> {
        self.positions += positions;
        budget.note_total(self.positions as usize);
        budget.check()
    }

    /// `None` if it has tried `more_moves` with no answer. It is unfit if it gives way.
    pub fn run<S: Space, T: Tree<Keys = S::Keys>>(
        &mut self,
        space: &S,
        new_tree: impl Fn() -> T + Sync,
        more_moves: u64,
        budget: &Budget,
    ) -> Result<Option<Reply<S::Points>>, Halt> {
        let tuning = &budget.tuning().searches;
        let limit = if budget.has_time_limit() { u64::MAX } else { tuning.ida_star_most_moves };
        let most_moves = self.moves.saturating_add(more_moves).min(limit);
        let start = space.start();
        let threads = Threads::new(budget);
        let mut workers = vec![Worker::new(new_tree(), &start)];
        let sketch = Mutex::new(Sketch::default());
        let mut most_visits = self.most_visits.unwrap_or(32.0);
        let mut is_large = false;
        loop {
            if self.bound > i64::MAX as u64 {
                return Ok(Some(Reply::unfit("a score passes 63 bits")));
            }
            let mut iteration = Iteration::new(self, most_visits, &sketch, budget);
            let before = self.moves;
            let count = threads.wanted_for(usize::MAX);
            iteration.most_moves = most_moves;
            if count > 1 && is_large {
                iteration.split(&mut workers[0], tuning.ida_star_subtrees * count as u64);
                // Each is made on another thread, whose memory shares no cache line with that of this one.
                let mut more: Vec<Option<Worker<T>>> = (0..count).map(|_| None).collect();
                let known = workers.len();
                threads.each(&mut more, |at, worker| {
                    *worker = (at >= known).then(|| Worker::new(new_tree(), &start))
                });
                workers.extend(more.into_iter().flatten());
            } else if count > 1 {
                iteration.most_moves = most_moves.min(before + tuning.ida_star_shared_from);
            }
            threads.each(&mut workers, |_, worker| worker.walk(&iteration));
            let pause = iteration.close(self);
            is_large |= self.moves - before >= tuning.ida_star_shared_from;
            budget.note_total(self.positions as usize);
            let find =
                workers.iter_mut().filter_map(|worker| worker.find.take()).min_by_key(|find| find.rank);
            match pause {
                Some(Pause::Stopped(stopped)) => return Err(stopped.into()),
                // One thread finds the first play first.
                _ if find.is_some() && workers.len() == 1 => {}
                Some(Pause::Repeats) if self.most_visits.is_some() => {
                    return Ok(Some(Reply::unfit("too many ways lead to one position")));
                }
                Some(Pause::Repeats) if has_no_play(space, budget)? => return Ok(Some(Reply::Answer(None))),
                Some(Pause::Repeats) => {
                    most_visits = f64::INFINITY;
                    continue;
                }
                Some(Pause::Moves) if self.moves >= most_moves => return Ok(None),
                Some(Pause::Moves) => continue,
                None => {}
            }
            let next = workers.iter().map(|worker| worker.threshold.next).min().unwrap_or(u64::MAX);
            match find.map_or_else(|| self.merged(&mut workers, budget), |find| Ok(Some(find)))? {
                Some(find) => return self.walk(space, &find, budget).map(Some),
                None if next == u64::MAX => return Ok(Some(Reply::Answer(None))),
                None => self.bound = next,
            }
        }
    }

    /// The plays that all workers have found.
    fn merged<T: Tree>(
        &self,
        workers: &mut [Worker<T>],
        budget: &Budget,
    ) -> Result<Option<Find<T::Keys>>, Stopped> {
        let mut labels = PlayLabels::new(&workers[0].plays.set.keys);
        for worker in workers {
            for (at, &cost) in worker.plays.costs.iter().enumerate() {
                labels.add(worker.plays.set.keys.get(at), cost, budget)?;
            }
        }
        Ok((!labels.costs.is_empty()).then_some(Find { rank: 0, total: self.bound, is_fault: false, labels }))
    }

    fn walk<S: Space>(
        &self,
        space: &S,
        find: &Find<S::Keys>,
        budget: &Budget,
    ) -> Result<Reply<S::Points>, Halt> {
        let Find { total, is_fault, ref labels, .. } = *find;
        let walk = Walk {
            total: total.try_into().map_err(|_| Halt::Overflow)?,
            seeks_fault: is_fault,
            takes_all: self.takes_all,
            known: Known::ApartFromFreeCycles,
        };
        walk.attempt(space, |key| total.checked_sub(labels.costs[labels.set.find(key)? as usize]), budget)
    }
}

/// Whether the game has few positions, and ends from none. The bound would then rise for ever.
fn has_no_play<S: Space>(space: &S, budget: &Budget) -> Result<bool, Stopped> {
    let start = space.start();
    let most = MOST_LISTED.min(budget.bytes_left() as usize / 256);
    let mut set = KeySet::like(&start);
    set.add(start.get(0), budget)?;
    let mut scratch = space.scratch();
    let mut targets = start.empty();
    let mut done = 0;
    while done < set.keys.len() {
        budget.pace(done)?;
        let mut finishes = false;
        targets.clear();
        let is_over = space.expand_unless_over(set.keys.get(done), &mut scratch, |_, next, _| match next {
            Some(next) => targets.push(next),
            None => finishes = true,
        });
        if finishes || !matches!(is_over, Ok(false)) || set.keys.len() > most {
            return Ok(false);
        }
        for key in targets.run(0..targets.len()) {
            set.add(key, budget)?;
        }
        done += 1;
    }
    Ok(true)
}
