//! Interval arithmetic whose ends are expressions, to be worked out before the loop.
//!
//! Each operator here fails within a range only if it fails at an end. So `load + w[e]` overflows in no round if the probes
//! `load + least` and `load + greatest` do not, and `seen[b[e]]` is within its array if both such cells are.

use super::round::{End, MOST_PROBED, Round, Step, literal, up_to};
use super::terms::{Term, Value, add_once};
use crate::operators::{Binary, Unary};
use crate::program::{Domain, Expression, Kind, Measure, Place};
use crate::source::Span;

impl Round<'_, '_> {
    /// `is_certain` says that the first round works out this very expression.
    pub(super) fn probe(&mut self, probe: &Expression, is_certain: bool) -> Step<()> {
        self.symbols.spend(probe.size).ok_or(End::Acts)?;
        if may_fail(probe) {
            let known = self.found.probes.len();
            let is_new = add_once(&mut self.found.probes, probe) == known;
            self.found.may_fail_alone |= is_new && !is_certain;
        }
        Ok(())
    }

    /// Bounds of a value that is settled.
    pub(super) fn ends(&mut self, value: &Value) -> Step<[Expression; 2]> {
        match value {
            Value::Term(Term { expression, uses }) if uses.counter => {
                let column = add_once(&mut self.found.measured, expression);
                let measure = |is_greatest| Measure { lookup: self.assumption.number, column, is_greatest };
                Ok([false, true].map(|end| Expression::new(Kind::Measure(measure(end)), expression.span)))
            }
            Value::Term(Term { expression, uses }) if !uses.loops => {
                Ok([expression.clone(), expression.clone()])
            }
            Value::Between(Some(ends)) => Ok((**ends).clone()),
            Value::Term(_) | Value::Between(None) => Err(End::Acts),
        }
    }

    /// Any value between two ends, which become probes.
    fn between(&mut self, ends: [Expression; 2]) -> Step<Value> {
        for end in &ends {
            if end.size > MOST_PROBED {
                return Err(End::Acts);
            }
            self.probe(end, false)?;
        }
        Ok(Value::Between(Some(Box::new(ends))))
    }

    pub(super) fn probe_indexes(&mut self, place: &Place) -> Step<()> {
        if self.symbols.program.variables[place.variable].is_ragged {
            return Err(End::Acts);
        }
        if place.indexes.is_empty() {
            return Ok(());
        }
        let mut corners = [(); 2].map(|()| Place::whole(place.variable, place.span));
        for index in &place.indexes {
            let index = self.settled(index)?;
            for (corner, end) in corners.iter_mut().zip(self.ends(&index)?) {
                corner.indexes.push(end);
            }
        }
        self.between(corners.map(Expression::read)).map(drop)
    }

    #[inline(never)]
    pub(super) fn read(&mut self, place: &Place) -> Step<Value> {
        self.probe_indexes(place)?;
        if let Some(held) = self.symbols.assigned.get(&place.variable) {
            return Ok(held.clone());
        }
        // Before a move, the position is within its types.
        if self.is_move
            && let Some(Domain::Range(low, high)) = &self.symbols.program.variables[place.variable].domain
        {
            let is_quick = |end: Option<Term>| end.is_some_and(|end| !end.uses.loops);
            if is_quick(self.symbols.term(low)) && is_quick(self.symbols.term(high)) {
                return Ok(Value::Between(Some(Box::new([low.clone(), high.clone()]))));
            }
        }
        Ok(Value::Between(None))
    }

    #[inline(never)]
    pub(super) fn unary(&mut self, operator: Unary, operand: &Value, span: Span) -> Step<Value> {
        if let Some(value) = operand.literal() {
            return operator.apply(value).map(|value| literal(value, span)).ok_or(End::Acts);
        }
        if operator == Unary::Not {
            return Ok(up_to(1, span));
        }
        let [low, high] =
            self.ends(operand)?.map(|end| Expression::new(Kind::Unary(operator, end.into()), span));
        match operator {
            Unary::Negate => self.between([high, low]),
            Unary::Abs => self
                .between([Expression::constant(0, span), Expression::binary(Binary::Max, low, high, span)]),
            Unary::Isqrt => self.between([low, high]),
            Unary::Popcount | Unary::Not => self.between([low, high]).and(Ok(up_to(63, span))),
        }
    }

    #[inline(never)]
    pub(super) fn binary(
        &mut self,
        operator: Binary,
        left: &Value,
        right: &Value,
        span: Span,
    ) -> Step<Value> {
        use Binary::*;
        let join = |operator, left, right| Expression::binary(operator, left, right, span);
        let constant = |value| Expression::constant(value, span);
        match (left.literal(), right.literal()) {
            (Some(left), Some(right)) => {
                return operator.apply(left, right).map(|value| literal(value, span)).ok_or(End::Acts);
            }
            (Some(0), _) | (_, Some(0)) if operator == Multiply => return Ok(literal(0, span)),
            _ => {}
        }
        match operator {
            And | Or | Equal | Unequal | Less | AtMost | Greater | AtLeast => Ok(up_to(1, span)),
            BitOr | BitAnd | Xor => Ok(Value::Between(None)),
            Gcd | Pow => Err(End::Acts),
            Min | Max | Add => match (self.ends(left), self.ends(right)) {
                (Ok([a, b]), Ok([c, d])) => self.between([join(operator, a, c), join(operator, b, d)]),
                _ if operator == Add => Err(End::Acts),
                _ => Ok(Value::Between(None)),
            },
            Subtract => {
                let ([a, b], [c, d]) = (self.ends(left)?, self.ends(right)?);
                self.between([join(Subtract, a, d), join(Subtract, b, c)])
            }
            Multiply | ShiftLeft => {
                let (left, right) = (self.ends(left)?, self.ends(right)?);
                let corner =
                    |one: usize, other: usize| join(operator, left[one].clone(), right[other].clone());
                let side = |pick, one| join(pick, corner(one, 0), corner(one, 1));
                self.between([Min, Max].map(|pick| join(pick, side(pick, 0), side(pick, 1))))
            }
            Bit | ShiftRight => {
                let ends = self.ends(right)?.map(|end| join(Bit, constant(0), end));
                self.between(ends)?;
                Ok(if operator == Bit { up_to(1, span) } else { self.towards_zero(left, span) })
            }
            Divide | Remainder => {
                let [least, most] = self.ends(right)?;
                // This fails unless every divisor is positive.
                self.probe(&join(Divide, constant(1), join(Max, least, constant(0))), false)?;
                if operator == Divide {
                    return Ok(self.towards_zero(left, span));
                }
                self.between([constant(0), most.minus_one(span)])
            }
        }
    }

    /// Any value between 0 and `value`.
    fn towards_zero(&mut self, value: &Value, span: Span) -> Value {
        let Ok([low, high]) = self.ends(value) else { return Value::Between(None) };
        let with_zero = |pick, end| Expression::binary(pick, end, Expression::constant(0, span), span);
        self.between([with_zero(Binary::Min, low), with_zero(Binary::Max, high)])
            .unwrap_or(Value::Between(None))
    }
}

/// `false` only if its form shows that it cannot.
fn may_fail(expression: &Expression) -> bool {
    use Binary::*;
    let is_safe = match &expression.kind {
        Kind::Read(place) => place.indexes.is_empty(),
        Kind::Unary(operator, operand) => {
            *operator == Unary::Not
                || matches!(operand.kind, Kind::Constant(value) if operator.apply(value).is_some())
        }
        Kind::Binary(operator, _) => {
            operator.opposite().is_some() || matches!(operator, And | Or | Min | Max | BitAnd | BitOr | Xor)
        }
        Kind::Constant(_) | Kind::First(_) | Kind::Length(_) | Kind::Measure(_) => true,
        Kind::Within(_) | Kind::Among(..) | Kind::If(_) => true,
        _ => false,
    };
    !is_safe || expression.kind.operands().iter().any(may_fail)
}
