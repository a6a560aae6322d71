//! Draws many values to a total, as in "the lists hold 200,000 values in all". Values that are drawn
//! one by one rarely keep to such a limit. Where no constraint states it, likely totals are tried.

use bestplay_base::random::Random;

use super::distribution::Distribution;
use super::{Generator, MOST_WORK, Miss};
use crate::bounds::fit_sum;
use crate::schema::{Allowed, Error, Field, Item, Schema, Term};

/// Where a field stands: its item, and its place there.
pub(super) type FieldIndex = (usize, usize);

/// The first of the sizes whose total an assumption, or `distinct`, may limit.
pub(super) fn first_limited(schema: &Schema) -> Option<FieldIndex> {
    let is_limited = |field: &Field| {
        field.is_uneven() && field.demands.distinct
            || schema.items.iter().any(|it| matches!(it, Item::Assume(it) if it.reads.contains(&field.slot)))
    };
    let limits_rows = schema.fields().any(|field| field.is_uneven() && is_limited(field));
    let is_wanted =
        |field: &Field| field.is_size && field.domain.is_numbers() && (limits_rows || is_limited(field));
    schema.items.iter().enumerate().find_map(|(place, item)| match item {
        Item::Lines(lines) => {
            let is_limited_word = |field: &Field| field.word.is_some() && is_limited(field);
            lines.fields.iter().any(|field| is_wanted(field) || is_limited_word(field)).then_some((place, 0))
        }
        _ => Some((place, item.fields().iter().position(|it| !it.extents.is_empty() && is_wanted(it))?)),
    })
}

impl Generator<'_> {
    /// Draws the case from `from` on, and if that misses, again with one total after another.
    pub(super) fn within_total(&mut self, from: FieldIndex) -> Result<(), Miss> {
        let mut totals = self.totals();
        let end = (self.schema.items.len(), 0);
        loop {
            match self.items(from..end) {
                miss @ Err(_) if self.has_misfit_graph() => return miss,
                Err(Error::Refused(_)) if !totals.is_empty() && self.budget.spent() < MOST_WORK => {
                    self.budget.check()?
                }
                done => return done,
            }
            let at = if self.scale.is_max { 0 } else { self.random.below(totals.len() as u64) as usize };
            self.total = Some(totals.remove(at));
        }
    }

    /// What statements limit a total to, greatest first: a round number, or one near a number so far.
    fn totals(&self) -> Vec<u64> {
        let powers = if self.scale.is_max { 7 } else { 5 };
        let round = (0..powers).flat_map(|power| [1, 2, 3, 5].map(|digit| digit * 10u64.pow(power)));
        let arrays = self.schema.fields().map(|field| &self.values.0[field.slot]);
        let singles = arrays.filter(|array| array.axes.is_empty() && array.cells.len() == 1);
        let near = singles
            .filter_map(|array| u32::try_from(array.cells.get(0)).ok().map(u64::from))
            .flat_map(|value| [value, value.saturating_sub(1)])
            .flat_map(|value| [value, 2 * value]);
        let mut totals: Vec<_> = round.chain(near).chain([0]).collect();
        totals.sort_unstable_by(|one, other| other.cmp(one));
        totals.dedup();
        totals
    }

    /// The distribution for the `cells` cells of `field`.
    pub(super) fn distribution(&mut self, field: &Field, allowed: &Allowed, cells: usize) -> Distribution {
        let distribution = self.free_distribution(field, allowed, cells);
        let Allowed::Range(range) = allowed else { return distribution };
        if field.varies
            || field.demands.distinct
            || self.schema.constraints.on(Term::Sum(field.slot)).is_empty()
        {
            return distribution;
        }
        let mut drawn = match self.is_maximal(field) && self.total.is_none() {
            true => vec![*range.end(); cells],
            false => (0..cells).map(|at| distribution.sample(allowed, at, self.random)).collect(),
        };
        let (least, most) = self.bounds().sums(field.slot, cells, range);
        let sum: i128 = drawn.iter().map(|&cell| i128::from(cell)).sum();
        let nearest = sum.clamp(least, most);
        // Mistakes show at the limit itself, so that is common.
        let inward = match self.scale.is_max || self.random.chance(50) {
            true => 0,
            false => self.random.up_to(u64::try_from(most - least).unwrap_or(u64::MAX)),
        };
        fit_sum(&mut drawn, range, nearest + (nearest - sum).signum() * i128::from(inward));
        Distribution::Shares(drawn.into_iter().map(|cell| cell.abs_diff(*range.start())).collect())
    }

    /// A distribution that knows of no constraint on the sum.
    fn free_distribution(&mut self, field: &Field, allowed: &Allowed, cells: usize) -> Distribution {
        if let Some(total) = self.total
            && field.is_size
            && field.ragged.is_none()
        {
            let least = u64::try_from(allowed.ends().0).unwrap_or(0).saturating_mul(cells as u64);
            return Distribution::Shares(shares(total.saturating_sub(least), cells as u64, self.random));
        }
        self.leaning(field, allowed).unwrap_or_else(|| Distribution::for_many(allowed, self.random))
    }
}

/// `count` numbers that add up to `total`.
pub(super) fn shares(mut total: u64, count: u64, random: &mut Random) -> Vec<u64> {
    let mut shares = Vec::new();
    for left in (1..=count).rev() {
        // Up to twice the mean, and rounded by chance, since the mean may be below 1.
        let drawn = (random.up_to(2 * total) + random.below(left)) / left;
        let share = if left == 1 { total } else { drawn.min(total) };
        total -= share;
        shares.push(share);
    }
    shares
}
