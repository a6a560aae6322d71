//! How the value of a position is held, and how the values that its moves bring are joined.
//!
//! A value is a cost, a count, or both. Each is stored so that 0 means "no play", and joins as nothing would:
//!
//! | Part | Stored as | Joined by |
//! |---|---|---|
//! | A cost | The cost less a large number, so always negative | The least |
//! | A count modulo `m` | A number in `1..=m`, where `m` stands for the remainder 0 | The sum, less `m` if it passes that |

use bestplay_base::aim::Aim;

use crate::ir::Operator::*;
use crate::ir::{Atom, Bounds, Memory, Op, Register, Routine};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sum {
    Exact,
    /// A count past `most` stands for the one that is `period` less. `most` is less than two periods.
    Periodic {
        most: i64,
        period: i64,
    },
}

/// It has a cost, a count or both.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// Each part takes 32 bits, and not 64.
    pub is_narrow: bool,
    /// `None` if there is no cost.
    pub aim: Option<Aim>,
    pub sum: Option<Sum>,
}

/// The stored cost and count. A part that the format lacks is 0.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub(super) cost: Atom,
    pub(super) count: Atom,
}

impl Value {
    pub(super) const NO_PLAY: Value = Value { cost: Atom::Constant(0), count: Atom::Constant(0) };
}

impl Format {
    #[inline]
    pub fn parts(self) -> u64 {
        u64::from(self.aim.is_some()) + u64::from(self.sum.is_some())
    }

    /// No cost of a position or of a move may lie further from 0.
    pub fn limit(self) -> i64 {
        if self.is_narrow { (1 << 29) - 1 } else { (1 << 61) - 1 }
    }

    /// The greatest count that can be stored.
    pub fn most_count(self) -> i64 {
        if self.is_narrow { i32::MAX.into() } else { i64::MAX / 2 }
    }

    /// What is stored for the cost 0. Twice the limit leaves room for one more move on either side.
    pub fn zero(self) -> i64 {
        -2 * (self.limit() + 1)
    }
}

impl Sum {
    /// The sum of two stored counts, as the loop makes it. `None` if it passes `most_exact`.
    #[inline]
    pub fn of(self, one: i64, other: i64, most_exact: i64) -> Option<i64> {
        let count = one + other;
        let Sum::Periodic { most, period } = self else { return (count <= most_exact).then_some(count) };
        let reduced = |count| if count > most { count - period } else { count };
        Some(reduced(reduced(count)))
    }
}

/// Writes the operations on values. They fault where one does not fit the format.
#[derive(Clone, Copy)]
pub(super) struct Values {
    pub(super) format: Format,
    pub(super) memory: Memory,
}

impl Values {
    /// The offsets of the cost and of the count of a slot.
    fn offsets(&self, ir: &mut Routine, slot: Atom) -> [Atom; 2] {
        let first = ir.binary(Multiply, slot, self.format.parts() as i64);
        [first, ir.binary(Add, first, self.format.parts() as i64 - 1)]
    }

    pub(super) fn load(&self, ir: &mut Routine, slot: Atom) -> Value {
        let [cost, count] = self.offsets(ir, slot);
        Value {
            cost: if self.format.aim.is_some() { ir.load(self.memory, cost) } else { Atom::Constant(0) },
            count: if self.format.sum.is_some() { ir.load(self.memory, count) } else { Atom::Constant(0) },
        }
    }

    pub(super) fn store(&self, ir: &mut Routine, slot: Atom, value: Value) {
        let [cost, count] = self.offsets(ir, slot);
        if self.format.aim.is_some() {
            ir.push(Op::Store(self.memory, cost, value.cost));
        }
        if self.format.sum.is_some() {
            ir.push(Op::Store(self.memory, count, value.count));
        }
    }

    /// Not 0 unless the value says "no play".
    pub(super) fn has_play(&self, value: Value) -> Atom {
        if self.format.aim.is_some() { value.cost } else { value.count }
    }

    /// Makes sure that one more move can be added to a stored cost.
    pub(super) fn check_cost(&self, ir: &mut Routine, stored: Atom) {
        if self.format.aim.is_some() {
            self.check_near(ir, stored, self.format.zero());
        }
    }

    fn check_near(&self, ir: &mut Routine, number: Atom, middle: i64) {
        let limit = self.format.limit();
        let above_least = ir.binary(Subtract, number, middle - limit);
        ir.check(AtMostUnsigned, above_least, 2 * limit);
    }

    /// A stored cost with a move added, whose `points` lie within `bounds`.
    pub(super) fn with_move(&self, ir: &mut Routine, stored: Atom, points: Atom, bounds: Bounds) -> Atom {
        let Some(aim) = self.format.aim else { return stored };
        let limit = self.format.limit();
        if !(Bounds { low: -limit, high: limit }).covers(bounds) {
            self.check_near(ir, points, 0);
        }
        ir.binary(if aim == Aim::Least { Add } else { Subtract }, stored, points)
    }

    /// Points as something to be minimised.
    pub(super) fn as_cost(&self, ir: &mut Routine, points: Atom) -> Atom {
        if self.format.aim == Some(Aim::Greatest) { ir.binary(CheckedSubtract, 0, points) } else { points }
    }

    /// The stored count for a number of plays that is at least 1.
    pub(super) fn reduced(&self, ir: &mut Routine, plays: Atom) -> Atom {
        let Some(Sum::Periodic { most, period }) = self.format.sum else {
            ir.check(AtMost, plays, self.format.most_count());
            return plays;
        };
        let least = most - period + 1;
        let above = ir.binary(Subtract, plays, least);
        let rest = ir.binary(RemainderUnsigned, above, period);
        let reduced = ir.binary(Add, rest, least);
        if least == 1 { reduced } else { ir.binary(Min, plays, reduced) }
    }

    pub(super) fn join_into(&self, ir: &mut Routine, slot: Atom, new: Value) {
        let known = self.load(ir, slot);
        let joined = self.join(ir, known, new);
        self.store(ir, slot, joined);
    }

    pub(super) fn declare(&self, ir: &mut Routine, first: Value) -> Joined {
        Joined { values: *self, cost: ir.declare(first.cost), count: ir.declare(first.count) }
    }

    /// The lesser cost, and the count of the plays that have it.
    pub(super) fn join(&self, ir: &mut Routine, known: Value, new: Value) -> Value {
        let cost = ir.binary(Min, known.cost, new.cost);
        let Some(sum) = self.format.sum else { return Value { cost, ..known } };
        let [known, new] = [known, new].map(|value| {
            let is_best = ir.binary(Equal, value.cost, cost);
            ir.select(is_best, value.count, 0)
        });
        let mut count = ir.binary(Add, known, new);
        let Sum::Periodic { most, period } = sum else {
            ir.check(AtMost, count, self.format.most_count());
            return Value { cost, count };
        };
        for _ in 0..most.cast_unsigned().div_ceil(period.cast_unsigned()) {
            let fits = ir.binary(AtMost, count, most);
            let reduced = ir.binary(Subtract, count, period);
            count = ir.select(fits, count, reduced);
        }
        Value { cost, count }
    }
}

/// A value in registers, to which others are joined.
#[derive(Clone, Copy)]
pub(super) struct Joined {
    values: Values,
    cost: Register,
    count: Register,
}

impl Joined {
    pub(super) fn get(&self, ir: &mut Routine) -> Value {
        let cost = if self.values.format.aim.is_some() { ir.get(self.cost) } else { Atom::Constant(0) };
        Value { cost, count: ir.get(self.count) }
    }

    pub(super) fn join(&self, ir: &mut Routine, new: Value) {
        let known = self.get(ir);
        let joined = self.values.join(ir, known, new);
        ir.ops.extend([Op::Set(self.cost, joined.cost), Op::Set(self.count, joined.count)]);
    }
}
