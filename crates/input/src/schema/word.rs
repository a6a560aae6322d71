//! A run of characters up to the next space, whose length the input decides.

use std::ops::RangeInclusive;

use bestplay_base::budget::Budget;

use super::{Error, Extent};
use crate::values::Values;

pub struct Word {
    /// The least length and the greatest.
    pub lengths: Extent,
    /// Nothing is read after it.
    pub ends_input: bool,
}

impl Word {
    /// The lengths that it can have here. Nothing marks an empty word, so it can be one only where the
    /// input ends, or where it can be nothing else.
    pub fn allowed_lengths(&self, values: &Values, budget: &Budget) -> Result<RangeInclusive<i64>, Error> {
        let least = (self.lengths.low)(values, budget)?;
        let most = self.lengths.high.as_ref().map_or(Ok(i64::MAX), |high| high(values, budget))?;
        Ok(least.max(i64::from(most > 0 && !self.ends_input))..=most)
    }
}
