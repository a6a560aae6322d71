//! The typed program: what the interpreter runs and the compiler compiles.
//!
//! Names are resolved, every value is an `i64`, and operations on whole arrays have become loops.

mod setup;
mod texts;

use std::sync::Arc;

pub(crate) use setup::*;
pub(crate) use texts::*;

use super::limits::SCORES;
use super::look::Look;
use super::operators::{Binary, Fold, Unary};
use super::source::Span;
use crate::engine::game::Aim;

/// An index into [`Program::variables`].
pub(crate) type Id = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Integer,
    Bool,
    Character,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Input, an option or a `let`: fixed once a case is read.
    Constant,
    State,
    /// There is no recursion, so each local needs only one home.
    Local,
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) role: Role,
    pub(crate) of: Type,
    /// The type of each index.
    pub(crate) indexes: Vec<Type>,
    /// The values that a part of the position may have.
    pub(crate) domain: Option<Domain>,
    /// Some move assigns it.
    pub(crate) is_moved: bool,
    /// An input with two indexes, of which the second has its own range in each row.
    pub(crate) is_ragged: bool,
    /// Its last index runs over the letters of a `word`.
    pub(crate) is_word: bool,
    /// A local of the statements that fill a table, which no move needs room for.
    pub(crate) is_for_table: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Domain {
    Range(Expression, Expression),
    /// Distinct, in the order they were written.
    Characters(Vec<char>),
}

#[derive(Clone, Debug)]
pub(crate) struct Expression {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
    /// The operations that it takes, with calls written out and loops counted once.
    pub(crate) size: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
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
    First(Axis),
    Length(Axis),
    /// The length of one row of a ragged array.
    RowLength(Place),
    /// The length of two axes, which must be the same.
    SharedLength(Axis, Axis),
    /// In an answer.
    Fact(Fact),
    CountModulo(Box<Expression>),
}

/// One index of an array.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis {
    pub(crate) array: Id,
    pub(crate) index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fact {
    Best,
    /// One of the scores after the first.
    Later(usize),
    Count,
    Length,
    Shortest,
    Longest,
    Case,
}

#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub(crate) variable: Id,
    pub(crate) indexes: Vec<Expression>,
    pub(crate) span: Span,
}

/// A local that takes each value of a range in turn, or each cell of `through` at those indexes.
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub(crate) variable: Id,
    pub(crate) low: Expression,
    pub(crate) high: Expression,
    pub(crate) through: Option<Id>,
    /// Values for which this is false are passed over.
    pub(crate) filter: Option<Expression>,
}

#[derive(Debug)]
pub(crate) enum Statement {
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
}

#[derive(Debug)]
pub(crate) struct Routine<Body> {
    pub(crate) parameters: Vec<Id>,
    pub(crate) body: Body,
}

#[derive(Debug)]
pub(crate) struct Move {
    pub(crate) name: String,
    pub(crate) span: Span,
    /// Tested before the parameters' ranges are.
    pub(crate) guards: Vec<Expression>,
    /// If a guard fails with an error, the tests up to the last guard are tried in this, their written order,
    /// for each value of the parameters. The error stands only if they meet it too.
    pub(crate) written_tests: Vec<Expression>,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) body: Vec<Statement>,
    pub(crate) label: Vec<Text>,
    /// With the test, on the position before the move, for where it applies.
    pub(crate) second_label: Option<(Vec<Text>, Option<Expression>)>,
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub(crate) values: Loop,
    /// The filter begins `array[parameter] == key`: an index into [`Program::lookups`], and the key.
    pub(crate) lookup: Option<(usize, Expression)>,
}

/// The indexes of a constant array, in a constant range, to be found by their cells.
#[derive(Debug)]
pub(crate) struct Lookup {
    pub(crate) array: Id,
    pub(crate) low: Expression,
    pub(crate) high: Expression,
}

#[derive(Debug)]
pub(crate) struct Program {
    pub(crate) title: Option<String>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) functions: Vec<Routine<Expression>>,
    pub(crate) procedures: Vec<Routine<Vec<Statement>>>,
    pub(crate) cases: crate::input::Cases,
    pub(crate) framing: Option<crate::input::Framing>,
    pub(crate) setup: Vec<Setup>,
    /// The constants that the size of some input depends on.
    pub(crate) sizes: Vec<Id>,
    /// The constants that the size or the range of some `state` depends on.
    pub(crate) state_sizes: Vec<Id>,
    /// Where it is assumed that some play ends the game.
    pub(crate) solvable: Option<Span>,
    pub(crate) start: Vec<Statement>,
    pub(crate) moves: Vec<Move>,
    pub(crate) lookups: Vec<Lookup>,
    pub(crate) goal: Option<Expression>,
    pub(crate) estimate: Option<Expression>,
    pub(crate) hopeless: Option<Expression>,
    pub(crate) unordered: Vec<Unordered>,
    /// In the order of comparison. Never empty: `count plays` has one that no name stands for.
    pub(crate) scores: Vec<Score>,
    /// `count plays` stands in place of a score.
    pub(crate) counts_plays: bool,
    /// Where the first score starts, if it is a bottleneck.
    pub(crate) bottleneck_start: Option<Expression>,
    pub(crate) answer: Answer,
    /// A loop for the rows, if there are several, one for the columns, and the character.
    pub(crate) draw: Option<(Vec<Loop>, Expression)>,
    /// Of two for one character, the later holds.
    pub(crate) looks: Vec<Look>,
}

/// Arrays of the position whose first index can be permuted, in all of them together.
#[derive(Debug)]
pub(crate) struct Unordered {
    pub(crate) arrays: Vec<Id>,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Score {
    pub(crate) aim: Aim,
    pub(crate) name: String,
    pub(crate) span: Span,
    /// A play scores the worst of the points of its moves, and not their sum.
    pub(crate) is_bottleneck: bool,
}

impl Score {
    /// What a move scores before its statements run.
    fn base_points(&self) -> i64 {
        match self.aim {
            _ if !self.is_bottleneck => self.counts_moves().into(),
            Aim::Least => i64::MIN,
            Aim::Greatest => i64::MAX,
        }
    }

    pub(crate) fn counts_moves(&self) -> bool {
        self.name == "moves"
    }
}

impl Program {
    /// Whether an input can hold several cases.
    pub(crate) fn has_cases(&self) -> bool {
        self.cases != crate::input::Cases::One || self.framing.is_some()
    }

    /// By score.
    pub(crate) fn base_points(&self) -> [i64; SCORES] {
        std::array::from_fn(|place| self.scores.get(place).map_or(0, Score::base_points))
    }

    /// All inputs, in order.
    pub(crate) fn fields(&self) -> impl Iterator<Item = &Field> {
        self.setup.iter().flat_map(Setup::fields)
    }

    pub(crate) fn with_role(&self, role: Role) -> impl Iterator<Item = (Id, &Variable)> {
        self.variables.iter().enumerate().filter(move |(_, variable)| variable.role == role)
    }
}

impl Type {
    /// A value as labels and answers print it.
    pub(crate) fn plain(self, value: i64) -> String {
        match self {
            Type::Integer => value.to_string(),
            Type::Bool => (value != 0).to_string(),
            Type::Character => crate::input::character(value).to_string(),
        }
    }

    /// A value as the rules would write it.
    pub(crate) fn quoted(self, value: i64) -> String {
        match self {
            Type::Character => crate::text::quoted_character(crate::input::character(value)),
            _ => self.plain(value),
        }
    }

    pub(crate) fn noun(self) -> &'static str {
        ["an integer", "a bool", "a character"][self as usize]
    }
}

impl Expression {
    pub(crate) fn constant(value: i64, span: Span) -> Expression {
        Expression { kind: Kind::Constant(value), span, size: 1 }
    }

    /// For all kinds but calls, whose size depends on the function.
    pub(crate) fn new(kind: Kind, span: Span) -> Expression {
        let sum = |parts: &[Expression]| parts.iter().map(|part| part.size).sum::<usize>();
        let size = 1 + match &kind {
            Kind::Read(place) | Kind::RowLength(place) => sum(&place.indexes),
            Kind::Call(_, parts) => sum(parts),
            Kind::Unary(_, operand) | Kind::CountModulo(operand) => operand.size,
            Kind::Among(operand, characters) => operand.size + characters.len(),
            Kind::Binary(_, parts) => sum(&**parts),
            Kind::Within(parts) | Kind::If(parts) => sum(&**parts),
            Kind::Fold(_, loops, body) => {
                loops
                    .iter()
                    .map(|each| 8 + each.low.size + each.high.size + sum(each.filter.as_slice()))
                    .sum::<usize>()
                    + body.size
            }
            _ => 0,
        };
        Expression { kind, span, size }
    }

    pub(crate) fn binary(operator: Binary, left: Expression, right: Expression, span: Span) -> Expression {
        Expression::new(Kind::Binary(operator, Box::new([left, right])), span)
    }

    pub(crate) fn read(place: Place) -> Expression {
        let span = place.span;
        Expression::new(Kind::Read(place), span)
    }

    /// Whether it is the count or arithmetic on it, which may have any size.
    pub(crate) fn is_of_count(&self) -> bool {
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
    pub(crate) fn may_give(&self) -> bool {
        match self {
            Statement::If(_, then, otherwise) => then.iter().chain(otherwise).any(Statement::may_give),
            Statement::For(_, body) | Statement::While(_, body) => body.iter().any(Statement::may_give),
            other => matches!(other, Statement::Give(_)),
        }
    }
}

impl Place {
    pub(crate) fn whole(variable: Id, span: Span) -> Place {
        Place { variable, indexes: Vec::new(), span }
    }
}

impl Axis {
    /// The first index and the last.
    pub(crate) fn ends(self, span: Span) -> (Expression, Expression) {
        let [first, length] = [Kind::First(self), Kind::Length(self)].map(|kind| Expression::new(kind, span));
        let reach = Expression::binary(Binary::Subtract, length, Expression::constant(1, span), span);
        (first.clone(), Expression::binary(Binary::Add, first, reach, span))
    }
}
