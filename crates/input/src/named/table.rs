//! A given value, taken apart into its sizes and its cells.

use std::fmt::Write;

use crate::integer::Integer;
use bestplay_text::{Diagnostic, quoted_character, with_point, without_point};

use super::Value;
use crate::schema::Field;
use crate::values::Array;

pub(super) enum Cell {
    Number(Integer),
    Character(char),
}

pub(super) struct Table {
    /// The length of each axis. The last is 0 if the rows differ, as are those within an empty one.
    pub(super) sides: Vec<usize>,
    /// Where each row, along the last axis, ends. A single value is one row.
    row_ends: Vec<usize>,
    pub(super) cells: Vec<Cell>,
    /// Spaces fill up its rows.
    pub(super) is_padded: bool,
}

impl Cell {
    pub(super) fn small(&self) -> Option<i64> {
        match self {
            Cell::Number(number) => number.to_i64(),
            Cell::Character(character) => Some(u32::from(*character).into()),
        }
    }
}

impl Table {
    /// It has `rank` indexes. With `is_uneven`, the rows may differ in length.
    pub(super) fn new(
        field: &Field,
        rank: usize,
        is_uneven: bool,
        value: Value,
    ) -> Result<Table, Diagnostic> {
        let is_numbers = field.domain.is_numbers();
        let refusal = || {
            let cell = match field.places {
                0 if is_numbers => "whole number".to_owned(),
                0 => "character".to_owned(),
                places => format!("{places}-place number"),
            };
            let wanted = match rank {
                0 => format!("one {cell}"),
                _ => format!("a list of {}{cell}s", "lists of ".repeat(rank - 1)),
            };
            Diagnostic::new(format!("`{}` must be {wanted}", field.name))
        };
        let is_padded = !is_numbers && field.domain.may_hold(' ') && rank > 0 && !is_uneven;
        let uneven = || Diagnostic::new(format!("the rows of `{}` differ in length", field.name));
        let mut sides = Vec::new();
        let mut rows = vec![if rank == 0 { Value::List(vec![value]) } else { value }];
        for axis in 1..rank {
            let mut lists = Vec::new();
            for value in rows {
                lists.push(match value {
                    Value::List(items) => items,
                    Value::Text(text) if !is_numbers && axis + 1 == rank => {
                        text.lines().filter(|line| !line.is_empty()).map(Value::from).collect()
                    }
                    _ => return Err(refusal()),
                });
            }
            sides.push(lists.first().map_or(0, Vec::len));
            if lists.iter().any(|list| list.len() != lists[0].len()) {
                return Err(uneven());
            }
            rows = lists.into_iter().flatten().collect();
        }

        let rows: Option<Vec<_>> = rows.into_iter().map(|row| cells(row, field)).collect();
        let rows = rows.ok_or_else(refusal)?;
        let longest = rows.iter().map(Vec::len).max().unwrap_or(0);
        sides.extend((rank > 0).then_some(if is_uneven { 0 } else { longest }));
        let mut table = Table { sides, row_ends: Vec::new(), cells: Vec::new(), is_padded };
        for mut row in rows {
            if is_padded {
                row.resize_with(longest, || Cell::Character(' '));
            }
            if row.len() != longest && !is_uneven {
                return Err(uneven());
            }
            table.cells.append(&mut row);
            table.row_ends.push(table.cells.len());
        }
        for cell in &table.cells {
            // The reader would take it for what parts two values.
            if let &Cell::Character(mark) = cell
                && !field.domain.may_hold(mark)
            {
                let message = format!("`{}` cannot hold {}", field.name, quoted_character(mark));
                return Err(Diagnostic::new(message));
            }
        }
        Ok(table)
    }

    /// The first of `sizes`, or a list of them all.
    pub(super) fn of_sizes(sizes: impl Iterator<Item = i128>, is_list: bool) -> Table {
        let cells: Vec<_> =
            sizes.take(if is_list { usize::MAX } else { 1 }).map(|size| Cell::Number(size.into())).collect();
        let sides = if is_list { vec![cells.len()] } else { Vec::new() };
        Table { sides, row_ends: vec![cells.len()], cells, is_padded: false }
    }

    fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        (0..self.row_ends.len()).map(|row| self.row(row))
    }

    fn row(&self, row: usize) -> &[Cell] {
        &self.cells[row.checked_sub(1).map_or(0, |before| self.row_ends[before])..self.row_ends[row]]
    }

    /// Along an axis: that of each row for the last, and none within an empty one.
    pub(super) fn lengths(&self, axis: usize) -> Vec<usize> {
        match axis + 1 == self.sides.len() {
            true => self.rows().map(<[Cell]>::len).collect(),
            false => Vec::from_iter((!self.sides[..axis].contains(&0)).then(|| self.sides[axis])),
        }
    }

    /// Writes it all, or one record of an `input for`.
    pub(super) fn write(&self, field: &Field, record: Option<usize>, text: &mut String) {
        let rows: Vec<&[Cell]> = match record {
            None => self.rows().collect(),
            Some(record) if self.sides.len() == 1 => vec![&self.cells[record..=record]],
            Some(record) => {
                let each = self.row_ends.len() / self.sides[0];
                (record * each..(record + 1) * each).map(|row| self.row(row)).collect()
            }
        };
        let has_own_lines = field.has_own_lines() || record.is_none();
        for row in rows {
            if has_own_lines && !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            for cell in row {
                match cell {
                    Cell::Number(number) if field.places > 0 => {
                        *text += &(with_point(number, field.places) + " ")
                    }
                    // Writing to a string cannot fail.
                    Cell::Number(number) => drop(write!(text, "{number} ")),
                    Cell::Character(character) => text.push(*character),
                }
            }
            text.push(if has_own_lines { '\n' } else { ' ' });
        }
    }

    /// Whether the reader has made of it what was meant.
    pub(super) fn equals(&self, array: &Array) -> bool {
        let Some(last) = array.axes.len().checked_sub(1) else {
            return self.cells[0].small() == Some(array.cells.get(0));
        };
        let outer = array.axes[..last].iter().map(|axis| axis.len);
        if self.cells.is_empty() && array.cells.len() == 0 {
            return self.sides[0] == array.axes[0].len;
        }
        let is_row_equal = |(row, cells): (usize, &[Cell])| {
            let (axis, first) = array.slice(last, row);
            let padding = if self.is_padded { axis.len.saturating_sub(cells.len()) } else { 0 };
            let given = cells.iter().map(Cell::small).chain(std::iter::repeat_n(Some(b' '.into()), padding));
            given.eq((first..first + axis.len).map(|at| Some(array.cells.get(at))))
        };
        outer.eq(self.sides[..last].iter().copied()) && self.rows().enumerate().all(is_row_equal)
    }
}

/// `None` unless it is a row of numbers, or else of characters.
fn cells(row: Value, field: &Field) -> Option<Vec<Cell>> {
    let is_numbers = field.domain.is_numbers();
    let scaled = |text: &str| Some(Cell::Number(without_point(text.as_bytes(), field.places).ok()?.into()));
    let cell = |item| match item {
        Value::Integer(number) if field.places > 0 => scaled(&number.to_string()),
        Value::Text(text) if field.places > 0 => scaled(&text),
        Value::Integer(number) if is_numbers => Some(Cell::Number(number)),
        Value::Text(text) if !is_numbers => text.parse().ok().map(Cell::Character),
        _ => None,
    };
    match row {
        Value::List(items) => items.into_iter().map(cell).collect(),
        Value::Text(text) if !is_numbers => Some(text.chars().map(Cell::Character).collect()),
        _ => None,
    }
}
