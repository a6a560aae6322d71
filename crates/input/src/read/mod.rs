//! Reads an input by its schema: cases, lines and assumptions.

mod bulk;
mod characters;
mod fields;
mod grid_shape;
mod words;

use bestplay_base::budget::Budget;
use bestplay_text::{Diagnostic, Reader, plural};
use bulk::BulkReader;
use fields::{FieldReader, quoted};
use grid_shape::GridShape;

use super::collection::{self, Piece};
use super::graph;
use super::schema::{Assumption, Cases, Error, Field, Item, Lines, Schema, Settings, too_large};
use super::values::{Array, Values};

/// What an input is read for. Only a test is held to `tests keep`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Solving,
    Testing,
}

impl Purpose {
    pub(super) fn is_bound_by(self, assumption: &Assumption) -> bool {
        self == Purpose::Testing || !assumption.is_for_tests
    }
}

pub fn read(
    schema: &Schema,
    input: &mut Reader,
    settings: &Settings,
    budget: &Budget,
) -> Result<Vec<Values>, Error> {
    Ok(read_titled(schema, input, settings, budget)?.0)
}

/// The same, with the title of each case if the input is a collection.
pub fn read_titled(
    schema: &Schema,
    input: &mut Reader,
    settings: &Settings,
    budget: &Budget,
) -> Result<(Vec<Values>, Vec<Option<String>>), Error> {
    read_framed(Purpose::Solving, schema, input, settings, budget)
}

/// The same, held to `tests keep` as well.
pub fn read_test(
    schema: &Schema,
    input: &mut Reader,
    settings: &Settings,
    budget: &Budget,
) -> Result<Vec<Values>, Error> {
    Ok(read_framed(Purpose::Testing, schema, input, settings, budget)?.0)
}

fn read_framed(
    purpose: Purpose,
    schema: &Schema,
    input: &mut Reader,
    settings: &Settings,
    budget: &Budget,
) -> Result<(Vec<Values>, Vec<Option<String>>), Error> {
    let Some(framing) = schema.framing else {
        return Ok((read_for(purpose, schema, input, settings, budget)?, Vec::new()));
    };
    let text = input.whole_text(collection::MOST_BYTES)?;
    let pieces = collection::pieces(schema, framing, input.name(), &text)?;
    let is_alone = pieces.len() == 1;
    let mut cases = Vec::new();
    let mut titles = Vec::new();
    for Piece { text, line, title } in pieces {
        let mut part = Reader::new(input.name(), text.as_bytes())?.starting_at(line);
        match read_for(purpose, schema, &mut part, settings, budget) {
            Err(Error::Refused(error)) if !is_alone => {
                return Err(error.note(format!("in case {}", cases.len() + 1)).into());
            }
            read => cases.append(&mut read?),
        }
        titles.push(title);
    }
    Ok((cases, titles))
}

fn read_for(
    purpose: Purpose,
    schema: &Schema,
    input: &mut Reader,
    settings: &Settings,
    budget: &Budget,
) -> Result<Vec<Values>, Error> {
    input.set_literal(|mark| schema.may_hold(mark));
    input.set_letters(|mark| schema.may_spell(mark));
    let announced = match &schema.cases {
        Cases::Counted(range) => input.number(range.clone(), "the number of cases")?,
        _ => 1,
    };
    let begins_with_list = schema.begins_with_list();
    let mut cases = Vec::new();
    loop {
        let is_done = match &schema.cases {
            Cases::One | Cases::Counted(_) => cases.len() as i64 == announced,
            // The look for the end would pass over the bracket.
            _ if begins_with_list && input.is_at_list()? => false,
            Cases::ToEnd => !cases.is_empty() && input.is_at_end()?,
            Cases::Until(tokens) => input.eat_words(tokens)?,
        };
        if is_done {
            break;
        }
        budget.check()?;
        let before = input.place();
        let in_case = |error: Diagnostic| match &schema.cases {
            Cases::One => error,
            Cases::Until(tokens) => {
                error.note(format!("in case {}; the cases run up to `{}`", cases.len() + 1, tokens.join(" ")))
            }
            _ => error.note(format!("in case {}", cases.len() + 1)),
        };
        let values = case(schema, input, purpose, settings, budget).map_err(|error| match error {
            Error::Refused(error) => Error::Refused(in_case(input.placed(error))),
            stopped => stopped,
        })?;
        budget.push(&mut cases, values)?;
        // Cases that read nothing would never reach the end.
        if input.place() == before && matches!(schema.cases, Cases::ToEnd | Cases::Until(_)) {
            break;
        }
    }
    match (&schema.cases, schema.fields().last()) {
        (Cases::One, Some(last)) => input.finish(format_args!("`{}`", last.name))?,
        (Cases::One, None) => {}
        _ => input.finish(plural(cases.len(), "case"))?,
    }
    Ok(cases)
}

/// The values that reading gives for `values` once they are written, if they are a valid test.
pub(super) fn check_case(
    schema: &Schema,
    values: &Values,
    settings: &Settings,
    budget: &Budget,
) -> Result<Values, Error> {
    let mut text = String::new();
    super::write::write_case(schema, values, &mut text);
    read_case(schema, Reader::new("<generated>", text.as_bytes())?, Purpose::Testing, settings, budget)
}

/// One case, without what stands around the cases of an input.
pub(super) fn read_case(
    schema: &Schema,
    mut input: Reader,
    purpose: Purpose,
    settings: &Settings,
    budget: &Budget,
) -> Result<Values, Error> {
    input.set_literal(|mark| schema.may_hold(mark));
    input.set_letters(|mark| schema.may_spell(mark));
    let values = case(schema, &mut input, purpose, settings, budget)?;
    Ok(input.finish("the case").map(|()| values)?)
}

fn case(
    schema: &Schema,
    input: &mut Reader,
    purpose: Purpose,
    settings: &Settings,
    budget: &Budget,
) -> Result<Values, Error> {
    let mut values = Values::new(schema.slots);
    for item in &schema.items {
        match item {
            Item::Line(fields) => {
                for field in fields {
                    let mut reader = FieldReader::new(field, None, &mut values, budget)?;
                    if schema.is_bracketed(field) {
                        input.enter_list(&field.name)?;
                        reader.read(input, &mut values, budget)?;
                        input.leave_list(&field.name)?;
                    } else {
                        reader.read(input, &mut values, budget)?;
                    }
                    reader.finish(input, &values)?;
                }
            }
            Item::Lines(lines) if schema.are_bracketed(lines) => {
                input.enter_list(&lines.fields[0].name)?;
                read_lines(schema, lines, input, purpose, &mut values, budget)?;
                input.leave_list(&lines.fields[0].name)?;
            }
            Item::Lines(lines) => read_lines(schema, lines, input, purpose, &mut values, budget)?,
            Item::Assume(assumption) if !purpose.is_bound_by(assumption) => {}
            Item::Assume(assumption) => assume(schema, assumption, input, &[], &values, budget)?,
            Item::Graph(declared) => graph::check(declared, &values, budget)?,
            Item::Define(define) => define(&mut values, settings, budget)?,
        }
    }
    Ok(values)
}

fn read_lines(
    schema: &Schema,
    lines: &Lines,
    input: &mut Reader,
    purpose: Purpose,
    values: &mut Values,
    budget: &Budget,
) -> Result<(), Error> {
    let name = &lines.fields[0].name;
    let axis = lines.extent.axis(name, values, budget)?;
    let is_open = lines.extent.high.is_none();
    let readers = lines.fields.iter().map(|field| FieldReader::new(field, Some(axis), values, budget));
    let mut readers = readers.collect::<Result<Vec<_>, _>>()?;
    // Lines of one row each are a grid.
    if let [only] = &mut readers[..]
        && let [columns] = only.axes[..]
    {
        only.shape = GridShape::new(name, &[axis, columns], input);
    }
    let has_only_single_values = lines.fields.iter().all(Field::is_one_token);
    // Whether rows stand one to a line, once the second has shown it.
    let mut own_lines = None;
    let mut bulk = BulkReader::new(lines, axis, &readers, purpose);
    let mut row = 0;
    loop {
        row += bulk.read(row, input, values, budget)?;
        let line_before = input.logical_line();
        if if is_open { row > 0 && input.is_at_end()? } else { row == axis.len } {
            break;
        }
        budget.pace(row)?;
        let starts_line = input.logical_line() != line_before;
        values.set(lines.index, axis.first.checked_add(row as i64).ok_or_else(|| too_large(name))?);
        // A grid, or characters, may take a line break of their own.
        let first = &lines.fields[0];
        let begins_here =
            is_open && first.domain.is_numbers() && first.extents.len() < 2 && !input.is_at_end()?;
        let mut lines_of_row = begins_here.then(|| input.logical_line());
        let mut lists_ended = None;
        let start = input.place();
        let mut is_split = false;
        for reader in &mut readers {
            reader.begin_row(row, values, budget)?;
            if is_open {
                Array::size(&values.0[reader.field.slot].axes).ok_or_else(|| too_large(name))?;
            }
            reader.read(input, values, budget)?;
            if has_only_single_values
                && *lists_ended.get_or_insert(input.lists_ended()) != input.lists_ended()
            {
                let message = format!("a list ends before its `{}`", reader.field.name);
                let label = format!("lists of {} were expected", plural(lines.fields.len(), "value"));
                return Err(input.error(input.place(), message, label).into());
            }
            if is_open {
                let line = input.logical_line();
                match reader.field.has_own_lines() {
                    true => lines_of_row = None,
                    false => is_split |= *lines_of_row.get_or_insert(line) != line,
                }
            }
        }
        if is_open && input.place() == start && !input.is_at_end()? {
            let message = format!("a line of `{name}` has no values");
            return Err(input.error(input.place(), message, "with `*`, each line needs at least one").into());
        }
        // Without a count, only the lines show that a value is missing or spare.
        let changes_layout = row > 0 && *own_lines.get_or_insert(starts_line) != starts_line;
        if is_open && (changes_layout || is_split) {
            let message = match lines.fields.iter().any(|field| field.ragged.is_some()) {
                true => format!("line {} has too few values, or too many", start.line()),
                false => "the rows are of unequal length".to_owned(),
            };
            let label = "each row was expected on a line of its own, or all on one";
            return Err(input.error(input.place(), message, label).into());
        }
        for assumption in lines.assumptions.iter().filter(|assumption| purpose.is_bound_by(assumption)) {
            assume(schema, assumption, input, &lines.fields, values, budget)?;
        }
        row += 1;
    }
    for reader in &readers {
        reader.finish(input, values)?;
    }
    Ok(())
}

/// Within `input for`, `line` has the fields of the line that has just been read.
fn assume(
    schema: &Schema,
    assumption: &Assumption,
    input: &Reader,
    line: &[Field],
    values: &Values,
    budget: &Budget,
) -> Result<(), Error> {
    if (assumption.test)(values, budget)? != 0 {
        return Ok(());
    }
    let message = format!("the input breaks an assumption: {}", assumption.message);
    let label = if !line.is_empty() {
        "it fails for the values that end here"
    } else {
        "it fails for the input up to here"
    };
    let single_value = |field: &Field| {
        let array = &values.0[field.slot];
        let is_on_line = line.iter().any(|it| it.slot == field.slot);
        let at = (array.axes.len() == usize::from(is_on_line)).then(|| array.cells.len() - 1)?;
        Some(format!("{} = {}", array.cell_name(&field.name, at), quoted(field, array.cells.get(at))))
    };
    let involved = schema.fields().filter(|field| assumption.reads.contains(&field.slot));
    let involved = involved.filter_map(single_value).collect::<Vec<_>>().join(", ");
    let error = input.error(input.place(), message, label).note(&assumption.origin);
    Err(if involved.is_empty() { error } else { error.note(format!("here {involved}")) }.into())
}
