//! Labels and answers.

use super::{Expression, Fact, Place, Type};

/// A part of a label or an answer.
#[derive(Clone, Debug)]
pub enum Text {
    Plain(String),
    Value(Expression, Type),
    /// A row of an array.
    Row(Place),
    Choice(Expression, Box<[Text; 2]>),
    /// The text of a branch that has holes of its own.
    Parts(Vec<Text>),
    Play,
}

impl Text {
    /// How often it can show the play.
    pub fn most_plays(&self) -> usize {
        match self {
            Text::Play => 1,
            Text::Choice(_, branches) => branches[0].most_plays().max(branches[1].most_plays()),
            Text::Parts(parts) => parts.iter().map(Text::most_plays).sum(),
            Text::Plain(_) | Text::Value(..) | Text::Row(_) => 0,
        }
    }
}

/// A part of an answer.
#[derive(Clone, Debug)]
pub struct Part {
    pub text: Text,
    pub reads: Vec<Fact>,
}

#[derive(Debug, Default)]
pub struct Answer {
    pub parts: Vec<Part>,
    pub joint: String,
    pub otherwise: Option<Vec<Part>>,
    pub unbounded: Option<Vec<Part>>,
    /// A remark for the user where no play ends the game.
    pub note: Option<Vec<Part>>,
}
