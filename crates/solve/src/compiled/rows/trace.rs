//! Arithmetic on the variables of a row, which leaves a *trace* of itself.
//!
//! A listing runs on the numbers of one row, but notes how it has worked each out from the variables, and adds a *guard*
//! wherever it goes by the outcome. In the knapsack's row where `item` is 2, with an axis of 0..10:
//!
//! ```text
//! t1 = item                  2
//! guard t1 in 0..49          since the game is not over
//! t2 = weight[t1]            7
//! t3 = 10 - t2               3
//! guard t3 in 0..9           since `take` is made on the indexes 0..t3, and not on the rest
//! ```
//!
//! Every row that passes the guards has the same listing, in terms of its own `t1`, `t2` and `t3`. This is the *concolic*
//! execution of Godefroid, Klarlund and Sen, "DART: Directed Automated Random Testing" (2005).

use bestplay_compiler::ir::{Bounds, Operator, Table};
use foldhash::HashMap;

use crate::rows::node::{Node, is_exact};

/// The sum of a term and an offset, which never passes 64 bits. Term 0 is 0, so with that it is the same in every row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Number {
    pub(super) term: u32,
    pub(super) offset: i64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step {
    /// It gives the next term.
    Term(Node<Number>),
    Guard(Number, Bounds),
}

/// The values of the terms in one row.
pub(super) struct Terms(Vec<i64>);

pub(super) struct Trace<'a> {
    tables: &'a [Table<'a>],
    pub(super) terms: Terms,
    pub(super) steps: Vec<Step>,
    /// By term: what it can be in any row that passes the guards so far.
    bounds: Vec<Bounds>,
    known: HashMap<Node<Number>, u32>,
}

impl Number {
    pub(super) const fn fixed(offset: i64) -> Number {
        Number { term: 0, offset }
    }

    #[inline(always)]
    pub(super) fn is_fixed(self) -> bool {
        self.term == 0
    }
}

impl Terms {
    #[inline(always)]
    pub(super) fn value(&self, number: Number) -> i64 {
        self.0[number.term as usize] + number.offset
    }

    /// Works the next term out, or says whether the row passes a guard.
    #[inline(always)]
    pub(super) fn follow(&mut self, step: &Step, tables: &[Table]) -> bool {
        match *step {
            Step::Term(node) => {
                self.0.push(node.map(|operand| self.value(operand)).result(tables));
                true
            }
            Step::Guard(number, bounds) => (bounds.low..=bounds.high).contains(&self.value(number)),
        }
    }

    /// The variables of a row are its first terms.
    pub(super) fn begin(&mut self, variables: impl Iterator<Item = i64>) {
        self.0.truncate(1);
        self.0.extend(variables);
    }
}

impl<'a> Trace<'a> {
    pub(super) fn new(tables: &'a [Table<'a>]) -> Self {
        let bounds = vec![Bounds::of(0)];
        Trace { tables, terms: Terms(vec![0]), steps: Vec::new(), bounds, known: HashMap::default() }
    }

    pub(super) fn clear(&mut self) {
        self.terms.0.truncate(1);
        self.bounds.truncate(1);
        self.steps.clear();
        self.known.clear();
    }

    /// A new term, which has `value` in this row.
    pub(super) fn term(&mut self, value: i64, bounds: Bounds) -> Number {
        self.terms.0.push(value);
        self.bounds.push(bounds);
        Number { term: self.bounds.len() as u32 - 1, offset: 0 }
    }

    pub(super) fn bounds(&self, number: Number) -> Bounds {
        let Bounds { low, high } = self.bounds[number.term as usize];
        Bounds { low: low + number.offset, high: high + number.offset }
    }

    /// See [`Node::result`].
    #[inline(always)]
    pub(super) fn result(&mut self, node: Node<Number>) -> Number {
        if node.operands().all(Number::is_fixed) {
            return Number::fixed(node.map(|operand| operand.offset).result(self.tables));
        }
        self.record(node)
    }

    #[inline(always)]
    pub(super) fn binary(&mut self, operator: Operator, left: Number, right: Number) -> Number {
        self.result(Node::Binary(operator, left, right))
    }

    /// `None` if the operator has no result.
    #[inline(always)]
    pub(super) fn checked(&mut self, operator: Operator, left: Number, right: Number) -> Option<Number> {
        if left.is_fixed() && right.is_fixed() {
            return operator.apply(left.offset, right.offset).map(Number::fixed);
        }
        let fits = self.record(Node::Fits(operator, left, right));
        self.holds(fits).then(|| self.record(Node::Binary(operator, left, right)))
    }

    /// Whether it is not 0.
    #[inline(always)]
    pub(super) fn holds(&mut self, number: Number) -> bool {
        if number.is_fixed() { number.offset != 0 } else { !self.is_within(number, Bounds::of(0)) }
    }

    #[inline(always)]
    pub(super) fn is_less(&mut self, left: Number, right: Number) -> bool {
        match (left.is_fixed(), right.is_fixed()) {
            (true, true) => left.offset < right.offset,
            (false, true) => !self.is_within(left, Bounds { low: right.offset, high: i64::MAX }),
            (true, false) => !self.is_within(right, Bounds { low: i64::MIN, high: left.offset }),
            (false, false) => {
                let is_less = self.record(Node::Binary(Operator::Less, left, right));
                self.holds(is_less)
            }
        }
    }

    pub(super) fn are_equal(&mut self, left: Number, right: Number) -> bool {
        let are_equal = self.binary(Operator::Equal, left, right);
        self.holds(are_equal)
    }

    pub(super) fn is_within(&mut self, number: Number, bounds: Bounds) -> bool {
        let value = self.terms.value(number);
        if value < bounds.low {
            self.guard(number, Bounds { low: i64::MIN, high: bounds.low - 1 });
            false
        } else if value > bounds.high {
            self.guard(number, Bounds { low: bounds.high + 1, high: i64::MAX });
            false
        } else {
            self.guard(number, bounds);
            true
        }
    }

    /// The value in this row. Only the rows in which it is the same can then share the listing.
    #[inline]
    pub(super) fn pin(&mut self, number: Number) -> i64 {
        let value = self.terms.value(number);
        if !number.is_fixed() {
            self.guard(number, Bounds::of(value));
        }
        value
    }

    fn guard(&mut self, number: Number, bounds: Bounds) {
        let known = self.bounds(number);
        if !bounds.covers(known) {
            let [low, high] = [known.low.max(bounds.low), known.high.min(bounds.high)];
            self.bounds[number.term as usize] =
                Bounds { low: low - number.offset, high: high - number.offset };
            self.steps.push(Step::Guard(number, bounds));
        }
    }

    fn settled(&self, number: Number) -> Number {
        self.bounds(number).single().map_or(number, Number::fixed)
    }

    #[inline(never)]
    fn record(&mut self, node: Node<Number>) -> Number {
        let node = node.map(|operand| self.settled(operand));
        let value = node.map(|operand| self.terms.value(operand)).result(self.tables);
        let bounds = node.map(|operand| self.bounds(operand)).bounds(self.tables);
        if bounds.single().is_some() || node.operands().all(Number::is_fixed) {
            return Number::fixed(value);
        }
        if let Node::Binary(operator, left, right) = node
            && let Some(number) = self.without_step(operator, left, right)
        {
            return number;
        }
        if let Some(&term) = self.known.get(&node) {
            return self.settled(Number { term, offset: 0 });
        }
        let number = self.term(value, bounds);
        self.known.insert(node, number.term);
        self.steps.push(Step::Term(node));
        number
    }

    /// The result, if it follows from the offsets alone.
    fn without_step(&self, operator: Operator, left: Number, right: Number) -> Option<Number> {
        use Operator::*;
        let (left, right) =
            if operator.commutes() && left.is_fixed() { (right, left) } else { (left, right) };
        let with_offset = |offset| Number { offset, ..left };
        match operator.unchecked() {
            _ if operator.identity().map(Number::fixed) == Some(right) => Some(left),
            Add | Subtract
                if right.is_fixed() && is_exact(operator, self.bounds(left), self.bounds(right)) =>
            {
                let checked = if operator.unchecked() == Add { CheckedAdd } else { CheckedSubtract };
                checked.apply(left.offset, right.offset).map(with_offset)
            }
            Subtract | Less | AtMost | Equal | Unequal if left.term == right.term => {
                operator.apply(left.offset, right.offset).map(Number::fixed)
            }
            Min | Max if left.term == right.term => {
                operator.apply(left.offset, right.offset).map(with_offset)
            }
            _ => None,
        }
    }
}
