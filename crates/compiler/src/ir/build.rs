//! Adding operations to the end of a routine.

use std::borrow::Cow;

use bestplay_input::Cells;
use bestplay_language::program::Id;

use super::{Array, Atom, Expr, For, Label, Memory, Op, Operator, Register, Routine, Table, Temp};

/// The list that was being written before [`Routine::begin`].
#[must_use]
pub struct Outer(Vec<Op>);

impl<'a> Routine<'a> {
    pub fn temp(&mut self) -> Temp {
        self.temps += 1;
        self.temps - 1
    }

    pub fn register(&mut self) -> Register {
        self.registers += 1;
        self.registers - 1
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        self.labels - 1
    }

    pub fn add_table(&mut self, name: String, cells: Cow<'a, Cells>) -> Memory {
        self.tables.push(Table::new(name, cells));
        Memory::Table(self.tables.len() - 1)
    }

    /// An array that stands for no variable. It lies after all that there are so far.
    pub fn add_array(&mut self, name: &'a str, len: usize, is_narrow: bool) -> Memory {
        let home = self.cells();
        self.arrays.push(Array { name, variable: Id::MAX, home, len, is_narrow, allowed: None });
        Memory::Array(self.arrays.len() - 1)
    }

    /// Starts a list of its own for the operations that follow.
    pub fn begin(&mut self) -> Outer {
        Outer(std::mem::take(&mut self.ops))
    }

    pub fn end(&mut self, outer: Outer) -> Vec<Op> {
        std::mem::replace(&mut self.ops, outer.0)
    }

    pub fn end_block(&mut self, outer: Outer, label: Label) {
        let body = self.end(outer);
        self.push(Op::Block(label, body));
    }

    /// Ends the body of a loop, which is over the values of a parameter if `is_parameter`.
    pub fn end_for(&mut self, outer: Outer, index: Temp, [low, high]: [Atom; 2], is_parameter: bool) {
        let body = self.end(outer);
        self.push(Op::For(Box::new(For { index, low, high, is_parameter, body })));
    }

    pub fn push(&mut self, op: Op) {
        self.ops.push(op);
    }

    pub fn value(&mut self, expr: Expr) -> Atom {
        let temp = self.temp();
        self.push(Op::Let(temp, expr));
        Atom::Temp(temp)
    }

    pub fn declare(&mut self, value: impl Into<Atom>) -> Register {
        let register = self.register();
        self.push(Op::Declare(register, value.into()));
        register
    }

    pub fn get(&mut self, register: Register) -> Atom {
        self.value(Expr::Get(register))
    }

    pub fn load(&mut self, memory: Memory, offset: impl Into<Atom>) -> Atom {
        self.value(Expr::Load(memory, offset.into()))
    }

    /// Writes nothing where constants settle the result.
    pub fn binary(&mut self, operator: Operator, left: impl Into<Atom>, right: impl Into<Atom>) -> Atom {
        let left = left.into();
        let right = right.into();
        let both = left.constant().zip(right.constant());
        if let Some(result) = both.and_then(|(left, right)| operator.apply(left, right)) {
            return result.into();
        }
        match operator.identity().map(Atom::Constant) {
            Some(identity) if right == identity => left,
            Some(identity) if left == identity && operator.commutes() => right,
            _ => self.value(Expr::Binary(operator, left, right)),
        }
    }

    pub fn select(&mut self, test: Atom, then: impl Into<Atom>, otherwise: impl Into<Atom>) -> Atom {
        let then = then.into();
        let otherwise = otherwise.into();
        match test {
            Atom::Constant(0) => otherwise,
            Atom::Temp(_) if then != otherwise => self.value(Expr::Select(test, then, otherwise)),
            _ => then,
        }
    }

    pub fn check(&mut self, operator: Operator, left: impl Into<Atom>, right: impl Into<Atom>) {
        let test = self.binary(operator, left, right);
        if test != Atom::Constant(1) {
            self.push(Op::Check(test));
        }
    }

    /// Whether `value` is one of `listed`, tested run by run.
    pub fn among(&mut self, value: Atom, mut listed: Vec<i64>) -> Atom {
        listed.sort_unstable();
        let mut is_found = Atom::Constant(0);
        for run in listed.chunk_by(|one, next| one + 1 == *next) {
            let is_here = match *run {
                [first, .., last] => self.between(value, first.into(), last.into()),
                _ => self.binary(Operator::Equal, value, run[0]),
            };
            is_found = self.binary(Operator::Or, is_found, is_here);
        }
        is_found
    }

    pub fn between(&mut self, value: Atom, low: Atom, high: Atom) -> Atom {
        let is_above = self.binary(Operator::AtMost, low, value);
        let is_below = self.binary(Operator::AtMost, value, high);
        self.binary(Operator::And, is_above, is_below)
    }
}
