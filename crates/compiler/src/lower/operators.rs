//! The operators of the language as operators on words, with the checks that each needs.

use bestplay_language::operators::{Binary, Unary};

use super::Lowering;
use crate::ir::{Atom, Operator};

/// Up to this, a power is written as a product, of which range analysis knows more.
const MOST_FACTORS: i64 = 4;

impl Lowering<'_> {
    #[inline(never)]
    pub(super) fn unary(&mut self, operator: Unary, operand: Atom) -> Atom {
        match operator {
            Unary::Not => self.ir.binary(Operator::Equal, operand, 0),
            Unary::Negate => self.ir.binary(Operator::CheckedSubtract, 0, operand),
            Unary::Abs => {
                let negated = self.ir.binary(Operator::CheckedSubtract, 0, operand);
                self.ir.binary(Operator::Max, operand, negated)
            }
            Unary::Isqrt | Unary::Popcount => {
                self.ir.check(Operator::AtMost, 0, operand);
                let on_words =
                    if operator == Unary::Isqrt { Operator::SquareRoot } else { Operator::CountOnes };
                self.ir.binary(on_words, operand, 0)
            }
        }
    }

    /// `and` and `or` take both operands here.
    #[inline(never)]
    pub(super) fn binary(&mut self, operator: Binary, left: Atom, right: Atom) -> Atom {
        if operator.takes_bit() {
            self.ir.check(Operator::AtMost, 0, right);
            self.ir.check(Operator::AtMost, right, 63);
        }
        let on_words = match operator {
            Binary::ShiftLeft => return self.shift_left(left, right),
            Binary::Pow => return self.power(left, right),
            Binary::Bit => {
                let lowered = self.ir.binary(Operator::ShiftRightSigned, left, right);
                return self.ir.binary(Operator::And, lowered, 1);
            }
            Binary::Gcd => {
                let divisor = self.ir.binary(Operator::Gcd, left, right);
                self.ir.check(Operator::AtMost, 0, divisor);
                return divisor;
            }
            Binary::ShiftRight => Operator::ShiftRightSigned,
            Binary::Xor => Operator::Xor,
            Binary::Greater => return self.ir.binary(Operator::Less, right, left),
            Binary::AtLeast => return self.ir.binary(Operator::AtMost, right, left),
            Binary::Or | Binary::BitOr => Operator::Or,
            Binary::And | Binary::BitAnd => Operator::And,
            Binary::Equal => Operator::Equal,
            Binary::Unequal => Operator::Unequal,
            Binary::Less => Operator::Less,
            Binary::AtMost => Operator::AtMost,
            Binary::Add => Operator::CheckedAdd,
            Binary::Subtract => Operator::CheckedSubtract,
            Binary::Multiply => Operator::CheckedMultiply,
            Binary::Divide => Operator::Divide,
            Binary::Remainder => Operator::Remainder,
            Binary::Min => Operator::Min,
            Binary::Max => Operator::Max,
        };
        if on_words.divides() {
            self.ir.check(Operator::Unequal, right, 0);
        }
        if on_words == Operator::Divide && right.constant().is_none_or(|divisor| divisor == -1) {
            let is_not_least = self.ir.binary(Operator::Unequal, left, i64::MIN);
            let is_not_negation = self.ir.binary(Operator::Unequal, right, -1);
            self.ir.check(Operator::Or, is_not_least, is_not_negation);
        }
        self.ir.binary(on_words, left, right)
    }

    /// As a product, whose check the ranges can drop. It has two steps, since 2^63 is no factor.
    fn shift_left(&mut self, value: Atom, distance: Atom) -> Atom {
        let first = self.ir.binary(Operator::Min, distance, 62);
        let rest = self.ir.binary(Operator::Subtract, distance, first);
        let mut product = value;
        for step in [first, rest] {
            let factor = self.ir.binary(Operator::ShiftLeft, 1, step);
            product = self.ir.binary(Operator::CheckedMultiply, product, factor);
        }
        product
    }

    fn power(&mut self, base: Atom, exponent: Atom) -> Atom {
        if let Atom::Constant(factors @ 0..=MOST_FACTORS) = exponent {
            let mut product = Atom::Constant(1);
            for _ in 0..factors {
                product = self.ir.binary(Operator::CheckedMultiply, product, base);
            }
            return product;
        }
        if base == Atom::Constant(2) {
            return self.binary(Binary::ShiftLeft, Atom::Constant(1), exponent);
        }
        let fits = self.ir.binary(Operator::PowerFits, base, exponent);
        self.ir.check(Operator::Unequal, fits, 0);
        let power = self.ir.binary(Operator::Power, base, exponent);
        // This changes no value, but shows that only a negative base has a negative power.
        let is_negative = self.ir.binary(Operator::Less, base, 0);
        let least = self.ir.select(is_negative, i64::MIN, 0);
        self.ir.binary(Operator::Max, power, least)
    }
}
