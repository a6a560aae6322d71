//! Runs every method on compiled rules: those that any space gets, and those that rest on what is derived from the rules.

use std::ops::Range;

use bestplay_base::aim::Aim;
use bestplay_base::budget::Budget;
use bestplay_base::listener::{Report, Unproved};
use bestplay_base::stages::Stages;
use bestplay_base::tally::Counting;
use bestplay_base::work::Work;
use bestplay_engine::methods::list::suits_hashed_stages;
use bestplay_engine::methods::{Found, Keep, Method, Reply, Request, Searched};
use bestplay_engine::planner::{Choice, Executor, Job, PlanStep, Question};
use bestplay_engine::search::{General, with_way_to_error};
use bestplay_engine::space::{Halt, Space};
use bestplay_engine::{bottleneck, planner};

use super::deep::Deep;
use super::estimate::test_estimate;
use super::unordered::{self, Lifter};
use super::{evaluator, memo, powers, pruning, table, tree};
use crate::word_space::{CompiledSpace, WordSpace};

struct Compiled<'a, S: Space> {
    general: General<'a, S>,
    deep: Deep<'a>,
    space: &'a S,
    technique: Option<&'static str>,
    unproved: Unproved,
    budget: &'a Budget<'a>,
}

impl<S: CompiledSpace> Executor<i64> for Compiled<'_, S> {
    fn attempt(&mut self, step: &PlanStep, pause_at: Work) -> Result<Reply<i64>, Halt> {
        let Compiled { space, budget, .. } = *self;
        let words = space.words();
        let mut request = Request { most_foreseen: step.most_foreseen, ..self.general.request };
        let Job::Search(method) = step.job else {
            let reply = self.deep.ground(step.cap, budget)?;
            if self.deep.has_set_estimate_aside() {
                // It is still tested, which takes a play.
                self.general.request.keep = request.keep.max(Keep::FirstPlay);
            }
            return Ok(reply);
        };
        // A table that takes the place of a search by the estimate still tests that, which takes a play.
        let properties = words.properties();
        let replaces_a_star = step.job.is_tabular()
            && !request.is_insisted()
            && properties.has_estimate
            && !properties.may_improve;
        if replaces_a_star {
            request.keep = request.keep.max(Keep::FirstPlay);
        }
        // `memo` would keep the count of every position, and stages keep only those still in reach.
        let has_long_counts = properties.stages != Stages::Unknown && request.count == Some(&Counting::Exact);
        let reply = match method {
            Method::Powers => powers::search(words, &request, budget),
            Method::Ranges => evaluator::search_by_ranges(words, &request, &mut self.technique, budget),
            Method::Tree => tree::search(words, &request, budget),
            Method::Dominance => table::by_runs(words, &request, &mut self.technique, budget),
            Method::Table => table::by_cells(words, None, &request, &mut self.technique, budget),
            Method::Stages => match evaluator::search(words, &request, budget)? {
                Some(reply) => Ok(reply),
                None if request.is_insisted()
                    || !replaces_a_star
                        && !step.needs_loop
                        && (has_long_counts || suits_hashed_stages(&properties, budget.tuning())) =>
                {
                    self.general.attempt(step, pause_at)
                }
                None => Ok(Reply::unfit("the positions have no order that pays for a compiled loop")),
            },
            Method::Pruning => pruning::search(words, &request, &mut self.unproved, budget),
            Method::Memo => memo::search(words, &request, budget),
            Method::BothEnds => self.deep.both_ends(space, budget),
            Method::IdaStar => self.deep.ida_star(space, step.most_visits, budget),
            Method::Patterns => self.deep.patterns(step.most_visits, budget),
            Method::Retrograde | Method::AlphaBeta => Ok(Reply::unfit("it takes only games of two players")),
            Method::AStar | Method::Bfs | Method::Dijkstra | Method::Topological | Method::BellmanFord => {
                self.general.attempt(step, pause_at)
            }
        }?;
        if let Reply::Answer(Some(found)) = &reply
            && (replaces_a_star || self.deep.has_set_estimate_aside())
        {
            test_estimate(words, found, budget)?;
        }
        Ok(reply)
    }

    fn drop_paused(&mut self) {
        self.general.drop_paused();
    }

    fn technique(&self) -> Option<&'static str> {
        self.technique
    }
}

/// The best plays, and how the search went unless the method that was insisted on is refused.
pub fn search_compiled<S: CompiledSpace>(
    choice: Choice,
    space: &S,
    request: Request,
    budget: &Budget,
) -> (Searched<i64>, Option<Report>) {
    let search = |request: Request| planned(choice, space, request, budget);
    match space.words().symmetry() {
        Some(symmetry) => {
            let (searched, report) = search(unordered::request_for(request));
            (Lifter::new(symmetry, budget).found(searched, request), report)
        }
        None => with_way_to_error(request, search),
    }
}

/// The same for the plays that are also best in the scores at the places `later`, with the total of each.
///
/// `None` unless the space is sorted. So too after a gaining cycle or any other error, which the real plays must explain.
pub fn search_sorted<S: CompiledSpace>(
    choice: Choice,
    space: &S,
    later: Range<usize>,
    request: Request,
    budget: &Budget,
) -> Option<(Searched<Vec<i64>>, Option<Report>)> {
    let symmetry = space.words().symmetry().filter(|_| !later.is_empty())?;
    let later: Vec<_> = later.map(|score| symmetry.by_score(score)).collect();
    let (searched, report) = planned(choice, space, Keep::AllPlays.into(), budget);
    match Lifter::new(symmetry, budget).settled(searched, &later, request) {
        settled @ (Ok(_) | Err(Halt::Stopped(_))) => {
            budget.listener().took("ties settled in the sorted game");
            Some((settled, report))
        }
        Err(_) => None,
    }
}

fn planned<S: CompiledSpace>(
    choice: Choice,
    space: &S,
    request: Request,
    budget: &Budget,
) -> (Searched<i64>, Option<Report>) {
    let properties = space.properties();
    let general = General::new(space, request, budget);
    let deep = Deep::new(space.words(), request.keep_for_count());
    let question = Question { choice, keep: request.keep, is_bottleneck: false };
    // A game that maximises is meant to gain, so there the line is nothing to act on.
    budget.note_gain(if properties.aim == Aim::Least { properties.gaining_line } else { None });
    let executor =
        &mut Compiled { general, deep, space, technique: None, unproved: Unproved::default(), budget };
    let (searched, report) = planner::run(properties, question, executor, budget);
    budget.note_gain(None);
    (searched, report.map(|report| Report { unproved: std::mem::take(&mut executor.unproved), ..report }))
}

/// The search for the value of a bottleneck that begins at `start`.
struct Bottleneck<'a, S> {
    space: &'a S,
    start: i64,
    budget: &'a Budget<'a>,
}

impl<S: CompiledSpace> Executor<i64> for Bottleneck<'_, S> {
    fn attempt(&mut self, step: &PlanStep, _: Work) -> Result<Reply<i64>, Halt> {
        let Bottleneck { space, start, budget } = *self;
        if step.job == Job::Search(Method::Table) {
            let request = Request { most_foreseen: step.most_foreseen, ..Keep::Score.into() };
            return table::by_cells(space.words(), Some(start), &request, &mut None, budget);
        }
        let value = bottleneck::best_value(space, start, budget)?;
        Ok(Reply::Answer(value.map(|best| Found { best, graph: None, count: None })))
    }
}

/// The value of a bottleneck that begins at `start`, and how the search went.
pub fn bottleneck_value<S: CompiledSpace>(
    choice: Choice,
    space: &S,
    start: i64,
    budget: &Budget,
) -> (Searched<i64>, Option<Report>) {
    let question = Question { choice, keep: Keep::Score, is_bottleneck: true };
    let executor = &mut Bottleneck { space, start, budget };
    let (searched, report) = planner::run(space.properties(), question, executor, budget);
    match space.words().symmetry() {
        Some(symmetry) => (Lifter::new(symmetry, budget).checked(searched), report),
        None => (searched, report),
    }
}

/// See [`Deep::doubts_estimate`]. Grounding gets so much `work`.
pub fn doubts_estimate(words: &dyn WordSpace, work: Work, budget: &Budget) -> Result<bool, Halt> {
    let mut deep = Deep::new(words, Keep::Score);
    deep.ground(work, budget)?;
    Ok(deep.doubts_estimate())
}
