//! A table of minima. Its level `k` holds, at each index, a value for the 2^k indexes from there on.
//!
//! A range is cut into such pieces, which do not overlap, so plays can be counted too. When the loop comes to a piece, it halves it
//! until one index is left. This is the sparse table of Bender and Farach-Colton, "The LCA Problem Revisited" (2000), run backwards.

use super::{Span, block, reach, repeat, slot_ahead, slot_of, stepped};
use crate::evaluator::Frame;
use crate::evaluator::values::{Value, Values};
use crate::ir::Operator::*;
use crate::ir::{Atom, Op, Routine};

#[derive(Clone, Copy)]
pub(in crate::evaluator) struct Minima {
    pub(super) values: Values,
    pub(super) levels: i64,
    pub(super) stride: i64,
}

impl Minima {
    pub(super) fn take(&self, ir: &mut Routine, frame: &Frame, span: Span, value: Value) {
        let [first, left] = [span.first, span.len].map(|atom| ir.declare(atom));
        repeat(ir, |ir, done| {
            let [index, len] = [first, left].map(|register| ir.get(register));
            let less = ir.binary(Subtract, len, 1);
            let rest = ir.binary(And, len, less);
            let piece = ir.binary(Subtract, len, rest);
            let below = ir.binary(Subtract, piece, 1);
            let level = ir.binary(CountOnes, below, below);
            self.offer(ir, frame, index, level, value);
            ir.push(Op::ExitUnless(rest, done));
            let next = stepped(ir, index, piece, self.stride);
            ir.ops.extend([Op::Set(first, next), Op::Set(left, rest)]);
        });
    }

    /// Returns the cost for the present index.
    pub(super) fn advance(&self, ir: &mut Routine, frame: &Frame) -> Atom {
        let index = ir.get(frame.index);
        let slot = slot_of(ir, frame, index);
        let [cost, count] = [(); 2].map(|()| ir.declare(0));
        for level in (0..self.levels).rev() {
            let place = stepped(ir, level, slot, self.levels);
            let [known_cost, known_count] = [cost, count].map(|register| ir.get(register));
            let own = self.values.load(ir, place);
            let joined = self.values.join(ir, Value { cost: known_cost, count: known_count }, own);
            block(ir, |ir, done| {
                ir.push(Op::ExitUnless(joined.cost, done));
                ir.ops.extend([Op::Set(cost, joined.cost), Op::Set(count, joined.count)]);
                if level == 0 {
                    // It stays for `Minima::value`, and the next lap of a ring must not see it.
                    return self.values.store(ir, place, Value { cost: Atom::Constant(0), ..joined });
                }
                self.values.store(ir, place, Value::NO_PLAY);
                let second_half = ir.binary(Add, index, self.stride << (level - 1));
                self.offer(ir, frame, second_half, Atom::Constant(level - 1), joined);
            });
        }
        ir.get(cost)
    }

    pub(super) fn value(&self, ir: &mut Routine, frame: &Frame, cost: Atom) -> Value {
        let index = ir.get(frame.index);
        let slot = slot_of(ir, frame, index);
        let place = stepped(ir, 0, slot, self.levels);
        Value { cost, ..self.values.load(ir, place) }
    }

    /// Going backward it is the usual sparse table, of costs alone.
    pub(super) fn retreat(&self, ir: &mut Routine, frame: &Frame) {
        let own = slot_ahead(ir, frame, 0);
        let mut least = Atom::Constant(0);
        for level in 0..self.levels {
            if level > 0 {
                let second_half = slot_ahead(ir, frame, self.stride << (level - 1));
                let place = stepped(ir, level - 1, second_half, self.levels);
                let cost = ir.load(self.values.memory, place);
                least = ir.binary(Min, least, cost);
            }
            let place = stepped(ir, level, own, self.levels);
            ir.push(Op::Store(self.values.memory, place, least));
        }
    }

    pub(super) fn keep(&self, ir: &mut Routine, frame: &Frame, cost: Atom) {
        let own = slot_ahead(ir, frame, 0);
        for level in 0..self.levels {
            let place = stepped(ir, level, own, self.levels);
            let later = ir.load(self.values.memory, place);
            let least = ir.binary(Min, later, cost);
            ir.push(Op::Store(self.values.memory, place, least));
        }
    }

    /// Two pieces of one level cover the span.
    pub(super) fn least(&self, ir: &mut Routine, frame: &Frame, span: Span) -> Atom {
        let mut below = ir.binary(ShiftRight, span.len, 1);
        for bits in [1, 2, 4, 8, 16, 32].into_iter().filter(|&bits| bits < self.levels) {
            let lower = ir.binary(ShiftRight, below, bits);
            below = ir.binary(Or, below, lower);
        }
        let level = ir.binary(CountOnes, below, below);
        let piece = ir.binary(Add, below, 1);
        let left_over = ir.binary(Subtract, span.len, piece);
        let second = stepped(ir, span.first, left_over, self.stride);
        let [one, other] = [span.first, second].map(|index| {
            let slot = slot_of(ir, frame, index);
            let place = stepped(ir, level, slot, self.levels);
            ir.load(self.values.memory, place)
        });
        ir.binary(Min, one, other)
    }

    fn offer(&self, ir: &mut Routine, frame: &Frame, index: Atom, level: Atom, value: Value) {
        let slot = reach(ir, frame, index);
        let place = stepped(ir, level, slot, self.levels);
        self.values.join_into(ir, place, value);
    }
}
