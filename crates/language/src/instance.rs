//! One case of a game: its constants, where its variables live, and its first position.

use std::sync::Arc;

use bestplay_base::budget::{Budget, Stopped};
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
    /// If `start` splits, these are played, and `start` is the position at the `split`.
    pub start_parts: Option<Parts>,
    /// By variable: the cells of a part of the position that no move assigns.
    pub unmoved: Vec<Cells>,
    /// The variables that a search does not store. There are none in a case as it is read.
    pub implied: Vec<Implied>,
}

/// A single variable whose value before each move is `constant` plus multiples of other single variables. The sum wraps round.
#[derive(Clone, Debug)]
pub struct Implied {
    pub variable: Id,
    pub constant: i64,
    pub terms: Vec<(Id, i64)>,
}

/// Some positions, each a game of its own.
#[derive(Clone, Default)]
pub struct Parts {
    /// A position may have no cells.
    len: usize,
    cells: Vec<i64>,
}

impl Parts {
    pub fn push(&mut self, state: &[i64], budget: &Budget) -> Result<(), Stopped> {
        budget.grow(&mut self.cells, state.len())?;
        self.cells.extend(state);
        self.len += 1;
        Ok(())
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[i64]> {
        let width = self.cells.len().checked_div(self.len).unwrap_or(0);
        (0..self.len).map(move |part| &self.cells[part * width..][..width])
    }
}

impl Implied {
    pub fn value(&self, instance: &Instance, state: &[i64]) -> i64 {
        let terms = self.terms.iter().map(|&(id, factor)| state[instance.homes[id]].wrapping_mul(factor));
        terms.fold(self.constant, i64::wrapping_add)
    }
}

impl Instance {
    pub fn cells_of(&self, id: Id) -> usize {
        self.values.0[id].axes.iter().map(|axis| axis.len).product()
    }

    /// What is to be played at the start: the parts that it makes, or else the one position.
    pub fn first_parts(&self) -> impl Iterator<Item = &[i64]> {
        let whole = self.start_parts.is_none().then_some(&self.start[..]);
        self.start_parts.iter().flat_map(Parts::iter).chain(whole)
    }

    pub fn implied(&self, id: Id) -> Option<&Implied> {
        self.implied.iter().find(|implied| implied.variable == id)
    }

    /// Whether all cells of a position are within their types, and as they are implied.
    pub fn can_hold(&self, program: &Program, state: &[i64]) -> bool {
        let is_allowed = |id: Id| {
            state[self.homes[id]..][..self.cells_of(id)].iter().all(|&cell| self.allowed[id].contains(cell))
        };
        program.with_role(Role::State).all(|(id, _)| is_allowed(id))
            && self.implied.iter().all(|it| state[self.homes[it.variable]] == it.value(self, state))
    }

    /// With the `parts` that `start` has made, if it splits.
    pub fn set_start(&mut self, program: &Program, (start, parts): (Vec<i64>, Option<Parts>)) {
        for (id, _) in program.with_role(Role::State).filter(|(_, variable)| !variable.is_moved) {
            self.unmoved[id] = start[self.homes[id]..][..self.cells_of(id)].iter().copied().collect();
        }
        self.start = start;
        self.start_parts = parts;
    }
}
