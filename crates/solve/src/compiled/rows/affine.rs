//! Operators on affine values, `base + step * index`. Such a value never overflows at the indexes that it is used for.

use bestplay_compiler::ir::{Bounds, Operator};

use super::symbols::Symbol;
use super::trace::{Number, Trace};

#[derive(Clone, Copy)]
struct Affine {
    base: Number,
    step: i32,
}

/// The result as an affine value, and the index up to which that is right, from `first` on. It may lie past `last`.
/// `None` if the result is not affine.
///
/// For `min(x, 5)` on 0..9 this gives `x` and 4. The caller asks again for 5..9, and gets 5.
pub(super) fn apply_affine(
    operator: Operator,
    [left, right]: [Symbol; 2],
    [first, last]: [Number; 2],
    trace: &mut Trace,
) -> Option<(Symbol, Number)> {
    use Operator::*;
    let one = Affine::of(left)?;
    let other = Affine::of(right)?;
    let whole = |affine: Affine, trace: &mut Trace| {
        let fits = affine.fits_at(first, trace) && affine.fits_at(last, trace);
        fits.then_some((Symbol::Affine { base: affine.base, step: affine.step }, last))
    };
    let (holds, end) = match operator.unchecked() {
        Add => return whole(one.combined(CheckedAdd, other, trace)?, trace),
        Subtract => return whole(one.combined(CheckedSubtract, other, trace)?, trace),
        Multiply if other.step == 0 => return whole(one.times(other.base, trace)?, trace),
        Multiply if one.step == 0 => return whole(other.times(one.base, trace)?, trace),
        Less | Min | Max => one.combined(CheckedSubtract, other, trace)?.stays_negative(first, trace),
        AtMost => {
            let (is_less, end) = other.combined(CheckedSubtract, one, trace)?.stays_negative(first, trace);
            (!is_less, end)
        }
        Equal | Unequal => one.combined(CheckedSubtract, other, trace)?.stays_zero(first, trace)?,
        _ => return None,
    };
    let value = match (operator, holds) {
        (Min, true) | (Max, false) => left,
        (Min, false) | (Max, true) => right,
        _ => Symbol::fixed((holds != (operator == Unequal)).into()),
    };
    Some((value, end))
}

/// It lies past any row.
const NO_END: Number = Number::fixed(i64::MAX);
const ZERO: Number = Number::fixed(0);

impl Affine {
    fn of(symbol: Symbol) -> Option<Affine> {
        if let Symbol::Affine { base, step } = symbol { Some(Affine { base, step }) } else { None }
    }

    fn fits_at(self, index: Number, trace: &mut Trace) -> bool {
        let (low, high) = trace.bounds(self.base).ends();
        let most_rise = i128::from(self.step.unsigned_abs()) * i128::from(trace.bounds(index).high);
        if Bounds::fitted(low - most_rise, high + most_rise).1 {
            return true;
        }
        let rise = trace.checked(Operator::CheckedMultiply, index, Number::fixed(self.step.into()));
        rise.and_then(|rise| trace.checked(Operator::CheckedAdd, self.base, rise)).is_some()
    }

    /// The sum or the difference.
    #[inline(always)]
    fn combined(self, operator: Operator, other: Affine, trace: &mut Trace) -> Option<Affine> {
        let step = operator.apply(self.step.into(), other.step.into())?.try_into().ok()?;
        Some(Affine { base: trace.checked(operator, self.base, other.base)?, step })
    }

    fn times(self, factor: Number, trace: &mut Trace) -> Option<Affine> {
        let factor = trace.pin(factor);
        let step = self.step.checked_mul(factor.try_into().ok()?)?;
        Some(Affine {
            base: trace.checked(Operator::CheckedMultiply, self.base, Number::fixed(factor))?,
            step,
        })
    }

    /// Whether it is negative at `first`, and the index up to which the answer is the same.
    fn stays_negative(self, first: Number, trace: &mut Trace) -> (bool, Number) {
        if self.step == 0 {
            return (trace.is_less(self.base, ZERO), NO_END);
        }
        // One that rises is negative up to `end`, and one that falls is negative after it.
        let rises = self.step > 0;
        let room =
            if rises { trace.binary(Operator::Subtract, Number::fixed(-1), self.base) } else { self.base };
        let end = self.in_steps(Operator::Divide, room, trace);
        if trace.is_less(end, first) { (!rises, NO_END) } else { (rises, end) }
    }

    /// Whether it is 0 at `first`, and the index up to which the answer is the same.
    fn stays_zero(self, first: Number, trace: &mut Trace) -> Option<(bool, Number)> {
        if self.step == 0 {
            return Some((!trace.holds(self.base), NO_END));
        }
        let room = if self.step > 0 {
            trace.checked(Operator::CheckedSubtract, ZERO, self.base)?
        } else {
            self.base
        };
        let rest = self.in_steps(Operator::Remainder, room, trace);
        let root = self.in_steps(Operator::Divide, room, trace);
        Some(if trace.holds(rest) || trace.is_less(root, first) {
            (false, NO_END)
        } else if trace.is_less(first, root) {
            (false, trace.binary(Operator::Subtract, root, Number::fixed(1)))
        } else {
            (true, first)
        })
    }

    /// Divides by the length of a step, which is mostly 1.
    #[inline(always)]
    fn in_steps(self, operator: Operator, number: Number, trace: &mut Trace) -> Number {
        match (self.step.unsigned_abs(), operator) {
            (1, Operator::Divide) => number,
            (1, _) => ZERO,
            (length, _) => trace.binary(operator, number, Number::fixed(length.into())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_that_of_each_index() {
        use Operator::*;
        let bases = [i64::MIN, i64::MIN + 9, -7, -6, -1, 0, 1, 4, 12, i64::MAX - 9, i64::MAX];
        let steps = [i32::MIN, -3, -2, -1, 0, 0, 1, 1, 2, i32::MAX];
        let mut random = fastrand::Rng::with_seed(3);
        let mut splits = 0;
        for operator in [Add, CheckedSubtract, Multiply, Min, Max, Less, AtMost, Equal, Unequal] {
            for _ in 0..20_000 {
                let operands =
                    [(); 2].map(|()| (random.choice(bases).unwrap(), random.choice(steps).unwrap()));
                let [first, last] = [random.i64(0..4), random.i64(4..12)];
                let at = |(base, step): (i64, i32), index| {
                    i64::try_from(i128::from(base) + i128::from(step) * index)
                };
                if operands.iter().any(|&it| at(it, first.into()).is_err() || at(it, last.into()).is_err()) {
                    continue;
                }
                let trace = &mut Trace::new(&[]);
                let symbols = operands.map(|(base, step)| {
                    let base =
                        if random.bool() { Number::fixed(base) } else { trace.term(base, Bounds::ANY) };
                    Symbol::Affine { base, step }
                });
                let Some((result, end)) =
                    apply_affine(operator, symbols, [first, last].map(Number::fixed), trace)
                else {
                    continue;
                };
                let Affine { base, step } = Affine::of(result).unwrap();
                let end = trace.terms.value(end);
                assert!(end >= first);
                splits += usize::from(end < last);
                for index in (first..=end.min(last)).map(i128::from) {
                    let [left, right] = operands.map(|operand| at(operand, index).unwrap());
                    let found = at((trace.terms.value(base), step), index).ok();
                    assert_eq!(found, operator.apply(left, right), "{operator:?}");
                }
            }
        }
        assert!(splits > 1000);
    }
}
