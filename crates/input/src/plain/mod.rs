//! The reader's plain twin: docs/input.md applied to a whole file in memory, with no code of the reader's.
//!
//! It gives no reasons, and knows the kinds of declaration that the catalogue uses. Only the cutting of a
//! collection into pieces is shared: that has no fast path, and has tests of its own.

mod graphs;
mod marks;

use std::collections::HashSet;

use bestplay_base::budget::Budget;
use bestplay_text::Reader;
use graphs::is_such_a_graph;
use marks::{Mark, decode, is_invisible, marks};

use super::collection;
use super::schema::{Allowed, Assumption, Cases, Field, Item, Schema, Settings, Word};
use super::values::{Array, Axis, Values};

/// The cases, or `None` if the input is refused.
pub fn read_plainly(schema: &Schema, bytes: &[u8]) -> Option<Vec<Values>> {
    let Some(framing) = schema.framing else { return read_piece(schema, bytes) };
    let text = Reader::new("", bytes).ok()?.whole_text(collection::MOST_BYTES).ok()?;
    let mut cases = Vec::new();
    for piece in collection::pieces(schema, framing, "", &text).ok()? {
        cases.append(&mut read_piece(schema, piece.text.as_bytes())?);
    }
    Some(cases)
}

fn read_piece(schema: &Schema, bytes: &[u8]) -> Option<Vec<Values>> {
    let text = decode(bytes)?;
    let is_picture = schema.fields().any(|field| field.extents.len() == 2 && field.extents[1].high.is_none());
    let marks = marks(if is_picture { "" } else { &text })?;
    let mut twin =
        Twin { text: &text, marks: &marks, at: 0, end: marks.len() - 1, budget: Budget::default() };
    let mut cases = Vec::new();
    match &schema.cases {
        Cases::One => cases.push(twin.case(schema)?),
        Cases::Counted(range) => {
            for _ in 0..twin.number(&Allowed::Range(range.clone()))? {
                cases.push(twin.case(schema)?);
            }
        }
        Cases::ToEnd => {
            while cases.is_empty() || !twin.is_at_end()? {
                cases.push(twin.case(schema)?);
            }
        }
        Cases::Until(tokens) => {
            while !twin.takes(tokens) {
                cases.push(twin.case(schema)?);
            }
        }
    }
    twin.is_at_end()?.then_some(cases)
}

struct Twin<'a> {
    text: &'a str,
    marks: &'a [Mark],
    at: usize,
    /// The mark at which the input ends, or the list that is being read.
    end: usize,
    budget: Budget<'static>,
}

/// A value, and the first of the marks that it is written with.
#[derive(Clone, Copy)]
struct Cell {
    value: i64,
    at: usize,
}

impl Twin<'_> {
    fn case(&mut self, schema: &Schema) -> Option<Values> {
        let mut values = Values::new(schema.slots);
        for item in &schema.items {
            match item {
                Item::Line(fields) => {
                    for field in fields {
                        values.0[field.slot] = match schema.is_bracketed(field) {
                            true => self.array_in_brackets(field, &values)?,
                            false => self.array(field, &values)?,
                        };
                    }
                }
                Item::Lines(lines) => {
                    assert!(lines.extent.high.is_some(), "the twin knows no `input for` with `*`");
                    let axis = lines.extent.axis("", &values, &self.budget).ok()?;
                    for field in &lines.fields {
                        values.0[field.slot].axes = [vec![axis], self.axes(field, &values)?].concat();
                    }
                    for row in 0..axis.len {
                        values.set(lines.index, axis.first + row as i64);
                        self.record(&lines.fields, row, &mut values)?;
                        lines.assumptions.iter().all(|it| self.holds(it, &values)).then_some(())?;
                    }
                }
                Item::Assume(assumption) => self.holds(assumption, &values).then_some(())?,
                Item::Graph(graph) => {
                    let ends = graph.ends.map(|slot| values.0[slot].cells.iter().collect());
                    let vertices = graph.vertex_range(&values, &self.budget).ok()?;
                    is_such_a_graph(&ends, vertices, graph.properties).then_some(())?;
                }
                Item::Define(define) => define(&mut values, &Settings::default(), &self.budget).ok()?,
            }
        }
        schema.fields().all(|field| meets_demands(field, &values.0[field.slot])).then_some(values)
    }

    fn holds(&self, assumption: &Assumption, values: &Values) -> bool {
        assumption.is_for_tests || (assumption.test)(values, &self.budget).is_ok_and(|holds| holds != 0)
    }

    fn axes(&self, field: &Field, values: &Values) -> Option<Vec<Axis>> {
        field.extents.iter().map(|extent| extent.axis("", values, &self.budget).ok()).collect()
    }

    fn record(&mut self, fields: &[Field], row: usize, values: &mut Values) -> Option<()> {
        let lists = self.marks[self.at].lists;
        for field in fields {
            if let Some(word) = &field.word {
                let at = self.at;
                let letters = self.letters(field, word, values)?;
                (letters.is_empty() || self.marks[at].lists == lists).then_some(())?;
                field.set_length(Some(row), letters.len(), values, &self.budget).ok()?;
                values.0[field.slot].cells.push_all(letters.into_iter());
                continue;
            }
            assert!(field.domain.is_numbers(), "the twin knows no characters in `input for`");
            let ragged = field.begin_row(row, values, &self.budget).ok()?;
            let axes = match ragged {
                Some((axis, _)) => vec![axis],
                None => self.axes(field, values)?,
            };
            let is_grid = axes.len() > 1 || axes.len() == 1 && field.ragged.is_none() && fields.len() == 1;
            assert!(!is_grid, "the twin knows no grids in `input for`");
            let allowed = field.domain.allowed(values, &self.budget).ok()?;
            for cell in self.row(axes.first().map_or(1, |axis| axis.len), &allowed)? {
                if fields.iter().all(Field::is_one_token) && self.marks[cell.at].lists != lists {
                    return None;
                }
                values.0[field.slot].cells.push(cell.value);
            }
        }
        Some(())
    }

    fn letters(&mut self, field: &Field, word: &Word, values: &Values) -> Option<Vec<i64>> {
        let least = (word.lengths.low)(values, &self.budget).ok()?;
        let most = word.lengths.high.as_ref().map_or(Ok(i64::MAX), |high| high(values, &self.budget)).ok()?;
        let is_empty = most == 0 || word.ends_input && self.is_at_end()?;
        let text = if is_empty { String::new() } else { self.word()? };
        let letters: Vec<_> = text.chars().map(|letter| letter as i64).collect();
        let allowed = field.domain.allowed(values, &self.budget).ok()?;
        let fits = (least..=most).contains(&(letters.len() as i64));
        (fits && letters.iter().all(|&letter| allowed.contains(letter))).then_some(letters)
    }

    fn array_in_brackets(&mut self, field: &Field, values: &Values) -> Option<Array> {
        let list = self.marks[self.at].first_list?;
        let inside = self.marks[self.at..].iter().take_while(|mark| mark.open_lists.contains(&list)).count();
        self.end = self.at + inside;
        let array = self.array(field, values);
        self.end = self.marks.len() - 1;
        array
    }

    fn array(&mut self, field: &Field, values: &Values) -> Option<Array> {
        if let Some(word) = &field.word {
            let letters = self.letters(field, word, values)?;
            let axes = vec![Axis { first: 1, len: letters.len() }];
            return Some(Array { axes, cells: letters.into_iter().collect(), ragged: None });
        }
        let mut axes = self.axes(field, values)?;
        let allowed = field.domain.allowed(values, &self.budget).ok()?;
        let is_open: Vec<_> = field.extents.iter().map(|extent| extent.high.is_none()).collect();
        let is_numbers = field.domain.is_numbers();
        let width = axes.last().map_or(1, |axis| axis.len);
        let mut cells = Vec::new();
        match is_open[..] {
            [false] if field.places > 0 => {
                while cells.len() < width {
                    cells.push(Cell { at: self.at, value: self.decimal(field.places, &allowed)? });
                }
            }
            [true, true] if allowed.contains(' ' as i64) => return picture(self.text, &allowed, axes),
            [true] if is_numbers && allowed.ends().1 > 9 => {
                while cells.is_empty() || !self.is_at_end()? {
                    cells.extend(self.row(1, &allowed)?);
                }
                axes[0].len = cells.len();
            }
            [true, false] if is_numbers => {
                cells = self.rows_to_the_end(width, &allowed)?;
                axes[0].len = cells.len() / width;
            }
            _ => {
                assert!(!is_open.contains(&true), "the twin knows no such `*` as `{}` has", field.name);
                while cells.len() < axes.iter().map(|axis| axis.len).product() {
                    match is_numbers {
                        true => cells.extend(self.row(width, &allowed)?),
                        false => cells.push(self.character(&allowed)?),
                    }
                }
                if let [.., rows, _] = axes[..] {
                    self.is_laid_out_well(&cells, rows.len, width, is_numbers).then_some(())?;
                }
            }
        }
        Some(Array { axes, cells: cells.iter().map(|cell| cell.value).collect(), ragged: None })
    }

    /// No list ends within a row, and the lines do not have the transposed shape.
    fn is_laid_out_well(&self, cells: &[Cell], height: usize, width: usize, is_numbers: bool) -> bool {
        let mark = |cell: &Cell| &self.marks[cell.at];
        let ends_string = |next: &Cell| !is_numbers && mark(next).follows_string;
        let is_broken = |row: &[Cell]| {
            row[1..].iter().any(|cell| mark(cell).lists != mark(&row[0]).lists || ends_string(cell))
        };
        let mut lines = cells.chunk_by(|cell, next| mark(cell).line == mark(next).line && !ends_string(next));
        let first = &cells[0];
        let last = &cells[cells.len() - 1];
        let begins_line = first.at == 0
            || self.marks[first.at - 1].line != mark(first).line
            || mark(first).is_in_list
            || !is_numbers && mark(first).follows_detached_string;
        let ends_line = self.at + 1 == self.marks.len()
            || self.marks[self.at].line != mark(last).line
            || mark(last).is_in_list;
        let has_run = cells.windows(2).any(|pair| pair[0].at == pair[1].at);
        let is_transposed = height > 1
            && width > 1
            && height != width
            && begins_line
            && ends_line
            && !has_run
            && lines.all(|line| line.len() == height);
        !is_transposed && !cells.chunks(width).any(is_broken)
    }

    fn rows_to_the_end(&mut self, width: usize, allowed: &Allowed) -> Option<Vec<Cell>> {
        let mut cells = Vec::new();
        let mut lines = HashSet::new();
        while cells.is_empty() || !self.is_at_end()? {
            let row = self.row(width, allowed)?;
            let line = self.marks[row[0].at].line;
            if row.iter().any(|cell| self.marks[cell.at].line != line) {
                return None;
            }
            lines.insert(line);
            cells.extend(row);
        }
        (lines.len() == 1 || lines.len() == cells.len() / width).then_some(cells)
    }

    /// `width` numbers, or one run of as many digits.
    fn row(&mut self, width: usize, allowed: &Allowed) -> Option<Vec<Cell>> {
        let at = self.at;
        let word = self.value_word()?;
        let (low, high) = allowed.ends();
        if width > 1
            && low >= 0
            && high <= 9
            && word.len() > 1
            && word.bytes().all(|byte| byte.is_ascii_digit())
        {
            let run: Vec<_> = word.bytes().map(|digit| Cell { value: (digit - b'0').into(), at }).collect();
            return (run.len() == width && run.iter().all(|cell| allowed.contains(cell.value)))
                .then_some(run);
        }
        self.at = at;
        let mut row = Vec::new();
        while row.len() < width {
            row.push(Cell { at: self.at, value: self.number(allowed)? });
        }
        Some(row)
    }

    fn number(&mut self, allowed: &Allowed) -> Option<i64> {
        let word = self.value_word().filter(|word| word.len() <= 100)?;
        let number =
            word.replace(['\u{2212}', '\u{2010}', '\u{2011}', '\u{2012}', '\u{2013}'], "-").parse().ok()?;
        allowed.contains(number).then_some(number)
    }

    /// It does not know the decimal comma, so the range must hold no whole number.
    fn decimal(&mut self, places: usize, allowed: &Allowed) -> Option<i64> {
        let word = self.word().filter(|word| word.len() <= 100)?;
        let (whole, decimals) = word.split_once('.')?;
        let digits = format!("{whole}{:0<places$}", decimals.trim_end_matches('0'));
        let is_plain =
            digits.len() == whole.len() + places && decimals.bytes().all(|byte| byte.is_ascii_digit());
        digits.parse().ok().filter(|&number| is_plain && allowed.contains(number))
    }

    /// The next word, unless it looks like the thousands of the one before.
    fn value_word(&mut self) -> Option<String> {
        let follows_separator = self.marks[self.at].follows_group_separator;
        let word = self.word()?;
        let is_thousands =
            word.len() == 3 && word.starts_with('0') && word.bytes().all(|byte| byte.is_ascii_digit());
        (!(follows_separator && is_thousands)).then_some(word)
    }

    fn word(&mut self) -> Option<String> {
        if self.is_at_end()? {
            return None;
        }
        let mut word = String::new();
        while word.is_empty() || !self.marks[self.at].begins_word {
            if self.marks[self.at].touches_opener {
                return None;
            }
            word.push(self.marks[self.at].character);
            self.at += 1;
        }
        Some(word)
    }

    fn takes(&mut self, tokens: &[String]) -> bool {
        let at = self.at;
        let are_next = tokens.iter().all(|token| self.word().as_ref() == Some(token));
        if !are_next {
            self.at = at;
        }
        are_next
    }

    fn character(&mut self, allowed: &Allowed) -> Option<Cell> {
        let cell = Cell { value: self.marks[self.at].character as i64, at: self.at };
        self.at += 1;
        (self.at < self.marks.len() && allowed.contains(cell.value)).then_some(cell)
    }

    /// Looks ahead as for a number, so `None` at a comma within quotes.
    fn is_at_end(&self) -> Option<bool> {
        (!self.marks[self.at].follows_quoted_comma).then_some(self.at == self.end)
    }
}

/// All of `text` as lines of characters, padded with spaces.
fn picture(text: &str, allowed: &Allowed, mut axes: Vec<Axis>) -> Option<Array> {
    let text = text.replace(is_invisible, "");
    let lines: Vec<_> = text.split('\n').map(str::trim_end).filter(|line| !line.is_empty()).collect();
    axes[0].len = lines.len();
    axes[1].len = lines.iter().map(|line| line.chars().count()).max()?;
    let mut cells = Vec::new();
    for line in lines {
        for character in line.chars().chain(std::iter::repeat(' ')).take(axes[1].len) {
            let is_space = character.is_whitespace() && character != '\t';
            cells.push(if is_space { ' ' } else { character } as i64);
        }
    }
    let is_valid = cells.iter().all(|&cell| allowed.contains(cell));
    is_valid.then(|| Array { axes, cells: cells.into_iter().collect(), ragged: None })
}

fn meets_demands(field: &Field, array: &Array) -> bool {
    let demands = &field.demands;
    assert!(demands.border.is_none() || demands.is_border_for_tests, "the twin knows no `border`");
    let times = |value: i64| array.cells.iter().filter(|&cell| cell == value).count();
    (!demands.distinct || array.cells.iter().all(|cell| times(cell) == 1))
        && demands.once.iter().all(|&value| times(value) == 1)
        && demands.some.iter().all(|&value| times(value) > 0)
}
