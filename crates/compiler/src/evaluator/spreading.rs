//! The two ends of a move that is made once for a whole range: it hands its value to a sink, and each position takes what
//! the sinks have for it.

use super::Frame;
use super::moves::Inliner;
use super::ranges::Rounds;
use super::sinks::{Span, Spread, block, stepped};
use super::values::{Joined, Value};
use crate::ir::Operator::*;
use crate::ir::{Atom, Bounds, Offer, Op, Routine};

impl Inliner<'_, '_> {
    /// Stands for the `offer` of all `rounds`.
    pub(super) fn spread(&mut self, spread: Spread, rounds: &Rounds, offer: &Offer) {
        let Spread { ranged, sink, step } = spread;
        let frame = self.frame;
        let distance = self.distance(offer);
        let numbers = if ranged.drops_at_target() { self.assigned_numbers() } else { Vec::new() };
        let ir = &mut *self.ir;
        let cost = frame.values.with_move(ir, self.here.cost, offer.points, Bounds::ANY);
        let slope = frame.values.as_cost(ir, rounds.slope);
        for &[first, last] in &rounds.intervals {
            block(ir, |ir, empty| {
                let is_any = ir.binary(AtMost, first, last);
                ir.push(Op::ExitUnless(is_any, empty));
                for &(array, value) in &numbers {
                    let step = if array != ranged.axis {
                        0
                    } else if ranged.rises {
                        1
                    } else {
                        -1
                    };
                    for round in [first, last] {
                        let Bounds { low, high } = ir.arrays[array].bounds();
                        let value = stepped(ir, value, round, step);
                        let is_within_type = ir.between(value, low.into(), high.into());
                        ir.push(Op::Check(is_within_type));
                    }
                }
                let more = ir.binary(Subtract, last, first);
                let len = ir.binary(Add, more, 1);
                ir.check(AtMostUnsigned, len, ranged.longest as i64);
                let nearest = stepped(ir, distance, if step > 0 { first } else { last }, step);
                ir.check(Less, 0, nearest);
                let span = Span { first: ir.binary(Add, self.index, nearest), len };
                check_room(ir, &frame, span, step.abs());
                sink.take(ir, &frame, span, Value { cost, ..self.here }, slope);
            });
        }
    }

    /// Joins to `here` what has `arrived` in the sink of `spread`, which is nothing if that is 0.
    pub(super) fn gather(&mut self, spread: Spread, arrived: Atom, here: Joined) {
        let frame = self.frame;
        let outer = self.ir.begin();
        block(self.ir, |ir, dropped| {
            ir.push(Op::ExitUnless(arrived, dropped));
            let [points, at] = spread.ranged.at_target(ir, dropped);
            let value = spread.sink.value(ir, &frame, arrived, at);
            frame.values.check_cost(ir, value.cost);
            let cost = frame.values.with_move(ir, value.cost, points, Bounds::ANY);
            here.join(ir, Value { cost, ..value });
        });
        let ops = self.ir.end(outer);
        self.list(ops);
    }
}

/// Faults unless the table has a slot for each index of `span`, and for the one after.
fn check_room(ir: &mut Routine, frame: &Frame, span: Span, stride: i64) {
    let shape = frame.shape;
    let end = stepped(ir, span.first, span.len, stride);
    ir.check(Less, end, shape.grid.indexes() as i64 + stride);
    if let Some(slots) = shape.ring {
        let index = ir.get(frame.index);
        let ahead = ir.binary(Subtract, end, index);
        ir.check(AtMost, ahead, slots as i64 - (1 << shape.block_bits));
    }
}
