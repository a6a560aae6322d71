//! Values of a round, written in terms of the position that it comes from or of the one that it leads to.

use crate::ir::{Atom, Bounds, Expr, Memory, Operator, Routine};

#[derive(Clone, PartialEq)]
pub(super) enum Term {
    /// A constant, or a temp as it is in the first round.
    Atom(Atom),
    /// The single number with this array, in the position that the round leads to.
    Target(usize),
    Binary(Operator, Box<[Term; 2]>),
    Select(Box<[Term; 3]>),
    Lookup(usize, Box<Term>),
}

impl Term {
    pub(super) fn constant(value: i64) -> Term {
        Term::Atom(value.into())
    }

    pub(super) fn with(self, operator: Operator, right: Term) -> Term {
        Term::Binary(operator, Box::new([self, right]))
    }

    /// A term of the target must be written where that is the position.
    pub(super) fn write(&self, ir: &mut Routine) -> Atom {
        match self {
            Term::Atom(atom) => *atom,
            Term::Target(array) => ir.load(Memory::State { array: *array, in_range: true }, 0),
            Term::Binary(operator, operands) => {
                let [left, right] = operands.each_ref().map(|term| term.write(ir));
                ir.binary(*operator, left, right)
            }
            Term::Select(operands) => {
                let [test, then, otherwise] = operands.each_ref().map(|term| term.write(ir));
                ir.value(Expr::Select(test, then, otherwise))
            }
            Term::Lookup(table, offset) => {
                let offset = offset.write(ir);
                ir.load(Memory::Table(*table), offset)
            }
        }
    }

    pub(super) fn bounds(&self, ir: &Routine) -> Bounds {
        match self {
            Term::Atom(atom) => atom.constant().map_or(Bounds::ANY, Bounds::of),
            Term::Target(array) => ir.arrays[*array].bounds(),
            Term::Binary(operator, operands) => {
                let (low, high) =
                    Bounds::of_exact_result(*operator, operands[0].bounds(ir), operands[1].bounds(ir));
                Bounds::fitted(low, high).0
            }
            Term::Select(operands) => operands[1].bounds(ir).join(operands[2].bounds(ir)),
            Term::Lookup(table, _) => ir.tables[*table].bounds(),
        }
    }
}

/// A factor of the points, in terms of each end for which that can be done.
#[derive(Clone)]
pub(super) struct Factor {
    pub(super) origin: Option<Term>,
    pub(super) target: Option<Term>,
}

impl Factor {
    pub(super) fn constant(value: i64) -> Factor {
        Factor { origin: Some(Term::constant(value)), target: Some(Term::constant(value)) }
    }
}

/// The points of a round: `origin + target`, and the product of the two terms of `cross`, of which the first is of the origin.
///
/// So `(h[j] - h[at]) * (h[j] - h[at])` is `h[at] * h[at]`, plus `h[j] * h[j]`, plus `-2 * h[at]` times `h[j]`.
#[derive(Clone)]
pub(super) struct Points {
    pub(super) origin: Term,
    pub(super) target: Term,
    pub(super) cross: Option<[Term; 2]>,
}

impl Points {
    /// From a sum of products. `None` if the products that mix both ends have no term of the target in common.
    pub(super) fn of(products: Vec<Vec<Factor>>) -> Option<Points> {
        let multiplied = |factors: Vec<Term>| {
            factors.into_iter().reduce(|one, other| one.with(Operator::CheckedMultiply, other))
        };
        let add = |sum: Term, more: Term| sum.with(Operator::CheckedAdd, more);
        let mut points = Points { origin: Term::constant(0), target: Term::constant(0), cross: None };
        for factors in products {
            let of_target: Option<Vec<Term>> = factors.iter().map(|factor| factor.target.clone()).collect();
            let (either, only_target): (Vec<_>, Vec<_>) =
                factors.into_iter().partition(|it| it.origin.is_some());
            let origin = multiplied(either.into_iter().filter_map(|factor| factor.origin).collect());
            let target = multiplied(only_target.into_iter().filter_map(|factor| factor.target).collect());
            match (target, of_target, points.cross.take()) {
                (None, _, cross) => points = Points { origin: add(points.origin, origin?), cross, ..points },
                (_, Some(all), cross) => {
                    points = Points { target: add(points.target, multiplied(all)?), cross, ..points }
                }
                (Some(target), None, None) => points.cross = Some([origin?, target]),
                (Some(target), None, Some([slope, same])) if same == target => {
                    points.cross = Some([add(slope, origin?), same]);
                }
                (Some(_), None, Some(_)) => return None,
            }
        }
        Some(points)
    }
}
