//! The tree of a [`PermutationTask`]. A move is priced before it is made, from the few tokens that it carries.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::fault::Fault;
use bestplay_engine::methods::ida_star::{PlayLabels, Threshold, Tree};
use bestplay_engine::stores::{Words, hash};

use super::followers::{BoardMove, BoardMoves};
use super::increments::Increments;
use super::tables::{Tables, UNREACHABLE};
use crate::permutation::PermutationTask;
use crate::word_space::{Mover, WordSpace};

/// Boards are copied in pieces of so many bytes.
const PIECE: usize = 16;

/// How the estimate of the rules is worked out.
#[derive(Clone, Copy)]
pub(super) enum Estimate<'a> {
    None,
    Incremental(&'a Increments),
    /// By the rules' own code, where the tables have not cut the move off.
    Whole(&'a dyn WordSpace),
}

#[derive(Clone, Copy)]
pub(super) struct Bounds<'a> {
    pub(super) permutation: &'a PermutationTask,
    pub(super) steps: &'a BoardMoves,
    pub(super) tables: &'a Tables,
    pub(super) estimate: Estimate<'a>,
}

pub(super) struct PermutationTree<'a> {
    bounds: Bounds<'a>,
    mover: Option<Box<dyn Mover + 'a>>,
    words: Vec<u64>,
    /// The estimate has failed at the last position.
    fault: Option<Fault>,
    depth: usize,
    /// These three have room for one more position than the way has.
    frames: Vec<BoardNode>,
    boards: Vec<u8>,
    entries: Vec<Entry>,
    /// The bytes of a board, and the entries of a position.
    width: usize,
    patterns: usize,
}

#[derive(Clone, Copy, Default)]
struct BoardNode {
    /// The places in [`BoardMoves::followers`] of the moves that are still to try.
    next: u32,
    end: u32,
    node: u32,
    /// The bound of the tables, in their units.
    units: u32,
    cost: u64,
    estimate: i64,
}

/// The index of a pattern, and what its table has there.
#[derive(Clone, Copy, Default)]
struct Entry {
    index: u32,
    units: u32,
}

impl<'a> PermutationTree<'a> {
    pub(super) fn new(bounds: Bounds<'a>) -> Self {
        let Bounds { permutation, tables, estimate, .. } = bounds;
        let patterns = tables.costs.len();
        let width = permutation.start_board.len().next_multiple_of(PIECE);
        let mut boards = permutation.start_board.clone();
        boards.resize(2 * width, 0);
        let mut entries = vec![Entry::default(); 2 * patterns];
        for (cell, &token) in permutation.start_board.iter().enumerate().filter(|_| patterns > 0) {
            let place = tables.places[token as usize];
            entries[place.pattern as usize].index += place.stride * u32::from(tables.ranks[cell]);
        }
        for (entry, costs) in entries.iter_mut().zip(&tables.costs) {
            entry.units = costs[entry.index as usize].into();
        }
        let units = entries.iter().map(|entry| entry.units);
        let start = BoardNode {
            node: permutation.start_node as u32,
            units: if tables.is_additive { units.sum() } else { units.max().unwrap_or(0) },
            estimate: if let Estimate::Incremental(increments) = estimate { increments.at_start } else { 0 },
            ..BoardNode::default()
        };
        PermutationTree {
            bounds,
            mover: if let Estimate::Whole(space) = estimate { Some(space.mover()) } else { None },
            words: Vec::new(),
            fault: None,
            depth: 0,
            frames: vec![start; 2],
            boards,
            entries,
            width,
            patterns,
        }
    }

    #[inline(always)]
    fn board(&self, depth: usize) -> &[u8] {
        &self.boards[depth * self.width..][..self.width]
    }

    /// The bound of the tables after a move, if it stays within the threshold. It writes the next position's entries.
    #[inline(always)]
    fn price(&mut self, step: &BoardMove, cost: u64, units: u32, threshold: &mut Threshold) -> Option<u32> {
        let Bounds { steps, tables, .. } = self.bounds;
        let board = &self.boards[self.depth * self.width..][..self.width];
        let (now, next) =
            self.entries[self.depth * self.patterns..][..2 * self.patterns].split_at_mut(self.patterns);
        let carries = &steps.carries[step.carries.start as usize..step.hidden_end as usize];
        let shift = |&(from, to): &(u8, u8)| {
            let place = tables.places[usize::from(board[usize::from(from)])];
            let ranks =
                u32::from(tables.ranks[usize::from(to)]).wrapping_sub(tables.ranks[usize::from(from)].into());
            (place.pattern as usize, place.stride.wrapping_mul(ranks))
        };
        if let (true, [carry]) = (tables.is_additive, carries) {
            let (pattern, change) = shift(carry);
            let index = now[pattern].index.wrapping_add(change);
            let own = tables.costs[pattern][index as usize];
            let units = units - now[pattern].units + u32::from(own);
            if own == UNREACHABLE || !threshold.admits(cost, u64::from(units) * tables.unit) {
                return None;
            }
            match (&mut *next, &*now) {
                // A call to copy so few bytes would cost more than all the rest.
                ([a, b, c], &[x, y, z]) => [*a, *b, *c] = [x, y, z],
                ([a, b, c, d], &[w, x, y, z]) => [*a, *b, *c, *d] = [w, x, y, z],
                _ => next.copy_from_slice(now),
            }
            next[pattern] = Entry { index, units: own.into() };
            return Some(units);
        }
        next.copy_from_slice(now);
        if tables.is_additive {
            return threshold.admits(cost, u64::from(units) * tables.unit).then_some(units);
        }
        for (pattern, change) in carries.iter().map(shift) {
            next[pattern].index = next[pattern].index.wrapping_add(change);
        }
        let mut most = 0;
        for (entry, costs) in next.iter().zip(&tables.costs) {
            let own = costs[entry.index as usize];
            if own == UNREACHABLE || !threshold.admits(cost, u64::from(own) * tables.unit) {
                return None;
            }
            most = most.max(own);
        }
        Some(most.into())
    }

    /// Writes the next position's board.
    #[inline(always)]
    fn make(&mut self, step: &BoardMove) {
        let (now, next) = self.boards[self.depth * self.width..][..2 * self.width].split_at_mut(self.width);
        if let (Ok(now), Ok(next)) =
            (<&[u8; PIECE]>::try_from(&*now), <&mut [u8; PIECE]>::try_from(&mut *next))
        {
            *next = *now;
        } else {
            next.copy_from_slice(now);
        }
        for &(from, to) in &self.bounds.steps.carries[step.carries.start as usize..step.carries.end as usize]
        {
            next[usize::from(to)] = now[usize::from(from)];
        }
    }

    /// Whether the move that was just made closes a cycle of free moves.
    #[cold]
    fn comes_back(&self, node: u32, cost: u64) -> bool {
        let mut free = (0..=self.depth).rev().take_while(|&depth| self.frames[depth].cost == cost);
        free.any(|depth| self.frames[depth].node == node && self.board(depth) == self.board(self.depth + 1))
    }

    /// Whether the rules' own code lets the move that was just made stay within the threshold.
    #[inline(never)]
    fn is_estimated_within(&mut self, node: u32, cost: u64, threshold: &mut Threshold) -> bool {
        let board = &self.boards[(self.depth + 1) * self.width..];
        self.bounds.permutation.pack(node as usize, board, &mut self.words);
        match self.mover.as_mut().map_or(Ok(0), |mover| mover.estimate(&self.words)) {
            Ok(estimate) => threshold.admits(cost, estimate.max(0).cast_unsigned()),
            Err(fault) => {
                self.fault = Some(fault);
                true
            }
        }
    }

    #[cold]
    fn make_room(&mut self) {
        self.frames.push(BoardNode::default());
        self.boards.resize(self.frames.len() * self.width, 0);
        self.entries.resize(self.frames.len() * self.patterns, Entry::default());
    }
}

impl Tree for PermutationTree<'_> {
    type Keys = Words;

    fn restart(&mut self) {
        let opening = &self.bounds.steps.openings[self.bounds.permutation.start_node];
        let is_lost = self.entries[..self.patterns].iter().any(|entry| entry.units == u32::from(UNREACHABLE));
        self.frames[0].next = if is_lost { opening.end } else { opening.start };
        self.frames[0].end = opening.end;
        self.depth = 0;
        self.fault = None;
    }

    #[inline(always)]
    fn enter(&mut self, threshold: &mut Threshold) -> Result<Option<u64>, Fault> {
        if let Some(fault) = &self.fault {
            return Err(*fault);
        }
        let BoardNode { node, units, cost, .. } = self.frames[self.depth];
        if units > 0 {
            return Ok(None);
        }
        let mut least = None;
        for ending in &self.bounds.permutation.mechanism.nodes[node as usize].endings {
            if !ending.holds(self.board(self.depth)) {
                continue;
            }
            let Some(more) = ending.finish.map(u64::from) else {
                self.frames[self.depth].end = 0;
                return Ok(Some(cost));
            };
            if threshold.admits(cost, more) {
                least = Some(least.unwrap_or(u64::MAX).min(cost + more));
            }
        }
        Ok(least)
    }

    #[inline(always)]
    fn descend(&mut self, threshold: &mut Threshold) -> bool {
        let steps = self.bounds.steps;
        let frame = self.frames[self.depth];
        for place in frame.next..frame.end {
            let edge = steps.followers[place as usize] as usize;
            let step = &steps.steps[edge];
            let cost = frame.cost + u64::from(step.cost);
            let mut estimate = 0;
            if let Estimate::Incremental(increments) = self.bounds.estimate {
                estimate = frame.estimate + increments.change(edge, self.board(self.depth));
            }
            if !threshold.admits(cost, estimate.max(0).cast_unsigned()) {
                continue;
            }
            let mut units = 0;
            if self.patterns > 0 {
                let Some(after) = self.price(step, cost, frame.units, threshold) else { continue };
                units = after;
            }
            self.make(step);
            if step.cost == 0 && self.comes_back(step.to, cost)
                || self.mover.is_some() && !self.is_estimated_within(step.to, cost, threshold)
            {
                continue;
            }
            threshold.moves += u64::from(place + 1 - frame.next);
            self.frames[self.depth].next = place + 1;
            self.depth += 1;
            let followers = &step.followers;
            self.frames[self.depth] =
                BoardNode { next: followers.start, end: followers.end, node: step.to, units, cost, estimate };
            if self.depth + 1 == self.frames.len() {
                self.make_room();
            }
            return true;
        }
        threshold.moves += (frame.next..frame.end).len() as u64;
        false
    }

    #[inline(always)]
    fn ascend(&mut self) {
        self.depth -= 1;
        self.fault = None;
    }

    fn cost(&self) -> u64 {
        self.frames[self.depth].cost
    }

    #[inline(always)]
    fn hash(&self) -> u64 {
        let (pieces, _) = self.board(self.depth).as_chunks::<PIECE>();
        let node = self.frames[self.depth].node.into();
        pieces
            .iter()
            .fold(node, |so_far, &piece| hash(&(u128::from_le_bytes(piece) ^ u128::from(so_far) << 32)))
    }

    fn label(&self, labels: &mut PlayLabels<Words>, budget: &Budget) -> Result<(), Stopped> {
        let mut words = Vec::new();
        for (depth, frame) in self.frames[..=self.depth].iter().enumerate() {
            self.bounds.permutation.pack(frame.node as usize, self.board(depth), &mut words);
            labels.add(&words, frame.cost, budget)?;
        }
        Ok(())
    }
}
