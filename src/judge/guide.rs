//! Lets our own solver guide an input: small changes are kept if they make it no easier.

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;

use super::inputs::{is_too_big, on_input};
use super::plan::Measure;
use crate::base::random::Random;
use crate::base::tally::Counting;
use crate::input::{self, Context, Values};
use crate::puzzle::{Failure, Puzzle, Want};

const MOST_ROUNDS: usize = 300;
const ROUNDS_PER_CELL: usize = 8;
/// The positions of one search, and of all.
const MOST_WORK: u64 = 20_000;
const ALL_WORK: u64 = 100_000;

pub(super) fn climb(
    puzzle: &dyn Puzzle,
    context: &Context,
    mut best: Values,
    measure: Measure,
    random: &mut Random,
) -> Result<Values, Failure> {
    let cells: usize = context.schema.fields().map(|field| best.0[field.slot].cells.len()).sum();
    let (mut height, mut work) = measured(puzzle, context, &best, measure)?;
    for _ in 0..MOST_ROUNDS.min(ROUNDS_PER_CELL * cells) {
        if work > ALL_WORK {
            break;
        }
        let Some(changed) = input::mutated(context, &best, random)? else { continue };
        let (reached, positions) = measured(puzzle, context, &changed, measure)?;
        work += positions;
        if reached >= height {
            best = changed;
            height = reached;
        }
    }
    Ok(best)
}

/// Its measure, unless it has no best play or is too big; and the positions that were searched.
fn measured(
    puzzle: &dyn Puzzle,
    context: &Context,
    values: &Values,
    measure: Measure,
) -> Result<(Option<UBig>, u64), Failure> {
    let want = match measure {
        Measure::Length => Want::PLAY,
        Measure::Count => Want::SCORE.and_count(Counting::Exact),
        Measure::Score | Measure::Positions => Want::SCORE,
    };
    let budget = context.budget.for_positions(MOST_WORK);
    budget.check()?;
    let solved = puzzle
        .case(values, context.settings, &budget)
        .and_then(|case| case.solve(&case.start(), &want, &budget));
    let positions = budget.progress().positions;
    let solved = match solved {
        Ok(solved) => solved,
        Err(Failure::Unsolvable(_) | Failure::Unbounded(..)) => None,
        Err(failure) if is_too_big(&failure) => None,
        Err(failure) => {
            return Err(on_input(failure, &input::write(context.schema, std::slice::from_ref(values))));
        }
    };
    let height = solved.and_then(|solved| match measure {
        Measure::Score => Some(solved.best.first.unsigned_abs()),
        Measure::Length => solved.route.map(|route| route.length()),
        Measure::Count => solved.count?.number().cloned(),
        Measure::Positions => Some(positions.into()),
    });
    Ok((height, positions))
}
