//! A play that someone is making.

use bestplay_base::budget::Budget;
use bestplay_base::plays::Score;

use super::parse_moves::Readings;
use super::review::solve_on;
use super::{Case, Failure, Position, Step, Story, Want};

pub struct Session<'a> {
    pub case: &'a dyn Case,
    pub steps: Vec<Step>,
    /// Before the steps, and after each.
    scores: Vec<Score>,
}

impl<'a> Session<'a> {
    pub fn new(case: &'a dyn Case) -> Self {
        Session { case, steps: Vec::new(), scores: vec![case.scoring().start()] }
    }

    fn position(&self) -> Position {
        self.case.end_of(&self.steps)
    }

    pub fn score(&self) -> &Score {
        &self.scores[self.steps.len()]
    }

    pub fn is_over(&self, budget: &Budget) -> Result<bool, Failure> {
        self.case.is_over(&self.position(), budget)
    }

    pub fn legal(&self, budget: &Budget) -> Result<Vec<Step>, Failure> {
        if self.is_over(budget)? { Ok(Vec::new()) } else { self.case.moves(&self.position(), budget) }
    }

    pub fn make(&mut self, step: Step) {
        self.scores.push(self.case.scoring().after(self.score(), step.points));
        self.steps.push(step);
    }

    /// Makes the moves that a text names. If one is not legal it makes none, and says why.
    pub fn make_named(&mut self, moves: &str, budget: &Budget) -> Result<Option<String>, Failure> {
        let readings = Readings::new(self.case, self.position(), moves, budget)?;
        let scoring = self.case.scoring();
        let mut chosen = 0;
        for index in readings.furthest() {
            let [this, known] = [index, chosen].map(|index| &readings.all[index]);
            if this.at > known.at || scoring.prefers(&this.score, &known.score) && this.length <= known.length
            {
                chosen = index;
            }
        }
        let refusal = readings.refusal(chosen, self.steps.len(), budget)?;
        if refusal.is_none() {
            readings.steps(chosen).into_iter().for_each(|step| self.make(step));
        }
        Ok(refusal)
    }

    /// Takes back all moves but the first `kept`.
    pub fn go_back_to(&mut self, kept: usize) {
        self.steps.truncate(kept);
        self.scores.truncate(kept + 1);
    }

    /// The best score that can still be had and the next move to it, or `None` if the game cannot be won.
    pub fn advice(&self, budget: &Budget) -> Result<Option<(Score, Option<Step>)>, Failure> {
        let here = self.position();
        let Some(solved) = solve_on(self.case, &here, self.score(), &Want::PLAY, budget)? else {
            return Ok(None);
        };
        let number = solved.route.and_then(|route| route.moves.first().copied());
        Ok(Some((solved.best, number.map(|number| self.case.step(&here, number, budget)).transpose()?)))
    }

    /// The story of the last move, or with none made of the move with the number `first`.
    pub fn story(&self, first: Option<u32>, budget: &Budget) -> Result<Story, Failure> {
        let before = self.steps.len().saturating_sub(1);
        let number = self.steps.last().map(|step| step.number).or(first);
        let from = self.case.end_of(&self.steps[..before]);
        Story::of_move(self.case, from, self.scores[before].clone(), before, number, budget)
    }
}
