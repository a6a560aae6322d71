//! A look at one row, which spares most games that do not suit a tree the compiling of its listing.

use bestplay_base::listener::Obstacle;
use bestplay_compiler::evaluator::pieces::{IRREGULAR, SHIFTS};

use crate::rows::{Allowance, RowMove, Target, Value};
use crate::word_space::{WordSpace, each_offer};

/// The first row is often unlike the others, so it takes the one that lies so many moves on.
const MOVES: usize = 3;
const ALLOWANCE: Allowance = Allowance { steps: 1000, lone_steps: None };

/// Why a tree cannot hold a move of that row, along the variable whose lowest bit is `shift`.
pub(super) fn obstacle(space: &dyn WordSpace, shift: u32) -> Option<Obstacle> {
    let axis = *space.axes().ok()?.iter().find(|axis| axis.shift == shift)?;
    let mut mover = space.mover();
    let mut position = space.start_words().to_vec();
    for _ in 0..MOVES {
        let offers = mover.offers(&position).ok()??;
        position = each_offer(offers, position.len()).find_map(|(next, _)| next)?.to_vec();
    }
    let mut rows = space.rows(axis)?;
    let mut moves = Vec::new();
    rows.list(axis.locate(&position).0, ALLOWANCE, &mut moves);
    moves.into_iter().find_map(|RowMove { transition, target, origin, .. }| {
        let what = match transition.next {
            _ if transition.first == transition.last || target == Target::Fault => return None,
            _ if !transition.has_one_cost() => IRREGULAR,
            Value::Affine { step: 0, .. } | Value::Affine { base: 0, step: 1 } => return None,
            Value::Affine { .. } | Value::Residual { .. } => SHIFTS,
        };
        Some(Obstacle { line: Some(rows.line(origin)?), what })
    })
}
