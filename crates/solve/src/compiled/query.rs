//! What can be asked of a compiled game.
//!
//! The searches are generic over the width of a position. These functions are not, so each search is compiled here, once.

use std::cell::Cell;
use std::ops::{Range, RangeInclusive};

use bestplay_base::budget::Budget;
use bestplay_base::exploration::{Exploration, Goals};
use bestplay_base::listener::{Report, Unproved};
use bestplay_base::plays::Graph;
use bestplay_base::work::Work;
use bestplay_compiler::objective::Objective;
use bestplay_engine::methods::{Found, Keep, Request, Searched};
use bestplay_engine::planner::unused_estimate;
use bestplay_engine::space::{Halt, Properties};
use bestplay_language::CheckedRules;
use bestplay_language::interpreter::RunResult;
use bestplay_language::source::Problem;

use super::game::{CompiledGame, Task};
use super::options::RunOptions;
use super::relaxation::Relaxed;
use crate::methods::distributed::explore_compiled;
use crate::methods::pruning::good_play;
use crate::methods::{bottleneck_value, doubts_estimate, search_compiled, search_sorted};
use crate::retrace::{Retraced, retrace};
use crate::word_space::{CompiledSpace, WordSpace};

/// A game by one of its scores, from one position on.
pub struct Query<'a> {
    pub game: &'a CompiledGame,
    pub objective: Objective,
    pub state: &'a [i64],
    pub options: RunOptions,
    pub budget: &'a Budget<'a>,
    /// Is given how a search went. A search may be made again after the warm-up, and only the last counts.
    pub report: &'a Cell<Option<Report>>,
}

/// The outer error comes from compiling the rules, and the inner one from running them.
pub type Answered<T> = Result<Result<T, Halt>, Problem>;

impl Query<'_> {
    /// `None` if no play ends the game. `request` is about the plays that are also best in the scores at the places `later`.
    ///
    /// It gives either the totals of all those scores, or only that of its own with all plays that are best in it.
    pub fn search(&self, request: Request, later: Range<usize>) -> Answered<Option<Found<Vec<i64>>>> {
        self.run(&Searching(self, request, later))
    }

    /// The best value of a bottleneck that begins at `start`.
    pub fn bottleneck(&self, start: i64) -> Answered<Option<i64>> {
        self.run(&FindingBottleneck(self, start))
    }

    /// What the moves of `graph` score here. Those whose points are not `counted` have no number in it.
    pub fn retrace(&self, graph: &Graph, counted: RangeInclusive<i64>) -> Answered<Retraced> {
        self.run(&Retracing(self, graph, counted))
    }

    pub fn explore(&self, goals: Goals) -> Answered<Exploration> {
        self.run(&Exploring(self, goals))
    }

    /// Whether so much `work` on the rules shows the estimate to be too high at an end, or leaves room for an error behind it.
    pub fn doubts_estimate(&self, work: Work) -> Answered<bool> {
        self.on_words(Goals::Stop, |words| doubts_estimate(words, work, self.budget))
    }

    /// The best play that a beam finds before the budget is used up.
    pub fn good_play(&self) -> Answered<Unproved> {
        let found = Cell::new(Unproved::default());
        // Only a limit tells the warm-up that it is over.
        let _ = self.on_words(Goals::Stop, |words| {
            let (unproved, stopped) = good_play(words, self.budget);
            if unproved.route.is_some() || unproved.bound.is_some() {
                found.set(unproved);
            }
            stopped.map_or(Ok(()), |stopped| Err(stopped.into()))
        })?;
        Ok(Ok(found.take()))
    }

    /// For a search that takes positions of any width.
    pub fn on_words<T>(
        &self,
        goals: Goals,
        search: impl Fn(&dyn WordSpace) -> Result<T, Halt>,
    ) -> Answered<T> {
        self.run(&UsingWords(goals, search))
    }

    pub fn run<T: Task>(&self, task: &T) -> Answered<T::Output> {
        self.game.run(self.objective, self.state, self.options, self.budget, task)
    }

    /// This comes before the search, which without its estimate may never end.
    fn warn_of_unused_estimate(&self, properties: &Properties) {
        let CheckedRules { source, program } = &*self.game.rules;
        if let Some(estimate) = &program.estimate
            && let Some(obstacle) = unused_estimate(self.options.choice, properties, self.budget.tuning())
        {
            let (line, _) = source.place(estimate.span);
            let warning =
                format_args!("the estimate at {}:{line} is not used, since {obstacle}", source.name);
            self.budget.listener().unused_estimate(&warning);
        }
    }
}

impl CompiledGame {
    /// As [`Query::on_words`], for a search that keeps positions from one run to the next.
    pub(crate) fn on_lasting_words<T>(
        &self,
        objective: Objective,
        state: &[i64],
        budget: &Budget,
        search: impl Fn(&dyn WordSpace) -> T,
    ) -> RunResult<Result<T, Halt>> {
        self.run_compiled(
            objective,
            state,
            budget,
            &UsingWords(Goals::Stop, |words: &dyn WordSpace| Ok(search(words))),
        )
    }
}

/// With the places of the later scores.
struct Searching<'a>(&'a Query<'a>, Request<'a>, Range<usize>);

impl Task for Searching<'_> {
    type Output = Option<Found<Vec<i64>>>;

    const TAKES_SORTED: bool = true;

    fn run<S: CompiledSpace>(&self, space: &S) -> Result<Self::Output, Halt> {
        let Searching(query, request, ref later) = *self;
        query.warn_of_unused_estimate(&space.properties());
        let Query { game, objective, state, options, budget, .. } = *query;
        let of_first = if later.is_empty() { request } else { Keep::AllPlays.into() };
        let alone = |(searched, report): (Searched<i64>, _)| {
            (searched.map(|found| found.map(|found| found.map(|best| vec![best]))), report)
        };
        let (searched, report) =
            match game.search_relaxed(objective, (state, space.words()), options, of_first, budget) {
                Relaxed::Settled(searched, report) => alone((searched, report)),
                Relaxed::Open(attempts) => {
                    let (searched, mut report) =
                        search_sorted(options.choice, space, later.clone(), request, budget).unwrap_or_else(
                            || alone(search_compiled(options.choice, space, of_first, budget)),
                        );
                    if let Some(report) = &mut report {
                        report.attempts.splice(..0, attempts);
                    }
                    (searched, report)
                }
            };
        query.report.set(report);
        searched
    }
}

struct FindingBottleneck<'a>(&'a Query<'a>, i64);

impl Task for FindingBottleneck<'_> {
    type Output = Option<i64>;

    const TAKES_SORTED: bool = true;

    fn run<S: CompiledSpace>(&self, space: &S) -> Result<Option<i64>, Halt> {
        let FindingBottleneck(query, start) = *self;
        let (found, report) = bottleneck_value(query.options.choice, space, start, query.budget);
        query.report.set(report);
        Ok(found?.map(|found| found.best))
    }
}

struct Retracing<'a>(&'a Query<'a>, &'a Graph, RangeInclusive<i64>);

impl Task for Retracing<'_> {
    type Output = Retraced;

    fn run<S: CompiledSpace>(&self, space: &S) -> Result<Retraced, Halt> {
        let Retracing(query, graph, counted) = self;
        retrace(space, graph, counted, query.budget)
    }
}

struct Exploring<'a>(&'a Query<'a>, Goals);

impl Task for Exploring<'_> {
    type Output = Exploration;

    fn stops_at_goals(&self) -> bool {
        self.1 == Goals::Stop
    }

    fn run<S: CompiledSpace>(&self, space: &S) -> Result<Exploration, Halt> {
        let Exploring(query, goals) = *self;
        explore_compiled(space, goals, query.budget)
    }
}

struct UsingWords<F>(Goals, F);

impl<T, F: Fn(&dyn WordSpace) -> Result<T, Halt>> Task for UsingWords<F> {
    type Output = T;

    fn stops_at_goals(&self) -> bool {
        self.0 == Goals::Stop
    }

    fn run<S: CompiledSpace>(&self, space: &S) -> Result<T, Halt> {
        (self.1)(space.words())
    }
}
