//! The moves of many positions at once.
//!
//! The positions of a *row* differ only in one variable, the *axis*. Each has an *index*, from 0. Most
//! moves do the same along a whole row, such as going 7 indexes up in the next row for 30 points.

pub(crate) mod node;
mod residuals;
mod value;

use std::ops::Range;

pub use residuals::{Lane, Residuals};
pub use value::Value;

/// No table has more rows.
pub const MOST_ROWS: u64 = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    pub indexes: i64,
    /// The rows that the types of the other variables allow.
    pub most_rows: u64,
    /// See [`TableSize::lines`](bestplay_base::listener::TableSize::lines).
    pub lines: [Option<u32>; 3],
    /// Where the index lies in a position of at most two words.
    pub shift: u32,
    pub bits: u32,
}

/// A position without the bits of its index.
pub type RowKey = u128;

impl Axis {
    pub fn locate(self, position: &[u64]) -> (RowKey, i64) {
        let whole = position.iter().rev().fold(0, |whole, &word| whole << 64 | u128::from(word));
        let mask = (1 << self.bits) - 1;
        (whole & !(mask << self.shift), (whole >> self.shift & mask) as i64)
    }
}

/// What a move does on some indexes, apart from the row that it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Transition {
    /// It is made on those of the indexes `first..=last` where `mask` is not 0. On the others, no value
    /// means anything.
    pub first: i64,
    pub last: i64,
    pub mask: Value,
    pub points: Value,
    /// The index that it leads to.
    pub next: Value,
}

impl Transition {
    /// Whether the move is made on all its indexes, for the same points.
    #[inline]
    pub fn has_one_cost(&self) -> bool {
        self.mask == Value::same(1) && self.points.constant().is_some()
    }

    /// The part of the move that is made on `indexes`, if there is any.
    #[inline]
    pub fn within(&self, indexes: &Range<i64>) -> Option<Transition> {
        let first = self.first.max(indexes.start);
        let last = self.last.min(indexes.end - 1);
        (first <= last).then_some(Transition { first, last, ..*self })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Row(RowKey),
    /// The move finishes the game.
    Finish,
    /// These two stand for no move: the positions are over, or the rules fail there.
    Over,
    Fault,
}

pub struct RowMove {
    pub transition: Transition,
    pub target: Target,
    /// The least and the most points.
    pub bounds: (i64, i64),
    /// For [`Rows::line`].
    pub origin: usize,
}

/// How the listing of a row has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Complete,
    TooLong,
    /// Its indexes have so little in common that they are quicker one by one.
    Irregular,
}

/// What the listing of a row may take.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub steps: u64,
    /// The steps on single indexes that any regular row may take. `None` if the row may be irregular.
    pub lone_steps: Option<u64>,
}

pub trait Rows {
    /// Appends the moves of a row, and also returns the steps that this took.
    fn list(&mut self, row: RowKey, allowance: Allowance, moves: &mut Vec<RowMove>) -> (Listing, u64);

    /// The expressions in all that has been listed.
    fn residuals(&self) -> &Residuals<'_>;

    /// How many rows have shared the listing of an earlier one.
    fn shared(&self) -> u64;

    /// The line of the rules that declares a move.
    fn line(&self, origin: usize) -> Option<u32>;

    /// The last move that had to be listed index by index, or in too many ways.
    fn irregular(&self) -> Option<usize>;
}
