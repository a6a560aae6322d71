//! The cells of the last keys of a sweep. Each key takes the slot of the one that lies a whole round before it.

use crate::ir::Operator::*;
use crate::ir::{Atom, Memory, Op, Register, Routine};

pub struct Ring {
    cells: Memory,
    /// Where it begins in the routine's memory.
    home: usize,
    /// A power of two.
    slots: usize,
    words: usize,
    present: Register,
}

impl Ring {
    pub(super) fn new(ir: &mut Routine, slots: usize, words: usize) -> Ring {
        let home = ir.cells();
        Ring { cells: ir.add_array("ring", slots * words, false), home, slots, words, present: ir.declare(0) }
    }

    /// The cell of `key`, if it is still there after a sweep up to `last`.
    #[inline]
    pub fn cell<'m>(&self, memory: &'m [i64], key: u64, last: u64) -> Option<&'m [i64]> {
        let slot = key as usize & (self.slots - 1);
        (last.checked_sub(key)? < self.slots as u64)
            .then(|| &memory[self.home + slot * self.words..][..self.words])
    }

    pub(crate) fn come_to(&self, ir: &mut Routine, key: Atom) {
        ir.push(Op::Set(self.present, key));
    }

    pub(super) fn present(&self, ir: &mut Routine) -> Atom {
        ir.get(self.present)
    }

    fn offsets(&self, ir: &mut Routine, key: Atom) -> Vec<Atom> {
        let slot = ir.binary(And, key, self.slots as i64 - 1);
        let first = ir.binary(Multiply, slot, self.words as i64);
        (0..self.words as i64).map(|word| ir.binary(Add, first, word)).collect()
    }

    /// The words of the cell of `key`. It faults unless that is still there, and lies at least `nearest` keys back.
    pub(super) fn look_back(&self, ir: &mut Routine, key: Atom, nearest: i64) -> Vec<Atom> {
        let present = self.present(ir);
        let highest = ir.binary(Subtract, present, nearest);
        let distance = ir.binary(Subtract, highest, key);
        ir.check(AtMostUnsigned, distance, self.slots as i64 - 1 - nearest);
        self.offsets(ir, key).into_iter().map(|offset| ir.load(self.cells, offset)).collect()
    }

    pub(super) fn write(&self, ir: &mut Routine, words: &[Atom]) {
        let present = self.present(ir);
        for (offset, &word) in self.offsets(ir, present).into_iter().zip(words) {
            ir.push(Op::Store(self.cells, offset, word));
        }
    }
}
