//! Which of the declared bounds some inputs reach.

use std::collections::BTreeMap;

use bestplay_base::budget::Budget;

use super::bounds::Bounds;
use super::schema::{Cases, Error, Field, Schema};
use super::values::Values;

/// By the slot of an input, or `None` for the number of cases.
#[derive(Default)]
pub struct Reach(BTreeMap<Option<usize>, [Nearest; 2]>);

/// The value that came nearest to a bound, and that bound.
#[derive(Clone, Copy)]
struct Nearest {
    value: i64,
    bound: i64,
}

impl Reach {
    pub fn add(&mut self, schema: &Schema, cases: &[Values], budget: &Budget) -> Result<(), Error> {
        if let Cases::Counted(range) = &schema.cases {
            self.note(None, cases.len() as i64, (*range.start(), *range.end()));
        }
        for values in cases {
            for field in schema.fields() {
                self.add_field(schema, field, values, budget)?;
            }
        }
        Ok(())
    }

    fn add_field(
        &mut self,
        schema: &Schema,
        field: &Field,
        values: &Values,
        budget: &Budget,
    ) -> Result<(), Error> {
        let array = &values.0[field.slot];
        if field.word.is_none() && (!field.domain.is_numbers() || array.cells.len() == 0) {
            return Ok(());
        }
        let Some(lines) = schema.lines_of(field).filter(|_| field.varies || field.word.is_some()) else {
            let range = range(schema, field, values, budget)?;
            let len = array.cells.len() as i64;
            let (least, most) = match array.cells.bounds() {
                Some(bounds) if field.word.is_none() => bounds,
                _ => (len, len),
            };
            self.note(Some(field.slot), least, range);
            self.note(Some(field.slot), most, range);
            return Ok(());
        };
        let mut on_line = values.clone();
        let rows = array.axes[0];
        for row in 0..rows.len {
            budget.pace(row)?;
            on_line.set(lines.index, rows.first + row as i64);
            let range = range(schema, field, &on_line, budget)?;
            let own = array.cells_of_row(row, rows.len);
            if field.word.is_some() {
                self.note(Some(field.slot), own.len() as i64, range);
                continue;
            }
            for at in own {
                self.note(Some(field.slot), array.cells.get(at), range);
            }
        }
        Ok(())
    }

    fn note(&mut self, slot: Option<usize>, value: i64, (low, high): (i64, i64)) {
        let seen = [Nearest { value, bound: low }, Nearest { value: value.min(high), bound: high }];
        for (known, new) in self.0.entry(slot).or_insert(seen).iter_mut().zip(seen) {
            if new.value.abs_diff(new.bound) < known.value.abs_diff(known.bound) {
                *known = new;
            }
        }
    }

    /// For each input by its name, whether its least and its greatest value were reached.
    pub fn hits<'a>(&self, schema: &'a Schema) -> BTreeMap<&'a str, [bool; 2]> {
        let name = |slot: Option<usize>| {
            slot.and_then(|slot| schema.field(slot)).map_or("number of cases", |field| &*field.name)
        };
        self.0.iter().map(|(slot, ends)| (name(*slot), ends.map(|end| end.value == end.bound))).collect()
    }

    /// A line for each bound that was not reached.
    pub fn missed(&self, schema: &Schema) -> Vec<String> {
        let mut lines = Vec::new();
        for (slot, ends) in &self.0 {
            let name = match slot.and_then(|slot| schema.field(slot)) {
                Some(Field { name, word: Some(_), .. }) => format!("the length of `{name}`"),
                Some(field) => format!("`{}`", field.name),
                None => "the number of cases".to_owned(),
            };
            for (&Nearest { value, bound }, end) in ends.iter().zip(["least", "greatest"]) {
                if value != bound && bound != i64::MAX {
                    lines.push(format!(
                        "no test has {name} at its {end}: the nearest is {value}, where it may be {bound}"
                    ));
                }
            }
        }
        lines
    }
}

/// Of its values, or of a word's length, less what the assumptions rule out whatever the other inputs are.
fn range(schema: &Schema, field: &Field, values: &Values, budget: &Budget) -> Result<(i64, i64), Error> {
    let mut alone = Values::new(schema.slots);
    alone.0[field.slot].axes.clone_from(&values.0[field.slot].axes);
    let bounds = Bounds { constraints: &schema.constraints, values: &alone, size: None, budget };
    let (low, high) = match &field.word {
        Some(word) => word.allowed_lengths(values, budget)?.into_inner(),
        None => field.domain.allowed(values, budget)?.ends(),
    };
    let high = field.usual.and_then(|usual| i64::try_from(usual).ok()).map_or(high, |usual| usual.min(high));
    Ok(match &field.word {
        _ if low > high => (low, high),
        Some(_) => bounds.lengths(field.slot, low..=high).into_inner(),
        None => bounds.narrow(field.slot, None, low..=high).into_inner(),
    })
}

/// The greatest of the sizes and lone numbers of a case.
pub fn greatest_size(schema: &Schema, values: &Values) -> u64 {
    let size = |field: &Field| match &values.0[field.slot].axes[..] {
        [] if field.is_count() || field.magnitude.is_some() => values.get(field.slot).unsigned_abs(),
        axes => axes.iter().map(|axis| axis.len as u64).max().unwrap_or(0),
    };
    schema.fields().map(size).max().unwrap_or(0)
}

/// A line for each size and lone number of a case that falls short of the end of its range, or of `size`.
pub fn shortfalls(
    schema: &Schema,
    values: &Values,
    size: Option<u64>,
    budget: &Budget,
) -> Result<Vec<String>, Error> {
    let mut lines = Vec::new();
    for field in schema.fields().filter(|field| field.is_count() || field.magnitude.is_some()) {
        if !values.0[field.slot].axes.is_empty() || !field.domain.is_numbers() {
            continue;
        }
        let (_, high) = field.domain.allowed(values, budget)?.ends();
        let cap = size.or(field.usual).and_then(|cap| i64::try_from(cap).ok());
        let value = values.get(field.slot);
        let top = high.min(cap.unwrap_or(high));
        if value < top {
            lines.push(format!("`{}` is {value}, short of {top}", field.name));
        }
    }
    Ok(lines)
}
