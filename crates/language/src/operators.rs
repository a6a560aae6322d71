//! The operators, and what they mean. Booleans are 0 and 1, and characters are their codes.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Not,
    Negate,
    Abs,
    Isqrt,
    Popcount,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    BitOr,
    BitAnd,
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
    Gcd,
    Pow,
    Xor,
    Bit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    All,
    Any,
    Count,
    Sum,
    Min,
    Max,
}

impl Unary {
    /// `None` on overflow, and where the operand must not be negative.
    pub fn apply(self, value: i64) -> Option<i64> {
        match self {
            Unary::Not => Some(value ^ 1),
            Unary::Negate => value.checked_neg(),
            Unary::Abs => value.checked_abs(),
            Unary::Isqrt => value.checked_isqrt(),
            Unary::Popcount => (value >= 0).then(|| value.count_ones().into()),
        }
    }
}

impl Binary {
    /// Those that are written between their operands.
    pub const WRITTEN: [Binary; 17] = {
        use Binary::*;
        [
            Or, And, Equal, Unequal, Less, AtMost, Greater, AtLeast, Add, Subtract, Multiply, Divide,
            Remainder, BitOr, BitAnd, ShiftLeft, ShiftRight,
        ]
    };

    /// Or the name of its function.
    pub fn symbol(self) -> &'static str {
        const SYMBOLS: [&str; 23] = [
            "or", "and", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%", "|", "&", "<<", ">>",
            "min", "max", "gcd", "pow", "xor", "bit",
        ];
        SYMBOLS[self as usize]
    }

    /// Whether its right operand is the number of a bit.
    pub fn takes_bit(self) -> bool {
        matches!(self, Binary::ShiftLeft | Binary::ShiftRight | Binary::Bit)
    }

    /// `None` on overflow, on division by zero, and for a right operand that is out of range.
    #[inline]
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        // Rust rounds towards zero, which is one too high where the signs differ and something is left.
        let is_rounded_up = || left.wrapping_rem(right) != 0 && (left < 0) != (right < 0);
        Some(match self {
            Binary::Or | Binary::BitOr => left | right,
            Binary::And | Binary::BitAnd => left & right,
            Binary::Equal => (left == right).into(),
            Binary::Unequal => (left != right).into(),
            Binary::Less => (left < right).into(),
            Binary::AtMost => (left <= right).into(),
            Binary::Greater => (left > right).into(),
            Binary::AtLeast => (left >= right).into(),
            Binary::Add => left.checked_add(right)?,
            Binary::Subtract => left.checked_sub(right)?,
            Binary::Multiply => left.checked_mul(right)?,
            Binary::Divide => left.checked_div(right)? - i64::from(is_rounded_up()),
            Binary::Remainder if right == 0 => return None,
            Binary::Remainder => left.wrapping_rem(right) + if is_rounded_up() { right } else { 0 },
            Binary::Min => left.min(right),
            Binary::Max => left.max(right),
            Binary::Xor => left ^ right,
            Binary::ShiftLeft | Binary::ShiftRight | Binary::Bit if !(0..64).contains(&right) => return None,
            Binary::ShiftLeft => (i128::from(left) << right).try_into().ok()?,
            Binary::ShiftRight => left >> right,
            Binary::Bit => left >> right & 1,
            Binary::Gcd => gcd(left.unsigned_abs(), right.unsigned_abs()).try_into().ok()?,
            Binary::Pow => power(left, right)?,
        })
    }

    /// For a comparison, the one that holds exactly when it does not.
    pub fn opposite(self) -> Option<Binary> {
        Some(match self {
            Binary::Equal => Binary::Unequal,
            Binary::Unequal => Binary::Equal,
            Binary::Less => Binary::AtLeast,
            Binary::AtLeast => Binary::Less,
            Binary::Greater => Binary::AtMost,
            Binary::AtMost => Binary::Greater,
            _ => return None,
        })
    }
}

impl Fold {
    pub fn named(name: &str) -> Option<Fold> {
        let names = [
            ("all", Fold::All),
            ("any", Fold::Any),
            ("count", Fold::Count),
            ("sum", Fold::Sum),
            ("min", Fold::Min),
            ("max", Fold::Max),
        ];
        names.into_iter().find(|(known, _)| *known == name).map(|(_, fold)| fold)
    }

    /// The value before the first round, and the operator that takes in each round's.
    pub fn parts(self) -> (i64, Binary) {
        match self {
            Fold::All => (1, Binary::And),
            Fold::Any => (0, Binary::Or),
            Fold::Count | Fold::Sum => (0, Binary::Add),
            Fold::Min => (i64::MAX, Binary::Min),
            Fold::Max => (i64::MIN, Binary::Max),
        }
    }
}

fn gcd(mut one: u64, mut other: u64) -> u64 {
    while other != 0 {
        (one, other) = (other, one % other);
    }
    one
}

fn power(base: i64, exponent: i64) -> Option<i64> {
    // Past 64, only 0, 1 and -1 have a power that fits, and it depends on the parity alone.
    let exponent = if exponent > 64 { 64 + exponent % 2 } else { exponent };
    base.checked_pow(exponent.try_into().ok()?)
}
