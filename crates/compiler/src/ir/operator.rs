//! The operators on words, and what they mean.

use bestplay_base::modular::inverse;
use bestplay_language::operators::Binary;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// These three wrap round.
    Add,
    Subtract,
    Multiply,
    /// These three fault on overflow.
    CheckedAdd,
    CheckedSubtract,
    CheckedMultiply,
    /// Rounded down. The divisor must not be 0, and the quotient must fit.
    Divide,
    Remainder,
    DivideUnsigned,
    RemainderUnsigned,
    Min,
    Max,
    And,
    Or,
    Xor,
    /// Only the lowest six bits of a distance count.
    ShiftLeft,
    /// Zeros come in.
    ShiftRight,
    ShiftRightSigned,
    /// Of the left operand alone, taken as unsigned.
    CountOnes,
    SquareRoot,
    /// These two give -1 where the result does not fit, and `PowerFits` says whether it does.
    Gcd,
    Power,
    PowerFits,
    Equal,
    Unequal,
    Less,
    AtMost,
    AtMostUnsigned,
    /// Of a remainder, modulo the right operand. It gives 0 where there is none.
    Inverse,
    /// These take and give the bits of doubles.
    FloatAdd,
    FloatMultiply,
    FloatDivide,
    FloatMin,
    FloatMax,
    /// Of the left operand alone. For `FloatOf` that is a whole number.
    FloatAbs,
    FloatOf,
}

/// A double as a word.
pub const fn float(value: f64) -> i64 {
    value.to_bits().cast_signed()
}

impl Operator {
    /// `None` on a fault, and for a division that is not allowed.
    #[inline(always)]
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        let unsigned_left = left.cast_unsigned();
        let unsigned_right = right.cast_unsigned();
        let [one, other] = [unsigned_left, unsigned_right].map(f64::from_bits);
        Some(match self {
            Operator::Add => left.wrapping_add(right),
            Operator::Subtract => left.wrapping_sub(right),
            Operator::Multiply => left.wrapping_mul(right),
            Operator::CheckedAdd => left.checked_add(right)?,
            Operator::CheckedSubtract => left.checked_sub(right)?,
            Operator::CheckedMultiply => left.checked_mul(right)?,
            Operator::Divide => Binary::Divide.apply(left, right)?,
            Operator::Remainder => Binary::Remainder.apply(left, right)?,
            Operator::DivideUnsigned => unsigned_left.checked_div(unsigned_right)?.cast_signed(),
            Operator::RemainderUnsigned => unsigned_left.checked_rem(unsigned_right)?.cast_signed(),
            Operator::Min => left.min(right),
            Operator::Max => left.max(right),
            Operator::And => left & right,
            Operator::Or => left | right,
            Operator::ShiftLeft => left << (right & 63),
            Operator::ShiftRight => (unsigned_left >> (right & 63)).cast_signed(),
            Operator::Xor => left ^ right,
            Operator::ShiftRightSigned => left >> (right & 63),
            Operator::CountOnes => left.count_ones().into(),
            Operator::SquareRoot => unsigned_left.isqrt().cast_signed(),
            Operator::Gcd => Binary::Gcd.apply(left, right).unwrap_or(-1),
            Operator::Power => Binary::Pow.apply(left, right).unwrap_or(-1),
            Operator::PowerFits => Binary::Pow.apply(left, right).is_some().into(),
            Operator::Equal => (left == right).into(),
            Operator::Unequal => (left != right).into(),
            Operator::Less => (left < right).into(),
            Operator::AtMost => (left <= right).into(),
            Operator::AtMostUnsigned => (unsigned_left <= unsigned_right).into(),
            Operator::Inverse if !(0..right).contains(&left) => 0,
            Operator::Inverse => inverse(unsigned_left, unsigned_right).unwrap_or(0).cast_signed(),
            Operator::FloatAdd => float(one + other),
            Operator::FloatMultiply => float(one * other),
            Operator::FloatDivide => float(one / other),
            Operator::FloatMin => float(if one < other { one } else { other }),
            Operator::FloatMax => float(if other < one { one } else { other }),
            Operator::FloatAbs => float(one.abs()),
            Operator::FloatOf => float(left as f64),
        })
    }

    pub fn gives_float(self) -> bool {
        use Operator::*;
        matches!(self, FloatAdd | FloatMultiply | FloatDivide | FloatMin | FloatMax | FloatAbs | FloatOf)
    }

    pub fn is_checked(self) -> bool {
        self.unchecked() != self
    }

    pub fn unchecked(self) -> Operator {
        match self {
            Operator::CheckedAdd => Operator::Add,
            Operator::CheckedSubtract => Operator::Subtract,
            Operator::CheckedMultiply => Operator::Multiply,
            other => other,
        }
    }

    pub fn divides(self) -> bool {
        use Operator::*;
        matches!(self, Divide | Remainder | DivideUnsigned | RemainderUnsigned)
    }

    /// Native code calls the host for it.
    pub fn is_call(self) -> bool {
        use Operator::*;
        matches!(self, SquareRoot | Gcd | Power | PowerFits | Inverse)
    }

    pub fn commutes(self) -> bool {
        use Operator::*;
        matches!(
            self.unchecked(),
            Add | Multiply | Min | Max | And | Or | Xor | Equal | Unequal | FloatAdd | FloatMultiply
        )
    }

    /// The right operand that leaves the left as it is.
    pub fn identity(self) -> Option<i64> {
        use Operator::*;
        match self.unchecked() {
            Add | Subtract | Or | Xor | ShiftLeft | ShiftRight | ShiftRightSigned => Some(0),
            Multiply | Divide | DivideUnsigned => Some(1),
            And => Some(-1),
            FloatAdd => Some(float(0.0)),
            FloatMultiply | FloatDivide => Some(float(1.0)),
            FloatMin => Some(float(f64::INFINITY)),
            Min => Some(i64::MAX),
            Max => Some(i64::MIN),
            _ => None,
        }
    }
}
