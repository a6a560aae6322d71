//! Simulated annealing with restarts. It hands out jobs and takes in their outcomes, both in the order of rounds.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use bestplay_base::random::Random;

use super::brief::distance;
use super::round::{Job, RoundResult, Task};
use super::shelf::Shelf;
use super::workshop::{Level, Workshop};

/// A climb is given up after this many rounds with no new height, or as many as it took to get there.
/// A long search can afford more.
const PATIENCE: u64 = 120;
/// Harder starts are looked for in this many rounds, and from then on only if one was found.
const TRIAL_OF_STARTS: u64 = 64;

pub(super) struct Annealing<'a> {
    workshop: &'a Workshop<'a>,
    pub(super) shelf: Shelf<'a>,
    random: Random,
    climb: Climb,
    unconfirmed: VecDeque<Level>,
    /// The rounds that looked for a harder start in vain, until one is found.
    misses: Option<u64>,
    /// Such a start has proved to make another game.
    distrusts_starts: bool,
}

#[derive(Default)]
struct Climb {
    number: u64,
    level: Option<Level>,
    /// Its least energy, and the rounds up to that and since.
    record: Option<i128>,
    rising: u64,
    stalled: u64,
}

impl<'a> Annealing<'a> {
    pub(super) fn new(workshop: &'a Workshop<'a>) -> Self {
        Annealing {
            workshop,
            shelf: Shelf::new(workshop.brief),
            random: Random::new(!workshop.brief.seed),
            climb: Climb::default(),
            unconfirmed: VecDeque::new(),
            misses: Some(0),
            distrusts_starts: false,
        }
    }

    pub(super) fn job(&mut self, round: u64) -> Job {
        let climb = self.climb.number;
        if let Some(level) = self.unconfirmed.pop_front() {
            return Job { round, climb, task: Task::Confirm(level), wanted: None };
        }
        let task = self.climb.level.clone().map_or(Task::Begin(self.climb.stalled), Task::Change);
        let moves_starts =
            !self.distrusts_starts && self.misses.is_none_or(|misses| misses < TRIAL_OF_STARTS);
        let wanted = if moves_starts { self.shelf.aim().map(|aim| *aim.start()) } else { None };
        Job { round, climb, task, wanted }
    }

    pub(super) fn take(&mut self, job: &Job, RoundResult { level, moved }: RoundResult) {
        if let Some(level) = &level {
            self.shelf.add(level, self.workshop.puzzle);
        }
        if let Task::Confirm(guess) = &job.task {
            if level.is_none_or(|level| (level.best, level.ties) != (guess.best, guess.ties)) {
                self.distrusts_starts = true;
                self.unconfirmed.clear();
                self.restart();
            }
            return;
        }
        let moved = if self.distrusts_starts { None } else { moved };
        if let Some(moved) = &moved {
            self.misses = None;
            if self.shelf.lacks(moved) && self.unconfirmed.iter().all(|other| other.best != moved.best) {
                self.unconfirmed.push_back(moved.clone());
            }
        } else if let Some(misses) = &mut self.misses {
            *misses += u64::from(level.as_ref().is_some_and(|level| level.best > 2));
        }
        if job.climb != self.climb.number {
            return;
        }
        let Some(aim) = self.shelf.aim() else { return };
        self.climb.stalled += 1;
        if let Some(next) = level.into_iter().chain(moved).min_by_key(|level| energy(level, &aim)) {
            self.step(next, &aim);
        }
        if self.climb.stalled > (PATIENCE + job.round / 100).max(self.climb.rising) {
            self.restart();
        }
    }

    /// Metropolis's rule, at a temperature that follows the size of the scores.
    fn step(&mut self, next: Level, aim: &RangeInclusive<i64>) {
        let climb = &mut self.climb;
        let new = energy(&next, aim);
        if let Some(old) = &climb.level {
            let temperature = 0.6 + 0.03 * old.best.unsigned_abs() as f64;
            // Of two levels that are alike, the one that is quicker to search makes the better base.
            let growth = ((next.positions + 100) as f64 / (old.positions + 100) as f64).ln();
            let chance = ((energy(old, aim) - new) as f64 / temperature - 2.5 * growth).exp();
            if self.random.word() as f64 > chance * u64::MAX as f64 {
                return;
            }
        }
        climb.level = Some(next);
        if climb.record.is_none_or(|record| new < record) {
            climb.record = Some(new);
            climb.rising += std::mem::take(&mut climb.stalled);
        }
    }

    fn restart(&mut self) {
        self.climb = Climb { number: self.climb.number + 1, ..Climb::default() };
    }
}

/// How far a level is from what is wanted, in points of its score.
fn energy(level: &Level, aim: &RangeInclusive<i64>) -> i128 {
    // Ties tend to multiply as a play grows, and must not be let outrun the score.
    let for_ties = level.ties.saturating_mul(2 + level.best.unsigned_abs() / 10);
    i128::from(distance(level.best, aim)) + i128::from(for_ties) + i128::from(level.is_over_at_once)
}
