//! How the values of a routine change as one counter advances, while all else in the position stays the same.
//!
//! With a rising `used`, the number `50 - used` can only fall, and the test `0 < 50 - used` can only turn false.

use bestplay_language::program::Id;
use foldhash::{HashSet, HashSetExt};

use crate::ir::{Atom, Expr, Label, Memory, Op, Operator, Routine, Temp, any, visit};

/// Loops that hand a trend on through more registers than this are not followed.
const MOST_PASSES: usize = 4;

#[derive(Clone, Copy, Default, PartialEq)]
struct Trend {
    may_rise: bool,
    may_fall: bool,
    /// It may change between other values than 0 and 1.
    is_number: bool,
}

const STEADY: Trend = Trend { may_rise: false, may_fall: false, is_number: false };
const UNKNOWN: Trend = Trend { may_rise: true, may_fall: true, is_number: true };

impl Trend {
    fn join(self, other: Trend) -> Trend {
        Trend {
            may_rise: self.may_rise || other.may_rise,
            may_fall: self.may_fall || other.may_fall,
            is_number: self.is_number || other.is_number,
        }
    }

    fn reversed(self) -> Trend {
        Trend { may_rise: self.may_fall, may_fall: self.may_rise, ..self }
    }

    fn as_number(self) -> Trend {
        Trend { is_number: self != STEADY, ..self }
    }

    fn as_truth(self) -> Trend {
        Trend { is_number: false, ..self }
    }

    /// As a test, it holds at the start of the counter if it ever does.
    fn only_fails(self) -> bool {
        !self.may_rise && !self.is_number
    }
}

pub(super) struct Trends<'r, 'a> {
    routine: &'r Routine<'a>,
    counter: Id,
    falls: bool,
    temps: Vec<Trend>,
    registers: Vec<Trend>,
    /// The values that moves store to the counter, and the tests that those lie within its type.
    stored: HashSet<Atom>,
    range_tests: HashSet<Temp>,
    /// The blocks whose exits only leave offers out.
    droppable: HashSet<Label>,
    /// One of the `range_tests` may fault.
    pub(super) may_overflow: bool,
}

impl<'r, 'a> Trends<'r, 'a> {
    /// `None` unless all that the advancing counter can do is to drop moves, to make the returned test fail, or to leave
    /// its type. The routine must be simplified.
    pub(super) fn of(routine: &'r Routine<'a>, counter: Id, falls: bool) -> Option<Self> {
        let mut trends = Trends {
            routine,
            counter,
            falls,
            temps: vec![STEADY; routine.temps],
            registers: vec![STEADY; routine.registers],
            stored: HashSet::new(),
            range_tests: HashSet::new(),
            droppable: HashSet::new(),
            may_overflow: false,
        };
        visit(&routine.ops, &mut |op| {
            if let Op::Store(memory, _, value) = *op
                && trends.is_counter(memory)
            {
                trends.stored.insert(value);
            } else if let Op::Move(label, _) = *op {
                trends.droppable.insert(label);
            } else if let Op::Block(label, body) = op
                && any(body, &|op| matches!(op, Op::Move(..)))
            {
                trends.droppable.insert(*label);
            }
        });
        for _ in 0..MOST_PASSES {
            let before = trends.registers.clone();
            let mut only_limits = true;
            visit(&routine.ops, &mut |op| only_limits &= trends.follow(op));
            if !only_limits || trends.registers == before {
                return only_limits.then_some(trends);
            }
        }
        None
    }

    fn is_counter(&self, memory: Memory) -> bool {
        matches!(memory, Memory::State { array, .. } if self.routine.arrays[array].variable == self.counter)
    }

    fn trend(&self, atom: Atom) -> Trend {
        atom.temp().map_or(STEADY, |temp| self.temps[temp])
    }

    /// Returns whether the operation uses the counter only as a limit.
    fn follow(&mut self, op: &Op) -> bool {
        let is_steady = op.atoms().all(|atom| self.trend(atom) == STEADY);
        match *op {
            Op::Let(temp, expr) => {
                self.temps[temp] = self.of_expr(expr, is_steady);
                if self.is_range_test(expr) {
                    self.range_tests.insert(temp);
                }
                is_steady || !op.may_fault()
            }
            Op::Declare(register, value) | Op::Set(register, value) => {
                self.registers[register] = self.registers[register].join(self.trend(value));
                true
            }
            Op::Store(memory, ..) => is_steady || self.is_counter(memory),
            Op::Check(Atom::Temp(test)) if self.range_tests.contains(&test) => {
                self.may_overflow = true;
                true
            }
            Op::ExitUnless(test, label) => {
                is_steady || self.trend(test).only_fails() && self.droppable.contains(&label)
            }
            Op::Return(test) => self.trend(test).only_fails(),
            Op::For(ref each) if each.is_parameter => {
                !self.trend(each.low).may_fall && !self.trend(each.high).may_rise
            }
            Op::Pin(_) | Op::Score(_) => true,
            Op::Check(_)
            | Op::CheckCells
            | Op::Exit(_)
            | Op::Block(..)
            | Op::Move(..)
            | Op::Loop(_)
            | Op::For(_)
            | Op::Catch(..)
            | Op::Round
            | Op::ResetRounds
            | Op::Offer(_)
            | Op::CopyPosition => is_steady,
        }
    }

    fn is_range_test(&self, expr: Expr) -> bool {
        let Expr::Binary(Operator::AtMost, left, right) = expr else { return false };
        let Some(counter) = self.routine.arrays.iter().find(|array| array.variable == self.counter) else {
            return false;
        };
        if self.falls {
            left == counter.bounds().low.into() && self.stored.contains(&right)
        } else {
            right == counter.bounds().high.into() && self.stored.contains(&left)
        }
    }

    /// `is_steady` says that its operands are.
    fn of_expr(&self, expr: Expr, is_steady: bool) -> Trend {
        match expr {
            Expr::Get(register) => self.registers[register],
            Expr::Load(memory, _) if self.is_counter(memory) => {
                Trend { may_rise: !self.falls, may_fall: self.falls, is_number: true }
            }
            Expr::Codes { .. } => UNKNOWN,
            Expr::Binary(..) | Expr::Select(..) | Expr::Load(..) | Expr::IsListed(..) if is_steady => STEADY,
            Expr::Binary(operator, left, right) => self.of_operation(operator, left, right),
            Expr::Select(test, then, otherwise) if self.trend(test) == STEADY => {
                self.trend(then).join(self.trend(otherwise))
            }
            Expr::Select(..) | Expr::Load(..) | Expr::IsListed(..) => UNKNOWN,
        }
    }

    fn of_operation(&self, operator: Operator, left: Atom, right: Atom) -> Trend {
        use Operator::*;
        let one = self.trend(left);
        let both = one.join(self.trend(right));
        let difference = one.join(self.trend(right).reversed());
        match (operator, right.constant()) {
            (Add | Min | Max, _) | (Multiply, Some(1..)) => both.as_number(),
            (Subtract, _) => difference.as_number(),
            (Less | AtMost, _) => difference.reversed().as_truth(),
            (And | Or, _) if !both.is_number => both,
            (Equal, Some(0)) if !one.is_number => one.reversed(),
            _ => UNKNOWN,
        }
    }
}
