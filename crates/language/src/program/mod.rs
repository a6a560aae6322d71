//! The typed program: what the interpreter runs and the compiler compiles.
//!
//! Names are resolved, every value is an `i64`, and operations on whole arrays have become loops.

mod each;
mod lookups;
mod objective;
mod setup;
mod texts;
mod walk;

use std::ops::Range;
use std::sync::Arc;

pub use each::*;
pub use lookups::*;
pub use objective::*;
pub use setup::*;
pub use texts::*;
pub use walk::Node;

use super::limits::SCORES;
use super::look::Look;
use super::operators::{Binary, Fold, Unary};
use super::source::Span;

/// An index into [`Program::variables`].
pub type Id = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Integer,
    Bool,
    Character,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Input, an option or a `let`: fixed once a case is read.
    Constant,
    State,
    /// There is no recursion, so each local needs only one home.
    Local,
}

#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub span: Span,
    pub role: Role,
    pub of: Type,
    /// The type of each index.
    pub indexes: Vec<Type>,
    /// The values that a part of the position may have.
    pub domain: Option<Domain>,
    /// Some move assigns it.
    pub is_moved: bool,
    /// An input with two indexes, of which the second has its own range in each row.
    pub is_ragged: bool,
    /// Its last index runs over the letters of a `word`.
    pub is_word: bool,
    /// A local of the statements that fill a table, which no move needs room for.
    pub is_for_table: bool,
}

impl Variable {
    /// As the rules would write it, such as `size['A'][2]`. `array` gives the ranges of the indexes.
    pub fn cell_name(&self, array: &bestplay_input::Array, offset: usize) -> String {
        let indexes = self.indexes.iter().zip(array.indexes(offset));
        indexes.fold(self.name.clone(), |name, (of, index)| format!("{name}[{}]", of.quoted(index as i64)))
    }
}

#[derive(Clone, Debug)]
pub enum Domain {
    Range(Expression, Expression),
    /// Distinct, in the order they were written.
    Characters(Vec<char>),
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub kind: Kind,
    pub span: Span,
    /// The operations that it takes, with calls written out and loops counted once.
    pub size: usize,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Constant(i64),
    Read(Place),
    Unary(Unary, Box<Expression>),
    Binary(Binary, Box<[Expression; 2]>),
    /// A value, and the ends of a range.
    Within(Box<[Expression; 3]>),
    Among(Box<Expression>, Vec<char>),
    If(Box<[Expression; 3]>),
    Call(usize, Vec<Expression>),
    /// The statements of a function, up to a [`Statement::Give`].
    Body(Arc<Vec<Statement>>),
    Fold(Fold, Vec<Loop>, Box<Expression>),
    Roll(Box<Roll>),
    First(Axis),
    Length(Axis),
    /// The length of one row of a ragged array.
    RowLength(Place),
    /// The length of two axes, which must be the same.
    SharedLength(Axis, Axis),
    /// In a probe of a lookup.
    Measure(Measure),
    /// In an answer.
    Fact(Fact),
    CountModulo(Box<Expression>),
}

#[derive(Clone, Debug)]
pub enum Roll {
    /// One of the values of a loop, by their weights if they have any.
    Among(Loop, Option<Expression>),
    /// True in so many cases of so many.
    Chance([Expression; 2]),
}

/// One index of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    pub array: Id,
    pub index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    Best,
    /// One of the scores after the first.
    Later(usize),
    Count,
    Length,
    Shortest,
    Longest,
    /// The label of the first move, which only stands alone in its hole.
    Move,
    /// Alone in its hole it is a name, and otherwise 1, 2 or 0.
    Winner,
    Grundy,
    Case,
}

#[derive(Clone, Debug)]
pub struct Place {
    pub variable: Id,
    pub indexes: Vec<Expression>,
    pub span: Span,
}

/// A local that takes each value of a range in turn, or each cell of `through` at those indexes.
#[derive(Clone, Debug)]
pub struct Loop {
    pub variable: Id,
    pub low: Expression,
    pub high: Expression,
    pub through: Option<Id>,
    /// Values for which this is false are passed over.
    pub filter: Option<Expression>,
    /// The ways to find its rounds, among [`Program::lookups`]. A case uses one at most.
    pub lookups: Range<usize>,
}

#[derive(Debug)]
pub enum Statement {
    Assign(Place, Expression),
    Swap(Place, Place),
    /// Adds to the score with this place, or subtracts. For a bottleneck it takes the greater or the less.
    Score(usize, Binary, Expression),
    If(Expression, Vec<Statement>, Vec<Statement>),
    For(Vec<Loop>, Vec<Statement>),
    While(Expression, Vec<Statement>),
    Call(usize, Vec<Expression>),
    Require(Expression),
    Break,
    Return,
    /// Returns the value of a function.
    Give(Expression),
    Finish,
    /// Each block leaves a part, once for each value of the loops.
    Split(Vec<Loop>, Vec<Vec<Statement>>),
}

#[derive(Debug)]
pub struct Routine<Body> {
    pub parameters: Vec<Id>,
    pub body: Body,
}

#[derive(Debug)]
pub struct Move {
    pub name: String,
    pub span: Span,
    /// Tested before the parameters' ranges are.
    pub guards: Vec<Expression>,
    /// If a guard fails with an error, the tests up to the last guard are tried in this, their written order,
    /// for each value of the parameters. The error stands only if they meet it too.
    pub written_tests: Vec<Expression>,
    pub parameters: Vec<Loop>,
    pub body: Vec<Statement>,
    pub label: Vec<Text>,
    /// With the test, on the position before the move, for where it applies.
    pub second_label: Option<(Vec<Text>, Option<Expression>)>,
}

#[derive(Debug, Default)]
pub struct Program {
    pub title: Option<String>,
    pub variables: Vec<Variable>,
    pub functions: Vec<Routine<Expression>>,
    pub procedures: Vec<Routine<Vec<Statement>>>,
    pub cases: bestplay_input::Cases,
    pub framing: Option<bestplay_input::Framing>,
    pub setup: Vec<Setup>,
    /// The constants that the size of some input depends on.
    pub sizes: Vec<Id>,
    /// The constants that the size or the range of some `state` depends on.
    pub state_sizes: Vec<Id>,
    /// Where it is assumed that some play ends the game.
    pub solvable: Option<Span>,
    pub each: Option<Each>,
    pub start: Vec<Statement>,
    pub moves: Vec<Move>,
    /// The first place where a move or `start` splits, and the same for `start` alone.
    pub split: Option<Span>,
    pub split_at_start: Option<Span>,
    pub chance: Option<Chance>,
    pub players: Option<Players>,
    pub lookups: Vec<Lookup>,
    pub goal: Option<Expression>,
    pub estimate: Option<Expression>,
    pub hopeless: Option<Expression>,
    pub unordered: Vec<Unordered>,
    /// In the order of comparison. Never empty: `count plays` has one that no name stands for.
    pub scores: Vec<Score>,
    /// `count plays` stands in place of a score.
    pub counts_plays: bool,
    /// Where the first score starts, if it is a bottleneck.
    pub bottleneck_start: Option<Expression>,
    pub answer: Answer,
    /// A loop for the rows, if there are several, one for the columns, and the character.
    pub draw: Option<(Vec<Loop>, Expression)>,
    /// Of two for one character, the later holds.
    pub looks: Vec<Look>,
}

/// Arrays of the position whose first index can be permuted, in all of them together.
#[derive(Debug)]
pub struct Unordered {
    pub arrays: Vec<Id>,
    pub span: Span,
}

impl Program {
    /// Whether an input can hold several cases.
    pub fn has_cases(&self) -> bool {
        self.cases != bestplay_input::Cases::One || self.framing.is_some()
    }

    /// By score.
    pub fn base_points(&self) -> [i64; SCORES] {
        std::array::from_fn(|place| self.scores.get(place).map_or(0, Score::base_points))
    }

    /// All inputs, in order.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.setup.iter().flat_map(Setup::fields)
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = (Id, &Variable)> {
        self.variables.iter().enumerate().filter(move |(_, variable)| variable.role == role)
    }
}

impl Type {
    /// A value as labels and answers print it.
    pub fn plain(self, value: i64) -> String {
        match self {
            Type::Integer => value.to_string(),
            Type::Bool => (value != 0).to_string(),
            Type::Character => bestplay_input::character(value).to_string(),
        }
    }

    /// A value as the rules would write it.
    pub fn quoted(self, value: i64) -> String {
        match self {
            Type::Character => bestplay_text::quoted_character(bestplay_input::character(value)),
            _ => self.plain(value),
        }
    }

    pub fn noun(self) -> &'static str {
        ["an integer", "a bool", "a character"][self as usize]
    }
}

impl Expression {
    pub fn constant(value: i64, span: Span) -> Expression {
        Expression { kind: Kind::Constant(value), span, size: 1 }
    }

    /// For all kinds but calls, whose size depends on the function.
    pub fn new(kind: Kind, span: Span) -> Expression {
        let sum = |parts: &[Expression]| parts.iter().map(|part| part.size).sum::<usize>();
        let size = 1 + match &kind {
            Kind::Read(place) | Kind::RowLength(place) => sum(&place.indexes),
            Kind::Call(_, parts) => sum(parts),
            Kind::Unary(_, operand) | Kind::CountModulo(operand) => operand.size,
            Kind::Among(operand, characters) => operand.size + characters.len(),
            Kind::Binary(_, parts) => sum(&**parts),
            Kind::Within(parts) | Kind::If(parts) => sum(&**parts),
            Kind::Fold(_, loops, body) => {
                let size = |each: &Loop| 8 + each.low.size + each.high.size + sum(each.filter.as_slice());
                loops.iter().map(size).sum::<usize>() + body.size
            }
            Kind::Roll(_) => 8 + sum(kind.operands()),
            _ => 0,
        };
        Expression { kind, span, size }
    }

    pub fn binary(operator: Binary, left: Expression, right: Expression, span: Span) -> Expression {
        Expression::new(Kind::Binary(operator, Box::new([left, right])), span)
    }

    pub fn read(place: Place) -> Expression {
        let span = place.span;
        Expression::new(Kind::Read(place), span)
    }

    /// The value of a variable that has no indexes.
    pub fn variable(id: Id, span: Span) -> Expression {
        Expression::read(Place::whole(id, span))
    }

    pub fn minus_one(self, span: Span) -> Expression {
        Expression::binary(Binary::Subtract, self, Expression::constant(1, span), span)
    }

    /// Whether it is the count or arithmetic on it, which may have any size.
    pub fn is_of_count(&self) -> bool {
        use Binary::{Add, Divide, Max, Min, Multiply, Remainder, Subtract};
        match &self.kind {
            Kind::Fact(Fact::Count) | Kind::CountModulo(_) => true,
            Kind::Unary(Unary::Negate | Unary::Abs, operand) => operand.is_of_count(),
            Kind::Binary(Add | Subtract | Multiply | Divide | Remainder | Min | Max, parts) => {
                parts.iter().any(Expression::is_of_count)
            }
            Kind::If(parts) => parts[1..].iter().any(Expression::is_of_count),
            _ => false,
        }
    }
}

impl Statement {
    /// Whether a [`Statement::Give`] stands within it.
    pub fn may_give(&self) -> bool {
        match self {
            Statement::If(_, then, otherwise) => then.iter().chain(otherwise).any(Statement::may_give),
            Statement::For(_, body) | Statement::While(_, body) => body.iter().any(Statement::may_give),
            other => matches!(other, Statement::Give(_)),
        }
    }
}

impl Place {
    pub fn whole(variable: Id, span: Span) -> Place {
        Place { variable, indexes: Vec::new(), span }
    }

    /// The first index that it lacks.
    pub fn next_axis(&self) -> Axis {
        Axis { array: self.variable, index: self.indexes.len() }
    }

    /// Gives it one more index, which lies `offset` past the first of its axis.
    pub fn push_offset(&mut self, offset: Expression, span: Span) {
        let first = Expression::new(Kind::First(self.next_axis()), span);
        self.indexes.push(Expression::binary(Binary::Add, first, offset, span));
    }
}

impl Loop {
    pub fn over(variable: Id, (low, high): (Expression, Expression)) -> Loop {
        Loop { variable, low, high, through: None, filter: None, lookups: 0..0 }
    }
}

impl Axis {
    /// The first index and the last.
    pub fn ends(self, span: Span) -> (Expression, Expression) {
        let [first, length] = [Kind::First(self), Kind::Length(self)].map(|kind| Expression::new(kind, span));
        (first.clone(), Expression::binary(Binary::Add, first, length.minus_one(span), span))
    }
}
