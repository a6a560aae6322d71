//! Writes a position into the input, so that a case may begin there.
//!
//! Nothing in the rules says how, so this is a guess from how the first position relates to the input.

use std::collections::HashMap;

use bestplay_base::budget::Budget;
use bestplay_input::Values;
use bestplay_language::interpreter::{Machine, RunResult};
use bestplay_language::program::{Definition, Field, Id, Role, Setup, Type};
use bestplay_puzzle::{Failure, Playable, Position};

use super::case::{RulesCase, is_finished, state};

/// A larger grid is not drawn.
const MOST_DRAWN: usize = 1 << 20;

impl RulesCase {
    pub(super) fn input_with(&self, at: &Position, budget: &Budget) -> Result<Option<Values>, Failure> {
        if is_finished(at) || self.must_be_whole("").is_err() {
            return Ok(None);
        }
        if *at == self.start() {
            return Ok(Some(Values::clone(&self.instance.values)));
        }
        match self.by_copies(&state(at)) {
            None => self.by_picture(at, budget),
            copied => Ok(copied),
        }
    }

    /// For variables that begin as a copy of an input, or at a place that `find` gives.
    fn by_copies(&self, now: &[i64]) -> Option<Values> {
        let program = &self.rules.program;
        let given = &*self.instance.values;
        let cells_of = |id: Id| self.instance.homes[id]..self.instance.homes[id] + self.instance.cells_of(id);
        let mut changed: Vec<Id> = program.with_role(Role::State).map(|(id, _)| id).collect();
        changed.retain(|&id| now[cells_of(id)] != self.instance.start[cells_of(id)]);

        let mut values = given.clone();
        let mut fields: Vec<&Field> = program.fields().collect();
        let mut copied = Vec::new();
        changed.retain(|&id| {
            let first = &self.instance.start[cells_of(id)];
            let is_source = |field: &&Field| {
                !program.sizes.contains(&field.variable)
                    && given.0[field.variable].cells.iter().eq(first.iter().copied())
            };
            // Of equal inputs, one that sets a range is the less likely source.
            let sources = (0..fields.len()).filter(|&at| is_source(&fields[at]));
            let Some(source) = sources.min_by_key(|&at| program.state_sizes.contains(&fields[at].variable))
            else {
                return true;
            };
            let slot = fields.remove(source).variable;
            values.0[slot].cells = now[cells_of(id)].iter().copied().collect();
            copied.push(slot);
            false
        });

        for setup in &program.setup {
            let Setup::Define(Definition::Find { indexes, array, wanted, span }) = setup else { continue };
            // The variables of `state r, c = find(...)` have the names of the constants that it gives.
            let variable = |index: &Id| {
                let name = &program.variables[*index].name;
                let mut variables = program.with_role(Role::State);
                variables.find(|(_, it)| it.name == *name && it.span.end <= span.start).map(|(id, _)| id)
            };
            let Some(variables) = indexes.iter().map(variable).collect::<Option<Vec<Id>>>() else { continue };
            changed.retain(|id| !variables.contains(id));
            if copied.contains(array) {
                continue;
            }
            // A mark with several forms changes with what it stands on, as only the picture shows.
            if wanted.len() > 1 && self.drawn_grid().is_some() {
                return None;
            }
            let offset = |cells: &[i64]| {
                let mut offset = 0;
                for (axis, &id) in given.0[*array].axes.iter().zip(&variables) {
                    offset = offset * axis.len + axis.offset(cells[self.instance.homes[id]])?;
                }
                Some(offset)
            };
            let mut cells: Vec<i64> = values.0[*array].cells.iter().collect();
            cells.swap(offset(&self.instance.start)?, offset(now)?);
            values.0[*array].cells = cells.into_iter().collect();
        }
        changed.is_empty().then_some(values)
    }

    /// The input that `draw` may well show: the one grid of characters.
    fn drawn_grid(&self) -> Option<Id> {
        let program = &self.rules.program;
        let (loops, _) = program.draw.as_ref()?;
        let mut grids = program.fields().map(|field| field.variable).filter(|&id| {
            let array = &self.instance.values.0[id];
            program.variables[id].of == Type::Character
                && array.axes.len() == loops.len()
                && array.ragged.is_none()
                && array.cells.len() <= MOST_DRAWN
        });
        let only = grids.next()?;
        grids.next().is_none().then_some(only)
    }

    /// Each cell that is drawn otherwise than at first takes the input that was drawn so then.
    fn by_picture(&self, at: &Position, budget: &Budget) -> Result<Option<Values>, Failure> {
        let Some(grid) = self.drawn_grid() else { return Ok(None) };
        let pictures =
            [&self.start(), at].map(|at| self.ask(at, budget, |machine| self.cells_drawn(machine, grid)));
        let (first, now) = match pictures {
            [Ok(first), Ok(now)] => (first, now),
            [Err(failure @ Failure::Stopped(..)), _] | [_, Err(failure @ Failure::Stopped(..))] => {
                return Err(failure);
            }
            // The picture has other indexes than the grid.
            _ => return Ok(None),
        };
        let mut values = Values::clone(&self.instance.values);
        let mut cells: Vec<i64> = values.0[grid].cells.iter().collect();
        let mut sources = HashMap::new();
        for (&drawn, &cell) in first.iter().zip(&cells) {
            sources.entry(drawn).or_insert(cell);
        }
        for (cell, (first, now)) in cells.iter_mut().zip(first.iter().zip(&now)) {
            if first != now {
                *cell = *sources.get(now).unwrap_or(now);
            }
        }
        values.0[grid].cells = cells.into_iter().collect();
        Ok(Some(values))
    }

    /// The character that is drawn at the indexes of each cell of `grid`.
    fn cells_drawn(&self, machine: &mut Machine, grid: Id) -> RunResult<Vec<i64>> {
        let Some((loops, look)) = &self.rules.program.draw else { return Ok(Vec::new()) };
        let array = &self.instance.values.0[grid];
        let mut drawn = Vec::new();
        for offset in 0..array.cells.len() {
            for (each, index) in loops.iter().zip(array.indexes(offset)) {
                // An index of an array is an `i64`.
                machine.locals[each.variable] = index as i64;
            }
            drawn.push(machine.reset_rounds().value(look)?);
        }
        Ok(drawn)
    }
}
