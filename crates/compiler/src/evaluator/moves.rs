//! Rewrites the moves for the loop. Single variables stay in registers, and an offer becomes an update of the table.

use super::ranges::Rounds;
use super::sinks::Spread;
use super::values::Value;
use super::{Dimension, Direction, Frame, increase, subsets};
use crate::ir::Operator::*;
use crate::ir::{Atom, Bounds, Expr, For, Memory, Offer, Op, Register, Routine, any, op_kind};

/// A dimension that the moves know of.
struct Part {
    dimension: Dimension,
    array: usize,
    /// How far the index moves when the code rises by 1.
    step: i64,
    /// Before any move.
    code: Atom,
    /// It has the value, if this is a single number that is never outside its type.
    register: Option<Register>,
    /// The move that is being rewritten assigns it.
    is_assigned: bool,
}

pub(super) struct Inliner<'r, 'a> {
    pub(super) frame: Frame<'r>,
    pub(super) ir: &'r mut Routine<'a>,
    /// The one that changes fastest comes first.
    parts: Vec<Part>,
    pub(super) index: Atom,
    /// Going forward, the value of this position. Going backward, the least cost of its moves so far.
    pub(super) here: Value,
    pub(super) least: Register,
    /// While a move is rewritten that stands for a whole range.
    range: Option<(Spread<'r>, Rounds)>,
}

impl<'r, 'a> Inliner<'r, 'a> {
    /// Works out the position that has `index`, and declares `position` as its word.
    pub(super) fn new(
        frame: Frame<'r>,
        ir: &'r mut Routine<'a>,
        index: Atom,
        here: Value,
        least: Register,
        position: Register,
    ) -> Self {
        let grid = &frame.shape.grid;
        let mut parts = Vec::new();
        let mut word = Atom::Constant(0);
        let mut rest = index;
        for (place, &dimension) in grid.0.iter().enumerate().rev() {
            let size = dimension.size as i64;
            let mut code = rest;
            if place > 0 {
                rest = ir.binary(DivideUnsigned, rest, size);
                let slower = ir.binary(Multiply, rest, size);
                code = ir.binary(Subtract, code, slower);
            }
            let mut step = grid.stride(place) as i64;
            if dimension.falls {
                code = ir.binary(Subtract, size - 1, code);
                step = -step;
            }
            code = ir.binary(Add, code, dimension.least as i64);
            let raised = ir.binary(ShiftLeft, code, i64::from(dimension.shift));
            word = ir.binary(Or, word, raised);
            let Some(array) = dimension.array_in(ir) else { continue };
            let mut register = None;
            if dimension.single_in(ir).is_some() {
                let value = ir.binary(Add, code, ir.arrays[array].bounds().low);
                register = Some(ir.declare(value));
            }
            parts.push(Part { dimension, array, step, code, register, is_assigned: false });
        }
        ir.push(Op::Declare(position, word));
        Inliner { frame, ir, parts, index, here, least, range: None }
    }

    pub(super) fn list(&mut self, ops: Vec<Op>) {
        for mut op in ops {
            match op {
                Op::Move(label, body) => {
                    let outer = self.ir.begin();
                    self.one_move(body);
                    let body = self.ir.end(outer);
                    self.ir.push(Op::Move(label, body));
                }
                Op::Offer(offer) => match self.range.take() {
                    Some((spread, rounds)) => self.spread(spread, &rounds, &offer),
                    None => self.offer(&offer),
                },
                Op::For(each) if each.is_parameter => self.parameter(*each),
                Op::Let(temp, Expr::Load(Memory::State { array, .. }, _))
                    if let Some(register) = self.register(array) =>
                {
                    self.ir.push(Op::Let(temp, Expr::Get(register)))
                }
                Op::Store(Memory::State { array, .. }, _, value)
                    if let Some(register) = self.register(array) =>
                {
                    self.ir.push(Op::Set(register, value))
                }
                Op::Block(..) | Op::Loop(_) | Op::For(_) | Op::Catch(..) => {
                    for body in op.bodies_mut() {
                        let outer = self.ir.begin();
                        self.list(std::mem::take(body));
                        *body = self.ir.end(outer);
                    }
                    self.ir.push(op);
                }
                Op::CopyPosition | op_kind!(Assign | Check | Jump | Hint) => self.ir.push(op),
            }
        }
    }

    fn parameter(&mut self, mut each: For) {
        if let Some(&spread) = self.frame.spreads.iter().find(|spread| spread.ranged.index == each.index) {
            let (whole_range, rounds) = spread.ranged.at_origin(self.ir, &each);
            self.range = Some((spread, rounds));
            return self.list(vec![whole_range]);
        }
        // Counting rounds one by one puts a call into a loop, and its values then leave their registers. A parameter's
        // loop is within the limit on moves, so it can be counted at once.
        each.body.retain(|op| *op != Op::Round);
        let mask = subsets::mask_of(self.ir, &each);
        let outer = self.ir.begin();
        self.list(std::mem::take(&mut each.body));
        each.body = self.ir.end(outer);
        let ir = &mut *self.ir;
        let rounds = match mask {
            Some(mask) => subsets::write(ir, each, mask),
            None => {
                let (low, last) = (each.low, ir.binary(Max, each.low, each.high));
                ir.push(Op::For(Box::new(each)));
                ir.binary(Subtract, last, low)
            }
        };
        increase(ir, self.frame.rounds, rounds);
    }

    /// The single numbers that this move assigns: the array of each, and its value.
    pub(super) fn assigned_numbers(&mut self) -> Vec<(usize, Atom)> {
        let assigned = self.parts.iter().filter(|part| part.is_assigned);
        assigned.filter_map(|part| Some((part.array, self.ir.get(part.register?)))).collect()
    }

    fn register(&self, array: usize) -> Option<Register> {
        self.parts.iter().find(|part| part.array == array)?.register
    }

    /// The move gets registers of its own for what it assigns, so that the next move finds the position as it was.
    fn one_move(&mut self, body: Vec<Op>) {
        let before: Vec<_> = self.parts.iter().map(|part| part.register).collect();
        for part in &mut self.parts {
            let assigns =
                |op: &Op| matches!(op, Op::Store(Memory::State { array, .. }, ..) if *array == part.array);
            part.is_assigned = any(&body, &assigns);
            if let Some(register) = &mut part.register
                && part.is_assigned
            {
                let value = self.ir.get(*register);
                *register = self.ir.declare(value);
            }
        }
        self.list(body);
        for (part, register) in self.parts.iter_mut().zip(before) {
            part.register = register;
        }
    }

    /// How much higher the index of the position is than before the move.
    pub(super) fn distance(&mut self, offer: &Offer) -> Atom {
        let ir = &mut *self.ir;
        let mut distance = Atom::Constant(0);
        for part in self.parts.iter().filter(|part| part.is_assigned) {
            let Part { dimension: Dimension { first_cell, cells, .. }, array, .. } = *part;
            let rise = match (part.register, offer.rise(array).single()) {
                (Some(_), Some(rise)) => Atom::Constant(rise),
                (Some(register), None) => {
                    let value = ir.get(register);
                    let before = ir.binary(Add, part.code, ir.arrays[array].bounds().low);
                    ir.binary(Subtract, value, before)
                }
                (None, _) => {
                    let code = ir.value(Expr::Codes { array, first: first_cell, count: cells });
                    ir.binary(Subtract, code, part.code)
                }
            };
            let more = ir.binary(Multiply, rise, part.step);
            distance = ir.binary(Add, distance, more);
        }
        distance
    }

    fn check_clipped_dimensions(&mut self) {
        for part in self.parts.iter().filter(|part| part.is_assigned && part.dimension.is_clipped()) {
            let Some(register) = part.register else { continue };
            let value = self.ir.get(register);
            let least = self.ir.arrays[part.array].bounds().low + part.dimension.least as i64;
            let above_least = self.ir.binary(Subtract, value, least);
            self.ir.check(AtMostUnsigned, above_least, part.dimension.size as i64 - 1);
        }
    }

    fn is_proved_onward(&self, offer: &Offer) -> bool {
        for part in self.parts.iter().rev().filter(|part| part.is_assigned) {
            let Bounds { low, high } =
                if part.register.is_some() { offer.rise(part.array) } else { Bounds::ANY };
            let least_step = if part.dimension.falls { high.saturating_neg() } else { low };
            if least_step != 0 {
                return least_step > 0;
            }
        }
        false
    }

    fn offer(&mut self, offer: &Offer) {
        let Frame { shape, direction, values, .. } = self.frame;
        let mut slot = Atom::Constant(shape.slots() as i64);
        if !offer.finishes {
            self.check_clipped_dimensions();
            let distance = self.distance(offer);
            if direction == Direction::Forward && !self.is_proved_onward(offer) {
                self.ir.check(Less, 0, distance);
            }
            let next = self.ir.binary(Add, self.index, distance);
            slot = match direction {
                Direction::Forward => self.frame.reach(self.ir, next),
                Direction::Backward => next,
            };
        }
        let ir = &mut *self.ir;
        if direction == Direction::Backward {
            let rest = if offer.finishes { shape.format.zero().into() } else { values.load(ir, slot).cost };
            let total = values.with_move(ir, rest, offer.points, offer.bounds);
            let total = ir.select(rest, total, 0);
            let least = ir.get(self.least);
            let least = ir.binary(Min, least, total);
            return ir.push(Op::Set(self.least, least));
        }
        let cost = values.with_move(ir, self.here.cost, offer.points, offer.bounds);
        values.join_into(ir, slot, Value { cost, ..self.here });
    }
}
