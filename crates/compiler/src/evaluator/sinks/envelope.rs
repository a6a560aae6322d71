//! The lower envelope of lines, in a Li Chao tree.
//!
//! Each node stands for an interval of the domain, and keeps the line that is lowest in its middle. Another line can be lower on only
//! one side of that, so it goes on to that child. The node also keeps the best of such lines *at* its middle, since they may tie there.
//!
//! A line waits in a list until the loop comes to the first index of its range. All lines in the tree have the same last index.
//!
//! Going backward the two ends change roles: each target has a line, which is read at the slope of the origin. The tree then holds the
//! lines of the last range that was read, and is planted anew unless the next range only begins earlier.

use super::sums::Sums;
use super::{Span, block, repeat, slot_ahead, slot_of, stepped};
use crate::evaluator::values::Value;
use crate::evaluator::{Direction, Frame, increase};
use crate::ir::Operator::*;
use crate::ir::{Atom, Bounds, Memory, Op, Register, Routine};

/// The fields of a line, which begin each record.
const SLOPE: i64 = 0;
const COST: i64 = 1;
const COUNT: i64 = 2;
/// A line that waits also has the end of its range, and the next that waits for the same index.
const END: i64 = 3;
const NEXT: i64 = 4;
/// A node also has a value for its middle, and two children.
const MIDDLE_COST: i64 = 3;
const MIDDLE_COUNT: i64 = 4;
const CHILDREN: i64 = 5;
const FIELDS: i64 = 7;

/// Records are numbered from 1. Node 0 holds the number of nodes, and the end of their range.
#[derive(Clone, Copy)]
struct Records {
    memory: Memory,
    /// Where record 0 lies.
    home: Atom,
}

const USED: i64 = 0;
/// It also holds the least and the greatest slope that was taken, and going backward the first index of its lines.
const SLOPES: [i64; 2] = [1, 2];
const FIRST: i64 = 4;
const ROOT: Atom = Atom::Constant(1);
const HEADER: Atom = Atom::Constant(0);

#[derive(Clone, Copy)]
pub(in crate::evaluator) struct Envelope {
    /// It counts the ranges that have each index.
    cover: Sums,
    domain: Bounds,
    /// By slot: the first line that waits for it.
    heads: Memory,
    /// By the slot of their origin.
    waiting: Records,
    nodes: Records,
    capacity: i64,
}

impl Records {
    fn offset(self, ir: &mut Routine, record: Atom, field: Atom) -> Atom {
        let within = stepped(ir, field, record, FIELDS);
        ir.binary(Add, within, self.home)
    }

    fn get(self, ir: &mut Routine, record: Atom, field: impl Into<Atom>) -> Atom {
        let offset = self.offset(ir, record, field.into());
        ir.load(self.memory, offset)
    }

    fn set(self, ir: &mut Routine, record: Atom, field: impl Into<Atom>, value: impl Into<Atom>) {
        let offset = self.offset(ir, record, field.into());
        ir.push(Op::Store(self.memory, offset, value.into()));
    }

    fn line(self, ir: &mut Routine, record: Atom) -> Line {
        [SLOPE, COST, COUNT].map(|field| self.get(ir, record, field))
    }

    fn set_line(self, ir: &mut Routine, record: Atom, line: Line) {
        for (field, value) in [SLOPE, COST, COUNT].into_iter().zip(line) {
            self.set(ir, record, field, value);
        }
    }
}

/// The slope, the stored cost at 0, and the count.
type Line = [Atom; 3];

fn read(ir: &mut Routine, [slope, cost, count]: Line, at: Atom) -> Value {
    let rise = ir.binary(CheckedMultiply, slope, at);
    Value { cost: ir.binary(CheckedAdd, cost, rise), count }
}

/// The node that a walk down the tree has come to, and the ends of its interval.
struct Descent([Register; 3]);

impl Descent {
    fn new(ir: &mut Routine, [low, high]: [Atom; 2]) -> Descent {
        Descent([ROOT, low, high].map(|atom| ir.declare(atom)))
    }

    /// The node, and the middle of its interval.
    fn here(&self, ir: &mut Routine) -> [Atom; 2] {
        let [node, low, high] = self.0.map(|register| ir.get(register));
        let width = ir.binary(Subtract, high, low);
        let half = ir.binary(ShiftRight, width, 1);
        [node, ir.binary(Add, low, half)]
    }

    /// Narrows the interval to one side of its `middle`, and returns whether anything is left.
    fn turn(&self, ir: &mut Routine, middle: Atom, is_right: Atom) -> Atom {
        let [_, low, high] = self.0.map(|register| ir.get(register));
        let [before, after] = [-1, 1].map(|side| ir.binary(Add, middle, side));
        let ends = [ir.select(is_right, after, low), ir.select(is_right, high, before)];
        ir.ops.extend([Op::Set(self.0[1], ends[0]), Op::Set(self.0[2], ends[1])]);
        let far_end = ir.select(is_right, high, low);
        ir.binary(Unequal, middle, far_end)
    }
}

impl Envelope {
    pub(super) fn new(
        cover: Sums,
        domain: Bounds,
        slots: usize,
        mut array: impl FnMut(usize) -> Memory,
    ) -> Envelope {
        let heads = array(slots);
        let lanes = cover.stride as usize;
        // The moves from two lanes may all lead to one.
        let capacity = (2 * slots).div_ceil(lanes).min(slots) + 1;
        let [waiting, nodes] = [slots + 1, lanes * (capacity + 1)]
            .map(|records| Records { memory: array(records * FIELDS as usize), home: Atom::Constant(0) });
        Envelope { cover, domain, heads, waiting, nodes, capacity: capacity as i64 }
    }

    /// The same with the tree of the *lane* of `index`, which is the indexes that lie whole strides from it.
    fn in_lane(&self, ir: &mut Routine, index: Atom) -> Envelope {
        if self.cover.stride == 1 {
            return *self;
        }
        let lane = ir.binary(RemainderUnsigned, index, self.cover.stride);
        let home = ir.binary(Multiply, lane, (self.capacity + 1) * FIELDS);
        Envelope { nodes: Records { home, ..self.nodes }, ..*self }
    }

    /// The same for the present index.
    pub(super) fn here(&self, ir: &mut Routine, frame: &Frame) -> Envelope {
        let index = ir.get(frame.index);
        self.in_lane(ir, index)
    }

    /// The same for the indexes of `span`.
    pub(super) fn along(&self, ir: &mut Routine, span: Span) -> Envelope {
        self.in_lane(ir, span.first)
    }

    pub(super) fn take(&self, ir: &mut Routine, frame: &Frame, span: Span, value: Value, slope: Atom) {
        self.cover.add(ir, frame, span, Atom::Constant(1));
        for (field, operator) in SLOPES.into_iter().zip([Min, Max]) {
            let known = self.nodes.get(ir, HEADER, field);
            let widened = ir.binary(operator, known, slope);
            self.nodes.set(ir, HEADER, field, widened);
        }
        let origin = ir.get(frame.index);
        let origin = slot_of(ir, frame, origin);
        let record = ir.binary(Add, origin, 1);
        let earlier = self.waiting.get(ir, record, COST);
        ir.check(Equal, earlier, 0);
        self.waiting.set_line(ir, record, [slope, value.cost, value.count]);
        let end = stepped(ir, span.first, span.len, self.cover.stride);
        self.waiting.set(ir, record, END, end);
        let first = slot_of(ir, frame, span.first);
        let head = ir.load(self.heads, first);
        self.waiting.set(ir, record, NEXT, head);
        ir.push(Op::Store(self.heads, first, record));
    }

    /// Plants the lines whose range begins at the present index.
    pub(super) fn advance(&self, ir: &mut Routine, frame: &Frame) -> Atom {
        let index = ir.get(frame.index);
        let slot = slot_of(ir, frame, index);
        repeat(ir, |ir, done| {
            let record = ir.load(self.heads, slot);
            ir.push(Op::ExitUnless(record, done));
            let [end, next] = [END, NEXT].map(|field| self.waiting.get(ir, record, field));
            ir.push(Op::Store(self.heads, slot, next));
            let line = self.waiting.line(ir, record);
            self.waiting.set(ir, record, COST, 0);
            block(ir, |ir, same_tree| {
                let present_end = self.nodes.get(ir, HEADER, END);
                let differs = ir.binary(Unequal, present_end, end);
                ir.push(Op::ExitUnless(differs, same_tree));
                ir.check(AtMost, present_end, index);
                self.clear(ir, end);
            });
            self.plant(ir, frame, line);
        });
        self.cover.advance(ir, frame)
    }

    pub(super) fn keep(&self, ir: &mut Routine, frame: &Frame, cost: Atom, factor: Atom) {
        let own = slot_ahead(ir, frame, 0);
        self.waiting.set_line(ir, own, [factor, cost, Atom::Constant(0)]);
    }

    pub(super) fn least(&self, ir: &mut Routine, frame: &Frame, span: Span, slope: Atom) -> Atom {
        let end = stepped(ir, span.first, span.len, self.cover.stride);
        block(ir, |ir, same_tree| {
            let [present_first, present_end] = [FIRST, END].map(|field| self.nodes.get(ir, HEADER, field));
            let begins_later = ir.binary(Less, present_first, span.first);
            let ends_apart = ir.binary(Unequal, present_end, end);
            let differs = ir.binary(Or, begins_later, ends_apart);
            ir.push(Op::ExitUnless(differs, same_tree));
            self.clear(ir, end);
            self.nodes.set(ir, HEADER, FIRST, end);
        });
        repeat(ir, |ir, done| {
            let first = self.nodes.get(ir, HEADER, FIRST);
            let lacks_lines = ir.binary(Less, span.first, first);
            ir.push(Op::ExitUnless(lacks_lines, done));
            let index = ir.binary(Subtract, first, self.cover.stride);
            self.nodes.set(ir, HEADER, FIRST, index);
            increase(ir, frame.rounds, Atom::Constant(1));
            let slot = slot_of(ir, frame, index);
            let line = self.waiting.line(ir, slot);
            block(ir, |ir, no_line| {
                ir.push(Op::ExitUnless(line[1], no_line));
                self.plant(ir, frame, line);
            });
        });
        let cost = self.value(ir, frame, slope).cost;
        let has_lines = self.nodes.get(ir, ROOT, COST);
        let checked = ir.select(has_lines, cost, frame.shape.format.zero());
        frame.values.check_cost(ir, checked);
        cost
    }

    /// Where lines may be read.
    fn domain(&self, ir: &mut Routine, frame: &Frame) -> [Atom; 2] {
        match frame.direction {
            Direction::Forward => [self.domain.low.into(), self.domain.high.into()],
            Direction::Backward => SLOPES.map(|field| self.nodes.get(ir, HEADER, field)),
        }
    }

    /// Begins a tree for lines whose ranges have this `end`.
    fn clear(&self, ir: &mut Routine, end: Atom) {
        self.nodes.set(ir, HEADER, END, end);
        self.nodes.set(ir, HEADER, USED, 0);
        self.new_node(ir);
    }

    /// It holds no line.
    fn new_node(&self, ir: &mut Routine) -> Atom {
        let used = self.nodes.get(ir, HEADER, USED);
        let node = ir.binary(Add, used, 1);
        ir.check(AtMost, node, self.capacity);
        self.nodes.set(ir, HEADER, USED, node);
        for field in 0..FIELDS {
            self.nodes.set(ir, node, field, 0);
        }
        node
    }

    fn plant(&self, ir: &mut Routine, frame: &Frame, line: Line) {
        let domain = self.domain(ir, frame);
        let descent = Descent::new(ir, domain);
        let carried = line.map(|atom| ir.declare(atom));
        repeat(ir, |ir, done| {
            let [node, middle] = descent.here(ir);
            let new = carried.map(|register| ir.get(register));
            let old = self.nodes.line(ir, node);
            block(ir, |ir, crosses| {
                let is_empty = ir.binary(Equal, old[1], 0);
                let is_parallel = ir.binary(Equal, old[0], new[0]);
                let stays = ir.binary(Or, is_empty, is_parallel);
                ir.push(Op::ExitUnless(stays, crosses));
                let [old_value, new_value] = [old, new].map(|[_, cost, count]| Value { cost, count });
                let best = frame.values.join(ir, old_value, new_value);
                self.nodes.set_line(ir, node, [new[0], best.cost, best.count]);
                ir.push(Op::Exit(done));
            });
            let [old_cost, new_cost] = [old, new].map(|line| read(ir, line, middle).cost);
            let wins = ir.binary(Less, new_cost, old_cost);
            let winner: Line = std::array::from_fn(|field| ir.select(wins, new[field], old[field]));
            let loser: Line = std::array::from_fn(|field| ir.select(wins, old[field], new[field]));
            self.nodes.set_line(ir, node, winner);
            ir.ops.extend(carried.into_iter().zip(loser).map(|(register, value)| Op::Set(register, value)));
            if frame.shape.format.sum.is_some() {
                let at_middle = Value { cost: ir.binary(Max, old_cost, new_cost), count: loser[2] };
                let known = self.at_middle(ir, node);
                let best = frame.values.join(ir, known, at_middle);
                self.nodes.set(ir, node, MIDDLE_COST, best.cost);
                self.nodes.set(ir, node, MIDDLE_COUNT, best.count);
            }
            let is_right = ir.binary(Less, loser[0], winner[0]);
            let goes_on = descent.turn(ir, middle, is_right);
            ir.push(Op::ExitUnless(goes_on, done));
            let side = ir.binary(Add, is_right, CHILDREN);
            block(ir, |ir, has_child| {
                let child = self.nodes.get(ir, node, side);
                let is_missing = ir.binary(Equal, child, 0);
                ir.push(Op::ExitUnless(is_missing, has_child));
                let child = self.new_node(ir);
                self.nodes.set(ir, node, side, child);
            });
            let child = self.nodes.get(ir, node, side);
            ir.push(Op::Set(descent.0[0], child));
        });
    }

    fn at_middle(&self, ir: &mut Routine, node: Atom) -> Value {
        Value { cost: self.nodes.get(ir, node, MIDDLE_COST), count: self.nodes.get(ir, node, MIDDLE_COUNT) }
    }

    /// The best of all lines, read `at` this.
    pub(super) fn value(&self, ir: &mut Routine, frame: &Frame, at: Atom) -> Value {
        let domain = self.domain(ir, frame);
        let is_in_domain = ir.between(at, domain[0], domain[1]);
        ir.push(Op::Check(is_in_domain));
        let descent = Descent::new(ir, domain);
        let best = frame.values.declare(ir, Value::NO_PLAY);
        repeat(ir, |ir, done| {
            let [node, middle] = descent.here(ir);
            let line = self.nodes.line(ir, node);
            let value = read(ir, line, at);
            best.join(ir, value);
            block(ir, |ir, goes_on| {
                let has_arrived = ir.binary(Equal, at, middle);
                ir.push(Op::ExitUnless(has_arrived, goes_on));
                let value = self.at_middle(ir, node);
                best.join(ir, value);
                ir.push(Op::Exit(done));
            });
            let is_right = ir.binary(Less, middle, at);
            descent.turn(ir, middle, is_right);
            let side = ir.binary(Add, is_right, CHILDREN);
            let child = self.nodes.get(ir, node, side);
            ir.push(Op::ExitUnless(child, done));
            ir.push(Op::Set(descent.0[0], child));
        });
        best.get(ir)
    }
}
