//! Dijkstra's method, and A* where there is an estimate. No move may improve the score.
//!
//! Every position that could still tie with the best play is expanded, and one that is reached again
//! with a better score is expanded again. So each position on a best play ends up with its true
//! score and all its best arrivals, even if the estimate is not consistent. If only the score is wanted,
//! ties do not matter, and the search ends at the first play that nothing can beat.
//!
//! Where few positions share a priority, each would wait for memory on its own. So the next few are
//! expanded together, and their moves are followed only while no new position comes before them.

use super::{Attempt, Found, Keep, Searched};
use crate::base::budget::{Budget, Stopped};
use crate::engine::expansion::{LONE_ROUND, MoveLists, Offer, Outcome};
use crate::engine::game::Aim;
use crate::engine::game::sealed::Integer;
use crate::engine::numbering::Numbering;
use crate::engine::plays::{Builder, End, Graph};
use crate::engine::space::{Fault, Halt, Space};
use crate::engine::stores::{Keys, RadixHeap, prefetch};

/// The positions of different priorities that are expanded together.
const MOST_AHEAD: usize = 64;
/// A smaller search stays in the cache, and gains nothing by that.
const AHEAD_FROM: usize = if cfg!(test) { 4 } else { 4096 };

#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
struct Reached<P> {
    score: P,
    is_expanded: bool,
}

struct Frontier<'a, S: Space> {
    space: &'a S,
    budget: &'a Budget<'a>,
    scratch: S::Scratch,
    aim: Aim,
    has_estimate: bool,
    numbering: Numbering<S>,
    reached: Vec<Reached<S::Points>>,
    /// If plays are wanted, a node for each position, with the moves that reach it with its best known score.
    arrivals: Option<Builder>,
    queue: RadixHeap<S::Points>,
    best: Option<S::Points>,
    /// The ends of plays that score `best`.
    ends: Vec<End>,
    has_overflowed: bool,
}

pub(super) fn dijkstra<S: Space>(space: &S, keep: Keep, budget: &Budget) -> Result<Attempt<S::Points>, Halt> {
    search(space, keep, false, budget).map(Attempt::Done)
}

pub(super) fn a_star<S: Space>(space: &S, keep: Keep, budget: &Budget) -> Result<Attempt<S::Points>, Halt> {
    search(space, keep, true, budget).map(Attempt::Done)
}

fn search<S: Space>(space: &S, keep: Keep, has_estimate: bool, budget: &Budget) -> Searched<S> {
    let traits = space.traits();
    let mut frontier = Frontier {
        space,
        budget,
        scratch: space.scratch(),
        aim: traits.aim,
        has_estimate,
        // The estimate is checked along the best plays.
        arrivals: (keep != Keep::Score || has_estimate).then(Builder::default),
        numbering: Numbering::from_start(space, budget)?,
        reached: vec![Reached { score: S::Points::NOTHING, is_expanded: false }],
        queue: RadixHeap::new(),
        best: None,
        ends: Vec::new(),
        has_overflowed: false,
    };
    if let Some(arrivals) = &mut frontier.arrivals {
        arrivals.node(budget)?;
    }
    frontier.enqueue(0)?;
    frontier.run()?;
    budget.note_total(frontier.reached.len());
    match frontier.best {
        Some(best) => Ok(Some(Found { best, graph: frontier.graph(best)?, count: None })),
        None if frontier.has_overflowed => Err(Halt::Overflow),
        None => Ok(None),
    }
}

impl<S: Space> Frontier<'_, S> {
    fn run(&mut self) -> Result<(), Halt> {
        let mut lists = MoveLists::new(self.space, self.budget);
        let mut first = Vec::new();
        let mut ahead = MOST_AHEAD;
        loop {
            let is_large = self.reached.len() >= AHEAD_FROM;
            self.queue.pop_first(if is_large { ahead } else { 0 }, &mut first, self.budget)?;
            match first[..] {
                [(priority, _), ..] if !self.is_beaten(priority) => {}
                _ => return Ok(()),
            }
            for &(_, at) in first.iter().take(MOST_AHEAD) {
                prefetch(self.reached.as_ptr().wrapping_add(at as usize).cast());
                prefetch(self.numbering.keys.address(at as usize));
            }
            first.retain(|&(_, at)| !self.reached[at as usize].is_expanded);
            let rest = &first[self.visit(&first, &mut lists)?..];
            ahead = if rest.is_empty() { MOST_AHEAD.min(ahead + 1) } else { ahead / 2 };
            for &(priority, at) in rest {
                self.queue.push(priority, at, self.budget)?;
            }
        }
    }

    fn is_beaten(&self, priority: S::Points) -> bool {
        let needs_ties = self.arrivals.is_some();
        self.best.is_some_and(|best| self.aim.prefers(best, priority) || best == priority && !needs_ties)
    }

    /// Follows the moves of positions, for as long as they are next in turn. Returns how many were.
    fn visit(&mut self, positions: &[(S::Points, u32)], lists: &mut MoveLists<S>) -> Result<usize, Halt> {
        let mut done = 0;
        while let [(least, _), ..] = positions[done..] {
            self.budget.note(self.reached.len(), least.widened().filter(|_| self.aim == Aim::Least));
            let waiting = &positions[done..];
            let keys = &self.numbering.keys;
            let round = &waiting[..lists.fill(waiting.len(), |at| keys.get(waiting[at].1 as usize))?];
            if (2..=LONE_ROUND).contains(&round.len()) {
                self.numbering.prefetch(self.space, lists.targets(), &self.reached);
            }
            for (&(priority, from), outcome) in round.iter().zip(lists.outcomes()) {
                if self.queue.has_sooner(priority) || self.is_beaten(priority) {
                    return Ok(done);
                }
                done += 1;
                let Reached { score, is_expanded } = self.reached[from as usize];
                self.reached[from as usize].is_expanded = true;
                match outcome {
                    _ if is_expanded => {}
                    Outcome::Over => self.end(score, from, None)?,
                    Outcome::Fault => return Err(Halt::Fault(self.route_to(from))),
                    Outcome::Moves(offers) => {
                        for offer in offers {
                            self.follow(from, score, offer)?;
                        }
                    }
                }
            }
        }
        Ok(done)
    }

    #[inline]
    fn follow(&mut self, from: u32, score: S::Points, offer: Offer<S>) -> Result<(), Halt> {
        // A score too large to hold is worse than any that is found.
        let Some(score) = score.plus(offer.points) else {
            self.has_overflowed = true;
            return Ok(());
        };
        if self.is_beaten(score) {
            return Ok(());
        }
        let Some((key, hash)) = offer.next else {
            return Ok(self.end(score, from, Some(offer.number))?);
        };
        let (to, is_new) = self.numbering.add(self.space, key, hash, self.budget)?;
        let fresh = Reached { score, is_expanded: false };
        if is_new {
            self.budget.push(&mut self.reached, fresh)?;
        }
        let known = self.reached[to as usize].score;
        let is_better = is_new || self.aim.prefers(score, known);
        if is_better {
            self.reached[to as usize] = fresh;
        }
        if let Some(arrivals) = &mut self.arrivals {
            if is_new {
                arrivals.node(self.budget)?;
            } else if is_better {
                arrivals.unlink(to);
            }
            if is_better || score == known {
                arrivals.link(from, offer.number, to, self.budget)?;
            }
        }
        if is_better { self.enqueue(to) } else { Ok(()) }
    }

    #[inline]
    fn enqueue(&mut self, at: u32) -> Result<(), Halt> {
        let score = self.reached[at as usize].score;
        // If the sum is too large to hold, the largest value is still a lower bound.
        let priority = score.plus(self.estimate(at)?).unwrap_or(S::Points::MOST);
        Ok(self.queue.push(priority, at, self.budget)?)
    }

    #[inline]
    fn estimate(&mut self, at: u32) -> Result<S::Points, Halt> {
        if !self.has_estimate {
            return Ok(S::Points::NOTHING);
        }
        match self.space.estimate(self.numbering.keys.get(at as usize), &mut self.scratch) {
            Ok(estimate) => Ok(estimate.max(S::Points::NOTHING)),
            Err(Fault::Stopped(stopped)) => Err(Halt::Stopped(stopped)),
            Err(_) => Err(Halt::Fault(self.route_to(at))),
        }
    }

    fn end(&mut self, score: S::Points, at: u32, by: Option<u32>) -> Result<(), Stopped> {
        if self.best.is_none_or(|best| self.aim.prefers(score, best)) {
            self.best = Some(score);
            self.ends.clear();
        }
        if self.best == Some(score) {
            self.budget.push(&mut self.ends, End { at, by })?;
        }
        Ok(())
    }

    fn route_to(&self, at: u32) -> Vec<u32> {
        self.arrivals.as_ref().map_or_else(Vec::new, |arrivals| arrivals.route_to(at))
    }

    fn graph(mut self, best: S::Points) -> Result<Option<Graph>, Halt> {
        if let Some(arrivals) = self.arrivals.as_ref().filter(|_| self.has_estimate) {
            for at in arrivals.leading_to(&self.ends, self.budget)? {
                let score = self.reached[at as usize].score;
                if score.plus(self.estimate(at)?).is_none_or(|bound| self.aim.prefers(best, bound)) {
                    return Err(Halt::HighEstimate(self.route_to(at)));
                }
            }
        }
        drop((self.numbering, self.reached, self.queue));
        Ok(self.arrivals.map(|arrivals| arrivals.finish_at(&self.ends, self.budget)).transpose()?)
    }
}
