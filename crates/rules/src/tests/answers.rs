//! Everything that a search can be asked, so that methods can be held to each other.

use std::collections::BTreeMap;
use std::sync::Mutex;

use bestplay_base::budget::Budget;
use bestplay_base::count::Count;
use bestplay_base::listener::{Listener, Report};
use bestplay_base::plays::route::Route;
use bestplay_base::plays::{Ranking, Score};
use bestplay_base::random::Random;
use bestplay_base::tally::Counting;
use bestplay_engine::planner::Choice;
use bestplay_puzzle::{Playable, Solvable, Want};
use bestplay_solve::compiled::RunOptions;

use super::message;
use crate::RulesCase;

/// How often each method has run, with whether it was insisted on and whether its reason names a table. Then how
/// often each fast path was taken.
#[derive(Default)]
pub(super) struct Tally(
    pub(super) Mutex<BTreeMap<(&'static str, bool), usize>>,
    Mutex<BTreeMap<&'static str, u64>>,
);

impl Tally {
    /// Of all paths whose name has `words`.
    pub(super) fn taken_with(&self, words: &str) -> u64 {
        self.1.lock().unwrap().iter().filter(|(path, _)| path.contains(words)).map(|(_, times)| times).sum()
    }

    pub(super) fn taken(&self, path: &str) -> u64 {
        self.1.lock().unwrap().get(path).copied().unwrap_or(0)
    }
}

impl Listener for Tally {
    fn took(&self, path: &'static str) {
        *self.1.lock().unwrap().entry(path).or_default() += 1;
    }

    fn searched(&self, report: Report) {
        let is_special = report.reason.contains("--method") || report.reason.contains("a table");
        *self.0.lock().unwrap().entry((report.method, is_special)).or_default() += 1;
    }
}

type Answer = (Score, Option<Count>, Option<Route>);

#[derive(Debug, PartialEq)]
pub(super) struct Answers {
    /// For each thing that can be wanted.
    pub(super) solved: Vec<Option<Answer>>,
    first_plays: Vec<Route>,
    samples: Vec<Route>,
}

pub(super) fn answers(case: &RulesCase, choice: Choice, budget: &Budget) -> Result<Answers, String> {
    answers_modulo(case, choice, &[], budget)
}

/// Also with the count modulo each of some numbers.
pub(super) fn answers_modulo(
    case: &RulesCase,
    choice: Choice,
    moduli: &[u128],
    budget: &Budget,
) -> Result<Answers, String> {
    let case = RulesCase { run_options: RunOptions { choice, ..case.run_options }, ..case.clone() };
    let modulo = |&modulus: &u128| Want::SCORE.and_count(Counting::Modulo(modulus.into()));
    let wants = [Want::SCORE, Want::PLAY.and_count(Counting::Exact), Want::PLAY];
    let mut solved = Vec::new();
    for want in wants.into_iter().chain(moduli.iter().map(modulo)) {
        let found = case.solve(&case.start(), &want, budget).map_err(message)?;
        solved.push(found.map(|found| (found.best, found.count, found.route)));
    }
    let graph = case.graph(budget).map_err(message)?;
    let first_plays = graph.iter().flat_map(|(_, graph)| graph.plays().take(12)).collect();
    let mut samples = Vec::new();
    if let Some((_, graph)) = &graph
        && let Some(ranking) = Ranking::new(graph, None, budget).map_err(message)?
    {
        let mut random = Random::new(9);
        samples.extend((0..4).map(|_| ranking.sample(&mut random)));
    }
    Ok(Answers { solved, first_plays, samples })
}
