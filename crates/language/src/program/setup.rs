//! The part of the program that reads a case and works out its constants.

use super::{Domain, Expression, Id, Loop, Statement};
use crate::source::Span;

/// What is done, in order, to read a case and work out its constants.
#[derive(Debug)]
pub enum Setup {
    Line(Vec<Field>),
    Lines { index: Id, extent: Extent, fields: Vec<Field>, assumes: Vec<Assume> },
    Assume(Assume),
    Graph(Graph),
    Define(Definition),
}

impl Setup {
    /// The inputs that it reads.
    pub fn fields(&self) -> &[Field] {
        match self {
            Setup::Line(fields) | Setup::Lines { fields, .. } => fields,
            _ => &[],
        }
    }
}

#[derive(Debug)]
pub enum Definition {
    Option(Id, Domain, Expression),
    /// A constant, with a loop for each index.
    Table(Id, Vec<Loop>, Expression),
    /// A constant that is whatever these statements leave in the local `work`.
    Computed {
        id: Id,
        work: Id,
        body: Vec<Statement>,
        span: Span,
    },
    /// The indexes of a constant row by rising value, or else its values in that order.
    Sorted {
        id: Id,
        row: Id,
        gives_indexes: bool,
    },
    /// Each vertex's neighbour on the way to `root`, in the tree whose edges have these `ends`.
    Parents {
        id: Id,
        ends: [Id; 2],
        root: Expression,
    },
    /// A constant array, cell by cell, with each index's first value and length.
    List(Id, Vec<(Expression, Expression)>, Vec<Expression>),
    /// The indexes of an array that is no constant.
    Shape(Id, Vec<(Expression, Expression)>),
    Find {
        indexes: Vec<Id>,
        array: Id,
        wanted: Vec<Expression>,
        span: Span,
    },
}

#[derive(Clone, Debug)]
pub struct Extent {
    pub low: Expression,
    pub high: Option<Expression>,
}

#[derive(Debug)]
pub struct Field {
    pub variable: Id,
    pub extents: Vec<Extent>,
    pub domain: Domain,
    /// The decimal places of a `scaled` number.
    pub places: usize,
    /// The domain reads the line's number or its earlier values.
    pub varies: bool,
    /// Its greatest value depends on no other input.
    pub stands_alone: bool,
    /// The constants that its range reads, at any remove.
    pub range_reads: Vec<Id>,
    pub layout: bestplay_input::FieldLayout,
    pub demands: bestplay_input::Demands,
    /// Its one extent is then `1..*`.
    pub word: Option<Word>,
}

#[derive(Debug)]
pub struct Word {
    pub lengths: Extent,
    /// Nothing is read after it.
    pub ends_input: bool,
}

#[derive(Debug)]
pub struct Graph {
    pub ends: [Id; 2],
    /// The first and the last.
    pub vertices: [Expression; 2],
    pub properties: bestplay_input::Properties,
    /// The constants that `vertices` read, at any remove.
    pub reads: Vec<Id>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Assume {
    pub test: Expression,
    pub message: Option<String>,
    /// The constants that it reads, at any remove.
    pub reads: Vec<Id>,
    /// Written `tests keep`: an input that is solved need not meet it.
    pub is_for_tests: bool,
}
