//! The linear constraints of a schema, each filed under the last value that it reads.
//!
//! Fourier-Motzkin elimination hands them on to earlier values, so that those leave room:
//!
//! ```text
//! a < b, b <= 100                gives   a <= 99
//! sum(a) <= m, sum(a) >= 1 * n   gives   n <= m
//! ```
//!
//! They only guide drawing and shrinking. An assumption's own test still decides.

use std::collections::{BTreeMap, BTreeSet};

use super::linear::{Constraint, Linear, Term};
use super::{Field, Formula, GraphSizes};

/// Elimination can square their number at each step, so a term takes no more once it has this many.
const MOST_ON_ONE_TERM: usize = 32;

/// What a rules file says of its input.
#[derive(Default)]
pub struct Premises {
    /// By `assume` and `tests keep`.
    pub stated: Vec<Constraint>,
    /// By the types: sums that are at most 0.
    pub ranges: Vec<Linear>,
    /// The slots of arrays that always have a cell.
    pub never_empty: BTreeSet<usize>,
    /// Those of [`Term::Opaque`].
    pub formulas: Vec<Formula>,
    /// By the slots of each graph's ends.
    pub graph_sizes: BTreeMap<[usize; 2], GraphSizes>,
}

#[derive(Default)]
pub struct Constraints {
    by_subject: BTreeMap<Term, Vec<Constraint>>,
    /// The slots of values that must be large for some size to be.
    size_limits: BTreeSet<usize>,
    /// The slots of values that must be small for some size to be large.
    size_rivals: BTreeSet<usize>,
    formulas: Vec<Formula>,
    graph_sizes: BTreeMap<[usize; 2], GraphSizes>,
}

impl Constraints {
    pub fn new<'a>(premises: Premises, fields: impl Iterator<Item = &'a Field>) -> Constraints {
        let Premises { stated, ranges, never_empty, formulas, graph_sizes } = premises;
        let fields: BTreeMap<_, _> = fields.map(|field| (field.slot, field)).collect();
        let mut waiting = BTreeMap::new();
        for constraint in stated {
            file(constraint, &mut waiting);
        }
        let mut types = BTreeMap::new();
        for range in ranges {
            file(Constraint::AtMostZero(range), &mut types);
        }

        let mut constraints = Constraints { formulas, graph_sizes, ..Constraints::default() };
        while let Some((subject, own)) = waiting.pop_last() {
            let (Term::Length(slot) | Term::Value(slot) | Term::Cell(slot) | Term::Sum(slot)) = subject
            else {
                continue;
            };
            let Some(field) = fields.get(&slot) else { continue };
            let is_length = subject == Term::Length(slot);
            if is_length && field.word.is_none() {
                continue;
            }
            let mut bounds = inequalities(&own);
            if is_length || field.is_size || constraints.limits_a_size(slot) {
                constraints.size_limits.extend(bounds.iter().flat_map(|bound| in_upper_bound(bound, -1)));
                let rivals = bounds.iter().flat_map(|bound| in_upper_bound(bound, 1));
                constraints.size_rivals.extend(rivals.filter(|&rival| rival != slot));
            }
            let stated = bounds.len();
            bounds.extend(types.get(&subject).map_or(Vec::new(), |ranges| inequalities(ranges)));
            if is_length || field.domain.is_numbers() && subject != Term::Sum(slot) {
                let within_size =
                    |sign| Linear { terms: vec![(Term::Size, -1), (subject, sign)], constant: 0 };
                bounds.extend([1, -1].map(within_size));
            }
            for (at, one) in bounds[..stated].iter().enumerate() {
                for other in &bounds[at + 1..] {
                    if let Some(implied) = eliminate(one, other, never_empty.contains(&slot)) {
                        file(Constraint::AtMostZero(implied), &mut waiting);
                    }
                }
            }
            constraints.by_subject.insert(subject, own);
        }
        constraints
    }

    pub fn on(&self, subject: Term) -> &[Constraint] {
        self.by_subject.get(&subject).map_or(&[], Vec::as_slice)
    }

    pub fn limits_a_size(&self, slot: usize) -> bool {
        self.size_limits.contains(&slot)
    }

    pub fn crowds_a_size(&self, slot: usize) -> bool {
        self.size_rivals.contains(&slot)
    }

    pub fn graph_sizes(&self, ends: [usize; 2]) -> GraphSizes {
        self.graph_sizes.get(&ends).copied().unwrap_or_default()
    }

    pub fn formula(&self, number: usize) -> &Formula {
        &self.formulas[number]
    }
}

fn file(constraint: Constraint, by_subject: &mut BTreeMap<Term, Vec<Constraint>>) {
    let linear = constraint.linear();
    let Some((subject, _)) = linear.subject() else { return };
    let is_usable = match linear.array() {
        // A sum would be worked out again for each cell.
        Some(_) => !linear.terms.iter().any(|(term, _)| matches!(term, Term::Sum(_))),
        None => !linear.has(Term::Offset),
    };
    let known = by_subject.entry(subject).or_default();
    if is_usable && known.len() < MOST_ON_ONE_TERM && !known.contains(&constraint) {
        known.push(constraint);
    }
}

fn inequalities(constraints: &[Constraint]) -> Vec<Linear> {
    let inequalities = constraints.iter().filter(|it| matches!(it, Constraint::AtMostZero(_)));
    inequalities.map(|it| it.linear().clone()).collect()
}

/// The single values that, as they grow, leave the subject of `bound` more room above if `sign` is -1, and less
/// if it is 1.
fn in_upper_bound(bound: &Linear, sign: i128) -> Vec<usize> {
    if bound.subject().is_none_or(|(_, coefficient)| coefficient < 0) {
        return Vec::new();
    }
    let limit = |&(term, coefficient): &(Term, i128)| match term {
        Term::Value(slot) if coefficient.signum() == sign => Some(slot),
        _ => None,
    };
    bound.terms.iter().filter_map(limit).collect()
}

/// What two bounds on one subject imply without it, if one is from above and one from below.
fn eliminate(one: &Linear, other: &Linear, has_a_cell: bool) -> Option<Linear> {
    let (subject, in_one) = one.subject()?;
    let (_, in_other) = other.subject()?;
    if in_one.signum() == in_other.signum() {
        return None;
    }
    let implied = one.times(in_other.checked_abs()?)?.plus(in_one.checked_abs()?, other)?;
    let holds = match subject {
        // Of an empty array anything is true. A bound by the size is a wish, and need not follow.
        Term::Cell(_) => implied.array().is_some() || has_a_cell || implied.has(Term::Size),
        // The two arrays may differ in shape.
        _ => one.array().is_none() || other.array().is_none(),
    };
    holds.then_some(implied)
}
