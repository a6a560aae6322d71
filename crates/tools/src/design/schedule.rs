//! Runs rounds on all threads. A round's job is made once a fixed earlier round has been taken in, so the
//! result depends on the number of rounds alone.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use bestplay_base::budget::Budget;
use bestplay_puzzle::Failure;

use super::annealing::Annealing;
use super::round::{self, Job, RoundResult};
use super::shelf::Shelf;
use super::workshop::Workshop;

#[derive(Clone, Copy)]
pub enum Length {
    Rounds(u64),
    Time(Duration),
}

/// Is told the rounds so far, and the best score that is furthest on.
pub type Observer<'a> = &'a (dyn Fn(u64, Option<i64>) + Sync);

struct Schedule<'a> {
    annealing: Annealing<'a>,
    length: Length,
    started: Instant,
    jobs: VecDeque<Job>,
    issued: u64,
    finished: BTreeMap<u64, (Job, Result<RoundResult, Failure>)>,
    taken: u64,
    end: Option<Result<(), Failure>>,
}

/// How many rounds may be under way. Few make the better climb, and a long search has use for many cores.
fn window(rounds: u64) -> u64 {
    (rounds / 256).clamp(8, 128)
}

/// What was found, and in how many rounds.
pub(super) fn search<'a>(
    workshop: &'a Workshop<'a>,
    length: Length,
    started: Instant,
    observer: Observer,
    budget: &Budget,
) -> Result<(Shelf<'a>, u64), Failure> {
    let mut schedule = Schedule {
        annealing: Annealing::new(workshop),
        length,
        started,
        jobs: VecDeque::new(),
        issued: 0,
        finished: BTreeMap::new(),
        taken: 0,
        end: None,
    };
    schedule.issue();
    let schedule = Mutex::new(schedule);
    let changed = Condvar::new();
    let lock = || schedule.lock().unwrap_or_else(PoisonError::into_inner);
    crate::on_threads(budget.threads(), || {
        let mut held = lock();
        while held.end.is_none() {
            let Some(job) = held.jobs.pop_front() else {
                held = changed.wait(held).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            drop(held);
            let outcome = round::run(workshop, &job, budget);
            held = lock();
            held.finished.insert(job.round, (job, outcome));
            held.take_in(budget);
            let shelf = &held.annealing.shelf;
            observer(held.taken, shelf.hardest().or(shelf.nearest.as_ref().map(|level| level.best)));
            changed.notify_all();
        }
    });
    let Schedule { annealing, taken, end, .. } =
        schedule.into_inner().unwrap_or_else(PoisonError::into_inner);
    end.transpose()?;
    Ok((annealing.shelf, taken))
}

impl Schedule<'_> {
    fn issue(&mut self) {
        while self.issued < self.taken + window(self.taken) {
            self.jobs.push_back(self.annealing.job(self.issued));
            self.issued += 1;
        }
    }

    fn take_in(&mut self, budget: &Budget) {
        while self.end.is_none()
            && let Some((job, outcome)) = self.finished.remove(&self.taken)
        {
            match budget.check().map_err(Failure::from).and(outcome) {
                Ok(outcome) => self.annealing.take(&job, outcome),
                Err(failure) => self.end = Some(Err(failure)),
            }
            self.taken += 1;
            let is_up = match self.length {
                Length::Rounds(rounds) => self.taken >= rounds,
                Length::Time(time) => self.started.elapsed() >= time,
            };
            if is_up || self.annealing.shelf.aim().is_none() {
                self.end.get_or_insert(Ok(()));
            }
            self.issue();
        }
    }
}
