//! Moves that stop early. The first best play needs only the first move that fits, and a range may have millions after it.

use bestplay_base::budget::{Budget, Stopped};

use crate::ir::Operator::*;
use crate::ir::{Atom, Memory, Op, Routine, visit_mut};
use crate::layout::Layout;
use crate::passes::{Pass, Pipeline};

/// Makes the offers of `moves` in their order, until its parameters have taken so many values. That number is a further word
/// after the position, which must have one word. So each offer gets a second word too, which means nothing.
pub fn first_offers<'a>(
    moves: &Routine<'a>,
    layout: &Layout,
    budget: &Budget,
) -> Result<Routine<'a>, Stopped> {
    let mut ir = moves.clone();
    Pipeline::new(budget).run(Pass::Pack, &mut ir, Some(layout))?;
    ir.words = 2;
    let mut body = std::mem::take(&mut ir.ops);
    let allowed = ir.load(Memory::Position, 1);
    let left = ir.declare(allowed);
    let enough = ir.label();
    visit_mut(&mut body, &mut |op| {
        if let Op::For(each) = op
            && each.is_parameter
        {
            let outer = ir.begin();
            let before = ir.get(left);
            ir.push(Op::ExitUnless(before, enough));
            let after = ir.binary(Subtract, before, Atom::Constant(1));
            ir.push(Op::Set(left, after));
            each.body.splice(..0, ir.end(outer));
        }
    });
    ir.push(Op::Block(enough, body));
    Ok(ir)
}
