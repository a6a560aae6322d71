//! A rules file as it was written.

use crate::engine::game::Aim;
use crate::input::Framing;
use crate::language::look::Look;
use crate::language::operators::{Binary, Fold, Unary};
use crate::language::source::Span;

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub(crate) text: String,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Expression {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
    pub(crate) depth: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Integer(i64),
    Bool(bool),
    Character(char),
    Text(String),
    /// Only as a branch within a hole.
    Template(Template),
    List(Vec<Expression>),
    Name(String),
    Index(Box<Expression>, Box<Expression>),
    Call(Name, Vec<Expression>),
    Unary(Unary, Box<Expression>),
    Binary(Binary, Box<Expression>, Box<Expression>),
    In(Box<Expression>, Box<Domain>),
    If(Box<[Expression; 3]>),
    Fold(Fold, Vec<Binding>, Box<Expression>),
}

/// A type: the values that something may take.
#[derive(Clone, Debug)]
pub(crate) enum Domain {
    Range(Expression, Expression),
    Bool(Span),
    Characters(String, Span),
}

/// `i in 1..n where test`, or a move's `i: 1..n where test`.
#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub(crate) name: Name,
    pub(crate) domain: Domain,
    pub(crate) filter: Option<Expression>,
}

/// The indexes of an array. Without `high` they run to the end of the input.
#[derive(Clone, Debug)]
pub(crate) struct Extent {
    pub(crate) low: Expression,
    pub(crate) high: Option<Expression>,
    pub(crate) span: Span,
}

/// `let name = value`, with an index for each pair of brackets.
#[derive(Debug)]
pub(crate) struct Let {
    pub(crate) name: Name,
    pub(crate) indexes: Vec<Binding>,
    pub(crate) value: Expression,
}

#[derive(Debug)]
pub(crate) enum Statement {
    Let(Let),
    Assign(Expression, Option<Binary>, Expression),
    If(Expression, Vec<Statement>, Vec<Statement>),
    For(Vec<Binding>, Vec<Statement>),
    While(Expression, Vec<Statement>),
    Call(Name, Vec<Expression>),
    Require(Expression),
    Break(Span),
    Return(Span),
    Give(Expression),
    Finish(Span),
}

/// Text with holes.
pub(crate) type Template = Vec<Part>;

#[derive(Clone, Debug)]
pub(crate) enum Part {
    Text(String),
    Hole(Expression),
}

/// `name[1..n]: type`, in `input` and in `state`.
#[derive(Debug)]
pub(crate) struct Variable {
    pub(crate) name: Name,
    pub(crate) extents: Vec<Extent>,
    pub(crate) domain: Domain,
}

#[derive(Debug)]
pub(crate) struct Field {
    pub(crate) variable: Variable,
    pub(crate) distinct: bool,
    pub(crate) once: Option<Name>,
    pub(crate) some: Option<Name>,
    pub(crate) border: Option<Name>,
    /// Written `tests border`.
    pub(crate) is_border_for_tests: bool,
    /// For `word 1..9 of …`: the range of its length. The variable has the type of its characters.
    pub(crate) word: Option<Extent>,
    /// Any of `spaced`, `unspaced` and `flat`.
    pub(crate) layout: Vec<Name>,
}

/// `graph (a, b) on 1..n simple`.
#[derive(Debug)]
pub(crate) struct Graph {
    pub(crate) ends: [Name; 2],
    pub(crate) vertices: Extent,
    pub(crate) properties: Vec<Name>,
}

#[derive(Debug)]
pub(crate) struct Assume {
    pub(crate) test: Expression,
    pub(crate) message: Option<String>,
    /// Written `tests keep`.
    pub(crate) is_for_tests: bool,
}

#[derive(Debug)]
pub(crate) enum Cases {
    Counted(Expression, Expression),
    ToEnd,
    /// `cases * numbered`, `cases paragraphs` or `cases xsb`.
    Framed(Framing, Span),
    Until(Name),
}

#[derive(Debug)]
pub(crate) enum Body {
    Value(Expression),
    Block(Vec<Statement>),
    /// With the word for the type of its value.
    Giving(Name, Vec<Statement>),
}

#[derive(Debug)]
pub(crate) struct Score {
    pub(crate) aim: Aim,
    pub(crate) name: Name,
    /// Where it starts, if it is a bottleneck.
    pub(crate) from: Option<Expression>,
}

#[derive(Debug)]
pub(crate) struct Answer {
    pub(crate) text: Template,
    pub(crate) joint: Option<String>,
    pub(crate) otherwise: Option<Template>,
    pub(crate) unbounded: Option<Template>,
    pub(crate) note: Option<Template>,
}

#[derive(Debug)]
pub(crate) struct Declaration {
    /// The word that begins it.
    pub(crate) word: Name,
    pub(crate) kind: Declared,
}

#[derive(Debug)]
pub(crate) enum Declared {
    Title(String),
    Cases(Cases),
    Input(Vec<Field>),
    InputFor {
        index: Name,
        extent: Extent,
        fields: Vec<Field>,
        assumes: Vec<Assume>,
    },
    Assume(Assume),
    Graph(Graph),
    Solvable,
    Option(Name, Domain, Expression),
    Let(Let),
    /// A constant, and the statements that go on to fill it.
    Computed(Let, Vec<Statement>),
    Find {
        names: Vec<Name>,
        is_state: bool,
        array: Expression,
        wanted: Expression,
        span: Span,
    },
    State(Vec<(Variable, Option<Expression>)>),
    Start(Vec<Statement>),
    /// A parameter's type is named by a word, if at all.
    Function(Name, Vec<(Name, Option<Name>)>, Body),
    Move {
        name: Name,
        parameters: Vec<Binding>,
        label: Option<Template>,
        /// With the test for where it applies.
        second_label: Option<(Template, Option<Expression>)>,
        body: Vec<Statement>,
    },
    Goal(Expression),
    Scores(Vec<Score>),
    CountPlays,
    Estimate(Expression),
    Hopeless(Expression),
    Unordered(Vec<Name>),
    Answer(Answer),
    Draw(Vec<Binding>, Expression),
    Look(Look),
}
