//! Hands out the rounds to threads, until the program fails or the time is up.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bestplay_base::Instant;
use bestplay_base::budget::{Budget, Limit, Stopped};
use bestplay_base::work::Work;
use bestplay_input::{Reach, greatest_size};
use bestplay_puzzle::Failure;

use super::Stress;
use super::log::{Fate, Log};
use super::schedule::{Lead, OPENING, RUN, Turn};
use super::trial::Trial;
use crate::judge::given::Given;
use crate::judge::inputs::{Input, Miss, fingerprint};
use crate::judge::plan::Plan;

/// With this many small inputs in a row that were all tried before, the game has no others.
const EXHAUSTED: u64 = 20_000;
/// An input that is being made when the duration ends gets this much longer.
const GRACE: Duration = Duration::from_millis(500);
/// An input is called large if its bytes, one of its sizes or one of its lone numbers are more than this.
const SMALL: u64 = 1000;

pub(super) struct Search<'a> {
    stress: &'a Stress<'a>,
    plan: Plan,
    started: Instant,
    budget: &'a Budget<'a>,
    /// It ends with the duration and its grace. All work is done under it, up to the start of a run.
    pub(super) in_time: Budget<'a>,
    log: Mutex<Log>,
    reach: Mutex<Reach>,
}

impl<'a> Search<'a> {
    pub(super) fn new(stress: &'a Stress<'a>, budget: &'a Budget<'a>) -> Self {
        Search {
            stress,
            plan: Plan::new(stress.inputs.puzzle, stress.size),
            started: Instant::now(),
            budget,
            in_time: budget.for_trial(Work::UNLIMITED).with_time(stress.duration.saturating_add(GRACE)),
            log: Mutex::default(),
            reach: Mutex::default(),
        }
    }

    pub(super) fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn reach(&self) -> MutexGuard<'_, Reach> {
        self.reach.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn unreached(&self) -> Vec<String> {
        self.reach().missed(self.stress.inputs.puzzle.schema())
    }

    /// The end of the duration is no error, though `--timeout` is.
    pub(super) fn unless_late(&self, done: Result<(), Failure>) -> Result<(), Failure> {
        match done {
            Err(Failure::Stopped(Stopped { limit: Limit::Time(_), .. }, _)) => Ok(self.budget.check()?),
            done => done,
        }
    }

    /// Each thread takes whole rounds. All turns before a failure are finished, so threads never change what is found.
    pub(super) fn run(&self, threads: usize) {
        crate::on_threads(threads, || {
            while let Some(round) = self.next_round() {
                let mut turn = Turn { round, place: 0 };
                if let Err(error) = self.unless_late(self.round(&mut turn)) {
                    self.log().errors.insert(turn, error);
                }
            }
        });
    }

    fn next_round(&self) -> Option<u64> {
        let mut log = self.log();
        let round = log.next_round;
        if !self.may_begin(Turn { round, place: 0 }, &log) {
            return None;
        }
        log.next_round += 1;
        Some(round)
    }

    fn may_begin(&self, turn: Turn, log: &Log) -> bool {
        let elapsed = self.started.elapsed();
        (self.stress.progress)(&format!("{:.1} s, {} runs", elapsed.as_secs_f64(), log.runs));
        let grace = if log.runs == 0 { GRACE } else { Duration::ZERO };
        elapsed < self.stress.duration.saturating_add(grace)
            && !log.ends_before(turn)
            && log.repeats < EXHAUSTED
    }

    /// `turn` is left at the one that was tried last.
    fn round(&self, turn: &mut Turn) -> Result<(), Failure> {
        let Search { stress, plan, in_time, .. } = self;
        if let Some(generator) = stress.generator {
            let time = stress.duration.saturating_add(GRACE).saturating_sub(self.started.elapsed());
            let (bytes, given) = stress.generated(generator, turn.round, time, in_time)?;
            return self.attempt(*turn, given, Some(&bytes));
        }
        let Lead { input, mut owed } = stress.lead(plan, turn.round, in_time)?;
        if let Err(Miss::Invalid(why)) = &input {
            let mut log = self.log();
            // After the opening a draw has had all the work that it may, so there is no hope.
            if turn.round >= OPENING && log.seen.is_empty() {
                return Err(why.clone().into());
            }
            log.unmet.get_or_insert_with(|| why.clone());
        }
        if let Ok(clean) = input {
            self.attempt(*turn, Given { clean, layout_fault: None }, None)?;
        }
        while owed > Work::NONE {
            turn.place += 1;
            if !self.may_begin(*turn, &self.log()) {
                break;
            }
            let (input, spent) = in_time
                .metered(Work::UNLIMITED, |budget| (stress.follower(plan, *turn, budget), budget.spent()));
            // Whether it is run depends on other threads, so it pays for a run in any case.
            owed = owed - (spent + RUN);
            if let Ok(clean) = input? {
                self.attempt(*turn, Given { clean, layout_fault: None }, None)?;
            }
        }
        Ok(())
    }

    /// `bytes` are those that a generator wrote.
    fn attempt(&self, turn: Turn, given: Given, bytes: Option<&[u8]>) -> Result<(), Failure> {
        let Search { stress, in_time, budget, .. } = self;
        let Input { text, cases } = &given.clean;
        let hash = fingerprint(text);
        {
            let mut log = self.log();
            // Large repeats take long to draw, and say more.
            log.repeats += 1 + (text.len() as u64 / 100).min(200);
            match log.seen.get_mut(&hash) {
                Some((first, _)) if *first < turn => return Ok(()),
                // A later turn was quicker to draw it. If it fails, it must fail here too.
                Some((first, _)) => *first = turn,
                None => {
                    log.seen.insert(hash, (turn, Fate::Unused));
                    log.repeats = 0;
                }
            }
        }
        let trial = match bytes {
            Some(bytes) => {
                let tried = stress.try_given(bytes, &given, Some(in_time), budget)?;
                tried.map_err(|why| stress.generators_fault(why, turn.round))?
            }
            None => stress.trial(text, text.as_bytes(), stress.program.time(), Some(in_time), budget)?,
        };
        let fate = match trial {
            Trial::Passed(_) | Trial::Failed(_) => Fate::Run,
            Trial::Skipped(_) => Fate::Skipped,
            Trial::Unused(_) => Fate::Unused,
        };
        let schema = stress.inputs.puzzle.schema();
        if matches!(trial, Trial::Passed(_)) {
            self.reach().add(schema, cases, budget)?;
        }
        let is_large =
            text.len() as u64 > SMALL || cases.iter().any(|case| greatest_size(schema, case) > SMALL);
        let mut log = self.log();
        let before = log.seen.get_mut(&hash).map(|seen| std::mem::replace(&mut seen.1, fate));
        if fate == Fate::Run && before != Some(Fate::Run) {
            log.runs += 1;
            log.large_runs += usize::from(is_large);
        }
        match trial {
            Trial::Passed(time) => log.pace.record(text, time),
            Trial::Failed(finding) => {
                log.failures.insert(turn, (given.clean.cases, *finding));
                (stress.found)(log.report());
            }
            Trial::Skipped(_) | Trial::Unused(_) => {}
        }
        Ok(())
    }
}
