//! The indexes of an array, grouped by their cells: an edge list as an adjacency list.

use std::ops::{Range, RangeInclusive};

use bestplay_base::budget::{Budget, Stopped};
use bestplay_input::{Array, Cells};

pub struct Matches {
    /// Group by group, and rising within each.
    pub indexes: Cells,
    /// Where each group begins among them, and where the last ends.
    pub starts: Cells,
    pub keys: Keys,
}

/// The cell that each group's indexes have.
pub enum Keys {
    /// Every value from this on has a group, which may be empty.
    From(i64),
    /// Rising.
    Listed(Cells),
}

impl Matches {
    /// Of the cells at `offsets`, which lie within `array`. There is at least one.
    pub(super) fn new(
        array: &Array,
        offsets: RangeInclusive<usize>,
        budget: &Budget,
    ) -> Result<Matches, Stopped> {
        let Array { cells, axes, .. } = array;
        let (least, most) = cells.bounds().unwrap_or_default();
        // An array has fewer than 2^31 cells.
        let mut order = budget.filled(0i32, offsets.end() + 1 - offsets.start())?;
        let (starts, keys) = if most.abs_diff(least) < 4 * order.len() as u64 + 1024 {
            (counting_sort(cells, offsets, least..=most, &mut order, budget)?, Keys::From(least))
        } else {
            sort(cells, offsets, &mut order, budget)?
        };
        let first = axes[0].first;
        let indexes = match (i32::try_from(first), i32::try_from(axes[0].last())) {
            (Ok(first), Ok(_)) => Cells::Halves(order.into_iter().map(|offset| first + offset).collect()),
            _ => Cells::Words(order.into_iter().map(|offset| first + i64::from(offset)).collect()),
        };
        Ok(Matches { indexes, starts: Cells::Halves(starts), keys })
    }

    pub fn groups(&self) -> usize {
        self.starts.len() - 1
    }

    /// The part of `indexes` whose cells hold `key`.
    pub(super) fn span(&self, key: i64) -> Range<usize> {
        let group = match &self.keys {
            Keys::From(least) => key.checked_sub(*least).and_then(|group| usize::try_from(group).ok()),
            Keys::Listed(keys) => keys.binary_search(key),
        };
        let start = |group| self.starts.get(group) as usize;
        group.filter(|&group| group < self.groups()).map_or(0..0, |group| start(group)..start(group + 1))
    }
}

impl Keys {
    pub fn listed(&self) -> Option<&Cells> {
        if let Keys::Listed(keys) = self { Some(keys) } else { None }
    }
}

/// Puts `offsets` into `order` by their cells, and returns where those of each value begin.
fn counting_sort(
    cells: &Cells,
    offsets: RangeInclusive<usize>,
    values: RangeInclusive<i64>,
    order: &mut [i32],
    budget: &Budget,
) -> Result<Vec<i32>, Stopped> {
    let group = |value: i64| value.abs_diff(*values.start()) as usize;
    let mut starts = budget.filled(0i32, group(*values.end()) + 2)?;
    let offsets = *offsets.start()..offsets.end() + 1;
    for offset in offsets.clone() {
        starts[group(cells.get(offset))] += 1;
    }
    for group in 1..starts.len() {
        starts[group] += starts[group - 1];
    }
    for offset in offsets.rev() {
        let start = &mut starts[group(cells.get(offset))];
        *start -= 1;
        order[*start as usize] = offset as i32;
    }
    Ok(starts)
}

/// The same for values that lie far apart, of which only those that occur get a group.
fn sort(
    cells: &Cells,
    offsets: RangeInclusive<usize>,
    order: &mut [i32],
    budget: &Budget,
) -> Result<(Vec<i32>, Keys), Stopped> {
    for (slot, offset) in order.iter_mut().zip(offsets) {
        *slot = offset as i32;
    }
    order.sort_by_key(|&offset| cells.get(offset as usize));
    let mut starts = Vec::new();
    let mut keys = Vec::new();
    for (place, &offset) in (0..).zip(&*order) {
        let key = cells.get(offset as usize);
        if keys.last() != Some(&key) {
            budget.push(&mut keys, key)?;
            budget.push(&mut starts, place)?;
        }
    }
    budget.push(&mut starts, order.len() as i32)?;
    Ok((starts, Keys::Listed(Cells::Words(keys))))
}
