//! Symbolic execution of the rules on a whole row of positions, for the engine's tables.
//!
//! A *row* is all positions that differ only in one variable, the *axis*. The moves run once for the row, with the
//! *index* of a position within the row as an unknown `x`. A value of the form `a + b*x` is *affine*, and stays
//! symbolic. Anything else is a *residual expression*, which is evaluated for each `x` when the table is filled. A test
//! that depends on `x` forks the run, and each *symbolic path* that makes a move ends in a *transition*.
//!
//! Take this move, with `load: 0..10` as the axis, in the row where `item` is 2:
//!
//! ```text
//! move take { require load + 7 <= 10; load += 7; price += fee[load]; item += 1 }
//!
//! load              x                        affine
//! load + 7          7 + x                    affine
//! load + 7 <= 10    true for x in 0..3       forks; the path for x in 4..10 makes no move
//! fee[load]         fee[7 + x]               residual
//! ```
//!
//! The result is one transition for the whole row: for `x` in 0..3, go to index `7 + x` of the row where `item` is 3,
//! for `fee[7 + x]` points.
//!
//! The run leaves a *trace* of how that 7 and the next row follow from `item`. Later rows only work the trace out again.
//!
//! The forking follows King, "Symbolic Execution and Program Testing" (1976). Residual expressions are those of Jones,
//! Gomard and Sestoft, "Partial Evaluation and Automatic Program Generation" (1993).

mod affine;
mod code;
mod machine;
mod row_layout;
mod symbols;
mod template;
mod trace;
mod trace_tree;

use bestplay_base::listener::Obstacle;
use bestplay_base::tuning::Tuning;
use bestplay_compiler::ir::Routine;
use bestplay_compiler::layout::Layout;
use bestplay_language::CheckedRules;
use bestplay_language::instance::Instance;
use bestplay_language::program::Id;
use code::RowCode;
use machine::Machine;
use row_layout::RowLayout;

use crate::rows::{Axis, Rows};

/// The machine has a slot for each cell of the position and of the local arrays.
const MOST_CELLS: usize = 1 << 14;

pub(super) struct RowRules<'a> {
    rules: &'a CheckedRules,
    instance: &'a Instance,
    code: RowCode<'a>,
    /// The variables that can serve as the axis, the longest first. `variables` has their ids in the same order.
    pub(super) axes: Vec<Axis>,
    variables: Vec<Id>,
}

impl<'a> RowRules<'a> {
    /// The routines must be specialized, and not yet packed.
    pub(super) fn new(
        rules: &'a CheckedRules,
        instance: &'a Instance,
        layout: &Layout,
        moves: &Routine<'a>,
        goal: Option<&Routine<'a>>,
        tuning: &Tuning,
    ) -> Result<Self, Obstacle> {
        if layout.words() > 2 || instance.memory_cells > MOST_CELLS {
            return Err(Obstacle::new("a position, or what a move works with, is too large"));
        }
        let values = |id: Id| instance.allowed[id].last_index().saturating_add(1);
        let is_axis = |&id: &Id| {
            rules.program.variables[id].indexes.is_empty()
                && instance.allowed[id].is_narrow_range()
                && values(id) > 1
        };
        let mut variables: Vec<Id> = layout.moved().iter().copied().filter(is_axis).collect();
        if variables.is_empty() {
            return Err(Obstacle::new("no single number of the position can serve as a row"));
        }
        // Among axes of equal length, the last declared comes first: it is likely to be the last index of the arrays
        // that the rules read, so its cells are adjacent.
        variables.sort_by_key(|&id| std::cmp::Reverse((values(id), id)));
        // A product that 64 bits cannot hold is given as the largest, which no table allows.
        let size = |id: Id| match instance.cells_of(id) {
            0 => 1,
            cells => values(id).saturating_pow(cells as u32),
        };
        let mut largest: Vec<Id> = layout.moved().iter().copied().filter(|&id| size(id) > 1).collect();
        largest.sort_by_key(|&id| std::cmp::Reverse(size(id)));
        let line = |id: Id| rules.source.place(rules.program.variables[id].span).0.try_into().ok();
        let lines = std::array::from_fn(|place| line(*largest.get(place)?));
        let mut axes = Vec::new();
        for &id in &variables {
            let others = largest.iter().filter(|&&other| other != id);
            let most_rows = others.map(|&other| size(other)).fold(1, u64::saturating_mul);
            let spot = &layout.spots[id];
            axes.push(Axis {
                indexes: values(id) as i64,
                most_rows,
                lines,
                shift: spot.lowest_bit(0),
                bits: spot.bits,
            });
        }
        let code = RowCode::new(instance.memory_cells, moves, goal, tuning)?;
        Ok(RowRules { rules, instance, code, axes, variables })
    }

    pub(super) fn along<'s>(&'s self, axis: Axis, layout: &Layout) -> Option<Box<dyn Rows + 's>> {
        let variable = self.variables[self.axes.iter().position(|&known| known == axis)?];
        let row_layout = RowLayout::new(self.instance, layout, variable, axis.indexes);
        Some(Box::new(Machine::new(self.rules, &self.code, row_layout)))
    }
}
