//! One pass through the stages, which can pause after each.
//!
//! Without stages of its own, a position's stage is the number of moves that led to it. That is right
//! for any game without cycles, but wasteful if positions turn up in many stages. So a sample of
//! them is remembered, and the guess is given up when one comes again.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::fault::Fault;
use bestplay_base::stages::Stages;
use bestplay_base::tallies::{Tallies, Ways};

use super::history::History;
use super::stage::{Counts, Stage};
use crate::expansion::{Expanded, LONE_ROUND, MoveLists};
use crate::game::sealed::Integer;
use crate::methods::{Found, Keep, Request};
use crate::space::{Halt, Key, Properties, Space};
use crate::stores::{KeySet, Keys, hash};
use crate::traceback::Ends;

/// In a large stage, the slots for the moves of a position are fetched so many positions early.
const PREFETCHED: usize = 8;

pub(super) enum Swept {
    Partly,
    Wholly,
    Unfit(&'static str),
}

pub(super) struct Sweep<'a, S: Space> {
    keep: Keep,
    history: History<S>,
    future: Future<'a, S>,
    sample: KeySet<S::Keys>,
    /// The positions and the stages that are done.
    pub(super) positions: usize,
    stages: u64,
    first_stage: u64,
    last_stage: u64,
}

/// The stages that are still being reached.
struct Future<'a, S: Space> {
    space: &'a S,
    budget: &'a Budget<'a>,
    properties: Properties,
    /// The number of the stage that is being expanded.
    stage: u64,
    next: Stage<S>,
    later: BTreeMap<u64, Stage<S>>,
    /// An empty stage, whose memory can be used again.
    spare: Option<Stage<S>>,
    best: Option<S::Points>,
    counts: Option<Counts>,
    /// If no move improves the score, those that bring it further from 0 than a known play are dropped.
    bound: u128,
    /// A position of this stage is over.
    has_ended: bool,
    has_overflowed: bool,
    stopped: Option<Stopped>,
}

impl<'a, S: Space> Sweep<'a, S> {
    pub(super) fn new(space: &'a S, request: &Request, budget: &'a Budget<'a>) -> Result<Self, Stopped> {
        let properties = space.properties();
        let start = space.start();
        let stage = space.stage(start.get(0));
        let mut next = Stage::new(space, request.count.map(Tallies::new));
        let counts = next.ways.as_ref().map(|ways| Counts::new(ways, budget)).transpose()?;
        let one = counts.as_ref().map(|counts| &counts.here);
        next.reach(space, start.get(0), S::Points::NOTHING, one, properties.aim, budget)?;
        let future = Future {
            space,
            budget,
            properties,
            stage,
            next,
            later: BTreeMap::new(),
            spare: None,
            best: None,
            counts,
            bound: u128::MAX,
            has_ended: false,
            has_overflowed: false,
            stopped: None,
        };
        Ok(Sweep {
            keep: request.keep,
            history: History::new(start.empty()),
            future,
            sample: KeySet::like(&start),
            positions: 0,
            stages: 0,
            first_stage: stage,
            last_stage: space.last_stage(),
        })
    }

    /// The positions of the next stage.
    pub(super) fn width(&self) -> usize {
        self.future.next.scores.len()
    }

    /// A guess, by the width of the next stage and the gaps between those so far.
    pub(super) fn positions_ahead(&self) -> usize {
        let numbers_left = (self.last_stage - self.future.stage) as f64;
        let gap = ((self.future.stage - self.first_stage) as f64 + 1.0) / (self.stages as f64 + 1.0);
        (self.width() as f64 * (1.0 + numbers_left / gap)) as usize
    }

    pub(super) fn has_play(&self) -> bool {
        self.future.best.is_some()
    }

    /// Expands the next stage.
    pub(super) fn step(&mut self, lists: &mut MoveLists<S>) -> Result<Swept, Halt> {
        let Future { space, budget, properties, .. } = self.future;
        let mut range = self.history.take(&mut self.future.next, self.keep, budget)?;
        if let (Some(counts), Some(ways)) = (&mut self.future.counts, &mut self.future.next.ways) {
            counts.take(ways);
        }
        if properties.stages == Stages::Unknown && self.comes_again(range.clone(), lists.scratch())? {
            return Ok(Swept::Unfit("a position comes again in a later stage"));
        }
        self.future.open_next(range.len())?;
        while !range.is_empty() {
            let keys = &self.history.keys;
            let shared = lists.fill_if_shared(range.len(), |at| keys.get(range.start + at))?;
            let size = if shared > 0 { shared } else { range.len().min(LONE_ROUND) };
            let round = range.start..range.start + size;
            let followed = match shared {
                0 => self.future.expand(&self.history, round.clone(), lists.scratch()),
                _ => self.future.follow_lists(&self.history.scores[round.clone()], lists),
            };
            match followed {
                Err(Fault::Stopped(stopped)) => return Err(stopped.into()),
                // A cycle or a worse play may be what overflowed, and no best play may come near the
                // fault: the next method can tell.
                _ if self.future.has_overflowed => return Ok(Swept::Unfit("some score overflows")),
                Err(_) if !properties.may_improve => {
                    return Ok(Swept::Unfit("the rules fail at some position"));
                }
                Err(_) => {
                    let graph = self.history.graph(space, Ends::Faults, Keep::FirstPlay, budget)?;
                    return Err(Halt::Fault(graph.first_route().moves));
                }
                Ok(()) => {}
            }
            if let Some(Counts { here: Ways::Large(ways), .. }) = &self.future.counts {
                budget.spend_on_sums(2 * size, ways);
            }
            if self.positions / LONE_ROUND != (self.positions + size) / LONE_ROUND {
                budget.check()?;
            }
            self.positions += size;
            range.start = round.end;
        }
        if let Some(may_end) = self.history.may_end.last_mut() {
            *may_end = std::mem::take(&mut self.future.has_ended);
        }
        self.stages += 1;
        self.future.advance();
        Ok(if self.width() == 0 { Swept::Wholly } else { Swept::Partly })
    }

    /// The answer, once it is done.
    pub(super) fn found(self) -> Result<Option<Found<S::Points>>, Stopped> {
        let Future { space, budget, best, .. } = self.future;
        let Some(best) = best else { return Ok(None) };
        let graph = match self.keep {
            Keep::Score => None,
            keep => Some(self.history.graph(space, Ends::Scoring(best), keep, budget)?),
        };
        Ok(Some(Found { best, graph, count: self.future.counts.map(|counts| counts.best.count(0)) }))
    }

    /// Of the positions that have moves, samples one in 64 and the first of every stage, so that no cycle
    /// goes unnoticed.
    fn comes_again(&mut self, stage: Range<usize>, scratch: &mut S::Scratch) -> Result<bool, Stopped> {
        let Future { space, budget, .. } = self.future;
        let KeySet { keys: sampled, table } = &mut self.sample;
        let mut has_first = false;
        for key in self.history.keys.run(stage) {
            let hash = hash(key);
            if has_first && hash >> 40 & 63 != 0 {
                continue;
            }
            match space.is_over(key, scratch) {
                Ok(false) if !table.add(sampled, key, hash, budget)?.1 => return Ok(true),
                Ok(over) => has_first |= !over,
                Err(fault) => fault.check_limit()?,
            }
        }
        Ok(false)
    }
}

impl<S: Space> Future<'_, S> {
    /// Makes `next`, which is empty, the stage after this one. It is likely to be `expected` long.
    fn open_next(&mut self, expected: usize) -> Result<(), Stopped> {
        let reached = self.later.first_entry().filter(|first| *first.key() == self.stage + 1);
        match reached.map(|first| first.remove()) {
            Some(reached) => self.replace_next(reached),
            None => self.next.reset(expected, self.budget)?,
        }
        Ok(())
    }

    /// Goes on to the next stage that has been reached.
    fn advance(&mut self) {
        self.stage += 1;
        if self.next.scores.is_empty()
            && let Some((stage, reached)) = self.later.pop_first()
        {
            self.stage = stage;
            self.replace_next(reached);
        }
    }

    fn replace_next(&mut self, reached: Stage<S>) {
        self.spare = std::mem::replace(&mut self.next, reached).into_spare();
    }

    /// Follows the moves of some positions as they are offered.
    fn expand(
        &mut self,
        history: &History<S>,
        round: Range<usize>,
        scratch: &mut S::Scratch,
    ) -> Result<(), Fault> {
        let space = self.space;
        // One test of them all is cheaper than one of each.
        let may_end = match space.is_any_over(&history.keys, round.clone(), scratch) {
            Err(Fault::Rules) => true,
            any => any?,
        };
        for (key, &score) in history.keys.run(round.clone()).zip(&history.scores[round]) {
            self.come_to_next();
            if may_end && space.is_over(key, scratch)? {
                self.has_ended = true;
                self.end(score);
                continue;
            }
            space.expand(
                key,
                scratch,
                #[inline(always)]
                |_, next, points| self.follow(score, points, next.as_ref().map(Borrow::<Key<S>>::borrow)),
            )?;
            if let Some(stopped) = self.stopped {
                return Err(stopped.into());
            }
        }
        Ok(())
    }

    /// Follows the moves that all threads have listed for positions with these scores.
    fn follow_lists(&mut self, scores: &[S::Points], lists: &MoveLists<S>) -> Result<(), Fault> {
        let is_large = self.next.is_large;
        let mut ahead = lists.outcomes().skip(PREFETCHED);
        for (&score, outcome) in scores.iter().zip(lists.outcomes()) {
            if is_large && let Some(Expanded::Moves(offers)) = ahead.next() {
                for (key, _) in offers.filter_map(|offer| offer.next) {
                    self.next.prefetch(self.space, key);
                }
            }
            self.come_to_next();
            match outcome {
                Expanded::Fault => return Err(Fault::Rules),
                Expanded::Over => {
                    self.has_ended = true;
                    self.end(score);
                }
                Expanded::Moves(offers) => {
                    for offer in offers {
                        self.follow(score, offer.points, offer.next.map(|next| next.0));
                    }
                }
            }
            if let Some(stopped) = self.stopped {
                return Err(stopped.into());
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn follow(&mut self, score: S::Points, points: S::Points, next: Option<&Key<S>>) {
        let Future { space, budget, properties: Properties { aim, stages, may_improve, .. }, .. } = *self;
        let Some(score) = score.plus(points) else {
            self.has_overflowed = true;
            return;
        };
        if !may_improve && score.magnitude() > self.bound {
            return;
        }
        let Some(key) = next else { return self.end(score) };
        let stage = match stages {
            Stages::Rising if space.stage(key) != self.stage + 1 => {
                let entry = self.later.entry(space.stage(key));
                let new = || Stage::new(space, self.counts.as_ref().map(|counts| counts.best.empty()));
                entry.or_insert_with(|| self.spare.take().unwrap_or_else(new))
            }
            _ => &mut self.next,
        };
        if self.stopped.is_none()
            && let Err(stopped) =
                stage.reach(space, key, score, self.counts.as_ref().map(|it| &it.here), aim, budget)
        {
            self.stopped = Some(stopped);
        }
    }

    #[inline(always)]
    fn come_to_next(&mut self) {
        if let Some(counts) = &mut self.counts {
            counts.here = counts.stage.get(counts.next);
            counts.next += 1;
        }
    }

    /// A play ends with `score`. If no move improves the score, nothing worse can lead to a best play.
    #[inline]
    fn end(&mut self, score: S::Points) {
        let before = self.best;
        self.properties.aim.improve(&mut self.best, score);
        if let Some(Counts { here, best, .. }) = &mut self.counts
            && self.best == Some(score)
        {
            if before != self.best {
                best.reset(0);
            }
            best.add(0, here);
        }
        if !self.properties.may_improve {
            self.bound = self.bound.min(score.magnitude());
        }
    }
}
