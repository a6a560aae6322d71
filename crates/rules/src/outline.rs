//! What range analysis proves of all plays of a case, by which its scores can be packed into one.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_compiler::analyses::{Analysis, narrowed};
use bestplay_compiler::ir::{Bounds, Op, Routine, visit};
use bestplay_compiler::lower;
use bestplay_compiler::objective::Objective;
use bestplay_compiler::passes::Pipeline;
use bestplay_language::instance::Instance;
use bestplay_language::program::{Program, Role};

pub struct Outline {
    /// By score: the points of one move. Those of a bottleneck mean nothing.
    pub(super) points: Vec<Bounds>,
    /// The most moves of a play, if every move is seen to use something up. There is then no cycle.
    pub(super) most_moves: Option<u128>,
    pub(super) positions: u128,
}

impl Outline {
    /// For the plays from any position, or only `from_start`. `None` if the game is so large that it needs its own methods.
    pub(super) fn new(
        program: &Program,
        declared: &Instance,
        from_start: bool,
        budget: &Budget,
    ) -> Result<Option<Outline>, Stopped> {
        let tuning = &budget.tuning().packing;
        let mut pipeline = Pipeline::new(budget);
        let declared_positions = positions(program, declared);
        if declared_positions > tuning.most_positions_with_cycles && program.unordered.is_empty() {
            let objective = Objective::of(program.scores[0].is_bottleneck.into());
            let mut moves = lower::moves(program, declared, objective);
            pipeline.find_ranges(&mut moves)?;
            let analysis = Analysis::of(&moves, objective.declared(program).aim);
            if !analysis.may_improve && !program.counts_plays && most_moves(&moves).is_none() {
                return Ok(None);
            }
        }
        let is_narrowed = from_start && declared_positions >= tuning.narrowed_from;
        let reached = if is_narrowed { narrowed(program, declared, budget)? } else { None };
        let instance = reached.as_ref().unwrap_or(declared);

        let mut outline =
            Outline { points: Vec::new(), most_moves: None, positions: positions(program, instance) };
        for (place, score) in program.scores.iter().enumerate() {
            if place > 0 && score.counts_moves() {
                outline.points.push(Bounds::of(1));
                continue;
            }
            let mut moves = lower::moves(program, instance, Objective::of(place));
            pipeline.find_ranges(&mut moves)?;
            pipeline.specialize(&mut moves)?;
            outline.points.push(Analysis::of(&moves, score.aim).points.unwrap_or(Bounds::of(0)));
            if place == 0 {
                outline.most_moves = most_moves(&moves);
            }
        }
        Ok(Some(outline))
    }
}

/// The positions that the types allow, up to the greatest `u128`.
pub(super) fn positions(program: &Program, instance: &Instance) -> u128 {
    let moved = program.with_role(Role::State).filter(|(id, it)| it.is_moved && instance.cells_of(*id) > 0);
    let of_variable = |id: usize| {
        let values = u128::from(instance.allowed[id].last_index()) + 1;
        values.saturating_pow(instance.cells_of(id).try_into().unwrap_or(u32::MAX))
    };
    moved.map(|(id, _)| of_variable(id)).fold(1, u128::saturating_mul)
}

/// Each move is put down to a variable that it advances, and that no move takes back. With `i: 0..5` and `j: 0..9`, and
/// the moves `i += 1` and `j += 3`, a play has at most 5 + 3 of those, and one more that finishes.
fn most_moves(moves: &Routine) -> Option<u128> {
    let mut offers = Vec::new();
    visit(&moves.ops, &mut |op| {
        if let Op::Offer(offer) = op
            && !offer.finishes
        {
            offers.push(offer);
        }
    });
    // By array: all its rises, and the most moves that are put down to it.
    let mut rises = vec![Bounds::of(0); moves.arrays.len()];
    let mut counted = vec![0; moves.arrays.len()];
    for offer in &offers {
        for &(array, rise) in offer.rises.as_ref()? {
            rises[array] = rises[array].join(rise);
        }
    }
    for offer in &offers {
        let room = |&(array, rise): &(usize, Bounds)| {
            if rises[array].low < 0 && rises[array].high > 0 {
                return None;
            }
            let (low, high) = moves.arrays[array].allowed?.ends();
            let least_step = rise.low.unsigned_abs().min(rise.high.unsigned_abs());
            Some((high.abs_diff(low).checked_div(least_step)?, array))
        };
        let (most, array) = offer.rises.iter().flatten().filter_map(room).min()?;
        counted[array] = most.max(counted[array]);
    }
    Some(counted.into_iter().map(u128::from).sum::<u128>() + 1)
}
