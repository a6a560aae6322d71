//! Raiden, as its statement has it. Rows and lanes count from 0 here.

use std::ops::Range;

use bestplay_engine::game::Game;

pub(super) const COIN: u8 = 1;
pub(super) const BOMB: u8 = 2;

/// All of the input but the rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Header {
    pub(super) width: usize,
    pub(super) cover: usize,
    pub(super) start: Option<usize>,
}

#[derive(Debug)]
pub(super) struct Sky {
    pub(super) header: Header,
    pub(super) rows: usize,
    /// Row after row, and then padding for the vector code.
    pub(super) cells: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Weapon {
    Ready,
    /// Fired, and clearing the bombs up to this row.
    Until(usize),
    Spent,
    /// Spent, and a bomb was met.
    Crashed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Plane {
    /// The row that it enters next.
    pub(super) row: usize,
    pub(super) weapon: Weapon,
    pub(super) lane: usize,
}

impl Sky {
    pub(super) fn cell(&self, row: usize, lane: usize) -> u8 {
        self.cells[row * self.header.width + lane]
    }

    /// The lanes in which `plane` may enter its next row.
    #[inline]
    pub(super) fn lanes(&self, plane: &Plane) -> Range<usize> {
        match (plane.row, self.header.start) {
            (0, None) => 0..self.header.width,
            (0, Some(lane)) => lane..lane + 1,
            _ => plane.lane.saturating_sub(1)..self.header.width.min(plane.lane + 2),
        }
    }

    /// The last row that a weapon fired on `row` clears.
    pub(super) fn last_covered(&self, row: usize) -> usize {
        row + self.header.cover.min(self.rows - row) - 1
    }

    #[inline]
    pub(super) fn enter(&self, plane: &Plane, lane: usize) -> Plane {
        let row = plane.row;
        let weapon = match (plane.weapon, self.cell(row, lane)) {
            (Weapon::Ready, BOMB) => Weapon::Until(self.last_covered(row)),
            (Weapon::Spent, BOMB) => Weapon::Crashed,
            (unchanged, _) => unchanged,
        };
        let weapon = if weapon == Weapon::Until(row) { Weapon::Spent } else { weapon };
        Plane { row: row + 1, weapon, lane }
    }
}

impl Game for Sky {
    type State = Plane;
    type Move = u32;
    type Points = u64;

    fn start(&self) -> Plane {
        Plane { row: 0, weapon: if self.header.cover == 0 { Weapon::Spent } else { Weapon::Ready }, lane: 0 }
    }

    fn moves(&self, plane: &Plane, mut offer: impl FnMut(u32, Plane, u64)) {
        for lane in self.lanes(plane) {
            offer(lane as u32, self.enter(plane, lane), (self.cell(plane.row, lane) == COIN).into());
        }
    }

    #[inline]
    fn is_over(&self, plane: &Plane) -> bool {
        plane.row == self.rows || plane.weapon == Weapon::Crashed
    }
}
