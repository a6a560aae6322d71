//! A game.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bestplay::rules::{self, Case, Error, Verdict};
use pyo3::prelude::*;

use crate::convert::{Converter, Named, exception, python_value};
use crate::solution::Solution;
use crate::stress::{Finding, stress};
use crate::work::{Terms, with_stack};

/// With more bytes or values than this, one step on a number can take longer than Ctrl-C may wait.
const LIGHT: usize = 1 << 14;

#[pyclass(frozen, module = "bestplay._native")]
pub struct Rules {
    rules: rules::Rules,
    terms: Terms,
}

impl Rules {
    fn load(py: Python<'_>, load: impl FnOnce() -> Result<rules::Rules, Error> + Send) -> PyResult<Rules> {
        let rules = py.detach(|| with_stack(load)).map_err(|error| exception(py, &error))?;
        Ok(Rules { rules, terms: Terms::default() })
    }

    fn solutions(&self, cases: &[Case], is_light: bool) -> Vec<Solution> {
        cases.iter().map(|case| Solution::new(case.solve(), self.terms.clone(), is_light)).collect()
    }
}

#[pymethods]
impl Rules {
    #[staticmethod]
    fn parse(py: Python<'_>, text: &str) -> PyResult<Rules> {
        Rules::load(py, || rules::Rules::parse(text))
    }

    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> PyResult<Rules> {
        Rules::load(py, || rules::Rules::open(path))
    }

    #[staticmethod]
    fn named(py: Python<'_>, name: &str) -> PyResult<Rules> {
        Rules::load(py, || rules::Rules::named(name))
    }

    fn title(&self) -> String {
        self.rules.title()
    }

    fn inputs(&self) -> Vec<&str> {
        self.rules.inputs().collect()
    }

    fn set(&self, py: Python<'_>, name: &str, value: &str) -> PyResult<Rules> {
        let rules = self.rules.clone().set(name, value).map_err(|error| exception(py, &error))?;
        Ok(Rules { rules, terms: self.terms.clone() })
    }

    fn each(&self, py: Python<'_>, value: &str) -> PyResult<Rules> {
        let rules = self.rules.clone().each(value).map_err(|error| exception(py, &error))?;
        Ok(Rules { rules, terms: self.terms.clone() })
    }

    fn limit(
        &self,
        threads: Option<usize>,
        memory: Option<u64>,
        timeout: Option<f64>,
        progress: Option<Py<PyAny>>,
    ) -> Rules {
        let mut rules = self.rules.clone();
        let mut terms = self.terms.clone();
        if let Some(threads) = threads {
            rules = rules.threads(threads);
        }
        if let Some(memory) = memory {
            rules = rules.memory(memory);
        }
        terms.timeout = timeout.map_or(terms.timeout, seconds);
        terms.progress = progress.map(Arc::new).or(terms.progress);
        Rules { rules, terms }
    }

    fn read(&self, py: Python<'_>, input: &[u8]) -> PyResult<Vec<Solution>> {
        let input = input.to_vec();
        let is_light = input.len() < LIGHT;
        let cases = self.terms.run(py, &self.rules, is_light, move |rules| rules.read(&input))?;
        Ok(self.solutions(&cases, is_light))
    }

    fn read_file(&self, py: Python<'_>, path: PathBuf) -> PyResult<Vec<Solution>> {
        // A pipe cannot be read twice.
        let is_light = path.metadata().is_ok_and(|file| file.is_file() && file.len() < LIGHT as u64);
        let cases = self.terms.run(py, &self.rules, is_light, move |rules| rules.read_file(&path))?;
        Ok(self.solutions(&cases, is_light))
    }

    fn case(&self, py: Python<'_>, values: Named) -> PyResult<Solution> {
        let mut converter = Converter::default();
        let converted = converter.named(py, values)?;
        let is_light = converter.items < LIGHT;
        let case = match is_light {
            true => self.terms.run(py, &self.rules, true, move |rules| rules.case(converted.clone()))?,
            false => self.terms.start(&self.rules, move |rules| rules.case(converted))?.finish(py)?,
        };
        Ok(Solution::new(case.solve(), self.terms.clone(), is_light))
    }

    fn values(&self, py: Python<'_>, input: &[u8]) -> PyResult<Vec<Named>> {
        let input = input.to_vec();
        let cases =
            self.terms.run(py, &self.rules, input.len() < LIGHT, move |rules| rules.values(&input))?;
        let named = |(name, value)| Ok((name, python_value(py, &value)?));
        cases.into_iter().map(|case| case.into_iter().map(named).collect()).collect()
    }

    /// Why the output is not accepted, if it is not.
    fn check(&self, py: Python<'_>, input: &[u8], output: &[u8]) -> PyResult<Option<String>> {
        let input = input.to_vec();
        let output = output.to_vec();
        let is_light = input.len() + output.len() < LIGHT;
        Ok(match self.terms.run(py, &self.rules, is_light, move |rules| rules.check(&input, &output))? {
            Verdict::Accepted => None,
            Verdict::Wrong(why) | Verdict::Unreadable(why) => Some(why),
            other => Some(format!("{other:?}")),
        })
    }

    fn generate(&self, py: Python<'_>, seed: u64, size: Option<u64>) -> PyResult<String> {
        self.terms.run(py, &self.rules, false, move |rules| rules.generate(seed, size))
    }

    fn stress(
        &self,
        function: &Bound<'_, PyAny>,
        seed: u64,
        size: Option<u64>,
        duration: f64,
    ) -> PyResult<(usize, Option<Finding>)> {
        stress(&self.terms, &self.rules, function, seed, size, seconds(duration))
    }
}

/// Python has refused what is negative, so what does not fit is for ever.
fn seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}
