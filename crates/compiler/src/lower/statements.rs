//! Statements and loops as operations.

use bestplay_language::operators::Binary;
use bestplay_language::program::{Expression, Place, Statement};

use super::{Context, Exits, Lowering};
use crate::ir::{Atom, Bounds, Label, Op, Score};

impl Lowering<'_> {
    pub(super) fn block(&mut self, block: &[Statement]) {
        let known = self.declared.len();
        for statement in block {
            self.statement(statement);
        }
        for id in self.declared.drain(known..) {
            self.locals[id] = None;
        }
    }

    pub(super) fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Assign(place, value) => {
                let offset = self.offset(place);
                let value = self.value(value);
                self.store(place.variable, offset, value);
            }
            Statement::Swap(one, other) => self.swap(one, other),
            Statement::Score(place, operator, points) => self.score(*place, *operator, points),
            Statement::If(test, then, otherwise) => {
                self.branch(test, &mut |this, holds| this.block(if holds { then } else { otherwise }));
            }
            Statement::For(loops, body) => self.with_exit(|exits| &mut exits.on_break, &mut |this| {
                this.each(loops, &mut |this| this.block(body));
            }),
            Statement::While(test, body) => {
                self.with_exit(|exits| &mut exits.on_break, &mut |this| this.repeat(test, body));
            }
            Statement::Call(index, arguments) => {
                let procedure = &self.program.procedures[*index];
                self.pass(&procedure.parameters, arguments);
                self.with_exit(|exits| &mut exits.on_return, &mut |this| this.block(&procedure.body));
            }
            Statement::Require(test) => {
                self.must_not_have_rolled();
                self.require(test, true, self.exits.on_drop);
            }
            Statement::Break => self.ir.push(Op::Exit(self.exits.on_break)),
            Statement::Return => self.ir.push(Op::Exit(self.exits.on_return)),
            Statement::Give(value) => {
                let value = self.value(value);
                self.ir.push(Op::Set(self.exits.result, value));
                self.ir.push(Op::Exit(self.exits.on_return));
            }
            Statement::Finish => self.ir.push(Op::Exit(self.exits.on_finish)),
            Statement::Split(loops, blocks) => self.split(loops, blocks),
        }
    }

    /// The value that the statements of a function return.
    #[inline(never)]
    pub(super) fn body(&mut self, block: &[Statement]) -> Atom {
        let result = self.ir.declare(0);
        let outer = std::mem::replace(&mut self.exits.result, result);
        self.with_exit(|exits| &mut exits.on_return, &mut |this| {
            this.block(block);
            this.ir.push(Op::Check(Atom::Constant(0)));
        });
        self.exits.result = outer;
        self.ir.get(result)
    }

    #[inline(never)]
    fn swap(&mut self, one: &Place, other: &Place) {
        let here = self.offset(one);
        let there = self.offset(other);
        let first = self.load(one.variable, here);
        let second = self.load(other.variable, there);
        self.store(one.variable, here, second);
        self.store(other.variable, there, first);
    }

    #[inline(never)]
    fn score(&mut self, place: usize, operator: Binary, written: &Expression) {
        let points = self.value(written);
        let (total, is_offered) = match &self.context {
            Context::Move(working) => (working.points[place], place == working.objective.score),
            Context::Parts(splitting) => (splitting.points[place], false),
            Context::Played(points) => (points[place], false),
            Context::Test | Context::Start | Context::Record(_) => return,
        };
        if is_offered && matches!(operator, Binary::Add | Binary::Subtract) {
            let subtracts = operator == Binary::Subtract;
            let note = Score { points, subtracts, bounds: Bounds::ANY, span: written.span };
            self.ir.push(Op::Score(Box::new(note)));
        }
        let so_far = self.ir.get(total);
        let sum = self.binary(operator, so_far, points);
        self.ir.push(Op::Set(total, sum));
    }

    /// Writes a block that one of the exits leaves.
    pub(super) fn with_exit(&mut self, exit: fn(&mut Exits) -> &mut Label, write: &mut dyn FnMut(&mut Self)) {
        let label = self.ir.label();
        let before = std::mem::replace(exit(&mut self.exits), label);
        let outer = self.ir.begin();
        write(self);
        self.ir.end_block(outer, label);
        *exit(&mut self.exits) = before;
    }

    fn repeat(&mut self, test: &Expression, body: &[Statement]) {
        let outer = self.ir.begin();
        self.require(test, true, self.exits.on_break);
        self.ir.push(Op::Round);
        self.block(body);
        let body = self.ir.end(outer);
        self.ir.push(Op::Loop(body));
    }
}
