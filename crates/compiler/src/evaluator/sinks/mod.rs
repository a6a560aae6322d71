//! A *sink* takes a value for a whole range of indexes, and gives each index the join of all that it has taken for it.
//!
//! The indexes of a range lie one stride apart, and all come after the one that is being evaluated. A sink has a slot for
//! each index of the window. Going backward, the same memory serves the other way round: it keeps a cost for each index, and gives
//! the least of a range.

mod envelope;
mod hull;
mod minima;
mod sums;

use envelope::Envelope;
use hull::Hull;
use minima::Minima;
use sums::Sums;

use super::ranges::Ranged;
use super::values::{Value, Values};
use super::{Direction, Frame, Shape};
use crate::ir::Operator::*;
use crate::ir::{Atom, Label, Memory, Op, Routine};

/// `len` indexes from `first` on.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) first: Atom,
    pub(super) len: Atom,
}

#[derive(Clone, Copy)]
pub(super) enum Sink {
    Sums(Sums),
    Minima(Minima),
    Envelope(Envelope),
    /// It never runs backward.
    Hull(Hull),
}

impl Sink {
    /// For the ranges of one move, whose indexes lie a `stride` apart.
    fn new(ir: &mut Routine, shape: &Shape, ranged: &Ranged, stride: i64) -> Sink {
        let domain = ranged.cross_bounds(ir);
        let slots = ring_of(shape).unwrap_or(shape.slots()) as usize;
        let mut array = |len| ir.add_array("sink", len, false);
        match domain {
            Some(_) if ranged.hopes_for_order => {
                let cover = Sums { differences: array(slots), stride };
                Sink::Hull(Hull { cover, lines: array((slots + 1) * hull::FIELDS as usize) })
            }
            Some(domain) => {
                let cover = Sums { differences: array(slots), stride };
                Sink::Envelope(Envelope::new(cover, domain, slots, array))
            }
            None if shape.format.aim.is_none() => Sink::Sums(Sums { differences: array(slots), stride }),
            None => {
                let levels = i64::from(ranged.longest.ilog2()) + 1;
                let memory = array(slots * (levels as u64 * shape.format.parts()) as usize);
                Sink::Minima(Minima { values: Values { format: shape.format, memory }, levels, stride })
            }
        }
    }

    /// Each index of `span` is to get `value`, plus `slope` times what it reads the line at.
    pub(super) fn take(&self, ir: &mut Routine, frame: &Frame, span: Span, value: Value, slope: Atom) {
        match self {
            Sink::Sums(sums) => sums.add(ir, frame, span, value.count),
            Sink::Minima(minima) => minima.take(ir, frame, span, value),
            Sink::Envelope(envelope) => envelope.along(ir, span).take(ir, frame, span, value, slope),
            Sink::Hull(hull) => hull.take(ir, frame, span, value.cost, slope),
        }
    }

    /// Goes on to the present index. The result is 0 if no range has it.
    fn advance(&self, ir: &mut Routine, frame: &Frame) -> Atom {
        match self {
            Sink::Sums(sums) | Sink::Hull(Hull { cover: sums, .. }) => sums.advance(ir, frame),
            Sink::Minima(minima) => minima.advance(ir, frame),
            Sink::Envelope(envelope) => envelope.here(ir, frame).advance(ir, frame),
        }
    }

    /// The value for the present index, for which [`Sink::advance`] has given `arrived`. Lines are read `at` this.
    pub(super) fn value(&self, ir: &mut Routine, frame: &Frame, arrived: Atom, at: Atom) -> Value {
        match self {
            Sink::Sums(_) => Value { cost: Atom::Constant(0), count: frame.values.reduced(ir, arrived) },
            Sink::Minima(minima) => minima.value(ir, frame, arrived),
            Sink::Envelope(envelope) => envelope.here(ir, frame).value(ir, frame, at),
            Sink::Hull(hull) => hull.value(ir, at),
        }
    }

    /// Goes back to the present index, which has no cost so far.
    fn retreat(&self, ir: &mut Routine, frame: &Frame) {
        match self {
            Sink::Sums(sums) => sums.retreat(ir, frame),
            Sink::Minima(minima) => minima.retreat(ir, frame),
            Sink::Envelope(envelope) => envelope.keep(ir, frame, Atom::Constant(0), Atom::Constant(0)),
            Sink::Hull(_) => ir.push(Op::Check(Atom::Constant(0))),
        }
    }

    /// The present index costs `cost`, plus `factor` times the slope of the origin.
    pub(super) fn keep(&self, ir: &mut Routine, frame: &Frame, cost: Atom, factor: Atom) {
        match self {
            Sink::Sums(sums) => sums.keep(ir, frame),
            Sink::Minima(minima) => minima.keep(ir, frame, cost),
            Sink::Envelope(envelope) => envelope.keep(ir, frame, cost, factor),
            Sink::Hull(_) => {}
        }
    }

    /// The least cost that was kept for an index of `span`, or 0 if there is none.
    pub(super) fn least(&self, ir: &mut Routine, frame: &Frame, span: Span, slope: Atom) -> Atom {
        match self {
            Sink::Sums(sums) => sums.least(ir, frame, span),
            Sink::Minima(minima) => minima.least(ir, frame, span),
            Sink::Envelope(envelope) => envelope.along(ir, span).least(ir, frame, span, slope),
            Sink::Hull(_) => Atom::Constant(0),
        }
    }
}

/// A move that is made once for a whole range, with its sink.
#[derive(Clone, Copy)]
pub(super) struct Spread<'r> {
    pub(super) ranged: &'r Ranged,
    pub(super) sink: Sink,
    /// How far the index moves from one round to the next.
    pub(super) step: i64,
    /// A bit for each index that the move has led to, if the loop will run backward. At any other, the terms of the target may
    /// look outside their tables.
    pub(super) targets: Option<Memory>,
}

impl<'r> Spread<'r> {
    /// `None` unless the axis of `ranged` is a dimension.
    pub(super) fn new(ir: &mut Routine, shape: &Shape, ranged: &'r Ranged) -> Option<Spread<'r>> {
        let place = shape.grid.0.iter().position(|dimension| dimension.single_in(ir) == Some(ranged.axis))?;
        let stride = shape.grid.stride(place) as i64;
        let step = if ranged.rises == shape.grid.0[place].falls { -stride } else { stride };
        let targets =
            shape.keeps_all.then(|| ir.add_array("targets", shape.slots().div_ceil(64) as usize, false));
        Some(Spread { ranged, sink: Sink::new(ir, shape, ranged, stride), step, targets })
    }

    /// Brings the sink to the present index. Going forward, the result is that of [`Sink::advance`].
    pub(super) fn come(&self, ir: &mut Routine, frame: &Frame) -> Option<Atom> {
        if frame.direction == Direction::Forward {
            return Some(self.sink.advance(ir, frame));
        }
        self.sink.retreat(ir, frame);
        None
    }
}

/// The slots of a sink, if they are used again and again.
pub(super) fn ring_of(shape: &Shape) -> Option<u64> {
    (shape.window < shape.grid.indexes()).then_some(shape.window)
}

fn slot_of(ir: &mut Routine, frame: &Frame, index: Atom) -> Atom {
    ring_of(frame.shape).map_or(index, |slots| ir.binary(And, index, slots as i64 - 1))
}

/// The slot of the index that lies `ahead` of the present one. Where that is past the grid, it is just some slot.
fn slot_ahead(ir: &mut Routine, frame: &Frame, ahead: i64) -> Atom {
    let index = ir.get(frame.index);
    let mut index = ir.binary(Add, index, ahead);
    if ahead > 0 && ring_of(frame.shape).is_none() {
        index = ir.binary(Min, index, frame.shape.slots() as i64 - 1);
    }
    slot_of(ir, frame, index)
}

/// Makes the loop come to `index`, and returns its slot.
fn reach(ir: &mut Routine, frame: &Frame, index: Atom) -> Atom {
    frame.reach(ir, index);
    slot_of(ir, frame, index)
}

/// Writes `body`, which may exit to the label that it is given.
pub(super) fn block(ir: &mut Routine, body: impl FnOnce(&mut Routine, Label)) {
    let end = ir.label();
    let outer = ir.begin();
    body(ir, end);
    ir.end_block(outer, end);
}

/// Repeats `body` until it exits to the label that it is given.
fn repeat(ir: &mut Routine, body: impl FnOnce(&mut Routine, Label)) {
    block(ir, |ir, end| {
        let outer = ir.begin();
        body(ir, end);
        let round = ir.end(outer);
        ir.push(Op::Loop(round));
    });
}

/// `first + times * step`.
pub(super) fn stepped(ir: &mut Routine, first: impl Into<Atom>, times: Atom, step: i64) -> Atom {
    let more = ir.binary(Multiply, times, step);
    ir.binary(Add, more, first)
}
