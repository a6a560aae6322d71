//! Searches any [`Space`]: runs the methods that the planner asks for.

use bestplay_base::aim::Aim;
use bestplay_base::budget::Budget;
use bestplay_base::exploration::Goals;
use bestplay_base::listener::Report;
use bestplay_base::plays::Graph;
use bestplay_base::work::Work;

use crate::methods::bellman_ford::Listed;
use crate::methods::best_first::Frontier;
use crate::methods::both_ends::{self, Backward};
use crate::methods::breadth_first::BreadthFirst;
use crate::methods::{Keep, Method, Reply, Request, Searched, dynamic_programming, ida_star};
use crate::planner;
use crate::planner::{Choice, Executor, Job, PlanStep, Question};
use crate::space::{Halt, Space};
use crate::state_graph::StateGraph;

pub struct General<'a, S: Space> {
    space: &'a S,
    pub request: Request<'a>,
    budget: &'a Budget<'a>,
    left_over: Option<LeftOver<'a, S>>,
}

/// What a method has left for the next attempt to go on from.
enum LeftOver<'a, S: Space> {
    BreadthFirst(Box<BreadthFirst<'a, S>>),
    BestFirst(Box<Frontier<'a, S>>),
    Listed(Box<Listed<S::Points>>),
}

impl<'a, S: Space> General<'a, S> {
    pub fn new(space: &'a S, request: Request<'a>, budget: &'a Budget<'a>) -> Self {
        General { space, request, budget, left_over: None }
    }
}

impl<S: Space> Executor<S::Points> for General<'_, S> {
    fn attempt(&mut self, step: &PlanStep, pause_at: Work) -> Result<Reply<S::Points>, Halt> {
        let General { space, request, budget, .. } = *self;
        let keep = request.keep_for_count();
        match step.job {
            Job::Search(Method::Bfs) => {
                let mut search = match self.left_over.take() {
                    Some(LeftOver::BreadthFirst(search)) => search,
                    _ => Box::new(BreadthFirst::new(space, keep, budget)?),
                };
                let Some(end) = search.run(pause_at)? else {
                    self.left_over = Some(LeftOver::BreadthFirst(search));
                    return Ok(Reply::Paused);
                };
                search.reply(end)
            }
            Job::Search(method @ (Method::AStar | Method::Dijkstra)) => {
                let mut search = match self.left_over.take() {
                    Some(LeftOver::BestFirst(search)) => search,
                    _ => Box::new(Frontier::new(space, keep, method == Method::AStar, budget)?),
                };
                if !search.run(pause_at)? {
                    self.left_over = Some(LeftOver::BestFirst(search));
                    return Ok(Reply::Paused);
                }
                search.found().map(Reply::Answer)
            }
            Job::Search(method @ (Method::Topological | Method::BellmanFord)) => {
                let listed = match self.left_over.take() {
                    Some(LeftOver::Listed(listed)) => listed,
                    _ => Box::new(Listed::new(StateGraph::new(space, Goals::Stop, budget)?, budget)?),
                };
                budget.note_total(listed.states.len());
                if method == Method::Topological && listed.has_cycle() {
                    self.left_over = Some(LeftOver::Listed(listed));
                    return Ok(Reply::unfit("the game has a cycle"));
                }
                listed.solve(space.properties().aim, keep, budget).map(Reply::Answer)
            }
            Job::Search(Method::Stages) => {
                let request = Request { most_foreseen: step.most_foreseen, ..request };
                dynamic_programming::search(space, &request, budget)
            }
            Job::Ground
            | Job::Search(
                Method::Powers
                | Method::Ranges
                | Method::Tree
                | Method::Dominance
                | Method::Table
                | Method::Pruning
                | Method::Memo
                | Method::BothEnds
                | Method::IdaStar
                | Method::Patterns
                | Method::Retrograde
                | Method::AlphaBeta,
            ) => Ok(Reply::unfit("it takes only rules files")),
        }
    }

    fn drop_paused(&mut self) {
        self.left_over = None;
    }
}

/// Searches by the method that suits the space.
pub fn search<S: Space>(space: &S, keep: Keep, budget: &Budget) -> Searched<S::Points> {
    search_by(Choice::Automatic, space, keep.into(), budget).0
}

/// Also returns how the search went, unless the method that was insisted on is refused.
pub fn search_by<S: Space>(
    choice: Choice,
    space: &S,
    request: Request,
    budget: &Budget,
) -> (Searched<S::Points>, Option<Report>) {
    with_way_to_error(request, |request| {
        let question = Question { choice, keep: request.keep, is_bottleneck: false };
        planner::run(space.properties(), question, &mut General::new(space, request, budget), budget)
    })
}

/// A search for the score alone forgets how it came to an error in the rules, so it is then made again for a play.
pub fn with_way_to_error<P>(
    request: Request,
    search: impl Fn(Request) -> (Searched<P>, Option<Report>),
) -> (Searched<P>, Option<Report>) {
    match search(request) {
        (Err(Halt::Fault(_)), _) if request.keep == Keep::Score => {
            search(Request { keep: Keep::FirstPlay, ..request })
        }
        outcome => outcome,
    }
}

/// All best plays, by IDA*. Where that cannot be used, this is [`search`].
pub fn search_by_ida_star<S: Space>(space: &S, budget: &Budget) -> Searched<S::Points> {
    if !space.properties().may_improve
        && let Reply::Answer(found) = ida_star::search(space, Keep::AllPlays, None, budget)?
    {
        return Ok(found);
    }
    search(space, Keep::AllPlays, budget)
}

/// The same from both ends. `None` if `backward` is seen not to fit the moves.
pub fn search_from_both_ends<S: Space>(
    space: &S,
    backward: &impl Backward<S::Keys>,
    budget: &Budget,
) -> Option<Searched<S::Points>> {
    if !space.properties().may_improve {
        match both_ends::search(space, backward, Keep::AllPlays, budget) {
            Ok(Reply::Answer(found)) => return Some(Ok(found)),
            Ok(Reply::Unfit(obstacle)) if obstacle.what != both_ends::TOO_FAR => return None,
            Ok(_) => {}
            Err(halt) => return Some(Err(halt)),
        }
    }
    Some(search(space, Keep::AllPlays, budget))
}

/// The best of `plays` by another score, of which `points` has the points of each edge.
pub fn best_among(plays: Graph, points: Vec<i64>, aim: Aim, keep: Keep, budget: &Budget) -> Searched<i64> {
    let states = StateGraph::of_plays(&plays, &points, budget)?;
    drop((plays, points));
    Listed::new(states, budget)?.solve(aim, keep, budget)
}
