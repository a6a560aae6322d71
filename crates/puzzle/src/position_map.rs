//! Every position of a case with its moves, and a best move from each.

use std::collections::VecDeque;

use bestplay_base::budget::{Budget, Limit};
use bestplay_base::exploration::Goals;
use bestplay_base::plays::Score;
use bestplay_base::work::Work;
use bestplay_text::Diagnostic;
use hashbrown::HashMap;

use super::{Case, Failure, Leg, MovePoints, Position, Want};

/// Positions are numbered breadth first, from 0 for the start.
pub struct PositionMap {
    pub best: Option<Score>,
    /// The first move into each position but the start.
    pub arrivals: Vec<Leg>,
    pub moves: Vec<Vec<MappedMove>>,
    pub is_over: Vec<bool>,
    /// For each position that is not over but can be won, the place of a best move among its moves.
    pub hints: Vec<Option<usize>>,
    /// For the same positions, the best score from there on.
    pub values: Vec<Option<Score>>,
}

pub struct MappedMove {
    pub label: String,
    pub points: MovePoints,
    pub to: usize,
}

impl PositionMap {
    /// Past `most` positions it stops with [`Limit::Positions`].
    pub fn new(case: &dyn Case, most: usize, budget: &Budget) -> Result<PositionMap, Failure> {
        // Compiled code finds out far sooner that they are too many.
        let (explored, left_out) =
            case.explore(Goals::Stop, &budget.for_work(Work::UNLIMITED).with_most_positions(most as u64))?;
        if explored.positions() > most || left_out.is_some() {
            return Err(budget.stop(Limit::Positions).into());
        }
        let best = case.solve(&case.start(), &Want::SCORE, budget)?.map(|solved| solved.best);
        let mut map = PositionMap {
            best,
            arrivals: Vec::new(),
            moves: Vec::new(),
            is_over: Vec::new(),
            hints: Vec::new(),
            values: Vec::new(),
        };
        let mut numbers = HashMap::<Position, usize>::from([(case.start(), 0)]);
        while map.moves.len() < numbers.len() {
            budget.check()?;
            let from =
                map.moves.len().checked_sub(1).map_or_else(|| case.start(), |at| map.arrivals[at].to.clone());
            let is_over = case.is_over(&from, budget)?;
            let mut moves = Vec::new();
            for step in if is_over { Vec::new() } else { case.moves(&from, budget)? } {
                let fresh = numbers.len();
                let to = *numbers.entry(step.to.clone()).or_insert(fresh);
                if to == fresh {
                    map.arrivals.push(Leg { from: from.clone(), number: step.number, to: step.to });
                }
                moves.push(MappedMove { label: step.label, points: step.points, to });
            }
            if numbers.len() > most {
                return Err(budget.stop(Limit::Positions).into());
            }
            map.moves.push(moves);
            map.is_over.push(is_over);
        }
        map.find_hints(case, budget)?;
        Ok(map)
    }

    /// The Bellman-Ford algorithm, backwards from the ends. Of equal scores the fewer moves win, so that hints
    /// never lead round a cycle.
    fn find_hints(&mut self, case: &dyn Case, budget: &Budget) -> Result<(), Failure> {
        let scoring = case.scoring();
        let positions = self.moves.len();
        let mut sources = vec![Vec::new(); positions];
        for (from, moves) in self.moves.iter().enumerate() {
            for (place, made) in moves.iter().enumerate() {
                sources[made.to].push((from, place));
            }
        }
        self.hints = vec![None; positions];
        // The best score from each position on, and the moves that it takes.
        let mut onward: Vec<Option<(Score, usize)>> = vec![None; positions];
        let mut is_waiting = self.is_over.clone();
        let mut waiting: VecDeque<usize> = (0..positions).rev().filter(|&at| self.is_over[at]).collect();
        while let Some(to) = waiting.pop_front() {
            budget.check()?;
            is_waiting[to] = false;
            for &(from, place) in &sources[to] {
                let own = scoring.after(&scoring.start(), self.moves[from][place].points);
                let (score, length) = match &onward[to] {
                    Some((rest, length)) => (scoring.joined(&own, rest), length + 1),
                    None => (own, 1),
                };
                let is_better = |(known, moves): &(Score, usize)| {
                    scoring.prefers(&score, known) || score == *known && length < *moves
                };
                if !onward[from].as_ref().is_none_or(is_better) {
                    continue;
                }
                if length > positions {
                    let message = "from some position no play is best, so there is no hint to give";
                    return Err(Diagnostic::new(message).note("a cycle improves a later score").into());
                }
                onward[from] = Some((score, length));
                self.hints[from] = Some(place);
                if !std::mem::replace(&mut is_waiting[from], true) {
                    waiting.push_back(from);
                }
            }
        }
        self.values = onward.into_iter().map(|onward| Some(onward?.0)).collect();
        match (&self.values[0], &self.best) {
            (Some(found), Some(best)) if found != best => Err(super::beaten(case, best, found)),
            (Some(_), None) => Err(case
                .promise()
                .map_or(Diagnostic::new("a defect in bestplay: a play was missed"), |it| it.broken)
                .into()),
            _ => Ok(()),
        }
    }
}
