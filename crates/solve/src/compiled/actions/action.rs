//! A grounded action: what one symbolic path of a move requires, does and costs.

use super::cells::{Cells, CodeSet};
use crate::permutation::members;

pub(super) struct Action {
    pub(super) precondition: Vec<CodeSet>,
    /// They are sorted by cell, and all read the position as it was before the action.
    pub(super) effects: Vec<Effect>,
    pub(super) cost: u64,
    pub(super) outcome: ActionEnd,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ActionEnd {
    /// It leads to another position.
    Moves,
    Finishes,
    /// The rules fail there, which ends a search as a finish would. It has the place of the move, or `None` for the goal.
    Fails(Option<usize>),
}

impl Action {
    pub(super) fn fails(&self) -> bool {
        matches!(self.outcome, ActionEnd::Fails(_))
    }

    pub(super) fn ends(&self) -> bool {
        self.outcome != ActionEnd::Moves
    }
}

/// The assignment `cell := codes[source]`. A constant is written as a function of the cell itself.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Effect {
    pub(super) cell: usize,
    pub(super) source: usize,
    /// The new code of the cell, for each code of the source.
    pub(super) codes: Vec<u8>,
}

impl Effect {
    pub(super) fn constant(cell: usize, code: u8, cells: &Cells) -> Effect {
        Effect { cell, source: cell, codes: vec![code; cells.size(cell)] }
    }

    /// Whether the cell gets the very code of the source, whenever that is among `codes`.
    pub(super) fn copies(&self, codes: CodeSet) -> bool {
        members(codes).all(|code| usize::from(self.codes[code]) == code)
    }

    pub(super) fn image(&self, codes: CodeSet) -> CodeSet {
        members(codes).fold(0, |image, code| image | 1 << self.codes[code])
    }
}
