//! The two ends of a move that is made once for a whole range: it hands its value to a sink, and each position takes what
//! the sinks have for it. Going backward, each position leaves its cost in the sinks, and the move reads the least of its range.

use super::moves::Inliner;
use super::ranges::Rounds;
use super::sinks::{Span, Spread, block, ring_of, stepped};
use super::values::{Joined, Value};
use super::{Direction, Frame};
use crate::ir::Operator::*;
use crate::ir::{Atom, Bounds, Offer, Op, Routine};

impl Inliner<'_, '_> {
    /// Stands for the `offer` of all `rounds`.
    pub(super) fn spread(&mut self, spread: Spread, rounds: &Rounds, offer: &Offer) {
        let Spread { ranged, sink, step, .. } = spread;
        let frame = self.frame;
        let distance = self.distance(offer);
        let numbers = if ranged.drops_at_target() { self.assigned_numbers() } else { Vec::new() };
        let ir = &mut *self.ir;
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
                if frame.direction == Direction::Forward {
                    let cost = frame.values.with_move(ir, self.here.cost, offer.points, Bounds::ANY);
                    return sink.take(ir, &frame, span, Value { cost, ..self.here }, slope);
                }
                let rest = sink.least(ir, &frame, span, slope);
                ir.push(Op::ExitUnless(rest, empty));
                let total = frame.values.with_move(ir, rest, offer.points, Bounds::ANY);
                frame.values.check_cost(ir, total);
                let least = ir.get(self.least);
                let least = ir.binary(Min, least, total);
                ir.push(Op::Set(self.least, least));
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
            if let Some(targets) = spread.targets {
                let [word, bit] = place_of_bit(ir, &frame);
                let others = ir.load(targets, word);
                let all = ir.binary(Or, others, bit);
                ir.push(Op::Store(targets, word, all));
            }
        });
        let ops = self.ir.end(outer);
        self.list(ops);
    }

    /// Leaves in the sink of `spread` the `rest` that is still to pay from here, with the points of the target.
    pub(super) fn leave(&mut self, spread: Spread, rest: Atom) {
        let frame = self.frame;
        let Some(targets) = spread.targets else { return };
        let outer = self.ir.begin();
        block(self.ir, |ir, dropped| {
            ir.push(Op::ExitUnless(rest, dropped));
            let [word, bit] = place_of_bit(ir, &frame);
            let all = ir.load(targets, word);
            let is_target = ir.binary(And, all, bit);
            ir.push(Op::ExitUnless(is_target, dropped));
            let [points, factor] = spread.ranged.at_target(ir, dropped);
            let cost = frame.values.with_move(ir, rest, points, Bounds::ANY);
            frame.values.check_cost(ir, cost);
            spread.sink.keep(ir, &frame, cost, factor);
        });
        let ops = self.ir.end(outer);
        self.list(ops);
    }
}

/// The word and the bit of the present index, in a set of indexes.
fn place_of_bit(ir: &mut Routine, frame: &Frame) -> [Atom; 2] {
    let index = ir.get(frame.index);
    [ir.binary(ShiftRight, index, 6), ir.binary(ShiftLeft, 1, index)]
}

/// Faults unless the table has a slot for each index of `span`, and for the one after.
fn check_room(ir: &mut Routine, frame: &Frame, span: Span, stride: i64) {
    let shape = frame.shape;
    let end = stepped(ir, span.first, span.len, stride);
    ir.check(Less, end, shape.grid.indexes() as i64 + stride);
    if let Some(slots) = ring_of(shape) {
        let index = ir.get(frame.index);
        let ahead = ir.binary(Subtract, end, index);
        ir.check(AtMost, ahead, slots as i64 - (1 << shape.block_bits));
    }
}
