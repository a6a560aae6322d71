//! Labels and answers.

use super::{Expression, Fact, Id, Loop, Place, Type};
use crate::operators::{Binary, Fold, Unary};
use crate::source::Span;

/// A part of a label or an answer.
#[derive(Clone, Debug)]
pub enum Text {
    Plain(String),
    Value(Expression, Type),
    /// A hole with a format.
    Number(Exact, Notation),
    /// A row of an array.
    Row(Place),
    Choice(Expression, Box<[Text; 2]>),
    /// The same, for a test that reads the value of a game with chance.
    ChoiceByMean(Exact, Box<[Text; 2]>),
    /// The text of a branch that has holes of its own.
    Parts(Vec<Text>),
    Play,
}

#[derive(Clone, Copy, Debug)]
pub enum Notation {
    /// In decimal, rounded half to even.
    Places(usize),
    /// The same with so many digits in all, or else its whole part.
    Digits(usize),
    Fraction,
}

/// An expression whose values are fractions, and in which `/` is exact. A truth value is 1 or 0.
#[derive(Clone, Debug)]
pub enum Exact {
    Whole(Expression),
    /// The value of a game with chance.
    Mean(Span),
    Unary(Unary, Box<Exact>),
    Binary(Binary, Box<[Exact; 2]>, Span),
    /// A value, and the ends of a range.
    Within(Box<Exact>, Box<[Expression; 2]>),
    If(Box<[Exact; 3]>),
    /// A `sum`, a `min` or a `max`.
    Fold(Fold, Vec<Loop>, Box<Exact>, Span),
}

impl Exact {
    /// The expressions of whole numbers that it is made of.
    pub fn leaves(&self) -> Vec<&Expression> {
        match self {
            Exact::Whole(leaf) => vec![leaf],
            Exact::Mean(_) => Vec::new(),
            Exact::Unary(_, operand) => operand.leaves(),
            Exact::Binary(_, parts, _) => parts.iter().flat_map(Exact::leaves).collect(),
            Exact::Within(value, ends) => value.leaves().into_iter().chain(&**ends).collect(),
            Exact::If(parts) => parts.iter().flat_map(Exact::leaves).collect(),
            Exact::Fold(_, loops, body, _) => {
                let of_loops =
                    loops.iter().flat_map(|each| [&each.low, &each.high].into_iter().chain(&each.filter));
                of_loops.chain(body.leaves()).collect()
            }
        }
    }
}

impl Text {
    /// How often it can show the play.
    pub fn most_plays(&self) -> usize {
        match self {
            Text::Play => 1,
            Text::Choice(_, branches) => branches[0].most_plays().max(branches[1].most_plays()),
            Text::Parts(parts) => parts.iter().map(Text::most_plays).sum(),
            Text::Plain(_) | Text::Value(..) | Text::Number(..) | Text::ChoiceByMean(..) | Text::Row(_) => 0,
        }
    }
}

/// A part of an answer.
#[derive(Clone, Debug)]
pub struct Part {
    pub text: Text,
    pub reads: Vec<Fact>,
    pub variables: Vec<Id>,
}

#[derive(Debug, Default)]
pub struct Answer {
    pub parts: Vec<Part>,
    pub joint: String,
    pub otherwise: Option<Vec<Part>>,
    pub unbounded: Option<Vec<Part>>,
    /// A remark for the user where no play ends the game.
    pub note: Option<Vec<Part>>,
    /// The 9 of `within 1e-9`.
    pub within: Option<usize>,
}

impl Answer {
    /// How the value of a game with chance is written where a hole has no format.
    pub fn notation(&self) -> Notation {
        self.within.map_or(Notation::Places(6), |places| Notation::Digits(places + 2))
    }

    /// Those of all its texts.
    pub fn all_parts(&self) -> impl Iterator<Item = &Part> {
        self.parts
            .iter()
            .chain([&self.otherwise, &self.unbounded, &self.note].into_iter().flatten().flatten())
    }
}
