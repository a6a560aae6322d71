//! Operators on affine values, `base + step * index`. Such a value never overflows at the indexes that it is used for.

use std::ops::RangeInclusive;

use bestplay_compiler::ir::Operator;

use crate::rows::Value;

#[derive(Clone, Copy)]
struct Affine {
    base: i64,
    step: i32,
}

/// The result as an affine value, and the last of `indexes` up to which that is right. `None` if it is not affine.
///
/// For `min(x, 5)` on 0..9 this gives `x` and 4. The caller asks again for 5..9, and gets 5.
pub(super) fn apply_affine(
    operator: Operator,
    left: Value,
    right: Value,
    indexes: RangeInclusive<i64>,
) -> Option<(Value, i64)> {
    let one = Affine::of(left)?;
    let other = Affine::of(right)?;
    let (first, last) = indexes.into_inner();
    let whole = |affine: Affine| {
        affine.at(first).and(affine.at(last))?;
        Some((Value::Affine { base: affine.base, step: affine.step }, last))
    };
    let (holds, length) = match operator.unchecked() {
        Operator::Add => return whole(one.plus(other)?),
        Operator::Subtract => return whole(one.minus(other)?),
        Operator::Multiply if other.step == 0 => return whole(one.times(other.base)?),
        Operator::Multiply if one.step == 0 => return whole(other.times(one.base)?),
        Operator::Less | Operator::Min | Operator::Max => one.minus(other)?.stays_negative(first)?,
        Operator::AtMost => {
            other.minus(one)?.stays_negative(first).map(|(is_less, length)| (!is_less, length))?
        }
        Operator::Equal | Operator::Unequal => one.minus(other)?.stays_zero(first)?,
        _ => return None,
    };
    let value = match (operator, holds) {
        (Operator::Min, true) | (Operator::Max, false) => left,
        (Operator::Min, false) | (Operator::Max, true) => right,
        _ => Value::same((holds != (operator == Operator::Unequal)).into()),
    };
    Some((value, first + (length - 1).min(last.abs_diff(first)) as i64))
}

/// More indexes than any row has.
const ALWAYS: u64 = u64::MAX;

impl Affine {
    fn of(value: Value) -> Option<Affine> {
        if let Value::Affine { base, step } = value { Some(Affine { base, step }) } else { None }
    }

    fn at(self, index: i64) -> Option<i64> {
        self.base.checked_add(index.checked_mul(self.step.into())?)
    }

    fn plus(self, other: Affine) -> Option<Affine> {
        Some(Affine { base: self.base.checked_add(other.base)?, step: self.step.checked_add(other.step)? })
    }

    fn minus(self, other: Affine) -> Option<Affine> {
        Some(Affine { base: self.base.checked_sub(other.base)?, step: self.step.checked_sub(other.step)? })
    }

    fn times(self, factor: i64) -> Option<Affine> {
        Some(Affine {
            base: self.base.checked_mul(factor)?,
            step: self.step.checked_mul(factor.try_into().ok()?)?,
        })
    }

    /// Whether it is negative at `first`, and for how many indexes from there the answer is the same.
    fn stays_negative(self, first: i64) -> Option<(bool, u64)> {
        let value = self.at(first)?;
        let slope = u64::from(self.step.unsigned_abs());
        Some(match (value < 0, self.step.signum()) {
            (true, 1) => (true, value.unsigned_abs().div_ceil(slope)),
            (false, -1) => (false, value.unsigned_abs() / slope + 1),
            (is_negative, _) => (is_negative, ALWAYS),
        })
    }

    /// Whether it is 0 at `first`, and for how many indexes from there the answer is the same.
    fn stays_zero(self, first: i64) -> Option<(bool, u64)> {
        let value = self.at(first)?;
        let slope = u64::from(self.step.unsigned_abs());
        let nears_zero = value.signum() == -i64::from(self.step.signum());
        Some(match value {
            _ if slope == 0 => (value == 0, ALWAYS),
            0 => (true, 1),
            _ if nears_zero && value.unsigned_abs().is_multiple_of(slope) => {
                (false, value.unsigned_abs() / slope)
            }
            _ => (false, ALWAYS),
        })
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
                let operands = [(); 2].map(|()| Affine {
                    base: random.choice(bases).unwrap(),
                    step: random.choice(steps).unwrap(),
                });
                let indexes = random.i64(0..4)..=random.i64(4..12);
                if indexes.clone().any(|index| operands.iter().any(|affine| affine.at(index).is_none())) {
                    continue;
                }
                let [left, right] = operands.map(|Affine { base, step }| Value::Affine { base, step });
                let Some((value, last)) = apply_affine(operator, left, right, indexes.clone()) else {
                    continue;
                };
                assert!(indexes.contains(&last));
                splits += usize::from(last < *indexes.end());
                for index in *indexes.start()..=last {
                    let [left, right] = operands.map(|affine| affine.at(index).unwrap());
                    assert_eq!(
                        Affine::of(value).unwrap().at(index),
                        operator.apply(left, right),
                        "{operator:?}"
                    );
                }
            }
        }
        assert!(splits > 1000);
    }
}
