//! The operators on words, and what they mean.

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
}

impl Operator {
    /// `None` on a fault, and for a division that is not allowed.
    #[inline(always)]
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        let unsigned_left = left.cast_unsigned();
        let unsigned_right = right.cast_unsigned();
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
        })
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
        matches!(self, SquareRoot | Gcd | Power | PowerFits)
    }

    pub fn commutes(self) -> bool {
        use Operator::*;
        matches!(self.unchecked(), Add | Multiply | Min | Max | And | Or | Xor | Equal | Unequal)
    }

    /// The right operand that leaves the left as it is.
    pub fn identity(self) -> Option<i64> {
        use Operator::*;
        match self.unchecked() {
            Add | Subtract | Or | Xor | ShiftLeft | ShiftRight | ShiftRightSigned => Some(0),
            Multiply | Divide | DivideUnsigned => Some(1),
            And => Some(-1),
            Min => Some(i64::MAX),
            Max => Some(i64::MIN),
            _ => None,
        }
    }
}
