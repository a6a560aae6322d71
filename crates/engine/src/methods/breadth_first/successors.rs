//! Lists the positions that one worker's part of a layer leads to, in buffers that never hold many.

use std::borrow::Borrow;
use std::ops::Range;

use bestplay_base::avx2::with_avx2;
use bestplay_base::budget::Stopped;
use bestplay_base::fault::Fault;

use super::parent_hints::Summary;
use crate::expansion::{Buffer, Worker};
use crate::space::{Lent, Space};
use crate::stores::{Keys, Recent};

/// The most positions expanded between two looks at the budget. Their moves stay in the cache.
pub(super) const PIECE: usize = 512;

#[derive(Clone, Copy, Default)]
pub(super) struct Notes {
    /// A position is over, or a move ends the game.
    pub(super) ends: bool,
    pub(super) unequal: bool,
    pub(super) fault: bool,
    pub(super) bad_index: bool,
}

pub(super) struct Successors<S: Space> {
    pub(super) notes: Notes,
    /// The worker's next position has too many moves for the buffers.
    pub(super) is_stuck: bool,
    /// How many positions to expand at once. It follows how many moves they have.
    piece: usize,
    /// The keys that a buffer may hold, and those listed since the buffers were emptied.
    pub(super) most_keys: usize,
    pub(super) listed: usize,
    /// Positions that were offered, and those of them that are new.
    pub(super) offered: S::Keys,
    pub(super) fresh: S::Keys,
    /// Lately, few of those offered were new.
    pub(super) finds_few: bool,
    /// Positions that were offered, by the shard that they belong to.
    pub(super) sorted: Vec<S::Keys>,
    pub(super) hashes: Vec<u64>,
    pub(super) summaries: Vec<Summary>,
    pub(super) recent: Option<Recent<S::Keys>>,
}

impl<S: Space> Buffer<S> for Successors<S> {
    fn new(space: &S) -> Self {
        let start = space.start();
        Successors {
            notes: Notes::default(),
            is_stuck: false,
            piece: 1,
            most_keys: 0,
            listed: 0,
            offered: start.empty(),
            fresh: start.empty(),
            finds_few: false,
            sorted: Vec::new(),
            hashes: Vec::new(),
            summaries: Vec::new(),
            recent: None,
        }
    }
}

impl<S: Space> Worker<S, Successors<S>> {
    /// Whether it has positions to expand, and room for their moves.
    #[inline]
    pub(super) fn can_go_on(&self) -> bool {
        !self.todo.is_empty() && !self.buffer.is_stuck && self.buffer.listed < self.buffer.most_keys
    }

    /// The next positions to expand: at most `most`.
    #[inline]
    pub(super) fn next_piece(&self, most: usize) -> Range<usize> {
        self.todo.start..self.todo.end.min(self.todo.start + self.buffer.piece.min(most))
    }

    /// Hears that the next `positions` gave `listed` keys, and says whether those were all. If not, the
    /// positions are left to be expanded again, fewer at a time.
    #[inline]
    pub(super) fn review(
        &mut self,
        positions: usize,
        listed: usize,
        expanded: Result<(), Fault>,
    ) -> Result<bool, Stopped> {
        expanded.or_else(Fault::check_limit)?;
        let buffer = &mut self.buffer;
        buffer.listed += listed;
        if expanded.is_err() || listed >= buffer.most_keys {
            buffer.is_stuck = positions == 1;
            buffer.piece = 1;
            return Ok(false);
        }
        self.todo.start += positions;
        if listed > buffer.most_keys / 2 {
            buffer.piece = positions.div_ceil(2);
        } else if listed <= buffer.most_keys / 4 && positions == buffer.piece {
            buffer.piece = PIECE.min(2 * positions);
        }
        Ok(true)
    }

    /// Fills `offered` with the positions that at most `most` more of its own lead to, less some that have
    /// been seen. Returns those that it expanded, which are none if their moves did not fit.
    pub(super) fn collect(
        &mut self,
        space: &S,
        cost: S::Points,
        keys: &S::Keys,
        most: usize,
    ) -> Result<Range<usize>, Stopped> {
        let piece = self.next_piece(most);
        let expanded = self.list(space, cost, keys, piece.clone());
        if self.review(piece.len(), self.buffer.offered.len(), expanded)? {
            return Ok(piece);
        }
        self.buffer.offered.clear();
        // It would pass off the positions that were dropped as seen.
        self.buffer.recent = None;
        Ok(0..0)
    }

    fn list(&mut self, space: &S, cost: S::Points, keys: &S::Keys, piece: Range<usize>) -> Result<(), Fault> {
        let Worker { scratch, buffer, .. } = self;
        with_avx2!({
            // As locals, the lists can stay in registers.
            let mut offered = std::mem::replace(&mut buffer.offered, keys.empty());
            offered.clear();
            let most = buffer.most_keys;
            let expanded;
            if let Some(mut recent) = buffer.recent.take_if(Recent::is_due) {
                let mut moves = 0;
                for key in keys.run(piece.clone()) {
                    recent.insert(key);
                }
                expanded = buffer.notes.expand(
                    space,
                    cost,
                    keys,
                    piece,
                    scratch,
                    #[inline(always)]
                    |next| {
                        let is_new = recent.insert(next.borrow());
                        offered.push_if(next, is_new, most);
                        moves += 1;
                    },
                );
                recent.review(moves, offered.len());
                buffer.recent = Some(recent);
            } else {
                expanded = buffer.notes.expand(
                    space,
                    cost,
                    keys,
                    piece,
                    scratch,
                    #[inline(always)]
                    |next| offered.push_within(next, most),
                );
            }
            buffer.offered = offered;
            expanded
        })
    }
}

impl Notes {
    /// Passes each position that `keys[piece]` lead to to `keep`, and notes all else, faults of the rules too.
    #[inline(always)]
    pub(super) fn expand<S: Space>(
        &mut self,
        space: &S,
        cost: S::Points,
        keys: &S::Keys,
        piece: Range<usize>,
        scratch: &mut S::Scratch,
        mut keep: impl FnMut(Lent<'_, S>),
    ) -> Result<(), Fault> {
        let mut notes = Notes::default();
        let expanded = space.expand_all(
            keys,
            piece,
            scratch,
            #[inline(always)]
            |next, points| {
                if points != cost {
                    std::hint::cold_path();
                    notes.unequal = true;
                }
                match next {
                    Some(next) => keep(next),
                    None => notes.ends = true,
                }
            },
        );
        notes.fault = matches!(expanded, Err(Fault::Rules));
        self.add(notes);
        if notes.fault { Ok(()) } else { expanded }
    }

    #[inline]
    pub(super) fn add(&mut self, more: Notes) {
        self.ends |= more.ends;
        self.unequal |= more.unequal;
        self.fault |= more.fault;
        self.bad_index |= more.bad_index;
    }
}
