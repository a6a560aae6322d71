//! `for each`: a constant for each of whose values the game is answered, and what depends on it.

use super::{Domain, Expression, Id};
use crate::operators::Binary;

#[derive(Debug)]
pub struct Each {
    pub variable: Id,
    pub domain: Domain,
    /// What stands between the answers.
    pub joint: String,
    /// The places in [`Program::setup`](super::Program::setup) of the definitions that depend on the constant. They are
    /// worked out for each value, and not while the input is read.
    pub definitions: Vec<usize>,
    pub readers: Readers,
    pub goal: GoalTerms,
}

/// The parts of the rules that read the constant, or something that is made from it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Readers {
    pub start: bool,
    pub goal: bool,
    /// Their tests, parameters and statements, or the start of a bottleneck. Labels do not count.
    pub moves: bool,
    /// `estimate` or `hopeless`.
    pub promises: bool,
    pub answer: bool,
    /// A hole that reads the count too.
    pub count: bool,
    /// The size of a local array, or what a lookup is built from.
    pub layout: bool,
    /// A definition that the moves, the goal or a promise read.
    pub game_tables: bool,
}

/// The first terms of the goal, as far as they keep the position and the constant apart. Of
/// `goal i == n and load <= target and fits(target)`, those are the guard `i == n` and the comparison `load <= target`.
#[derive(Debug, Default)]
pub struct GoalTerms {
    /// Tests that do not depend on the constant: those before all other terms, and those after some.
    pub guards: Vec<Expression>,
    pub tests: Vec<Expression>,
    /// What must be equal.
    pub keys: Vec<Sides>,
    /// One of `<`, `<=`, `>` and `>=`, with the position on its left.
    pub comparison: Option<(Binary, Sides)>,
    /// The goal has further terms.
    pub has_rest: bool,
}

#[derive(Debug)]
pub struct Sides {
    /// It does not depend on the constant.
    pub of_position: Expression,
    /// It does not read the position.
    pub of_value: Expression,
}
