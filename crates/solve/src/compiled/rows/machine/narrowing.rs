//! Narrows a symbolic path until a value is the same at all its indexes.
//!
//! A test of an affine value splits the range of indexes. A test of a residual expression adds a constraint to the path
//! condition, and the other outcome is left for a later path.

use bestplay_compiler::ir::Operator;

use super::{MOST_FORKS, Machine};
use crate::compiled::rows::affine::apply_affine;
use crate::compiled::rows::residuals::Node;
use crate::rows::Value;

/// One part of a path condition: that two values are equal, or that they are not.
#[derive(Clone, Copy)]
pub(super) struct Constraint {
    subject: Value,
    other: Value,
    are_equal: bool,
    /// An expression that is 1 where this constraint and all earlier ones hold. It is built when first needed.
    mask: Option<Value>,
}

impl Machine<'_> {
    /// Narrows the path until `value` is the same at all its indexes, and returns that number.
    #[inline]
    pub(super) fn concretize(&mut self, value: Value) -> i64 {
        use Operator::*;
        if let Some(constant) = value.constant() {
            return constant;
        }
        if let Some(Node::Binary(Equal | Unequal | Less | AtMost, ..)) = self.residuals.node(value) {
            return self.holds(value).into();
        }
        self.isolate_first_index();
        self.residuals.at(value, self.first)
    }

    /// Narrows the path until `test` is true at all its indexes or at none, and returns which.
    #[inline]
    pub(super) fn holds(&mut self, test: Value) -> bool {
        if let Some(constant) = test.constant() { constant != 0 } else { self.decide(test) }
    }

    fn decide(&mut self, test: Value) -> bool {
        let zero = Value::same(0);
        if self.first == self.last {
            return self.residuals.at(test, self.first) != 0;
        }
        if let Some((truth, last)) = apply_affine(Operator::Unequal, test, zero, self.first..=self.last) {
            self.split_after(last);
            return truth != zero;
        }
        match self.residuals.node(test) {
            Some(Node::Binary(Operator::Equal, subject, other)) => self.are_equal(subject, other),
            Some(Node::Binary(Operator::Unequal, subject, other)) => !self.are_equal(subject, other),
            _ => !self.are_equal(test, zero),
        }
    }

    fn are_equal(&mut self, subject: Value, other: Value) -> bool {
        self.extra_steps += self.constraints.len() as u64 / 8;
        for known in self.constraints.iter().filter(|known| known.subject == subject) {
            if known.other == other {
                return known.are_equal;
            }
            if known.are_equal && known.other.constant().is_some() && other.constant().is_some() {
                return false;
            }
        }
        let constraint = Constraint { subject, other, are_equal: true, mask: None };
        self.choice_points.push((self.snapshot(), Some(Constraint { are_equal: false, ..constraint })));
        self.constraints.push(constraint);
        if let Some(scope) = self.scopes.last_mut() {
            scope.forks += 1;
            if scope.forks > MOST_FORKS {
                self.has_too_many_forks = true;
                self.irregular = self.origin().or(self.irregular);
            }
        }
        true
    }

    /// The path condition as a value: 1 at the indexes where all constraints hold, and 0 elsewhere.
    pub(super) fn mask(&mut self) -> Value {
        let mut mask = Value::same(1);
        self.extra_steps += self.constraints.len() as u64 / 8;
        for at in 0..self.constraints.len() {
            let Constraint { subject, other, are_equal, mask: known } = self.constraints[at];
            if self.first < self.last
                && let Some(known) = known
            {
                mask = known;
                continue;
            }
            let operator = if are_equal { Operator::Equal } else { Operator::Unequal };
            if self.first == self.last {
                self.extra_steps += u64::from(self.residuals.size(subject) + self.residuals.size(other));
            }
            let own = self.residual(Node::Binary(operator, subject, other));
            // `a == 3` implies every earlier `a != 1`, so those constraints need not be in the mask.
            let is_about_subject =
                |earlier: &Constraint| earlier.subject == subject && earlier.other.constant().is_some();
            let stands_alone = are_equal
                && other.constant().is_some()
                && self.constraints[..at].iter().all(is_about_subject);
            mask = if at == 0 || stands_alone {
                own
            } else {
                self.residual(Node::Binary(Operator::And, mask, own))
            };
            // At a single index the mask is a constant. That says nothing about the other indexes, so it is not kept.
            self.constraints[at].mask = if mask.constant().is_none() { Some(mask) } else { None };
        }
        mask
    }
}
