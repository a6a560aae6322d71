//! The rows that can be reached from the first, and the moves between them.
//!
//! Finding them is the proof that a table is right: no move leads back to an earlier row, and those that stay in
//! a row all go the same way along it.

mod discovery;
mod numbers;
mod race;
mod reach;

use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::listener::Obstacle;
use numbers::Numbers;
use reach::reach;

use super::pricing::Pricing;
use crate::rows::{Axis, RowKey, Rows, Transition, Value};

/// The updates of cells that vector kernels make in the time of one that is made alone.
const SCALAR_UPDATE: u64 = 12;

/// In place of a row: the game ends, or the rules fail.
pub(super) const END: u32 = u32::MAX;
pub(super) const FAULT: u32 = u32::MAX - 1;

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) transition: u32,
    pub(super) to: u32,
}

/// Rows are numbered so that no link leads to a higher one. The first position is in the last.
pub(super) struct RowGraph {
    pub(super) axis: Axis,
    pub(super) pricing: Pricing,
    pub(super) numbers: Numbers,
    pub(super) transitions: Vec<Transition>,
    spans: Vec<Range<u32>>,
    links: Vec<Link>,
    /// By row: the indexes that plays may come to.
    pub(super) reach: Vec<Range<i64>>,
    /// No moves that follow each other cost less in all than `-gain`, or more than `loss`.
    pub(super) gain: u64,
    pub(super) loss: u64,
    /// The indexes of all links, and the steps that it took to list them.
    covered: u64,
    pub(super) steps: u64,
}

pub(super) enum Miss {
    Stopped(Stopped),
    Unfit(Obstacle),
    /// It would take more steps than were allowed.
    Unfinished,
}

/// How long to look.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    FirstLook,
    WhileItPays,
    Whole,
}

/// When listing gives up.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    pub(super) effort: Effort,
    /// It does once the evaluator's loop is seen to be quicker.
    pub(super) has_rival: bool,
}

impl RowGraph {
    pub(super) fn discover(
        rows: &mut dyn Rows,
        axis: Axis,
        start: (RowKey, i64),
        pricing: Pricing,
        terms: Terms,
        budget: &Budget,
    ) -> Result<RowGraph, Miss> {
        let graph = RowGraph {
            axis,
            pricing,
            numbers: Numbers::new(axis),
            transitions: Vec::new(),
            spans: Vec::new(),
            links: Vec::new(),
            reach: Vec::new(),
            gain: 0,
            loss: 0,
            covered: 0,
            steps: 0,
        };
        let (mut graph, left) = discovery::list_rows(graph, rows, start, terms, budget)?;
        graph.renumber(left, budget)?;
        graph.reach = reach(&graph, start.1, budget)?;
        Ok(graph)
    }

    pub(super) fn len(&self) -> u32 {
        self.spans.len() as u32
    }

    /// The most indexes that plays may reach in one row.
    pub(super) fn widest(&self) -> u64 {
        self.reach.iter().map(|reach| reach.end.abs_diff(reach.start)).max().unwrap_or(0)
    }

    /// From the least cost to the greatest, if a word holds twice that and the marks beyond.
    pub(super) fn span(&self) -> Option<i64> {
        let span = i64::try_from(self.gain.checked_add(self.loss)?).ok()?;
        (span < i64::MAX / 2).then_some(span)
    }

    /// Whether no move scores, and none fails.
    pub(super) fn is_free(&self) -> bool {
        self.span() == Some(0) && self.links.iter().all(|link| link.to != FAULT)
    }

    /// The moves that filling follows, one for each index. One that goes less than `near` along its own row is made a
    /// cell at a time, and counts as a dozen. So does each cell of a row, for the memory that it takes.
    pub(super) fn moves_in_reach(&self, near: usize) -> u64 {
        let mut moves = self.widest() * SCALAR_UPDATE;
        for row in 0..self.len() {
            for (transition, to) in self.moves_in(row) {
                let is_near = matches!(transition.next, Value::Affine { base, .. } if base.unsigned_abs() < near as u64);
                let each = if to == row && is_near { SCALAR_UPDATE } else { 1 };
                moves = moves.saturating_add((transition.last.abs_diff(transition.first) + 1) * each);
            }
        }
        moves
    }

    #[inline]
    pub(super) fn links(&self, row: u32) -> &[Link] {
        let Range { start, end } = self.spans[row as usize];
        &self.links[start as usize..end as usize]
    }

    /// The moves of a row on the indexes that plays may reach, each with the row that it leads to.
    #[inline]
    pub(super) fn moves_in(&self, row: u32) -> impl Iterator<Item = (Transition, u32)> {
        let reach = &self.reach[row as usize];
        let within = |link: &Link| Some((self.transitions[link.transition as usize].within(reach)?, link.to));
        self.links(row).iter().filter_map(within)
    }

    /// Whether the moves that stay in `row` lead to higher indexes; `None` if none stays. They all go one way.
    pub(super) fn leads_up_within(&self, row: u32) -> Option<bool> {
        let own = self.links(row).iter().find(|link| link.to == row)?;
        Some(matches!(self.transitions[own.transition as usize].next, Value::Affine { base: 1.., .. }))
    }

    /// The other rows that `row` leads to, some more than once.
    pub(super) fn targets(&self, row: u32) -> impl Iterator<Item = u32> {
        self.links(row).iter().map(|link| link.to).filter(move |&to| to < FAULT && to != row)
    }

    /// Orders the rows by the most moves that lead to them, so that few are needed at a time.
    fn renumber(&mut self, order: Vec<u32>, budget: &Budget) -> Result<(), Stopped> {
        let mut depths = budget.filled(0u32, order.len())?;
        for &row in order.iter().rev() {
            for to in self.targets(row) {
                depths[to as usize] = depths[to as usize].max(depths[row as usize] + 1);
            }
        }
        // A counting sort, with the deepest first.
        let deepest = depths.iter().copied().max().unwrap_or(0);
        let mut next_numbers = budget.filled(0u32, deepest as usize + 1)?;
        for &depth in &depths {
            next_numbers[depth as usize] += 1;
        }
        let mut deeper = 0;
        for next in next_numbers.iter_mut().rev() {
            deeper += std::mem::replace(next, deeper);
        }
        let mut renumbered = depths;
        let mut spans = budget.filled(0..0, order.len())?;
        for row in order.into_iter().map(|row| row as usize) {
            let next = &mut next_numbers[renumbered[row] as usize];
            renumbered[row] = *next;
            spans[*next as usize] = self.spans[row].clone();
            *next += 1;
        }
        // All later passes go through the rows by their numbers, and so read the links from end to end.
        let mut links = Vec::new();
        budget.grow(&mut links, self.links.len())?;
        for span in &mut spans {
            let first = links.len() as u32;
            links.extend_from_slice(&self.links[span.start as usize..span.end as usize]);
            *span = first..links.len() as u32;
        }
        self.spans = spans;
        self.links = links;
        for row in self.links.iter_mut().map(|link| &mut link.to).chain(self.numbers.values_mut()) {
            if *row < FAULT {
                *row = renumbered[*row as usize];
            }
        }
        Ok(())
    }
}

impl From<Stopped> for Miss {
    fn from(stopped: Stopped) -> Miss {
        Miss::Stopped(stopped)
    }
}
