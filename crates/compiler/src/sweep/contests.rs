//! The values of a game of two players with no chance, for the one who is to move. A cell is one word.
//!
//! | Game | Value |
//! |---|---|
//! | With a score | How much better the mover does than the other, whatever the aim |
//! | Under `stuck` | `WIN - n` for a win in `n` moves, `n - WIN` for such a loss, and 0 for a draw |
//! | With parts | The Grundy number |

use bestplay_base::aim::Aim;
use bestplay_language::program::{AGAIN, Program};

use super::{Filler, Ring, update};
use crate::ir::Operator::*;
use crate::ir::{Atom, Label, Memory, Op, Register, Routine};
use crate::parts::Sink;

pub const UNKNOWN: i64 = i64::MIN;
pub const WIN: i64 = 1 << 40;

/// Greater Grundy numbers are unknown.
const MOST_GRUNDY: i64 = (1 << 16) - 2;

pub struct Contests {
    ring: Ring,
    aim: Aim,
    stuck: Option<i64>,
    /// With parts, by Grundy number: the last key that had a move to it, plus 1.
    seen: Option<Memory>,
    /// The best move so far. It is [`UNKNOWN`] before the first.
    best: Register,
}

impl Contests {
    pub fn new(ir: &mut Routine, program: &Program, slots: usize) -> Contests {
        Contests {
            seen: program.split.map(|_| ir.add_array("seen", MOST_GRUNDY as usize + 2, false)),
            ring: Ring::new(ir, slots, 1),
            aim: program.scores[0].aim,
            stuck: program.players.as_ref().and_then(|players| players.stuck),
            best: ir.declare(0),
        }
    }

    fn stamp(&self, ir: &mut Routine) -> Atom {
        let present = self.ring.present(ir);
        ir.binary(Add, present, 1)
    }

    fn least_missing(&self, ir: &mut Routine, seen: Memory) -> Atom {
        let (stamp, least, found) = (self.stamp(ir), ir.declare(0), ir.label());
        let (outer, round) = (ir.begin(), ir.begin());
        let number = ir.get(least);
        ir.check(AtMost, 0, number);
        ir.check(AtMost, number, MOST_GRUNDY);
        let last = ir.load(seen, number);
        let is_seen = ir.binary(Equal, last, stamp);
        ir.push(Op::ExitUnless(is_seen, found));
        update(ir, least, Add, 1);
        let round = ir.end(round);
        ir.push(Op::Loop(round));
        ir.end_block(outer, found);
        ir.get(least)
    }
}

impl Filler for Contests {
    fn ring(&self) -> &Ring {
        &self.ring
    }

    fn begin(&self, ir: &mut Routine) {
        ir.push(Op::Set(self.best, UNKNOWN.into()));
    }

    fn over(&self, ir: &mut Routine) {
        self.ring.write(ir, &[Atom::Constant(0)]);
    }

    fn fail(&self, ir: &mut Routine) {
        self.ring.write(ir, &[UNKNOWN.into()]);
    }
}

impl Sink for Contests {
    /// The xor of the values of its parts. Unless the game splits, it has at most one.
    fn begin_move(&self, ir: &mut Routine) -> Vec<Register> {
        vec![ir.declare(0)]
    }

    fn part(&self, ir: &mut Routine, kept: &[Register], key: &[Atom]) {
        let value = self.ring.look_back(ir, key[0], 1)[0];
        ir.check(Less, if self.seen.is_some() { -1 } else { UNKNOWN }, value);
        update(ir, kept[0], Xor, value);
    }

    fn end_move(&self, ir: &mut Routine, kept: &[Register], points: &[Atom], _: Label) {
        let rest = ir.get(kept[0]);
        if let Some(seen) = self.seen {
            let (number, stamp) = (ir.binary(And, rest, MOST_GRUNDY + 1), self.stamp(ir));
            return ir.push(Op::Store(seen, number, stamp));
        }
        let negated = ir.binary(Subtract, 0, rest);
        let rest = ir.select(points[AGAIN], rest, negated);
        let points = ir.binary(CheckedMultiply, points[0], if self.stuck.is_some() { WIN } else { 1 });
        let value =
            ir.binary(if self.aim == Aim::Greatest { CheckedAdd } else { CheckedSubtract }, rest, points);
        ir.check(Less, UNKNOWN, value);
        update(ir, self.best, Max, value);
    }

    fn end(&self, ir: &mut Routine, _: Atom) {
        if let Some(seen) = self.seen {
            let grundy = self.least_missing(ir, seen);
            return self.ring.write(ir, &[grundy]);
        }
        let mut best = ir.get(self.best);
        let has_moves = ir.binary(Less, UNKNOWN, best);
        if self.stuck.is_some() {
            let sign = ir.binary(Min, best, 1);
            let sign = ir.binary(Max, sign, -1);
            best = ir.binary(Subtract, best, sign);
        }
        let value = ir.select(has_moves, best, self.stuck.unwrap_or(0) * WIN);
        self.ring.write(ir, &[value]);
    }
}
