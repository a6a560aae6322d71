//! Symbolic values. A *term* is a function of one or two cells, held as a table, and a value is a sum of terms.
//!
//! So `abs(a - b)` is one term, with an entry for each pair of codes, and `a + b + c` is a sum of three. A table is
//! right for the codes that its cells could hold when it was made. Along a path, those only get fewer.

use std::rc::Rc;

use bestplay_compiler::ir::{Bounds, Operator};

use super::cells::{Cells, CodeSet};
use super::{Fuel, Grounding};
use crate::permutation::members;

#[derive(Clone)]
pub(super) enum Value {
    Known(i64),
    Term(Rc<Term>),
    Sum(Rc<Sum>),
}

pub(super) struct Term {
    /// A term of one cell names it twice, and its second stride is 0.
    pub(super) cells: [usize; 2],
    pub(super) strides: [usize; 2],
    pub(super) values: Rc<[i64]>,
}

/// A constant plus some terms. No partial sum can overflow.
#[derive(Clone, Default)]
pub(super) struct Sum {
    pub(super) constant: i64,
    pub(super) terms: Vec<Rc<Term>>,
    /// The sum of the greatest absolute values of all parts, which bounds every partial sum.
    magnitude: u64,
}

/// The result of an operation.
pub(super) struct Computed {
    pub(super) value: Value,
    /// This is 0 for the codes on which the operation fails, as by overflow.
    pub(super) succeeds: Value,
}

/// Operations on symbolic values, which need to be right only within the box `sets`.
#[derive(Clone, Copy)]
pub(super) struct Algebra<'a> {
    pub(super) cells: &'a Cells,
    pub(super) sets: &'a [CodeSet],
    pub(super) fuel: &'a Fuel<'a>,
}

impl Term {
    pub(super) fn is_pair(&self) -> bool {
        self.cells[0] != self.cells[1]
    }

    #[inline]
    pub(super) fn at(&self, [first, second]: [usize; 2]) -> i64 {
        self.values[first * self.strides[0] + second * self.strides[1]]
    }

    /// Each combination of codes that its cells can have within a box.
    pub(super) fn points(&self, sets: &[CodeSet]) -> impl Iterator<Item = [usize; 2]> + use<> {
        points(self.cells, sets)
    }
}

fn points(cells: [usize; 2], sets: &[CodeSet]) -> impl Iterator<Item = [usize; 2]> + use<> {
    let seconds = if cells[0] == cells[1] { 1 } else { sets[cells[1]] };
    members(sets[cells[0]]).flat_map(move |first| members(seconds).map(move |second| [first, second]))
}

impl Value {
    /// What a cell held before the move.
    pub(super) fn of_cell(cells: &Cells, cell: usize) -> Value {
        Value::Term(Rc::new(Term {
            cells: [cell; 2],
            strides: [1, 0],
            values: Rc::clone(&cells.list[cell].values),
        }))
    }

    pub(super) fn parts(&self) -> (i64, &[Rc<Term>]) {
        match self {
            Value::Known(value) => (*value, &[]),
            Value::Term(term) => (0, std::slice::from_ref(term)),
            Value::Sum(sum) => (sum.constant, &sum.terms),
        }
    }

    /// The sum of `constant` and its terms from `first` on. Its magnitude is unknown, so it cannot be part of a longer
    /// sum.
    pub(super) fn tail(&self, first: usize, constant: i64) -> Value {
        Value::Sum(Rc::new(Sum { constant, terms: self.parts().1[first..].to_vec(), magnitude: u64::MAX }))
    }

    /// Its value where `cells` hold `codes`. It must read no other cell.
    #[inline]
    fn at(&self, cells: [usize; 2], codes: [usize; 2]) -> i64 {
        let (constant, terms) = self.parts();
        let code = |cell| codes[usize::from(cell != cells[0])];
        terms.iter().fold(constant, |total, term| total.wrapping_add(term.at(term.cells.map(code))))
    }
}

impl Algebra<'_> {
    /// The same value, without its dependence on cells that no longer affect it within the box.
    pub(super) fn simplified(&self, value: &Value) -> Grounding<Value> {
        match value {
            Value::Known(_) => Ok(value.clone()),
            Value::Term(term) => self.simplified_term(term),
            Value::Sum(sum) => {
                let mut left = Sum { terms: Vec::new(), ..**sum };
                for term in &sum.terms {
                    match self.simplified_term(term)? {
                        Value::Term(term) => left.terms.push(term),
                        known => left.constant = left.constant.wrapping_add(known.parts().0),
                    }
                }
                Ok(if left.terms.is_empty() { Value::Known(left.constant) } else { Value::Sum(left.into()) })
            }
        }
    }

    fn simplified_term(&self, term: &Rc<Term>) -> Grounding<Value> {
        let mut values = term.points(self.sets).map(|codes| term.at(codes));
        let first = values.next().unwrap_or(0);
        let Some(differs) = values.position(|value| value != first) else {
            self.fuel.burn_pass(self.sets[term.cells[0]].count_ones() as usize)?;
            return Ok(Value::Known(first));
        };
        self.fuel.burn(1 + differs / 2)?;
        // A cell is idle if the term does not depend on it: its least code gives the same value as any other.
        let stand_ins = term.cells.map(|cell| self.sets[cell].trailing_zeros() as usize);
        let is_idle = |side: usize| {
            term.points(self.sets).all(|codes| {
                let mut other = codes;
                other[side] = stand_ins[side];
                term.at(codes) == term.at(other)
            })
        };
        let Some(idle) = (0..2).find(|&side| term.is_pair() && is_idle(side)) else {
            return Ok(Value::Term(Rc::clone(term)));
        };
        self.fuel.burn(8 + term.values.len() / 4)?;
        let cell = term.cells[1 - idle];
        let first = stand_ins[idle] * term.strides[idle];
        let values =
            (0..self.cells.size(cell)).map(|code| term.values[first + code * term.strides[1 - idle]]);
        Ok(Value::Term(Rc::new(Term { cells: [cell; 2], strides: [1, 0], values: values.collect() })))
    }

    /// Tabulates a function of the operands. `None` if they read more than two cells together.
    pub(super) fn map<const N: usize>(
        &self,
        operands: [&Value; N],
        function: impl Fn([i64; N]) -> Option<i64>,
    ) -> Grounding<Option<Computed>> {
        let mut read = [None; 2];
        for cell in operands.iter().flat_map(|operand| operand.parts().1).flat_map(|term| term.cells) {
            let Some(place) = read.iter_mut().find(|place| place.is_none_or(|known| known == cell)) else {
                return Ok(None);
            };
            *place = Some(cell);
        }
        let (cells, strides) = match read {
            [Some(cell), None] => ([cell; 2], [1, 0]),
            [Some(first), Some(second)] => ([first, second], [self.cells.size(second), 1]),
            _ => {
                let value = function(operands.map(|operand| operand.parts().0));
                let succeeds = Value::Known(value.is_some().into());
                return Ok(Some(Computed { value: Value::Known(value.unwrap_or(0)), succeeds }));
            }
        };
        let len = self.cells.size(cells[0]) * strides[0];
        self.fuel.burn(8 + len)?;
        let mut values = vec![0; len];
        let mut successes = Vec::new();
        for codes in points(cells, self.sets) {
            let at = codes[0] * strides[0] + codes[1] * strides[1];
            match function(operands.map(|operand| operand.at(cells, codes))) {
                Some(value) => values[at] = value,
                None => {
                    successes.resize(len, 1);
                    successes[at] = 0;
                }
            }
        }
        let term =
            |values: Vec<i64>| self.simplified_term(&Rc::new(Term { cells, strides, values: values.into() }));
        let succeeds = if successes.is_empty() { Value::Known(1) } else { term(successes)? };
        Ok(Some(Computed { value: term(values)?, succeeds }))
    }

    pub(super) fn select(&self, operands: [&Value; 3]) -> Grounding<Option<Computed>> {
        self.map(operands, |[test, then, otherwise]| Some(if test != 0 { then } else { otherwise }))
    }

    /// `None` if the result depends on too many cells.
    pub(super) fn binary(
        &self,
        operator: Operator,
        left: &Value,
        right: &Value,
    ) -> Grounding<Option<Computed>> {
        let sure = |value| Ok(Some(Computed { value, succeeds: Value::Known(1) }));
        if let (Value::Known(left), Value::Known(right)) = (left, right)
            && let Some(value) = operator.apply(*left, *right)
        {
            return sure(Value::Known(value));
        }
        let is_sum = matches!(operator.unchecked(), Operator::Add | Operator::Subtract);
        // A sum is kept in its parts, so that it can take in further cells.
        let is_one_term = match (left, right) {
            (Value::Term(one), Value::Term(other)) => one.cells == other.cells,
            _ => !matches!(left, Value::Sum(_)) && !matches!(right, Value::Sum(_)),
        };
        if is_sum
            && !is_one_term
            && let Some(sum) = self.sum(left, right, operator.unchecked() == Operator::Subtract)?
        {
            return sure(sum);
        }
        let [left, right] = [self.simplified(left)?, self.simplified(right)?];
        if let Some(computed) = self.map([&left, &right], |[left, right]| operator.apply(left, right))? {
            return Ok(Some(computed));
        }
        let [left, right] = [self.bounds(&left)?, self.bounds(&right)?];
        let verdict = match operator {
            Operator::Equal | Operator::Unequal if left.meet(right).is_none() => {
                operator == Operator::Unequal
            }
            Operator::Less if left.high < right.low || left.low >= right.high => left.high < right.low,
            Operator::AtMost if left.high <= right.low || left.low > right.high => left.high <= right.low,
            _ => return Ok(None),
        };
        sure(Value::Known(verdict.into()))
    }

    /// The sum or the difference, kept as separate terms. `None` if it might overflow.
    fn sum(&self, left: &Value, right: &Value, subtracts: bool) -> Grounding<Option<Value>> {
        let magnitude = self.magnitude(left)?.saturating_add(self.magnitude(right)?);
        if magnitude >= 1 << 62 {
            return Ok(None);
        }
        let ((constant, terms), (more, more_terms)) = (left.parts(), right.parts());
        self.fuel.burn(4 + terms.len() / 2)?;
        let mut sum = Sum {
            constant: if subtracts { constant - more } else { constant + more },
            terms: terms.to_vec(),
            magnitude,
        };
        for term in more_terms {
            let negated = || term.values.iter().map(|value| value.wrapping_neg()).collect();
            self.fuel.burn_pass(term.values.len())?;
            sum.terms.push(if subtracts {
                Rc::new(Term { values: negated(), ..**term })
            } else {
                Rc::clone(term)
            });
        }
        Ok(Some(Value::Sum(sum.into())))
    }

    fn magnitude(&self, value: &Value) -> Grounding<u64> {
        if let Value::Sum(sum) = value {
            return Ok(sum.magnitude);
        }
        let Bounds { low, high } = self.bounds(value)?;
        Ok(low.unsigned_abs().max(high.unsigned_abs()))
    }

    fn bounds(&self, value: &Value) -> Grounding<Bounds> {
        let (constant, terms) = value.parts();
        let mut bounds = Bounds::of(constant);
        for term in terms {
            self.fuel.burn(1 + term.values.len() / 2)?;
            let own = term.points(self.sets).map(|codes| Bounds::of(term.at(codes))).reduce(Bounds::join);
            let own = own.unwrap_or(Bounds::of(0));
            bounds = Bounds { low: bounds.low + own.low, high: bounds.high + own.high };
        }
        Ok(bounds)
    }
}
