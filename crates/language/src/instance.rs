//! One case of a game: its constants, where its variables live, and its first position.

use std::sync::Arc;

use bestplay_input::{Allowed, Cells, Values};

use super::lookup::Matches;
use super::program::{Id, Program, Role};

/// A clone shares the constants, which may be large.
#[derive(Clone)]
pub struct Instance {
    pub values: Arc<Values>,
    /// By variable: where the cells of a part of the position, or of a local array, begin.
    pub homes: Vec<usize>,
    pub state_cells: usize,
    pub memory_cells: usize,
    /// By variable: the values that a part of the position may have.
    pub allowed: Vec<Allowed>,
    /// By lookup; `None` for those that this case does not use.
    pub matches: Arc<[Option<Matches>]>,
    pub start: Vec<i64>,
    /// By variable: the cells of a part of the position that no move assigns.
    pub unmoved: Vec<Cells>,
}

impl Instance {
    pub fn cells_of(&self, id: Id) -> usize {
        self.values.0[id].axes.iter().map(|axis| axis.len).product()
    }

    pub fn set_start(&mut self, program: &Program, start: Vec<i64>) {
        for (id, _) in program.with_role(Role::State).filter(|(_, variable)| !variable.is_moved) {
            self.unmoved[id] = start[self.homes[id]..][..self.cells_of(id)].iter().copied().collect();
        }
        self.start = start;
    }
}
