//! What is known of a number while a move runs on intervals.

use bestplay_language::operators::Binary;

use crate::ir::{Bounds, Operator};

/// Besides its range, it may be tied to `used`: one resource as it was before the move, with the sign that makes less better.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub(super) bounds: Bounds,
    /// It is at least `used` plus this.
    pub(super) rising: Option<i64>,
    /// It is at most this, less `used`.
    pub(super) falling: Option<i64>,
}

impl From<Bounds> for Value {
    fn from(bounds: Bounds) -> Value {
        Value { bounds, rising: None, falling: None }
    }
}

impl From<i64> for Value {
    fn from(value: i64) -> Value {
        Bounds::of(value).into()
    }
}

impl Value {
    pub(super) const ANY: Value = Value { bounds: Bounds::ANY, rising: None, falling: None };

    pub(super) fn single(self) -> Option<i64> {
        self.bounds.single()
    }

    pub(super) fn join(self, other: Value) -> Value {
        Value {
            bounds: self.bounds.join(other.bounds),
            rising: both(self.rising, other.rising, i64::min),
            falling: both(self.falling, other.falling, i64::max),
        }
    }

    pub(super) fn negated(self) -> Value {
        Value {
            bounds: Bounds::of_result(Operator::CheckedSubtract, Bounds::of(0), self.bounds),
            rising: self.falling.and_then(i64::checked_neg),
            falling: self.rising.and_then(i64::checked_neg),
        }
    }

    pub(super) fn apply(self, operator: Binary, other: Value) -> Value {
        let exact = self.single().zip(other.single()).and_then(|(left, right)| operator.apply(left, right));
        let bounds = exact.map_or_else(|| bounds_of(operator, self.bounds, other.bounds), Bounds::of);
        let (rising, falling) = match operator {
            Binary::Add => {
                let rising = |one: Value, other: Value| one.rising?.checked_add(other.bounds.low);
                let falling = |one: Value, other: Value| one.falling?.checked_add(other.bounds.high);
                (
                    either(rising(self, other), rising(other, self), i64::max),
                    either(falling(self, other), falling(other, self), i64::min),
                )
            }
            // The opposite of the least number does not fit, though the difference may.
            Binary::Subtract if other.bounds.low > i64::MIN => {
                let sum = self.apply(Binary::Add, other.negated());
                (sum.rising, sum.falling)
            }
            Binary::Max => {
                (either(self.rising, other.rising, i64::max), both(self.falling, other.falling, i64::max))
            }
            Binary::Min => {
                (both(self.rising, other.rising, i64::min), either(self.falling, other.falling, i64::min))
            }
            _ => (None, None),
        };
        Value { bounds, rising, falling }
    }
}

fn bounds_of(operator: Binary, left: Bounds, right: Bounds) -> Bounds {
    let truth = |bounds: Bounds| bounds.meet(Bounds::TRUTH).unwrap_or(Bounds::TRUTH);
    let on_words = match operator {
        Binary::And => return Bounds::of_result(Operator::Min, truth(left), truth(right)),
        Binary::Or => return Bounds::of_result(Operator::Max, truth(left), truth(right)),
        Binary::Greater => return Bounds::of_result(Operator::Less, right, left),
        Binary::AtLeast => return Bounds::of_result(Operator::AtMost, right, left),
        Binary::Add => Operator::CheckedAdd,
        Binary::Subtract => Operator::CheckedSubtract,
        Binary::Multiply => Operator::CheckedMultiply,
        Binary::Min => Operator::Min,
        Binary::Max => Operator::Max,
        Binary::Equal => Operator::Equal,
        Binary::Unequal => Operator::Unequal,
        Binary::Less => Operator::Less,
        Binary::AtMost => Operator::AtMost,
        _ => return Bounds::ANY,
    };
    Bounds::of_result(on_words, left, right)
}

fn both(one: Option<i64>, other: Option<i64>, choose: fn(i64, i64) -> i64) -> Option<i64> {
    Some(choose(one?, other?))
}

fn either(one: Option<i64>, other: Option<i64>, choose: fn(i64, i64) -> i64) -> Option<i64> {
    both(one, other, choose).or(one).or(other)
}
