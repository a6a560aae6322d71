//! Reads the cells of one field, and holds them to its demands.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use bestplay_base::budget::Budget;
use bestplay_text::{Diagnostic, Place, Reader, Rows, are_digits};

use super::grid_shape::GridShape;
use crate::schema::{Allowed, Error, Extent, Field, too_large};
use crate::values::{Array, Axis, Values};

/// The cells read between two looks at the budget.
pub(super) const BATCH: usize = 1 << 14;

/// Rows of up to so many numbers are read many at a time.
const NARROW: usize = 64;

/// A field that is being read.
pub(super) struct FieldReader<'a> {
    pub(super) field: &'a Field,
    /// The field's own axes, without that of the lines.
    pub(super) axes: Vec<Axis>,
    pub(super) allowed: Allowed,
    pub(super) shape: GridShape<'a>,
    /// Within `input for`, the line that is being read.
    pub(super) row: Option<usize>,
    /// For words: the bytes that need no look of their own, once that is known.
    pub(super) plain_bytes: Option<Box<[bool; 256]>>,
    /// The values that may come only once, and have come.
    seen: Seen,
}

/// A set of numbers. Small ones, as in a permutation, take a bit each.
#[derive(Default)]
struct Seen {
    small: Vec<u64>,
    others: HashSet<i64>,
}

impl Seen {
    /// Returns whether `value` is new.
    fn insert(&mut self, value: i64) -> bool {
        if !(0..1 << 22).contains(&value) {
            return self.others.insert(value);
        }
        let (word, bit) = (value as usize / 64, 1 << (value % 64));
        if word >= self.small.len() {
            self.small.resize(word + 1, 0);
        }
        let is_new = self.small[word] & bit == 0;
        self.small[word] |= bit;
        is_new
    }
}

impl<'a> FieldReader<'a> {
    /// Gives the field's slot its shape. `lines` is the first axis, within `input for`.
    pub(super) fn new(
        field: &'a Field,
        lines: Option<Axis>,
        values: &mut Values,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let axes = field.extents.iter().map(|extent| extent.axis(&field.name, values, budget));
        let axes = axes.collect::<Result<Vec<_>, _>>()?;
        let all: Vec<_> = lines.into_iter().chain(axes.iter().copied()).collect();
        Array::size(&all).ok_or_else(|| too_large(&field.name))?;
        values.0[field.slot] = Array { axes: all, ..Array::default() };
        let allowed =
            if field.varies { Allowed::Listed(Vec::new()) } else { field.domain.allowed(values, budget)? };
        let shape = GridShape::default();
        Ok(FieldReader { field, axes, allowed, shape, row: None, plain_bytes: None, seen: Seen::default() })
    }

    /// Within `input for`, comes before each line's part is read.
    #[inline]
    pub(super) fn begin_row(
        &mut self,
        row: usize,
        values: &mut Values,
        budget: &Budget,
    ) -> Result<(), Error> {
        self.row = Some(row);
        values.0[self.field.slot].axes[0].len = row + 1;
        if let Some((axis, _)) = self.field.begin_row(row, values, budget)? {
            self.axes[0] = axis;
        }
        Ok(())
    }

    /// Reads the whole field, or within `input for` one line's part of it.
    #[inline]
    pub(super) fn read(
        &mut self,
        input: &mut Reader,
        values: &mut Values,
        budget: &Budget,
    ) -> Result<(), Error> {
        if self.field.varies {
            self.allowed = self.field.domain.allowed(values, budget)?;
        }
        if let Some(word) = &self.field.word {
            return self.read_word(word, input, values, budget);
        }
        if self.axes.len() > 1 {
            self.shape = GridShape::new(&self.field.name, &self.axes, input);
        }
        let array = &mut values.0[self.field.slot];
        if !self.field.domain.is_numbers() {
            return self.read_characters(input, array, budget);
        }
        let (low, high) = self.allowed.ends();
        if self.field.places > 0 {
            return self.read_decimals(input, array, low..=high, budget);
        }
        if self.axes.is_empty() && !self.field.demands.distinct {
            let name = std::fmt::from_fn(|f| f.write_str(&self.next_name(array)));
            let number = input.number(low..=high, name)?;
            array.cells.push(number);
            return Ok(());
        }
        self.read_numbers(input, array, low..=high, budget)
    }

    /// Its range, if each line has one number of it and nothing else is demanded of that.
    pub(super) fn plain_range(&self) -> Option<RangeInclusive<i64>> {
        let Field { domain, varies, demands, places, .. } = self.field;
        let (low, high) = self.allowed.ends();
        (domain.is_numbers() && *places == 0 && !varies && !demands.distinct && self.axes.is_empty())
            .then_some(low..=high)
    }

    pub(super) fn is_open(&self, axis: usize) -> bool {
        self.field.extents.get(axis).is_some_and(Extent::is_open)
    }

    /// The number of rows and their length, where the input does not decide them.
    pub(super) fn rows_and_width(&self) -> (Option<usize>, Option<usize>) {
        let Some((width, rows)) = self.axes.split_last() else { return (Some(1), Some(1)) };
        let has_open_rows = !rows.is_empty() && self.is_open(0);
        (
            (!has_open_rows).then(|| rows.iter().map(|axis| axis.len).product()),
            (!self.is_open(rows.len())).then_some(width.len),
        )
    }

    /// Records the sizes that the input decided.
    pub(super) fn settle(&self, array: &mut Array, width: usize) -> Result<(), Diagnostic> {
        if self.is_open(0) {
            array.axes[0].len = array.cells.len() / if self.axes.len() == 1 { 1 } else { width.max(1) };
        }
        if self.is_open(1) {
            array.axes[1].len = width;
        }
        let fits = Array::size(&array.axes).is_some()
            && array.axes.iter().all(|axis| i64::try_from(axis.last()).is_ok() || axis.len == 0);
        if fits { Ok(()) } else { Err(too_large(&self.field.name)) }
    }

    /// The name of the next cell of `array`.
    pub(super) fn next_name(&self, array: &Array) -> String {
        format!("`{}`", array.cell_name(&self.field.name, array.cells.len()))
    }

    fn read_numbers(
        &mut self,
        input: &mut Reader,
        array: &mut Array,
        range: RangeInclusive<i64>,
        budget: &Budget,
    ) -> Result<(), Error> {
        let (rows, known_width) = self.rows_and_width();
        if rows == Some(0) || known_width == Some(0) {
            return Ok(());
        }
        let mut row = Vec::new();
        let width = match known_width {
            Some(width) => width,
            None => {
                // A list runs to the end of the input, and a grid's first row to the end of its line.
                input.word_place(&self.next_name(array))?;
                let line = input.logical_line();
                let mut run = None;
                while !input.is_at_end()? && (self.axes.len() == 1 || input.logical_line() == line) {
                    let place = input.place();
                    input.digits_or_number(&range, &self.next_name(array), &mut row)?;
                    run = run.or((row.len() > 1).then_some(place));
                    // Beside other numbers, `12` is more likely a value out of range than two cells.
                    // So it is in the list `[12]`.
                    let is_list = self.axes.len() == 1 && input.has_entered_list();
                    if let Some(run) = run
                        && (array.cells.len() > 0 || is_list)
                    {
                        let message = format!("`{}` holds single digits", self.field.name);
                        let label = "a run of digits must be a whole row";
                        return Err(input.error(run, message, label).into());
                    }
                    self.keep_row(input, place, array, &mut row, budget)?;
                }
                array.cells.len()
            }
        };
        if self.is_open(1) {
            array.axes[1].len = width;
            self.shape = GridShape::new(&self.field.name, &[Axis::default(), array.axes[1]], input);
        }
        let done = usize::from(known_width.is_none());
        match rows {
            Some(rows) => {
                // A run of digits may be a whole row, which only the general path knows.
                let is_plain = width <= NARROW && *range.end() > 9 && !self.field.demands.distinct;
                let ranges = vec![range.clone(); if is_plain { width } else { 0 }];
                let mut left = rows.saturating_sub(done);
                while left > 0 {
                    self.read_row(input, array, width, &range, budget)?;
                    left -= 1;
                    if is_plain && left > 0 && self.shape.is_settled(input) {
                        let passage = input.look_at_rows(left.min(BATCH / width), &ranges, &mut row)?;
                        input.pass_over(passage);
                        left -= row.len() / width;
                        self.shape.saw(row.len(), input)?;
                        self.keep_row(input, input.place(), array, &mut row, budget)?;
                    }
                }
            }
            None => {
                let mut rows = Rows::new(width, range).after(done);
                while rows.read(input, &mut row)? {
                    self.keep_row(input, input.place(), array, &mut row, budget)?;
                }
            }
        }
        Ok(self.settle(array, width)?)
    }

    /// Only a plain list of them can have a `*`.
    fn read_decimals(
        &mut self,
        input: &mut Reader,
        array: &mut Array,
        range: RangeInclusive<i64>,
        budget: &Budget,
    ) -> Result<(), Error> {
        let end = array.cells.len() + self.axes.iter().map(|axis| axis.len).product::<usize>();
        let mut row = Vec::new();
        while if self.is_open(0) {
            array.cells.len() == 0 || !input.is_at_end()?
        } else {
            array.cells.len() < end
        } {
            let name = std::fmt::from_fn(|f| f.write_str(&self.next_name(array)));
            let place = input.word_place(&name)?;
            row.push(input.decimal(self.field.places, &range, name)?);
            self.keep_row(input, place, array, &mut row, budget)?;
        }
        Ok(self.settle(array, 1)?)
    }

    fn read_row(
        &mut self,
        input: &mut Reader,
        array: &mut Array,
        width: usize,
        range: &RangeInclusive<i64>,
        budget: &Budget,
    ) -> Result<(), Error> {
        let end = array.cells.len() + width;
        let mut row = Vec::new();
        let place = input.word_place(&std::fmt::from_fn(|f| f.write_str(&self.next_name(array))))?;
        input.row_or_number(width, range, &|| self.next_name(array), &mut row).map_err(|error| {
            if are_digits(range) { self.shape.explain(input.word_length(), error) } else { error }
        })?;
        if row.len() > 1 {
            self.shape.saw_whole_row()?;
        }
        self.shape.saw(row.len(), input)?;
        self.keep_row(input, place, array, &mut row, budget)?;
        while array.cells.len() < end {
            // Where cells must differ they are read one by one, so that a message can point at one.
            let (count, place) = match self.field.demands.distinct {
                true => (1, input.word_place(&std::fmt::from_fn(|f| f.write_str(&self.next_name(array))))?),
                false => (BATCH.min(end - array.cells.len()).min(self.shape.batch(input)), input.place()),
            };
            let name =
                |before| format!("`{}`", array.cell_name(&self.field.name, array.cells.len() + before));
            input.numbers(count, range.clone(), name, |number| row.push(number))?;
            self.shape.saw(count, input)?;
            self.keep_row(input, place, array, &mut row, budget)?;
        }
        Ok(())
    }

    /// Moves `row`, which was read from `place` on, into `array`.
    fn keep_row(
        &mut self,
        input: &Reader,
        place: Place,
        array: &mut Array,
        row: &mut Vec<i64>,
        budget: &Budget,
    ) -> Result<(), Error> {
        self.make_room(array, row.len(), budget)?;
        if !self.field.demands.distinct {
            array.cells.push_all(row.iter().copied());
            row.clear();
            return Ok(());
        }
        for value in row.drain(..) {
            self.admit(input, place, value)?;
            array.cells.push(value);
        }
        Ok(())
    }

    pub(super) fn make_room(&self, array: &mut Array, more: usize, budget: &Budget) -> Result<(), Error> {
        if (array.cells.len() + more) / BATCH != array.cells.len() / BATCH {
            budget.check()?;
            Axis::between(1, array.cells.len() as i64).ok_or_else(|| too_large(&self.field.name))?;
        }
        Ok(array.cells.grow(more, budget)?)
    }

    /// Fails if `value`, which stands at `place`, may not come again as the next cell.
    pub(super) fn admit(&mut self, input: &Reader, place: Place, value: i64) -> Result<(), Diagnostic> {
        let Field { name, demands, .. } = self.field;
        if !demands.distinct && !demands.once.contains(&value) || self.seen.insert(value) {
            return Ok(());
        }
        let value = self.field.quoted(value);
        Err(if demands.distinct {
            input.error(
                place,
                format!("`{name}` holds {value} twice"),
                "a value that has not come yet was expected",
            )
        } else {
            input.error(place, format!("`{name}` has a second {value}"), "exactly one was expected")
        })
    }

    /// Checks the demands that only the whole array can meet.
    pub(super) fn finish(&self, input: &Reader, values: &Values) -> Result<(), Error> {
        let Field { name, demands, .. } = self.field;
        let array = &values.0[self.field.slot];
        let is_missing = |value: &&i64| array.cells.find(**value, 1).is_empty();
        if let Some(&missing) = demands.once.iter().chain(&demands.some).find(is_missing) {
            let message = format!("`{name}` has no {}", self.field.quoted(missing));
            return Err(input.error_here(message, "one was expected in the cells that end here").into());
        }
        if !demands.is_border_for_tests
            && let Some(border) = demands.border
            && let Some(at) = array.breach_of_border(border)
        {
            let [found, wanted] = [array.cells.get(at), border].map(|value| self.field.quoted(value));
            let message = format!("`{}` is {found}, but lies on the border", array.cell_name(name, at));
            let label = format!("{wanted} was expected all round the cells that end here");
            return Err(input.error_here(message, label).into());
        }
        Ok(())
    }
}
