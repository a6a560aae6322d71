//! Sets that are kept as bits. Where a test has shown that `seen` lacks bit `j`, `seen + (1 << j)` is `seen | 1 << j`.
//!
//! As a sum it would seem to leave its range, and would be taken for a counter with a stage for each set.

use super::Simplifier;
use crate::ir::{Atom, Bounds, Expr, Operator};

impl Simplifier<'_, '_> {
    /// The operator on bits that gives the same here, if there is one. A constant is left alone, as in `x += 1` for an even `x`.
    pub(super) fn on_bits(&self, operator: Operator, left: Atom, right: Atom) -> Option<Operator> {
        left.temp().and(right.temp())?;
        match operator.unchecked() {
            Operator::Add | Operator::Xor
                if self.has(left, right).or(self.has(right, left)) == Some(false) =>
            {
                Some(Operator::Or)
            }
            Operator::Subtract if self.has(left, right) == Some(true) => Some(Operator::Xor),
            _ => None,
        }
    }

    /// Whether `set` has all bits of `part`, or else none of them, if tests have shown either.
    fn has(&self, set: Atom, part: Atom) -> Option<bool> {
        let result = |operator, left, right| self.find(Expr::Binary(operator, left, right), 0);
        let bit = match self.operation(part) {
            Some((Operator::ShiftLeft, Atom::Constant(1), bit)) => Some(bit),
            _ => None,
        };
        if let Some(common) = result(Operator::And, set, part).or(result(Operator::And, part, set)) {
            let bounds = self.bounds(common);
            if bounds == Bounds::of(0) {
                return Some(false);
            }
            let is_whole = self.bounds(part).low >= 0 && self.is_at_least(common, part);
            if is_whole || bit.is_some() && bounds.low > 0 {
                return Some(true);
            }
        }
        let lowered =
            result(Operator::ShiftRightSigned, set, bit?).or(result(Operator::DivideUnsigned, set, part))?;
        let lowest = result(Operator::And, lowered, 1.into()).or(result(
            Operator::RemainderUnsigned,
            lowered,
            2.into(),
        ))?;
        self.bounds(lowest).single().map(|lowest| lowest == 1)
    }
}
