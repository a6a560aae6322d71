//! Tries a program on inputs that grow, and shrinks the first on which it fails.

mod minimise;
mod own_inputs;
mod pace;
mod schedule;
mod trial;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::given::Given;
use super::inputs::{Inputs, MOST_WORK, fingerprint};
use super::plan::Plan;
use super::run::{Program, Subject};
use crate::base::budget::Budget;
use crate::input::Values;
use crate::puzzle::Failure;
use crate::text::Diagnostic;
use minimise::Minimiser;
pub(crate) use own_inputs::{TestOutcome, Tested, generator};
use pace::Pace;
pub(crate) use trial::{FailureKind, Finding};
use trial::{Trial, trial};

/// With this many inputs in a row that were all tried before, the game has no others.
const EXHAUSTED: u64 = 20_000;

pub(crate) struct Stress<'a> {
    pub(crate) inputs: Inputs<'a>,
    pub(crate) program: Subject<'a>,
    /// It is given a seed, and writes the input. Without one, inputs are drawn from the rules.
    pub(crate) generator: Option<Program>,
    pub(crate) seed: u64,
    /// What the inputs grow to; `None` for the judge's limits.
    pub(crate) size: Option<u64>,
    pub(crate) duration: Duration,
    pub(crate) shrink_time: Duration,
    /// Is told what is going on, in a line.
    pub(crate) progress: &'a (dyn Fn(&str) + Sync),
    /// Is given the report so far whenever its finding changes, in case there is no later one.
    pub(crate) found: &'a (dyn Fn(Report) + Sync),
}

#[derive(Clone, Default)]
pub(crate) struct Report {
    /// The different inputs that were run, up to the one that failed.
    pub(crate) runs: usize,
    /// Those that were too big for our own search.
    pub(crate) skipped: usize,
    pub(crate) finding: Option<Finding>,
    /// If the program fails on that input only sometimes: how often, in how many runs.
    pub(crate) flaky: Option<(usize, usize)>,
    /// Why shrinking ended early.
    pub(crate) stopped: Option<String>,
    /// What kept some other input from being judged.
    pub(crate) error: Option<Diagnostic>,
    pub(crate) notes: Vec<String>,
    /// If the inputs came from a folder.
    pub(crate) tests: Vec<Tested>,
}

/// What the threads share.
#[derive(Default)]
struct Log {
    /// For the hash of each input, the first index that gave it and what became of it.
    seen: HashMap<u64, (u64, Fate)>,
    next: u64,
    newest: u64,
    /// By index. Either ends the search, but other threads finish what they have begun.
    failures: BTreeMap<u64, (Vec<Values>, Finding)>,
    errors: BTreeMap<u64, Failure>,
    runs: usize,
    pace: Pace,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Run,
    Skipped,
    Unused,
}

impl Log {
    /// The report on the first failure, if there is one.
    fn report(&self) -> Report {
        let first = self.failures.first_key_value();
        let last = first.map_or(u64::MAX, |(index, _)| *index);
        let count = |fate| self.seen.values().filter(|it| it.0 <= last && it.1 == fate).count();
        let error = self.errors.range(..last).find_map(|(_, error)| match error {
            Failure::Refused(error) => Some(error.clone()),
            _ => None,
        });
        Report {
            runs: count(Fate::Run),
            skipped: count(Fate::Skipped),
            finding: first.map(|(_, (_, finding))| finding.clone()),
            error,
            ..Report::default()
        }
    }
}

fn lock(log: &Mutex<Log>) -> MutexGuard<'_, Log> {
    log.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Stress<'_> {
    /// Fails only if no failure of the program has been found.
    pub(crate) fn run(&self, budget: &Budget) -> Result<Report, Failure> {
        let started = Instant::now();
        let log = Mutex::new(Log::default());
        let mut threads = budget.threads();
        let mut notes = Vec::new();
        loop {
            self.search(&log, threads, started, budget);
            let log = &mut *lock(&log);
            if log.failures.is_empty() {
                return match log.errors.pop_first() {
                    Some((_, error)) => Err(error),
                    None => Ok(Report { notes, ..log.report() }),
                };
            }
            let mut report = log.report();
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

    fn search(&self, log: &Mutex<Log>, threads: usize, started: Instant, budget: &Budget) {
        let plan = Plan::new(self.inputs.puzzle, self.size);
        let work = || {
            while let Some(index) = self.next_index(log, started) {
                if let Err(error) = self.attempt(&plan, index, log, budget) {
                    lock(log).errors.insert(index, error);
                }
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..threads {
                // A thread that cannot start leaves its share to the others.
                let _ = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work);
            }
            work();
        });
    }

    /// Inputs are numbered, and all before a failure are finished, so threads never change what is found.
    fn next_index(&self, log: &Mutex<Log>, started: Instant) -> Option<u64> {
        let mut log = lock(log);
        let is_due = started.elapsed() >= self.duration && log.next > 0;
        if !log.failures.is_empty() || !log.errors.is_empty() || is_due || log.next > log.newest + EXHAUSTED {
            return None;
        }
        (self.progress)(&format!("{:.1} s, {} runs", started.elapsed().as_secs_f64(), log.runs));
        log.next += 1;
        Some(log.next - 1)
    }

    fn attempt(&self, plan: &Plan, index: u64, log: &Mutex<Log>, budget: &Budget) -> Result<(), Failure> {
        let (bytes, given) = match &self.generator {
            Some(generator) => {
                self.generated(generator, index, budget).map(|(bytes, given)| (Some(bytes), given))?
            }
            None => (None, Given { clean: self.draw(plan, index, budget)?, layout_fault: None }),
        };
        let input = &given.clean;
        let hash = fingerprint(&input.text);
        {
            let mut log = lock(log);
            if log.seen.get(&hash).is_some_and(|&(first, _)| first < index) {
                return Ok(());
            }
            log.seen.insert(hash, (index, Fate::Unused));
            log.newest = log.newest.max(index);
        }
        let trial = match bytes {
            Some(bytes) => {
                let tried = self.try_given(
                    &bytes,
                    &given,
                    &budget.for_work(crate::base::work::Work(150) * MOST_WORK),
                    budget,
                )?;
                tried.map_err(|why| self.generators_fault(why, index))?
            }
            None => trial(&self.inputs, self.program, &input.text, self.program.time(), budget)?,
        };
        let fate = match trial {
            Trial::Passed(_) | Trial::Failed(_) => Fate::Run,
            Trial::Skipped(_) => Fate::Skipped,
            Trial::Unused(_) => Fate::Unused,
        };
        let mut log = lock(log);
        log.seen.entry(hash).and_modify(|seen| seen.1 = fate);
        log.runs += usize::from(fate == Fate::Run);
        match trial {
            Trial::Passed(time) => log.pace.record(&input.text, time),
            Trial::Failed(finding) => {
                log.failures.insert(index, (given.clean.cases, *finding));
                (self.found)(log.report());
            }
            Trial::Skipped(_) | Trial::Unused(_) => {}
        }
        Ok(())
    }
}
