//! Over which values of a counter are the moves all alike?
//!
//! In `move step { i += 1; require i <= n }`, the test depends on `i`. But range analysis settles it for every `i` in `0..n - 1`, and
//! what is left only adds to `i`. So on that range one stage is like the next.

use std::ops::RangeInclusive;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_input::Allowed;
use foldhash::HashSet;

use super::offers::onward_offers;
use crate::ir::{Atom, Bounds, Expr, Memory, Offer, Op, Operator, Routine, op_kind, visit};
use crate::passes::{Pass, Pipeline};

/// A single number of the position that no move takes back.
#[derive(Clone, Copy)]
pub struct Counter {
    pub array: usize,
    pub falls: bool,
    pub longest_step: u64,
}

/// The counters of `moves`, whose ranges must be known.
pub fn counters(moves: &Routine) -> Vec<Counter> {
    let offers = onward_offers(&moves.ops);
    let mut counters = Vec::new();
    for (array, variable) in moves.arrays.iter().enumerate() {
        let is_number = variable.is_single() && matches!(variable.allowed, Some(Allowed::Range(_)));
        let Bounds { low, high } =
            offers.iter().map(|offer| offer.rise(array)).fold(Bounds::of(0), Bounds::join);
        if is_number && (low == 0) != (high == 0) {
            counters.push(Counter { array, falls: low < 0, longest_step: high.abs_diff(low) });
        }
    }
    counters
}

impl Counter {
    /// The origin of the first offer that depends on the counter, while that is among `values`. `None` if only its own next
    /// value does.
    pub fn reader(
        self,
        moves: &Routine,
        values: RangeInclusive<i64>,
        budget: &Budget,
    ) -> Result<Option<usize>, Stopped> {
        let allowed = Allowed::Range(values);
        let mut within = moves.clone();
        within.arrays[self.array].allowed = Some(&allowed);
        let mut pipeline = Pipeline { budget, observer: None };
        pipeline.find_ranges(&mut within)?;
        pipeline.run(Pass::DropNotes, &mut within, None)?;

        let mut flow = Flow { array: self.array, temps: HashSet::default(), registers: HashSet::default() };
        // A register that is set late in a loop is read early in its next round.
        let mut known = usize::MAX;
        while known != flow.registers.len() {
            known = flow.registers.len();
            let mut is_read = false;
            let mut origin = None;
            visit(&within.ops, &mut |op| {
                is_read = is_read || flow.is_read_by(op);
                if is_read && let Op::Offer(offer) = op {
                    origin.get_or_insert(offer.origin);
                }
            });
            if is_read {
                return Ok(Some(origin.unwrap_or(Offer::NO_MOVE)));
            }
        }
        Ok(None)
    }
}

/// The temps and registers that may hold the counter plus something else.
struct Flow {
    array: usize,
    temps: HashSet<usize>,
    registers: HashSet<usize>,
}

impl Flow {
    /// Whether `op` does more with the counter than to shift it and hand it on.
    fn is_read_by(&mut self, op: &Op) -> bool {
        let has = |atom: Atom| atom.temp().is_some_and(|temp| self.temps.contains(&temp));
        let reads = op.atoms().any(has);
        match *op {
            Op::Let(temp, expr) => {
                let (is_counter, is_shift) = match expr {
                    Expr::Load(Memory::State { array, .. }, _) if array == self.array => (true, true),
                    Expr::Codes { array, .. } if array == self.array => (true, false),
                    Expr::Get(register) => (self.registers.contains(&register), true),
                    Expr::Binary(Operator::Add, left, right) => (reads, has(left) != has(right)),
                    Expr::Binary(Operator::Subtract, _, right) => (reads, !has(right)),
                    Expr::Select(test, ..) => (reads, !has(test)),
                    Expr::Binary(..) | Expr::Load(..) | Expr::Codes { .. } | Expr::IsListed(..) => {
                        (reads, false)
                    }
                };
                if is_counter {
                    self.temps.insert(temp);
                }
                is_counter && !is_shift
            }
            Op::Declare(register, _) | Op::Set(register, _) => {
                if reads {
                    self.registers.insert(register);
                }
                false
            }
            Op::Store(Memory::State { array, .. }, ..) if array == self.array => false,
            Op::Store(..) | op_kind!(Check | Jump | Nest | Offer | Hint) => reads,
        }
    }
}
