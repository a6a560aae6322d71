//! How the values of a loop depend on its parameter.

use std::cell::Cell;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::intervals::Test;
use super::terms::{Factor, Term};
use crate::ir::Operator::*;
use crate::ir::{Atom, Bounds, Expr, Memory, Operator, Routine, Temp};

/// The values that may be looked at for one loop. It also limits the depth of the recursion.
pub(super) const FUEL: u32 = 1200;
const MOST_PRODUCTS: usize = 32;

/// What a sum is made of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Base {
    One,
    Temp(Temp),
    /// The single number with this array, before the move.
    Variable(usize),
}

/// The coefficients that are not 0.
type Sum = BTreeMap<Base, i64>;

pub(super) struct Algebra<'r, 'a> {
    pub(super) routine: &'r Routine<'a>,
    /// How each temp of the routine is worked out.
    pub(super) values: &'r HashMap<Temp, Expr>,
    pub(super) index: Temp,
    /// The temps that rise by a constant in each round. Those in `varying` change in some other way, and all others are *fixed*.
    pub(super) slopes: HashMap<Temp, i64>,
    pub(super) varying: HashSet<Temp>,
    /// What the move stores in each single number that it assigns.
    pub(super) stored: BTreeMap<usize, Atom>,
    pub(super) fuel: Cell<u32>,
}

impl Algebra<'_, '_> {
    pub(super) fn is_fixed(&self, atom: Atom) -> bool {
        atom.temp().is_none_or(|temp| !self.slopes.contains_key(&temp) && !self.varying.contains(&temp))
    }

    pub(super) fn slope(&self, atom: Atom) -> Option<i64> {
        if self.is_fixed(atom) { Some(0) } else { self.slopes.get(&atom.temp()?).copied() }
    }

    /// Notes how a temp of the loop changes from round to round.
    pub(super) fn classify(&mut self, temp: Temp, mut expr: Expr) {
        if expr.atoms_mut().all(|atom| self.is_fixed(*atom)) {
            return;
        }
        let slope = match expr {
            Expr::Binary(operator @ (Add | Subtract), left, right) => {
                self.slope(left).zip(self.slope(right)).and_then(|(left, right)| operator.apply(left, right))
            }
            _ => None,
        };
        // With so small a slope, no value can wrap round within a loop.
        match slope.filter(|slope| slope.abs() <= 4) {
            Some(slope) => drop(self.slopes.insert(temp, slope)),
            None => drop(self.varying.insert(temp)),
        }
    }

    /// `None` also once the fuel is gone.
    fn expr(&self, atom: Atom) -> Option<Expr> {
        self.fuel.set(self.fuel.get().checked_sub(1)?);
        self.values.get(&atom.temp()?).copied()
    }

    /// Sums are the same modulo 2^64 as their atoms.
    fn sum(&self, atom: Atom) -> Sum {
        let base = match (atom, self.expr(atom)) {
            (Atom::Constant(value), _) => return Sum::from([(Base::One, value)]),
            (_, Some(Expr::Binary(operator @ (Add | Subtract), left, right))) => {
                return combined(self.sum(left), operator, self.sum(right));
            }
            // So the value of a flag follows from its opposite.
            (_, Some(Expr::Binary(Equal, truth, Atom::Constant(0)))) if self.is_truth(truth) => {
                return combined(Sum::from([(Base::One, 1)]), Subtract, self.sum(truth));
            }
            (_, Some(Expr::Load(Memory::State { array, .. }, _))) if self.is_number(array) => {
                Base::Variable(array)
            }
            (Atom::Temp(temp), _) => Base::Temp(temp),
        };
        Sum::from([(base, 1)])
    }

    pub(super) fn is_number(&self, array: usize) -> bool {
        self.routine.arrays[array].is_single()
    }

    /// `atom` in terms of the position that the round leads to.
    pub(super) fn at_target(&self, atom: Atom) -> Option<Term> {
        if atom.constant().is_some() {
            return Some(Term::Atom(atom));
        }
        let sum = self.sum(atom);
        for array in (0..self.routine.arrays.len()).filter(|&array| self.is_number(array)) {
            let unchanged = || Sum::from([(Base::Variable(array), 1)]);
            let after = self.stored.get(&array).map_or_else(unchanged, |&it| self.sum(it));
            for (taken_off, put_back) in [(Subtract, Add), (Add, Subtract)] {
                let mut rest = combined(sum.clone(), taken_off, after.clone());
                let offset = rest.remove(&Base::One).unwrap_or(0);
                if rest.is_empty() {
                    return Some(Term::constant(offset).with(put_back, Term::Target(array)));
                }
            }
        }
        Some(match self.expr(atom)? {
            Expr::Binary(operator, left, right) => {
                self.at_target(left)?.with(operator, self.at_target(right)?)
            }
            Expr::Select(test, then, otherwise) => Term::Select(Box::new([
                self.at_target(test)?,
                self.at_target(then)?,
                self.at_target(otherwise)?,
            ])),
            Expr::Load(Memory::Table(table), offset) => {
                Term::Lookup(table, Box::new(self.at_target(offset)?))
            }
            Expr::Get(_) | Expr::Load(..) | Expr::Codes { .. } | Expr::IsListed(..) => return None,
        })
    }

    /// `atom` as a sum of products. The parameter moves the number `axis`, by `step` in each round.
    pub(super) fn products(&self, atom: Atom, axis: usize, step: i64) -> Option<Vec<Vec<Factor>>> {
        let origin = self.is_fixed(atom).then_some(Term::Atom(atom));
        let target = self.at_target(atom);
        if origin.is_some() || target.is_some() {
            return Some(vec![vec![Factor { origin, target }]]);
        }
        if atom == Atom::Temp(self.index) {
            // The parameter and the axis stay the same distance apart.
            let apart = Term::Atom(atom)
                .with(if step > 0 { CheckedSubtract } else { CheckedAdd }, Term::Atom(self.stored[&axis]));
            let along = Factor { origin: None, target: Some(Term::Target(axis)) };
            return Some(vec![
                vec![Factor { origin: Some(apart), target: None }],
                vec![Factor::constant(step), along],
            ]);
        }
        let Expr::Binary(operator @ (Add | Subtract | Multiply), left, right) = self.expr(atom)? else {
            return None;
        };
        let mut left = self.products(left, axis, step)?;
        let right = self.products(right, axis, step)?;
        match operator {
            Add => left.extend(right),
            Subtract => {
                left.extend(right.into_iter().map(|factors| [vec![Factor::constant(-1)], factors].concat()))
            }
            _ => {
                left =
                    left.iter().flat_map(|one| right.iter().map(|other| [&one[..], other].concat())).collect()
            }
        }
        let is_small =
            left.len() <= MOST_PRODUCTS && left.iter().all(|factors| factors.len() <= MOST_PRODUCTS);
        is_small.then_some(left)
    }

    /// The rounds in which `atom` is not 0, or with `holds` false is 0, if those are one interval.
    pub(super) fn test(&self, atom: Atom, holds: bool) -> Option<Test> {
        if self.is_fixed(atom) {
            return Some(Test::Fixed(atom, holds));
        }
        match self.expr(atom)? {
            Expr::Binary(operator @ (Equal | Unequal), inner, Atom::Constant(0))
                if self.slope(inner).is_none() =>
            {
                self.test(inner, holds == (operator == Unequal))
            }
            Expr::Binary(operator @ (Less | AtMost), left, right) if holds => {
                self.at_most(left, right, operator == Less)
            }
            Expr::Binary(operator @ (Less | AtMost), left, right) => {
                self.at_most(right, left, operator == AtMost)
            }
            Expr::Binary(operator @ (And | Or), left, right)
                if self.is_truth(left) && self.is_truth(right) =>
            {
                Test::joined(self.test(left, holds)?, self.test(right, holds)?, holds == (operator == And))
            }
            // That is `if choice { value } else { constant }`, or the other way round.
            Expr::Select(choice, then, otherwise) => {
                let (constant, value, picks_value) = match otherwise.constant() {
                    Some(constant) => (constant, then, true),
                    None => (then.constant()?, otherwise, false),
                };
                let needs_both = (constant != 0) != holds;
                Test::joined(
                    self.test(choice, picks_value == needs_both)?,
                    self.test(value, holds)?,
                    needs_both,
                )
            }
            Expr::Get(_) | Expr::Binary(..) | Expr::Load(..) | Expr::Codes { .. } | Expr::IsListed(..) => {
                None
            }
        }
    }

    /// For a test that fails in one round only, the one that holds up to that round.
    pub(super) fn hole(&self, atom: Atom) -> Option<Test> {
        let Expr::Binary(Unequal, left, right) = self.expr(atom)? else { return None };
        match self.slope(left)? - self.slope(right)? {
            1 => self.at_most(left, right, false),
            -1 => self.at_most(right, left, false),
            _ => None,
        }
    }

    fn at_most(&self, left: Atom, right: Atom, is_strict: bool) -> Option<Test> {
        let both = |one, other| Test::joined(one, other, true);
        match (self.slope(left), self.slope(right)) {
            (Some(one), Some(other)) if one.abs_diff(other) == 1 => {
                Some(Test::AtMost { left, right, is_strict, left_rises: one > other })
            }
            (None, _) if let Some(Expr::Binary(Max, one, other)) = self.expr(left) => {
                both(self.at_most(one, right, is_strict)?, self.at_most(other, right, is_strict)?)
            }
            (_, None) if let Some(Expr::Binary(Min, one, other)) = self.expr(right) => {
                both(self.at_most(left, one, is_strict)?, self.at_most(left, other, is_strict)?)
            }
            _ => None,
        }
    }

    fn is_truth(&self, atom: Atom) -> bool {
        match self.expr(atom) {
            Some(Expr::Binary(Equal | Unequal | Less | AtMost | AtMostUnsigned, ..)) => true,
            Some(Expr::Binary(And | Or, one, other) | Expr::Select(_, one, other)) => {
                self.is_truth(one) && self.is_truth(other)
            }
            Some(Expr::Load(Memory::State { array, in_range: true }, _)) => {
                Bounds::TRUTH.covers(self.routine.arrays[array].bounds())
            }
            _ => matches!(atom, Atom::Constant(0 | 1)),
        }
    }
}

fn combined(mut sum: Sum, operator: Operator, other: Sum) -> Sum {
    for (base, times) in other {
        let own = sum.entry(base).or_default();
        *own = if operator == Add { own.wrapping_add(times) } else { own.wrapping_sub(times) };
    }
    sum.retain(|_, times| *times != 0);
    sum
}
