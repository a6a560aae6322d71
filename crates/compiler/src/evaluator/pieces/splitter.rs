//! Rewrites the moves so that each runs once for each piece of a row.

use foldhash::{HashMap, HashSet};

use super::addends::{Addends, addends};
use super::lines::{Line, Piece};
use super::records::{Kind, Output};
use super::{IRREGULAR, MOST_ADDED, SHIFTS};
use crate::evaluator::{NearMiss, increase};
use crate::ir::Operator::*;
use crate::ir::{
    Atom, Bounds, Expr, For, Label, Memory, Offer, Op, Operator, Register, Routine, Temp, keeps_to_itself,
    op_kind, visit,
};

struct Splitter<'r, 'a> {
    ir: &'r mut Routine<'a>,
    axis: usize,
    /// The value of the axis at the index 0.
    least: i64,
    output: Output,
    piece: Piece,
    /// The temps that stand for a line, and the registers that may: each holds the base, and has another for the slope.
    lines: HashMap<Temp, Line>,
    slopes: HashMap<Register, Register>,
    /// Of the move that is being rewritten: its origin, whether it sets the axis or keeps it, and its sums.
    origin: usize,
    kind: Register,
    addends: HashMap<Temp, Addends>,
    partial_sums: Vec<Temp>,
    obstacle: Option<&'static str>,
    near_miss: Option<NearMiss>,
}

pub(super) fn split(ir: &mut Routine, axis: usize, records: usize) -> Result<Output, NearMiss> {
    let body = std::mem::take(&mut ir.ops);
    let output = Output::new(ir, records);
    let Bounds { low, high } = ir.arrays[axis].bounds();
    let slopes =
        sloping_registers(&body, axis).into_iter().map(|register| (register, ir.register())).collect();
    let mut splitter = Splitter {
        axis,
        least: low,
        output,
        piece: Piece { first: Atom::Constant(0), last: ir.declare(high - low), end: high - low },
        lines: HashMap::default(),
        slopes,
        origin: Offer::NO_MOVE,
        kind: ir.declare(Kind::Keeps),
        addends: HashMap::default(),
        partial_sums: Vec::new(),
        obstacle: None,
        near_miss: None,
        ir,
    };
    splitter.each_piece(|this| {
        this.catching(body, |this| this.record(Kind::Fails, Atom::Constant(0)));
        this.record(Kind::Closes, Atom::Constant(0));
    });
    let unblamed = splitter.obstacle.map(|what| NearMiss { origin: Offer::NO_MOVE, what });
    if let Some(near_miss) = splitter.near_miss.or(unblamed) {
        return Err(near_miss);
    }
    output.finish(ir);
    Ok(output)
}

/// Whether the result of `operator` on lines is a line.
fn keeps_lines(operator: Operator) -> bool {
    matches!(operator.unchecked(), Add | Subtract | Multiply | Min | Max)
}

/// The registers that may hold a line which is not level, in rising order.
fn sloping_registers(ops: &[Op], axis: usize) -> std::collections::BTreeSet<Register> {
    let mut registers = std::collections::BTreeSet::new();
    let mut temps = HashSet::default();
    // A register that is set late in a loop is read early in its next round.
    let mut known = usize::MAX;
    while known != registers.len() {
        known = registers.len();
        visit(ops, &mut |op| {
            let reads_line = op.atoms().filter_map(Atom::temp).any(|temp| temps.contains(&temp));
            if let Op::Let(temp, expr) = *op {
                let is_line = match expr {
                    Expr::Load(Memory::State { array, .. }, _) => array == axis,
                    Expr::Get(register) => registers.contains(&register),
                    Expr::Binary(operator, ..) => reads_line && keeps_lines(operator),
                    Expr::Select(..) => reads_line,
                    Expr::Load(..) | Expr::Codes { .. } | Expr::IsListed(..) => false,
                };
                temps.extend(is_line.then_some(temp));
            } else if let Op::Declare(register, _) | Op::Set(register, _) = *op {
                registers.extend(reads_line.then_some(register));
            }
        });
    }
    registers
}

impl Splitter<'_, '_> {
    /// Cuts the present piece into smaller ones, by running `body` on each. It must come to its end.
    fn each_piece(&mut self, body: impl FnOnce(&mut Self)) {
        let whole = self.piece;
        let [first, end] = whole.ends(self.ir);
        let next = self.ir.declare(first);
        let done = self.ir.label();
        let outer = self.ir.begin();
        self.piece = Piece { first: self.ir.get(next), last: self.ir.declare(end), ..whole };
        body(self);
        let ir = &mut *self.ir;
        let last = ir.get(self.piece.last);
        let goes_on = ir.binary(Less, last, end);
        ir.push(Op::ExitUnless(goes_on, done));
        let after = ir.binary(Add, last, 1);
        ir.push(Op::Set(next, after));
        let round = ir.end(outer);
        ir.push(Op::Block(done, vec![Op::Loop(round)]));
        self.piece = whole;
    }

    /// Rewrites `ops`, so that after a fault in them `handler` runs.
    fn catching(&mut self, ops: Vec<Op>, handler: impl FnOnce(&mut Self)) {
        let body = self.rewritten(ops);
        let outer = self.ir.begin();
        handler(self);
        let handler = self.ir.end(outer);
        self.ir.push(Op::Catch(body, handler));
    }

    fn record(&mut self, kind: impl Into<Atom>, points: Atom) {
        let ends = self.piece.ends(self.ir);
        self.output.add(self.ir, kind, ends, points);
    }

    fn rewritten(&mut self, ops: Vec<Op>) -> Vec<Op> {
        let outer = self.ir.begin();
        ops.into_iter().for_each(|op| self.rewrite(op));
        self.ir.end(outer)
    }

    fn rewrite(&mut self, mut op: Op) {
        match op {
            Op::Let(temp, expr) => self.define(temp, expr),
            Op::Declare(register, value) | Op::Set(register, value)
                if let Some(&slopes) = self.slopes.get(&register) =>
            {
                let line = self.line(value);
                let write = if matches!(op, Op::Declare(..)) { Op::Declare } else { Op::Set };
                self.ir.ops.extend([write(register, line.base), write(slopes, line.slope)]);
            }
            Op::Store(memory @ Memory::State { array, .. }, offset, value) if array == self.axis => {
                let value = self.assign_axis(self.line(value));
                self.ir.push(Op::Store(memory, offset, value));
            }
            Op::Check(ref mut test) | Op::ExitUnless(ref mut test, _) => {
                *test = self.truth(*test);
                self.ir.push(op);
            }
            Op::Move(label, body) => self.one_move(label, body),
            Op::Offer(offer) => self.offer(*offer),
            Op::For(each) if let Some(&addends) = self.addends.get(&each.index) => {
                self.add_up(*each, addends)
            }
            Op::Round => {
                increase(self.ir, self.output.rounds, Atom::Constant(1));
                self.ir.push(op);
            }
            Op::Return(_) => self.obstacle = Some(IRREGULAR),
            op_kind!(Hint) => {}
            Op::Declare(..)
            | Op::Set(..)
            | Op::Store(..)
            | Op::CheckCells
            | Op::ResetRounds
            | Op::Exit(_)
            | Op::Block(..)
            | Op::Loop(_)
            | Op::For(_)
            | Op::Catch(..)
            | Op::CopyPosition => {
                op.atoms_mut().for_each(|atom| *atom = self.number(self.line(*atom)));
                op.bodies_mut().for_each(|body| *body = self.rewritten(std::mem::take(body)));
                self.ir.push(op);
            }
        }
    }

    fn line(&self, atom: Atom) -> Line {
        atom.temp().and_then(|temp| self.lines.get(&temp).copied()).unwrap_or(Line::level(atom))
    }

    /// Something that is 0 on all of the piece or on none of it, as `atom` is.
    fn truth(&mut self, atom: Atom) -> Atom {
        let line = self.line(atom);
        if line.is_level() {
            line.base
        } else {
            self.piece.compare(self.ir, Unequal, line, Line::level(0.into()))
        }
    }

    /// The value of a line that must be the same on the whole piece.
    fn number(&mut self, line: Line) -> Atom {
        if line.slope.constant().is_some_and(|slope| slope != 0) {
            self.obstacle.get_or_insert(IRREGULAR);
        } else if !line.is_level() {
            self.give_up_if(line.slope);
        }
        self.piece.value(self.ir, line)
    }

    /// A piece of one index can do anything.
    fn give_up_if(&mut self, is_irregular: Atom) {
        let goes_on = self.ir.label();
        let outer = self.ir.begin();
        let [first, last] = self.piece.ends(self.ir);
        let is_long = self.ir.binary(Less, first, last);
        self.ir.ops.extend([is_irregular, is_long].map(|test| Op::ExitUnless(test, goes_on)));
        self.record(Kind::Irregular, Atom::Constant(self.origin as i64));
        self.output.finish(self.ir);
        self.ir.end_block(outer, goes_on);
    }

    fn define(&mut self, temp: Temp, mut expr: Expr) {
        let reads_line = expr.atoms_mut().any(|atom| !self.line(*atom).is_level());
        let line = match expr {
            Expr::Load(Memory::State { array, .. }, _) if array == self.axis => {
                Line { base: self.least.into(), slope: Atom::Constant(1) }
            }
            Expr::Get(register) if let Some(&slopes) = self.slopes.get(&register) => {
                Line { base: self.ir.get(register), slope: self.ir.get(slopes) }
            }
            Expr::Binary(operator @ (Equal | Unequal | Less | AtMost | AtMostUnsigned), left, right)
                if reads_line =>
            {
                let [left, right] = [left, right].map(|atom| self.line(atom));
                Line::level(self.piece.compare(self.ir, operator, left, right))
            }
            Expr::Binary(operator, left, right) if reads_line && keeps_lines(operator) => {
                self.combine(operator, self.line(left), self.line(right))
            }
            Expr::Select(test, then, otherwise) if reads_line => {
                let test = self.truth(test);
                let [then, otherwise] = [then, otherwise].map(|atom| self.line(atom));
                Line::select(self.ir, test, then, otherwise)
            }
            Expr::Get(_)
            | Expr::Binary(..)
            | Expr::Select(..)
            | Expr::Load(..)
            | Expr::Codes { .. }
            | Expr::IsListed(..) => {
                if matches!(expr, Expr::Codes { array, .. } if array == self.axis) {
                    self.obstacle.get_or_insert(IRREGULAR);
                }
                expr.atoms_mut().for_each(|atom| *atom = self.number(self.line(*atom)));
                Line::level(self.ir.value(expr))
            }
        };
        self.lines.insert(temp, line);
    }

    fn combine(&mut self, operator: Operator, left: Line, right: Line) -> Line {
        match operator.unchecked() {
            Min | Max => {
                let is_less = self.piece.compare(self.ir, Less, left, right);
                let [then, otherwise] = if operator == Min { [left, right] } else { [right, left] };
                Line::select(self.ir, is_less, then, otherwise)
            }
            Multiply => {
                let [line, factor] = if left.is_level() { [right, left] } else { [left, right] };
                let factor = Line::level(self.number(factor));
                self.piece.combine(self.ir, operator, line, factor)
            }
            _ => self.piece.combine(self.ir, operator, left, right),
        }
    }

    /// Notes whether the move keeps the axis or sets it, and returns its new value at the first index.
    fn assign_axis(&mut self, line: Line) -> Atom {
        let ir = &mut *self.ir;
        let has_slope = ir.binary(Equal, line.slope, 1);
        let has_base = ir.binary(Equal, line.base, self.least);
        let keeps = ir.select(has_slope, has_base, 0);
        let kind = ir.select(keeps, Kind::Keeps, Kind::Sets);
        ir.push(Op::Set(self.kind, kind));
        if line.slope.constant().is_none() {
            let is_irregular = ir.select(keeps, 0, line.slope);
            self.give_up_if(is_irregular);
        } else if !line.is_level() && keeps != Atom::Constant(1) {
            self.obstacle.get_or_insert(SHIFTS);
        }
        self.piece.value(self.ir, line)
    }

    /// Each move has pieces of its own, so that many moves do not multiply each other's.
    fn one_move(&mut self, label: Label, body: Vec<Op>) {
        let mut is_assigned = false;
        let mut rereads_axis = false;
        visit(&body, &mut |op| {
            is_assigned |= matches!(*op, Op::Store(Memory::State { array, .. }, ..) if array == self.axis);
            rereads_axis |= is_assigned
                && matches!(*op, Op::Let(_, Expr::Load(Memory::State { array, .. }, _)) if array == self.axis);
            if let Op::Offer(offer) = op {
                self.origin = offer.origin;
            }
        });
        if rereads_axis || !keeps_to_itself(&[Op::Move(label, body.clone())]) {
            self.obstacle.get_or_insert(IRREGULAR);
        }
        (self.addends, self.partial_sums) = addends(&body);
        let whole = self.piece;
        let is_sound = self.ir.declare(1);
        self.each_piece(|this| {
            let outer = this.ir.begin();
            this.ir.push(Op::Set(this.kind, Kind::Keeps.into()));
            // Later moves may rest on the checks of this one. So the whole piece ends before a fault, or else fails.
            this.catching(body, |Splitter { ir, piece, .. }| {
                let [first, last] = piece.ends(ir);
                let is_later = ir.binary(Less, whole.first, first);
                let before = ir.binary(Subtract, first, 1);
                let end = ir.select(is_later, before, last);
                let no_more = Op::Set(piece.last, piece.end.into());
                ir.ops.extend([Op::Set(whole.last, end), Op::Set(is_sound, is_later), no_more]);
            });
            let body = this.ir.end(outer);
            this.ir.push(Op::Move(label, body));
            if !this.addends.is_empty() {
                // The move may have been dropped after its sums.
                this.record(Kind::Addend, Atom::Constant(0));
            }
        });
        self.addends.clear();
        let is_sound = self.ir.get(is_sound);
        self.ir.push(Op::Check(is_sound));
    }

    /// Leaves the register of the sum as it is, and records what each round would add to it.
    fn add_up(&mut self, mut each: For, Addends { register, sign }: Addends) {
        [each.low, each.high] = [each.low, each.high].map(|end| self.number(self.line(end)));
        let before = self.ir.value(Expr::Get(register));
        let slope_before = self.slopes.get(&register).map(|&slopes| self.ir.get(slopes));
        let outer = self.ir.begin();
        self.each_piece(|this| {
            this.rewrite(Op::Set(register, Atom::Constant(0)));
            each.body.drain(..).for_each(|op| this.rewrite(op));
            let added = this.ir.temp();
            this.define(added, Expr::Get(register));
            let added = this.number(this.line(Atom::Temp(added)));
            let adds_nothing = this.ir.label();
            let inner = this.ir.begin();
            this.ir.push(Op::ExitUnless(added, adds_nothing));
            let points = this.ir.binary(CheckedMultiply, added, sign);
            this.record(Kind::Addend, points);
            this.ir.end_block(inner, adds_nothing);
        });
        each.body = self.ir.end(outer);
        self.ir.ops.extend([Op::For(Box::new(each)), Op::Set(register, before)]);
        self.ir.ops.extend(slope_before.map(|slope| Op::Set(self.slopes[&register], slope)));
    }

    fn offer(&mut self, offer: Offer) {
        let points = self.number(self.line(offer.points));
        if !self.addends.is_empty() {
            for temp in std::mem::take(&mut self.partial_sums) {
                let sum = self.piece.value(self.ir, self.line(Atom::Temp(temp)));
                let raised = self.ir.binary(Add, sum, MOST_ADDED);
                self.ir.check(AtMostUnsigned, raised, 2 * MOST_ADDED);
            }
        }
        if let Some(what) = self.obstacle {
            self.near_miss.get_or_insert(NearMiss { origin: offer.origin, what });
        }
        let kind = if offer.finishes { Kind::Ends.into() } else { self.ir.get(self.kind) };
        self.ir.push(Op::Offer(Box::new(Offer { points, ..offer })));
        self.record(kind, points);
    }
}
