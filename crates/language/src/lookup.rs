//! The rounds of a loop, grouped by the values of its columns: an edge list as an adjacency list.

use std::borrow::Cow;
use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_input::Cells;

use super::operators::Binary;
use super::program::{Loop, Measure};

pub struct Matches {
    /// The values of the counter, group by group, and rising within each. If all rounds may have to be tried, they follow.
    pub indexes: Cells,
    /// Where each group begins among them, and where the last ends.
    pub starts: Cells,
    pub keys: Keys,
    /// The least and the greatest value of each column that is measured.
    pub(super) measures: Vec<[i64; 2]>,
}

/// The value that a column has in each group's rounds.
pub enum Keys {
    /// Every value from this on has a group, which may be empty.
    From(i64),
    /// Rising.
    Listed(Cells),
}

/// The value of a column in each round.
pub(super) struct Column<'a> {
    cells: Cow<'a, Cells>,
    /// Where that of the first round lies.
    first: usize,
    pub(super) bounds: [i64; 2],
}

impl<'a> Column<'a> {
    pub(super) fn new(cells: Cow<'a, Cells>, first: usize, rounds: usize) -> Self {
        let bounds = match cells.bounds() {
            Some((least, most)) if rounds == cells.len() => [least, most],
            _ => {
                let values = (first..first + rounds).map(|at| cells.get(at));
                values.fold([i64::MAX, i64::MIN], |[least, most], value| [least.min(value), most.max(value)])
            }
        };
        Column { cells, first, bounds }
    }

    /// The [`hash`] of `parts` in each round.
    pub(super) fn hashed(parts: &[Column], rounds: usize, budget: &Budget) -> Result<Self, Stopped> {
        let mut hashes = budget.filled(0, rounds)?;
        for (round, hashed) in hashes.iter_mut().enumerate() {
            let values = parts.iter().map(|part| part.cells.get(part.first + round));
            let apply = |operator: Binary, left, right| operator.apply(left, right).unwrap_or(0);
            *hashed = hash(values, rounds as i64, |constant| constant, apply) as i32;
        }
        Ok(Column::new(Cow::Owned(Cells::Halves(hashes)), 0, rounds))
    }
}

/// No lookup has more keys.
pub(super) const MOST_KEYS: usize = 3;

/// A number below `slots`, which are fewer than 2^31. No step of it can fail. It is worked out on numbers for the columns, and
/// written as an expression for the keys.
///
/// This is multiplicative hashing, as in Knuth, *The Art of Computer Programming*, volume 3, section 6.4.
#[inline]
pub(super) fn hash<T>(
    values: impl Iterator<Item = T>,
    slots: T,
    constant: impl Fn(i64) -> T,
    apply: impl Fn(Binary, T, T) -> T,
) -> T {
    // The fractions 1/g, 1/g^2 and 1/g^3 of 2^31, where g^4 = g + 1. They spread the points of a grid evenly.
    const FACTORS: [i64; MOST_KEYS] = [1_759_159_577, 1_441_055_173, 1_180_472_787];
    let low_bits = |value| apply(Binary::BitAnd, value, constant((1 << 31) - 1));
    let mut sum = constant(0);
    for (value, factor) in values.zip(FACTORS) {
        sum = low_bits(apply(Binary::Add, sum, apply(Binary::Multiply, low_bits(value), constant(factor))));
    }
    apply(Binary::ShiftRight, apply(Binary::Multiply, sum, slots), constant(31))
}

/// The lookup by which a loop finds its rounds, and its matches.
pub fn chosen<'m>(matches: &'m [Option<Matches>], each: &Loop) -> Option<(usize, &'m Matches)> {
    each.lookups.clone().find_map(|lookup| Some((lookup, matches.get(lookup)?.as_ref()?)))
}

pub fn measured(matches: &[Option<Matches>], Measure { lookup, column, is_greatest }: Measure) -> i64 {
    let matches = matches[lookup].as_ref().expect("only a lookup that is in use is probed");
    matches.measures[column][usize::from(is_greatest)]
}

impl Matches {
    /// Of `rounds` rounds, in the first of which the counter is `first`. All columns together have fewer than 2^30 values.
    pub(super) fn new(
        columns: &[Column],
        first: i64,
        rounds: usize,
        may_try_all: bool,
        budget: &Budget,
    ) -> Result<Matches, Stopped> {
        let least = columns.iter().map(|column| column.bounds[0]).min().unwrap_or(0);
        let most = columns.iter().map(|column| column.bounds[1]).max().unwrap_or(0);
        let mut order = Vec::new();
        budget.grow(&mut order, rounds * (columns.len() + usize::from(may_try_all)))?;
        let (starts, keys) = if most.abs_diff(least) < 4 * rounds as u64 + 1024 {
            (counting_sort(columns, rounds, [least, most], &mut order, budget)?, Keys::From(least))
        } else {
            sort(columns, rounds, &mut order, budget)?
        };
        if may_try_all {
            order.extend(0..rounds as i32);
        }
        let indexes = match (i32::try_from(first), i32::try_from(first + (rounds as i64 - 1))) {
            (Ok(first), Ok(_)) => Cells::Halves(order.into_iter().map(|round| first + round).collect()),
            _ => Cells::Words(order.into_iter().map(|round| first + i64::from(round)).collect()),
        };
        Ok(Matches { indexes, starts: Cells::Halves(starts), keys, measures: Vec::new() })
    }

    pub fn groups(&self) -> usize {
        self.starts.len() - 1
    }

    /// The part of `indexes` that follows the groups.
    pub fn all(&self) -> Range<usize> {
        self.starts.get(self.groups()) as usize..self.indexes.len()
    }

    pub(super) fn sizes(&self) -> impl Iterator<Item = u64> {
        (0..self.groups()).map(|group| self.starts.get(group + 1).abs_diff(self.starts.get(group)))
    }

    /// How many rounds are found, if each round's value is the key once.
    pub(super) fn finds(&self) -> u64 {
        self.sizes().map(|size| size * size).sum()
    }

    /// The part of `indexes` in which a column equals `key`.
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

/// Shows each round with each value that a column has in it. An edge from a vertex to itself is shown once.
#[inline]
fn each_entry(columns: &[Column], rounds: usize, mut see: impl FnMut(i64, i32)) {
    let at = |column: &Column, round| column.cells.get(column.first + round);
    if let [column] = columns {
        return (0..rounds).for_each(|round| see(at(column, round), round as i32));
    }
    for round in 0..rounds {
        for (place, column) in columns.iter().enumerate() {
            let value = at(column, round);
            if columns[..place].iter().all(|earlier| at(earlier, round) != value) {
                see(value, round as i32);
            }
        }
    }
}

/// Puts the rounds into `order` by their values, and returns where those of each value begin.
fn counting_sort(
    columns: &[Column],
    rounds: usize,
    [least, most]: [i64; 2],
    order: &mut Vec<i32>,
    budget: &Budget,
) -> Result<Vec<i32>, Stopped> {
    let group = |value: i64| value.abs_diff(least) as usize;
    // Each group is counted two places on. It then begins one place on, and filling it moves that to its end.
    let mut starts = budget.filled(0i32, group(most) + 3)?;
    each_entry(columns, rounds, |value, _| starts[group(value) + 2] += 1);
    for group in 1..starts.len() {
        starts[group] += starts[group - 1];
    }
    order.resize(starts.pop().unwrap_or(0) as usize, 0);
    each_entry(columns, rounds, |value, round| {
        let next = &mut starts[group(value) + 1];
        order[*next as usize] = round;
        *next += 1;
    });
    Ok(starts)
}

/// The same for values that lie far apart, of which only those that occur get a group.
fn sort(
    columns: &[Column],
    rounds: usize,
    order: &mut Vec<i32>,
    budget: &Budget,
) -> Result<(Vec<i32>, Keys), Stopped> {
    let mut entries = Vec::new();
    budget.grow(&mut entries, rounds * columns.len())?;
    each_entry(columns, rounds, |value, round| entries.push((value, round)));
    entries.sort_unstable();
    let mut starts = Vec::new();
    let mut keys = Vec::new();
    for (key, round) in entries {
        if keys.last() != Some(&key) {
            budget.push(&mut keys, key)?;
            budget.push(&mut starts, order.len() as i32)?;
        }
        order.push(round);
    }
    budget.push(&mut starts, order.len() as i32)?;
    Ok((starts, Keys::Listed(Cells::Words(keys))))
}
