//! Drops the temps and registers that nothing needs, and the blocks and exits that make no difference.

use crate::ir::{Atom, Expr, Op, Routine, any, op_kind, visit};

/// Which temps and registers are needed. Registers are numbered after the temps.
struct Liveness {
    temps: usize,
    is_needed: Vec<bool>,
}

pub(super) fn run(routine: &mut Routine) {
    // An exit that is dropped no longer needs its test.
    for _ in 0..2 {
        let liveness = Liveness::of(routine);
        let has_loops = any(&routine.ops, &|op| *op == Op::Round);
        if !sweep(&mut routine.ops, &liveness, has_loops) {
            break;
        }
    }
}

/// Drops what only the analyses read.
pub(super) fn without_notes(routine: &mut Routine) {
    drop_notes(&mut routine.ops);
    run(routine);
}

fn drop_notes(ops: &mut Vec<Op>) {
    ops.retain(|op| !matches!(op, Op::Score(_)));
    for body in ops.iter_mut().flat_map(Op::bodies_mut) {
        drop_notes(body);
    }
}

impl Liveness {
    fn of(routine: &Routine) -> Liveness {
        let temps = routine.temps;
        let mut liveness = Liveness { temps, is_needed: vec![false; temps + routine.registers] };
        // Each pair says that the first needs the second.
        let mut needs = Vec::new();
        let mut waiting = Vec::new();
        visit(&routine.ops, &mut |op| {
            let read = op.atoms().filter_map(Atom::temp);
            match (op, liveness.sole_effect(op)) {
                (Op::Let(temp, Expr::Get(register)), _) => needs.push((*temp, temps + register)),
                (_, Some(written)) => needs.extend(read.map(|temp| (written, temp))),
                (_, None) => waiting.extend(read),
            }
        });
        needs.sort_unstable();
        while let Some(needed) = waiting.pop() {
            if !std::mem::replace(&mut liveness.is_needed[needed], true) {
                let from_here = &needs[needs.partition_point(|need| need.0 < needed)..];
                waiting.extend(from_here.iter().take_while(|need| need.0 == needed).map(|need| need.1));
            }
        }
        liveness
    }

    /// The temp or register that `op` writes, if it does nothing else.
    fn sole_effect(&self, op: &Op) -> Option<usize> {
        match *op {
            Op::Let(temp, _) if !op.may_fault() => Some(temp),
            Op::Declare(register, _) | Op::Set(register, _) => Some(self.temps + register),
            Op::Let(..) | Op::Store(..) | op_kind!(Check | Jump | Nest | Offer | Hint) => None,
        }
    }
}

/// Says whether an exit was dropped.
fn sweep(ops: &mut Vec<Op>, liveness: &Liveness, has_loops: bool) -> bool {
    let mut has_dropped_exit = false;
    for op in ops.iter_mut() {
        for body in op.bodies_mut() {
            has_dropped_exit |= sweep(body, liveness, has_loops);
        }
        if let Op::Block(label, body) | Op::Move(label, body) = op {
            while matches!(body.last(), Some(Op::Exit(exit) | Op::ExitUnless(_, exit)) if exit == label) {
                body.pop();
                has_dropped_exit = true;
            }
        }
    }
    ops.retain(|op| match op {
        Op::Block(_, body) | Op::Move(_, body) => !body.is_empty(),
        Op::ResetRounds => has_loops,
        Op::Check(_)
        | Op::CheckCells
        | Op::Round
        | Op::Loop(_)
        | Op::For(_)
        | Op::Catch(..)
        | op_kind!(Assign | Jump | Offer | Hint) => {
            liveness.sole_effect(op).is_none_or(|written| liveness.is_needed[written])
        }
    });
    has_dropped_exit
}
