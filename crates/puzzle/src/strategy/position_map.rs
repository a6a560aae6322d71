//! The value of every position of a case, from a list of all its moves.

use std::collections::VecDeque;

use bestplay_base::budget::{Budget, Limit};
use bestplay_base::exploration::Goals;
use bestplay_base::plays::Score;
use bestplay_base::work::Work;
use bestplay_text::Diagnostic;
use hashbrown::HashMap;

use crate::{Case, Failure, MovePoints, Position, Want, beaten};

/// Positions are numbered breadth first, from 0 for the start.
struct PositionMap {
    positions: Vec<Position>,
    is_over: Vec<bool>,
    /// For each position, where the moves into it come from, with their points.
    sources: Vec<Vec<(usize, MovePoints)>>,
}

/// Of those that have a play. An endless game stops with [`Limit::Positions`].
pub(super) fn all_values(case: &dyn Case, budget: &Budget) -> Result<HashMap<Position, Score>, Failure> {
    // Compiled code finds out far sooner that they are too many.
    let (_, left_out) =
        case.explore(Goals::Stop, &budget.for_work(Work::UNLIMITED).with_most_positions(u32::MAX.into()))?;
    if left_out.is_some() {
        return Err(budget.stop(Limit::Positions).into());
    }
    let best = case.solve(&case.start(), &Want::SCORE, budget)?.map(|solved| solved.best);
    let map = PositionMap::new(case, budget)?;
    let values = map.values(case, budget)?;
    match (&values[0], &best) {
        (Some(found), Some(best)) if found != best => Err(beaten(case, best, found)),
        (Some(_), None) => Err(case
            .promise()
            .map_or(Diagnostic::new("a defect in bestplay: a play was missed"), |it| it.broken)
            .into()),
        _ => Ok(map
            .positions
            .into_iter()
            .zip(values)
            .filter_map(|(position, value)| Some((position, value?)))
            .collect()),
    }
}

impl PositionMap {
    fn new(case: &dyn Case, budget: &Budget) -> Result<PositionMap, Failure> {
        let mut map =
            PositionMap { positions: vec![case.start()], is_over: Vec::new(), sources: vec![Vec::new()] };
        let mut numbers = HashMap::<Position, usize>::from([(case.start(), 0)]);
        while let Some(from) = map.positions.get(map.is_over.len()) {
            budget.check()?;
            let is_over = case.is_over(from, budget)?;
            for step in if is_over { Vec::new() } else { case.moves(from, budget)? } {
                let to = *numbers.entry(step.to).or_insert_with_key(|position| {
                    map.positions.push(position.clone());
                    map.sources.push(Vec::new());
                    map.sources.len() - 1
                });
                map.sources[to].push((map.is_over.len(), step.points));
            }
            map.is_over.push(is_over);
        }
        Ok(map)
    }

    /// The Bellman-Ford algorithm, backwards from the ends.
    fn values(&self, case: &dyn Case, budget: &Budget) -> Result<Vec<Option<Score>>, Failure> {
        let scoring = case.scoring();
        let positions = self.positions.len();
        // At an end nothing is left but a bottleneck, which any move into it tells.
        let at_end = |at: usize| match self.sources[at].first() {
            Some(&(_, points)) => scoring.rest(&scoring.after(&scoring.start(), points), points),
            None => scoring.start(),
        };
        // The best score from each position on, and the moves that it takes.
        let mut onward: Vec<_> = (0..positions).map(|at| self.is_over[at].then(|| (at_end(at), 0))).collect();
        let mut is_waiting = self.is_over.clone();
        let mut waiting: VecDeque<usize> = (0..positions).rev().filter(|&at| self.is_over[at]).collect();
        while let Some(to) = waiting.pop_front() {
            budget.check()?;
            is_waiting[to] = false;
            let Some((rest, length)) = onward[to].clone() else { continue };
            for &(from, points) in &self.sources[to] {
                let score = scoring.joined(&scoring.after(&scoring.start(), points), &rest);
                if onward[from].as_ref().is_some_and(|(known, _)| !scoring.prefers(&score, known)) {
                    continue;
                }
                if length >= positions {
                    let message = "from some position no play is best, so there is no hint to give";
                    return Err(Diagnostic::new(message).note("a cycle improves a later score").into());
                }
                onward[from] = Some((score, length + 1));
                if !std::mem::replace(&mut is_waiting[from], true) {
                    waiting.push_back(from);
                }
            }
        }
        Ok(onward.into_iter().map(|onward| Some(onward?.0)).collect())
    }
}
