//! The cells of a position, in one list. Here a cell holds a *code*: the place of its value within its type.

use std::ops::Range;
use std::rc::Rc;

use super::{Fuel, Grounding, Subject, impossible};
use crate::permutation::write_code;

/// A set of codes, one bit each. A box is a slice of these, with one for each cell.
pub(super) type CodeSet = u128;

const MOST_CELLS: usize = 2048;
/// The most cells of a routine's memory, which also holds local arrays and the variables that never change.
const MOST_MEMORY: usize = 1 << 16;
/// The combinations of values that the control variables may have.
const MOST_CONTROLS: usize = 4096;

pub(super) struct Cell {
    /// The value that each code stands for.
    pub(super) values: Rc<[i64]>,
    /// Its place in the memory of a routine.
    pub(super) home: usize,
    pub(super) lowest_bit: u32,
    pub(super) bits: u32,
}

pub(super) struct Cells {
    pub(super) list: Vec<Cell>,
    /// The cells of each array.
    pub(super) arrays: Vec<Range<usize>>,
    /// The *control variables*: single variables, such as where a player stands. The rules are executed separately for
    /// each combination of their values.
    pub(super) control: Vec<usize>,
    pub(super) start: Vec<u8>,
    pub(super) memory: usize,
    pub(super) words: usize,
}

/// The one code of a set, if it has no other.
#[inline]
pub(super) fn single(set: CodeSet) -> Option<u8> {
    set.is_power_of_two().then(|| set.trailing_zeros() as u8)
}

impl Cells {
    pub(super) fn new(subject: &Subject, fuel: &Fuel) -> Grounding<Cells> {
        let Subject { program, instance, layout, start, .. } = *subject;
        let mut variables = layout.moved().to_vec();
        variables.retain(|&id| instance.cells_of(id) > 0);
        variables.sort_unstable();
        if variables.iter().map(|&id| instance.cells_of(id)).sum::<usize>() > MOST_CELLS
            || instance.memory_cells > MOST_MEMORY
        {
            return impossible("a position, or what a move works with, is too large");
        }
        let mut cells = Cells {
            list: Vec::new(),
            arrays: Vec::new(),
            control: Vec::new(),
            start: Vec::new(),
            memory: instance.memory_cells,
            words: layout.words(),
        };
        let mut controls = 1;
        for id in variables {
            let allowed = &instance.allowed[id];
            if allowed.last_index() >= CodeSet::BITS.into() {
                return impossible("a cell of the position has more than 128 values");
            }
            let values: Rc<[i64]> = (0..=allowed.last_index()).map(|code| allowed.at(code)).collect();
            let first = cells.list.len();
            let spot = &layout.spots[id];
            for cell in 0..instance.cells_of(id) {
                let home = instance.homes[id] + cell;
                let lowest_bit = spot.lowest_bit(cell);
                cells.list.push(Cell { values: Rc::clone(&values), home, lowest_bit, bits: spot.bits });
                cells.start.push(spot.code(start, cell) as u8);
            }
            if !program.variables[id].indexes.is_empty() {
                cells.arrays.push(first..cells.list.len());
            } else if controls * values.len() <= MOST_CONTROLS {
                controls *= values.len();
                cells.control.push(first);
            }
        }
        fuel.burn_pass(cells.memory)?;
        Ok(cells)
    }

    pub(super) fn size(&self, cell: usize) -> usize {
        self.list[cell].values.len()
    }

    /// The box of all positions.
    pub(super) fn everything(&self) -> Vec<CodeSet> {
        self.list.iter().map(|cell| CodeSet::MAX >> (CodeSet::BITS as usize - cell.values.len())).collect()
    }

    pub(super) fn code_of(&self, cell: usize, value: i64) -> Option<u8> {
        let values = &self.list[cell].values;
        // Most types are ranges, in which the code is the distance from the least value.
        if let Some(above) = value.checked_sub(values[0])
            && let Ok(code) = usize::try_from(above)
            && values.get(code) == Some(&value)
        {
            return Some(code as u8);
        }
        values.iter().position(|&listed| listed == value).map(|code| code as u8)
    }

    pub(super) fn pack(&self, codes: impl IntoIterator<Item = u8>) -> Vec<u64> {
        let mut words = vec![0; self.words];
        for (cell, code) in self.list.iter().zip(codes) {
            write_code(&mut words, cell.lowest_bit, code);
        }
        words
    }
}
