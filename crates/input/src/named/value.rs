//! One value of an input, as a programmer has it.

use bestplay_text::with_point;

use crate::integer::Integer;
use crate::schema::{Field, Schema, character};
use crate::values::{Array, Values};

/// The value of one `input` of the rules.
///
/// An array is a list, with a list for each row. A character, a word or a row of characters is a text.
/// Numbers, strings, arrays and vectors convert to it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// A number, or 0 or 1 for a `bool`.
    Integer(Integer),
    /// Characters, or the digits of a `scaled` number, such as `0.57`. Line breaks part the rows of a grid.
    Text(String),
    /// An array.
    List(Vec<Value>),
}

impl<T: Into<Integer>> From<T> for Value {
    fn from(number: T) -> Value {
        Value::Integer(number.into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Text(text.to_owned())
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Value {
        Value::List(items.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Value {
        Vec::from(items).into()
    }
}

pub fn values_by_name(schema: &Schema, values: &Values) -> Vec<(String, Value)> {
    let value =
        |field: &Field| slice(&values.0[field.slot], field.domain.is_numbers().then_some(field.places), 0, 0);
    schema.fields().map(|field| (field.name.clone(), value(field))).collect()
}

pub fn array_as_value(array: &Array, is_numbers: bool) -> Value {
    slice(array, is_numbers.then_some(0), 0, 0)
}

/// What is left of an array after `depth` indexes, which lead `offset` slices in. Characters have no decimal `places`.
fn slice(array: &Array, places: Option<usize>, depth: usize, offset: usize) -> Value {
    if depth == array.axes.len() {
        let cell = array.cells.get(offset);
        return match places {
            None => Value::Text(character(cell).into()),
            Some(0) => cell.into(),
            Some(places) => Value::Text(with_point(cell, places)),
        };
    }
    let (axis, first) = array.slice(depth, offset);
    let parts = first..first + axis.len;
    if places.is_none() && depth + 1 == array.axes.len() {
        return Value::Text(parts.map(|at| character(array.cells.get(at))).collect());
    }
    Value::List(parts.map(|offset| slice(array, places, depth + 1, offset)).collect())
}
