//! Reading and assigning variables.

use std::borrow::Cow;

use bestplay_input as input;
use bestplay_input::Cells;
use bestplay_language::program::{Axis, Id, Place, Role};

use super::{Context, Lowering};
use crate::ir::{Array, Atom, Memory, Op, Operator};

/// What a table or an array of the IR stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Variable(Id),
    /// For each row of a ragged array: its first index, its length, and where its cells begin.
    RowFirsts(Id),
    RowLengths(Id),
    RowStarts(Id),
    /// The parts of a lookup.
    Matches(usize),
    MatchStarts(usize),
    MatchKeys(usize),
}

impl<'a> Lowering<'a> {
    pub(super) fn axis(&self, axis: Axis) -> input::Axis {
        self.values.0[axis.array].axes[axis.index]
    }

    pub(super) fn read(&mut self, place: &Place) -> Atom {
        if let Some(value) = self.read_record(place) {
            return value;
        }
        let offset = self.offset(place);
        self.load(place.variable, offset)
    }

    /// How far into its variable `place` is. These are the checks that keep native code in its memory.
    pub(super) fn offset(&mut self, place: &Place) -> Atom {
        let mut offset = Atom::Constant(0);
        for (index, written) in place.indexes.iter().enumerate() {
            let value = self.value(written);
            if index == 1 && self.program.variables[place.variable].is_ragged {
                return self.offset_in_row(place.variable, offset, value);
            }
            offset = self.step_along(self.axis(Axis { array: place.variable, index }), offset, value);
        }
        offset
    }

    #[inline(never)]
    fn step_along(&mut self, axis: input::Axis, row: Atom, index: Atom) -> Atom {
        if axis.len == 0 {
            return self.impossible();
        }
        self.ir.check(Operator::AtMost, axis.first, index);
        // An index that passes 64 bits cannot be written, so it needs no check.
        self.ir.check(Operator::AtMost, index, i64::try_from(axis.last()).unwrap_or(i64::MAX));
        let along = self.ir.binary(Operator::Subtract, index, axis.first);
        let start = self.ir.binary(Operator::Multiply, row, axis.len as i64);
        self.ir.binary(Operator::Add, start, along)
    }

    #[inline(never)]
    fn offset_in_row(&mut self, id: Id, row: Atom, index: Atom) -> Atom {
        let first = self.look_up(Source::RowFirsts(id), row);
        let length = self.look_up(Source::RowLengths(id), row);
        let start = self.look_up(Source::RowStarts(id), row);
        let along = self.ir.binary(Operator::CheckedSubtract, index, first);
        self.ir.check(Operator::AtMost, 0, along);
        self.ir.check(Operator::Less, along, length);
        self.ir.binary(Operator::Add, start, along)
    }

    #[inline(never)]
    pub(super) fn load(&mut self, id: Id, offset: Atom) -> Atom {
        let variable = &self.program.variables[id];
        let is_single = variable.indexes.is_empty();
        let memory = match (variable.role, &self.context) {
            _ if let Some(register) = self.locals[id] => return self.ir.get(register),
            (Role::Local, _) if is_single => return self.impossible(),
            (Role::State, Context::Parts(_) | Context::Played(_)) if variable.is_moved => {
                Memory::Array(self.array(id))
            }
            (Role::Local, _) | (Role::State, Context::Start) => Memory::Array(self.array(id)),
            (Role::State, Context::Move(_)) if variable.is_moved && is_single => {
                let register = self.working_register(id, false);
                return self.ir.get(register);
            }
            (Role::State, _) if variable.is_moved && is_single => return self.entry_value(id),
            (Role::State, Context::Move(_)) if variable.is_moved => self.state(id, false),
            (Role::State, _) if variable.is_moved => self.state(id, true),
            _ => return self.look_up(Source::Variable(id), offset),
        };
        self.ir.load(memory, offset)
    }

    #[inline(never)]
    pub(super) fn store(&mut self, id: Id, offset: Atom, value: Atom) {
        let variable = &self.program.variables[id];
        let is_single = variable.indexes.is_empty();
        let op = match (variable.role, &self.context, self.locals[id]) {
            (_, _, Some(register)) => Op::Set(register, value),
            // The first assignment in a scope is the `let`.
            (Role::Local, _, None) if is_single => {
                self.declared.push(id);
                return self.bind(id, value);
            }
            (Role::State, Context::Move(_), _) if is_single => {
                Op::Set(self.working_register(id, true), value)
            }
            (Role::State, Context::Move(_), _) => Op::Store(self.state(id, false), offset, value),
            _ => Op::Store(Memory::Array(self.array(id)), offset, value),
        };
        self.ir.push(op);
    }

    /// Gives a local a new register.
    pub(super) fn bind(&mut self, id: Id, value: Atom) {
        self.locals[id] = Some(self.ir.declare(value));
    }

    pub(super) fn entry_value(&mut self, id: Id) -> Atom {
        Atom::Temp(*self.entry.entry(id).or_insert_with(|| self.ir.temp()))
    }

    pub(super) fn state(&mut self, id: Id, in_range: bool) -> Memory {
        Memory::State { array: self.array(id), in_range }
    }

    pub(super) fn array(&mut self, id: Id) -> usize {
        if let Some(&Memory::Array(array)) = self.memories.get(&Source::Variable(id)) {
            return array;
        }
        let variable = &self.program.variables[id];
        let is_packed = variable.role == Role::State
            && !matches!(self.context, Context::Start | Context::Parts(_) | Context::Played(_));
        let home = self.instance.map_or_else(|| self.ir.cells(), |instance| instance.homes[id]);
        self.ir.arrays.push(Array {
            name: &variable.name,
            variable: id,
            home,
            len: self.values.0[id].axes.iter().map(|axis| axis.len).product(),
            is_narrow: false,
            allowed: if is_packed { self.instance.map(|instance| &instance.allowed[id]) } else { None },
        });
        self.memories.insert(Source::Variable(id), Memory::Array(self.ir.arrays.len() - 1));
        self.ir.arrays.len() - 1
    }

    pub(super) fn look_up(&mut self, source: Source, offset: Atom) -> Atom {
        let cells = self.cells(source);
        if let Atom::Constant(at @ 0..) = offset
            && (at as usize) < cells.len()
        {
            return cells.get(at as usize).into();
        }
        let memory = match self.memories.get(&source) {
            Some(&memory) => memory,
            None => self.add_table(source, cells),
        };
        self.ir.load(memory, offset)
    }

    fn add_table(&mut self, source: Source, cells: &'a Cells) -> Memory {
        let counter = |lookup: usize| self.program.lookups[lookup].counter;
        let (id, part) = match source {
            Source::Variable(id) => (id, ""),
            Source::RowFirsts(id) => (id, ".firsts"),
            Source::RowLengths(id) => (id, ".lengths"),
            Source::RowStarts(id) => (id, ".starts"),
            Source::Matches(lookup) => (counter(lookup), ".matches"),
            Source::MatchStarts(lookup) => (counter(lookup), ".groups"),
            Source::MatchKeys(lookup) => (counter(lookup), ".keys"),
        };
        let memory = self.ir.add_table(self.program.variables[id].name.clone() + part, Cow::Borrowed(cells));
        if let Memory::Table(table) = memory {
            self.ir.tables[table].is_lookup = matches!(source, Source::Matches(_));
        }
        self.memories.insert(source, memory);
        memory
    }

    fn cells(&self, source: Source) -> &'a Cells {
        static NONE: Cells = Cells::Bytes(Vec::new());
        let values = self.values;
        let rows = |id: Id| values.0[id].ragged.as_deref();
        let matches = |lookup: usize| self.matches[lookup].as_ref();
        let cells = match source {
            Source::Variable(id) if self.program.variables[id].role == Role::State => {
                self.instance.map(|instance| &instance.unmoved[id])
            }
            Source::Variable(id) => Some(&values.0[id].cells),
            Source::RowFirsts(id) => rows(id).map(|rows| &rows.first_indexes),
            Source::RowLengths(id) => rows(id).map(|rows| &rows.lengths),
            Source::RowStarts(id) => rows(id).map(|rows| &rows.starts),
            Source::Matches(lookup) => matches(lookup).map(|matches| &matches.indexes),
            Source::MatchStarts(lookup) => matches(lookup).map(|matches| &matches.starts),
            Source::MatchKeys(lookup) => matches(lookup).and_then(|matches| matches.keys.listed()),
        };
        cells.unwrap_or(&NONE)
    }
}
