//! The range that is left for a value, and where in it the value falls.

use bestplay_text::Diagnostic;

use super::distribution::Distribution;
use super::{Generator, Lean, Miss};
use crate::bounds::Bounds;
use crate::schema::{Allowed, Field, Magnitude};

/// The values that are tried in turn for a cell that must differ from some others.
const NEIGHBOURS: usize = 8;

impl Generator<'_> {
    pub(super) fn bounds(&self) -> Bounds<'_> {
        Bounds {
            constraints: &self.schema.constraints,
            values: &self.values,
            size: self.scale.size,
            budget: self.budget,
        }
    }

    pub(super) fn is_maximal(&self, field: &Field) -> bool {
        self.scale.is_max && self.is_count(field) || self.scale.peak == Some(field.slot)
    }

    pub(super) fn is_count(&self, field: &Field) -> bool {
        field.is_count() || self.schema.constraints.limits_a_size(field.slot)
    }

    /// `None` if the field is left to chance.
    pub(super) fn leaning(&mut self, field: &Field, allowed: &Allowed) -> Option<Distribution> {
        match self.scale.lean {
            Lean::Even { .. } if self.is_count(field) => Some(Distribution::Top(allowed.last_index() / 2)),
            Lean::Even { .. } => Some(Distribution::Uniform),
            lean if field.domain.is_numbers() && !self.is_count(field) && !field.is_place => {
                lean.distribution(allowed, self.random)
            }
            _ => None,
        }
    }

    /// What no value of `field` exceeds, unless its range leaves no choice.
    fn cap(&self, field: &Field) -> Option<u64> {
        let size = self.scale.size.or(field.usual);
        let own = match self.scale.lean {
            _ if field.is_place && !self.is_count(field) || self.scale.peak == Some(field.slot) => None,
            Lean::Even { density, .. } if self.counts_edges(field) => {
                self.scale.items.map(|items| items.saturating_mul(density))
            }
            _ if self.is_count(field) || self.scale.counts_lone_numbers && field.magnitude.is_some() => {
                self.scale.items
            }
            Lean::Even { single, .. } if field.magnitude.is_some() => Some(single),
            Lean::Even { cell, .. } => Some(cell),
            _ => None,
        };
        size.into_iter().chain(own).min()
    }

    fn counts_edges(&self, field: &Field) -> bool {
        field.is_size && self.schema.graphs().any(|graph| !graph.reads.contains(&field.slot))
    }

    /// If `field` is a number to be drawn at the top of its range: how far below that it may fall.
    pub(super) fn fall(&self, field: &Field) -> Option<u64> {
        let is_alone = |field: &&Field| field.magnitude == Some(Magnitude::Alone);
        let is_free = field.magnitude? == Magnitude::Alone
            && self.leeway.frees_lone_numbers
            && self.schema.fields().filter(is_alone).last().is_none_or(|last| last.slot != field.slot);
        let is_raised = self.scale.is_max && !is_free && !self.schema.constraints.crowds_a_size(field.slot);
        is_raised.then(|| (1 << (self.leeway.setbacks / 2).min(63)) - 1)
    }

    /// Makes each of `cells`, which are all that `field` has, [admitted](Generator::admitted).
    pub(super) fn admit_all(&mut self, field: &Field, cells: &mut [i64]) -> Result<(), Miss> {
        if self.bounds().binds(field.slot) {
            for at in 0..cells.len() {
                cells[at] = self.admitted(field, cells.len(), at, cells[at])?;
            }
        }
        Ok(())
    }

    /// `value` for the cell `at` of `cells`, or if the constraints refuse it, one that they admit.
    pub(super) fn admitted(
        &mut self,
        field: &Field,
        cells: usize,
        at: usize,
        value: i64,
    ) -> Result<i64, Miss> {
        if self.bounds().admits(field.slot, at, value) {
            return Ok(value);
        }
        let allowed = self.allowed(field, cells, Some(at))?;
        let last = allowed.last_index();
        let first = if self.is_maximal(field) || self.fall(field) == Some(0) {
            last
        } else {
            self.random.up_to(last)
        };
        let downwards = (0..=first).rev().chain((first..=last).rev());
        let mut candidates = downwards.take(NEIGHBOURS).map(|index| allowed.at(index));
        Ok(candidates.find(|&it| self.bounds().admits(field.slot, at, it)).unwrap_or(value))
    }

    pub(super) fn single(&mut self, field: &Field, allowed: &Allowed) -> i64 {
        let last = allowed.last_index();
        let related = self.previous.filter(|_| field.domain.is_numbers() && self.random.chance(15));
        let related = related.and_then(|previous| match self.random.below(4) {
            0 | 1 => Some(previous),
            2 => previous.checked_add(self.random.below(5) as i64 - 2),
            _ => previous.checked_mul(2)?.checked_add(self.random.below(3) as i64 - 1),
        });
        let value = match related.filter(|&value| allowed.contains(value)) {
            _ if self.is_maximal(field) => allowed.at(last - self.random.up_to(self.slack.min(last))),
            _ if (self.fall(field).is_none() || matches!(self.scale.lean, Lean::Mixed | Lean::Least))
                && let Some(leaning) = self.leaning(field, allowed) =>
            {
                leaning.sample(allowed, 0, self.random)
            }
            _ if let Some(fall) = self.fall(field).filter(|&fall| fall < last) => {
                allowed.at(last - self.random.up_to(fall))
            }
            Some(value) => value,
            None => Distribution::for_one(self.random).sample(allowed, 0, self.random),
        };
        self.previous = Some(value);
        value
    }

    /// The values to draw `cells` cells from, or the one `at`: at least one, and within the scale as far as may be.
    pub(super) fn allowed(&self, field: &Field, cells: usize, at: Option<usize>) -> Result<Allowed, Miss> {
        let allowed = match field.domain.allowed(&self.values, self.budget)? {
            Allowed::Range(range) if !range.is_empty() => {
                Allowed::Range(self.bounds().narrow(field.slot, at, range))
            }
            other => other,
        };
        let (low, high) = allowed.ends();
        if low > high {
            return Err(Diagnostic::new(format!("the range of `{}` is empty", field.name)).into());
        }
        let size = match self.cap(field) {
            Some(size) if field.domain.is_numbers() => i128::from(size),
            _ => return Ok(allowed),
        };
        let plainest = i128::from(0.clamp(low, high));
        // Cells that must differ need a value each.
        let needed = if field.demands.distinct { cells as i128 - 1 } else { 0 };
        let top =
            i128::from(high).min(size.max(plainest).max(i128::from(low).max(-size).min(plainest) + needed));
        let bottom = i128::from(low).max((-size).min(plainest).min(top - needed));
        Ok(Allowed::Range(bottom as i64..=top as i64))
    }
}
