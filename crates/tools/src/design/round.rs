//! One round: a level is made, and measured.

use std::sync::Arc;

use bestplay_base::budget::{Budget, Limit, Stopped};
use bestplay_base::random::Random;
use bestplay_base::work::Work;
use bestplay_puzzle::{Case, Failure};

use super::workshop::{Level, Workshop};

/// The size of one search. A level that needs more is passed over.
const MOST_POSITIONS: u64 = 300_000;
/// A change may make a level so many times as costly, or take this much work. Large ones are slow, and seldom hard.
const GROWTH: u64 = 5;
const FEW_POSITIONS: u64 = 3000;

pub(super) struct Job {
    pub(super) round: u64,
    /// Which climb it belongs to.
    pub(super) climb: u64,
    pub(super) task: Task,
    /// If its best score is less than this, look for a harder start within it.
    pub(super) wanted: Option<i64>,
}

pub(super) enum Task {
    /// After this many rounds that found nothing to climb from.
    Begin(u64),
    Change(Level),
    /// Measure a level whose start was moved.
    Confirm(Level),
}

#[derive(Default)]
pub(super) struct RoundResult {
    pub(super) level: Option<Level>,
    /// The same from its hardest position. That it can be written as an input is still a guess.
    pub(super) moved: Option<Level>,
}

pub(super) fn run(workshop: &Workshop, job: &Job, budget: &Budget) -> Result<RoundResult, Failure> {
    let random = &mut Random::nth(workshop.brief.seed, job.round);
    let budget = &budget.for_work(Work::UNLIMITED);
    let mut size = MOST_POSITIONS;
    let mut rival = None;
    let values = match &job.task {
        Task::Begin(failures) => {
            let is_sketch = job.round == 0 && workshop.brief.sketch.is_some();
            if !is_sketch {
                size = size.min(FEW_POSITIONS << (failures / 8).min(16));
            }
            workshop.fresh(is_sketch, random, budget)?
        }
        Task::Change(parent) => {
            size = parent.positions.saturating_mul(GROWTH).clamp(FEW_POSITIONS, MOST_POSITIONS);
            rival = parent.depth.filter(|&depth| depth as i64 == parent.best);
            workshop.changed(&parent.values, random, budget)?
        }
        Task::Confirm(level) => workshop.context(budget).valid(&level.values)?,
    };
    let Some(values) = values.map(Arc::new) else { return Ok(RoundResult::default()) };
    let case = workshop.case(&values, budget)?;
    let measure = || workshop.measure(&values, &*case, &case.start(), &budget.for_work(work_for(size)));
    let wanted = match job.wanted {
        Some(wanted) if case.as_input(&case.start(), budget)?.is_some() => wanted,
        _ => return Ok(RoundResult { level: measure()?, moved: None }),
    };

    // Where the score has been the moves from the hardest position, exploring alone can rule a level out.
    let mut level = None;
    if rival.is_none() {
        level = measure()?;
        if level.as_ref().is_none_or(|level| level.best >= wanted) {
            return Ok(RoundResult { level, moved: None });
        }
    }
    let explored = unless_failed(case.explore_hopefully(&budget.for_work(work_for(size))))?;
    let positions = explored.as_ref().map_or(0, |explored| explored.positions() as u64);
    let hardest = explored.and_then(|explored| explored.hardest);
    let Some((depth, route)) = hardest.filter(|&(depth, _)| depth + 2 + depth / 10 >= rival.unwrap_or(0))
    else {
        return Ok(RoundResult { level, moved: None });
    };
    let moved = unless_failed(moved(workshop, &*case, &route, budget))?.flatten();
    if rival.is_some() && moved.as_ref().is_none_or(|moved| moved.best > wanted) {
        level = measure()?;
    }
    let explored = |level: Level| Level { positions, depth: Some(depth), ..level };
    Ok(RoundResult { level: level.map(explored), moved: moved.map(explored) })
}

/// The level from where `route` leads. The case's code serves for it, so it costs far less than another round.
fn moved(
    workshop: &Workshop,
    case: &dyn Case,
    route: &[u32],
    budget: &Budget,
) -> Result<Option<Level>, Failure> {
    if route.is_empty() {
        return Ok(None);
    }
    let start = case.after(route, budget)?;
    let Some(values) = case.as_input(&start, budget)? else { return Ok(None) };
    workshop.measure(&Arc::new(values), case, &start, &budget.for_work(work_for(MOST_POSITIONS)))
}

/// A level may be too large to explore, and the rules need not hold past a goal.
fn unless_failed<T>(result: Result<T, Failure>) -> Result<Option<T>, Failure> {
    match result {
        Err(
            Failure::Refused(_) | Failure::Stopped(Stopped { limit: Limit::Positions | Limit::Cap, .. }, _),
        ) => Ok(None),
        result => result.map(Some),
    }
}

/// What a search of so many positions is reckoned to take, with their moves and the interpreter's warm-up.
fn work_for(positions: u64) -> Work {
    Work(150) * positions + Work::millis(1)
}
