//! Rows whose indexes differ from line to line, as in `input for i in 1..n { t[1..i]: 0..99 }`.
//!
//! Their cells lie end to end, so one long row costs the others nothing.

use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};

use super::{Axis, Cells};

/// By row.
#[derive(Clone, Debug, Default, Hash)]
pub struct Ragged {
    pub first_indexes: Cells,
    pub lengths: Cells,
    /// Where its cells begin among all of them.
    pub starts: Cells,
}

impl Ragged {
    /// The indexes of a row, and where its cells begin.
    pub fn row(&self, row: usize) -> (Axis, usize) {
        let axis = Axis { first: self.first_indexes.get(row), len: self.lengths.get(row) as usize };
        (axis, self.starts.get(row) as usize)
    }

    /// Makes `row` the last row, with these indexes.
    pub fn set_row(&mut self, row: usize, axis: Axis, start: usize, budget: &Budget) -> Result<(), Stopped> {
        let Ragged { first_indexes, lengths, starts } = self;
        for (cells, value) in
            [(first_indexes, axis.first), (lengths, axis.len as i64), (starts, start as i64)]
        {
            cells.truncate(row);
            cells.grow(1, budget)?;
            cells.push(value);
        }
        Ok(())
    }

    pub fn cells_of(&self, row: usize) -> Range<usize> {
        let (axis, start) = self.row(row);
        start..start + axis.len
    }

    /// The row that has the cell at `offset`. It takes a pass over the rows, which suits messages only.
    pub fn row_with(&self, offset: usize) -> Option<usize> {
        (0..self.starts.len()).rfind(|&row| self.cells_of(row).contains(&offset))
    }
}
