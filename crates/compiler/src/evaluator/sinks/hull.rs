//! The lower envelope of lines whose slopes come in order, on a stack: the convex hull trick.
//!
//! That order is only hoped for. So is that each range begins at the next index, and that those which overlap end together. The loop
//! faults otherwise, and a Li Chao tree takes over. Lines that only tie are dropped, so no plays can be counted.
//!
//! Where slopes rise, the lines are mirrored, so that each line on the stack is the lowest from some place on.

use super::sums::Sums;
use super::{Span, block, repeat, stepped};
use crate::evaluator::Frame;
use crate::evaluator::values::Value;
use crate::ir::Operator::*;
use crate::ir::{Atom, Memory, Op, Routine};

/// The fields of a line. The lines are numbered from 1.
const SLOPE: i64 = 0;
const COST: i64 = 1;
const FROM: i64 = 2;
pub(super) const FIELDS: i64 = 3;
/// In place of a line 0: the number of lines, the end of their range, and 1 if slopes fall, -1 if they rise, or else 0.
const HEADER: Atom = Atom::Constant(0);
const HEIGHT: i64 = 0;
const END: i64 = 1;
const MIRROR: i64 = 2;

#[derive(Clone, Copy)]
pub(in crate::evaluator) struct Hull {
    /// It counts the ranges that have each index.
    pub(super) cover: Sums,
    pub(super) lines: Memory,
}

impl Hull {
    fn get(&self, ir: &mut Routine, line: Atom, field: i64) -> Atom {
        let offset = stepped(ir, field, line, FIELDS);
        ir.load(self.lines, offset)
    }

    fn set(&self, ir: &mut Routine, line: Atom, field: i64, value: impl Into<Atom>) {
        let offset = stepped(ir, field, line, FIELDS);
        ir.push(Op::Store(self.lines, offset, value.into()));
    }

    pub(super) fn take(&self, ir: &mut Routine, frame: &Frame, span: Span, cost: Atom, slope: Atom) {
        let index = ir.get(frame.index);
        let next = ir.binary(Add, index, 1);
        ir.check(Equal, self.cover.stride, 1);
        ir.check(Equal, span.first, next);
        self.cover.add(ir, frame, span, Atom::Constant(1));
        let end = ir.binary(Add, span.first, span.len);
        block(ir, |ir, same_stack| {
            let present_end = self.get(ir, HEADER, END);
            let differs = ir.binary(Unequal, present_end, end);
            ir.push(Op::ExitUnless(differs, same_stack));
            ir.check(AtMost, present_end, next);
            for (field, value) in [(HEIGHT, HEADER), (END, end), (MIRROR, HEADER)] {
                self.set(ir, HEADER, field, value);
            }
        });
        block(ir, |ir, is_hidden| {
            let from = ir.declare(i64::MIN);
            repeat(ir, |ir, done| {
                ir.push(Op::Set(from, Atom::Constant(i64::MIN)));
                let top = self.get(ir, HEADER, HEIGHT);
                ir.push(Op::ExitUnless(top, done));
                let [top_slope, top_cost, top_from] =
                    [SLOPE, COST, FROM].map(|field| self.get(ir, top, field));
                let fall = ir.binary(CheckedSubtract, top_slope, slope);
                let saving = ir.binary(CheckedSubtract, top_cost, cost);
                block(ir, |ir, hides_top| {
                    block(ir, |ir, is_parallel| {
                        ir.push(Op::ExitUnless(fall, is_parallel));
                        let speed = self.mirrored(ir, fall);
                        let steps_back = ir.binary(Divide, saving, speed);
                        let crossing = ir.binary(CheckedSubtract, 0, steps_back);
                        let keeps_top = ir.binary(Less, top_from, crossing);
                        ir.ops.extend([
                            Op::ExitUnless(keeps_top, hides_top),
                            Op::Set(from, crossing),
                            Op::Exit(done),
                        ]);
                    });
                    let is_lower = ir.binary(Less, 0, saving);
                    ir.push(Op::ExitUnless(is_lower, is_hidden));
                });
                let below = ir.binary(Subtract, top, 1);
                self.set(ir, HEADER, HEIGHT, below);
            });
            let top = self.get(ir, HEADER, HEIGHT);
            let line = ir.binary(Add, top, 1);
            ir.check(Less, line, ir.len_of(self.lines) as i64 / FIELDS);
            self.set(ir, HEADER, HEIGHT, line);
            for (field, value) in [(SLOPE, slope), (COST, cost), (FROM, ir.get(from))] {
                self.set(ir, line, field, value);
            }
        });
    }

    /// The size of a `fall` of the slope, which is not 0. It faults unless all falls have one sign.
    fn mirrored(&self, ir: &mut Routine, fall: Atom) -> Atom {
        let falls = ir.binary(Less, 0, fall);
        let mirror = ir.select(falls, 1, -1);
        let known = self.get(ir, HEADER, MIRROR);
        let both = ir.binary(Add, known, mirror);
        ir.push(Op::Check(both));
        self.set(ir, HEADER, MIRROR, mirror);
        ir.binary(CheckedMultiply, fall, mirror)
    }

    /// The best of all lines, read `at` this. A binary search finds it.
    pub(super) fn value(&self, ir: &mut Routine, at: Atom) -> Value {
        let [height, mirror] = [HEIGHT, MIRROR].map(|field| self.get(ir, HEADER, field));
        let place = ir.binary(CheckedMultiply, at, mirror);
        let [first, len] = [Atom::Constant(1), height].map(|atom| ir.declare(atom));
        repeat(ir, |ir, done| {
            let [line, lines] = [first, len].map(|register| ir.get(register));
            let half = ir.binary(ShiftRight, lines, 1);
            ir.push(Op::ExitUnless(half, done));
            let middle = ir.binary(Add, line, half);
            let from = self.get(ir, middle, FROM);
            let has_begun = ir.binary(AtMost, from, place);
            let line = ir.select(has_begun, middle, line);
            let lines = ir.binary(Subtract, lines, half);
            ir.ops.extend([Op::Set(first, line), Op::Set(len, lines)]);
        });
        let line = ir.get(first);
        let [slope, cost] = [SLOPE, COST].map(|field| self.get(ir, line, field));
        let rise = ir.binary(CheckedMultiply, slope, at);
        Value { cost: ir.binary(CheckedAdd, cost, rise), ..Value::NO_PLAY }
    }
}
