//! Tries a program on inputs that grow, and shrinks the first on which it fails.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::inputs::{Input, Inputs};
use super::run::{Program, Runner};
use super::trial::{Fault, Finding, Trial, trial};
use crate::input::{Scale, shrink};
use crate::puzzle::Failure;
use crate::search::budget::Budget;
use crate::search::random::Random;

/// With this many inputs in a row that were all tried before, the game has no others.
const EXHAUSTED: u64 = 20_000;

pub(crate) struct Stress<'a> {
    pub(crate) inputs: Inputs<'a>,
    pub(crate) program: &'a Program,
    pub(crate) seed: u64,
    /// What the inputs grow to; `None` for the judge's limits.
    pub(crate) size: Option<u64>,
    pub(crate) duration: Duration,
    /// Is told what is going on, in a line.
    pub(crate) progress: &'a (dyn Fn(&str) + Sync),
}

pub(crate) struct Report {
    /// The different inputs that were run, up to the one that failed.
    pub(crate) runs: usize,
    /// Those that were too big for our own search.
    pub(crate) skipped: usize,
    pub(crate) finding: Option<Finding>,
    /// If the program fails on that input only sometimes: how often, in how many runs.
    pub(crate) flaky: Option<(usize, usize)>,
}

type Failed = (Input, Box<Finding>);

/// What the threads share.
#[derive(Default)]
struct Log {
    /// For the hash of each input, the first index that gave it and what became of it.
    seen: HashMap<u64, (u64, Fate)>,
    newest: u64,
    /// The lowest index at which the search ends, and why.
    end: Option<(u64, Result<Failed, Failure>)>,
    runs: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Run,
    Skipped,
    Unused,
}

impl Stress<'_> {
    pub(crate) fn run(&self, budget: &Budget) -> Result<Report, Failure> {
        let (log, next, started) = (Mutex::new(Log::default()), AtomicU64::new(0), Instant::now());
        let mut runners =
            (0..budget.threads()).map(|_| Runner::new(self.program)).collect::<Result<Vec<_>, _>>()?;
        std::thread::scope(|scope| {
            let work = |runner: &mut Runner| self.work(runner, &log, &next, started, budget);
            let (first, rest) = runners.split_at_mut(1);
            // A thread that cannot start leaves its share to the others.
            rest.iter_mut().for_each(|runner| {
                drop(
                    std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, move || work(runner)),
                )
            });
            work(&mut first[0]);
        });

        let Log { seen, end, .. } = log.into_inner().unwrap_or_else(PoisonError::into_inner);
        let last = end.as_ref().map_or(u64::MAX, |(index, _)| *index);
        let [runs, skipped] = [Fate::Run, Fate::Skipped]
            .map(|fate| seen.values().filter(|it| it.0 <= last && it.1 == fate).count());
        let Some((_, found)) = end else { return Ok(Report { runs, skipped, finding: None, flaky: None }) };
        let (finding, flaky) =
            found.and_then(|(input, finding)| self.narrow(input, *finding, &mut runners[0], budget))?;
        Ok(Report { runs, skipped, finding: Some(finding), flaky })
    }

    /// Inputs are numbered, and all before a failure are finished, so threads never change what is found.
    fn work(
        &self,
        runner: &mut Runner,
        log: &Mutex<Log>,
        next: &AtomicU64,
        started: Instant,
        budget: &Budget,
    ) {
        let lock = || -> MutexGuard<Log> { log.lock().unwrap_or_else(PoisonError::into_inner) };
        loop {
            {
                let log = lock();
                let is_due = started.elapsed() >= self.duration && next.load(Relaxed) > 0;
                if log.end.is_some() || is_due || next.load(Relaxed) > log.newest + EXHAUSTED {
                    return;
                }
                (self.progress)(&format!("{:.1} s, {} runs", started.elapsed().as_secs_f64(), log.runs));
            }
            let index = next.fetch_add(1, Relaxed);
            if let Some(end) = self.attempt(index, runner, &lock, budget).transpose() {
                let mut log = lock();
                if log.end.as_ref().is_none_or(|(known, _)| index < *known) {
                    log.end = Some((index, end));
                }
            }
        }
    }

    fn attempt<'l>(
        &self,
        index: u64,
        runner: &mut Runner,
        lock: &dyn Fn() -> MutexGuard<'l, Log>,
        budget: &Budget,
    ) -> Result<Option<Failed>, Failure> {
        let draw = |size| self.inputs.draw(self.seed, index, Scale { size, is_max: false }, false, budget);
        // Where no input is this small, a larger one takes its place.
        let size = self.size_of(index);
        let larger = [8, 64].map(|factor| size.map(|size| self.size.unwrap_or(u64::MAX).min(size * factor)));
        let input = larger.into_iter().chain([self.size]).fold(draw(size), |drawn, size| match drawn {
            Err(Failure::Refused(_)) => draw(size),
            drawn => drawn,
        });
        let (input, mut hasher) = (input?, DefaultHasher::new());
        input.text.hash(&mut hasher);
        let hash = hasher.finish();
        {
            let mut log = lock();
            if log.seen.get(&hash).is_some_and(|&(first, _)| first < index) {
                return Ok(None);
            }
            log.seen.insert(hash, (index, Fate::Unused));
            log.newest = log.newest.max(index);
        }
        let (fate, finding) = match trial(&self.inputs, runner, &input.text, budget)? {
            Trial::Passed => (Fate::Run, None),
            Trial::Failed(finding) => (Fate::Run, Some((input, finding))),
            Trial::Skipped => (Fate::Skipped, None),
            Trial::Unused => (Fate::Unused, None),
        };
        let mut log = lock();
        log.seen.entry(hash).and_modify(|seen| seen.1 = fate);
        log.runs += usize::from(fate == Fate::Run);
        Ok(finding)
    }

    /// The smallest come first. Later, small inputs stay common, since most mistakes show on them.
    fn size_of(&self, index: u64) -> Option<u64> {
        const STEADY: u64 = 72;
        let random = &mut Random::nth(!self.seed, index);
        let size = match index.checked_sub(STEADY) {
            None => Some(1 + index.div_ceil(6)),
            Some(_) if random.chance(55) => Some(3 + random.below(14)),
            Some(later) if later >= 200 && random.chance(25) => None,
            Some(later) => Some(16 << random.up_to((later / 16).min(13))),
        };
        // Sizes that the game does not limit stop at what it usually has.
        let size = size.filter(|&size| {
            self.size.is_some() || size <= self.inputs.puzzle.schema().harmless_cap().unwrap_or(20)
        });
        size.into_iter().chain(self.size).min()
    }

    /// Makes sure of a failure, and shrinks its input.
    fn narrow(
        &self,
        input: Input,
        mut finding: Finding,
        runner: &mut Runner,
        budget: &Budget,
    ) -> Result<(Finding, Option<(usize, usize)>), Failure> {
        // Each run that fails by time takes all of it.
        let (repeats, mut runs_left) = if finding.fault == Fault::TimeLimit { (1, 8) } else { (5, 1500) };
        let steady = |finding: &Finding, runner: &mut Runner| -> Result<_, Failure> {
            let mut again =
                || Ok(matches!(trial(&self.inputs, runner, &finding.input, budget)?, Trial::Failed(_)));
            let failures =
                1 + (0..repeats).map(|_| again().map(usize::from)).sum::<Result<usize, Failure>>()?;
            Ok((failures <= repeats).then_some((failures, repeats + 1)))
        };
        if let flaky @ Some(_) = steady(&finding, runner)? {
            return Ok((finding, flaky));
        }
        let first = finding.input.clone();
        let mut passes_left = 1500;
        shrink(self.inputs.puzzle.schema(), self.inputs.settings, input.cases, budget, &mut |text| {
            (self.progress)(&format!("shrinking: {} bytes", finding.input.len()));
            let smaller = match trial(&self.inputs, runner, text, budget).ok()? {
                Trial::Failed(smaller) => Some(*smaller).filter(|smaller| smaller.fault == finding.fault),
                _ => None,
            };
            *if smaller.is_some() { &mut runs_left } else { &mut passes_left } -= 1;
            let is_kept = smaller.map(|smaller| finding = smaller).is_some();
            (is_kept || passes_left > 0).then_some(is_kept).filter(|_| runs_left > 0)
        });
        let flaky = if finding.input == first { None } else { steady(&finding, runner)? };
        Ok((finding, flaky))
    }
}
