//! Native code that lists the moves of a whole row, for a game whose moves only compare the axis, keep it, or set it.
//!
//! Each move runs on the first index of the row. Every comparison with the axis also works out how long it keeps its outcome, so
//! the run stands for a whole *piece* of the row. The move then runs again on the index after that piece:
//!
//! ```text
//! move take { seen += 1; require x[seen] > last; last = x[seen]; taken += 1 }       where x[seen] is 7
//!
//! last = 0     7 > last holds up to 6      on 0..6, the move sets the axis to 7 for 1 point
//! last = 7     7 > last fails from there   on the rest, there is no move
//! ```
//!
//! This is the concolic execution of Sen, Marinov and Agha, "CUTE: A Concolic Unit Testing Engine for C" (2005), with one unknown.

mod addends;
mod lines;
mod records;
mod splitter;

use bestplay_base::budget::{Budget, Stopped};
use lines::MOST;
pub use records::{Kind, Record, records};
use splitter::split;

use crate::evaluator::NearMiss;
use crate::ir::{Atom, Bounds, Memory, Op, Routine, visit_mut};
use crate::layout::Layout;
use crate::passes::{Pass, Pipeline};

pub const IRREGULAR: &str = "has a test or points that differ from each position of a row to the next";
pub const SHIFTS: &str = "neither keeps nor sets the number with the widest range";

/// The sum of the sizes of a move's addends must not pass this. No other part of its points does, so none of its sums overflows.
pub const MOST_ADDED: i64 = MOST;

/// Whether `array` can be an axis, as far as its type goes.
pub fn is_axis(moves: &Routine, array: usize) -> bool {
    let Bounds { low, high } = moves.arrays[array].bounds();
    let is_range = moves.arrays[array].allowed.is_some_and(|allowed| allowed.is_narrow_range());
    moves.arrays[array].is_single()
        && is_range
        && -MOST <= low
        && low < high
        && high <= MOST
        && high - low <= MOST
}

/// Why the moves cannot be listed along `axis`, if that shows without running them.
pub fn near_miss(moves: &Routine, axis: usize) -> Option<NearMiss> {
    split(&mut moves.clone(), axis, 0).err()
}

/// The routine that lists the row whose position is its two arguments. It writes to an array from the word `moves.cells()` on, and
/// returns 0 if the row has more than so many `records`.
///
/// `moves` must come from [`lower::ends_and_moves`](crate::lower::ends_and_moves), and a position must fit two words.
pub fn compile<'a>(
    moves: &Routine<'a>,
    axis: usize,
    records: usize,
    layout: &Layout,
    budget: &Budget,
) -> Result<Result<Routine<'a>, NearMiss>, Stopped> {
    let mut ir = moves.clone();
    let output = match split(&mut ir, axis, records) {
        Ok(output) => output,
        Err(near_miss) => return Ok(Err(near_miss)),
    };
    let mut pipeline = Pipeline::new(budget);
    pipeline.run(Pass::Pack, &mut ir, Some(layout))?;
    // The offers were kept only to have their positions packed.
    let mut ops = std::mem::take(&mut ir.ops);
    visit_mut(&mut ops, &mut |op| {
        if let Op::Store(Memory::Next, Atom::Constant(word), value) = *op {
            output.lead_to(&mut ir, word, value);
        } else if !matches!(op, Op::Offer(_)) {
            return;
        }
        *op = Op::Block(ir.label(), std::mem::take(&mut ir.ops));
    });
    ir.ops = ops;
    ir.words = 2;
    pipeline.run(Pass::DeadCode, &mut ir, None)?;
    Ok(Ok(ir))
}
