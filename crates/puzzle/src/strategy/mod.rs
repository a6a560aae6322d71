//! What best play gets from each position, and by which moves. It is the same for every kind of game.

mod known_values;
mod position_map;

use std::collections::VecDeque;

use bestplay_base::budget::Budget;
use bestplay_base::count::Count;
use bestplay_base::plays::{Score, Verdict};
use bestplay_input::Value;
use bestplay_language::interpreter::ConstantCell;
use dashu_int::IBig;
use dashu_ratio::RBig;
use hashbrown::HashSet;
pub use known_values::KnownValues;

use super::{Case, Failure, Holds, MovePoints, Position, Scoring, Step};

/// A move, before any roll is made.
pub struct Choice {
    /// As in [`Step`].
    pub number: u32,
    pub label: String,
    pub stand_in: Option<String>,
    /// That of the `move` in the rules. It is empty in a built-in game.
    pub name: String,
    pub reads: Vec<ConstantCell>,
    pub branches: Vec<Branch>,
}

/// One outcome of a move, or of `start`.
pub struct Branch {
    pub chance: RBig,
    /// What came up, in words.
    pub rolls: Option<String>,
    pub points: MovePoints,
    /// What is left to play: nothing if the move has finished the game, and several positions if it has split.
    pub parts: Vec<Position>,
    /// Where it has left the pieces, if it has finished the game. That serves only for a picture.
    pub end: Option<Position>,
}

impl Branch {
    pub fn sure(points: MovePoints, to: Position) -> Branch {
        Branch { chance: RBig::ONE, rolls: None, points, parts: vec![to], end: None }
    }
}

impl From<Step> for Choice {
    fn from(Step { number, label, stand_in, points, to, .. }: Step) -> Choice {
        let branches = vec![Branch::sure(points, to)];
        Choice { number, label, stand_in, name: String::new(), reads: Vec::new(), branches }
    }
}

impl Choice {
    pub fn shown(&self) -> &str {
        self.stand_in.as_ref().unwrap_or(&self.label)
    }
}

/// A part of a position.
pub struct Variable {
    pub name: String,
    pub holds: Holds,
    pub value: Value,
    /// Of an array of two numbers, the name and the value of each.
    pub pair: Option<[(String, i64); 2]>,
}

impl Variable {
    pub fn number(name: &str, value: impl Into<Value>) -> Variable {
        Variable { name: name.to_owned(), holds: Holds::Number, value: value.into(), pair: None }
    }
}

/// What best play gets from a position on.
#[derive(Clone, PartialEq, Eq)]
pub enum Worth {
    NoPlay,
    Unbounded,
    Is(Score),
}

impl Worth {
    /// A number of plays, in place of a score.
    pub fn of_count(count: &Count) -> Worth {
        count.number().map_or(Worth::Unbounded, |count| Worth::Is(IBig::from(count.clone()).into()))
    }

    pub fn score(&self) -> Option<&Score> {
        if let Worth::Is(score) = self { Some(score) } else { None }
    }

    /// `6`, `win in 3` or `no play`.
    pub fn in_words(&self, scoring: &Scoring) -> String {
        match self {
            Worth::NoPlay => "no play".to_owned(),
            Worth::Unbounded => "unbounded".to_owned(),
            Worth::Is(score) => match score.verdict.as_deref() {
                Some(Verdict { grundy: Some(grundy), .. }) => {
                    format!("{}, Grundy number {grundy}", scoring.bare(score))
                }
                Some(Verdict { length: Some(length), .. }) => format!("{} in {length}", scoring.bare(score)),
                _ => scoring.bare(score),
            },
        }
    }
}

/// Which positions an [`Adviser`] will be asked about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    One,
    BestPlay,
    AnyPlay,
    /// Those of one game between two players, in which it does not matter how long a win takes.
    Match,
}

pub trait Adviser {
    fn worth(&mut self, at: &Position) -> Result<Worth, Failure>;

    /// The places of those among the `choices` at a position that keep its value.
    fn best(&mut self, at: &Position, choices: &[Choice]) -> Result<Vec<usize>, Failure>;

    /// With chance: by how much the choice in that `_place` makes the value worse. `None` if it leaves no value.
    fn loss(&mut self, _at: &Position, _place: usize) -> Result<Option<String>, Failure> {
        Ok(None)
    }

    /// With chance: the value of each choice.
    fn worth_of_choices(&mut self, _at: &Position) -> Result<Vec<Worth>, Failure> {
        Ok(Vec::new())
    }

    /// With chance: the value exactly.
    fn fraction(&mut self, _at: &Position) -> Result<Option<RBig>, Failure> {
        Ok(None)
    }
}

pub fn adviser<'a>(
    case: &'a dyn Case,
    reach: Reach,
    budget: &'a Budget<'a>,
) -> Result<Box<dyn Adviser + 'a>, Failure> {
    match case.own_adviser(reach, budget)? {
        Some(adviser) => Ok(adviser),
        None => Ok(Box::new(KnownValues::of_whole_game(case, reach, budget)?)),
    }
}

/// One line of a strategy.
pub struct Advice {
    pub at: Position,
    pub worth: Worth,
    /// The labels of the moves that keep the value.
    pub moves: Vec<String>,
}

/// The positions of a case, breadth first from the start.
pub struct Strategy<'a> {
    case: &'a dyn Case,
    adviser: Box<dyn Adviser + 'a>,
    reach: Reach,
    walk: Frontier,
    budget: &'a Budget<'a>,
}

impl<'a> Strategy<'a> {
    pub fn new(case: &'a dyn Case, reach: Reach, budget: &'a Budget<'a>) -> Result<Self, Failure> {
        let mut walk = Frontier::default();
        walk.add(case.openings(budget)?);
        Ok(Strategy { case, adviser: adviser(case, reach, budget)?, reach, walk, budget })
    }

    pub fn next_advice(&mut self) -> Result<Option<Advice>, Failure> {
        self.walk.waiting.pop_front().map(|at| self.advice(at)).transpose()
    }

    pub fn advice(&mut self, at: Position) -> Result<Advice, Failure> {
        self.budget.check()?;
        let worth = self.adviser.worth(&at)?;
        let choices = self.case.choices(&at, self.budget)?;
        let has_best = matches!(worth, Worth::Is(_)) && !choices.is_empty();
        let best = if has_best { self.adviser.best(&at, &choices)? } else { Vec::new() };
        let moves = best.iter().map(|&place| choices[place].label.clone()).collect();
        for (place, choice) in choices.into_iter().enumerate() {
            if self.reach == Reach::AnyPlay || best.binary_search(&place).is_ok() {
                self.walk.add(choice.branches);
            }
        }
        Ok(Advice { at, worth, moves })
    }
}

/// The state of a breadth-first walk.
#[derive(Default)]
pub struct Frontier {
    seen: HashSet<Position>,
    pub waiting: VecDeque<Position>,
}

impl Frontier {
    pub fn add(&mut self, branches: Vec<Branch>) {
        for part in branches.into_iter().flat_map(|branch| branch.parts) {
            if !self.seen.contains(&part) {
                self.seen.insert(part.clone());
                self.waiting.push_back(part);
            }
        }
    }
}
