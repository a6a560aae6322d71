//! What a test shows of the values that it was worked out from.

use super::Simplifier;
use super::values::opposite;
use crate::ir::{Atom, Bounds, Operator};

/// How many definitions a conclusion is followed back through.
const MOST_STEPS: usize = 8;

impl Simplifier<'_, '_> {
    /// Learns that `test` is not 0, or that it is. If that cannot be, no run gets here.
    pub(super) fn assume(&mut self, test: Atom, holds: bool) {
        let mut waiting = [(test, holds); MOST_STEPS];
        let mut end = 1;
        let mut next = 0;
        while next < end && self.facts.is_some() {
            let (test, holds) = waiting[next];
            next += 1;
            self.assume_comparison(
                if holds { Operator::Unequal } else { Operator::Equal },
                test,
                Atom::Constant(0),
            );
            let Some((operator, left, right)) = self.operation(test) else { continue };
            if operator == if holds { Operator::And } else { Operator::Or } {
                if end + 2 <= MOST_STEPS {
                    waiting[end..end + 2].copy_from_slice(&[(left, holds), (right, holds)]);
                    end += 2;
                }
            } else if holds {
                self.assume_comparison(operator, left, right);
            } else if let Some((operator, left, right)) = opposite(operator, left, right) {
                self.assume_comparison(operator, left, right);
            }
        }
    }

    /// Nothing follows from an operator that is no comparison.
    pub(super) fn assume_comparison(&mut self, operator: Operator, left: Atom, right: Atom) {
        let (least, most) = Bounds::ANY.ends();
        match operator {
            Operator::Less | Operator::AtMost => {
                let gap = i128::from(operator == Operator::Less);
                self.learn_order(right, left);
                self.narrow(left, least, self.bounds(right).ends().1 - gap);
                self.narrow(right, self.bounds(left).ends().0 + gap, most);
            }
            Operator::Equal => {
                self.assume_comparison(Operator::AtMost, left, right);
                self.assume_comparison(Operator::AtMost, right, left);
            }
            Operator::Unequal => {
                for (value, other) in [(left, right), (right, left)] {
                    let bounds = self.bounds(value);
                    match self.bounds(other).single() {
                        Some(end) if end == bounds.low => self.narrow(value, i128::from(end) + 1, most),
                        Some(end) if end == bounds.high => self.narrow(value, least, i128::from(end) - 1),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    /// Learns that `value` lies in `low..=high`, and so does whatever lies a constant away from it.
    pub(super) fn narrow(&mut self, mut value: Atom, mut low: i128, mut high: i128) {
        for _ in 0..MOST_STEPS {
            let before = self.bounds(value).ends();
            low = low.max(before.0);
            high = high.min(before.1);
            if low > high {
                self.facts = None;
            }
            let (Atom::Temp(temp), Some(facts), true) = (value, &mut self.facts, (low, high) != before)
            else {
                return;
            };
            facts.narrow(temp, Bounds::fitted(low, high).0);
            let (base, step) = match self.operation(value) {
                Some((Operator::Add, base, Atom::Constant(step))) => (base, i128::from(step)),
                Some((Operator::Subtract, base, Atom::Constant(step))) => (base, -i128::from(step)),
                _ => return,
            };
            value = base;
            low -= step;
            high -= step;
        }
    }
}
