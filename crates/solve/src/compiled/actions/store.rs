//! The symbolic store: the symbolic value of each temp, register and cell of memory, with a trail for backtracking.

use bestplay_compiler::ir::{Atom, Memory, Register, Routine};

use super::algebra::Value;
use super::cells::Cells;

pub(super) struct SymbolicStore<'a> {
    pub(super) routine: &'a Routine<'a>,
    pub(super) temps: Vec<Value>,
    /// The registers, and then the memory.
    pub(super) slots: Vec<Value>,
    /// The slots that were assigned, and what they held.
    pub(super) trail: Vec<(usize, Value)>,
}

impl<'a> SymbolicStore<'a> {
    /// Each cell of the position holds its own symbol.
    pub(super) fn new(routine: &'a Routine<'a>, cells: &Cells) -> Self {
        let mut slots = vec![Value::Known(0); routine.registers + cells.memory];
        for (at, cell) in cells.list.iter().enumerate() {
            slots[routine.registers + cell.home] = Value::of_cell(cells, at);
        }
        SymbolicStore { routine, temps: vec![Value::Known(0); routine.temps], slots, trail: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn atom(&self, atom: Atom) -> Value {
        match atom {
            Atom::Constant(value) => Value::Known(value),
            Atom::Temp(temp) => self.temps[temp].clone(),
        }
    }

    /// The slot of a cell of an array. `None` if the offset lies outside it, or if `memory` is no array.
    pub(super) fn slot(&self, memory: Memory, offset: i64) -> Option<usize> {
        let (Memory::Array(array) | Memory::State { array, .. }) = memory else { return None };
        let array = &self.routine.arrays[array];
        let offset = usize::try_from(offset).ok().filter(|&offset| offset < array.len)?;
        Some(self.routine.registers + array.home + offset)
    }

    #[inline(always)]
    pub(super) fn declare(&mut self, register: Register, value: Atom) {
        self.slots[register] = self.atom(value);
    }

    #[inline(always)]
    pub(super) fn assign(&mut self, slot: usize, value: Value) {
        self.trail.push((slot, std::mem::replace(&mut self.slots[slot], value)));
    }

    /// Takes back all but the first `kept` assignments.
    pub(super) fn undo(&mut self, kept: usize) {
        for (slot, before) in self.trail.drain(kept..).rev() {
            self.slots[slot] = before;
        }
    }
}
