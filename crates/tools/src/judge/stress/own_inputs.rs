//! Runs the program on inputs that the user brings: a folder of tests, or those of a generator.

use std::path::PathBuf;
use std::time::Duration;

use bestplay_base::Instant;
use bestplay_base::budget::Budget;
use bestplay_puzzle::Failure;
use bestplay_text::{Diagnostic, unreadable};

use super::minimise::Minimiser;
use super::pace::Pace;
use super::trial::{Finding, Trial};
use super::{FailureKind, Report, Stress};
use crate::judge::given::Given;

/// What became of one file.
#[derive(Clone)]
pub struct Tested {
    pub path: PathBuf,
    pub outcome: TestOutcome,
    /// `None` if the program was not run.
    pub time: Option<Duration>,
}

#[derive(Clone)]
pub enum TestOutcome {
    Passed,
    Failed(FailureKind, String),
    Invalid(Diagnostic),
}

impl Stress<'_> {
    /// The generator's input for one run, as it was written, and as it was read.
    pub(super) fn generated(
        &self,
        generator: super::Generator,
        index: u64,
        time_left: Duration,
        budget: &Budget,
    ) -> Result<(Vec<u8>, Given), Failure> {
        let written = generator(self.seed.wrapping_add(index), time_left)?;
        // If that cut it short, it is not at fault.
        budget.check()?;
        let bytes = written?;
        let given = self.inputs.given("<generator>", &bytes, budget)?;
        Ok((bytes, given.map_err(|why| self.generators_fault(why, index))?))
    }

    pub(super) fn generators_fault(&self, why: Diagnostic, index: u64) -> Diagnostic {
        why.note(format!(
            "the generator wrote this invalid input for the seed {}",
            self.seed.wrapping_add(index)
        ))
    }

    /// Runs the program on the bytes that were given. If only their layout makes it fail, the input is invalid.
    pub(super) fn try_given(
        &self,
        bytes: &[u8],
        given: &Given,
        before: Option<&Budget>,
        budget: &Budget,
    ) -> Result<Result<Trial, Diagnostic>, Failure> {
        let text = &given.clean.text;
        let run = |bytes| self.trial(text, bytes, self.program.time(), before, budget);
        Ok(match (run(bytes)?, &given.layout_fault) {
            (Trial::Unused(why), _) => Err(why),
            (Trial::Failed(_), Some(fault)) => match run(text.as_bytes())? {
                Trial::Passed(_) => Err(fault.clone().note("the program passes once the layout is right")),
                clean => Ok(clean),
            },
            (trial, _) => Ok(trial),
        })
    }

    /// Runs the tests one at a time, so that their times mean something, and then shrinks the first failure.
    pub fn run_tests(&self, paths: Vec<PathBuf>, budget: &Budget) -> Result<Report, Failure> {
        self.inputs.try_promises(None, budget)?;
        let started = Instant::now();
        let mut report = Report::default();
        let mut pace = Pace::default();
        let mut first: Option<(Given, Finding)> = None;
        for path in paths {
            let name = path.display().to_string();
            (self.progress)(&format!("{:.1} s, {name}", started.elapsed().as_secs_f64()));
            let bytes = std::fs::read(&path).map_err(|cause| unreadable(&name, &cause))?;
            let tried = match self.inputs.given(&name, &bytes, budget)? {
                Ok(given) => self.try_given(&bytes, &given, None, budget)?.map(|trial| (given, trial)),
                Err(why) => Err(why),
            };
            let (outcome, time) = match tried {
                Ok((given, Trial::Passed(time))) => {
                    pace.record(&given.clean.text, time);
                    (TestOutcome::Passed, Some(time))
                }
                Ok((given, Trial::Failed(finding))) => {
                    let outcome =
                        (TestOutcome::Failed(finding.fault, finding.why.clone()), Some(finding.time));
                    first = first.or(Some((given, *finding)));
                    outcome
                }
                Ok((_, Trial::Skipped(stopped))) => return Err(stopped.into()),
                Ok((_, Trial::Unused(why))) | Err(why) => (TestOutcome::Invalid(why), None),
            };
            report.runs += usize::from(time.is_some());
            report.tests.push(Tested { path, outcome, time });
            if let Some((_, finding)) = &first {
                (self.found)(Report { finding: Some(finding.clone()), ..report.clone() });
            }
        }
        let Some((given, finding)) = first else { return Ok(report) };
        let shrunk =
            Minimiser::new(self, budget, &mut pace, report.clone(), finding).run(given.clean.cases, 1);
        Ok(shrunk.unwrap_or(report))
    }
}
