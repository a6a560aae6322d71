//! Lays values out as a judge would: one `input` to a line, and a grid a row to a line. An array that
//! only a bracket can end is written as JSON, as LeetCode does.

use std::fmt::Write;
use std::ops::Range;

use super::schema::{Cases, Field, Framing, Item, Schema, character};
use super::values::{Cells, Values};

pub fn write(schema: &Schema, cases: &[Values]) -> String {
    let mut text = String::new();
    if let Cases::Counted(_) = schema.cases {
        text += &format!("{}\n", cases.len());
    }
    for (index, values) in cases.iter().enumerate() {
        if index > 0 && schema.framing.is_some_and(Framing::is_collection) {
            text.push('\n');
        }
        write_case(schema, values, &mut text);
    }
    if let Cases::Until(tokens) = &schema.cases {
        text += &format!("{}\n", tokens.join(" "));
    }
    text
}

pub(super) fn write_case(schema: &Schema, values: &Values, text: &mut String) {
    for item in &schema.items {
        match item {
            Item::Line(fields) => line(schema, fields, values, (0, 1), text),
            Item::Lines(lines) if schema.are_bracketed(lines) => {
                let rows = values.0[lines.fields[0].slot].axes[0].len;
                let record = |row| {
                    let own = |field: &Field| {
                        items(schema, field, values, values.0[field.slot].cells_of_row(row, rows))
                    };
                    let items: Vec<_> = lines.fields.iter().flat_map(own).collect();
                    match &lines.fields[..] {
                        [only] if only.is_one_token() => items.concat(),
                        _ => list(schema, &items),
                    }
                };
                *text += &list(schema, &(0..rows).map(record).collect::<Vec<_>>());
                text.push('\n');
            }
            Item::Lines(lines) => {
                let rows = values.0[lines.fields[0].slot].axes[0].len;
                for row in 0..rows {
                    line(schema, &lines.fields, values, (row, rows), text);
                }
            }
            Item::Assume(_) | Item::Graph(_) | Item::Define(_) => {}
        }
    }
}

/// This is the line `row` of `rows`, which are several only in an `input for`.
fn line(schema: &Schema, fields: &[Field], values: &Values, (row, rows): (usize, usize), text: &mut String) {
    let mut is_open = false;
    let mut is_empty_list = true;
    for field in fields {
        let array = &values.0[field.slot];
        let own = array.cells_of_row(row, rows);
        if schema.is_bracketed(field) {
            let mut items = items(schema, field, values, own);
            if let [_, columns] = array.axes[..] {
                items = items.chunks(columns.len.max(1)).map(|row| list(schema, row)).collect();
            }
            text.extend(is_open.then_some(' '));
            *text += &list(schema, &items);
            is_open = true;
            continue;
        }
        let width = if field.extents.len() > 1 && !field.layout.is_flat {
            array.axes.last().map_or(1, |axis| axis.len)
        } else {
            own.len()
        };
        is_empty_list &= field.extents.len() == 1 && own.is_empty();
        let has_own_lines = field.has_own_lines();
        for first in own.step_by(width.max(1)) {
            if is_open {
                text.push(if has_own_lines { '\n' } else { ' ' });
            }
            cells(field, &array.cells, first..first + width, text);
            text.extend(has_own_lines.then_some('\n'));
            is_open = !has_own_lines;
        }
    }
    // An empty list still has its line.
    if is_open || is_empty_list {
        text.push('\n');
    }
}

/// Some cells as the items of a list: numbers, quoted characters, or one quoted word.
fn items(schema: &Schema, field: &Field, values: &Values, range: Range<usize>) -> Vec<String> {
    let cells = range.map(|at| values.0[field.slot].cells.get(at));
    let quote = if schema.may_hold('"') { "" } else { "\"" };
    if field.domain.is_numbers() {
        cells.map(|cell| field.quoted(cell)).collect()
    } else if field.word.is_some() {
        vec![format!("{quote}{}{quote}", cells.map(character).collect::<String>())]
    } else {
        cells.map(|cell| format!("{quote}{}{quote}", character(cell))).collect()
    }
}

fn list(schema: &Schema, items: &[String]) -> String {
    format!("[{}]", items.join(if schema.may_hold(',') { " " } else { "," }))
}

fn cells(field: &Field, cells: &Cells, range: Range<usize>, text: &mut String) {
    let is_spaced = field.layout.is_spaced.unwrap_or(field.domain.is_numbers());
    for at in range.clone() {
        if is_spaced && at > range.start {
            text.push(' ');
        }
        match field.domain.is_numbers() {
            true if field.places > 0 => *text += &field.quoted(cells.get(at)),
            // Writing to a string cannot fail.
            true => drop(write!(text, "{}", cells.get(at))),
            false => text.push(character(cells.get(at))),
        }
    }
}
