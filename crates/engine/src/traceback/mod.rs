//! Finds the best plays in a finished search that kept only its positions, level by level.
//!
//! Going back from the last level, a position is on a best play if one of its moves reaches a marked
//! position with that position's score. Few are, so most moves are dismissed by one bit of a filter.
//! The search itself then needs no parents, no reverse moves and no large numbers.

mod marks;
mod scan;

use std::ops::Range;

use marks::Marks;
pub(super) use scan::Ends;
use scan::{Hit, Hits, Level};

use super::expansion::{Threads, Workers};
use super::space::Space;
use super::stores::{Keys, weight};
use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::plays::{Builder, Graph};

/// About what a position on a best play takes while its level is the latest, beside its key.
const MARK_BYTES: usize = 64;

pub(super) struct Traceback<'a, S: Space> {
    space: &'a S,
    budget: &'a Budget<'a>,
    ends: Ends<S::Points>,
    /// Every move leads to the very next level, so older marks can go.
    is_stepwise: bool,
    marks: Marks<S>,
    builder: Builder,
    /// In its place, if only the first play is wanted: the first hit of each node.
    first_hits: Option<Vec<Hit>>,
    /// The memory that it may take before it gives up, and whether it has.
    /// A limit needs it to be stepwise, and for the first play.
    pub(super) most_bytes: usize,
    pub(super) has_given_up: bool,
    last_node: u32,
    /// The first position of the latest level that is on a best play.
    pub(super) first_marked: Option<usize>,
    workers: Workers<'a, S, Hits>,
    offsets: Vec<usize>,
    rounds: usize,
}

impl<'a, S: Space> Traceback<'a, S> {
    pub(super) fn new(
        space: &'a S,
        ends: Ends<S::Points>,
        wants_all: bool,
        is_stepwise: bool,
        budget: &'a Budget<'a>,
    ) -> Self {
        Traceback {
            space,
            budget,
            ends,
            is_stepwise,
            marks: Marks::new(space.start().empty()),
            builder: Builder::default(),
            first_hits: (!wants_all).then(Vec::new),
            most_bytes: usize::MAX,
            has_given_up: false,
            last_node: 0,
            first_marked: None,
            workers: Workers::new(space, Threads::new(budget), budget),
            offsets: Vec::new(),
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

    /// The positions on best plays that the next level to be taken can lead to.
    pub(super) fn marked(&self) -> &S::Keys {
        &self.marks.keys
    }

    /// The first level taken last holds only the start.
    pub(super) fn finish(self) -> Result<Graph, Stopped> {
        let budget = self.budget;
        drop(self.workers);
        // A search that forgot its first levels has no way to show.
        if self.marks.keys.len() == 0 {
            return Graph::of_play(&[], budget);
        }
        drop(self.marks);
        let Some(first_hits) = self.first_hits else { return self.builder.finish(self.last_node, budget) };
        let mut moves = Vec::new();
        let mut hit = first_hits[self.last_node as usize];
        while let Hit::Leads(number, _) | Hit::Finishes(number) = hit {
            budget.push(&mut moves, number)?;
            hit = if let Hit::Leads(_, node) = hit { first_hits[node as usize] } else { Hit::IsEnd };
        }
        Graph::of_play(&moves, budget)
    }

    fn scan(
        &mut self,
        keys: &S::Keys,
        parts: &[Range<usize>],
        score: &(impl Fn(usize) -> S::Points + Sync),
        may_end: bool,
        expands: bool,
    ) -> Result<(), Stopped> {
        let Traceback { space, budget, ends, ref marks, .. } = *self;
        let tuning = &budget.tuning().searches;
        let positions = parts.iter().map(Range::len).sum();
        let held = self.first_hits.as_deref().map_or(0, size_of_val);
        let most_hits = self.most_bytes.saturating_sub(held) / (MARK_BYTES + weight(keys.get(0)));
        let level = Level {
            space,
            budget,
            keys,
            marks,
            sieve: if expands && !may_end { marks.sieve(positions, tuning) } else { None },
            ends,
            may_end,
            expands,
            wants_all: self.first_hits.is_none(),
        };
        // Where each part begins, if they are laid end to end.
        self.offsets.clear();
        let mut offset = 0;
        for part in parts {
            self.offsets.push(offset);
            offset += part.len();
        }
        let offsets = &self.offsets;
        self.workers.assign(0..positions, self.workers.threads.wanted_for(positions));
        self.workers.run_in_pieces(tuning.traceback_piece, |scratch, Hits(hits), piece| {
            let before = hits.len();
            if before > most_hits {
                return Ok(());
            }
            for part in among(parts, offsets, piece) {
                level.scan(part, score, scratch, hits).inspect_err(|_| hits.truncate(before))?;
            }
            Ok(())
        })?;
        self.rounds += 32;
        budget.pace(self.rounds - 1)?;
        if self.workers.active().iter().map(|worker| worker.buffer.0.len()).sum::<usize>() > most_hits {
            self.has_given_up = true;
            return Ok(());
        }
        self.mark(keys, score)
    }

    /// Makes a node and a mark of each position where a worker has hits, and clears those.
    fn mark(&mut self, keys: &S::Keys, score: &impl Fn(usize) -> S::Points) -> Result<(), Stopped> {
        let budget = self.budget;
        if self.is_stepwise {
            self.marks.clear();
        }
        let known = self.marks.keys.len();
        self.first_marked =
            self.workers.active().iter().find_map(|worker| worker.buffer.0.first()).map(|hit| hit.0);
        for worker in self.workers.active_mut() {
            for hits in worker.buffer.0.chunk_by(|a, b| a.0 == b.0) {
                let (at, first) = hits[0];
                self.last_node = match &mut self.first_hits {
                    Some(first_hits) => {
                        budget.pace(first_hits.len())?;
                        budget.push(first_hits, first)?;
                        budget.number(first_hits.len() - 1)?
                    }
                    None => link(&mut self.builder, hits, budget)?,
                };
                self.marks.add(keys.get(at), score(at), self.last_node, budget)?;
            }
            worker.buffer.clear();
        }
        self.marks.refresh_filter(known, budget)
    }
}

/// Adds a node with an edge for each of `hits`.
fn link(builder: &mut Builder, hits: &[(usize, Hit)], budget: &Budget) -> Result<u32, Stopped> {
    let node = builder.node(budget)?;
    for (_, hit) in hits {
        match *hit {
            Hit::IsEnd => {}
            Hit::Leads(number, to) => builder.link(node, number, to, budget)?,
            Hit::Finishes(number) => {
                builder.link_to_end(node, number, budget)?;
            }
        }
    }
    Ok(node)
}

/// What lies in the places `wanted`, if `parts` are laid end to end, at these `offsets`.
fn among(
    parts: &[Range<usize>],
    offsets: &[usize],
    wanted: Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let first = offsets.partition_point(|&offset| offset <= wanted.start) - 1;
    let laid = parts[first..].iter().zip(&offsets[first..]);
    laid.take_while(move |&(_, &offset)| offset < wanted.end).map(move |(part, &offset)| {
        let at = |place: usize| part.start + place.saturating_sub(offset).min(part.len());
        at(wanted.start)..at(wanted.end)
    })
}
