//! Sums within a move that only add to its points, such as `points += sum(i in 1..m where l[i] <= x: a[i])`.
//!
//! With `m` terms, that cuts a row into `m` pieces and takes `m` rounds on each. But each term can be cut into pieces by itself.

use foldhash::HashMap;

use crate::ir::Operator::*;
use crate::ir::{Atom, Expr, Op, Register, Temp, keeps_to_itself, visit};

/// A loop whose rounds do nothing but add to a register, which then only adds to the points or takes from them.
#[derive(Clone, Copy)]
pub(super) struct Addends {
    pub(super) register: Register,
    pub(super) sign: i64,
}

/// Those of the move with this `body`, by the index of their loop. Also returns the temps on the way to the points.
pub(super) fn addends(body: &[Op]) -> (HashMap<Temp, Addends>, Vec<Temp>) {
    let mut values = HashMap::default();
    let mut uses = HashMap::<Temp, usize>::default();
    let mut points = Vec::new();
    visit(body, &mut |op| {
        op.atoms().filter_map(Atom::temp).for_each(|temp| *uses.entry(temp).or_default() += 1);
        if let Op::Let(temp, expr) = *op {
            values.insert(temp, expr);
        } else if let Op::Offer(offer) = op {
            points.push((offer.points, 1));
        }
    });
    let used_once = |atom: Atom| values.get(&atom.temp().filter(|temp| uses[temp] == 1)?).copied();
    let (mut found, mut partial_sums) = (HashMap::default(), Vec::new());
    if points.len() != 1 {
        return (found, partial_sums);
    }
    while let Some((atom, sign)) = points.pop() {
        partial_sums.extend(atom.temp());
        match used_once(atom) {
            Some(Expr::Binary(Add | CheckedAdd, left, right)) => points.extend([(left, sign), (right, sign)]),
            Some(Expr::Binary(Subtract | CheckedSubtract, left, right)) => {
                points.extend([(left, sign), (right, -sign)])
            }
            Some(Expr::Get(register)) => {
                let is_sum = |value| match used_once(value) {
                    Some(Expr::Binary(Add | CheckedAdd | Subtract | CheckedSubtract, before, _)) => {
                        used_once(before) == Some(Expr::Get(register))
                    }
                    _ => false,
                };
                found.extend(
                    summing_loop(body, register, atom, &is_sum)
                        .map(|index| (index, Addends { register, sign })),
                );
            }
            _ => {}
        }
    }
    (found, partial_sums)
}

/// The index of the one loop that sets `register`, if it only adds to that, and nothing else reads it but `total` afterwards.
fn summing_loop(body: &[Op], register: Register, total: Atom, is_sum: &dyn Fn(Atom) -> bool) -> Option<Temp> {
    let is_read = |op: &Op| matches!(*op, Op::Let(_, Expr::Get(read)) if read == register);
    let is_write = |op: &Op| matches!(*op, Op::Set(written, _) if written == register);
    let count = |ops: &[Op], test: &dyn Fn(&Op) -> bool| {
        let mut count = 0;
        visit(ops, &mut |op| count += usize::from(test(op)));
        count
    };
    // The loop is not within another, so it runs at most once before the offer.
    let mut ops = body;
    let (each, after) = loop {
        let place = ops.iter().position(|op| count(std::slice::from_ref(op), &is_write) > 0)?;
        if let Op::For(each) = &ops[place] {
            break (each, &ops[place + 1..]);
        }
        let Op::Block(_, inner) = &ops[place] else { return None };
        ops = inner;
    };
    // With one read and one write in a round, no write can undo another.
    let only_adds = count(body, &is_write) == 1
        && count(body, &is_read) == 2
        && count(&each.body, &is_read) == 1
        && count(
            &each.body,
            &|op| matches!(*op, Op::Set(written, value) if written == register && is_sum(value)),
        ) == 1
        && count(after, &|op| matches!(*op, Op::Let(temp, _) if Atom::Temp(temp) == total)) == 1;
    let is_tangled = |op: &Op| matches!(op, Op::Store(..) | Op::Offer(_) | Op::Loop(_) | Op::For(_));
    let round = [&[Op::Declare(register, Atom::Constant(0))], &each.body[..]].concat();
    (only_adds && keeps_to_itself(&round) && count(&each.body, &is_tangled) == 0).then_some(each.index)
}
