//! Tests a Python function. The search runs on another thread, and hands each input to the caller's.

use std::sync::Mutex;
use std::sync::mpsc::channel;
use std::time::Duration;

use bestplay::rules::{Counterexample, Rules};
use pyo3::prelude::*;

use crate::work::Terms;

/// The input, a right output, the function's, and what is wrong.
pub type Finding = (String, String, String, String);

/// `function` returns whether it has an output, and then that or its error. What it raises ends the test.
pub fn stress(
    terms: &Terms,
    rules: &Rules,
    function: &Bound<'_, PyAny>,
    seed: u64,
    size: Option<u64>,
    duration: Duration,
) -> PyResult<(usize, Option<Finding>)> {
    let (ask, inputs) = channel::<String>();
    let (answer, outputs) = channel::<Result<String, String>>();
    let job = terms.start(rules, move |rules| {
        rules.stress(seed, size, duration, move |input| {
            // If the caller has gone, the job is cancelled and its result is not wanted.
            let _ = ask.send(input.to_owned());
            outputs.recv().unwrap_or_else(|_| Err(String::new()))
        })
    })?;
    let inputs = Mutex::new(inputs);
    while let Some(input) = job.receive(function.py(), &inputs)? {
        let (has_output, text): (bool, Vec<u8>) = function.call1((input,))?.extract()?;
        let text = String::from_utf8_lossy(&text).into_owned();
        let _ = answer.send(if has_output { Ok(text) } else { Err(text) });
    }
    let report = job.finish(function.py())?;
    Ok((
        report.runs,
        report
            .counterexample
            .map(|Counterexample { input, expected, got, why, .. }| (input, expected, got, why)),
    ))
}
