//! The seam between the moves of a game with parts and what is done with them.

use crate::ir::{Atom, Label, Op, Register, Routine};

/// Each method appends operations to the routine.
pub trait Sink {
    /// With chance, these two stand around all outcomes of a move. What the first returns comes last among the kept registers of each.
    fn begin_rolls(&self, _: &mut Routine) -> Vec<Register> {
        Vec::new()
    }

    fn end_rolls(&self, _: &mut Routine, _kept: &[Register]) {}

    /// Returns the registers that it keeps while this move is made. The move may yet be withdrawn.
    fn begin_move(&self, ir: &mut Routine) -> Vec<Register>;

    fn part(&self, ir: &mut Routine, kept: &[Register], key: &[Atom]);

    /// The move is offered, with `points` by score. With chance this is one outcome, and its weight, the total and whether it is the
    /// move's first follow the points. An exit to `next` goes on to the next move.
    fn end_move(&self, ir: &mut Routine, kept: &[Register], points: &[Atom], next: Label);

    /// All moves are made. Their parameters have taken so many values.
    fn end(&self, ir: &mut Routine, tried: Atom);
}

/// What the routine returns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// The rules may fail here, something does not fit, or the table has no value yet for some part.
    Failed,
    /// The goal holds.
    Over,
    Done,
}

impl Outcome {
    pub(crate) fn returned(self) -> Op {
        Op::Return(Atom::Constant(self as i64))
    }

    pub fn of(returned: i64) -> Outcome {
        let others = [Outcome::Over, Outcome::Done];
        others.into_iter().find(|&outcome| outcome as i64 == returned).unwrap_or(Outcome::Failed)
    }
}
