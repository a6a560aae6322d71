//! What can a move score, and can it make the score better?

use bestplay_base::aim::Aim;
use bestplay_language::source::Span;

use crate::ir::{Bounds, Op, Routine, visit};

pub(super) fn may_improve(points: Bounds, subtracts: bool, aim: Aim) -> bool {
    let (low, high) = points.ends();
    let changes = if subtracts { [-high, -low] } else { [low, high] };
    changes.iter().any(|&change| aim.prefers(change, 0))
}

pub(super) fn first_gain(moves: &Routine, aim: Aim) -> Option<Span> {
    let mut first = None;
    visit(&moves.ops, &mut |op| {
        if let Op::Score(score) = op
            && may_improve(score.bounds, score.subtracts, aim)
        {
            first.get_or_insert(score.span);
        }
    });
    first
}
