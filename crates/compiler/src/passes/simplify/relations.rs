//! What bounds alone cannot show: that two values are the same, or that one is at least the other.
//!
//! With these, `d * d` and `max(a, b) - a` are known not to be negative, and so is `a - b` where `a >= b`
//! was tested. A cost of that form cannot improve the score, so the search may stop at the first goal.

use super::Simplifier;
use crate::ir::{Atom, Operator};

/// The factors of one product that are searched for pairs.
const MOST_FACTORS: usize = 8;

impl Simplifier<'_, '_> {
    /// Narrows the bounds of the exact result of an operation by how its operands are related.
    pub(super) fn by_relations(
        &self,
        operator: Operator,
        left: Atom,
        right: Atom,
        (low, high): (i128, i128),
    ) -> (i128, i128) {
        let is_natural = match operator {
            _ if low >= 0 => true,
            Operator::Multiply => self.is_never_negative(left, right),
            Operator::Subtract => self.is_at_least(left, right),
            Operator::Max => self.operation(right) == Some((Operator::Subtract, Atom::Constant(0), left)),
            _ => false,
        };
        if is_natural {
            (low.max(0), high.max(0))
        } else if operator == Operator::Subtract && self.is_at_least(right, left) {
            (low, high.min(0))
        } else {
            (low, high)
        }
    }

    pub(super) fn is_at_least(&self, greater: Atom, less: Atom) -> bool {
        match (greater, less, &self.facts) {
            (Atom::Temp(greater), Atom::Temp(less), Some(facts)) => facts.has_order(greater, less),
            _ => false,
        }
    }

    /// Whether the product is at least 0, once the factors that come in pairs are set aside.
    fn is_never_negative(&self, left: Atom, right: Atom) -> bool {
        let mut unpaired: Vec<Atom> = Vec::new();
        let mut waiting = vec![left, right];
        for _ in 0..2 * MOST_FACTORS {
            let Some(factor) = waiting.pop() else {
                return unpaired.iter().all(|&factor| self.bounds(factor).low >= 0);
            };
            // No integer lies between `n` and `n + 1`, so they never have opposite signs.
            let pairs = |&other: &Atom| {
                factor == other || self.is_neighbour(factor, other) || self.is_neighbour(other, factor)
            };
            if let Some(twin) = unpaired.iter().position(pairs) {
                unpaired.swap_remove(twin);
            } else if let Some((Operator::Multiply, one, other)) = self.operation(factor) {
                waiting.extend([one, other]);
            } else {
                unpaired.push(factor);
            }
        }
        false
    }

    /// Whether `value` is `other` plus or minus 1.
    fn is_neighbour(&self, value: Atom, other: Atom) -> bool {
        let operation = self.operation(value);
        matches!(operation, Some((Operator::Add | Operator::Subtract, base, Atom::Constant(1))) if base == other)
    }

    pub(super) fn learn_order(&mut self, greater: Atom, less: Atom) {
        if let (Atom::Temp(greater), Atom::Temp(less), Some(facts)) = (greater, less, &mut self.facts) {
            facts.order(greater, less);
        }
    }

    /// `result` is the exact result of this operation.
    pub(super) fn learn_operation(&mut self, result: Atom, operator: Operator, left: Atom, right: Atom) {
        use Operator::*;
        let is_left_natural = self.bounds(left).low >= 0;
        let is_right_natural = self.bounds(right).low >= 0;
        let are_natural = is_left_natural && is_right_natural;
        let mut order = |holds: bool, greater, less| {
            if holds {
                self.learn_order(greater, less);
            }
        };
        order(operator == Max || operator == Add && is_right_natural, result, left);
        order(operator == Max || operator == Add && is_left_natural, result, right);
        order(operator == Min || operator == Subtract && is_right_natural, left, result);
        order(operator.divides() && are_natural, left, result);
        order(
            operator == Min || matches!(operator, Remainder | RemainderUnsigned) && is_right_natural,
            right,
            result,
        );
    }
}
