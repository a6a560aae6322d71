//! Makes an [`Instance`] of a program and the values of one case.

use std::sync::Arc;

use bestplay_base::budget::Budget;
use bestplay_input::{Allowed, Cells, Values};

use super::instance::Instance;
use super::interpreter::{Machine, RunResult};
use super::limits::STATE_CELLS;
use super::matching::matches_for;
use super::program::{Domain, Program, Role, Unordered};
use super::source::Problem;

impl Instance {
    /// It has no first position until [`Instance::set_start`].
    pub fn new(program: &Program, values: impl Into<Arc<Values>>, budget: &Budget) -> RunResult<Instance> {
        let count = program.variables.len();
        let mut instance = Instance {
            values: values.into(),
            homes: vec![0; count],
            state_cells: 0,
            memory_cells: 0,
            allowed: vec![Allowed::Listed(Vec::new()); count],
            matches: [].into(),
            start: Vec::new(),
            start_parts: None,
            unmoved: vec![Cells::default(); count],
            implied: Vec::new(),
        };
        instance.state_cells = instance.place(program, Role::State)?;
        instance.place(program, Role::Local)?;
        for promise in &program.unordered {
            instance.check_rows(program, promise)?;
        }

        let mut machine = Machine::for_constants(program, &instance.values, budget, Vec::new());
        for (id, variable) in program.with_role(Role::State) {
            if let Some(domain) = &variable.domain {
                instance.allowed[id] = allowed(&mut machine, domain)?;
            }
        }
        instance.matches = matches_for(program, &instance.values, program.game(), budget)?.into();
        Ok(instance)
    }

    fn check_rows(&self, program: &Program, promise: &Unordered) -> Result<(), Problem> {
        let rows = |id: usize| self.values.0[id].axes[0].len;
        let first = promise.arrays[0];
        let Some(&other) = promise.arrays.iter().find(|&&id| rows(id) != rows(first)) else { return Ok(()) };
        let [one, another] =
            [first, other].map(|id| format!("`{}` has {}", program.variables[id].name, rows(id)));
        let message = "arrays that are `unordered` together need equally many rows";
        Err(Problem::new(promise.span, message, format!("{one}, and {another}")))
    }

    /// Gives the variables of a role their homes, and returns how many cells they take.
    fn place(&mut self, program: &Program, role: Role) -> RunResult<usize> {
        let before = self.memory_cells;
        for (id, variable) in program
            .with_role(role)
            .filter(|(_, it)| role == Role::State || !it.indexes.is_empty() && !it.is_for_table)
        {
            self.homes[id] = self.memory_cells;
            self.memory_cells += self.cells_of(id);
            if self.memory_cells - before > STATE_CELLS {
                let what = if role == Role::State { "the position has" } else { "the local arrays have" };
                let label = format!(
                    "with this there are {}, and the limit is {STATE_CELLS}",
                    self.memory_cells - before
                );
                return Err(Problem::new(variable.span, format!("{what} too many cells"), label).into());
            }
        }
        Ok(self.memory_cells - before)
    }
}

pub fn allowed(machine: &mut Machine, domain: &Domain) -> RunResult<Allowed> {
    Ok(match domain {
        Domain::Range(low, high) => Allowed::Range(machine.value(low)?..=machine.value(high)?),
        Domain::Characters(listed) => Allowed::listing(listed),
    })
}
