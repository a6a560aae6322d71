//! What the constraints leave of a value's range, given the values before it.

use std::ops::{Range, RangeInclusive};

use bestplay_base::budget::Budget;

use super::schema::{Constraint, Constraints, Linear, Term};
use super::values::{Array, Values};

pub struct Bounds<'a> {
    pub constraints: &'a Constraints,
    /// The field in question has its axes, and all before it their cells.
    pub values: &'a Values,
    pub size: Option<u64>,
    pub budget: &'a Budget<'a>,
}

impl Bounds<'_> {
    /// The term for the value of a field, or for each of its cells.
    fn subject(&self, slot: usize) -> Term {
        if self.values.0[slot].axes.is_empty() { Term::Value(slot) } else { Term::Cell(slot) }
    }

    pub(super) fn binds(&self, slot: usize) -> bool {
        !self.constraints.on(self.subject(slot)).is_empty()
    }

    /// The part of `range`, which is not empty, that is left for the cell `at`, or else for all cells.
    pub fn narrow(&self, slot: usize, at: Option<usize>, range: RangeInclusive<i64>) -> RangeInclusive<i64> {
        self.narrow_range(self.subject(slot), at, range)
    }

    /// The least and the greatest sum that are left for `count` cells within `range`.
    pub fn sums(&self, slot: usize, count: usize, range: &RangeInclusive<i64>) -> (i128, i128) {
        let [low, high] = [range.start(), range.end()].map(|&end| i128::from(end) * count as i128);
        self.narrow_term(Term::Sum(slot), None, low, high)
    }

    /// The part of `range`, which is not empty, that is left for the length of a word.
    pub(super) fn lengths(&self, slot: usize, range: RangeInclusive<i64>) -> RangeInclusive<i64> {
        self.narrow_range(Term::Length(slot), None, range)
    }

    fn narrow_range(
        &self,
        subject: Term,
        at: Option<usize>,
        range: RangeInclusive<i64>,
    ) -> RangeInclusive<i64> {
        let (low, high) = self.narrow_term(subject, at, (*range.start()).into(), (*range.end()).into());
        low as i64..=high as i64
    }

    /// Whether the cell `at` can hold `value`, as far as is known.
    pub fn admits(&self, slot: usize, at: usize, value: i64) -> bool {
        self.constraints.on(self.subject(slot)).iter().all(|constraint| {
            let linear = constraint.linear();
            let total = |at| {
                let (coefficient, rest) = self.solve(linear, at)?;
                coefficient.checked_mul(value.into())?.checked_add(rest)
            };
            let mut totals = self.offsets(linear, Some(at)).filter_map(total);
            match constraint {
                Constraint::AtMostZero(_) => linear.has(Term::Size) || totals.all(|total| total <= 0),
                Constraint::NotZero(_) => totals.all(|total| total != 0),
            }
        })
    }

    /// A bound that would leave nothing is passed over, so that its assumption fails and is named.
    /// Those by the size come last, and are then met as nearly as can be.
    fn narrow_term(&self, subject: Term, at: Option<usize>, mut low: i128, mut high: i128) -> (i128, i128) {
        for is_by_size in [false, true] {
            for constraint in self.constraints.on(subject) {
                let Constraint::AtMostZero(linear) = constraint else { continue };
                if linear.has(Term::Size) != is_by_size {
                    continue;
                }
                for at in self.offsets(linear, at) {
                    let Some((coefficient, rest)) = self.solve(linear, at) else { continue };
                    let Some(bound) = bound(coefficient, rest) else { continue };
                    if coefficient > 0 && (bound >= low || is_by_size) {
                        high = bound.clamp(low, high);
                    } else if coefficient < 0 && (bound <= high || is_by_size) {
                        low = bound.clamp(low, high);
                    }
                }
            }
        }
        (low, high)
    }

    /// The offsets at which `linear` binds its subject, or the cell `at` of that.
    fn offsets(&self, linear: &Linear, at: Option<usize>) -> Range<usize> {
        match (linear.subject(), linear.array(), at) {
            (Some((Term::Cell(_), _)), _, Some(at)) => at..at + 1,
            (Some((Term::Cell(slot), _)), array, None) if array != Some(slot) || linear.has(Term::Offset) => {
                0..0
            }
            (Some((Term::Value(_), _)), Some(array), _) => 0..self.values.0[array].cells.len(),
            _ => 0..1,
        }
    }

    /// The subject's coefficient, and the value of all the rest if that is known.
    fn solve(&self, linear: &Linear, at: usize) -> Option<(i128, i128)> {
        let (&(_, coefficient), others) = linear.terms.split_last()?;
        let mut rest = linear.constant;
        for &(term, factor) in others {
            rest = rest.checked_add(factor.checked_mul(self.value(term, at)?)?)?;
        }
        Some((coefficient, rest))
    }

    fn value(&self, term: Term, at: usize) -> Option<i128> {
        let cell = |slot: usize, at: usize| {
            let cells = &self.values.0[slot].cells;
            (at < cells.len()).then(|| cells.get(at).into())
        };
        match term {
            Term::Size => self.size.map(i128::from),
            Term::Offset => Some(at as i128),
            Term::Length(slot) => Some(self.values.0[slot].axes.first()?.len as i128),
            Term::Value(slot) => cell(slot, 0),
            Term::Cell(slot) => cell(slot, at),
            Term::Sum(slot) => {
                let Array { axes, cells, .. } = &self.values.0[slot];
                (Array::size(axes) == Some(cells.len())).then(|| cells.iter().map(i128::from).sum())
            }
            Term::Opaque { number, .. } => {
                self.constraints.formula(number)(self.values, self.budget).ok().map(i128::from)
            }
        }
    }
}

/// The greatest `x` with `coefficient * x + rest <= 0`, or the least if the coefficient is negative.
fn bound(coefficient: i128, rest: i128) -> Option<i128> {
    let quotient = rest.checked_neg()?.div_euclid(coefficient.checked_abs()?);
    quotient.checked_mul(coefficient.signum())
}

/// Moves `cells` within `range` until they add up to `total`, each by its share of the room that there is.
pub(super) fn fit_sum(cells: &mut [i64], range: &RangeInclusive<i64>, total: i128) {
    let gap = total - cells.iter().map(|&cell| i128::from(cell)).sum::<i128>();
    let end = if gap > 0 { *range.end() } else { *range.start() };
    let room_of = |cell: i64| i128::from(cell.abs_diff(end));
    let mut all_room: i128 = cells.iter().map(|&cell| room_of(cell)).sum();
    let mut left = gap.abs().min(all_room);
    for cell in cells {
        if left == 0 {
            break;
        }
        let room = room_of(*cell);
        let share = (room as f64 * (left as f64 / all_room as f64)).round() as i128;
        all_room -= room;
        // However the share was rounded, the later cells must have room for the rest.
        let share = share.clamp((left - all_room).max(0), room.min(left));
        *cell = (i128::from(*cell) + gap.signum() * share) as i64;
        left -= share;
    }
}
