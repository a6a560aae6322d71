//! One thread's look through part of a level, for the positions that are on best plays.

use std::borrow::Borrow;
use std::ops::Range;

use bestplay_base::budget::Budget;
use bestplay_base::fault::Fault;

use super::marks::{Marks, Sieve};
use crate::expansion::Buffer;
use crate::game::sealed::Integer;
use crate::space::Space;
use crate::stores::Keys;

/// A thread keeps room for this many hits from one level to the next.
const KEPT_HITS: usize = 1 << 17;

/// Where the plays that are looked for end.
#[derive(Clone, Copy, PartialEq)]
pub enum Ends<P> {
    Scoring(P),
    /// At the positions where the rules fail.
    Faults,
}

/// Something found at a position.
#[derive(Clone, Copy)]
pub(super) enum Hit {
    IsEnd,
    /// The move with this number ends a best play.
    Finishes(u32),
    /// The move with this number leads to this node.
    Leads(u32, u32),
}

/// What is looked for, and where.
pub(super) struct Level<'a, S: Space> {
    pub(super) space: &'a S,
    pub(super) budget: &'a Budget<'a>,
    pub(super) keys: &'a S::Keys,
    pub(super) marks: &'a Marks<S>,
    pub(super) sieve: Option<Sieve>,
    pub(super) ends: Ends<S::Points>,
    pub(super) may_end: bool,
    pub(super) expands: bool,
    /// All the hits of a position, or only its first.
    pub(super) wants_all: bool,
}

/// Positions, in order, each with something that was found there.
pub(super) struct Hits(pub(super) Vec<(usize, Hit)>);

impl<S> Buffer<S> for Hits {
    fn new(_: &S) -> Hits {
        Hits(Vec::new())
    }
}

impl Hits {
    pub(super) fn clear(&mut self) {
        self.0.clear();
        // Otherwise each thread would keep room for the most that it ever found.
        if self.0.capacity() > KEPT_HITS {
            self.0 = Vec::new();
        }
    }
}

impl<S: Space> Level<'_, S> {
    /// Adds the hits of the positions in `range`. A fault of the rules is a hit or nothing, and never returned.
    pub(super) fn scan(
        &self,
        mut range: Range<usize>,
        score: &impl Fn(usize) -> S::Points,
        scratch: &mut S::Scratch,
        hits: &mut Vec<(usize, Hit)>,
    ) -> Result<(), Fault> {
        let Level { space, budget, keys, .. } = *self;
        loop {
            // Tight loops skip the many positions where there is nothing to find.
            match &self.sieve {
                Some(sieve) => range.start += sieve.misses(space, keys, range.clone(), scratch)?,
                None if !self.expands => {
                    for key in keys.run(range.clone()) {
                        match space.is_over(key, scratch) {
                            Ok(false) => range.start += 1,
                            Ok(true) | Err(Fault::Rules) => break,
                            Err(fault) => return Err(fault),
                        }
                    }
                }
                None => {}
            }
            let Some(at) = range.next() else { return Ok(()) };
            let before = hits.len();
            match self.position(at, score(at), scratch, hits) {
                Err(Fault::Rules) => {
                    hits.truncate(before);
                    if self.ends == Ends::Faults {
                        budget.push(hits, (at, Hit::IsEnd))?;
                    }
                }
                scanned => scanned?,
            }
        }
    }

    #[inline(always)]
    fn position(
        &self,
        at: usize,
        score: S::Points,
        scratch: &mut S::Scratch,
        hits: &mut Vec<(usize, Hit)>,
    ) -> Result<(), Fault> {
        let Level { space, budget, keys, marks, ends, wants_all, .. } = *self;
        let key = keys.get(at);
        if self.may_end && space.is_over(key, scratch)? {
            if ends == Ends::Scoring(score) {
                budget.push(hits, (at, Hit::IsEnd))?;
            }
            return Ok(());
        }
        if !self.expands {
            return Ok(());
        }
        let mut stopped = None;
        let mut record = |hit| {
            if stopped.is_none()
                && let Err(limit) = budget.push(hits, (at, hit))
            {
                stopped = Some(limit);
            }
        };
        let mut has_enough = false;
        let expanded = space.expand(
            key,
            scratch,
            #[inline(always)]
            |number, next, points| match next {
                _ if has_enough => {}
                Some(next) => {
                    if let Some((known, node)) = marks.find(next.borrow())
                        && Some(known) == score.plus(points)
                    {
                        record(Hit::Leads(number, node));
                        has_enough = !wants_all;
                    }
                }
                None if score.plus(points).map(Ends::Scoring) == Some(ends) => {
                    record(Hit::Finishes(number));
                    has_enough = !wants_all;
                }
                None => {}
            },
        );
        stopped.map_or(expanded, |stopped| Err(stopped.into()))
    }
}
