//! Rows of numbers that run to the end of the input.

use std::ops::RangeInclusive;

use super::diagnostic::Diagnostic;
use super::numbers::{LONGEST_WORD, expected};
use super::place::Place;
use super::reader::Reader;
use super::separators::ends_word;
use super::wording::plural;

/// The cells that the fast path compares with one pattern.
const PATTERN: usize = 1024;
/// The cells that it checks at once.
const BLOCK: usize = 128;

/// A type that cells are read into. It holds every value of the cells' range.
pub trait Cell: Copy + From<u8> + TryFrom<i64> {}
impl Cell for u8 {}
impl Cell for i64 {}

/// At least one row, all of one width, either one to a line or all on one line.
pub struct Rows {
    width: usize,
    range: RangeInclusive<i64>,
    count: usize,
    /// The logical line of the last row, and whether it is the only line so far.
    line: usize,
    on_first_line: bool,
    /// The first line has several rows, which is an error if a second line follows.
    crowded: Option<Diagnostic>,
    /// Pairs of a separator and `0`, as little-endian words: within a row, and for narrow rows.
    along: Vec<u16>,
    across: Vec<u16>,
}

impl Rows {
    /// `width` is at least 1.
    pub fn new(width: usize, range: RangeInclusive<i64>) -> Rows {
        Rows {
            width,
            range,
            count: 0,
            line: 0,
            on_first_line: true,
            crowded: None,
            along: Vec::new(),
            across: Vec::new(),
        }
    }

    /// Goes on after `rows` rows that were read otherwise, each from a line of its own.
    pub fn after(mut self, rows: usize) -> Rows {
        self.count = rows;
        self
    }

    /// Appends at least one row to `cells`, or returns `false` at the end of the input.
    pub fn read<C: Cell>(&mut self, reader: &mut Reader, cells: &mut Vec<C>) -> Result<bool, Diagnostic> {
        if self.clean_narrow_rows(reader, cells)? {
            return Ok(true);
        }
        let last = reader.place();
        if !reader.skip_blanks()? {
            if self.count > 0 {
                return Ok(false);
            }
            let row = format!("a row of {} was expected", plural(self.width, "cell"));
            return Err(reader.missing(last, &"the first row", &row));
        }
        let place = reader.next_word(self.width.max(LONGEST_WORD))?;
        self.start_row(reader, place)?;
        match reader.word_as_row(place, self.width, &self.range, &|| format!("row {}", self.count), cells) {
            Ok(true) => {}
            Ok(false) => {
                self.keep_word(reader, place, 0, cells)?;
                self.finish_row(reader, cells)?;
            }
            Err(error) if self.count == 1 => {
                return Err(self.explain(reader, reader.word.len(), false, error));
            }
            Err(error) => return Err(error),
        }
        Ok(true)
    }

    /// Adds to `error`, about a first line of `length` cells, that the grid is transposed, if it is.
    /// With `has_begun`, the first word of the second line has been read.
    #[cold]
    fn explain(&self, reader: &mut Reader, length: usize, has_begun: bool, error: Diagnostic) -> Diagnostic {
        let may_be = length > 1 && self.width > 1 && length != self.width;
        if may_be && self.are_columns(reader, length, has_begun).unwrap_or(false) {
            error.help(transposed_rows(self.width, length))
        } else {
            error
        }
    }

    /// Whether the rest of the input makes `width` lines of `length` cells, counting the first.
    fn are_columns(&self, reader: &mut Reader, length: usize, has_begun: bool) -> Result<bool, Diagnostic> {
        let (mut lines, mut filled) = if has_begun { (2, 1) } else { (1, length) };
        let mut line = if has_begun { reader.logical_line() } else { self.line };
        while filled <= length && lines <= self.width && reader.skip_blanks()? {
            if reader.logical_line() != line {
                if filled != length {
                    return Ok(false);
                }
                line = reader.logical_line();
                lines += 1;
                filled = 0;
            }
            reader.word(length.max(LONGEST_WORD))?;
            let is_run = reader.word.len() == length && are_digits(&self.range);
            filled += if is_run { length } else { 1 };
        }
        Ok(filled == length && lines == self.width)
    }

    /// Holds a row that starts at `place` against the two layouts.
    fn start_row(&mut self, reader: &mut Reader, place: Place) -> Result<(), Diagnostic> {
        if reader.logical_line() != self.line {
            if let Some(error) = self.crowded.take() {
                return Err(self.explain(reader, self.count * self.width, true, error));
            }
            self.on_first_line = self.count == 0;
            self.line = reader.logical_line();
        } else if self.crowded.is_none() {
            let cells = plural(self.width, "cell");
            let message = format!("row {} has more than the {cells} that a row should have", self.count);
            let error = reader.blame_comma(reader.error(place, message, "the end of the line was expected"));
            if !self.on_first_line {
                return Err(error);
            }
            self.crowded = Some(error);
        }
        self.count += 1;
        Ok(())
    }

    fn finish_row<C: Cell>(&mut self, reader: &mut Reader, cells: &mut Vec<C>) -> Result<(), Diagnostic> {
        let mut filled = 1;
        while filled < self.width {
            let clean = self.clean_cells(reader, self.width - filled, cells)?;
            filled += clean;
            if clean > 0 {
                continue;
            }
            let last = reader.place();
            let goes_on = reader.skip_blanks()?;
            if !goes_on || reader.logical_line() != self.line {
                let cells = plural(filled, "cell");
                let message = format!("row {} has {cells}, but a row should have {}", self.count, self.width);
                let label = match self.width - filled {
                    1 => "one more cell was expected".to_owned(),
                    more => format!("{more} more cells were expected"),
                };
                // A long first line is a row too long, not several rows and a short one.
                let error = match self.crowded.take() {
                    Some(crowded) if self.count == 2 || goes_on => crowded,
                    _ => reader.error(last, message, label),
                };
                let length = (self.count - 1) * self.width + filled;
                return Err(if self.on_first_line {
                    self.explain(reader, length, false, error)
                } else {
                    error
                });
            }
            let place = reader.next_word(LONGEST_WORD)?;
            self.keep_word(reader, place, filled, cells)?;
            filled += 1;
        }
        Ok(())
    }

    fn keep_word<C: Cell>(
        &self,
        reader: &Reader,
        place: Place,
        before: usize,
        cells: &mut Vec<C>,
    ) -> Result<(), Diagnostic> {
        let what = std::fmt::from_fn(|f| write!(f, "cell {} of row {}", before + 1, self.count));
        cells.extend(C::try_from(reader.word_as_number(place, &self.range, &what)?).ok());
        Ok(())
    }

    /// The fast path within a row: single digits, each after the same separator.
    fn clean_cells<C: Cell>(
        &mut self,
        reader: &mut Reader,
        most: usize,
        cells: &mut Vec<C>,
    ) -> Result<usize, Diagnostic> {
        let bytes = reader.bulk(3)?;
        let &[separator @ (b' ' | b',' | b';' | b'\t'), b'0'..=b'9', after, ..] = bytes else { return Ok(0) };
        if !ends_word(after) {
            return Ok(0);
        }
        if self.along.first() != Some(&pair(separator)) {
            self.along = vec![pair(separator); PATTERN.min(self.width)];
        }
        let read = digit_pairs(bytes, &self.along[..most.min(PATTERN)], &self.range, cells);
        reader.pass(2 * read, 0, 0);
        Ok(read)
    }

    /// The fast path for short lines, which checks many of them at once.
    fn clean_narrow_rows<C: Cell>(
        &mut self,
        reader: &mut Reader,
        cells: &mut Vec<C>,
    ) -> Result<bool, Diagnostic> {
        if self.on_first_line || self.width > PATTERN / 4 || reader.is_in_inner_list() {
            return Ok(false);
        }
        if self.across.is_empty() {
            let separator = |cell| if cell % self.width == 0 { b'\n' } else { b' ' };
            self.across = (0..PATTERN).map(|cell| pair(separator(cell))).collect();
        }
        let before = cells.len();
        let rows = digit_pairs(reader.bulk(3)?, &self.across, &self.range, cells) / self.width;
        cells.truncate(before + rows * self.width);
        if rows > 0 {
            reader.pass(2 * rows * self.width, rows, 2 * (rows - 1) * self.width + 1);
            self.count += rows;
            self.line += rows;
        }
        Ok(rows > 0)
    }
}

impl Reader<'_> {
    /// Reads the word at the cursor as a whole row of digits, or else as the row's first cell.
    pub fn row_or_number(
        &mut self,
        width: usize,
        range: &RangeInclusive<i64>,
        first: &dyn Fn() -> String,
        cells: &mut Vec<i64>,
    ) -> Result<(), Diagnostic> {
        let place = self.next_word(width.max(LONGEST_WORD))?;
        self.word_as_cells(place, width, range, first, cells)
    }

    /// [`Reader::row_or_number`] where the width is not known, so a run of any length will do.
    pub fn digits_or_number(
        &mut self,
        range: &RangeInclusive<i64>,
        first: &str,
        cells: &mut Vec<i64>,
    ) -> Result<(), Diagnostic> {
        let place = self.next_word(if are_digits(range) { 1 << 20 } else { LONGEST_WORD })?;
        self.word_as_cells(place, self.word.len(), range, &|| first.to_owned(), cells)
    }

    fn word_as_cells(
        &self,
        place: Place,
        width: usize,
        range: &RangeInclusive<i64>,
        first: &dyn Fn() -> String,
        cells: &mut Vec<i64>,
    ) -> Result<(), Diagnostic> {
        if !self.word_as_row(place, width, range, &|| format!("the row from {}", first()), cells)? {
            cells.push(self.word_as_number(place, range, &std::fmt::from_fn(|f| f.write_str(&first())))?);
        }
        Ok(())
    }

    /// If cells are digits and the word just read at `place` is a run of them, it is a whole row.
    pub(super) fn word_as_row<C: Cell>(
        &self,
        place: Place,
        width: usize,
        range: &RangeInclusive<i64>,
        row: &dyn Fn() -> String,
        cells: &mut Vec<C>,
    ) -> Result<bool, Diagnostic> {
        let run = &self.word;
        if run.len() < 2 || width < 2 || !are_digits(range) || !run.iter().all(u8::is_ascii_digit) {
            return Ok(false);
        }
        if run.len() != width {
            let more = if run.len() > width.max(LONGEST_WORD) { "at least " } else { "" };
            let message = format!(
                "{} starts with a run of {more}{} digits, but should have {width} cells",
                row(),
                run.len()
            );
            return Err(self.error(place, message, format!("{width} digits, or one cell, were expected")));
        }
        if let Some(wrong) = run.iter().position(|digit| !range.contains(&i64::from(digit - b'0'))) {
            let message =
                format!("cell {} of {} is {}, which is out of range", wrong + 1, row(), run[wrong] - b'0');
            return Err(self.error(place.right(wrong), message, expected(range).to_string()));
        }
        cells.extend(run.iter().map(|digit| C::from(digit - b'0')));
        Ok(true)
    }
}

/// Whether each value of `range` is one digit, so that a row can be written as one run of them.
pub fn are_digits(range: &RangeInclusive<i64>) -> bool {
    *range.start() >= 0 && *range.end() <= 9
}

/// The help for `width` lines of `length` cells, where rows of `width` were wanted.
pub fn transposed_rows(width: usize, length: usize) -> String {
    format!(
        "the grid is transposed, or its sizes are swapped: it has {width} lines of {length}, not {length} rows of {width}"
    )
}

fn pair(separator: u8) -> u16 {
    u16::from_le_bytes([separator, b'0'])
}

/// Appends the cells of the longest start of `bytes` that follows `pattern`; returns how many.
fn digit_pairs<C: Cell>(
    bytes: &[u8],
    pattern: &[u16],
    range: &RangeInclusive<i64>,
    cells: &mut Vec<C>,
) -> usize {
    fearless_simd::dispatch!(fearless_simd::Level::new(), _ => digit_pairs_inline(bytes, pattern, range, cells))
}

#[inline(always)]
fn digit_pairs_inline<C: Cell>(
    bytes: &[u8],
    pattern: &[u16],
    range: &RangeInclusive<i64>,
    cells: &mut Vec<C>,
) -> usize {
    if *range.start() > 0 || *range.end() < 0 {
        return 0;
    }
    let highest = (*range.end()).min(9) as u16;
    // With the digit in the low byte, a wrong separator or digit leaves more than `highest`.
    let digit = |(pair, expected): (&[u8; 2], &u16)| (u16::from_le_bytes(*pair) ^ expected).swap_bytes();
    // The last byte is held back, to show whether the last digit ends its word.
    let (pairs, _) = bytes[..bytes.len().saturating_sub(1)].as_chunks::<2>();

    let mut read = 0;
    for (pairs, pattern) in pairs.as_chunks::<BLOCK>().0.iter().zip(pattern.as_chunks::<BLOCK>().0) {
        if pairs.iter().zip(pattern).map(digit).fold(0, u16::max) > highest {
            break;
        }
        read += BLOCK;
    }
    read += pairs[read..].iter().zip(&pattern[read..]).map(digit).take_while(|&cell| cell <= highest).count();
    if read > 0 && !ends_word(bytes[2 * read]) {
        read -= 1;
    }
    cells.extend(pairs[..read].iter().map(|pair| C::from((u16::from_le_bytes(*pair) >> 8) as u8 & 0x0f)));
    read
}
