//! Breadth-first search by a [`Team`] of workers, on one machine or several. Each holds the positions whose hash is its
//! own, as in Stern and Dill, "Parallelizing the Murφ verifier" (CAV 1997). Here they also keep in step, layer by layer.
//!
//! All workers run the same code, and branch only on what all of them have been told. So they go through the same
//! rounds, and each ends with the whole answer.

mod backward;
mod local;
mod post;
mod sent;
mod share;
mod team;
mod threads;
mod trace;
mod worker;

use std::sync::OnceLock;

use backward::{Finishing, Inverse};
pub use local::explore_compiled;
pub use team::{Batch, Exchange, Team, Work};
pub use threads::Threads;
use trace::Targets;
use worker::{Next, Worker};

use crate::word_space::WordSpace;
use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::exploration::{Exploration, Goals};
use bestplay_base::listener::Obstacle;
use bestplay_base::plays::Graph;
use bestplay_engine::methods::{Found, Keep, Request};
use bestplay_engine::space::Halt;
use bestplay_engine::stores::{Packing, Words};

/// A game, and those who search it.
#[derive(Clone, Copy)]
pub struct Distributed<'a> {
    pub space: &'a dyn WordSpace,
    pub team: &'a dyn Team,
    pub budget: &'a Budget<'a>,
}

/// The best plays, or why the moves do not all cost the same.
pub type Solved = Result<Option<Found<i64>>, Obstacle>;

/// What every worker does, whatever its keys are.
trait Job: Sync {
    type Output: Send + Sync;

    /// All workers return the same, unless one is stopped.
    fn run<K: Packing>(&self, worker: &mut Worker<K>) -> Result<Self::Output, Halt>;
}

struct Exploring(Inverse);

struct Solving<'a>(Request<'a>);

impl Distributed<'_> {
    pub fn explore(self, goals: Goals) -> Result<Exploration, Halt> {
        self.run(&Exploring(Inverse::new()), goals)
    }

    /// The graph holds only the first play.
    pub fn solve(self, request: Request) -> Result<Solved, Halt> {
        let properties = self.space.properties();
        if properties.may_improve {
            return Ok(Err(bestplay_engine::methods::gain_obstacle(&properties)));
        }
        self.budget.note_aim(properties.aim);
        self.run(&Solving(request), Goals::Stop)
    }

    fn run<J: Job>(self, job: &J, goals: Goals) -> Result<J::Output, Halt> {
        let outcome = OnceLock::new();
        let work = |exchange: &mut dyn Exchange| {
            let (found, positions) = match self.space.start_words().len() {
                1 => self.work::<Vec<u64>, J>(job, goals, exchange),
                2 => self.work::<Vec<[u64; 2]>, J>(job, goals, exchange),
                _ => self.work::<Words, J>(job, goals, exchange),
            }?;
            outcome.get_or_init(|| found);
            Ok(positions)
        };
        self.team.run(&work, self.budget)?;
        outcome.into_inner().unwrap_or(Err(Halt::Defect("no worker of the team has an answer")))
    }

    /// Also returns the positions that this worker has held.
    fn work<K: Packing, J: Job>(
        self,
        job: &J,
        goals: Goals,
        exchange: &mut dyn Exchange,
    ) -> Result<(Result<J::Output, Halt>, usize), Stopped> {
        let mut worker = Worker::<K>::new(self.space, goals, exchange, self.budget)?;
        match job.run(&mut worker) {
            Err(Halt::Stopped(stopped)) => Err(stopped),
            found => Ok((found, worker.share.len())),
        }
    }
}

impl Job for Exploring {
    type Output = Exploration;

    fn run<K: Packing>(&self, worker: &mut Worker<K>) -> Result<Exploration, Halt> {
        let budget = worker.budget;
        let mut by_distance = Vec::new();
        let mut all = 0;
        loop {
            let census = worker.census()?;
            if census.positions == 0 {
                break;
            }
            all += census.positions;
            budget.note(all as usize, None);
            budget.allow_positions(all as usize)?;
            budget.push(&mut by_distance, census.positions as usize)?;
            if census.has_fault || worker.expand(Next::Layer)?.has_fault {
                return Err(fault(worker, by_distance.len() - 1)?);
            }
        }
        let Finishing { positions, hardest } = worker.finishing(all, &self.0)?;
        let dead_ends = (all - positions) as usize;
        let Some((moves, mut positions)) = hardest else {
            return Ok(Exploration { by_distance, dead_ends, hardest: None });
        };
        // Of the hardest, the search that stores every move takes the first that it met.
        let nearest = positions.iter().min().map(|&at| worker.share.depth_of(at));
        let depth = worker.post.least(nearest, by_distance.len())?;
        positions.retain(|&at| worker.share.depth_of(at) == depth);
        let route = route_to(worker, depth, positions)?;
        Ok(Exploration { by_distance, dead_ends, hardest: Some((moves, route)) })
    }
}

impl Job for Solving<'_> {
    type Output = Solved;

    fn run<K: Packing>(&self, worker: &mut Worker<K>) -> Result<Solved, Halt> {
        let Solving(request) = *self;
        let properties = worker.space.properties();
        let budget = worker.budget;
        let mut cost = None;
        let mut score = 0i64;
        let mut all = 0;
        let mut has_finished = false;
        loop {
            let depth = worker.share.depth();
            let census = worker.census()?;
            all += census.positions;
            budget.note(all as usize, Some(score.unsigned_abs().into()));
            if census.has_fault {
                return Err(fault(worker, depth)?);
            }
            let is_last = has_finished || census.has_goal;
            if is_last && properties.equal_costs {
                break;
            }
            let moves = worker.expand(if is_last { Next::Nothing } else { Next::Layer })?;
            if let Some((least, most)) = moves.points {
                if least == 0 || most == 0 {
                    return Ok(Err(Obstacle::new("a move is free")));
                }
                // From the last layer, only a free move could still tie.
                if !is_last && (least != most || *cost.get_or_insert(least) != least) {
                    return Ok(Err(Obstacle::new("two moves differ in cost")));
                }
            }
            if moves.has_fault {
                return Err(fault(worker, depth)?);
            }
            if is_last {
                break;
            }
            has_finished = moves.may_finish;
            if !has_finished && !moves.has_new_position {
                return Ok(Ok(None));
            }
            score = cost.and_then(|cost| score.checked_add(cost)).ok_or(Halt::Overflow)?;
        }
        let mut found = Found { best: score, graph: None, count: None };
        if request.keep_for_count() == Keep::Score {
            return Ok(Ok(Some(found)));
        }
        let positions = std::mem::take(&mut worker.goals);
        let targets = Targets { depth: worker.share.depth(), positions, has_finishes: true };
        let trace = worker.trace(targets, request.count)?;
        if request.keep != Keep::Score {
            found.graph = Some(Graph::of_play(&worker.first_route(&trace)?, budget)?);
        }
        Ok(Ok(Some(Found { count: trace.ways, ..found })))
    }
}

/// The first position at this depth where the rules fail.
fn fault<K: Packing>(worker: &mut Worker<K>, depth: usize) -> Result<Halt, Stopped> {
    let positions = worker.faults(depth)?;
    route_to(worker, depth, positions).map(Halt::Fault)
}

/// The first of the shortest ways to any worker's `positions`.
fn route_to<K: Packing>(
    worker: &mut Worker<K>,
    depth: usize,
    positions: Vec<u32>,
) -> Result<Vec<u32>, Stopped> {
    let trace = worker.trace(Targets { depth, positions, has_finishes: false }, None)?;
    worker.first_route(&trace)
}
