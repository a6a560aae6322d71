//! Dijkstra's method (1959), and A* where there is an estimate (Hart, Nilsson and Raphael, 1968). No move may improve the score.
//!
//! Every position that could still tie with the best play is expanded, and one that is reached again
//! with a better score is expanded again. So each position on a best play ends up with its true
//! score and all its best arrivals, even if the estimate is not consistent. If only the score is wanted,
//! ties do not matter, and the search ends at the first play that nothing can beat.
//!
//! Where few positions share a priority, each would wait for memory on its own. So the next few are
//! expanded together, and their moves are followed only while no new position comes before them.

use bestplay_base::aim::Aim;
use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::plays::{Builder, End, Graph};
use bestplay_base::work::Work;

use super::{Found, Keep, Searched};
use crate::expansion::{Expanded, LONE_ROUND, MoveLists, Offer};
use crate::game::sealed::Integer;
use crate::numbering::Numbering;
use crate::space::{Halt, Space};
use crate::stores::{Keys, RadixHeap, prefetch};

/// The positions of different priorities that are expanded together.
const MOST_AHEAD: usize = 64;

#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
struct Reached<P> {
    score: P,
    is_expanded: bool,
}

/// A search that can pause.
pub(crate) struct Frontier<'a, S: Space> {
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
    /// A position where a move fails, with the way there. No move is free, so that matters only if the position is
    /// nearer than the best score.
    failed: Option<(S::Points, Vec<u32>)>,
}

impl<'a, S: Space> Frontier<'a, S> {
    pub(crate) fn new(
        space: &'a S,
        keep: Keep,
        has_estimate: bool,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Halt> {
        let mut frontier = Frontier {
            space,
            budget,
            scratch: space.scratch(),
            aim: space.properties().aim,
            has_estimate,
            // The estimate is checked along the best plays.
            arrivals: (keep != Keep::Score || has_estimate).then(Builder::default),
            numbering: Numbering::from_start(space, budget)?,
            reached: vec![Reached { score: S::Points::NOTHING, is_expanded: false }],
            queue: RadixHeap::new(),
            best: None,
            ends: Vec::new(),
            has_overflowed: false,
            failed: None,
        };
        if let Some(arrivals) = &mut frontier.arrivals {
            arrivals.node(budget)?;
        }
        frontier.enqueue(0)?;
        Ok(frontier)
    }

    /// The answer, once the search has run to its end.
    pub(crate) fn found(mut self) -> Searched<S::Points> {
        self.budget.note_total(self.reached.len());
        if let Some((score, route)) = self.failed.take()
            && self.best != Some(score)
        {
            return Err(Halt::Fault(route));
        }
        match self.best {
            Some(best) => Ok(Some(Found { best, graph: self.graph(best)?, count: None })),
            None if self.has_overflowed => Err(Halt::Overflow),
            None => Ok(None),
        }
    }

    /// Returns whether it has come to its end. If not, it has paused, since the budget has spent `pause_at`.
    pub(crate) fn run(&mut self, pause_at: Work) -> Result<bool, Halt> {
        let mut lists = MoveLists::new(self.space, self.budget);
        let mut first = Vec::new();
        let mut ahead = MOST_AHEAD;
        let look_ahead_from = self.budget.tuning().searches.look_ahead_from;
        while self.budget.spent() <= pause_at {
            let is_large = self.reached.len() >= look_ahead_from;
            self.queue.pop_first(if is_large { ahead } else { 0 }, &mut first, self.budget)?;
            match first[..] {
                [(least, _), ..] if !self.is_beaten(least) => {
                    self.budget.note(self.reached.len(), Some(least.magnitude()))
                }
                _ => return Ok(true),
            }
            for &(_, at) in first.iter().take(MOST_AHEAD) {
                prefetch(self.reached.as_ptr().wrapping_add(at as usize).cast());
                prefetch(self.numbering.keys.address(at as usize));
            }
            first.retain(|&(_, at)| !self.reached[at as usize].is_expanded);
            let rest = &first[self.visit(&first, &mut lists, pause_at)?..];
            ahead = if rest.is_empty() { MOST_AHEAD.min(ahead + 1) } else { ahead / 2 };
            for &(priority, at) in rest {
                self.queue.push(priority, at, self.budget)?;
            }
        }
        Ok(false)
    }

    fn is_beaten(&self, priority: S::Points) -> bool {
        let needs_ties = self.arrivals.is_some();
        self.best.is_some_and(|best| self.aim.prefers(best, priority) || best == priority && !needs_ties)
            || self.failed.as_ref().is_some_and(|&(score, _)| self.aim.prefers(score, priority))
    }

    /// Follows the moves of positions, for as long as they are next in turn. Returns how many were.
    fn visit(
        &mut self,
        positions: &[(S::Points, u32)],
        lists: &mut MoveLists<S>,
        pause_at: Work,
    ) -> Result<usize, Halt> {
        let mut done = 0;
        while done < positions.len() {
            self.budget.note_total(self.reached.len());
            if self.budget.spent() > pause_at {
                break;
            }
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
                    Expanded::Over => self.end(score, from, None)?,
                    Expanded::Fault => self.fail(score, from)?,
                    Expanded::Moves(offers) => {
                        for offer in offers {
                            self.follow(from, score, offer)?;
                        }
                    }
                }
            }
        }
        Ok(done)
    }

    /// The goal or a move fails at the position `at`.
    #[cold]
    fn fail(&mut self, score: S::Points, at: u32) -> Result<(), Halt> {
        let route = self.route_to(at);
        if let Err(fault) = self.space.is_over(self.numbering.keys.get(at as usize), &mut self.scratch) {
            return Err(Halt::after(fault, route));
        }
        if self.space.properties().least_cost == 0 {
            return Err(Halt::Fault(route));
        }
        if self.failed.as_ref().is_none_or(|&(nearest, _)| self.aim.prefers(score, nearest)) {
            self.failed = Some((score, route));
        }
        Ok(())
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
            Err(fault) => Err(Halt::after(fault, self.route_to(at))),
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

    /// A goal that was reached within the best score and never expanded was held back by an estimate above 0.
    fn seek_passed_goal(&mut self, best: S::Points) -> Result<(), Halt> {
        for (at, &Reached { score, is_expanded }) in self.reached.iter().enumerate() {
            if !is_expanded && !self.aim.prefers(best, score) {
                let is_over = self.space.is_over(self.numbering.keys.get(at), &mut self.scratch);
                if is_over.map_err(|fault| Halt::after(fault, self.route_to(at as u32)))? {
                    return Err(Halt::HighEstimate(self.route_to(at as u32)));
                }
            }
        }
        Ok(())
    }

    fn graph(mut self, best: S::Points) -> Result<Option<Graph>, Halt> {
        if self.has_estimate
            && let Some(arrivals) = &self.arrivals
        {
            for at in arrivals.leading_to(&self.ends, self.budget)? {
                let score = self.reached[at as usize].score;
                if score.plus(self.estimate(at)?).is_none_or(|bound| self.aim.prefers(best, bound)) {
                    return Err(Halt::HighEstimate(self.route_to(at)));
                }
            }
            self.seek_passed_goal(best)?;
        }
        drop((self.numbering, self.reached, self.queue));
        Ok(self.arrivals.map(|arrivals| arrivals.finish_at(&self.ends, self.budget)).transpose()?)
    }
}
