//! The answers to one case.

use std::sync::{Mutex, PoisonError};

use bestplay::rules::{self, Error, Hardest, Picture};
use pyo3::prelude::*;

use crate::convert::{Converter, Named, count, exception, integer, ints, python_value};
use crate::work::{Limited, Terms, with_stack};

type Play = Vec<String>;
type Scores = Option<Vec<Py<PyAny>>>;
type Mean = (String, f64, f64);
type Each = (Py<PyAny>, Scores, Option<String>, Option<Mean>);
type Advice = (Named, Scores, Option<Mean>, bool, Play, Option<u64>, Option<u64>);
type Stats = (&'static str, &'static str, Option<u64>, u64, f64);
type Replay = (Play, Vec<Py<PyAny>>, bool, Option<usize>, Option<String>, Option<Play>, String);
type Exploration = (Vec<usize>, usize, Option<(usize, String, Play)>, Option<String>);

#[pyclass(frozen, module = "bestplay._native")]
pub struct Solution {
    solution: rules::Solution,
    terms: Terms,
    is_light: bool,
}

#[pyclass(frozen, module = "bestplay._native")]
pub struct Plays(Mutex<rules::Plays>);

impl Solution {
    pub fn new(solution: rules::Solution, terms: Terms, is_light: bool) -> Solution {
        Solution { solution, terms, is_light }
    }

    fn ask<T: Send + 'static>(
        &self,
        py: Python<'_>,
        question: impl Fn(rules::Solution) -> Result<T, Error> + Send + Sync + 'static,
    ) -> PyResult<T> {
        self.terms.run(py, &self.solution, self.is_light, question)
    }
}

fn mean(mean: rules::Mean) -> Mean {
    (mean.digits, mean.low, mean.high)
}

fn advice(py: Python<'_>, advice: rules::Advice) -> PyResult<Advice> {
    let position = advice.position.into_iter().map(|(name, value)| Ok((name, python_value(py, &value)?)));
    let scores = advice.scores.map(|scores| ints(py, &scores)).transpose()?;
    Ok((
        position.collect::<PyResult<_>>()?,
        scores,
        advice.mean.map(mean),
        advice.is_unbounded,
        advice.moves,
        advice.length,
        advice.grundy,
    ))
}

#[pymethods]
impl Solution {
    fn scores(&self, py: Python<'_>) -> PyResult<Option<Vec<Py<PyAny>>>> {
        self.ask(py, |solution| solution.scores())?.map(|scores| ints(py, &scores)).transpose()
    }

    fn score_names(&self) -> Vec<String> {
        self.solution.score_names()
    }

    fn count(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        count(py, &self.ask(py, |solution| solution.count())?)
    }

    fn count_modulo(&self, py: Python<'_>, modulus: &Bound<'_, PyAny>) -> PyResult<Py<PyAny>> {
        let modulus = integer(modulus)?;
        count(py, &self.ask(py, move |solution| solution.count_modulo(modulus.clone()))?)
    }

    fn play(&self, py: Python<'_>) -> PyResult<Option<Play>> {
        self.ask(py, |solution| solution.play())
    }

    fn positions(&self, py: Python<'_>) -> PyResult<Option<Vec<String>>> {
        self.ask(py, |solution| solution.positions())
    }

    fn answer(&self, py: Python<'_>) -> PyResult<Option<String>> {
        self.ask(py, |solution| solution.answer())
    }

    fn players(&self) -> Option<(String, String)> {
        self.solution.players().map(Into::into)
    }

    fn winner(&self, py: Python<'_>) -> PyResult<Option<String>> {
        self.ask(py, |solution| solution.winner())
    }

    fn grundy(&self, py: Python<'_>) -> PyResult<Option<u64>> {
        self.ask(py, |solution| solution.grundy())
    }

    fn has_chance(&self) -> bool {
        self.solution.has_chance()
    }

    fn mean(&self, py: Python<'_>) -> PyResult<Option<Mean>> {
        Ok(self.ask(py, |solution| solution.mean())?.map(mean))
    }

    fn fraction(&self, py: Python<'_>, position: Named) -> PyResult<Scores> {
        let position = Converter::default().named(py, position)?;
        let fraction = self.ask(py, move |solution| match position.is_empty() {
            true => solution.fraction(),
            false => solution.fraction_at(position.clone()),
        })?;
        fraction.map(|(numerator, denominator)| ints(py, &[numerator, denominator])).transpose()
    }

    fn advice(&self, py: Python<'_>, position: Named) -> PyResult<Advice> {
        let position = Converter::default().named(py, position)?;
        advice(py, self.ask(py, move |solution| solution.advice(position.clone()))?)
    }

    fn strategy(&self, py: Python<'_>, all: bool, limit: usize) -> PyResult<Vec<Advice>> {
        self.ask(py, move |solution| solution.strategy(all, limit))?
            .into_iter()
            .map(|it| advice(py, it))
            .collect()
    }

    fn has_each(&self) -> bool {
        self.solution.has_each()
    }

    fn each(&self, py: Python<'_>) -> PyResult<Vec<Each>> {
        let convert = |each: rules::Each| {
            Ok((
                python_value(py, &each.value)?,
                each.scores.map(|scores| ints(py, &scores)).transpose()?,
                each.answer,
                each.mean.map(mean),
            ))
        };
        self.ask(py, |solution| solution.each())?.into_iter().map(convert).collect()
    }

    fn each_count(&self, py: Python<'_>) -> PyResult<Vec<(Py<PyAny>, Py<PyAny>)>> {
        let counts = self.ask(py, |solution| solution.each_count())?;
        counts.iter().map(|(value, plays)| Ok((python_value(py, value)?, count(py, plays)?))).collect()
    }

    fn plays(&self, py: Python<'_>) -> PyResult<Plays> {
        // An iterator keeps the limits that it was made under, so it is made again once the search is kept.
        self.ask(py, |solution| solution.plays().map(drop))?;
        let plays = self
            .solution
            .clone()
            .timed(self.terms.timeout)
            .watched(|_| std::ops::ControlFlow::Continue(()))
            .plays();
        Ok(Plays(Mutex::new(plays.map_err(|error| exception(py, &error))?)))
    }

    fn nth_play(&self, py: Python<'_>, place: &Bound<'_, PyAny>) -> PyResult<Option<Play>> {
        let place = integer(place)?;
        self.ask(py, move |solution| solution.nth_play(place.clone()))
    }

    fn samples(&self, py: Python<'_>, count: usize, seed: u64) -> PyResult<Vec<Play>> {
        self.ask(py, move |solution| solution.samples(count, seed))
    }

    fn stats(&self, py: Python<'_>) -> PyResult<Stats> {
        let stats = self.ask(py, |solution| solution.stats())?;
        Ok((stats.method, stats.reason, stats.positions, stats.searches, stats.time.as_secs_f64()))
    }

    fn replay(&self, py: Python<'_>, moves: String) -> PyResult<Replay> {
        let it = self.ask(py, move |solution| solution.replay(&moves))?;
        Ok((it.moves, ints(py, &it.scores)?, it.is_finished, it.mistake, it.illegal, it.way_on, it.verdict))
    }

    fn explore(&self, py: Python<'_>, past_goals: bool) -> PyResult<Exploration> {
        let it = self.ask(py, move |solution| solution.explore(past_goals))?;
        let hardest = it.hardest.map(|Hardest { moves_to_finish, position, reached_by, .. }| {
            (moves_to_finish, position, reached_by)
        });
        Ok((it.by_distance, it.dead_ends, hardest, it.note))
    }

    fn picture(&self, py: Python<'_>, form: &str, moves: Option<String>) -> PyResult<String> {
        let form = match form {
            "svg" => Picture::Svg,
            "html" => Picture::Html,
            _ => Picture::Text,
        };
        self.terms.run(py, &self.solution, false, move |solution| solution.picture(form, moves.as_deref()))
    }
}

#[pymethods]
impl Plays {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Play>> {
        // `list(plays)` runs no bytecode, so nothing else would see Ctrl-C.
        py.check_signals()?;
        let next = py.detach(|| with_stack(|| self.0.lock().unwrap_or_else(PoisonError::into_inner).next()));
        next.transpose().map_err(|error| exception(py, &error))
    }
}
