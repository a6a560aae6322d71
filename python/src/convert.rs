//! Numbers, values and errors, between Rust and Python.

use std::fmt::LowerHex;

use bestplay::rules::{Error, Integer, Value};
use bestplay::{Count, Limit};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PyString, PyTuple};

use crate::work::with_stack;

pub type Named = Vec<(String, Py<PyAny>)>;

/// A list that holds itself has no end.
const MOST_DEPTH: usize = 32;
/// Signals are handled after so many values.
const PACE: usize = 1 << 16;

/// Python limits the decimal digits that it converts, but not the hexadecimal ones.
fn from_hex(py: Python<'_>, number: &impl LowerHex) -> PyResult<Py<PyAny>> {
    Ok(py.get_type::<PyInt>().call1((format!("{number:x}"), 16))?.unbind())
}

pub fn int(py: Python<'_>, number: &Integer) -> PyResult<Py<PyAny>> {
    number.to_i64().map_or_else(|| from_hex(py, number), |small| small.into_py_any(py))
}

pub fn ints(py: Python<'_>, numbers: &[Integer]) -> PyResult<Vec<Py<PyAny>>> {
    numbers.iter().map(|number| int(py, number)).collect()
}

pub fn count(py: Python<'_>, count: &Count) -> PyResult<Py<PyAny>> {
    match count.to_u64() {
        Some(small) => small.into_py_any(py),
        None if count.is_infinite() => f64::INFINITY.into_py_any(py),
        None => from_hex(py, count),
    }
}

/// From anything that Python takes for an index.
pub fn integer(number: &Bound<'_, PyAny>) -> PyResult<Integer> {
    if let Ok(small) = number.extract::<i64>() {
        return Ok(small.into());
    }
    let hex: String = number.py().import("builtins")?.call_method1("hex", (number,))?.extract()?;
    hex.parse().map_err(|_| failure(number.py(), "Argument", "a whole number was expected"))
}

/// Converts the values of one case, and counts them.
#[derive(Default)]
pub struct Converter {
    pub items: usize,
}

impl Converter {
    pub fn named(&mut self, py: Python<'_>, values: Named) -> PyResult<Vec<(String, Value)>> {
        let mut converted = Vec::new();
        for (name, value) in values {
            let value = with_stack(|| self.value(&name, value.bind(py), 0))?;
            converted.push((name, value));
        }
        Ok(converted)
    }

    fn value(&mut self, name: &str, given: &Bound<'_, PyAny>, depth: usize) -> PyResult<Value> {
        let py = given.py();
        self.items += 1;
        if self.items.is_multiple_of(PACE) {
            py.check_signals()?;
        }
        if depth > MOST_DEPTH {
            return Err(failure(py, "Input", &format!("`{name}` is nested more than {MOST_DEPTH} deep")));
        }
        if given.is_instance_of::<PyInt>() {
            let number = integer(given)?;
            // A long number is slow to turn into digits.
            self.items += if number.to_i64().is_none() { PACE } else { 0 };
            return Ok(Value::Integer(number));
        }
        if let Ok(text) = given.cast::<PyString>() {
            let text = text.to_string_lossy().into_owned();
            self.items += text.len();
            return Ok(Value::Text(text));
        }
        if given.is_instance_of::<PyList>() || given.is_instance_of::<PyTuple>() {
            let items = given.try_iter()?.map(|item| self.value(name, &item?, depth + 1));
            return items.collect::<PyResult<_>>().map(Value::List);
        }
        let plain = py.import("bestplay._values")?.call_method1("plain", (name, given))?;
        self.value(name, &plain, depth + 1)
    }
}

pub fn python_value(py: Python<'_>, value: &Value) -> PyResult<Py<PyAny>> {
    match value {
        Value::Integer(number) => int(py, number),
        Value::Text(text) => text.into_py_any(py),
        Value::List(items) => {
            items.iter().map(|item| python_value(py, item)).collect::<PyResult<Vec<_>>>()?.into_py_any(py)
        }
        _ => Err(failure(py, "Defect", "a defect in bestplay: a value of an unknown kind")),
    }
}

pub fn exception(py: Python<'_>, error: &Error) -> PyErr {
    let place = error.place().map(|place| (place.file, place.line, place.column));
    let stopped = error.stopped().map(|stopped| {
        let limit = match stopped.limit {
            Limit::Memory(_) => "memory",
            Limit::Time(_) => "time",
            _ => "positions",
        };
        (limit, stopped.progress.positions, error.bound())
    });
    let unproved =
        error.unproved().and_then(|found| Some((int(py, found.scores.first()?).ok()?, &found.play)));
    let text = error.to_string();
    let text = text.strip_prefix("error: ").unwrap_or(&text);
    made(py, (format!("{:?}", error.kind()), text, error.message(), place, stopped, unproved))
}

/// `kind` is the name of an `ErrorKind`, or `Defect`.
pub fn failure(py: Python<'_>, kind: &str, message: &str) -> PyErr {
    made(py, (kind, message, message))
}

fn made<'py>(py: Python<'py>, arguments: impl pyo3::call::PyCallArgs<'py>) -> PyErr {
    match py.import("bestplay._errors").and_then(|module| module.call_method1("make", arguments)) {
        Ok(exception) => PyErr::from_value(exception),
        Err(error) => error,
    }
}
