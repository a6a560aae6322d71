//! Narrows a symbolic path until a value is the same at all its indexes.
//!
//! A test of an affine value splits the range of indexes. A test of a residual expression adds a constraint to the path
//! condition, and the other outcome is left for a later path.

use bestplay_compiler::ir::Operator;

use super::{MOST_FORKS, Machine};
use crate::compiled::rows::affine::apply_affine;
use crate::compiled::rows::symbols::Symbol;
use crate::compiled::rows::trace::Number;
use crate::rows::node::Node;

/// One part of a path condition: that two values are equal, or that they are not.
#[derive(Clone, Copy)]
pub(super) struct Constraint {
    subject: Symbol,
    other: Symbol,
    are_equal: bool,
    /// An expression that is 1 where this constraint and all earlier ones hold. It is built when first needed.
    mask: Option<Symbol>,
}

impl Machine<'_> {
    /// Narrows the path until `value` is the same at all its indexes, and returns that number.
    #[inline]
    pub(super) fn concretize(&mut self, value: Symbol) -> Number {
        use Operator::*;
        if let Some(constant) = value.constant() {
            return constant;
        }
        if let Some((Equal | Unequal | Less | AtMost, _)) =
            self.template.expressions.binary(value, &mut self.trace)
        {
            return Number::fixed(self.holds(value).into());
        }
        self.isolate_first_index();
        self.template.expressions.at(value, self.first, &mut self.trace)
    }

    /// The same, for a number that must also be the same in all rows that share the listing.
    pub(super) fn pin(&mut self, value: Symbol) -> i64 {
        let number = self.concretize(value);
        self.trace.pin(number)
    }

    /// Narrows the path until `test` is true at all its indexes or at none, and returns which.
    #[inline]
    pub(super) fn holds(&mut self, test: Symbol) -> bool {
        if let Some(constant) = test.constant() { self.trace.holds(constant) } else { self.decide(test) }
    }

    fn decide(&mut self, test: Symbol) -> bool {
        let zero = Symbol::fixed(0);
        if self.is_lone() {
            let number = self.template.expressions.at(test, self.first, &mut self.trace);
            return self.trace.holds(number);
        }
        let indexes = [self.first, self.last];
        if let Some((truth, end)) = apply_affine(Operator::Unequal, [test, zero], indexes, &mut self.trace) {
            self.split_after(end);
            return truth != zero;
        }
        match self.template.expressions.binary(test, &mut self.trace) {
            Some((Operator::Equal, [subject, other])) => self.are_equal(subject, other),
            Some((Operator::Unequal, [subject, other])) => !self.are_equal(subject, other),
            _ => !self.are_equal(test, zero),
        }
    }

    fn are_equal(&mut self, subject: Symbol, other: Symbol) -> bool {
        self.extra_steps += self.constraints.len() as u64 / 8;
        for known in self.constraints.iter().filter(|known| known.subject == subject) {
            let constants = known.other.constant().zip(other.constant());
            if known.other == other || constants.is_some_and(|(one, other)| self.trace.are_equal(one, other))
            {
                return known.are_equal;
            }
            if known.are_equal && constants.is_some() {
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
    pub(super) fn mask(&mut self) -> Symbol {
        let mut mask = Symbol::fixed(1);
        self.extra_steps += self.constraints.len() as u64 / 8;
        for at in 0..self.constraints.len() {
            let Constraint { subject, other, are_equal, mask: known } = self.constraints[at];
            if let Some(known) = known
                && !self.is_lone()
            {
                mask = known;
                continue;
            }
            let operator = if are_equal { Operator::Equal } else { Operator::Unequal };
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
