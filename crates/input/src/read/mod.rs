//! Reads an input by its schema: cases, lines and assumptions.

mod bulk;
mod characters;
mod fields;
mod grid_shape;
mod words;

use bestplay_base::budget::Budget;
use bestplay_text::{Diagnostic, Reader, plural};
use bulk::BulkReader;
use fields::FieldReader;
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

/// What stays the same while an input is read.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    pub(super) purpose: Purpose,
    pub(super) schema: &'a Schema,
    pub(super) settings: &'a Settings,
    pub(super) budget: &'a Budget<'a>,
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
    Reading { purpose: Purpose::Solving, schema, settings, budget }.framed(input)
}

/// The same, held to `tests keep` as well.
pub fn read_test(
    schema: &Schema,
    input: &mut Reader,
    settings: &Settings,
    budget: &Budget,
) -> Result<Vec<Values>, Error> {
    Ok(Reading { purpose: Purpose::Testing, schema, settings, budget }.framed(input)?.0)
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
    let input = Reader::new("<generated>", text.as_bytes())?;
    Reading { purpose: Purpose::Testing, schema, settings, budget }.lone_case(input)
}

impl Reading<'_> {
    fn framed(self, input: &mut Reader) -> Result<(Vec<Values>, Vec<Option<String>>), Error> {
        let Some(framing) = self.schema.framing else {
            return Ok((self.cases(input)?, Vec::new()));
        };
        let text = input.whole_text(collection::MOST_BYTES)?;
        let pieces = collection::pieces(self.schema, framing, input.name(), &text)?;
        let is_alone = pieces.len() == 1;
        let mut cases = Vec::new();
        let mut titles = Vec::new();
        for Piece { text, line, title } in pieces {
            let mut part = Reader::new(input.name(), text.as_bytes())?.starting_at(line);
            match self.cases(&mut part) {
                Err(Error::Refused(error)) if !is_alone => {
                    return Err(error.note(format!("in case {}", cases.len() + 1)).into());
                }
                read => cases.append(&mut read?),
            }
            titles.push(title);
        }
        Ok((cases, titles))
    }

    fn cases(self, input: &mut Reader) -> Result<Vec<Values>, Error> {
        let Reading { schema, budget, .. } = self;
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
            let in_case = |error: Diagnostic| {
                let number = cases.len() + 1;
                match &schema.cases {
                    Cases::One => error,
                    Cases::Until(tokens) => {
                        error.note(format!("in case {number}; the cases run up to `{}`", tokens.join(" ")))
                    }
                    _ => error.note(format!("in case {number}")),
                }
            };
            let values = self.case(input).map_err(|error| match error {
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

    /// One case, without what stands around the cases of an input.
    pub(super) fn lone_case(self, mut input: Reader) -> Result<Values, Error> {
        input.set_literal(|mark| self.schema.may_hold(mark));
        input.set_letters(|mark| self.schema.may_spell(mark));
        let values = self.case(&mut input)?;
        Ok(input.finish("the case").map(|()| values)?)
    }

    fn case(self, input: &mut Reader) -> Result<Values, Error> {
        let Reading { schema, settings, budget, .. } = self;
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
                    self.lines(lines, input, &mut values)?;
                    input.leave_list(&lines.fields[0].name)?;
                }
                Item::Lines(lines) => self.lines(lines, input, &mut values)?,
                Item::Assume(assumption) if !self.purpose.is_bound_by(assumption) => {}
                Item::Assume(assumption) => self.assume(assumption, input, &[], &values)?,
                Item::Graph(declared) => graph::check(declared, &values, budget)?,
                Item::Define(define) => define(&mut values, settings, budget)?,
            }
        }
        Ok(values)
    }

    fn lines(self, lines: &Lines, input: &mut Reader, values: &mut Values) -> Result<(), Error> {
        let Reading { purpose, budget, .. } = self;
        let name = &lines.fields[0].name;
        let axis = lines.extent.axis(name, values, budget)?;
        let is_open = lines.extent.is_open();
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
                    return Err(input.error_here(message, label).into());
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
                return Err(input.error_here(message, "with `*`, each line needs at least one").into());
            }
            // Without a count, only the lines show that a value is missing or spare.
            let changes_layout = row > 0 && *own_lines.get_or_insert(starts_line) != starts_line;
            if is_open && (changes_layout || is_split) {
                let message = match lines.fields.iter().any(|field| field.ragged.is_some()) {
                    true => format!("line {} has too few values, or too many", start.line()),
                    false => "the rows are of unequal length".to_owned(),
                };
                let label = "each row was expected on a line of its own, or all on one";
                return Err(input.error_here(message, label).into());
            }
            for assumption in lines.assumptions.iter().filter(|assumption| purpose.is_bound_by(assumption)) {
                self.assume(assumption, input, &lines.fields, values)?;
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
        self,
        assumption: &Assumption,
        input: &Reader,
        line: &[Field],
        values: &Values,
    ) -> Result<(), Error> {
        let Reading { schema, budget, .. } = self;
        if assumption.holds(values, budget)? {
            return Ok(());
        }
        let message = format!("the input breaks an assumption: {}", assumption.message);
        let place = if line.is_empty() { "the input up to here" } else { "the values that end here" };
        let single_value = |field: &Field| {
            let array = &values.0[field.slot];
            let is_on_line = line.iter().any(|it| it.slot == field.slot);
            let at = (array.axes.len() == usize::from(is_on_line)).then(|| array.cells.len() - 1)?;
            Some(format!("{} = {}", array.cell_name(&field.name, at), field.quoted(array.cells.get(at))))
        };
        let involved = schema.fields().filter(|field| assumption.reads.contains(&field.slot));
        let involved = involved.filter_map(single_value).collect::<Vec<_>>().join(", ");
        let error = input.error_here(message, format!("it fails for {place}")).note(&assumption.origin);
        Err(if involved.is_empty() { error } else { error.note(format!("here {involved}")) }.into())
    }
}
