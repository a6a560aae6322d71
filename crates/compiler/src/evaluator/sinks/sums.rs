//! Prefix sums: a number is added where its range begins, and taken off just past its end.
//!
//! The sums are not reduced by a modulus. Every stored count is at least 1, so a sum is 0 only where no range has the index.

use super::{Span, block, reach, slot_ahead, slot_of, stepped};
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
        let first = reach(ir, frame, span.first);
        self.change(ir, first, CheckedAdd, number);
        let end = stepped(ir, span.first, span.len, self.stride);
        let end = slot_of(ir, frame, end);
        self.change(ir, end, CheckedSubtract, number);
    }

    /// Returns the sum for the present index, and carries it on to the next.
    pub(super) fn advance(&self, ir: &mut Routine, frame: &Frame) -> Atom {
        let index = ir.get(frame.index);
        let slot = slot_of(ir, frame, index);
        let sum = ir.load(self.differences, slot);
        block(ir, |ir, done| {
            ir.push(Op::ExitUnless(sum, done));
            ir.push(Op::Store(self.differences, slot, Atom::Constant(0)));
            let next = ir.binary(Add, index, self.stride);
            let next = reach(ir, frame, next);
            self.change(ir, next, CheckedAdd, sum);
        });
        sum
    }

    /// Going backward, a slot counts the indexes from its own on that have a cost. That may begin at any number.
    pub(super) fn retreat(&self, ir: &mut Routine, frame: &Frame) {
        let [own, next] = [0, self.stride].map(|ahead| slot_ahead(ir, frame, ahead));
        let later = ir.load(self.differences, next);
        ir.push(Op::Store(self.differences, own, later));
    }

    pub(super) fn keep(&self, ir: &mut Routine, frame: &Frame) {
        let own = slot_ahead(ir, frame, 0);
        self.change(ir, own, Add, Atom::Constant(1));
    }

    pub(super) fn least(&self, ir: &mut Routine, frame: &Frame, span: Span) -> Atom {
        let end = stepped(ir, span.first, span.len, self.stride);
        let [from_first, from_end] = [span.first, end].map(|index| {
            let slot = slot_of(ir, frame, index);
            ir.load(self.differences, slot)
        });
        let has_any = ir.binary(Unequal, from_first, from_end);
        ir.select(has_any, frame.shape.format.zero(), 0)
    }

    fn change(&self, ir: &mut Routine, slot: Atom, operator: Operator, number: Atom) {
        let before = ir.load(self.differences, slot);
        let after = ir.binary(operator, before, number);
        ir.push(Op::Store(self.differences, slot, after));
    }
}
