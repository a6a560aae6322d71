//! One value of an input, as a programmer has it.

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
    /// Characters. Line breaks part the rows of a grid.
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
    schema.fields().map(|field| (field.name.clone(), slice(field, &values.0[field.slot], 0, 0))).collect()
}

/// What is left of an array after `depth` indexes, which lead `offset` slices in.
fn slice(field: &Field, array: &Array, depth: usize, offset: usize) -> Value {
    let is_numbers = field.domain.is_numbers();
    if depth == array.axes.len() {
        let cell = array.cells.get(offset);
        return if is_numbers { cell.into() } else { Value::Text(character(cell).into()) };
    }
    let (axis, first) = array.slice(depth, offset);
    let parts = first..first + axis.len;
    if !is_numbers && depth + 1 == array.axes.len() {
        return Value::Text(parts.map(|at| character(array.cells.get(at))).collect());
    }
    Value::List(parts.map(|offset| slice(field, array, depth + 1, offset)).collect())
}
