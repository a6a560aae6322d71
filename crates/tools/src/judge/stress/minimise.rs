//! Makes sure of a failure, and shrinks its input. Nothing that goes wrong here can lose the failure.

use std::collections::HashSet;
use std::time::Duration;

use bestplay_base::Instant;
use bestplay_base::budget::Budget;
use bestplay_input::{Values, shrink};
use bestplay_puzzle::Failure;

use super::pace::{MARGIN, Pace};
use super::trial::{Finding, Trial, best_plays};
use super::{FailureKind, Report, Stress};
use crate::judge::inputs::fingerprint;

/// Shrinking ends after this many runs that pass, or this many that fail.
const MOST_RUNS: usize = 1500;
/// The runs that show whether a failure is flaky.
const REPEATS: usize = 5;
/// A drawn input of more bytes than this is not shrunk before so many small ones have been tried in its place.
const READABLE: usize = 300;
const SMALL_TRIES: u64 = 300;

pub(super) struct Minimiser<'a> {
    stress: &'a Stress<'a>,
    budget: &'a Budget<'a>,
    pace: &'a mut Pace,
    /// Has all but the finding.
    report: Report,
    /// The smallest failure so far, under the user's own limits.
    finding: Finding,
    started: Instant,
    /// Inputs that did not fail in the same way.
    cleared: HashSet<u64>,
    failures: usize,
}

impl<'a> Minimiser<'a> {
    pub(super) fn new(
        stress: &'a Stress<'a>,
        budget: &'a Budget<'a>,
        pace: &'a mut Pace,
        report: Report,
        finding: Finding,
    ) -> Self {
        let started = Instant::now();
        Minimiser { stress, budget, pace, report, finding, started, cleared: HashSet::new(), failures: 0 }
    }

    /// `cases` are those of the input, which was run on one of `threads` threads.
    /// Returns `None` if the program was late only because it had to share the machine with itself.
    pub(super) fn run(mut self, cases: Vec<Values>, threads: usize) -> Option<Report> {
        let slowest_pass = self.repeat(self.stress.shrink_time / 4);
        if self.report.flaky.is_none() {
            let cases = self.small_in_its_place().unwrap_or(cases);
            self.shrink(cases);
        } else if threads > 1 {
            let could_be_crowded = slowest_pass * 2 * threads as u32 > self.stress.program.time();
            if self.finding.fault == FailureKind::TimeLimit && could_be_crowded {
                return None;
            }
            if self.report.flaky.is_some_and(|(failures, _)| failures == 1) {
                let note = "it failed only beside other runs; if they share a file, use --threads 1";
                self.report.notes.push(note.into());
            }
        }
        self.publish();
        // The report is whole without them.
        self.finding.plays =
            best_plays(&self.stress.inputs, &self.finding.input, self.budget).unwrap_or_default();
        Some(Report { finding: Some(self.finding), ..self.report })
    }

    /// Runs the failing input again, at least once and then until `due`. Returns the slowest pass.
    fn repeat(&mut self, due: Duration) -> Duration {
        // Each run that fails by time takes all of it.
        let repeats = if self.finding.fault == FailureKind::TimeLimit { 1 } else { REPEATS };
        let input = self.finding.input.clone();
        let mut slowest_pass = Duration::ZERO;
        let mut failures = 1;
        let mut runs = 1;
        for _ in 0..repeats {
            self.show_progress("confirming", &input);
            match self.trial(&input, self.stress.program.time()) {
                Some(Trial::Failed(_)) => failures += 1,
                Some(Trial::Passed(time)) => slowest_pass = slowest_pass.max(time),
                _ => break,
            }
            runs += 1;
            if self.started.elapsed() >= due {
                break;
            }
        }
        self.report.flaky = (failures < runs).then_some((failures, runs));
        slowest_pass
    }

    /// Large inputs come early, and so are often the first to show a mistake that a small one shows too.
    fn small_in_its_place(&mut self) -> Option<Vec<Values>> {
        let is_drawn = self.stress.generator.is_none() && self.report.tests.is_empty();
        if !is_drawn || self.finding.input.len() <= READABLE || self.finding.fault == FailureKind::TimeLimit {
            return None;
        }
        let limit = self.pace.limit(&self.finding.input).min(self.stress.program.time());
        for number in 0..SMALL_TRIES {
            if self.started.elapsed() >= self.stress.shrink_time / 2 || self.must_stop() {
                break;
            }
            let Ok(Ok(input)) = self.stress.small(number, self.budget) else { continue };
            if input.text.len() >= self.finding.input.len() || !self.cleared.insert(fingerprint(&input.text))
            {
                continue;
            }
            if let Some(Trial::Failed(finding)) = self.trial(&input.text, limit)
                && finding.fault == self.finding.fault
            {
                self.keep(*finding);
                return Some(input.cases);
            }
        }
        None
    }

    fn shrink(&mut self, mut cases: Vec<Values>) {
        let full = self.stress.program.time();
        let mut least = Duration::ZERO;
        let mut needs_repeat = false;
        loop {
            let Round { smaller, unconfirmed, is_paused } = self.round(cases.clone(), least);
            let Some((input, limit)) = unconfirmed else {
                needs_repeat |= smaller.is_some();
                break;
            };
            self.show_progress("confirming", &input);
            match self.trial(&input, full) {
                Some(Trial::Failed(finding)) if finding.fault == FailureKind::TimeLimit => {
                    self.keep(*finding);
                    cases = smaller.unwrap_or(cases);
                    if !is_paused {
                        break;
                    }
                }
                // It is slow, not endless: go back, and wait longer.
                _ => least = limit * MARGIN,
            }
            if self.must_stop() {
                break;
            }
        }
        if needs_repeat {
            self.repeat(self.stress.shrink_time);
        }
    }

    /// Shrinks as far as it can, or until it is time to confirm a time-out under a fitted limit.
    /// No run gets less time than `least`.
    fn round(&mut self, cases: Vec<Values>, least: Duration) -> Round {
        let Stress { inputs, program, shrink_time, .. } = self.stress;
        let budget = self.budget;
        let deadline = self.started + *shrink_time;
        let is_time_out = self.finding.fault == FailureKind::TimeLimit;
        // One limit for the round, so that its inputs are either all confirmed or none is.
        let fitted = self.pace.limit(&self.finding.input).max(least).min(program.time());
        let mut limit = if is_time_out { fitted } else { program.time() };
        let mut round = Round { smaller: None, unconfirmed: None, is_paused: false };
        let mut has_shrunk = false;
        let began = Instant::now();
        let mut test = |input: &str| {
            round.is_paused = round.unconfirmed.is_some() && began.elapsed() > 2 * program.time();
            if round.is_paused || self.must_stop() {
                return None;
            }
            if self.cleared.contains(&fingerprint(input)) {
                return Some(false);
            }
            let smallest = round.unconfirmed.as_ref().map_or(&self.finding.input, |(input, _)| input);
            self.show_progress("shrinking", smallest);
            let began = Instant::now();
            match self.trial(input, limit) {
                Some(Trial::Failed(finding)) if finding.fault == self.finding.fault => {
                    if !is_time_out {
                        self.pace.record(input, began.elapsed());
                    }
                    if is_time_out && limit < program.time() {
                        round.unconfirmed = Some((finding.input, limit));
                    } else {
                        self.keep(*finding);
                    }
                    self.failures += 1;
                    has_shrunk = true;
                    return Some(true);
                }
                // A program that also hangs is not waited for at length twice.
                Some(Trial::Failed(finding)) if finding.fault == FailureKind::TimeLimit => {
                    limit = self.pace.limit(&self.finding.input).min(program.time());
                }
                _ => {}
            }
            self.cleared.insert(fingerprint(input));
            Some(false)
        };
        let (cases, is_finished) =
            shrink(inputs.puzzle.schema(), inputs.settings, cases, budget, deadline, &mut test);
        if !is_finished && !round.is_paused {
            // For the reason that it records.
            self.must_stop();
        }
        round.smaller = has_shrunk.then_some(cases);
        round
    }

    /// Says whether a limit has been reached, and records which.
    fn must_stop(&mut self) -> bool {
        let time = self.stress.shrink_time;
        let reason = match self.budget.check() {
            Err(stopped) => Some(stopped.limit.to_string()),
            _ if self.started.elapsed() >= time => {
                Some(format!("reached the --shrink-time of {} s", time.as_secs_f64()))
            }
            _ if self.cleared.len().max(self.failures) >= MOST_RUNS => {
                Some(format!("reached the limit of {MOST_RUNS} runs"))
            }
            _ => None,
        };
        self.report.stopped = self.report.stopped.take().or(reason);
        self.report.stopped.is_some()
    }

    /// `None` if the input cannot be judged. The first such error goes in the report.
    fn trial(&mut self, input: &str, limit: Duration) -> Option<Trial> {
        match self.stress.trial(input, input.as_bytes(), limit, Some(self.budget), self.budget) {
            Ok(trial) => {
                if let Trial::Passed(time) = trial {
                    self.pace.record(input, time);
                }
                return Some(trial);
            }
            Err(Failure::Stopped(stopped, _)) => {
                self.report.stopped.get_or_insert(stopped.limit.to_string());
            }
            Err(failure) => {
                self.report.error.get_or_insert(failure.message());
            }
        }
        None
    }

    fn keep(&mut self, finding: Finding) {
        self.finding = finding;
        self.publish();
    }

    fn publish(&self) {
        (self.stress.found)(Report { finding: Some(self.finding.clone()), ..self.report.clone() });
    }

    fn show_progress(&self, doing: &str, input: &str) {
        (self.stress.progress)(&format!(
            "{doing}: {} bytes, {:.1} of {} s; Ctrl-C keeps the failure",
            input.len(),
            self.started.elapsed().as_secs_f64(),
            self.stress.shrink_time.as_secs_f64()
        ));
    }
}

/// What one go at shrinking came to.
struct Round {
    /// The last input that failed.
    smaller: Option<Vec<Values>>,
    /// Its text and its time limit, if that was less than the user's.
    unconfirmed: Option<(String, Duration)>,
    /// It stopped only to have that confirmed.
    is_paused: bool,
}
