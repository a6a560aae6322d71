//! Operators on values that are known by their bounds.

use super::facts::Known;
use super::{Definition, Simplifier};
use crate::ir::{Atom, Bounds, Expr, Op, Operator};

impl Simplifier<'_, '_> {
    /// The operands are new atoms.
    pub(super) fn value(&mut self, expr: Expr) -> Atom {
        let with_bounds =
            |bounds| Definition { expr: Some(expr), known: Known::within(bounds), is_exact: false };
        match expr {
            Expr::Get(register) => self.get(register),
            Expr::Binary(operator, left, right) => self.binary(operator, left, right),
            Expr::Select(test, then, otherwise) => self.select(test, then, otherwise),
            Expr::Load(memory, offset) => self.load(memory, offset),
            Expr::Codes { array, count, .. } => {
                let bounds = self.ir.arrays[array].code_bounds(count);
                self.shared(with_bounds(bounds), self.array_fact(array).version)
            }
            Expr::IsListed(array, value) if self.is_within_type(array, value) => Atom::Constant(1),
            Expr::IsListed(..) => self.shared(with_bounds(Bounds::TRUTH), 0),
        }
    }

    /// Writes the operation, unless its bounds settle it or a temp in scope holds its value.
    pub(super) fn shared(&mut self, definition: Definition, version: usize) -> Atom {
        let bounds = definition.known.bounds;
        let may_fault = matches!(definition.expr, Some(Expr::Binary(operator, ..)) if operator.is_checked());
        if !may_fault && let Some(value) = bounds.single() {
            return value.into();
        }
        let Some(expr) = definition.expr else { return Atom::Temp(self.define(definition)) };
        if let Some(same) = self.find(expr, version) {
            self.narrow(same, bounds.low.into(), bounds.high.into());
            return same;
        }
        let temp = self.define(definition);
        self.available.insert((expr, version), temp);
        Atom::Temp(temp)
    }

    pub(super) fn find(&self, expr: Expr, version: usize) -> Option<Atom> {
        let temp = *self.available.get(&(expr, version))?;
        self.visible.binary_search(&temp).is_ok().then_some(Atom::Temp(temp))
    }

    fn select(&mut self, test: Atom, then: Atom, otherwise: Atom) -> Atom {
        let bounds = self.bounds(test);
        if test == Atom::Constant(0) {
            return otherwise;
        }
        if !bounds.covers(Bounds::of(0)) || then == otherwise {
            return then;
        }
        match (then, otherwise) {
            (Atom::Constant(1), Atom::Constant(0)) if bounds == Bounds::TRUTH => return test,
            (Atom::Constant(0), Atom::Constant(1)) => return self.binary(Operator::Equal, test, then),
            _ => {}
        }
        if let Some((Operator::Equal, inner, Atom::Constant(0))) = self.operation(test)
            && self.operation(inner).is_none_or(|(operator, ..)| operator != Operator::Equal)
        {
            return self.select(inner, otherwise, then);
        }
        let known = self.known(then).join(self.known(otherwise));
        self.shared(Definition { expr: Some(Expr::Select(test, then, otherwise)), known, is_exact: false }, 0)
    }

    fn binary(&mut self, mut operator: Operator, mut left: Atom, mut right: Atom) -> Atom {
        if operator.commutes() && left.constant().is_some() {
            std::mem::swap(&mut left, &mut right);
        }
        if let (Atom::Constant(left), Atom::Constant(right)) = (left, right) {
            return operator.apply(left, right).map_or_else(|| self.fault(), Atom::Constant);
        }
        if let Some(simpler) = self.without_operation(operator, left, right) {
            return simpler;
        }
        operator = self.on_bits(operator, left, right).unwrap_or(operator);
        let left_bounds = self.bounds(left);
        let right_bounds = self.bounds(right);
        let exact = Bounds::of_exact_result(operator, left_bounds, right_bounds);
        let (low, high) = self.by_relations(operator.unchecked(), left, right, exact);
        let (bounds, fits) = Bounds::fitted(low, high);
        let is_exact = fits || operator.is_checked();
        let are_natural = left_bounds.low >= 0 && right_bounds.low >= 0;
        operator = match operator {
            Operator::Divide if are_natural => Operator::DivideUnsigned,
            Operator::Remainder if are_natural => Operator::RemainderUnsigned,
            _ if fits => operator.unchecked(),
            _ => operator,
        };
        let mut known = Known::NOTHING;
        if is_exact {
            known = Known { bounds, shift: self.shift(operator.unchecked(), left, right), type_of: None };
        }
        let result =
            self.shared(Definition { expr: Some(Expr::Binary(operator, left, right)), known, is_exact }, 0);
        if is_exact {
            self.learn_operation(result, operator.unchecked(), left, right);
        }
        result
    }

    fn fault(&mut self) -> Atom {
        self.ir.push(Op::Check(Atom::Constant(0)));
        self.facts = None;
        Atom::Constant(0)
    }

    /// The result, if it is one of the operands or the opposite of a comparison.
    fn without_operation(&mut self, operator: Operator, left: Atom, right: Atom) -> Option<Atom> {
        let one = self.bounds(left);
        let other = self.bounds(right);
        let is_truth = one == Bounds::TRUTH;
        match (operator, right.constant()) {
            (_, Some(value)) if operator.identity() == Some(value) => Some(left),
            (Operator::And | Operator::Equal, Some(1)) | (Operator::Unequal, Some(0)) if is_truth => {
                Some(left)
            }
            (Operator::Subtract | Operator::CheckedSubtract, _) if left == right => Some(Atom::Constant(0)),
            // So `at += to - at` is `at = to`.
            (Operator::Add | Operator::CheckedAdd, None) => match self.operation(right) {
                Some((Operator::Subtract, sum, less)) if less == left => Some(sum),
                _ => None,
            },
            (Operator::Equal, Some(0)) if is_truth => {
                let (operator, left, right) = self.operation(left)?;
                let (operator, left, right) = opposite(operator, left, right)?;
                // A chain of tests of truths could be as long as the routine.
                (self.bounds(left) != Bounds::TRUTH).then(|| self.binary(operator, left, right))
            }
            (Operator::Min, _) if one.high <= other.low => Some(left),
            (Operator::Min, _) if other.high <= one.low => Some(right),
            (Operator::Max, _) if one.low >= other.high => Some(left),
            (Operator::Max, _) if other.low >= one.high => Some(right),
            (Operator::Remainder | Operator::RemainderUnsigned, _)
                if one.low >= 0 && one.high < other.low =>
            {
                Some(left)
            }
            _ => None,
        }
    }

    /// See [`Known::shift`].
    fn shift(&self, operator: Operator, left: Atom, right: Atom) -> Option<(usize, Bounds)> {
        let moved = |base: Atom, (least, most): (i128, i128)| {
            let (array, by) = self.known(base).shift?;
            let (low, high) = by.ends();
            let low = if by.low == i64::MIN { low } else { low + least };
            let high = if by.high == i64::MAX { high } else { high + most };
            Some((array, Bounds::fitted(low, high).0))
        };
        let (low, high) = self.bounds(right).ends();
        match operator {
            Operator::Add => moved(left, (low, high)).or_else(|| moved(right, self.bounds(left).ends())),
            Operator::Subtract => moved(left, (-high, -low)),
            _ => None,
        }
    }

    /// How `value` was worked out, if by an operator whose result did not wrap round.
    pub(super) fn operation(&self, value: Atom) -> Option<(Operator, Atom, Atom)> {
        let Atom::Temp(temp) = value else { return None };
        match self.definitions[temp] {
            Definition { expr: Some(Expr::Binary(operator, left, right)), is_exact: true, .. } => {
                Some((operator.unchecked(), left, right))
            }
            _ => None,
        }
    }
}

/// For a comparison, the one that holds exactly when it does not.
pub(super) fn opposite(operator: Operator, left: Atom, right: Atom) -> Option<(Operator, Atom, Atom)> {
    match operator {
        Operator::Equal => Some((Operator::Unequal, left, right)),
        Operator::Unequal => Some((Operator::Equal, left, right)),
        Operator::Less => Some((Operator::AtMost, right, left)),
        Operator::AtMost => Some((Operator::Less, right, left)),
        _ => None,
    }
}
