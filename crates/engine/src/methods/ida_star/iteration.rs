//! One depth-first search under one bound.
//!
//! Every thread walks the top of the tree, and counts the positions at one depth. It goes on below those whose
//! number it has drawn. That number also ranks what it finds, so the first play does not depend on timing.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::fault::Fault;

use super::sketch::Sketch;
use super::{Deepening, PlayLabels};
use crate::stores::Keys;

/// Fewer visits say nothing of how often positions repeat.
const FEWEST_VISITS: u64 = 64;
/// The moves that may be spent on finding the depth at which threads part.
const SPLIT_MOVES: u64 = 1 << 16;

/// A way from the start, which grows and shrinks at its end.
pub trait Tree: Send {
    type Keys: Keys;

    /// Goes back to the start.
    fn restart(&mut self);

    /// Is called once at each position, before any move from it. Returns the cost of a play that ends there
    /// within the bound.
    fn enter(&mut self, threshold: &mut Threshold) -> Result<Option<u64>, Fault>;

    /// Makes the next move that stays within the bound, if there is one.
    fn descend(&mut self, threshold: &mut Threshold) -> bool;

    fn ascend(&mut self);

    /// Of the way so far.
    fn cost(&self) -> u64;

    /// Of the last position.
    fn hash(&self) -> u64;

    /// Adds each position of the way.
    fn label(&self, labels: &mut PlayLabels<Self::Keys>, budget: &Budget) -> Result<(), Stopped>;
}

pub struct Threshold {
    pub bound: u64,
    /// The least total that has passed the bound, or `u64::MAX`.
    pub next: u64,
    /// The moves that were tried since the last poll.
    pub moves: u64,
}

impl Threshold {
    fn at(bound: u64) -> Threshold {
        Threshold { bound, next: u64::MAX, moves: 0 }
    }

    /// Whether a way that costs at least so much in all can be taken.
    #[inline(always)]
    pub fn admits(&mut self, so_far: u64, more: u64) -> bool {
        // A sum too large to hold is given as a smaller one, which is still a lower bound.
        let total = so_far.saturating_add(more).min(u64::MAX - 1);
        if total > self.bound {
            self.next = self.next.min(total);
        }
        total <= self.bound
    }
}

/// What ends the search: the first play, one that beats the bound and so the estimate, or the way to a fault.
pub(super) struct Find<K> {
    pub(super) rank: u64,
    pub(super) total: u64,
    pub(super) is_fault: bool,
    pub(super) labels: PlayLabels<K>,
}

/// Why an iteration was left unfinished.
pub(super) enum Pause {
    Moves,
    Repeats,
    Stopped(Stopped),
}

pub(super) struct Iteration<'a> {
    bound: u64,
    takes_all: bool,
    pub(super) most_moves: u64,
    most_visits: f64,
    /// The depth at which threads part.
    split: usize,
    tickets: AtomicU64,
    /// The least rank of a find.
    cutoff: AtomicU64,
    moves: AtomicU64,
    positions: AtomicU64,
    sketch: &'a Mutex<Sketch>,
    pause: OnceLock<Pause>,
    budget: &'a Budget<'a>,
}

// Threads must not share a cache line.
#[repr(align(128))]
pub(super) struct Worker<T: Tree> {
    tree: T,
    pub(super) threshold: Threshold,
    /// The visits since the last poll.
    sketch: Sketch,
    pub(super) find: Option<Find<T::Keys>>,
    /// If all plays are taken.
    pub(super) plays: PlayLabels<T::Keys>,
}

impl<'a> Iteration<'a> {
    pub(super) fn new(
        deepening: &Deepening,
        most_visits: f64,
        sketch: &'a Mutex<Sketch>,
        budget: &'a Budget<'a>,
    ) -> Self {
        Iteration {
            bound: deepening.bound,
            takes_all: deepening.takes_all,
            most_moves: u64::MAX,
            most_visits,
            split: usize::MAX,
            tickets: AtomicU64::new(0),
            cutoff: AtomicU64::new(u64::MAX),
            moves: AtomicU64::new(deepening.moves),
            positions: AtomicU64::new(deepening.positions),
            sketch,
            pause: OnceLock::new(),
            budget,
        }
    }

    /// Lets threads part at the first depth that has `wanted` positions.
    pub(super) fn split<T: Tree>(&mut self, worker: &mut Worker<T>, wanted: u64) {
        let mut threshold = Threshold::at(self.bound);
        let mut widest = 0;
        let mut depth = 1;
        self.split = 1;
        while widest < wanted && threshold.moves < SPLIT_MOVES {
            let width = width_at(&mut worker.tree, depth, &mut threshold);
            if width == 0 {
                break;
            }
            if width > widest {
                widest = width;
                self.split = depth;
            }
            depth += 1;
        }
    }

    /// Adds the work that was done to `deepening`.
    pub(super) fn close(self, deepening: &mut Deepening) -> Option<Pause> {
        deepening.moves = self.moves.into_inner();
        deepening.positions = self.positions.into_inner();
        self.pause.into_inner()
    }

    fn pause(&self, pause: Pause) {
        self.pause.get_or_init(|| pause);
    }
}

fn width_at<T: Tree>(tree: &mut T, wanted: usize, threshold: &mut Threshold) -> u64 {
    let mut width = 0;
    let mut depth = 0;
    tree.restart();
    loop {
        if depth == wanted {
            width += 1;
            tree.ascend();
            depth -= 1;
        } else if tree.enter(threshold).is_err() {
            return 0;
        }
        if !advance(tree, &mut depth, threshold) {
            return width;
        }
    }
}

/// Goes to the next position in depth-first order, if there is one.
#[inline(always)]
fn advance<T: Tree>(tree: &mut T, depth: &mut usize, threshold: &mut Threshold) -> bool {
    while !tree.descend(threshold) {
        if *depth == 0 {
            return false;
        }
        tree.ascend();
        *depth -= 1;
    }
    *depth += 1;
    true
}

impl<T: Tree> Worker<T> {
    pub(super) fn new(tree: T, like: &T::Keys) -> Self {
        let threshold = Threshold::at(0);
        Worker { tree, threshold, sketch: Sketch::default(), find: None, plays: PlayLabels::new(like) }
    }

    pub(super) fn walk(&mut self, iteration: &Iteration) {
        self.threshold = Threshold::at(iteration.bound);
        match self.walk_share(iteration) {
            Ok(()) => self.poll(iteration),
            Err(stopped) => iteration.pause(Pause::Stopped(stopped)),
        }
    }

    fn walk_share(&mut self, iteration: &Iteration) -> Result<(), Stopped> {
        let Iteration { split, budget, .. } = *iteration;
        let poll_moves = budget.tuning().searches.ida_star_poll_moves;
        let mut depth = 0;
        let mut met = 0;
        let mut ticket = None;
        self.tree.restart();
        loop {
            if depth == split {
                if ticket.is_none_or(|ticket| ticket < met) {
                    ticket = Some(iteration.tickets.fetch_add(1, Relaxed));
                }
                met += 1;
            }
            // What lies above the split comes after the subtrees that have been met.
            let rank = 2 * met - u64::from(depth >= split);
            if depth == split && ticket != Some(met - 1) {
                self.tree.ascend();
                depth -= 1;
            } else {
                self.sketch.visit(self.tree.hash());
                match self.tree.enter(&mut self.threshold) {
                    Ok(None) => {}
                    Ok(Some(total)) if iteration.takes_all && total == iteration.bound => {
                        self.threshold.moves += depth as u64;
                        self.tree.label(&mut self.plays, budget)?;
                    }
                    Ok(Some(total)) => return self.end(iteration, rank, total, false),
                    Err(Fault::Stopped(stopped)) => return Err(stopped),
                    Err(_) => return self.end(iteration, rank, self.tree.cost(), true),
                }
            }
            if self.threshold.moves >= poll_moves {
                self.poll(iteration);
                if iteration.pause.get().is_some() || rank > iteration.cutoff.load(Relaxed) {
                    return Ok(());
                }
            }
            if !advance(&mut self.tree, &mut depth, &mut self.threshold) {
                return Ok(());
            }
        }
    }

    #[cold]
    fn end(&mut self, iteration: &Iteration, rank: u64, total: u64, is_fault: bool) -> Result<(), Stopped> {
        iteration.cutoff.fetch_min(rank, Relaxed);
        let mut labels = PlayLabels::new(&self.plays.set.keys);
        self.tree.label(&mut labels, iteration.budget)?;
        self.find = Some(Find { rank, total, is_fault, labels });
        Ok(())
    }

    #[cold]
    fn poll(&mut self, iteration: &Iteration) {
        let budget = iteration.budget;
        let moves = std::mem::take(&mut self.threshold.moves);
        let moves = iteration.moves.fetch_add(moves, Relaxed) + moves;
        let visits = std::mem::take(&mut self.sketch.visits);
        let mut all = iteration.sketch.lock().unwrap_or_else(PoisonError::into_inner);
        let positions = iteration.positions.fetch_add(visits, Relaxed) + visits;
        budget.note(positions as usize, Some(iteration.bound.into()));
        all.take_in(&self.sketch, visits);
        let repeats =
            all.visits >= FEWEST_VISITS && all.visits as f64 > iteration.most_visits * all.distinct();
        drop(all);
        if let Err(stopped) = budget.check() {
            iteration.pause(Pause::Stopped(stopped));
        } else if repeats {
            iteration.pause(Pause::Repeats);
        } else if moves >= iteration.most_moves {
            iteration.pause(Pause::Moves);
        }
    }
}
