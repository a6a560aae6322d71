//! The values of one case: its input, and the constants that follow from it.

mod cells;
mod ragged;

use std::ops::Range;

pub use cells::Cells;
pub use ragged::Ragged;

/// The cells of one array.
pub const MOST_CELLS: usize = 200_000_000;

/// By slot. A single value is an array with no axes and one cell.
#[derive(Clone, Debug, Hash)]
pub struct Values(pub Vec<Array>);

#[derive(Clone, Debug, Default, Hash)]
pub struct Array {
    pub axes: Vec<Axis>,
    /// The last index runs fastest.
    pub cells: Cells,
    /// If each row has its own indexes. The second of `axes` is then empty.
    pub ragged: Option<Box<Ragged>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Axis {
    pub first: i64,
    pub len: usize,
}

impl Values {
    pub fn new(slots: usize) -> Values {
        Values(vec![Array::default(); slots])
    }

    /// The single value in a slot, or an array's first cell.
    pub fn get(&self, slot: usize) -> i64 {
        self.0[slot].cells.get(0)
    }

    pub fn set(&mut self, slot: usize, value: i64) {
        match &mut self.0[slot].cells {
            Cells::Words(cells) if cells.len() == 1 => cells[0] = value,
            cells => *cells = Cells::Words(vec![value]),
        }
    }
}

impl Axis {
    /// The indexes `first..=last`, unless they are more than an array may have.
    pub fn between(first: i64, last: i64) -> Option<Axis> {
        let len =
            if last < first { 0 } else { usize::try_from(last.abs_diff(first)).ok()?.checked_add(1)? };
        (len <= MOST_CELLS).then_some(Axis { first, len })
    }

    /// The last index, or one before the first if there is none.
    pub fn last(self) -> i128 {
        i128::from(self.first) + self.len as i128 - 1
    }

    /// How far along `index` is, if it is on this axis.
    #[inline]
    pub fn offset(self, index: i64) -> Option<usize> {
        usize::try_from(index.checked_sub(self.first)?).ok().filter(|&offset| offset < self.len)
    }
}

impl Array {
    /// The number of cells that `axes` make, unless it is more than an array may have.
    pub fn size(axes: &[Axis]) -> Option<usize> {
        // Empty axes count as 1 here, so that no loop over the others is out of bounds either.
        let size = axes.iter().try_fold(1usize, |size, axis| {
            size.checked_mul(axis.len.max(1)).filter(|&size| size <= MOST_CELLS)
        })?;
        Some(if axes.iter().any(|axis| axis.len == 0) { 0 } else { size })
    }

    /// The axis `index`, and where it begins, after earlier indexes that lead `offset` slices in.
    #[inline]
    pub fn slice(&self, index: usize, offset: usize) -> (Axis, usize) {
        match &self.ragged {
            Some(ragged) if index == 1 => ragged.row(offset),
            _ => (self.axes[index], offset * self.axes[index].len),
        }
    }

    /// Where the cells lie that it has on one of `rows` lines.
    pub(super) fn cells_of_row(&self, row: usize, rows: usize) -> Range<usize> {
        let size = self.cells.len() / rows;
        self.ragged.as_ref().map_or(row * size..(row + 1) * size, |ragged| ragged.cells_of(row))
    }

    /// The indexes of the cell at `offset`.
    pub fn indexes(&self, mut offset: usize) -> Vec<i128> {
        if let Some(row) = self.ragged.as_ref().and_then(|ragged| ragged.row_with(offset)) {
            let (axis, start) = self.slice(1, row);
            let along = [(self.axes[0], row), (axis, offset - start)];
            return along.map(|(axis, along)| i128::from(axis.first) + along as i128).into();
        }
        let mut indexes = vec![0; self.axes.len()];
        for (place, axis) in self.axes.iter().enumerate().rev() {
            // The first axis may still be growing.
            let along = if place == 0 { offset } else { offset % axis.len.max(1) };
            indexes[place] = i128::from(axis.first) + along as i128;
            offset /= axis.len.max(1);
        }
        indexes
    }

    /// The first outer cell that is not `border`.
    pub(super) fn breach_of_border(&self, border: i64) -> Option<usize> {
        (0..self.cells.len()).find(|&at| self.cells.get(at) != border && is_on_border(&self.axes, at))
    }

    /// `name[2][3]`, for the cell at `offset`.
    pub fn cell_name(&self, name: &str, offset: usize) -> String {
        self.indexes(offset).iter().fold(name.to_owned(), |name, index| format!("{name}[{index}]"))
    }
}

pub(super) fn is_on_border(axes: &[Axis], mut at: usize) -> bool {
    axes.iter().rev().any(|axis| {
        let along = at % axis.len;
        at /= axis.len;
        along == 0 || along + 1 == axis.len
    })
}
