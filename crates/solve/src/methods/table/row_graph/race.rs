//! Which is quicker on the rows that have been listed so far: a table, or the evaluator's loop?
//!
//! Vector kernels win by far on long rows that moves only shift. They lose where rows are short, where a move must be followed
//! index by index, or where each row has points of its own to be worked out.

use bestplay_base::tuning::{RaceTuning, Tuning};

use crate::rows::{Residuals, Transition, Value};

/// To turn a mask and points into costs takes as long as so many operations do.
const PRICING_NODES: u32 = 4;
/// The price of residual expressions is for so many operations on whole words. Narrow lanes take an eighth of that.
const PRICED_NODES: u64 = 12;

/// Both times are in tenths of a nanosecond.
pub(super) struct Race {
    tuning: RaceTuning,
    near_indexes: u64,
    table: u64,
    evaluator: u64,
}

impl Race {
    pub(super) fn new(tuning: &Tuning) -> Race {
        let near_indexes = tuning.batches.near_indexes as u64;
        Race { tuning: tuning.race, near_indexes, table: 0, evaluator: tuning.race.compilation }
    }

    /// Adds a move on so many `indexes`. It `stays` in its row or not, and comes with `residuals` unless another row has it too.
    #[inline]
    pub(super) fn add(
        &mut self,
        transition: &Transition,
        indexes: u64,
        stays: bool,
        residuals: Option<&Residuals>,
    ) {
        let RaceTuning { vector_update, near_update, residual, evaluated_move, .. } = self.tuning;
        let is_short =
            matches!(transition.next, Value::Affine { base, .. } if base.unsigned_abs() < self.near_indexes);
        let mut each = if stays && is_short { near_update } else { vector_update };
        if let Some(residuals) = residuals
            && !transition.has_one_cost()
        {
            let mask = residuals.outline(transition.mask);
            let points = residuals.outline(transition.points);
            let is_narrow = [mask, points].iter().all(|it| it.fits::<i16>() && !it.has_scalar_node);
            let speed = if is_narrow { 8 } else { 1 };
            each += residual * u64::from(mask.nodes + points.nodes + PRICING_NODES) / PRICED_NODES / speed;
        }
        self.table = self.table.saturating_add(indexes.saturating_mul(each));
        // A mask is taken to leave half of the indexes.
        let moves = if transition.mask == Value::same(1) { indexes } else { indexes / 2 };
        self.evaluator = self.evaluator.saturating_add(moves.saturating_mul(evaluated_move));
    }

    /// Listing has taken so many `steps`.
    pub(super) fn is_lost(&self, steps: u64) -> bool {
        self.table.saturating_add(steps * self.tuning.listing_step) > self.evaluator
    }
}
