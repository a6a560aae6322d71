//! Small changes to a case, for a search that climbs toward hard inputs.

use bestplay_base::random::Random;

use super::Context;
use crate::schema::{Error, Field};
use crate::values::Values;

/// `None` if the change that was tried makes it invalid, or nothing can be changed.
pub fn mutated(context: &Context, values: &Values, random: &mut Random) -> Result<Option<Values>, Error> {
    let is_free = |field: &&Field| !field.is_count() && values.0[field.slot].cells.len() > 0;
    let fields: Vec<&Field> = context.schema.fields().filter(is_free).collect();
    let Some(field) = random.pick(&fields) else { return Ok(None) };
    let mut cells: Vec<i64> = values.0[field.slot].cells.iter().collect();
    let [at, other] = [0; 2].map(|_| random.below(cells.len() as u64) as usize);
    let mut changed = values.clone();
    match random.below(8) {
        _ if field.demands.distinct && random.chance(70) => cells.swap(at, other),
        0 => cells.swap(at, other),
        1 => cells[at] = cells[other],
        2 if let Some(lines) = context.schema.lines_of(field) => {
            copy_record(&lines.fields, &mut changed, random)
        }
        kind => {
            let value = new_value(context, field, cells[at], values, random)?;
            // Equal values make ties, and runs make walls and long ways.
            let len = if kind == 3 { 1 + random.magnitude(cells.len() as u64) as usize } else { 1 };
            let first = if len >= cells.len() { 0 } else { at };
            cells.iter_mut().skip(first).take(len).for_each(|cell| *cell = value);
        }
    }
    if !cells.iter().copied().eq(values.0[field.slot].cells.iter()) {
        changed.0[field.slot].cells = cells.into_iter().collect();
    }
    context.valid(&changed)
}

fn new_value(
    context: &Context,
    field: &Field,
    old: i64,
    values: &Values,
    random: &mut Random,
) -> Result<i64, Error> {
    let near = old.saturating_add(random.below(5) as i64 - 2);
    if field.varies {
        let is_within = context.size.is_none_or(|size| near.unsigned_abs() <= size);
        return Ok(if is_within { near } else { old });
    }
    if !field.domain.is_numbers() {
        let allowed = field.domain.allowed(values, context.budget)?;
        return Ok(allowed.at(random.up_to(allowed.last_index())));
    }
    let (low, high) = context.range(field, values)?;
    Ok(match random.below(5) {
        0 => low,
        1 => high,
        2 => near.max(low).min(high),
        _ => low.wrapping_add_unsigned(random.up_to(high.abs_diff(low))),
    })
}

/// Copies the single values of one line of an `input for` onto another.
fn copy_record(fields: &[Field], values: &mut Values, random: &mut Random) {
    let rows = values.0[fields[0].slot].axes[0].len as u64;
    let [to, from] = [0; 2].map(|_| random.below(rows) as usize);
    for field in fields.iter().filter(|field| field.extents.is_empty() && !field.is_size) {
        let mut cells: Vec<i64> = values.0[field.slot].cells.iter().collect();
        cells[to] = cells[from];
        values.0[field.slot].cells = cells.into_iter().collect();
    }
}
