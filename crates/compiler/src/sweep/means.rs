//! Mean costs in doubles. A cell holds a middle, and a radius within which the true value lies. That is infinite if it is unknown.
//!
//! A move is worth `Σ weight * (points + value) / leaving`, where `leaving` is the weight of the outcomes that do not come straight
//! back. The position's own cell holds 0 meanwhile, so that this is the closed form of a loop on one position.

use bestplay_language::program::{AGAIN, Program};

use super::{Filler, Ring, Rolling, update};
use crate::ir::Operator::*;
use crate::ir::{Atom, Label, Op, Register, Routine, float};
use crate::parts::Sink;

/// A bound on the relative error of one operation.
const UNIT: f64 = f64::EPSILON / 2.0;
/// A radius is made of sums of positive terms. This factor covers their rounding.
const SLACK: f64 = 1.0 + 1e-8;
/// It is added to each middle, which keeps the processor from the slow numbers near 0, and three times to the radius.
const TINY: f64 = 1e-170;
/// Whole numbers up to this are exact as doubles.
const MOST_EXACT: i64 = 1 << 53;

pub struct Means {
    ring: Ring,
    game: Rolling,
    moves: Register,
    /// The least middle so far, and the greatest radius.
    best: [Register; 2],
}

impl Means {
    pub const WORDS: usize = 2;

    /// The game must not split.
    pub fn new(ir: &mut Routine, program: &Program, slots: usize) -> Means {
        let [moves, middle, radius] = [0; 3].map(|first| ir.declare(first));
        Means {
            ring: Ring::new(ir, slots, Means::WORDS),
            game: Rolling::of(program),
            moves,
            best: [middle, radius],
        }
    }

    /// The middle and the radius, unless the value is unknown.
    pub fn read(cell: &[i64]) -> Option<[f64; 2]> {
        let ball = [cell[0], cell[1]].map(|word| f64::from_bits(word.cast_unsigned()));
        ball.iter().all(|number| number.is_finite()).then_some(ball)
    }

    /// The roundings that a term of a move's value goes through: so many for each outcome, and so many more.
    fn roundings(&self) -> [f64; 2] {
        if self.game.has_one_total { [1.0, 4.0] } else { [2.0, 9.0] }
    }
}

impl Filler for Means {
    fn ring(&self) -> &Ring {
        &self.ring
    }

    fn begin(&self, ir: &mut Routine) {
        self.ring.write(ir, &[Atom::Constant(0); 2]);
        for (register, first) in [(self.moves, 0), (self.best[0], float(f64::INFINITY)), (self.best[1], 0)] {
            ir.push(Op::Set(register, first.into()));
        }
    }

    fn fail(&self, ir: &mut Routine) {
        self.ring.write(ir, &[0, float(f64::INFINITY)].map(Atom::Constant));
    }
}

impl Sink for Means {
    /// The sum of the terms, of their sizes and of their radii; the weight that leaves; and the relative error.
    fn begin_rolls(&self, ir: &mut Routine) -> Vec<Register> {
        [0, 0, 0, 0, float(self.roundings()[1] * UNIT)].map(|first| ir.declare(first)).into()
    }

    /// The middle and the radius of where the outcome leads, and whether that is another position.
    fn begin_move(&self, ir: &mut Routine) -> Vec<Register> {
        [0, 0, 1].map(|first| ir.declare(first)).into()
    }

    fn part(&self, ir: &mut Routine, kept: &[Register], key: &[Atom]) {
        // With two players, coming back to a position may hand it to the other.
        let mut found = self.ring.look_back(ir, key[0], self.game.has_players.into());
        let present = self.ring.present(ir);
        found.push(ir.binary(Unequal, key[0], present));
        ir.ops.extend(kept.iter().zip(found).map(|(&register, word)| Op::Set(register, word)));
    }

    fn end_move(&self, ir: &mut Routine, kept: &[Register], numbers: &[Atom], _: Label) {
        let &[middle, radius, leaves, sum, size, spread, leaving, rounding] = kept else { return };
        let &[points, .., weight, total, _] = numbers else { return };
        let [mut middle, radius, leaves] = [middle, radius, leaves].map(|register| ir.get(register));
        if self.game.has_players {
            let sign = ir.select(numbers[AGAIN], float(1.0), float(-1.0));
            middle = ir.binary(FloatMultiply, middle, sign);
        }
        ir.check(AtMost, -MOST_EXACT, points);
        ir.check(AtMost, points, MOST_EXACT);
        let cost = self.game.cost(ir, points);
        let [cost, mut weight] = [cost, weight].map(|whole| ir.binary(FloatOf, whole, 0));
        if self.game.has_one_total {
            ir.check(AtMost, total, MOST_EXACT);
        } else {
            let total = ir.binary(FloatOf, total, 0);
            weight = ir.binary(FloatDivide, weight, total);
        }
        let cost = ir.binary(FloatAdd, cost, middle);
        let [term, error] = [cost, radius].map(|number| ir.binary(FloatMultiply, weight, number));
        let more = [
            (sum, term),
            (size, ir.binary(FloatAbs, term, 0)),
            (spread, error),
            (leaving, ir.select(leaves, weight, 0)),
            (rounding, float(self.roundings()[0] * UNIT).into()),
        ];
        more.into_iter().for_each(|(register, more)| update(ir, register, FloatAdd, more));
    }

    fn end_rolls(&self, ir: &mut Routine, kept: &[Register]) {
        let [sum, size, spread, mut leaving, rounding] = std::array::from_fn(|place| ir.get(kept[place]));
        if self.game.is_probability {
            // No outcome weighs so little, and if none leaves, the sums are 0.
            leaving = ir.binary(FloatMax, leaving, float(1e-20));
        } else {
            ir.check(Unequal, leaving, 0);
        }
        let share = ir.binary(FloatDivide, float(1.0), leaving);
        let middle = ir.binary(FloatMultiply, sum, share);
        let error = ir.binary(FloatMultiply, rounding, size);
        let error = ir.binary(FloatAdd, spread, error);
        let share = ir.binary(FloatMultiply, share, float(SLACK));
        let radius = ir.binary(FloatMultiply, error, share);
        if self.game.has_choices {
            update(ir, self.best[0], FloatMin, middle);
            update(ir, self.best[1], FloatMax, radius);
        } else {
            ir.ops.extend([Op::Set(self.best[0], middle), Op::Set(self.best[1], radius)]);
        }
        update(ir, self.moves, Add, 1);
    }

    fn end(&self, ir: &mut Routine, _: Atom) {
        let has_moves = self.game.has_moves(ir, self.moves);
        let [middle, radius] = self.best.map(|register| ir.get(register));
        let stuck = self.game.cost(ir, self.game.stuck.unwrap_or(0).into());
        let stuck = ir.binary(FloatOf, stuck, 0);
        let middle = ir.binary(FloatAdd, middle, float(TINY));
        let middle = ir.select(has_moves, middle, stuck);
        let radius = ir.binary(FloatAdd, radius, float(3.0 * TINY));
        self.ring.write(ir, &[middle, radius]);
    }
}
