//! Reads a field of characters.

use bestplay_base::budget::Budget;
use bestplay_text::{Diagnostic, Glyph, Place, Reader, plural, transposed_rows};

use super::fields::{BATCH, FieldReader};
use super::grid_shape::swapped_sizes;
use crate::schema::{Error, too_large};
use crate::values::{Array, Axis};

const SPACE: i64 = b' ' as i64;

impl FieldReader<'_> {
    pub(super) fn read_characters(
        &mut self,
        input: &mut Reader,
        array: &mut Array,
        budget: &Budget,
    ) -> Result<(), Error> {
        match self.rows_and_width() {
            (Some(0), _) | (_, Some(0)) => Ok(()),
            (Some(rows), Some(width)) if !self.allowed.contains(SPACE) => {
                self.read_run(input, array, Some(rows * width), budget)
            }
            (Some(1), None) if self.axes.len() == 1 && !self.allowed.contains(SPACE) => {
                self.read_run(input, array, None, budget)?;
                Ok(self.settle(array, 1)?)
            }
            (rows, width) => self.read_lines(input, array, rows, width, budget),
        }
    }

    /// Reads `count` characters, or all that are left, whatever stands between them.
    fn read_run(
        &mut self,
        input: &mut Reader,
        array: &mut Array,
        count: Option<usize>,
        budget: &Budget,
    ) -> Result<(), Error> {
        let end = count.map_or(usize::MAX, |count| array.cells.len() + count);
        // The table pays only for itself on a long run.
        let plain = count.is_none_or(|count| count > 64).then(|| self.table_of_plain_bytes());
        let mut last = input.place();
        while array.cells.len() < end {
            self.make_room(array, 1, budget)?;
            if let Some(plain) = &plain {
                let most = BATCH.min(end - array.cells.len()).min(self.shape.batch(input));
                let run = input.take_bytes(plain, most)?;
                let taken = run.len();
                if taken > 0 {
                    self.make_room(array, taken, budget)?;
                    array.cells.push_bytes(run);
                    self.shape.saw(taken, input)?;
                    last = input.place();
                    continue;
                }
            }
            if input.pass_wrapper_of_characters()? {
                continue;
            }
            let place = input.place();
            match input.glyph()? {
                Glyph::End if count.is_none() && array.cells.len() > 0 => break,
                Glyph::End => {
                    return Err(input.missing(last, &self.next_name(array), &self.expected()).into());
                }
                Glyph::Mark(mark) if !self.is_separator(mark) => {
                    self.keep(input, place, array, mark)?;
                    self.shape.saw(1, input)?;
                    last = input.place();
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// A comma or a semicolon only parts cells, unless the field can hold it.
    fn is_separator(&self, mark: char) -> bool {
        matches!(mark, ',' | ';') && !self.allowed.contains(u32::from(mark).into())
    }

    /// The printable ASCII that the field can hold any number of times.
    pub(super) fn table_of_plain_bytes(&self) -> [bool; 256] {
        let demands = &self.field.demands;
        let is_plain =
            |code: i64| !demands.distinct && self.allowed.contains(code) && !demands.once.contains(&code);
        std::array::from_fn(|byte| (33..127).contains(&byte) && is_plain(byte as i64))
    }

    /// Reads a row from each line. Short rows are padded with spaces, if the type has them or no
    /// width is given.
    fn read_lines(
        &mut self,
        input: &mut Reader,
        array: &mut Array,
        rows: Option<usize>,
        width: Option<usize>,
        budget: &Budget,
    ) -> Result<(), Error> {
        let has_space = self.allowed.contains(SPACE);
        let mut read = Array { axes: vec![Axis::default()], ..Array::default() };
        let mut lengths = Vec::new();
        let mut last = input.place();
        let mut first_end = input.place();
        while rows != Some(lengths.len()) {
            let most = if has_space { width } else { None };
            let Some(length) = self.read_line(input, &mut read, most, rows.is_some(), budget)? else { break };
            last = input.place();
            budget.push(&mut lengths, length)?;
            first_end = if lengths.len() == 1 { last } else { first_end };
            if let Some(width) = width
                && !has_space
                && lengths.len() > 1
            {
                let whole = self.must_be_whole(input, first_end, 1, lengths[0], width);
                if let Err(mut error) =
                    whole.and_then(|()| self.must_be_whole(input, last, lengths.len(), length, width))
                {
                    let may_be_transposed = lengths == [length; 2] && length > 1 && width > 1;
                    if may_be_transposed && self.has_lines(input, width - 2, length, budget) {
                        error = error.help(transposed_rows(width, length));
                    }
                    return Err(error.into());
                }
            }
        }
        // Short rows are padded, so only the lines that are left over can show that the sizes are swapped.
        if let (Some(height @ 2..), Some(width)) = (rows, width)
            && height < width
            && lengths.iter().all(|&length| length == height)
        {
            input.explain_surplus(swapped_sizes(&self.field.name, height, width));
        }
        if lengths.len() < rows.unwrap_or(1) {
            let row = format!("row {} of `{}`", lengths.len() + 1, self.field.name);
            return Err(input.missing(last, &row, &self.expected()).into());
        }
        let width = width.unwrap_or_else(|| lengths.iter().copied().max().unwrap_or(0));
        if lengths.len() == 1 && !has_space && lengths[0] % width != 0 {
            self.must_be_whole(input, last, 1, lengths[0], width)?;
        }
        Array::size(&[lengths.len(), width].map(|len| Axis { first: 0, len }))
            .ok_or_else(|| too_large(&self.field.name))?;
        let mut cells = read.cells.iter();
        for length in lengths {
            self.make_room(array, width.max(length), budget)?;
            let padding = std::iter::repeat_n(SPACE, width.saturating_sub(length));
            for cell in cells.by_ref().take(length).chain(padding) {
                array.cells.push(cell);
            }
        }
        Ok(self.settle(array, width)?)
    }

    /// Whether exactly `count` lines are left, each of `length` cells.
    fn has_lines(&mut self, input: &mut Reader, count: usize, length: usize, budget: &Budget) -> bool {
        (0..=count).all(|line| {
            let mut cells = Array { axes: vec![Axis::default()], ..Array::default() };
            let expected = (line < count).then_some(length);
            self.read_line(input, &mut cells, None, false, budget).is_ok_and(|found| found == expected)
        })
    }

    /// Appends the next line that is not blank to `read`, without the spaces that end it, and returns
    /// its length. With `counts_spaces`, a line of spaces is not blank.
    fn read_line(
        &mut self,
        input: &mut Reader,
        read: &mut Array,
        width: Option<usize>,
        counts_spaces: bool,
        budget: &Budget,
    ) -> Result<Option<usize>, Error> {
        let has_space = self.allowed.contains(SPACE);
        let start = read.cells.len();
        // Spaces after an earlier value only part it from this row.
        let indent = input.indent();
        let mut is_own_line = indent.is_some();
        let mut spaces = if has_space { indent.unwrap_or(0) } else { 0 };
        let mut tab = None;
        loop {
            let place = input.place();
            let length = read.cells.len() - start;
            let is_row = length > 0 || counts_spaces && spaces > 0;
            if is_row && (has_space || !input.is_in_inner_list()) && input.is_at_line_end()? {
                return Ok(Some(length));
            }
            // Where a space is a cell, a row is its line as it stands.
            let lists_ended = input.lists_ended();
            if if has_space { !is_row && input.pass_closer()? } else { input.pass_wrapper_of_characters()? } {
                if is_row && input.lists_ended() != lists_ended {
                    return Ok(Some(length));
                }
                continue;
            }
            match input.glyph()? {
                Glyph::End => return Ok(None),
                Glyph::LineBreak => {
                    is_own_line = true;
                    spaces = 0;
                    tab = None;
                }
                Glyph::Tab if has_space && (is_own_line || length > 0) => tab = tab.or(Some(place)),
                Glyph::Space if has_space && (is_own_line || length > 0) => spaces += 1,
                Glyph::Mark(mark) if has_space || !self.is_separator(mark) => {
                    if let Some(tab) = tab {
                        let error = input.error(tab, "a tab has no fixed width", "spaces were expected");
                        return Err(error.into());
                    }
                    if let Some(width) = width.filter(|&width| length + spaces >= width) {
                        let message =
                            format!("a row of `{}` has more than {}", self.field.name, plural(width, "cell"));
                        let error = input.error(place, message, "the end of the line was expected");
                        let rest = input.rest_of_line()?;
                        return Err(self.shape.explain(length + spaces + 1 + rest, error).into());
                    }
                    self.make_room(read, spaces + 1, budget)?;
                    for _ in 0..spaces {
                        read.cells.push(SPACE);
                    }
                    spaces = 0;
                    self.keep(input, place, read, mark)?;
                }
                _ => {}
            }
        }
    }

    /// Fails unless `length`, that of the row which stops at `end`, is `width`.
    fn must_be_whole(
        &self,
        input: &Reader,
        end: Place,
        row: usize,
        length: usize,
        width: usize,
    ) -> Result<(), Diagnostic> {
        if length == width {
            return Ok(());
        }
        let message = format!("row {row} of `{}` has {}", self.field.name, plural(length, "cell"));
        Err(input.error(end, message, format!("{width} were expected")))
    }

    pub(super) fn keep(
        &mut self,
        input: &Reader,
        place: Place,
        array: &mut Array,
        mark: char,
    ) -> Result<(), Diagnostic> {
        let value = u32::from(mark).into();
        if !self.allowed.contains(value) {
            let message = format!("`{}` cannot hold {}", self.field.name, self.field.quoted(value));
            return Err(input.error(place, message, self.expected()));
        }
        self.admit(input, place, value)?;
        array.cells.push(value);
        Ok(())
    }

    fn expected(&self) -> String {
        format!("one of {} was expected", self.allowed.written(|end| self.field.quoted(end)))
    }
}
