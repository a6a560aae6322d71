//! What the code for a row writes. Its array begins with a header, and records of one size follow.

use crate::ir::Operator::*;
use crate::ir::{Atom, Memory, Op, Register, Routine};

/// The header has the end of the records, and the rounds of loops that were made.
const END: usize = 0;
const ROUNDS: usize = 1;
const HEADER: usize = 2;
/// A record has its kind, its first index, its last, its points, and the two words of the position that it leads to.
const WORDS: usize = 6;
const POSITION: i64 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A move that gives the axis the value that it has in the next position.
    Sets,
    /// A move that leaves the axis as it is. Its bits in the next position mean nothing.
    Keeps,
    /// The game is over, or a move finishes it.
    Ends,
    /// The rules fail.
    Fails,
    /// The next move scores so many more points here. One with 0 points says that those before it are done with.
    Addend,
    /// A piece of the whole row ends. No record since the last of this kind holds past this one's last index.
    Closes,
    /// The move whose origin stands in place of the points does something else at each index. No record follows.
    Irregular,
}

#[derive(Clone, Copy)]
pub struct Record {
    pub kind: Kind,
    pub first: i64,
    pub last: i64,
    pub points: i64,
    pub position: u128,
}

/// The records in `output`, and the rounds of loops that they took.
#[inline]
pub fn records(output: &[i64]) -> (impl Iterator<Item = Record>, u64) {
    use Kind::*;
    let record = |&[kind, first, last, points, low, high]: &[i64; WORDS]| Record {
        kind: [Sets, Keeps, Ends, Fails, Addend, Closes, Irregular][kind as usize],
        first,
        last,
        points,
        position: u128::from(high.cast_unsigned()) << 64 | u128::from(low.cast_unsigned()),
    };
    (output[HEADER..output[END] as usize].as_chunks().0.iter().map(record), output[ROUNDS].cast_unsigned())
}

#[derive(Clone, Copy)]
pub(super) struct Output {
    memory: Memory,
    end: Register,
    pub(super) rounds: Register,
}

impl Output {
    pub(super) fn new(ir: &mut Routine, records: usize) -> Output {
        let memory = ir.add_array("records", HEADER + WORDS * (records + 1), false);
        Output { memory, end: ir.declare(HEADER as i64), rounds: ir.declare(0) }
    }

    /// Completes a record. The routine returns 0 if that leaves no room for another.
    pub(super) fn add(
        &self,
        ir: &mut Routine,
        kind: impl Into<Atom>,
        [first, last]: [Atom; 2],
        points: Atom,
    ) {
        for (field, value) in (0..).zip([kind.into(), first, last, points]) {
            self.store(ir, field, value);
        }
        let end = ir.get(self.end);
        let end = ir.binary(Add, end, WORDS as i64);
        ir.push(Op::Set(self.end, end));
        let is_full = ir.binary(Equal, end, ir.len_of(self.memory) as i64);
        let has_room = ir.label();
        ir.push(Op::Block(has_room, vec![Op::ExitUnless(is_full, has_room), Op::Return(Atom::Constant(0))]));
    }

    /// Writes a `word` of the position of the next record.
    pub(super) fn lead_to(&self, ir: &mut Routine, word: i64, value: Atom) {
        self.store(ir, POSITION + word, value);
    }

    pub(super) fn finish(&self, ir: &mut Routine) {
        for (place, register) in [(END, self.end), (ROUNDS, self.rounds)] {
            let value = ir.get(register);
            ir.push(Op::Store(self.memory, Atom::Constant(place as i64), value));
        }
        ir.push(Op::Return(Atom::Constant(1)));
    }

    fn store(&self, ir: &mut Routine, field: i64, value: Atom) {
        let end = ir.get(self.end);
        let place = ir.binary(Add, end, field);
        ir.push(Op::Store(self.memory, place, value));
    }
}

impl From<Kind> for Atom {
    fn from(kind: Kind) -> Atom {
        Atom::Constant(kind as i64)
    }
}
