//! A rules file as it was written.

use bestplay_base::aim::Aim;
use bestplay_input::Framing;

use crate::look::Look;
use crate::operators::{Binary, Fold, Unary};
use crate::program::Notation;
use crate::source::{Problem, Span};

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

impl Name {
    /// A problem here, whose message is the name and then `what`: "`x` is no array".
    pub fn problem(&self, what: &str, label: impl Into<String>) -> Problem {
        Problem::new(self.span, format!("`{}` {what}", self.text), label)
    }
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub kind: Kind,
    pub span: Span,
    pub depth: usize,
}

#[derive(Clone, Debug)]
pub enum Kind {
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
    /// With the weight of each value, if they differ.
    Random(Box<Binding>, Option<Box<Expression>>),
    /// `order(i in 1..n: e)`.
    Order(Box<Binding>, Box<Expression>),
    /// Only as a whole hole: `{best / 2:.1}`.
    Formatted(Box<Expression>, Notation),
}

/// A type: the values that something may take.
#[derive(Clone, Debug)]
pub enum Domain {
    Range(Expression, Expression),
    Bool(Span),
    Characters(String, Span),
}

/// `i in 1..n where test`, or a move's `i: 1..n where test`.
#[derive(Clone, Debug)]
pub struct Binding {
    pub name: Name,
    pub domain: Domain,
    pub filter: Option<Expression>,
}

/// The indexes of an array. Without `high` they run to the end of the input.
#[derive(Clone, Debug)]
pub struct Extent {
    pub low: Expression,
    pub high: Option<Expression>,
    pub span: Span,
}

/// `let name = value`, with an index for each pair of brackets.
#[derive(Debug)]
pub struct Let {
    pub name: Name,
    pub indexes: Vec<Binding>,
    pub value: Expression,
}

#[derive(Debug)]
pub enum Statement {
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
    /// `again`, `win` or `lose`.
    OfPlayer(Name),
    /// With the ranges of a `split for`, and the blocks.
    Split(Span, Vec<Binding>, Vec<Vec<Statement>>),
}

/// Text with holes.
pub type Template = Vec<Part>;

#[derive(Clone, Debug)]
pub enum Part {
    Text(String),
    Hole(Expression),
}

/// `name[1..n]: type`, in `input` and in `state`.
#[derive(Debug)]
pub struct Variable {
    pub name: Name,
    pub extents: Vec<Extent>,
    pub domain: Domain,
}

#[derive(Debug)]
pub struct Field {
    pub variable: Variable,
    pub distinct: bool,
    pub once: Option<Name>,
    pub some: Option<Name>,
    pub border: Option<Name>,
    /// Written `tests border`.
    pub is_border_for_tests: bool,
    /// For `word 1..9 of …`: the range of its length. The variable has the type of its characters.
    pub word: Option<Extent>,
    /// The decimal places of `scaled 100`, and where that stands.
    pub scaled: Option<(usize, Span)>,
    /// Any of `spaced`, `unspaced` and `flat`.
    pub layout: Vec<Name>,
}

/// `graph (a, b) on 1..n simple`.
#[derive(Debug)]
pub struct Graph {
    pub ends: [Name; 2],
    pub vertices: Extent,
    pub properties: Vec<Name>,
}

#[derive(Debug)]
pub struct Assume {
    pub test: Expression,
    pub message: Option<String>,
    /// Written `tests keep`.
    pub is_for_tests: bool,
}

#[derive(Debug)]
pub enum Cases {
    Counted(Expression, Expression),
    ToEnd,
    /// `cases * numbered`, `cases paragraphs` or `cases xsb`.
    Framed(Framing, Span),
    Until(Name),
}

#[derive(Debug)]
pub enum Body {
    Value(Expression),
    Block(Vec<Statement>),
    /// With the word for the type of its value.
    Giving(Name, Vec<Statement>),
}

#[derive(Debug)]
pub struct Score {
    pub aim: Aim,
    pub name: Name,
    /// Where it starts, if it is a bottleneck.
    pub from: Option<Expression>,
}

#[derive(Debug)]
pub struct Answer {
    pub text: Template,
    pub joint: Option<String>,
    pub otherwise: Option<Template>,
    pub unbounded: Option<Template>,
    pub note: Option<Template>,
    /// The 9 of `within 1e-9`.
    pub within: Option<usize>,
}

#[derive(Debug)]
pub struct Declaration {
    /// The word that begins it.
    pub word: Name,
    pub kind: Declared,
}

#[derive(Debug)]
pub enum Declared {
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
    /// `for each`, with the text between the answers.
    Each(Binding, Option<String>),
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
    Players([Name; 2]),
    /// What a player with no move gets: 1, 0 or -1.
    Stuck(i64),
    /// With the aim, if the player has choices.
    Expected(Option<Aim>, Name),
    Probability(Option<Aim>, Expression),
    Estimate(Expression),
    Hopeless(Expression),
    Unordered(Vec<Name>),
    Answer(Answer),
    Draw(Vec<Binding>, Expression),
    Look(Look),
}
