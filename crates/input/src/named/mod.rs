//! A case as values by their names. They are written out and read, so they are checked as a file is.
//!
//! The reader cares little for layout, so what it has read is then held to the shapes that were given.

mod table;
mod value;

use std::collections::HashMap;

use bestplay_base::budget::Budget;
use bestplay_text::{Diagnostic, Reader, plural, suggestion};
use table::{Cell, Table};

use super::read::{Purpose, Reading};
use super::schema::{Error, Field, Item, Length, Schema, Settings};
use super::values::Values;
pub use value::Value;
pub use value::{array_as_value, values_by_name};

/// What messages call the text.
pub const GIVEN: &str = "<values>";

/// A table for each input, by its slot.
pub struct Given<'a> {
    schema: &'a Schema,
    tables: HashMap<usize, Table>,
}

impl<'a> Given<'a> {
    pub fn new(schema: &'a Schema, named: Vec<(String, Value)>) -> Result<Self, Diagnostic> {
        let mut given = Given { schema, tables: HashMap::new() };
        for (name, value) in named {
            let Some(field) = schema.fields().find(|field| field.name == name) else {
                let names: Vec<&str> = schema.fields().map(|field| &*field.name).collect();
                let error = Diagnostic::new(format!("the game has no input called `{name}`"));
                return Err(match suggestion(&name, names.iter().copied()) {
                    Some(close) => error.help(format!("did you mean `{close}`?")),
                    None => error.note(format!("its inputs are: {}", names.join(", "))),
                });
            };
            let value = in_rows(schema, field, value);
            let is_uneven = field.is_uneven() && schema.lines_of(field).is_some();
            let table = Table::new(field, schema.rank(field), is_uneven, value)?;
            if given.tables.insert(field.slot, table).is_some() {
                return Err(Diagnostic::new(format!("`{name}` is given twice")));
            }
        }
        for length in &schema.lengths {
            given.settle(length)?;
        }
        match schema.fields().find(|field| !given.tables.contains_key(&field.slot)) {
            Some(field) => Err(Diagnostic::new(format!("the input `{}` is missing", field.name))),
            None => Ok(given),
        }
    }

    /// Works out a size that was left out, or else holds an array to it.
    fn settle(&mut self, &Length { array, axis, size, more }: &Length) -> Result<(), Diagnostic> {
        let Some((field, table)) = self.schema.field(array).zip(self.tables.get(&array)) else {
            return Ok(());
        };
        let lengths = table.lengths(axis);
        let mut wanted = vec![i128::from(more)];
        let mut source = "the rules say".to_owned();
        if let Some(slot) = size {
            let Some(size) = self.schema.field(slot).filter(|size| size.extents.is_empty()) else {
                return Ok(());
            };
            let is_per_record = self.schema.lines_of(size).is_some();
            let shares_records = self.schema.lines_of(size).map(|it| it.index)
                == self.schema.lines_of(field).map(|it| it.index);
            if !size.domain.is_numbers()
                || size.places > 0
                || is_per_record && !(shares_records && field.is_uneven() && axis == 1)
            {
                return Ok(());
            }
            let Some(known) = self.tables.get(&slot) else {
                let sizes = lengths.iter().map(|&length| length as i128 - i128::from(more));
                if is_per_record || !lengths.is_empty() {
                    self.tables.insert(slot, Table::of_sizes(sizes, is_per_record));
                }
                return Ok(());
            };
            // A size that is far out of range is for the reader to refuse.
            let Some(sizes) = known.cells.iter().map(Cell::small).collect::<Option<Vec<_>>>() else {
                return Ok(());
            };
            wanted = sizes.into_iter().map(|size| i128::from(size) + i128::from(more)).collect();
            source = format!("`{}` makes that", size.name);
        }
        for (&length, &wanted) in lengths.iter().zip(wanted.iter().cycle()) {
            // A row of characters may leave out the spaces that end it.
            let is_padded =
                table.is_padded && axis + 1 == self.schema.rank(field) && (length as i128) < wanted;
            if length as i128 != wanted.max(0) && !is_padded {
                let part = if axis == 0 { "" } else { "a row of " };
                let message =
                    format!("{part}`{}` has {}, but {source} {wanted}", field.name, plural(length, "item"));
                return Err(Diagnostic::new(message));
            }
        }
        Ok(())
    }

    /// Whether some number has over 64 bits, which only a built-in game can take.
    pub fn is_huge(&self) -> bool {
        self.tables.values().any(|table| table.cells.iter().any(|cell| cell.small().is_none()))
    }

    pub fn text(&self) -> Result<String, Diagnostic> {
        let mut text = String::new();
        for item in &self.schema.items {
            let tables: Vec<_> =
                item.fields().iter().map(|field| (field, &self.tables[&field.slot])).collect();
            let Item::Lines(lines) = item else {
                for (field, table) in &tables {
                    let is_bracketed = self.schema.is_bracketed(field);
                    text.extend(is_bracketed.then_some('['));
                    table.write(field, None, &mut text);
                    text.extend(is_bracketed.then_some("]\n"));
                }
                continue;
            };
            let records = tables[0].1.sides[0];
            if let Some((field, _)) = tables.iter().find(|(_, table)| table.sides[0] != records) {
                let message = format!("`{}` and `{}` differ in length", tables[0].0.name, field.name);
                return Err(Diagnostic::new(message));
            }
            let are_bracketed = self.schema.are_bracketed(lines);
            text.extend(are_bracketed.then_some("[\n"));
            for record in 0..records {
                tables.iter().for_each(|(field, table)| table.write(field, Some(record), &mut text));
                text.push('\n');
            }
            text.extend(are_bracketed.then_some("]\n"));
        }
        Ok(text)
    }

    pub fn read(&self, settings: &Settings, budget: &Budget) -> Result<Values, Error> {
        let text = self.text()?;
        let reading = Reading { purpose: Purpose::Solving, schema: self.schema, settings, budget };
        let values = reading.lone_case(Reader::new(GIVEN, text.as_bytes())?)?;
        let differs = |field: &&Field| !self.tables[&field.slot].equals(&values.0[field.slot]);
        let Some(Field { name, .. }) = self.schema.fields().find(differs) else { return Ok(values) };
        let message = format!("`{name}` does not have the sizes or the characters that the rules declare");
        let note = "where `*` stands for the rows, one of spaces alone is skipped";
        Err(Diagnostic::new(message).note(note).into())
    }
}

/// One line of characters is cut into rows, if the rules fix their length.
fn in_rows(schema: &Schema, field: &Field, value: Value) -> Value {
    let is_width = |length: &&Length| length.array == field.slot && length.axis == 1 && length.size.is_none();
    let width = schema.lengths.iter().find(is_width).and_then(|length| usize::try_from(length.more).ok());
    match (value, width) {
        (Value::Text(text), Some(width @ 1..)) if schema.rank(field) == 2 && !text.contains('\n') => {
            let characters: Vec<char> = text.chars().collect();
            Value::List(characters.chunks(width).map(|row| Value::Text(row.iter().collect())).collect())
        }
        (value, _) => value,
    }
}
