//! The remainders of mean costs, in a game with no choices. A cell holds one, or -1 if it is unknown.
//!
//! The formula is that of [`Means`](super::Means).

use bestplay_language::program::Program;

use super::{Filler, Ring, Rolling, update};
use crate::ir::Operator::*;
use crate::ir::{Atom, Label, Memory, Op, Register, Routine};
use crate::parts::Sink;

/// The inverses that are kept, each in the slot of its number's lowest bits.
const INVERSES: i64 = 1 << 12;

pub struct Remainders {
    ring: Ring,
    game: Rolling,
    modulus: i64,
    /// By slot: a number, and its inverse.
    inverses: [Memory; 2],
    moves: Register,
    value: Register,
}

impl Remainders {
    /// A remainder times the sum of two others fits a word.
    pub const MOST_MODULUS: u64 = 1 << 31;

    /// The game must not split.
    pub fn new(ir: &mut Routine, program: &Program, slots: usize, modulus: u64) -> Remainders {
        let inverses = ["inverted", "inverses"].map(|name| ir.add_array(name, INVERSES as usize, false));
        let [moves, value] = [0; 2].map(|first| ir.declare(first));
        let (ring, game) = (Ring::new(ir, slots, 1), Rolling::of(program));
        Remainders { ring, game, modulus: modulus.cast_signed(), inverses, moves, value }
    }

    pub fn read(cell: &[i64]) -> Option<u64> {
        cell[0].try_into().ok()
    }

    fn reduced(&self, ir: &mut Routine, number: Atom) -> Atom {
        ir.binary(Remainder, number, self.modulus)
    }

    /// Faults if the divisor has no inverse. `dividend` is reduced.
    fn quotient(&self, ir: &mut Routine, dividend: Atom, divisor: Atom) -> Atom {
        let divisor = self.reduced(ir, divisor);
        let slot = ir.binary(And, divisor, INVERSES - 1);
        let is_kept = ir.label();
        let outer = ir.begin();
        let kept = ir.load(self.inverses[0], slot);
        let is_new = ir.binary(Unequal, kept, divisor);
        ir.push(Op::ExitUnless(is_new, is_kept));
        let inverse = ir.binary(Inverse, divisor, self.modulus);
        ir.ops
            .extend([Op::Store(self.inverses[0], slot, divisor), Op::Store(self.inverses[1], slot, inverse)]);
        ir.end_block(outer, is_kept);
        let inverse = ir.load(self.inverses[1], slot);
        ir.check(Less, 0, inverse);
        ir.check(Less, inverse, self.modulus);
        let product = ir.binary(Multiply, dividend, inverse);
        self.reduced(ir, product)
    }
}

impl Filler for Remainders {
    fn ring(&self) -> &Ring {
        &self.ring
    }

    fn begin(&self, ir: &mut Routine) {
        self.ring.write(ir, &[Atom::Constant(0)]);
        ir.ops.extend([self.moves, self.value].map(|register| Op::Set(register, Atom::Constant(0))));
    }

    fn fail(&self, ir: &mut Routine) {
        self.ring.write(ir, &[Atom::Constant(-1)]);
    }
}

impl Sink for Remainders {
    /// The sum of the terms, and the weight that leaves. A move has too few outcomes for either to overflow.
    fn begin_rolls(&self, ir: &mut Routine) -> Vec<Register> {
        vec![ir.declare(0), ir.declare(0)]
    }

    /// The value of where the outcome leads, and whether that is another position.
    fn begin_move(&self, ir: &mut Routine) -> Vec<Register> {
        vec![ir.declare(0), ir.declare(1)]
    }

    fn part(&self, ir: &mut Routine, kept: &[Register], key: &[Atom]) {
        let value = self.ring.look_back(ir, key[0], 0)[0];
        ir.check(AtMost, 0, value);
        ir.check(Less, value, self.modulus);
        let present = self.ring.present(ir);
        let leaves = ir.binary(Unequal, key[0], present);
        ir.ops.extend([Op::Set(kept[0], value), Op::Set(kept[1], leaves)]);
    }

    fn end_move(&self, ir: &mut Routine, kept: &[Register], numbers: &[Atom], _: Label) {
        let (&[value, leaves, sum, leaving], &[points, weight, total, _]) = (kept, numbers) else { return };
        let [value, leaves] = [value, leaves].map(|register| ir.get(register));
        let cost = self.game.cost(ir, points);
        let [cost, mut weight] = [cost, weight].map(|number| self.reduced(ir, number));
        if !self.game.has_one_total {
            weight = self.quotient(ir, weight, total);
        }
        let cost = ir.binary(Add, cost, value);
        let term = ir.binary(Multiply, weight, cost);
        let term = self.reduced(ir, term);
        update(ir, sum, Add, term);
        let weight = ir.select(leaves, weight, 0);
        update(ir, leaving, Add, weight);
    }

    fn end_rolls(&self, ir: &mut Routine, kept: &[Register]) {
        let [sum, leaving] = [kept[0], kept[1]].map(|register| ir.get(register));
        let sum = self.reduced(ir, sum);
        let value = self.quotient(ir, sum, leaving);
        ir.push(Op::Set(self.value, value));
        update(ir, self.moves, Add, 1);
    }

    fn end(&self, ir: &mut Routine, _: Atom) {
        self.game.has_moves(ir, self.moves);
        let value = ir.get(self.value);
        self.ring.write(ir, &[value]);
    }
}
