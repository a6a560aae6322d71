//! The value of a hole that has a format, and its text.

use dashu_int::ops::{Abs, DivRem, ExtendedGcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::expressions::{no_values, overflow};
use super::{Flow, Machine, RunResult, counts, expressions};
use crate::operators::{Binary, Fold, Unary};
use crate::program::{Exact, Notation};
use crate::source::{Problem, Span};

impl Machine<'_> {
    pub(super) fn exact(&mut self, number: &Exact) -> RunResult<RBig> {
        Ok(match number {
            Exact::Whole(whole) => self.big_value(whole)?.into(),
            Exact::Unary(Unary::Not, operand) => truth(self.exact(operand)?.is_zero()),
            Exact::Unary(Unary::Abs, operand) => self.exact(operand)?.abs(),
            Exact::Unary(_, operand) => -self.exact(operand)?,
            Exact::Binary(operator, parts, span) => match (operator, self.exact(&parts[0])?) {
                (Binary::And, left) if left.is_zero() => left,
                (Binary::Or, left) if !left.is_zero() => left,
                (_, left) => {
                    let right = self.exact(&parts[1])?;
                    self.budget.check()?;
                    apply(*operator, left, right, *span)?
                }
            },
            Exact::Within(value, ends) => {
                let value = self.exact(value)?;
                let range = RBig::from(self.big_value(&ends[0])?)..=self.big_value(&ends[1])?.into();
                truth(range.contains(&value))
            }
            Exact::If(parts) => {
                let chosen = if self.exact(&parts[0])?.is_zero() { 2 } else { 1 };
                self.exact(&parts[chosen])?
            }
            Exact::Fold(fold, loops, body, span) => {
                let operator = fold.parts().1;
                let mut total = (*fold == Fold::Sum).then_some(RBig::ZERO);
                self.each(loops, &mut |this| {
                    let next = this.exact(body)?;
                    total = Some(match total.take() {
                        Some(total) => apply(operator, total, next, *span)?,
                        None => next,
                    });
                    Ok(Flow::Next)
                })?;
                total.ok_or_else(|| no_values(operator, *span))?
            }
        })
    }
}

fn truth(holds: bool) -> RBig {
    u8::from(holds).into()
}

fn apply(operator: Binary, left: RBig, right: RBig, span: Span) -> RunResult<RBig> {
    let whole = |number: RBig| match number.is_int() {
        true => Ok(number.into_parts().0),
        false => Err(Problem::new(
            span,
            format!("`{}` needs a whole number", operator.symbol()),
            format!("this has {number}"),
        )),
    };
    Ok(match operator {
        Binary::Add => left + right,
        Binary::Subtract => left - right,
        Binary::Multiply => left * right,
        Binary::Min => left.min(right),
        Binary::Max => left.max(right),
        Binary::Divide | Binary::Remainder if right.is_zero() => {
            return Err(Problem::new(span, "division by zero", "the divisor is 0").into());
        }
        Binary::Divide => left / right,
        Binary::Remainder => {
            let modulus = whole(right)?;
            let (divisor, inverse, _) = left.denominator().gcd_ext(&(&modulus).unsigned_abs());
            if !divisor.is_one() {
                let message = format!("{} has no inverse modulo {modulus}", left.denominator());
                return Err(Problem::new(span, message, format!("this is {left} % {modulus}")).into());
            }
            counts::apply(operator, left.numerator() * inverse, modulus, span)?.into()
        }
        _ if operator.opposite().is_some() => truth(operator.apply(left.cmp(&right) as i64, 0) == Some(1)),
        _ => {
            let word = |number| {
                i64::try_from(whole(number)?).map_err(|_| overflow(span, "an operand passes 64 bits".into()))
            };
            expressions::apply(operator, word(left)?, word(right)?, span)?.into()
        }
    })
}

pub(super) fn written(number: &RBig, notation: Notation) -> String {
    let Notation::Places(places) = notation else { return number.to_string() };
    let scaled = number.numerator().unsigned_abs() * UBig::from(10u8).pow(places);
    let (mut units, rest) = scaled.div_rem(number.denominator());
    let order = (rest * 2u8).cmp(number.denominator());
    if order.is_gt() || order.is_eq() && &units % 2u8 == 1 {
        units += 1u8;
    }
    let sign = if *number.numerator() < IBig::ZERO && !units.is_zero() { "-" } else { "" };
    let digits = format!("{:0>1$}", units.to_string(), places + 1);
    let (whole, decimals) = digits.split_at(digits.len() - places);
    format!("{sign}{whole}{}{decimals}", if places > 0 { "." } else { "" })
}
