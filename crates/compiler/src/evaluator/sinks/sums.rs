//! Prefix sums: a number is added where its range begins, and taken off just past its end.
//!
//! The sums are not reduced by a modulus. Every stored count is at least 1, so a sum is 0 only where no range has the index.

use super::{Span, block, stepped};
use crate::evaluator::Frame;
use crate::ir::Operator::*;
use crate::ir::{Atom, Memory, Op, Operator, Routine};

#[derive(Clone, Copy)]
pub(in crate::evaluator) struct Sums {
    pub(super) differences: Memory,
    pub(super) stride: i64,
}

impl Sums {
    pub(super) fn add(&self, ir: &mut Routine, frame: &Frame, span: Span, number: Atom) {
        let first = frame.reach(ir, span.first);
        self.change(ir, first, CheckedAdd, number);
        let end = stepped(ir, span.first, span.len, self.stride);
        let end = frame.shape.slot(ir, end);
        self.change(ir, end, CheckedSubtract, number);
    }

    /// Returns the sum for the present index, and carries it on to the next.
    pub(super) fn advance(&self, ir: &mut Routine, frame: &Frame) -> Atom {
        let index = ir.get(frame.index);
        let slot = frame.shape.slot(ir, index);
        let sum = ir.load(self.differences, slot);
        block(ir, |ir, done| {
            ir.push(Op::ExitUnless(sum, done));
            ir.push(Op::Store(self.differences, slot, Atom::Constant(0)));
            let next = ir.binary(Add, index, self.stride);
            let next = frame.reach(ir, next);
            self.change(ir, next, CheckedAdd, sum);
        });
        sum
    }

    fn change(&self, ir: &mut Routine, slot: Atom, operator: Operator, number: Atom) {
        let before = ir.load(self.differences, slot);
        let after = ir.binary(operator, before, number);
        ir.push(Op::Store(self.differences, slot, after));
    }
}
