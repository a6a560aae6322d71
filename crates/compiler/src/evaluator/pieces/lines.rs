//! Values that are linear in the index of the row, and how far a test of them keeps its outcome.

use crate::ir::Operator::*;
use crate::ir::{Atom, Op, Operator, Register, Routine};

/// A line that is not level is no further from 0 at the first index of its piece, and changes by no more along a row. So it
/// overflows nowhere on the piece.
pub(super) const MOST: i64 = 1 << 60;

const ZERO: Atom = Atom::Constant(0);

/// `base + slope * index`, modulo 2^64.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) base: Atom,
    pub(super) slope: Atom,
}

impl Line {
    pub(super) fn level(base: Atom) -> Line {
        Line { base, slope: ZERO }
    }

    pub(super) fn is_level(self) -> bool {
        self.slope == ZERO
    }

    pub(super) fn select(ir: &mut Routine, test: Atom, then: Line, otherwise: Line) -> Line {
        Line {
            base: ir.select(test, then.base, otherwise.base),
            slope: ir.select(test, then.slope, otherwise.slope),
        }
    }
}

/// The indexes on which the code has so far done just what it does at the first of them.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) first: Atom,
    pub(super) last: Register,
    /// The last index of the row, which is at least 1.
    pub(super) end: i64,
}

impl Piece {
    pub(super) fn ends(self, ir: &mut Routine) -> [Atom; 2] {
        [self.first, ir.get(self.last)]
    }

    /// At the first index.
    pub(super) fn value(self, ir: &mut Routine, line: Line) -> Atom {
        if line.is_level() {
            return line.base;
        }
        let rise = ir.binary(Multiply, line.slope, self.first);
        ir.binary(Add, line.base, rise)
    }

    /// A sum, a difference, or a product whose `right` is level. It faults where the result is too large to be a line.
    pub(super) fn combine(self, ir: &mut Routine, operator: Operator, left: Line, right: Line) -> Line {
        let [one, other] = [left, right].map(|line| self.value(ir, line));
        let value = ir.binary(operator, one, other);
        let slope = match operator.unchecked() {
            Multiply => ir.binary(CheckedMultiply, left.slope, other),
            operator => ir.binary(operator, left.slope, right.slope),
        };
        let sloping_value = ir.select(slope, value, 0);
        for (number, most) in [(sloping_value, MOST), (slope, MOST / self.end)] {
            let raised = ir.binary(Add, number, most);
            ir.check(AtMostUnsigned, raised, 2 * most);
        }
        let rise = if slope == ZERO { ZERO } else { ir.binary(Multiply, slope, self.first) };
        Line { base: ir.binary(Subtract, value, rise), slope }
    }

    /// The outcome of a comparison at the first index. The piece ends before that changes.
    pub(super) fn compare(self, ir: &mut Routine, operator: Operator, left: Line, right: Line) -> Atom {
        if operator == AtMostUnsigned {
            for line in [left, right] {
                self.keep_order(ir, line, Line::level(ZERO), false);
            }
        }
        if matches!(operator, Less | Equal | Unequal) {
            self.keep_order(ir, left, right, false);
        }
        if operator != Less {
            self.keep_order(ir, left, right, true);
        }
        let [left, right] = [left, right].map(|line| self.value(ir, line));
        ir.binary(operator, left, right)
    }

    /// Ends the piece before `left < right` changes, or `left <= right` if `allows_tie`.
    fn keep_order(self, ir: &mut Routine, left: Line, right: Line, allows_tie: bool) {
        let slope = ir.binary(Subtract, left.slope, right.slope);
        if slope == ZERO {
            return;
        }
        // A level line may be anywhere, but no other line gets past these bounds.
        let [left, right] = [left, right].map(|line| {
            let value = self.value(ir, line);
            let value = ir.binary(Min, value, 4 * MOST);
            ir.binary(Max, value, -4 * MOST)
        });
        let gap = ir.binary(Subtract, left, right);
        // The test holds while this is negative.
        let excess = ir.binary(Subtract, gap, i64::from(allows_tie));
        let rises = ir.binary(Less, 0, slope);
        let lack = ir.binary(Subtract, -1, excess);
        let room = ir.select(rises, lack, excess);
        // Taken as unsigned, a negative room is endless: the lines only move apart.
        let room = ir.select(slope, room, -1);
        let fall = ir.binary(Subtract, 0, slope);
        let speed = ir.binary(Max, slope, fall);
        let speed = ir.binary(Max, speed, 1);
        let steps = ir.binary(DivideUnsigned, room, speed);
        let last = ir.get(self.last);
        let all_steps = ir.binary(Subtract, last, self.first);
        let lasts = ir.binary(AtMostUnsigned, all_steps, steps);
        let sooner = ir.binary(Add, self.first, steps);
        let last = ir.select(lasts, last, sooner);
        ir.push(Op::Set(self.last, last));
    }
}
