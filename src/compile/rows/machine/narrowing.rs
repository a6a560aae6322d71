//! Narrows a way until a value is the same on all its lanes: by parting its range, or by an assumption.

use super::{MOST_FORKS, Machine};
use crate::compile::ir::Operator;
use crate::compile::rows::operators::on_lines;
use crate::compile::rows::vectors::Node;
use crate::engine::rows::Value;

/// Two values are equal, or are not.
#[derive(Clone, Copy)]
pub(super) struct Assumption {
    subject: Value,
    other: Value,
    are_equal: bool,
    /// Of the lanes on which this holds and all before it do, once that is needed.
    mask: Option<Value>,
}

impl Machine<'_> {
    /// Narrows the way until `value` is the same on all its lanes.
    #[inline]
    pub(super) fn single(&mut self, value: Value) -> i64 {
        use Operator::*;
        if let Some(constant) = value.constant() {
            return constant;
        }
        if let Some(Node::Binary(Equal | Unequal | Less | AtMost, ..)) = self.vectors.node(value) {
            return self.holds(value).into();
        }
        self.isolate();
        self.vectors.at(value, self.first)
    }

    /// Narrows the way until `test` is 0 on all its lanes, or on none.
    #[inline]
    pub(super) fn holds(&mut self, test: Value) -> bool {
        if let Some(constant) = test.constant() { constant != 0 } else { self.decide(test) }
    }

    fn decide(&mut self, test: Value) -> bool {
        let zero = Value::same(0);
        if self.first == self.last {
            return self.vectors.at(test, self.first) != 0;
        }
        if let Some((truth, last)) = on_lines(Operator::Unequal, test, zero, self.first..=self.last) {
            self.split_after(last);
            return truth != zero;
        }
        match self.vectors.node(test) {
            Some(Node::Binary(Operator::Equal, subject, other)) => self.are_equal(subject, other),
            Some(Node::Binary(Operator::Unequal, subject, other)) => !self.are_equal(subject, other),
            _ => !self.are_equal(test, zero),
        }
    }

    fn are_equal(&mut self, subject: Value, other: Value) -> bool {
        self.extra_steps += self.assumptions.len() as u64 / 8;
        for known in self.assumptions.iter().filter(|known| known.subject == subject) {
            if known.other == other {
                return known.are_equal;
            }
            if known.are_equal && known.other.constant().is_some() && other.constant().is_some() {
                return false;
            }
        }
        let assumption = Assumption { subject, other, are_equal: true, mask: None };
        self.choices.push((self.mark(), Some(Assumption { are_equal: false, ..assumption })));
        self.assumptions.push(assumption);
        if let Some(scope) = self.scopes.last_mut() {
            scope.forks += 1;
            if scope.forks > MOST_FORKS {
                self.has_too_many_forks = true;
                self.irregular = self.origin().or(self.irregular);
            }
        }
        true
    }

    /// 1 on the lanes where all assumptions hold, and else 0.
    pub(super) fn mask(&mut self) -> Value {
        let mut mask = Value::same(1);
        self.extra_steps += self.assumptions.len() as u64 / 8;
        for index in 0..self.assumptions.len() {
            let Assumption { subject, other, are_equal, mask: known } = self.assumptions[index];
            if self.first < self.last
                && let Some(known) = known
            {
                mask = known;
                continue;
            }
            let operator = if are_equal { Operator::Equal } else { Operator::Unequal };
            if self.first == self.last {
                self.extra_steps += u64::from(self.vectors.size(subject) + self.vectors.size(other));
            }
            let own = self.vector(Node::Binary(operator, subject, other));
            // A value that is one constant is no other, so what was assumed of it before adds nothing.
            let is_about_subject =
                |earlier: &Assumption| earlier.subject == subject && earlier.other.constant().is_some();
            let stands_alone = are_equal
                && other.constant().is_some()
                && self.assumptions[..index].iter().all(is_about_subject);
            mask = if index == 0 || stands_alone {
                own
            } else {
                self.vector(Node::Binary(Operator::And, mask, own))
            };
            // On a single lane it is a number, which says nothing of the others.
            self.assumptions[index].mask = if mask.constant().is_none() { Some(mask) } else { None };
        }
        mask
    }
}
