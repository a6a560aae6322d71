//! Finds the best plays in a finished search that kept only its positions, level by level.
//!
//! Going back from the last level, a position is on a best play if one of its moves reaches a marked
//! position with that position's score. Few are, so most moves are dismissed by one bit of a filter.
//! The search itself then needs no parents, no reverse moves and no large numbers.

use std::borrow::Borrow;
use std::ops::Range;

use super::marks::Marks;
use crate::game::sealed::Integer;
use crate::search::budget::{Budget, Stopped};
use crate::search::graph::{Builder, Graph};
use crate::search::space::{Fault, Key, Space};
use crate::search::store::Keys;
use crate::search::workers::{Apart, Workers, part, pieces};

/// Where the plays that are looked for end.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ends<P> {
    Scoring(P),
    /// At the positions where the rules fail.
    Faults,
}

/// Something found at a position.
#[derive(Clone, Copy)]
enum Hit {
    IsEnd,
    /// The move with this number ends a best play.
    Finishes(u32),
    /// The move with this number leads to this node.
    Leads(u32, u32),
}

pub(super) struct Trace<'a, S: Space> {
    space: &'a S,
    budget: &'a Budget<'a>,
    ends: Ends<S::Points>,
    /// Every move leads to the very next level, so older marks can go.
    is_stepwise: bool,
    marks: Marks<S>,
    builder: Builder,
    last_node: u32,
    first_marked: Option<usize>,
    workers: Workers,
    scans: Vec<Apart<Scan<S>>>,
    rounds: usize,
}

struct Scan<S: Space> {
    scratch: S::Scratch,
    hits: Vec<(usize, Hit)>,
    stopped: Result<(), Stopped>,
}

impl<'a, S: Space> Trace<'a, S> {
    pub(super) fn new(
        space: &'a S,
        ends: Ends<S::Points>,
        is_stepwise: bool,
        budget: &'a Budget<'a>,
    ) -> Self {
        let marks = Marks::new(space.start().empty());
        let (builder, workers) = (Builder::default(), Workers::new(budget));
        Trace {
            space,
            budget,
            ends,
            is_stepwise,
            marks,
            builder,
            last_node: 0,
            first_marked: None,
            workers,
            scans: Vec::new(),
            rounds: 0,
        }
    }

    /// Takes some parts of the level before those taken so far, in order. `may_end` says whether any of it can be an end.
    pub(super) fn level(
        &mut self,
        keys: &S::Keys,
        parts: &[Range<usize>],
        score: impl Fn(usize) -> S::Points + Sync,
        may_end: bool,
    ) -> Result<(), Stopped> {
        self.scan(keys, parts, &score, may_end, true)
    }

    /// Takes the last level of a search that did not expand it.
    pub(super) fn last_level(
        &mut self,
        keys: &S::Keys,
        range: Range<usize>,
        score: S::Points,
    ) -> Result<(), Stopped> {
        self.scan(keys, &[range], &|_| score, true, self.ends == Ends::Faults)
    }

    /// The first position of the latest level that is on a best play.
    pub(super) fn first_marked(&self) -> Option<usize> {
        self.first_marked
    }

    /// The positions on best plays that the next level to be taken can lead to.
    pub(super) fn marked(&self) -> &S::Keys {
        &self.marks.keys
    }

    /// The first level taken last holds only the start.
    pub(super) fn finish(mut self) -> Result<Graph, Stopped> {
        // A search that forgot its first levels has no way to show.
        if self.marks.keys.len() == 0 {
            self.builder = Builder::default();
            self.last_node = self.builder.node(self.budget)?;
        }
        self.builder.finish(self.last_node, self.budget)
    }

    fn scan(
        &mut self,
        keys: &S::Keys,
        parts: &[Range<usize>],
        score: &(impl Fn(usize) -> S::Points + Sync),
        may_end: bool,
        expands: bool,
    ) -> Result<(), Stopped> {
        let Trace { space, budget, ends, ref marks, .. } = *self;
        let positions = parts.iter().map(Range::len).sum();
        let used = self.workers.wanted_for(positions);
        while self.scans.len() < used {
            self.scans.push(Apart(Scan { scratch: space.scratch(), hits: Vec::new(), stopped: Ok(()) }));
        }
        let sieve = if expands && !may_end { marks.sieve(positions) } else { None };
        self.workers.each(&mut self.scans[..used], |index, Apart(scan)| {
            scan.hits.clear();
            let own = among(parts, part(&(0..positions), index, used));
            scan.stopped = own.flat_map(|part| pieces(part, 1024)).try_for_each(|piece| {
                let mut faulted = false;
                let mut rest = piece.clone();
                loop {
                    // Tight loops skip the many positions where there is nothing to find.
                    match &sieve {
                        Some(sieve) => {
                            rest.start += sieve.misses(space, keys, rest.clone(), &mut scan.scratch)
                        }
                        None if !expands => {
                            let goes_on =
                                |key: &&Key<S>| matches!(space.is_over(key, &mut scan.scratch), Ok(false));
                            rest.start += keys.run(rest.clone()).take_while(goes_on).count();
                        }
                        None => {}
                    }
                    let Some(at) = rest.next() else { break };
                    let key = keys.get(at);
                    let before = scan.hits.len();
                    if scan.position(space, marks, ends, (at, key, score(at)), may_end, expands).is_err() {
                        scan.hits.truncate(before);
                        scan.hits.extend((ends == Ends::Faults).then_some((at, Hit::IsEnd)));
                        faulted = true;
                    }
                }
                // A fault may be the rules running out of time.
                if faulted || piece.len() >= 256 { budget.check() } else { Ok(()) }
            });
        });
        self.scans[..used].iter().try_for_each(|scan| scan.0.stopped)?;
        self.rounds += 32;
        budget.pace(self.rounds - 1)?;

        if self.is_stepwise {
            self.marks.clear();
        }
        let known = self.marks.keys.len();
        self.first_marked = self.scans[..used].iter().find_map(|scan| scan.0.hits.first()).map(|hit| hit.0);
        for hits in self.scans[..used].iter().flat_map(|scan| scan.0.hits.chunk_by(|a, b| a.0 == b.0)) {
            let (at, node) = (hits[0].0, self.builder.node(budget)?);
            for (_, hit) in hits {
                match *hit {
                    Hit::IsEnd => {}
                    Hit::Leads(number, to) => self.builder.link(node, number, to, budget)?,
                    Hit::Finishes(number) => {
                        let end = self.builder.node(budget)?;
                        self.builder.link(node, number, end, budget)?;
                    }
                }
            }
            self.marks.add(keys.get(at), score(at), node, budget)?;
            self.last_node = node;
        }
        self.marks.refresh_filter(known, budget)
    }
}

/// What lies in the places `wanted`, if `parts` are laid end to end.
fn among(parts: &[Range<usize>], wanted: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    parts.iter().scan(0, move |before: &mut usize, part| {
        let at = |place: usize| part.start + place.saturating_sub(*before).min(part.len());
        let shared = at(wanted.start)..at(wanted.end);
        *before += part.len();
        Some(shared)
    })
}

impl<S: Space> Scan<S> {
    #[inline(always)]
    fn position(
        &mut self,
        space: &S,
        marks: &Marks<S>,
        ends: Ends<S::Points>,
        (at, key, score): (usize, &Key<S>, S::Points),
        may_end: bool,
        expands: bool,
    ) -> Result<(), Fault> {
        if may_end && space.is_over(key, &mut self.scratch)? {
            self.hits.extend((ends == Ends::Scoring(score)).then_some((at, Hit::IsEnd)));
            return Ok(());
        }
        if !expands {
            return Ok(());
        }
        let hits = &mut self.hits;
        space.expand(
            key,
            &mut self.scratch,
            #[inline(always)]
            |number, next, points| match next {
                Some(next) => {
                    if let Some((known, node)) = marks.find(next.borrow())
                        && Some(known) == score.plus(points)
                    {
                        hits.push((at, Hit::Leads(number, node)));
                    }
                }
                None if score.plus(points).map(Ends::Scoring) == Some(ends) => {
                    hits.push((at, Hit::Finishes(number)))
                }
                None => {}
            },
        )
    }
}
