//! Tries a program on inputs that grow, and shrinks the first on which it fails.

mod log;
mod minimise;
mod own_inputs;
mod pace;
mod schedule;
mod search;
mod trial;

use std::time::Duration;

use bestplay_base::budget::Budget;
use bestplay_puzzle::Failure;
use bestplay_text::Diagnostic;
use minimise::Minimiser;

use super::inputs::Inputs;
use super::outcome::FailureKind;
use super::subject::Subject;
pub use own_inputs::{TestOutcome, Tested};
use search::Search;
pub use trial::Finding;

/// Writes the input for a seed, within a time. If it fails, it says why.
pub type Generator<'a> =
    &'a (dyn Fn(u64, Duration) -> Result<Result<Vec<u8>, Diagnostic>, Diagnostic> + Sync);

pub struct Stress<'a> {
    pub inputs: Inputs<'a>,
    pub program: Subject<'a>,
    /// Without one, inputs are drawn from the rules.
    pub generator: Option<Generator<'a>>,
    pub seed: u64,
    /// What the inputs grow to; `None` for the judge's limits.
    pub size: Option<u64>,
    pub duration: Duration,
    pub shrink_time: Duration,
    /// Is told what is going on, in a line.
    pub progress: &'a (dyn Fn(&str) + Sync),
    /// Is given the report so far whenever its finding changes, in case there is no later one.
    pub found: &'a (dyn Fn(Report) + Sync),
}

#[derive(Clone, Default)]
pub struct Report {
    /// The different inputs that were run, up to the one that failed.
    pub runs: usize,
    /// Those that were too big for our own search.
    pub skipped: usize,
    pub finding: Option<Finding>,
    /// If the program fails on that input only sometimes: how often, in how many runs.
    pub flaky: Option<(usize, usize)>,
    /// Why shrinking ended early.
    pub stopped: Option<String>,
    /// What kept some other input from being judged.
    pub error: Option<Diagnostic>,
    pub notes: Vec<String>,
    /// If the inputs came from a folder.
    pub tests: Vec<Tested>,
    /// If they did not, and none failed.
    pub coverage: Option<Coverage>,
}

/// How far the inputs went that the program passed.
#[derive(Clone)]
pub struct Coverage {
    /// The runs on a large input. The others were on small ones.
    pub large: usize,
    /// A line for each declared limit that none reached.
    pub unreached: Vec<String>,
}

impl Stress<'_> {
    /// Fails only if no failure of the program has been found.
    pub fn run(&self, budget: &Budget) -> Result<Report, Failure> {
        let search = Search::new(self, budget);
        search.unless_late(self.inputs.try_promises(self.size, &search.in_time))?;
        let mut threads = budget.threads();
        let mut notes = Vec::new();
        loop {
            search.run(threads);
            let log = &mut *search.log();
            let mut report = log.report();
            if log.failures.is_empty() {
                if let Some((_, error)) = log.errors.pop_first() {
                    return Err(error);
                }
                if log.seen.is_empty()
                    && let Some(unmet) = log.unmet.take()
                {
                    return Err(unmet.into());
                }
                let coverage = Some(Coverage { large: log.large_runs, unreached: search.unreached() });
                return Ok(Report { notes, coverage, ..report });
            }
            while let Some((_, (cases, finding))) = log.failures.pop_first() {
                report.notes.clone_from(&notes);
                let minimiser = Minimiser::new(self, budget, &mut log.pace, report, finding);
                if let Some(report) = minimiser.run(cases, threads) {
                    return Ok(report);
                }
                notes =
                    vec!["it was late beside other runs but not alone, so the rest ran one at a time".into()];
                report = log.report();
                (self.found)(report.clone());
            }
            threads = 1;
        }
    }
}
