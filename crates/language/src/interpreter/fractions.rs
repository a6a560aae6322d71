//! The value of a hole that has a format, or that reads the value of a game with chance.

use bestplay_text::abridged;
use dashu_int::ops::{ExtendedGcd, UnsignedAbs};
use dashu_ratio::RBig;

use super::expressions::{no_values, overflow, too_early};
use super::intervals::Interval;
use super::{Flow, Machine, RunError, RunResult, counts, expressions};
use crate::operators::{Binary, Fold, Unary};
use crate::program::{Exact, Notation};
use crate::source::{Problem, Span};

impl Machine<'_> {
    pub(super) fn write_number(
        &mut self,
        number: &Exact,
        notation: Notation,
        out: &mut String,
    ) -> RunResult<()> {
        let value = self.exact(number)?;
        let text = value.written(notation).ok_or_else(|| self.unsettled())?;
        *out += &text;
        if let Some(places) = self.program.answer.within
            && !matches!(notation, Notation::Fraction)
            && self.facts.is_some()
        {
            self.tolerated = Some((text, value.tolerated(places).ok_or_else(|| self.unsettled())?));
        }
        Ok(())
    }

    pub(super) fn holds_exactly(&mut self, test: &Exact) -> RunResult<bool> {
        Ok(!self.exact(test)?.has_zero())
    }

    /// The bounds of the game's value are too far apart. Whoever has asked looks at `is_unsettled`, and works out more digits.
    fn unsettled(&mut self) -> RunError {
        self.is_unsettled = true;
        Problem::new(
            self.program.scores[0].span,
            "a defect in bestplay: a digit is not settled",
            "of this value",
        )
        .into()
    }

    fn exact(&mut self, number: &Exact) -> RunResult<Interval> {
        Ok(match number {
            Exact::Whole(whole) => self.big_value(whole)?.into(),
            Exact::Mean(span) => {
                let mean = self
                    .facts
                    .and_then(|(facts, _)| facts.best.mean.as_ref())
                    .ok_or_else(|| too_early(*span))?;
                mean.stand_in
                    .clone()
                    .map_or(Interval { low: mean.low.clone(), high: mean.high.clone() }, Interval::from)
            }
            Exact::Unary(Unary::Not, operand) => truth(!self.holds_exactly(operand)?),
            Exact::Unary(Unary::Abs, operand) => self.exact(operand)?.abs(),
            Exact::Unary(_, operand) => self.exact(operand)?.negated(),
            Exact::Binary(Binary::And, parts, _) => {
                truth(self.holds_exactly(&parts[0])? && self.holds_exactly(&parts[1])?)
            }
            Exact::Binary(Binary::Or, parts, _) => {
                truth(self.holds_exactly(&parts[0])? || self.holds_exactly(&parts[1])?)
            }
            Exact::Binary(operator, parts, span) => {
                let operands = [self.exact(&parts[0])?, self.exact(&parts[1])?];
                self.budget.check()?;
                self.apply_exactly(*operator, operands, *span)?
            }
            Exact::Within(value, ends) => {
                let value = self.exact(value)?;
                let [low, high] = [self.big_value(&ends[0])?, self.big_value(&ends[1])?].map(Interval::from);
                let sides = value
                    .compared(&low, |order| order.is_ge())
                    .zip(value.compared(&high, |order| order.is_le()));
                truth(sides.ok_or_else(|| self.unsettled())? == (true, true))
            }
            Exact::If(parts) => {
                let chosen = if self.holds_exactly(&parts[0])? { 1 } else { 2 };
                self.exact(&parts[chosen])?
            }
            Exact::Fold(fold, loops, body, span) => {
                let operator = fold.parts().1;
                let mut total = (*fold == Fold::Sum).then(|| Interval::from(0));
                self.each(loops, &mut |this| {
                    let next = this.exact(body)?;
                    total = Some(match total.take() {
                        Some(total) => this.apply_exactly(operator, [total, next], *span)?,
                        None => next,
                    });
                    Ok(Flow::Next)
                })?;
                total.ok_or_else(|| no_values(operator, *span))?
            }
        })
    }

    fn apply_exactly(
        &mut self,
        operator: Binary,
        [left, right]: [Interval; 2],
        span: Span,
    ) -> RunResult<Interval> {
        Ok(match operator {
            Binary::Add => left.with(&right, |left, right| left + right),
            Binary::Subtract => left.with(&right, |left, right| left - right),
            Binary::Multiply => left.with(&right, |left, right| left * right),
            Binary::Min => left.with(&right, |left, right| left.min(right).clone()),
            Binary::Max => left.with(&right, |left, right| left.max(right).clone()),
            Binary::Divide if !right.has_zero() => left.with(&right, |left, right| left / right),
            _ if operator.opposite().is_some() => {
                let holds = left.compared(&right, |order| operator.apply(order as i64, 0) == Some(1));
                truth(holds.ok_or_else(|| self.unsettled())?)
            }
            _ => {
                let (left, right) = left.only().zip(right.only()).ok_or_else(|| self.unsettled())?;
                on_fractions(operator, left, right, span)?.into()
            }
        })
    }
}

fn truth(holds: bool) -> Interval {
    u8::from(holds).into()
}

/// For the operators that need their operands exactly.
fn on_fractions(operator: Binary, left: RBig, right: RBig, span: Span) -> RunResult<RBig> {
    let whole = |number: RBig| match number.is_int() {
        true => Ok(number.into_parts().0),
        false => Err(Problem::new(
            span,
            format!("`{}` needs a whole number", operator.symbol()),
            format!("this has {number}"),
        )),
    };
    Ok(match operator {
        Binary::Divide | Binary::Remainder if right.is_zero() => {
            return Err(Problem::new(span, "division by zero", "the divisor is 0").into());
        }
        Binary::Remainder => {
            let modulus = whole(right)?;
            let (divisor, inverse, _) = left.denominator().gcd_ext(&(&modulus).unsigned_abs());
            if !divisor.is_one() {
                let message = format!("{} has no inverse modulo {modulus}", abridged(left.denominator()));
                return Err(Problem::new(span, message, "that is the denominator of this fraction").into());
            }
            counts::apply(operator, left.numerator() * inverse, modulus, span)?.into()
        }
        _ => {
            let word = |number| {
                i64::try_from(whole(number)?).map_err(|_| overflow(span, "an operand passes 64 bits".into()))
            };
            expressions::apply(operator, word(left)?, word(right)?, span)?.into()
        }
    })
}
