//! What a sweep does at each position. It takes the keys in rising order, and works each value out from those of lower keys.
//!
//! Nothing is proved about that order, or about which positions a play can reach. A position where the rules fail, or whose
//! moves lead to a key that is not at hand, is given the value *unknown*, and so is each that leads to it. Every other value is right.

mod contests;
mod means;
mod remainders;
mod ring;

use bestplay_base::aim::Aim;
use bestplay_language::program::{Expression, Kind, Node, Program, Statement};
pub use contests::{Contests, UNKNOWN, WIN};
pub use means::Means;
pub use remainders::Remainders;
pub use ring::Ring;

use crate::ir::Operator::*;
use crate::ir::{Atom, Op, Operator, Register, Routine};
use crate::parts::Sink;

/// A sink whose [`Sink::end`] writes the cell of the present position.
pub trait Filler: Sink {
    fn ring(&self) -> &Ring;

    /// Comes before the goal and the moves.
    fn begin(&self, ir: &mut Routine);

    /// The goal holds. With chance, the cell has been written by then.
    fn over(&self, _: &mut Routine) {}

    /// Writes that the value is unknown.
    fn fail(&self, ir: &mut Routine);
}

/// What the fillers need to know of a game with chance. Their values are costs: less is better, whatever the aim.
#[derive(Clone, Copy)]
struct Rolling {
    aim: Aim,
    /// The chances of the outcomes of a move are all in parts of the same total.
    has_one_total: bool,
    has_choices: bool,
    has_players: bool,
    /// The points at a position with no move, if it has a value.
    stuck: Option<i64>,
    /// A move that never leaves its position then has the value 0.
    is_probability: bool,
}

impl Rolling {
    fn of(program: &Program) -> Rolling {
        let is_probability = program.chance.as_ref().is_some_and(|chance| chance.probability.is_some());
        Rolling {
            aim: program.scores[0].aim,
            has_one_total: program.moves.iter().all(|offered| rolls_once(program, &offered.body)),
            has_choices: program.chance.as_ref().is_some_and(|chance| chance.has_choices),
            has_players: program.players.is_some(),
            stuck: program
                .players
                .as_ref()
                .map(|players| players.stuck.unwrap_or(0))
                .or(is_probability.then_some(0)),
            is_probability,
        }
    }

    fn cost(self, ir: &mut Routine, points: Atom) -> Atom {
        if self.aim == Aim::Least { points } else { ir.binary(CheckedSubtract, 0, points) }
    }

    /// Faults unless so many `moves` give a position a value. Says whether there are any.
    fn has_moves(self, ir: &mut Routine, moves: Register) -> Atom {
        let moves = ir.get(moves);
        if !self.has_choices {
            ir.check(AtMost, moves, 1);
        }
        if self.stuck.is_none() {
            ir.check(Less, 0, moves);
        }
        ir.binary(Less, 0, moves)
    }
}

/// Sets `register` to itself, `operator` and `operand`.
fn update(ir: &mut Routine, register: Register, operator: Operator, operand: impl Into<Atom>) {
    let so_far = ir.get(register);
    let result = ir.binary(operator, so_far, operand);
    ir.push(Op::Set(register, result));
}

/// Whether no run of these statements can roll twice.
pub(crate) fn rolls_once(program: &Program, body: &[Statement]) -> bool {
    let is_roll = |node: &Node| matches!(node, Node::Expression(Expression { kind: Kind::Roll(_), .. }));
    let repeats = |node: &Node| match node {
        Node::Statement(statement) => {
            matches!(statement, Statement::For(..) | Statement::While(..) | Statement::Split(..))
        }
        Node::Expression(expression) => matches!(expression.kind, Kind::Fold(..)),
        Node::Loop(_) => false,
    };
    let all = || program.nodes(body.iter().map(Node::Statement));
    all().filter(is_roll).count() <= 1
        && all().filter(repeats).all(|each| !program.nodes([each]).any(|node| is_roll(&node)))
}
