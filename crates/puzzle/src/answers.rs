//! A case with what has been found out about it, so that no question is searched for twice.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bestplay_base::budget::{Budget, Limit, Stopped};
use bestplay_base::count::Count;
use bestplay_base::listener::{Listener, Report};
use bestplay_base::plays::route::Route;
use bestplay_base::plays::{AllPlays, Graph, Score};
use bestplay_base::tally::Counting;
use bestplay_base::work::Work;

use super::{Case, Failure, Solved, Want};

/// After a search of so few positions, the next keeps all best plays, which answer every later question.
const SMALL: u64 = 100_000;
/// A method such as `powers` visits few positions of a huge game, so those plays get only this much work.
const FOR_A_SMALL_GRAPH: Work = Work::millis(100);
/// The remainders and capped counts that are kept.
const REDUCED_COUNTS: usize = 16;

pub struct Answers {
    pub case: Box<dyn Case>,
    /// It is never held during a search, so that one which is cancelled keeps no other waiting.
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    /// The inner `None` is that no play ends the game.
    best: Option<Option<Score>>,
    route: Option<Route>,
    count: Option<Count>,
    reduced_counts: Vec<(Counting, Count)>,
    graph: Option<Arc<Graph>>,
    /// In place of the graph, for a game with parts.
    trees: Option<AllPlays>,
    effort: Effort,
}

/// What the searches have taken.
#[derive(Clone, Default)]
pub struct Effort {
    pub last: Option<Report>,
    pub searches: u64,
    pub time: Duration,
}

/// Keeps the last report of one question.
#[derive(Default)]
struct LastReport(Mutex<Option<Report>>);

impl Listener for LastReport {
    fn searched(&self, report: Report) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(report);
    }
}

impl Answers {
    pub fn new(case: Box<dyn Case>) -> Answers {
        Answers { case, known: Mutex::default() }
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn effort(&self) -> Effort {
        self.known().effort.clone()
    }

    /// As [`Solvable::solve`](super::Solvable::solve) from the start.
    pub fn solved(&self, want: &Want, budget: &Budget) -> Result<Option<Solved>, Failure> {
        let known = self.known();
        let mut solved = match &known.best {
            Some(None) => return Ok(None),
            best => Solved {
                best: best.clone().flatten().unwrap_or_default(),
                route: if want.play { known.route.clone() } else { None },
                count: want.count.as_ref().and_then(|counting| known.count(counting)),
                ..Solved::default()
            },
        };
        let missing = Want {
            play: want.play && solved.route.is_none(),
            count: if solved.count.is_some() { None } else { want.count.clone() },
            ..want.clone()
        };
        if known.best.is_some() && !missing.play && missing.count.is_none() && !missing.lengths.any() {
            return Ok(Some(solved));
        }
        let was_small =
            known.effort.last.as_ref().and_then(|report| report.positions).is_some_and(|it| it <= SMALL);
        // A tuned solver is quicker than its graph, and may have another first play.
        let goes_by_graph = !self.case.has_tuned_solver()
            && !self.case.format().has_chance
            && (known.graph.is_some() || was_small);
        drop(known);

        let found = match goes_by_graph.then(|| self.graph(&budget.for_trial(FOR_A_SMALL_GRAPH))) {
            None | Some(Err(Failure::Stopped(Stopped { limit: Limit::Cap, .. }, _))) => {
                self.search(budget, |budget| self.case.solve(&self.case.start(), &missing, budget))?
            }
            Some(graph) => {
                graph?.map(|(best, graph)| Solved::of_graph(best, &graph, &missing, budget)).transpose()?
            }
        };
        self.known().keep(found.as_ref(), &missing);
        let Some(found) = found else { return Ok(None) };
        solved.route = solved.route.or(found.route);
        solved.count = solved.count.or(found.count);
        Ok(Some(Solved { best: found.best, lengths: found.lengths, ..solved }))
    }

    /// As [`Solvable::graph`](super::Solvable::graph).
    pub fn graph(&self, budget: &Budget) -> Result<Option<(Score, Arc<Graph>)>, Failure> {
        match &*self.known() {
            Known { best: Some(None), .. } => return Ok(None),
            Known { best: Some(Some(best)), graph: Some(graph), .. } => {
                return Ok(Some((best.clone(), Arc::clone(graph))));
            }
            _ => {}
        }
        let found = self
            .search(budget, |budget| self.case.graph(budget))?
            .map(|(best, graph)| (best, Arc::new(graph)));
        let (best, graph) = found.clone().unzip();
        let mut known = self.known();
        known.best = Some(best);
        known.graph = graph;
        Ok(found)
    }

    /// As [`Solvable::all_plays`](super::Solvable::all_plays).
    pub fn all_plays(&self, budget: &Budget) -> Result<Option<AllPlays>, Failure> {
        if !self.case.has_parts() {
            return Ok(self.graph(budget)?.map(|(_, graph)| AllPlays::Paths(graph)));
        }
        if let known @ Some(_) = self.known().trees.clone() {
            return Ok(known);
        }
        let (best, trees) = self.search(budget, |budget| self.case.all_plays(budget))?.unzip();
        let mut known = self.known();
        known.best = Some(best);
        known.trees.clone_from(&trees);
        Ok(trees)
    }

    fn search<T>(
        &self,
        budget: &Budget,
        search: impl FnOnce(&Budget) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let report = LastReport::default();
        let began = budget.progress().elapsed;
        let found = search(&budget.for_trial(Work::UNLIMITED).with_listener(&report))?;
        let effort = &mut self.known().effort;
        effort.last = report.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        effort.searches += 1;
        effort.time += budget.progress().elapsed.saturating_sub(began);
        Ok(found)
    }
}

impl Known {
    fn count(&self, counting: &Counting) -> Option<Count> {
        if let Some(count) = &self.count {
            return Some(
                count
                    .number()
                    .map_or(Count::INFINITE, |number| Count::finite(counting.reduce(number.clone()))),
            );
        }
        self.reduced_counts.iter().find(|(known, _)| known == counting).map(|(_, count)| count.clone())
    }

    fn keep(&mut self, found: Option<&Solved>, want: &Want) {
        self.best = Some(found.map(|found| found.best.clone()));
        let Some(found) = found else { return };
        if want.play {
            self.route.clone_from(&found.route);
        }
        match (&want.count, &found.count) {
            (Some(Counting::Exact), count) => self.count.clone_from(count),
            (Some(counting), Some(count)) => {
                self.reduced_counts.truncate(REDUCED_COUNTS - 1);
                self.reduced_counts.insert(0, (counting.clone(), count.clone()));
            }
            _ => {}
        }
    }
}
