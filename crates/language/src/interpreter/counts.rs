//! Arithmetic on the count in an answer, at any size.

use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_int::ops::Abs;

use super::expressions::{infinite, overflow, too_early};
use super::{Machine, RunResult};
use crate::operators::{Binary, Unary};
use crate::program::{Expression, Fact, Kind};
use crate::source::{Problem, Span};

/// In their order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Amount {
    Finite(IBig),
    Infinite,
}

impl Machine<'_> {
    /// The value of `expression`, if it is arithmetic on the count or a comparison with some.
    #[inline(never)]
    pub(super) fn value_from_count(&mut self, expression: &Expression) -> RunResult<Option<i64>> {
        Ok(Some(match &expression.kind {
            Kind::Binary(operator, parts)
                if operator.opposite().is_some() && parts.iter().any(Expression::is_of_count) =>
            {
                let order = self.amount(&parts[0])?.cmp(&self.amount(&parts[1])?);
                (operator.apply(order as i64, Ordering::Equal as i64) == Some(1)).into()
            }
            Kind::Within(parts) if parts.iter().any(Expression::is_of_count) => {
                let value = self.amount(&parts[0])?;
                (self.amount(&parts[1])?..=self.amount(&parts[2])?).contains(&value).into()
            }
            _ if expression.is_of_count() => i64::try_from(self.big_value(expression)?).map_err(|_| {
                overflow(expression.span, "this passes 64 bits".into())
                    .help("the count may have any size in `+ - * / %`, comparisons, `min`, `max` and `abs`")
            })?,
            _ => return Ok(None),
        }))
    }

    fn amount(&mut self, expression: &Expression) -> RunResult<Amount> {
        match (&expression.kind, self.facts) {
            (Kind::Fact(Fact::Count), Some((facts, _))) if facts.count.is_infinite() => Ok(Amount::Infinite),
            _ => self.big_value(expression).map(Amount::Finite),
        }
    }

    pub(super) fn big_value(&mut self, expression: &Expression) -> RunResult<IBig> {
        let span = expression.span;
        Ok(match &expression.kind {
            Kind::Fact(Fact::Count) => {
                let (facts, _) = self.facts.ok_or_else(|| too_early(span))?;
                facts.count.number().ok_or_else(|| infinite("the count", span))?.clone().into()
            }
            Kind::CountModulo(modulus) => {
                self.count_modulo(modulus)?.ok_or_else(|| infinite("the count", span))?.into()
            }
            Kind::Unary(operator, operand) if expression.is_of_count() => {
                let operand = self.big_value(operand)?;
                if *operator == Unary::Abs { operand.abs() } else { -operand }
            }
            Kind::Binary(operator, parts) if expression.is_of_count() => {
                let left = self.big_value(&parts[0])?;
                let right = self.big_value(&parts[1])?;
                self.budget.check()?;
                apply(*operator, left, right, span)?
            }
            Kind::If(parts) => {
                let chosen = if self.holds(&parts[0])? { 1 } else { 2 };
                self.big_value(&parts[chosen])?
            }
            _ => self.value(expression)?.into(),
        })
    }

    /// `None` if the count is infinite.
    pub(super) fn count_modulo(&mut self, modulus: &Expression) -> RunResult<Option<i64>> {
        let (facts, _) = self.facts.ok_or_else(|| too_early(modulus.span))?;
        match self.value(modulus)? {
            value @ 1.. => Ok(facts.count.number().map(|count| (count % value.unsigned_abs()).cast_signed())),
            value => {
                Err(Problem::new(modulus.span, format!("the modulus is {value}"), "1 or more was expected")
                    .into())
            }
        }
    }
}

/// As [`Binary::apply`], for the operators of [`Expression::is_of_count`].
pub(super) fn apply(operator: Binary, left: IBig, right: IBig, span: Span) -> Result<IBig, Problem> {
    Ok(match operator {
        Binary::Add => left + right,
        Binary::Subtract => left - right,
        Binary::Multiply => left * right,
        Binary::Min => left.min(right),
        Binary::Max => left.max(right),
        _ if right.is_zero() => return Err(Problem::new(span, "division by zero", "the divisor is 0")),
        _ => {
            // The remainder has the sign of the divisor.
            let rest = (&left % &right + &right) % &right;
            if operator == Binary::Remainder { rest } else { (left - rest) / right }
        }
    })
}
