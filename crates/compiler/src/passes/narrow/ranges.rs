//! Ranges of a loop's index, whose ends are worked out before the loop, and what tests make of them.

use super::Tests;
use super::values::{FAR, Linear, Value, Values};
use crate::ir::{Atom, Bounds, Expr, Operator};

/// The tests and comparisons that are looked into for one loop.
const MOST_STEPS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Range {
    Nothing,
    All,
    /// It may be empty. It lies within that of the loop, unless it is a window.
    Between(Atom, Atom),
}

pub(super) struct Ranges<'r, 'a> {
    pub(super) values: Values<'r, 'a>,
    all: [Atom; 2],
    tests: Tests,
    steps: usize,
    /// How often a range was left wider than its test makes it.
    pub(super) losses: usize,
    /// Two ranges were merged, so a round within the result may lie outside the one that it comes to.
    pub(super) has_merged: bool,
    /// The variables of the position that have given a first value, and those that have given a last.
    followed: [Vec<usize>; 2],
}

impl<'r, 'a> Ranges<'r, 'a> {
    pub(super) fn new(values: Values<'r, 'a>, all: [Atom; 2], tests: Tests) -> Self {
        Ranges { values, all, tests, steps: 0, losses: 0, has_merged: false, followed: Default::default() }
    }

    pub(super) fn has_window(&self) -> bool {
        self.followed[0].iter().any(|array| self.followed[1].contains(array))
    }

    /// Covers the part of `then` where `test` holds, and the part of `otherwise` where it does not.
    pub(super) fn branch(&mut self, test: Atom, then: Range, otherwise: Range) -> Range {
        if then == otherwise {
            return then;
        }
        match self.values.get(test) {
            Value::Fixed(test) => self.select(test, then, otherwise),
            Value::Other(Some(Expr::Get(register)))
                if let Atom::Temp(temp) = test
                    && self.takes_step() =>
            {
                self.has_merged = true;
                let found = self.branch_on_flag(temp, register, then, otherwise);
                found.unwrap_or_else(|| self.union(then, otherwise))
            }
            Value::Other(Some(expr)) if self.takes_step() => self.branch_on(expr, then, otherwise),
            Value::Linear(_) | Value::Other(_) => self.either(then, otherwise),
        }
    }

    fn branch_on(&mut self, test: Expr, then: Range, otherwise: Range) -> Range {
        let is_truth = |atom| Bounds::TRUTH.covers(self.values.facts.bounds(atom));
        if let Expr::Select(choice, one, other) = test {
            let one = self.branch(one, then, otherwise);
            let other = self.branch(other, then, otherwise);
            return self.branch(choice, one, other);
        }
        let Expr::Binary(operator, left, right) = test else { return self.either(then, otherwise) };
        let is_of_test = right == Atom::Constant(0)
            && (is_truth(left) || matches!(self.values.get(left), Value::Other(Some(Expr::Get(_)))));
        let (holding, failing) = match operator {
            Operator::And if is_truth(left) && is_truth(right) => {
                let second = self.branch(right, then, otherwise);
                return self.branch(left, second, otherwise);
            }
            Operator::Or => {
                let second = self.branch(right, then, otherwise);
                return self.branch(left, then, second);
            }
            Operator::Equal if is_of_test => return self.branch(left, otherwise, then),
            Operator::Unequal if is_of_test => return self.branch(left, then, otherwise),
            Operator::Equal => (self.equal(then, left, right), self.whole(otherwise)),
            Operator::Unequal => (self.whole(then), self.equal(otherwise, left, right)),
            Operator::Less => (self.at_most(then, left, 1, right), self.at_most(otherwise, right, 0, left)),
            Operator::AtMost => (self.at_most(then, left, 0, right), self.at_most(otherwise, right, 1, left)),
            _ => return self.either(then, otherwise),
        };
        self.union(holding, failing)
    }

    /// For a test of which nothing is known.
    fn either(&mut self, then: Range, otherwise: Range) -> Range {
        self.losses += 1;
        self.union(then, otherwise)
    }

    /// Stands for a part of `range` that is not worked out.
    fn whole(&mut self, range: Range) -> Range {
        self.losses += usize::from(range != Range::Nothing);
        range
    }

    fn takes_step(&mut self) -> bool {
        self.steps += 1;
        self.steps <= MOST_STEPS
    }

    fn equal(&mut self, within: Range, left: Atom, right: Atom) -> Range {
        let within = self.at_most(within, left, 0, right);
        self.at_most(within, right, 0, left)
    }

    /// Covers the part of `within` where `left + gap <= right`.
    fn at_most(&mut self, within: Range, left: Atom, gap: i64, right: Atom) -> Range {
        use Operator::{Max, Min, Multiply};
        if within == Range::Nothing || !self.takes_step() {
            return self.whole(within);
        }
        let operation = |atom| match self.values.get(atom) {
            Value::Other(Some(Expr::Binary(operator, one, other))) => Some((operator, one, other)),
            _ => None,
        };
        // An `abs` is the greater of a value and its opposite.
        let (needs_both, pairs) = match (operation(left), operation(right)) {
            (Some((operator @ (Min | Max), one, other)), _) => {
                (operator == Max, [(one, right), (other, right)])
            }
            (_, Some((operator @ (Min | Max), one, other))) => {
                (operator == Min, [(left, one), (left, other)])
            }
            (Some((Multiply, one, other)), _)
                if one == other && self.values.facts.is_small(Multiply, one, one) =>
            {
                self.losses += 1;
                return self.square_at_most(within, one, right).unwrap_or(within);
            }
            _ => {
                let Some(left) = self.values.as_linear(left) else { return self.whole(within) };
                let Some(right) = self.values.as_linear(right) else { return self.whole(within) };
                let slope = self.values.binary(Operator::Subtract, left.slope, right.slope);
                let room = self.values.binary(Operator::Subtract, right.offset, left.offset);
                let room = self.values.binary(Operator::Subtract, room, gap);
                return self.product_at_most(within, slope, room);
            }
        };
        let first = self.at_most(within, pairs[0].0, gap, pairs[0].1);
        let second = self.at_most(if needs_both { first } else { within }, pairs[1].0, gap, pairs[1].1);
        if needs_both { second } else { self.union(first, second) }
    }

    /// The same for `base * base <= most`.
    fn square_at_most(&mut self, within: Range, base: Atom, most: Atom) -> Option<Range> {
        let (Value::Linear(Linear { slope, offset }), Value::Fixed(most)) =
            (self.values.get(base), self.values.get(most))
        else {
            return None;
        };
        let most = self.values.binary(Operator::Max, most, 0);
        let root = self.values.binary(Operator::SquareRoot, most, 0);
        let [above, below] =
            [Operator::Subtract, Operator::Add].map(|operator| self.values.binary(operator, root, offset));
        let opposite = self.values.binary(Operator::Subtract, 0, slope);
        let within = self.product_at_most(within, slope, above);
        Some(self.product_at_most(within, opposite, below))
    }

    /// The same for `slope * index <= room`.
    fn product_at_most(&mut self, within: Range, slope: Atom, mut room: Atom) -> Range {
        self.losses += usize::from(self.values.facts.bounds(slope).covers(Bounds::of(0)));
        if self.values.facts.reads_axis(slope) {
            return within;
        }
        if self.values.facts.reads_axis(room) {
            room = self.values.facts.bounds(room).high.into();
        }
        if self.tests == Tests::Windows {
            let (Atom::Constant(slope @ (-1 | 1)), Some(array)) = (slope, self.values.facts.follows(room))
            else {
                return within;
            };
            self.followed[usize::from(slope > 0)].push(array);
        }
        let [first, last] = self.ends(within);
        let [lowest, highest] = self.limits([first, last]);
        let values = &mut self.values;
        let opposite = values.binary(Operator::Subtract, 0, slope);
        let size = values.binary(Operator::Max, slope, opposite);
        let size = values.binary(Operator::Max, size, 1);
        let most = values.binary(Operator::Divide, room, size);
        let least = values.binary(Operator::Subtract, 0, most);
        let [falls, rises] = [opposite, slope].map(|slope| values.binary(Operator::Less, 0, slope));
        let raised = values.binary(Operator::Max, lowest, least);
        let lowered = values.binary(Operator::Min, highest, most);
        let ends = [values.select(falls, raised, first), values.select(rises, lowered, last)];
        self.between(ends)
    }

    /// How far a range with these ends may reach once it is narrowed. A window may pass the ends of the loop by half its
    /// length. If it were cut off there, a table would list the indexes near each end of its row by themselves.
    fn limits(&mut self, mut ends: [Atom; 2]) -> [Atom; 2] {
        if self.tests == Tests::Windows {
            let [low, high] = self.all.map(|end| self.values.facts.bounds(end));
            let margin = (high.high - low.low) / 2;
            for (end, outwards) in [(0, -margin), (1, margin)] {
                if ends[end] == self.all[end] {
                    ends[end] = self.values.binary(Operator::Add, ends[end], outwards);
                }
            }
        }
        ends
    }

    fn select(&mut self, test: Atom, then: Range, otherwise: Range) -> Range {
        match test {
            Atom::Constant(0) => return otherwise,
            Atom::Constant(_) => return then,
            // The body tests this anyway, and a table need not fork on it twice.
            Atom::Temp(_) if self.tests == Tests::Windows && [then, otherwise].contains(&Range::Nothing) => {
                return self.union(then, otherwise);
            }
            Atom::Temp(_) if self.values.facts.reads_axis(test) => return self.union(then, otherwise),
            Atom::Temp(_) => {}
        }
        let (then, otherwise) = (self.ends(then), self.ends(otherwise));
        let ends = [0, 1].map(|end| self.values.select(test, then[end], otherwise[end]));
        self.between(ends)
    }

    pub(super) fn union(&mut self, one: Range, other: Range) -> Range {
        self.has_merged |= one != other && one != Range::Nothing && other != Range::Nothing;
        match (one, other) {
            (Range::All, _) | (_, Range::Nothing) => return one,
            (Range::Nothing, _) | (_, Range::All) => return other,
            _ if one == other => return one,
            _ => {}
        }
        // The ends of an empty range must not count.
        let [one, other] = [one, other].map(|range| {
            let [first, last] = self.ends(range);
            let has_any = self.values.binary(Operator::AtMost, first, last);
            [self.values.select(has_any, first, FAR.into()), self.values.select(has_any, last, (-FAR).into())]
        });
        let first = self.values.binary(Operator::Min, one[0], other[0]);
        let last = self.values.binary(Operator::Max, one[1], other[1]);
        self.between([first, last])
    }

    fn between(&self, ends: [Atom; 2]) -> Range {
        if ends == self.all { Range::All } else { Range::Between(ends[0], ends[1]) }
    }

    fn ends(&self, range: Range) -> [Atom; 2] {
        match range {
            Range::Nothing => [FAR.into(), (-FAR).into()],
            Range::All => self.all,
            Range::Between(first, last) => [first, last],
        }
    }
}
