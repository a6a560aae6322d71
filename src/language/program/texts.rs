//! Labels and answers.

use super::{Expression, Fact, Place, Type};

/// A part of a label or an answer.
#[derive(Clone, Debug)]
pub(crate) enum Text {
    Plain(String),
    Value(Expression, Type),
    /// A row of an array.
    Row(Place),
    Choice(Expression, Box<[Text; 2]>),
    Play,
}

/// A part of an answer.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) text: Text,
    pub(crate) reads: Vec<Fact>,
}

#[derive(Debug)]
pub(crate) struct Answer {
    pub(crate) parts: Vec<Part>,
    pub(crate) joint: String,
    pub(crate) otherwise: Option<Vec<Part>>,
    pub(crate) unbounded: Option<Vec<Part>>,
    /// For each use of the count, the factors of a modulus that serves it; `None` if it needs the count itself.
    pub(crate) counts: Vec<Option<Vec<Expression>>>,
}
