//! Expressions as operations, and tests as exits.

use bestplay_language::lookup::measured;
use bestplay_language::operators::{Binary, Fold, Unary};
use bestplay_language::program::{Expression, Id, Kind, Loop};

use super::Lowering;
use super::places::Source;
use crate::ir::{Atom, Label, Op, Operator};

impl Lowering<'_> {
    pub(super) fn value(&mut self, expression: &Expression) -> Atom {
        match &expression.kind {
            Kind::Constant(value) => Atom::Constant(*value),
            Kind::Read(place) => self.read(place),
            Kind::Unary(operator, operand) => {
                let operand = self.value(operand);
                self.unary(*operator, operand)
            }
            Kind::Binary(Binary::And | Binary::Or, _) | Kind::Fold(Fold::All | Fold::Any, ..) => {
                self.truth(expression)
            }
            Kind::Binary(operator @ (Binary::Equal | Binary::Unequal), _)
                if self.settled.contains(&expression.span) =>
            {
                i64::from(*operator == Binary::Equal).into()
            }
            Kind::Binary(operator, parts) => {
                let left = self.value(&parts[0]);
                let right = self.value(&parts[1]);
                self.binary(*operator, left, right)
            }
            Kind::Within(parts) => {
                let [value, low, high] = parts.each_ref().map(|part| self.value(part));
                self.ir.between(value, low, high)
            }
            Kind::Among(value, characters) => {
                let value = self.value(value);
                self.ir.among(value, characters.iter().map(|&it| u32::from(it).into()).collect())
            }
            Kind::If(parts) => self.choice(parts),
            Kind::Call(index, arguments) => {
                let function = &self.program.functions[*index];
                self.pass(&function.parameters, arguments);
                self.value(&function.body)
            }
            Kind::Body(block) => self.body(block),
            Kind::Fold(fold, loops, body) => {
                self.by_prefix_sums(*fold, loops, body).unwrap_or_else(|| self.fold(*fold, loops, body))
            }
            Kind::Roll(roll) => self.roll(roll),
            Kind::First(axis) => self.axis(*axis).first.into(),
            Kind::Length(axis) => (self.axis(*axis).len as i64).into(),
            Kind::RowLength(place) => {
                let row = self.offset(place);
                self.look_up(Source::RowLengths(place.variable), row)
            }
            Kind::SharedLength(one, other) => {
                let len = self.axis(*one).len as i64;
                self.ir.check(Operator::Equal, len, self.axis(*other).len as i64);
                len.into()
            }
            Kind::Measure(measure) => measured(self.matches, *measure).into(),
            Kind::Fact(_) | Kind::CountModulo(_) => self.impossible(),
        }
    }

    #[inline(never)]
    fn truth(&mut self, test: &Expression) -> Atom {
        let result = self.ir.declare(0);
        let failed = self.ir.label();
        let outer = self.ir.begin();
        self.require(test, true, failed);
        self.ir.push(Op::Set(result, Atom::Constant(1)));
        self.ir.end_block(outer, failed);
        self.ir.get(result)
    }

    #[inline(never)]
    fn choice(&mut self, [test, then, otherwise]: &[Expression; 3]) -> Atom {
        let result = self.ir.declare(0);
        self.branch(test, &mut |this, holds| {
            let value = this.value(if holds { then } else { otherwise });
            this.ir.push(Op::Set(result, value));
        });
        self.ir.get(result)
    }

    /// Writes `arm(true)` for where `test` holds, and `arm(false)` for where it does not.
    pub(super) fn branch(&mut self, test: &Expression, arm: &mut dyn FnMut(&mut Self, bool)) {
        let end = self.ir.label();
        let failed = self.ir.label();
        let outer = self.ir.begin();
        let inner = self.ir.begin();
        self.require(test, true, failed);
        arm(self, true);
        self.ir.push(Op::Exit(end));
        self.ir.end_block(inner, failed);
        arm(self, false);
        self.ir.end_block(outer, end);
    }

    #[inline(never)]
    pub(super) fn fold(&mut self, fold: Fold, loops: &[Loop], body: &Expression) -> Atom {
        let (start, operator) = fold.parts();
        let needs_a_value = operator != Binary::Add;
        let take_in = |this: &mut Self, total, written| {
            let value = this.value(written);
            let so_far = this.ir.get(total);
            let value = this.binary(operator, so_far, value);
            this.ir.push(Op::Set(total, value));
        };
        // The range alone shows whether there is a value, which keeps the loop simple.
        if let [each @ Loop { filter: None, .. }] = loops {
            let rounds = self.rounds(each, true);
            let rest = rounds.lookup.and_then(|lookup| self.program.lookups[lookup].rest.as_ref());
            if needs_a_value && rest.is_none() {
                self.ir.check(Operator::AtMost, rounds.ends[0], rounds.ends[1]);
            }
            let total = self.ir.declare(start);
            self.count(each, rounds, false, &mut |this| take_in(this, total, body));
            if let Some(rest) = rest {
                take_in(self, total, rest);
            }
            return self.ir.get(total);
        }
        let has_value = self.ir.declare(i64::from(!needs_a_value));
        let total = self.ir.declare(start);
        self.each(loops, &mut |this| {
            take_in(this, total, body);
            if needs_a_value {
                this.ir.push(Op::Set(has_value, Atom::Constant(1)));
            }
        });
        let has_value = self.ir.get(has_value);
        self.ir.push(Op::Check(has_value));
        self.ir.get(total)
    }

    /// Gives parameters their values. All are worked out first, since one may call the same function.
    #[inline(never)]
    pub(super) fn pass(&mut self, parameters: &[Id], arguments: &[Expression]) {
        let mut values = Vec::new();
        for argument in arguments {
            values.push(self.value(argument));
        }
        for (&parameter, value) in parameters.iter().zip(values) {
            self.bind(parameter, value);
        }
    }

    /// Goes on if `test` has the value `wanted`, and else exits to `otherwise`.
    pub(super) fn require(&mut self, test: &Expression, wanted: bool, otherwise: Label) {
        match &test.kind {
            Kind::Unary(Unary::Not, operand) => self.require(operand, !wanted, otherwise),
            Kind::Binary(operator @ (Binary::And | Binary::Or), parts) => {
                let needs = *operator == Binary::And;
                self.require_all(wanted == needs, otherwise, &mut |this, failed| {
                    this.require(&parts[0], needs, failed);
                    this.require(&parts[1], needs, failed);
                });
            }
            Kind::Fold(fold @ (Fold::All | Fold::Any), loops, body) => {
                let needs = *fold == Fold::All;
                self.require_all(wanted == needs, otherwise, &mut |this, failed| {
                    this.each(loops, &mut |this| this.require(body, needs, failed));
                });
            }
            Kind::Binary(operator, parts)
                if let Some(opposite) = operator.opposite()
                    && !self.settled.contains(&test.span) =>
            {
                let left = self.value(&parts[0]);
                let right = self.value(&parts[1]);
                let operator = if wanted { *operator } else { opposite };
                self.exit_unless(operator, left, right, otherwise);
            }
            Kind::Within(parts) => {
                let [value, low, high] = parts.each_ref().map(|part| self.value(part));
                self.require_all(wanted, otherwise, &mut |this, failed| {
                    this.exit_unless(Binary::AtLeast, value, low, failed);
                    this.exit_unless(Binary::AtMost, value, high, failed);
                });
            }
            Kind::Call(index, arguments) => {
                let function = &self.program.functions[*index];
                self.pass(&function.parameters, arguments);
                self.require(&function.body, wanted, otherwise);
            }
            _ => {
                let value = self.value(test);
                let operator = if wanted { Binary::Unequal } else { Binary::Equal };
                self.exit_unless(operator, value, Atom::Constant(0), otherwise);
            }
        }
    }

    /// `tests` exit to the label that they are given unless all of them pass. Goes on if whether all
    /// pass is `wanted`.
    fn require_all(&mut self, wanted: bool, otherwise: Label, tests: &mut dyn FnMut(&mut Self, Label)) {
        if wanted {
            return tests(self, otherwise);
        }
        let failed = self.ir.label();
        let outer = self.ir.begin();
        tests(self, failed);
        self.ir.push(Op::Exit(otherwise));
        self.ir.end_block(outer, failed);
    }

    #[inline(never)]
    pub(super) fn exit_unless(&mut self, operator: Binary, left: Atom, right: Atom, otherwise: Label) {
        let test = self.binary(operator, left, right);
        self.ir.push(Op::ExitUnless(test, otherwise));
    }
}
