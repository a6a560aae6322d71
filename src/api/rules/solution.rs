//! The answers to one case.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use bestplay_base::budget::{Budget, Progress, Stopped};
use bestplay_base::count::Count;
use bestplay_base::plays::route::Route;
use bestplay_base::tally::Counting;
use bestplay_input::integer::Integer;
use bestplay_puzzle as puzzle;
use bestplay_puzzle::{Answers, Failure, Puzzle, Solved, Want};
use dashu_int::UBig;

use super::error::Error;
use crate::api::control::Control;

/// The answers to one case. Each is worked out when it is first asked for, by a search that does only what it
/// needs, and is then kept. A clone is cheap, and shares them.
///
/// Under `for each`, [`Solution::answer`], [`Solution::each`] and [`Solution::each_count`] are about all values, and are not
/// kept. The other questions are about the first value, or the one given to [`Rules::each`](super::Rules::each).
///
/// A question that fails, as at a limit, can be asked again.
#[derive(Clone)]
pub struct Solution {
    pub(super) puzzle: Arc<dyn Puzzle>,
    pub(super) answers: Arc<Answers>,
    pub(super) control: Control<'static>,
}

/// What the searches of a [`Solution`] have taken so far.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The method of the last search, by the name that `--method` takes.
    pub method: &'static str,
    /// Why that method ran.
    pub reason: &'static str,
    /// The positions that it visited, unless it does not visit them one by one.
    pub positions: Option<u64>,
    /// How many searches have been finished.
    pub searches: u64,
    /// Their time, in all.
    pub time: Duration,
}

impl Solution {
    /// Replaces the limit of [`Rules::timeout`](super::Rules::timeout), for this clone alone.
    #[must_use]
    pub fn timeout(mut self, time: Duration) -> Solution {
        self.control.limits.time = Some(time);
        self
    }

    /// Replaces the callback of [`Rules::on_progress`](super::Rules::on_progress), for this clone alone.
    #[must_use]
    pub fn on_progress(
        mut self,
        callback: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Solution {
        self.control.watch(callback);
        self
    }

    pub(super) fn case(&self) -> &dyn puzzle::Case {
        &*self.answers.case
    }

    pub(super) fn ask<T>(&self, question: impl FnOnce(&Budget) -> Result<T, Failure>) -> Result<T, Error> {
        question(&self.control.budget()).map_err(Error::in_rules)
    }

    pub(super) fn solved(&self, want: &Want) -> Result<Option<Solved>, Error> {
        self.ask(|budget| self.answers.solved(want, budget))
    }

    /// The best score, the first if there are several, or `None` if no play ends the game. With chance, ask [`Solution::mean`].
    ///
    /// With two players it is the first one's score less the second's. Under `stuck` that is 1 for a win, 0 for a draw and -1 for a loss.
    pub fn best(&self) -> Result<Option<Integer>, Error> {
        Ok(self.scores()?.map(|mut scores| scores.swap_remove(0)))
    }

    /// All scores of a best play, in the order of the rules, or `None` if no play ends the game.
    pub fn scores(&self) -> Result<Option<Vec<Integer>>, Error> {
        if self.has_chance() {
            return Err(Error::argument(
                "the value of a game with chance is no whole number; `mean` gives it",
            ));
        }
        Ok(self.solved(&Want::SCORE)?.map(|solved| solved.best.iter().cloned().map(Integer).collect()))
    }

    /// What the rules call those scores. Under `count plays` there is no name, and one score of 0.
    pub fn score_names(&self) -> Vec<String> {
        let scoring = self.case().scoring();
        scoring.units().filter(|_| !scoring.is_nominal()).map(String::from).collect()
    }

    /// The number of best plays.
    pub fn count(&self) -> Result<Count, Error> {
        self.counted(Counting::Exact)
    }

    /// The number of best plays modulo a number from 1 up, which is much faster if the count is long.
    /// An infinite count stays so.
    pub fn count_modulo(&self, modulus: impl Into<Integer>) -> Result<Count, Error> {
        let modulus = UBig::try_from(modulus.into().0).ok().filter(|modulus| !modulus.is_zero());
        let modulus = modulus.ok_or_else(|| Error::argument("a modulus is a whole number from 1 up"))?;
        self.counted(Counting::Modulo(modulus))
    }

    fn counted(&self, counting: Counting) -> Result<Count, Error> {
        let solved = self.solved(&Want::SCORE.and_count(counting))?;
        Ok(solved.and_then(|solved| solved.count).unwrap_or(0u8.into()))
    }

    /// The labels of the first best play, or `None` if no play ends the game.
    pub fn play(&self) -> Result<Option<Vec<String>>, Error> {
        self.ask(|budget| self.route(budget)?.map(|route| self.labels(route, budget)).transpose())
    }

    /// That play's positions in words, from the start to the end, or `None` if no play ends the game.
    pub fn positions(&self) -> Result<Option<Vec<String>>, Error> {
        self.ask(|budget| {
            let Some(route) = self.route(budget)? else { return Ok(None) };
            must_fit(&route, budget)?;
            let case = self.case();
            let mut position = case.start();
            let mut positions = vec![case.describe(&position)];
            for number in route.iter() {
                budget.check()?;
                position = case.step(&position, number, budget)?.to;
                positions.push(case.describe(&position));
            }
            Ok(Some(positions))
        })
    }

    fn route(&self, budget: &Budget) -> Result<Option<Route>, Failure> {
        let Some(solved) = self.answers.solved(&Want::PLAY, budget)? else { return Ok(None) };
        puzzle::must_have_play(&solved.best)?;
        Ok(solved.route)
    }

    /// For a route from the start.
    pub(super) fn labels(&self, route: Route, budget: &Budget) -> Result<Vec<String>, Failure> {
        listed(&self.case().label(&self.case().start(), route, budget)?, budget)
    }

    /// What `bestplay solve` prints, or `None` if no play ends a game that has no `otherwise`. Under
    /// `for each` it has all answers, and is `None` if a value has none.
    pub fn answer(&self) -> Result<Option<String>, Error> {
        self.ask(|budget| {
            if let Some(each) = self.case().each() {
                let mut text = Vec::new();
                let mut is_whole = true;
                puzzle::write_each(each, &mut text, budget, &mut |answer| {
                    is_whole &= answer.format.otherwise.is_some();
                    Ok(())
                })?;
                return Ok(is_whole.then(|| String::from_utf8_lossy(&text).into_owned()));
            }
            let mut format = self.case().format();
            let outcome = match self.answers.solved(&format.want(), budget) {
                Ok(solved) => solved.map(|solved| self.case().named(solved, budget)).transpose()?,
                Err(failure) => {
                    format = format.answering(&failure).ok_or(failure)?;
                    None
                }
            };
            let mut text = Vec::new();
            format.write(&mut text, outcome.as_ref(), budget)?;
            Ok((outcome.is_some() || format.otherwise.is_some())
                .then(|| String::from_utf8_lossy(&text).into_owned()))
        })
    }

    /// What the searches have taken. If there has been none, the best score is found first.
    pub fn stats(&self) -> Result<Stats, Error> {
        self.solved(&Want::SCORE)?;
        let effort = self.answers.effort();
        let last = effort.last.as_ref();
        Ok(Stats {
            method: last.map_or("none", |report| report.method),
            reason: last.map_or("nothing was searched", |report| report.reason),
            positions: last.and_then(|report| report.positions),
            searches: effort.searches,
            time: effort.time,
        })
    }
}

pub(super) fn listed(play: &puzzle::Play, budget: &Budget) -> Result<Vec<String>, Failure> {
    must_fit(&play.route, budget)?;
    let mut labels = Vec::new();
    for label in play.labels() {
        budget.pace(labels.len())?;
        labels.push(label.to_owned());
    }
    Ok(labels)
}

/// A route can stand for far more moves than memory holds.
fn must_fit(route: &Route, budget: &Budget) -> Result<(), Stopped> {
    budget.reserve::<[String; 4]>(route.length().try_into().unwrap_or(usize::MAX))
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solution").finish_non_exhaustive()
    }
}
