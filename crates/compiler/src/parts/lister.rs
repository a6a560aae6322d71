//! Writes the moves from a position into an array.
//!
//! Each move takes its number, the number of its parts, its points for each score, and then the key of each part.

use super::sink::Sink;
use crate::ir::Operator::*;
use crate::ir::{Atom, Label, Memory, Op, Register, Routine};

/// The words of a move before its points.
pub const MOVE_HEADER: usize = 2;

pub struct Lister {
    /// Its first word says how many follow.
    listing: Memory,
    home: usize,
    room: usize,
    scores: usize,
    /// Where the next move goes, and its number.
    end: Register,
    number: Register,
}

impl Lister {
    /// The routine fails where the moves take more than `room` words.
    pub fn new(ir: &mut Routine, scores: usize, room: usize) -> Lister {
        let home = ir.cells();
        let listing = ir.add_array("listing", room + 1, false);
        Lister { listing, home, room, scores, end: ir.declare(1), number: ir.declare(0) }
    }

    /// What a run that is done has left in `memory`.
    pub fn listed<'m>(&self, memory: &'m [i64]) -> &'m [i64] {
        &memory[self.home + 1..][..memory[self.home] as usize]
    }

    /// Returns the place after the words.
    fn write(&self, ir: &mut Routine, first: Atom, words: &[Atom]) -> Atom {
        ir.check(AtMost, 0, first);
        ir.check(AtMost, first, self.room as i64 - words.len() as i64);
        for (place, &word) in (0..).zip(words) {
            let at = ir.binary(Add, first, place);
            ir.push(Op::Store(self.listing, at, word));
        }
        ir.binary(Add, first, words.len() as i64)
    }
}

impl Sink for Lister {
    /// Where the next key goes, and how many there are.
    fn begin_move(&self, ir: &mut Routine) -> Vec<Register> {
        let header = ir.get(self.end);
        let first_key = ir.binary(Add, header, (MOVE_HEADER + self.scores) as i64);
        vec![ir.declare(first_key), ir.declare(0)]
    }

    fn part(&self, ir: &mut Routine, kept: &[Register], key: &[Atom]) {
        let [end, parts] = [kept[0], kept[1]].map(|register| ir.get(register));
        let end = self.write(ir, end, key);
        let parts = ir.binary(Add, parts, 1);
        ir.ops.extend([Op::Set(kept[0], end), Op::Set(kept[1], parts)]);
    }

    fn end_move(&self, ir: &mut Routine, kept: &[Register], points: &[Atom], _: Label) {
        let [header, number, end, parts] =
            [self.end, self.number, kept[0], kept[1]].map(|register| ir.get(register));
        self.write(ir, header, &[&[number, parts], points].concat());
        let number = ir.binary(Add, number, 1);
        ir.ops.extend([Op::Set(self.end, end), Op::Set(self.number, number)]);
    }

    fn end(&self, ir: &mut Routine, _: Atom) {
        let end = ir.get(self.end);
        let len = ir.binary(Subtract, end, 1);
        ir.push(Op::Store(self.listing, Atom::Constant(0), len));
    }
}
