//! Tests that let one interval of a loop's rounds through, and the code that works that interval out.

use crate::ir::Operator::*;
use crate::ir::{Atom, Routine};

/// No operand of a comparison is further from 0, so their difference fits a word.
const MOST: i64 = 1 << 61;

#[derive(Clone)]
pub(super) enum Test {
    /// It is the same in all rounds, and must be true or must be false.
    Fixed(Atom, bool),
    /// With each round, `left - right` rises by 1 or falls by 1.
    AtMost {
        left: Atom,
        right: Atom,
        is_strict: bool,
        left_rises: bool,
    },
    Both(Box<[Test; 2]>),
    /// All rounds pass if the fixed test does.
    Either(Atom, bool, Box<Test>),
}

/// The first round and the last, counted from 0.
pub(super) type Interval = [Atom; 2];

impl Test {
    /// `None` for an `or` of two tests that both change, since that may let two intervals through.
    pub(super) fn joined(one: Test, other: Test, needs_both: bool) -> Option<Test> {
        match (one, other) {
            (one, other) if needs_both => Some(Test::Both(Box::new([one, other]))),
            (Test::Fixed(atom, holds), rest) | (rest, Test::Fixed(atom, holds)) => {
                Some(Test::Either(atom, holds, Box::new(rest)))
            }
            _ => None,
        }
    }

    /// The part of an interval that passes. All temps have their values of round 0.
    pub(super) fn narrow(&self, ir: &mut Routine, [first, last]: Interval) -> Interval {
        let passes = |ir: &mut Routine, atom, holds| ir.binary(if holds { Unequal } else { Equal }, atom, 0);
        match *self {
            Test::Fixed(atom, holds) => {
                let passes = passes(ir, atom, holds);
                [first, ir.select(passes, last, -1)]
            }
            Test::AtMost { left, right, is_strict, left_rises } => {
                for operand in [left, right] {
                    let raised = ir.binary(Add, operand, MOST);
                    ir.check(AtMostUnsigned, raised, 2 * MOST);
                }
                let room = ir.binary(Subtract, right, left);
                let room = ir.binary(Subtract, room, i64::from(is_strict));
                if left_rises {
                    return [first, ir.binary(Min, last, room)];
                }
                let lack = ir.binary(Subtract, 0, room);
                [ir.binary(Max, first, lack), last]
            }
            Test::Both(ref tests) => tests.iter().fold([first, last], |rounds, test| test.narrow(ir, rounds)),
            Test::Either(atom, holds, ref other) => {
                let passes = passes(ir, atom, holds);
                let narrowed = other.narrow(ir, [first, last]);
                [ir.select(passes, first, narrowed[0]), ir.select(passes, last, narrowed[1])]
            }
        }
    }
}
