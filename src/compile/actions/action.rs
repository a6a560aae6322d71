//! One way in which a move can go, from a box of positions.

use super::cells::{Cells, Set};
use crate::engine::shuffle::members;

pub(super) struct Action {
    pub(super) before: Vec<Set>,
    /// By cell.
    pub(super) writes: Vec<Write>,
    pub(super) cost: u64,
    pub(super) effect: Effect,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    /// It leads to another position.
    Moves,
    Finishes,
    /// The rules fail there, which ends a search as a finish would.
    Fails,
}

impl Action {
    pub(super) fn ends(&self) -> bool {
        self.effect != Effect::Moves
    }
}

/// A constant is written as a function of the cell itself.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Write {
    pub(super) cell: usize,
    pub(super) source: usize,
    /// By the code of the source.
    pub(super) codes: Vec<u8>,
}

impl Write {
    pub(super) fn constant(cell: usize, code: u8, cells: &Cells) -> Write {
        Write { cell, source: cell, codes: vec![code; cells.size(cell)] }
    }

    /// Whether it leaves these codes of its source as they are.
    pub(super) fn copies(&self, codes: Set) -> bool {
        members(codes).all(|code| usize::from(self.codes[code]) == code)
    }

    pub(super) fn image(&self, codes: Set) -> Set {
        members(codes).fold(0, |image, code| image | 1 << self.codes[code])
    }
}
