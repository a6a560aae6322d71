//! Finds a small input on which a function is wrong.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use bestplay_text::Diagnostic;
use bestplay_tools::judge::{Finding, Inputs, Stress, Subject};

use super::error::Error;
use super::game::Rules;

const SHRINK_TIME: Duration = Duration::from_secs(30);

/// What [`Rules::stress`] has found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StressReport {
    /// The different inputs that were tried, up to the first that failed.
    pub runs: usize,
    /// `None` if it passed them all.
    pub counterexample: Option<Counterexample>,
}

/// An input on which a function fails, shrunk as far as it would go.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counterexample {
    /// Its text.
    pub input: String,
    /// A right output.
    pub expected: String,
    /// The function's output, which is empty if it gave an error.
    pub got: String,
    /// What is wrong with that, or the error.
    pub why: String,
}

impl Rules {
    /// Tries a function from an input to its output on the inputs of `bestplay stress`, for about `duration`, and
    /// shrinks the first on which it fails. It runs on this thread, and nothing stops it if it never returns.
    pub fn stress(
        &self,
        seed: u64,
        size: Option<u64>,
        duration: Duration,
        function: impl FnMut(&str) -> Result<String, String> + Send,
    ) -> Result<StressReport, Error> {
        let function = Mutex::new(function);
        let stress = Stress {
            inputs: Inputs::new(&*self.puzzle, &self.settings).with_answers(),
            program: Subject::Function(&|input| {
                function.lock().unwrap_or_else(PoisonError::into_inner)(input)
            }),
            generator: None,
            seed,
            size,
            duration,
            shrink_time: SHRINK_TIME,
            progress: &|_| {},
            found: &|_| {},
        };
        let mut control = self.control.clone();
        control.limits.threads = Some(1);
        let budget = control.budget();
        let report = stress.run(&budget).map_err(Error::in_rules)?;
        if report.runs == 0 && report.finding.is_none() {
            let message =
                "the function was never called, since no input was small enough to solve in the time";
            return Err(Error::in_rules(Diagnostic::new(message).help("a size makes the inputs smaller")));
        }
        let counterexample = report.finding.map(|Finding { input, expected, got, why, .. }| Counterexample {
            input,
            expected,
            got,
            why,
        });
        Ok(StressReport { runs: report.runs, counterexample })
    }
}
