//! Lists only the subsets of a mask, where a parameter is tested to be one. Over all masks of `n` bits that makes 3^n rounds, not 4^n.
//!
//! ```text
//! for s in low..high                     s = 0
//!     exit unless s & mask == s          loop until s is past `high`, or is 0 again
//!     ...                                    if s >= low: the same body
//!                                            s = (s - mask) & mask
//! ```
//!
//! The subsets come in rising order, as the parameter did. See Knuth, *The Art of Computer Programming*, volume 4A, section 7.1.3.

use foldhash::{HashMap, HashMapExt};

use super::ranges::straightened;
use crate::ir::Operator::*;
use crate::ir::{Atom, Expr, For, Op, Operator, Routine, Temp, op_kind};

const MOST_DEPTH: u32 = 4;

/// What a round works out before its first test.
struct Opening {
    index: Atom,
    values: HashMap<Temp, Expr>,
}

/// Works out the mask, if a round does nothing at all unless the index is a subset of that.
pub(super) fn mask_of(ir: &mut Routine, each: &For) -> Option<Atom> {
    if each.low.constant().is_some_and(|low| low < 0) {
        return None;
    }
    let mut opening = Opening { index: Atom::Temp(each.index), values: HashMap::new() };
    let (ops, ends) = straightened(&each.body);
    for op in ops {
        match *op {
            Op::Let(temp, expr) if !op.may_fault() => drop(opening.values.insert(temp, expr)),
            Op::ExitUnless(test, label) if ends.contains(&label) => {
                if let Some((bits, are_barred)) = opening.bits_in(test) {
                    let bits = opening.work_out(ir, bits);
                    return Some(if are_barred { ir.binary(Subtract, -1, bits) } else { bits });
                }
            }
            Op::Declare(..) | Op::Round | Op::ResetRounds => {}
            Op::Let(..)
            | Op::Set(..)
            | Op::Store(..)
            | Op::Check(_)
            | Op::CheckCells
            | op_kind!(Jump | Nest | Offer | Hint) => break,
        }
    }
    None
}

impl Opening {
    /// The operands of `value`, in both orders, if `operator` gives it.
    fn operands(&self, value: Atom, operator: Operator) -> Vec<[Atom; 2]> {
        match value.temp().and_then(|temp| self.values.get(&temp)) {
            Some(&Expr::Binary(found, left, right)) if found == operator => {
                vec![[left, right], [right, left]]
            }
            _ => Vec::new(),
        }
    }

    /// The other operand, if `operator` gives `value` from the index and something from before the loop.
    fn beside_index(&self, value: Atom, operator: Operator) -> Option<Atom> {
        let [_, other] = self.operands(value, operator).into_iter().find(|[one, _]| *one == self.index)?;
        self.is_fixed(other, MOST_DEPTH).then_some(other)
    }

    /// Whether `value` comes from before the loop, through at most `depth` operators that cannot trap.
    fn is_fixed(&self, value: Atom, depth: u32) -> bool {
        match value.temp().and_then(|temp| self.values.get(&temp)) {
            None => value != self.index,
            Some(&Expr::Binary(operator, left, right)) if depth > 0 && !operator.divides() => {
                self.is_fixed(left, depth - 1) && self.is_fixed(right, depth - 1)
            }
            Some(_) => false,
        }
    }

    /// Writes the operations that give a fixed value.
    fn work_out(&self, ir: &mut Routine, value: Atom) -> Atom {
        let Some(&Expr::Binary(operator, left, right)) = value.temp().and_then(|temp| self.values.get(&temp))
        else {
            return value;
        };
        let [left, right] = [left, right].map(|operand| self.work_out(ir, operand));
        ir.binary(operator, left, right)
    }

    /// The `m` of `s & m == s`, `s | m == m` or `s & m == 0`, and whether it is the last of these.
    fn bits_in(&self, test: Atom) -> Option<(Atom, bool)> {
        for [one, other] in self.operands(test, Equal) {
            match (self.beside_index(one, And), self.beside_index(one, Or)) {
                (Some(mask), _) if other == self.index => return Some((mask, false)),
                (Some(mask), _) if other == Atom::Constant(0) => return Some((mask, true)),
                (_, Some(mask)) if other == mask => return Some((mask, false)),
                _ => {}
            }
        }
        None
    }
}

/// Writes the loop, and returns the rounds that it has made.
pub(super) fn write(ir: &mut Routine, each: For, mask: Atom) -> Atom {
    // A subset with the sign bit is no index.
    ir.check(AtMost, 0, each.low);
    let mask = ir.binary(And, mask, i64::MAX);
    let subset = ir.declare(0);
    let rounds = ir.declare(0);
    let [end, too_low] = [(); 2].map(|()| ir.label());
    let outer = ir.begin();
    let inner = ir.begin();
    let index = Atom::Temp(each.index);
    ir.push(Op::Let(each.index, Expr::Get(subset)));
    let is_within = ir.binary(AtMost, index, each.high);
    ir.push(Op::ExitUnless(is_within, end));
    let round = ir.begin();
    let is_within = ir.binary(AtMost, each.low, index);
    ir.push(Op::ExitUnless(is_within, too_low));
    ir.ops.extend(each.body);
    ir.end_block(round, too_low);
    super::increase(ir, rounds, Atom::Constant(1));
    let next = ir.binary(Subtract, index, mask);
    let next = ir.binary(And, next, mask);
    ir.push(Op::Set(subset, next));
    ir.push(Op::ExitUnless(next, end));
    let body = ir.end(inner);
    ir.push(Op::Loop(body));
    ir.end_block(outer, end);
    ir.get(rounds)
}
