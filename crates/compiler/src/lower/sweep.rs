//! The goal and the moves within a loop over the lowest digit of the key: see [`crate::sweep`].

use std::rc::Rc;

use bestplay_language::instance::Instance;
use bestplay_language::program::{Id, Program, Role};

use super::Lowering;
use crate::ir::Operator::*;
use crate::ir::{Atom, Memory, Op, Routine};
use crate::parts::Keying;
use crate::sweep::Filler;

/// The routine's arguments are the first key and the last, which differ only in that digit. It finds the first position in its memory.
/// There must be some digit.
pub fn sweep<'a, F: Filler + 'static>(
    program: &'a Program,
    instance: &'a Instance,
    keying: &Rc<Keying>,
    new_filler: impl FnOnce(&mut Routine) -> F,
) -> (Routine<'a>, Rc<F>) {
    let (mut lowering, given, filler) = Lowering::of_parts(program, instance, keying, new_filler);
    let digit = &keying.digits()[0];
    let ends = [0, 1].map(|word| lowering.ir.load(Memory::Position, word));
    lowering.take_position(instance, given);
    let first_value = lowering.ir.load(given, digit.home as i64);
    let shift = lowering.ir.binary(Multiply, ends[0], digit.sign);
    let shift = lowering.ir.binary(Subtract, first_value, shift);

    let moved: Vec<Id> =
        program.with_role(Role::State).filter(|(_, it)| it.is_moved).map(|(id, _)| id).collect();
    lowering.with_saved(&moved, &mut |this, saved| {
        let index = this.ir.temp();
        let round = this.ir.begin();
        let value = this.ir.binary(if digit.sign == 1 { Add } else { Subtract }, shift, Atom::Temp(index));
        let (low, high) = instance.allowed[digit.variable].ends();
        this.ir.check(AtMost, low, value);
        this.ir.check(AtMost, value, high);
        if this.locals[digit.variable].is_some() {
            this.bind(digit.variable, value);
        } else {
            this.store(digit.variable, Atom::Constant(digit.cell as i64), value);
        }
        filler.ring().come_to(&mut this.ir, Atom::Temp(index));

        let tried = this.ir.begin();
        let filled = this.ir.label();
        let outer = this.ir.begin();
        filler.begin(&mut this.ir);
        this.at_goal(&|ir| {
            filler.over(ir);
            ir.push(Op::Exit(filled));
        });
        this.make_all();
        this.ir.end_block(outer, filled);
        let tried = this.ir.end(tried);

        let handler = this.ir.begin();
        this.restore(saved);
        filler.fail(&mut this.ir);
        let handler = this.ir.end(handler);
        this.ir.push(Op::Catch(tried, handler));
        this.ir.end_for(round, index, ends, false);
    });
    (lowering.finish(), filler)
}
