//! A move whose parameter runs over a range of neighbouring positions is made once, for the whole range.
//!
//! ```text
//! move jump(j: at + 1..n) { require j - at <= k; require open[j]; cost += leave[at] + land[j]; at = j }
//!
//! at the origin     the range is at + 1..min(n, at + k), and gets the cost so far plus leave[at]
//! at each target    the best that has arrived is dropped unless open[at], and else costs land[at] more
//! ```
//!
//! `sinks/` holds what is on its way. A fault only makes the evaluator give up, so this code may fault where the rules would not.
//! But it must fault wherever they would.

mod algebra;
mod intervals;
mod terms;

use algebra::{Algebra, FUEL};
use bestplay_input::Allowed;
use foldhash::HashMap;
use intervals::{Interval, Test};
use terms::{Points, Term};

use crate::ir::Operator::*;
use crate::ir::{
    Atom, Bounds, Expr, For, Label, Memory, Offer, Op, Routine, Temp, any, keeps_to_itself, op_kind,
};

#[derive(Clone)]
pub(super) struct Ranged {
    /// The index of its loop.
    pub(super) index: Temp,
    /// The array of the number that the parameter moves, and whether that rises with it.
    pub(super) axis: usize,
    pub(super) rises: bool,
    /// No range has more positions.
    pub(super) longest: u64,
    /// See [`Techniques::hoping_for_order`](super::Techniques::hoping_for_order).
    pub(super) hopes_for_order: bool,
    /// The blocks that last to the end of a round.
    ends: Vec<Label>,
    at_origin: Vec<Step>,
    /// Each is a test that drops the round if it has `true`, and otherwise one that faults.
    at_target: Vec<(Term, bool)>,
    offer: Offer,
    points: Points,
}

#[derive(Clone)]
enum Step {
    /// It runs once, as in the first round.
    Run(Op),
    Narrow(Test),
    /// It faults unless all rounds that are left pass.
    Check(Test),
    /// The last round that passes this is left out.
    Hole(Test),
    /// It faults unless this offset lies from 0 to that.
    Offset(Atom, Atom),
}

/// The rounds that make an offer, counted from the first of the loop.
pub(super) struct Rounds {
    pub(super) intervals: Vec<Interval>,
    /// The term of the origin by which a term of the target is multiplied.
    pub(super) slope: Atom,
}

/// Why a move whose parameter runs over neighbouring positions cannot be made once.
#[derive(Clone, Copy)]
pub struct NearMiss {
    pub origin: usize,
    /// A clause, whose subject is the move.
    pub what: &'static str,
}

const MIXED_TEST: &str =
    "has a test that neither bounds its parameter nor reads only the position that it leads to";
const MIXED_POINTS: &str =
    "has points that are not a term of each end, plus at most one product of such terms";
const TANGLED: &str = "branches on its parameter, or does more with it than to move one number";

impl Ranged {
    /// `None` if the parameter moves no number by 1 at a time. `values` has the expression of each temp of `routine`.
    pub(super) fn of(
        each: &For,
        routine: &Routine,
        values: &HashMap<Temp, Expr>,
    ) -> Option<Result<Ranged, NearMiss>> {
        let (ops, ends) = straightened(&each.body);
        let [ops @ .., Op::Offer(offer)] = &ops[..] else { return None };
        let slopes = HashMap::from_iter([(each.index, 1)]);
        let (varying, stored) = Default::default();
        let mut algebra =
            Algebra { routine, values, index: each.index, slopes, varying, stored, fuel: FUEL.into() };
        for op in ops {
            if let Op::Let(temp, expr) = **op {
                algebra.classify(temp, expr);
            } else if let Op::Store(Memory::State { array, .. }, _, value) = **op
                && algebra.is_number(array)
            {
                algebra.stored.insert(array, value);
            }
        }
        let step_of = |(&array, &value)| Some((array, algebra.slope(value).filter(|step| step.abs() == 1)?));
        let (axis, step) = algebra.stored.iter().find_map(step_of).filter(|_| !offer.finishes)?;
        let near_miss = |what| NearMiss { origin: offer.origin, what };
        if !keeps_to_itself(&each.body) {
            return Some(Err(near_miss(TANGLED)));
        }
        let ranged = part(ops, &algebra, axis).and_then(|(at_origin, at_target)| {
            let points =
                algebra.products(offer.points, axis, step).and_then(Points::of).ok_or(MIXED_POINTS)?;
            let Bounds { low, high } = offer.rise(axis);
            let longest = high
                .abs_diff(low)
                .min(routine.arrays[axis].allowed.map_or(0, Allowed::last_index))
                .saturating_add(1);
            let offer = Offer { bounds: Bounds::ANY, rises: None, ..(**offer).clone() };
            Ok(Ranged {
                index: each.index,
                axis,
                rises: step > 0,
                longest,
                hopes_for_order: false,
                ends,
                at_origin,
                at_target,
                offer,
                points,
            })
        });
        Some(ranged.map_err(near_miss))
    }

    /// Whether some rounds are dropped at the target. What the rules have proved from that need not hold at the origin.
    pub(super) fn drops_at_target(&self) -> bool {
        self.at_target.iter().any(|(_, drops)| *drops)
    }

    pub(super) fn has_product(&self) -> bool {
        self.points.cross.is_some()
    }

    /// The bounds of the term of the target that is multiplied by one of the origin, if there is one.
    pub(super) fn cross_bounds(&self, ir: &Routine) -> Option<Bounds> {
        self.points.cross.as_ref().map(|[_, term]| term.bounds(ir))
    }

    /// A move that stands for all rounds of `each`. Its offer leads where the first round would, for the points of the origin.
    pub(super) fn at_origin(&self, ir: &mut Routine, each: &For) -> (Op, Rounds) {
        let end = ir.label();
        let outer = ir.begin();
        let blocks: Vec<_> = self.ends.iter().map(|_| ir.begin()).collect();
        let is_entered = ir.binary(AtMost, each.low, each.high);
        ir.push(Op::ExitUnless(is_entered, end));
        ir.push(Op::Let(self.index, Expr::Binary(Add, each.low, Atom::Constant(0))));
        let all = [Atom::Constant(0), ir.binary(Subtract, each.high, each.low)];
        let mut rounds = all;
        let mut hole = None;
        for step in &self.at_origin {
            match step {
                Step::Run(op) => ir.push(op.clone()),
                Step::Narrow(test) => {
                    rounds = test.narrow(ir, rounds);
                    let is_any_left = ir.binary(AtMost, rounds[0], rounds[1]);
                    ir.push(Op::ExitUnless(is_any_left, end));
                }
                Step::Check(test) => {
                    for (passing, before) in test.narrow(ir, rounds).into_iter().zip(rounds) {
                        ir.check(Equal, passing, before);
                    }
                }
                Step::Offset(offset, last) => ir.check(AtMostUnsigned, *offset, *last),
                Step::Hole(test) => hole = Some(test.narrow(ir, [all[0], Atom::Constant(i64::MAX)])[1]),
            }
        }
        let mut intervals = vec![rounds];
        if let Some(hole) = hole {
            let [before, after] = [-1, 1].map(|side| ir.binary(Add, hole, side));
            intervals = vec![
                [rounds[0], ir.binary(Min, rounds[1], before)],
                [ir.binary(Max, rounds[0], after), rounds[1]],
            ];
        }
        let slope = self.points.cross.as_ref().map_or(Atom::Constant(0), |[slope, _]| slope.write(ir));
        let points = self.points.origin.write(ir);
        ir.push(Op::Offer(Box::new(Offer { points, ..self.offer.clone() })));
        for (inner, &label) in blocks.into_iter().rev().zip(&self.ends) {
            ir.end_block(inner, label);
        }
        (Op::Move(end, ir.end(outer)), Rounds { intervals, slope })
    }

    /// Exits to `dropped` unless the rounds that lead here are made. Returns the points of the target, and its term of the
    /// product.
    pub(super) fn at_target(&self, ir: &mut Routine, dropped: Label) -> [Atom; 2] {
        for (term, drops) in &self.at_target {
            let test = term.write(ir);
            ir.push(if *drops { Op::ExitUnless(test, dropped) } else { Op::Check(test) });
        }
        let cross = self.points.cross.as_ref().map_or(Atom::Constant(0), |[_, term]| term.write(ir));
        [self.points.target.write(ir), cross]
    }
}

/// The operations of a round without the blocks that last to its end, and the labels of those.
pub(super) fn straightened(mut ops: &[Op]) -> (Vec<&Op>, Vec<Label>) {
    let mut straight = Vec::new();
    let mut ends = Vec::new();
    while let [op, rest @ ..] = ops {
        ops = rest;
        if let (Op::Block(label, body) | Op::Move(label, body), []) = (op, rest) {
            ends.push(*label);
            ops = body;
        } else if !matches!(op, Op::Round | Op::ResetRounds) {
            straight.push(op);
        }
    }
    (straight, ends)
}

type Parted = (Vec<Step>, Vec<(Term, bool)>);

/// Gives each operation to the origin or to the target.
fn part(ops: &[&Op], algebra: &Algebra, axis: usize) -> Result<Parted, &'static str> {
    let mut at_origin = Vec::new();
    let mut at_target: Vec<(Term, bool)> = Vec::new();
    for &op in ops {
        let changes = |op: &Op| op.atoms().any(|atom| !algebra.is_fixed(atom));
        // Past a test of the target or a hole, the origin can no longer tell whether any round has come this far.
        let is_unsure = at_target.iter().any(|(_, drops)| *drops)
            || at_origin.iter().any(|it| matches!(it, Step::Hole(_)));
        // A fault at the target is met only by the rounds that the origin lets through.
        let may_drop = at_target.iter().all(|(_, drops)| *drops);
        match *op {
            Op::Let(temp, _) if algebra.varying.contains(&temp) => {
                if op.may_fault() {
                    let value = algebra.at_target(Atom::Temp(temp)).ok_or(MIXED_POINTS)?;
                    at_target.push((value.with(Or, Term::constant(1)), false));
                }
            }
            Op::ExitUnless(test, _) | Op::Check(test) => {
                let drops = matches!(op, Op::ExitUnless(..));
                match (algebra.test(test, true), algebra.hole(test)) {
                    (Some(bounds), _) if !drops => at_origin.push(Step::Check(bounds)),
                    (Some(bounds), _) if may_drop => at_origin.push(Step::Narrow(bounds)),
                    _ if let Some(term) = algebra.at_target(test) => at_target.push((term, drops)),
                    (_, Some(hole)) if drops && may_drop && !is_unsure => at_origin.push(Step::Hole(hole)),
                    _ => return Err(MIXED_TEST),
                }
            }
            Op::Store(Memory::State { array, .. }, ..)
                if algebra.is_number(array) && (array == axis || !changes(op)) =>
            {
                at_origin.push(Step::Run(op.clone()));
            }
            Op::Let(_, Expr::Load(memory, offset)) if is_unsure => {
                let last = Atom::Constant(algebra.routine.len_of(memory) as i64 - 1);
                at_origin.push(Step::Offset(offset, last));
                at_origin.push(Step::Run(op.clone()));
            }
            Op::Let(_, Expr::Binary(operator, _, divisor))
                if is_unsure && operator.divides() && divisor.constant() < Some(1) =>
            {
                return Err(TANGLED);
            }
            Op::Let(..) => at_origin.push(Step::Run(op.clone())),
            Op::Declare(..)
            | Op::Set(..)
            | Op::Store(..)
            | Op::CheckCells
            | Op::Round
            | Op::ResetRounds
            | Op::Exit(_)
            | Op::Return(_)
            | op_kind!(Nest | Offer | Hint) => {
                let is_plain = !matches!(op, Op::Exit(_))
                    && !any(std::slice::from_ref(op), &|op| changes(op) || has_effect(op, algebra));
                if !is_plain || is_unsure || !may_drop {
                    return Err(TANGLED);
                }
                at_origin.push(Step::Run(op.clone()));
            }
        }
    }
    Ok((at_origin, at_target))
}

/// Whether it does something that the analysis of a straight round would have to see.
fn has_effect(op: &Op, algebra: &Algebra) -> bool {
    match *op {
        Op::Store(Memory::State { array, .. }, ..) => algebra.is_number(array),
        Op::Move(..) | op_kind!(Offer) => true,
        Op::Block(..) | Op::Loop(_) | Op::For(_) | Op::Catch(..) | op_kind!(Assign | Check | Jump | Hint) => {
            false
        }
    }
}
