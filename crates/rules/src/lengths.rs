//! The lengths of input arrays that are a constant, or another input and a constant.

use bestplay_input::Length;
use bestplay_language::operators::Binary;
use bestplay_language::program::{Expression, Extent, Id, Kind, Program, Setup};

pub(super) fn lengths(program: &Program) -> Vec<Length> {
    let mut lengths = Vec::new();
    for setup in &program.setup {
        let (fields, lines) = match setup {
            Setup::Line(fields) => (fields, None),
            Setup::Lines { fields, extent, .. } => (fields, Some(extent)),
            _ => continue,
        };
        for field in fields {
            let array = field.variable;
            for (axis, extent) in lines.into_iter().chain(&field.extents).enumerate() {
                let length = match &field.word {
                    Some(word) if extent.high.is_none() => only_value(&word.lengths),
                    _ => count(extent),
                };
                lengths.extend(length.map(|(size, more)| Length { array, axis, size, more }));
            }
        }
    }
    lengths
}

/// A variable, if there is one, and what is added to it.
type Sum = (Option<Id>, i64);

fn only_value(range: &Extent) -> Option<Sum> {
    sum(&range.low).filter(|&low| range.high.as_ref().and_then(sum) == Some(low))
}

fn count(extent: &Extent) -> Option<Sum> {
    let (None, low) = sum(&extent.low)? else { return None };
    let (size, high) = sum(extent.high.as_ref()?)?;
    Some((size, high.checked_sub(low)?.checked_add(1)?))
}

fn sum(expression: &Expression) -> Option<Sum> {
    match &expression.kind {
        Kind::Constant(value) => Some((None, *value)),
        // Within `input for`, an earlier value of the record is a cell of its array.
        Kind::Read(place) => Some((Some(place.variable), 0)),
        Kind::Binary(operator @ (Binary::Add | Binary::Subtract), parts) => {
            match (sum(&parts[0])?, sum(&parts[1])?) {
                ((size, one), (None, other)) => Some((size, operator.apply(one, other)?)),
                _ => None,
            }
        }
        _ => None,
    }
}
