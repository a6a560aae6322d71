//! One input: a number, a word or an array, with its indexes and what its cells must satisfy.

use std::ops::Range;

use bestplay_base::budget::Budget;
use bestplay_text::{quoted_character, with_point};

use super::{Domain, Error, Formula, Word, character, too_large};
use crate::values::{Axis, MOST_CELLS, Values};

pub struct Field {
    pub name: String,
    pub slot: usize,
    pub extents: Vec<Extent>,
    /// The indexes of each line's row, if they differ from line to line. Its one extent is then empty.
    pub ragged: Option<Extent>,
    /// Its one extent is then empty too. Within `input for`, its array is ragged.
    pub word: Option<Word>,
    pub domain: Domain,
    /// Its numbers are written with so many decimal places: with two, 57 is `0.57`.
    pub places: usize,
    /// The domain differs from line to line.
    pub varies: bool,
    pub demands: Demands,
    /// The size of some later field depends on it.
    pub is_size: bool,
    /// It is the number of vertices of an implied graph.
    pub counts_vertices: bool,
    /// Its range depends on a count, as that of a vertex does.
    pub is_place: bool,
    pub layout: FieldLayout,
    /// For a single number that the largest input has as large as it may be.
    pub magnitude: Option<Magnitude>,
    /// The largest magnitude that is generated unless a size is asked for.
    pub usual: Option<u64>,
}

/// How an array departs from the usual layout when it is written.
#[derive(Clone, Copy, Debug, Default)]
pub struct FieldLayout {
    /// Whether a space stands between its cells. Otherwise that is so for numbers alone.
    pub is_spaced: Option<bool>,
    /// All its rows share one line.
    pub is_flat: bool,
}

/// Why a greater number is taken to make a larger case, though it sizes no input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Magnitude {
    /// It sizes a part of the position.
    OfPosition,
    /// No other input bounds it, as `n` bounds a vertex.
    Alone,
}

/// The indexes of an array. Without `high`, the input decides how many there are.
pub struct Extent {
    pub low: Formula,
    pub high: Option<Formula>,
}

/// What the cells of an array must satisfy together.
#[derive(Clone, Debug, Default)]
pub struct Demands {
    pub distinct: bool,
    pub once: Vec<i64>,
    pub some: Vec<i64>,
    pub border: Option<i64>,
    /// The border is drawn, but not asked of any input.
    pub is_border_for_tests: bool,
    /// Sets of values of which exactly one cell holds any. A definition checks this, not the reader.
    pub one_of: Vec<Vec<i64>>,
}

impl Field {
    /// A number, or an array of them, with no demands.
    pub fn numbers(name: &str, slot: usize, extents: Vec<Extent>, low: Formula, high: Formula) -> Field {
        Field {
            name: name.to_owned(),
            slot,
            extents,
            ragged: None,
            word: None,
            domain: Domain::Numbers(low, high),
            places: 0,
            varies: false,
            demands: Demands::default(),
            is_size: false,
            counts_vertices: false,
            is_place: false,
            layout: FieldLayout::default(),
            magnitude: None,
            usual: None,
        }
    }

    /// One of its values, as messages show it.
    pub(crate) fn quoted(&self, value: i64) -> String {
        if self.domain.is_numbers() {
            with_point(value, self.places)
        } else {
            quoted_character(character(value))
        }
    }

    /// Whether its cells have the border that it declares, if any.
    pub(crate) fn has_its_border(&self, values: &Values) -> bool {
        self.demands.border.is_none_or(|border| values.0[self.slot].breach_of_border(border).is_none())
    }

    /// Whether it says how many there are of something.
    pub fn is_count(&self) -> bool {
        self.is_size || self.counts_vertices
    }

    /// Gives the line `row` its indexes, in place of any that it or later lines had.
    /// `None` if the field's rows are all alike.
    pub(crate) fn begin_row(
        &self,
        row: usize,
        values: &mut Values,
        budget: &Budget,
    ) -> Result<Option<(Axis, Range<usize>)>, Error> {
        let Some(extent) = &self.ragged else { return Ok(None) };
        let axis = extent.axis(&self.name, values, budget)?;
        Ok(Some((axis, self.set_row(row, axis, values, budget)?)))
    }

    /// Gives a word its length, or within `input for` that of the line `row`. Returns where its cells lie.
    pub(crate) fn set_length(
        &self,
        row: Option<usize>,
        len: usize,
        values: &mut Values,
        budget: &Budget,
    ) -> Result<Range<usize>, Error> {
        let axis = Axis { first: 1, len };
        let Some(row) = row else {
            values.0[self.slot].axes = vec![axis];
            return Ok(0..len);
        };
        self.set_row(row, axis, values, budget)
    }

    fn set_row(
        &self,
        row: usize,
        axis: Axis,
        values: &mut Values,
        budget: &Budget,
    ) -> Result<Range<usize>, Error> {
        let ragged = values.0[self.slot].ragged.get_or_insert_default();
        let start = row.checked_sub(1).map_or(0, |before| ragged.cells_of(before).end);
        if start + axis.len > MOST_CELLS {
            return Err(too_large(&self.name).into());
        }
        ragged.set_row(row, axis, start, budget)?;
        Ok(start..start + axis.len)
    }

    /// Within `input for`, whether each line has its own number of cells.
    pub(crate) fn is_uneven(&self) -> bool {
        self.ragged.is_some() || self.word.is_some()
    }

    /// Whether it is written as one number, character or word.
    pub(crate) fn is_one_token(&self) -> bool {
        self.extents.is_empty() || self.word.is_some()
    }

    /// A grid, or characters with the space among them, cannot share a line with what follows.
    pub(crate) fn has_own_lines(&self) -> bool {
        self.extents.len() > 1 || matches!(&self.domain, Domain::Characters(listed) if listed.contains(&' '))
    }
}

impl Demands {
    /// Whether at most one cell may hold `value`.
    pub(crate) fn is_single(&self, value: &i64) -> bool {
        self.once.contains(value) || self.one_of.iter().any(|set| set.contains(value))
    }

    /// Those of `one_of` that no value of `once` meets already.
    pub(crate) fn open_sets(&self) -> impl Iterator<Item = &Vec<i64>> {
        self.one_of.iter().filter(|set| !set.iter().any(|value| self.once.contains(value)))
    }
}

impl Extent {
    /// Whether the input decides its length.
    pub(crate) fn is_open(&self) -> bool {
        self.high.is_none()
    }

    /// The axis, which is empty if the input decides its length. `name` is the array's.
    pub(crate) fn axis(&self, name: &str, values: &Values, budget: &Budget) -> Result<Axis, Error> {
        let first = (self.low)(values, budget)?;
        let Some(high) = &self.high else { return Ok(Axis { first, len: 0 }) };
        Ok(Axis::between(first, high(values, budget)?).ok_or_else(|| too_large(name))?)
    }
}
