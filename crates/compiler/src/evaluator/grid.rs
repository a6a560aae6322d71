//! Gives each position an index, as the cells of an array of several dimensions have.

use bestplay_language::instance::Instance;
use bestplay_language::program::{Id, Program};

use crate::ir::Routine;
use crate::layout::Layout;

/// A part of the position that counts as one number: a cell, or a whole array whose cells use all their bits.
/// So `taken[1..3]: bool` is one dimension with 8 codes, and taking a further item raises it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimension {
    pub variable: Id,
    pub first_cell: usize,
    pub cells: usize,
    /// It has room for `size` codes, from `least` on.
    pub(super) least: u64,
    pub size: u64,
    /// All codes that its type allows are below this.
    all_codes: u64,
    /// Its lowest bit in the word of the position.
    pub(super) shift: u32,
    /// It is a variable that holds one number of a range.
    is_single: bool,
    /// Lower codes get higher indexes.
    pub falls: bool,
}

impl Dimension {
    /// `None` if the positions are too many to have indexes, or there is only one.
    pub fn all(program: &Program, instance: &Instance, layout: &Layout) -> Option<Vec<Dimension>> {
        layout.bits().filter(|&bits| bits < 63)?;
        let mut dimensions = Vec::new();
        for &variable in layout.moved().iter().rev() {
            let spot = &layout.spots[variable];
            if spot.bits == 0 {
                continue;
            }
            let last = instance.allowed[variable].last_index();
            let all_cells = instance.cells_of(variable);
            let cells = if last == spot.mask() { all_cells.max(1) } else { 1 };
            let is_single = program.variables[variable].indexes.is_empty() && spot.codes.is_empty();
            for first_cell in (0..all_cells).step_by(cells) {
                let size = (last + 1).pow(cells as u32);
                let shift = spot.lowest_bit(first_cell);
                dimensions.push(Dimension {
                    variable,
                    first_cell,
                    cells,
                    least: 0,
                    size,
                    all_codes: size,
                    shift,
                    is_single,
                    falls: false,
                });
            }
        }
        (!dimensions.is_empty()).then_some(dimensions)
    }

    /// Its array in a routine that uses it.
    pub(super) fn array_in(&self, routine: &Routine) -> Option<usize> {
        routine.arrays.iter().position(|array| array.variable == self.variable)
    }

    /// The same if it is a single number, whose rise the offers know.
    pub fn single_in(&self, routine: &Routine) -> Option<usize> {
        if self.is_single { self.array_in(routine) } else { None }
    }

    pub fn falling(self, falls: bool) -> Dimension {
        Dimension { falls, ..self }
    }

    pub fn code(&self, position: u64) -> u64 {
        position >> self.shift & (self.all_codes.next_power_of_two() - 1)
    }

    /// With room only for the codes from `least` to `most`, if it is a single number. The loop then tests each move for that.
    pub fn clipped(self, least: u64, most: u64) -> Dimension {
        if !self.is_single {
            return self;
        }
        Dimension { least, size: most.min(self.all_codes - 1) - least + 1, ..self }
    }

    pub(super) fn is_clipped(&self) -> bool {
        self.size < self.all_codes
    }

    /// Turns a distance from the least code into a place in the order of indexes, or back.
    fn digit(&self, above_least: u64) -> u64 {
        if self.falls { self.size - 1 - above_least } else { above_least }
    }
}

/// The dimensions, with the one that changes slowest first.
#[derive(Clone)]
pub struct Grid(pub Vec<Dimension>);

impl Grid {
    pub fn indexes(&self) -> u64 {
        self.stride_before(0)
    }

    /// How far the index moves when the dimension at `place` takes one step.
    pub fn stride(&self, place: usize) -> u64 {
        self.stride_before(place + 1)
    }

    fn stride_before(&self, place: usize) -> u64 {
        self.0[place..].iter().map(|dimension| dimension.size).product()
    }

    /// `None` if a clipped dimension has no room for the position.
    pub fn index(&self, position: u64) -> Option<u64> {
        let mut index = 0;
        for dimension in &self.0 {
            let above_least = dimension.code(position).wrapping_sub(dimension.least);
            if above_least >= dimension.size {
                return None;
            }
            index = index * dimension.size + dimension.digit(above_least);
        }
        Some(index)
    }

    pub fn position(&self, mut index: u64) -> u64 {
        let mut position = 0;
        for dimension in self.0.iter().rev() {
            position |= (dimension.least + dimension.digit(index % dimension.size)) << dimension.shift;
            index /= dimension.size;
        }
        position
    }
}
