//! Replaces the last exit before an offer by a condition on that offer. The last test of a move is often
//! the one that cannot be predicted: is there a wall?

use crate::ir::{Atom, Expr, Label, Memory, Op, Routine, op_kind, visit_mut};

/// The values that may be worked out for a move that is then not offered.
const MOST_WASTED: usize = 20;

pub(super) fn run(routine: &mut Routine) {
    visit_mut(&mut routine.ops, &mut |op| {
        if let Op::Block(label, body) = op {
            fold_last_test(*label, body);
        }
    });
}

#[inline(never)]
fn fold_last_test(label: Label, body: &mut Vec<Op>) {
    let [before @ .., Op::Offer(offer)] = &mut body[..] else { return };
    let Some(exit) = before.iter().rposition(|op| !is_inert(op, before)) else { return };
    let is_work = |op: &&Op| matches!(op, Op::Let(_, expr) if !matches!(expr, Expr::Get(_)));
    if let Op::ExitUnless(test, to) = before[exit]
        && to == label
        && offer.only_if.is_none()
        && before[exit..].iter().filter(is_work).count() <= MOST_WASTED
    {
        offer.only_if = Some(test);
        body.remove(exit);
    }
}

/// Whether `op` does no harm on values that the test refuses, and has no effect outside `block`.
fn is_inert(op: &Op, block: &[Op]) -> bool {
    match *op {
        Op::Let(_, Expr::Binary(operator, ..)) => {
            !operator.is_checked() && !operator.divides() && !operator.is_call()
        }
        Op::Let(_, Expr::Get(_) | Expr::Select(..)) | Op::Declare(..) => true,
        Op::Let(_, Expr::Load(Memory::Position, Atom::Constant(_))) => true,
        Op::Store(Memory::Next, Atom::Constant(_), _) => true,
        Op::Set(register, _) => {
            block.iter().rev().any(|op| matches!(op, Op::Declare(own, _) if *own == register))
        }
        Op::Let(..) | Op::Store(..) | op_kind!(Check | Jump | Nest | Offer | Hint) => false,
    }
}
