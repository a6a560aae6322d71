//! A table of minima. Its level `k` holds, at each index, a value for the 2^k indexes from there on.
//!
//! A range is cut into such pieces, which do not overlap, so plays can be counted too. When the loop comes to a piece, it halves it
//! until one index is left. This is the sparse table of Bender and Farach-Colton, "The LCA Problem Revisited" (2000), run backwards.

use super::{Span, block, repeat, stepped};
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
        let slot = frame.shape.slot(ir, index);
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
        let slot = frame.shape.slot(ir, index);
        let place = stepped(ir, 0, slot, self.levels);
        Value { cost, ..self.values.load(ir, place) }
    }

    fn offer(&self, ir: &mut Routine, frame: &Frame, index: Atom, level: Atom, value: Value) {
        let slot = frame.reach(ir, index);
        let place = stepped(ir, level, slot, self.levels);
        self.values.join_into(ir, place, value);
    }
}
