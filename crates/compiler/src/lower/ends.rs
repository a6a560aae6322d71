//! The goal and the moves in one routine.

use bestplay_language::instance::Instance;
use bestplay_language::program::Program;

use super::Lowering;
use crate::ir::{Atom, Bounds, Offer, Op, Routine};
use crate::objective::Objective;

/// Offers each move. A position that is over has one offer instead, which finishes the game for no points.
pub fn ends_and_moves<'a>(
    program: &'a Program,
    instance: &'a Instance,
    objective: Objective,
    skips_hopeless: bool,
) -> Routine<'a> {
    let mut lowering = Lowering::new(program, &instance.values, Some(instance));
    let end = lowering.ir.label();
    let outer = lowering.ir.begin();
    if let Some(goal) = &program.goal {
        let goes_on = lowering.ir.label();
        let inner = lowering.ir.begin();
        lowering.ir.push(Op::ResetRounds);
        lowering.require(goal, true, goes_on);
        let points = Atom::Constant(0);
        let offer = Offer {
            origin: Offer::NO_MOVE,
            points,
            finishes: true,
            only_if: None,
            bounds: Bounds::ANY,
            rises: None,
        };
        lowering.ir.push(Op::Offer(Box::new(offer)));
        lowering.ir.push(Op::Exit(end));
        lowering.ir.end_block(inner, goes_on);
    }
    if let Some(hopeless) = &program.hopeless
        && skips_hopeless
    {
        lowering.ir.push(Op::ResetRounds);
        lowering.require(hopeless, false, end);
    }
    lowering.offer_all(objective);
    lowering.ir.end_block(outer, end);
    lowering.finish()
}
