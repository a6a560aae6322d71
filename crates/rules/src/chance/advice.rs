//! Values and best moves at any position of a game with chance.

use bestplay_base::aim::Aim;
use bestplay_base::budget::Budget;
use bestplay_chance::{Precision, Solver, Trouble, Worth};
use bestplay_language::interpreter::Interval;
use bestplay_language::program::Notation;
use bestplay_puzzle::{self as puzzle, Adviser, Choice, Failure, Position};
use dashu_ratio::RBig;

use super::{Evaluation, score};
use crate::case::{RulesCase, state};

const PLACES_OF_A_LOSS: usize = 6;

pub(crate) struct ChanceAdviser<'a> {
    evaluation: Evaluation<'a>,
    /// By rising precision. Each keeps what it has solved, and one that cannot bound some value is dropped.
    solvers: Vec<Box<dyn Solver + 'a>>,
}

impl<'a> ChanceAdviser<'a> {
    pub(crate) fn new(case: &'a RulesCase, budget: &'a Budget<'a>) -> Result<Self, Failure> {
        let evaluation = Evaluation::new(case, budget)?;
        let solvers = Precision::RISING.into_iter().map(|precision| evaluation.solver(precision)).collect();
        Ok(ChanceAdviser { evaluation, solvers })
    }

    /// Asks about a position with more and more digits, until `ask` has an answer.
    fn settled<T>(
        &mut self,
        at: &Position,
        ask: impl Fn(&mut Evaluation, &mut dyn Solver, u32) -> Result<Option<T>, Trouble>,
    ) -> Result<T, Failure> {
        let position = self.evaluation.model.position(&state(at))?;
        let mut place = 0;
        while let Some(solver) = self.solvers.get_mut(place) {
            match ask(&mut self.evaluation, &mut **solver, position) {
                Ok(Some(answer)) => return Ok(answer),
                Ok(None) => place += 1,
                Err(Trouble::Unsettled) => drop(self.solvers.remove(place)),
                Err(trouble) => return Err(self.evaluation.explain(trouble)),
            }
        }
        Err(self.evaluation.explain(Trouble::Unsettled))
    }
}

impl Adviser for ChanceAdviser<'_> {
    fn worth(&mut self, at: &Position) -> Result<puzzle::Worth, Failure> {
        self.settled(at, |this, solver, position| {
            let worth = solver.worth(&mut this.model, position)?;
            Ok(written(this, worth))
        })
    }

    fn worth_of_choices(&mut self, at: &Position) -> Result<Vec<puzzle::Worth>, Failure> {
        self.settled(at, |this, solver, position| {
            let worths = solver.worth_of_moves(&mut this.model, position)?;
            Ok(worths.into_iter().map(|worth| written(this, worth)).collect())
        })
    }

    fn best(&mut self, at: &Position, _: &[Choice]) -> Result<Vec<usize>, Failure> {
        self.settled(at, |this, solver, position| {
            Ok(best_of(&solver.worth_of_moves(&mut this.model, position)?, this.aim()))
        })
    }

    fn loss(&mut self, at: &Position, place: usize) -> Result<Option<String>, Failure> {
        self.settled(at, |this, solver, position| {
            let best = solver.worth(&mut this.model, position)?;
            let chosen = solver.worth_of_moves(&mut this.model, position)?.swap_remove(place);
            let (Worth::Between(low, high), Worth::Between(own_low, own_high)) = (best, chosen) else {
                return Ok(Some(None));
            };
            let loss = Interval { low: low - own_high, high: high - own_low }.abs();
            Ok(loss.written(Notation::Places(PLACES_OF_A_LOSS)).map(Some))
        })
    }

    fn fraction(&mut self, at: &Position) -> Result<Option<RBig>, Failure> {
        self.solvers.drain(..self.solvers.len().saturating_sub(1));
        self.settled(at, |this, solver, position| {
            Ok(Some(match solver.worth(&mut this.model, position)? {
                Worth::Between(exact, _) => Some(exact),
                Worth::NoPlay | Worth::Unbounded => None,
            }))
        })
    }
}

/// `None` if its bounds leave a digit in doubt.
fn written(evaluation: &Evaluation, worth: Worth) -> Option<puzzle::Worth> {
    match worth {
        Worth::NoPlay => Some(puzzle::Worth::NoPlay),
        Worth::Unbounded => Some(puzzle::Worth::Unbounded),
        Worth::Between(low, high) => {
            evaluation.written(Interval { low, high }).map(score).map(puzzle::Worth::Is)
        }
    }
}

/// The places of the best among the values of some moves. `None` if their bounds leave a doubt.
pub(super) fn best_of(worths: &[Worth], aim: Aim) -> Option<Vec<usize>> {
    // By move that has a value: the best and the worst that it can be.
    let mut all = Vec::new();
    let mut sure = None;
    for (place, worth) in worths.iter().enumerate() {
        if let Worth::Between(low, high) = worth {
            let (best, worst) = if aim == Aim::Least { (low, high) } else { (high, low) };
            aim.improve(&mut sure, worst);
            all.push((place, best, worst));
        }
    }
    all.retain(|&(_, best, _)| sure.is_some_and(|sure| !aim.prefers(sure, best)));
    let is_settled = all.len() < 2 || all.iter().all(|(_, best, worst)| best == worst);
    is_settled.then(|| all.into_iter().map(|(place, ..)| place).collect())
}
