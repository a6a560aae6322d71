//! How large the largest inputs can be, if we are to answer them.

use std::sync::PoisonError;

use bestplay_base::budget::Budget;
use bestplay_base::random::Random;
use bestplay_base::work::Work;
use bestplay_input::{Leeway, Scale, greatest_size};
use bestplay_puzzle::Failure;

use super::inputs::{Inputs, MOST_WORK, Solvability};

/// Where the limits are out of reach, this is the work that a size is fitted to. It is a part of what an input may
/// take, since several sizes are tried, and since other values of the same size may be harder.
const FITTED_WORK: Work = Work(MOST_WORK.0 / 8);
const QUICK_WORK: Work = Work(MOST_WORK.0 / 3);
/// Stands for the size of an input that could not even be drawn.
const UNKNOWN_SIZE: u64 = 1 << 20;

impl Inputs<'_> {
    /// Whether the largest inputs within `size` are drawn and solved in a few tenths of a second's work.
    pub(super) fn are_quick(&self, size: Option<u64>, budget: &Budget) -> Result<bool, Failure> {
        let mut known = self.are_quick.lock().unwrap_or_else(PoisonError::into_inner);
        if known.is_none() {
            *known = Some(self.excess(size, QUICK_WORK, budget)?.is_none());
        }
        Ok(*known == Some(true))
    }

    /// `size`, if the largest inputs within it can be answered. Otherwise a lesser size at which they can.
    pub(super) fn ceiling(&self, size: Option<u64>, budget: &Budget) -> Result<Option<u64>, Failure> {
        let mut known = self.ceiling.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(ceiling) = *known {
            return Ok(ceiling);
        }
        let ceiling = match self.excess(size, MOST_WORK, budget)? {
            None => size,
            Some(too_large) => Some(self.bisect(too_large, budget)?).filter(|&fits| fits > 0).or(size),
        };
        *known = Some(ceiling);
        Ok(ceiling)
    }

    /// A size that fits, and is within a quarter of one that does not. It is 0 if none fits.
    fn bisect(&self, mut too_large: u64, budget: &Budget) -> Result<u64, Failure> {
        let mut fits = 0u64;
        while too_large.saturating_sub(fits) > 1 + fits / 4 {
            let geometric_mean = (u128::from(fits + 1) * u128::from(too_large)).isqrt() as u64;
            // A try that fails costs the most, so the size grows only so fast.
            let middle = geometric_mean.min(32 * (fits + 1)).min(too_large - 1);
            match self.excess(Some(middle), FITTED_WORK, budget)? {
                None => fits = middle,
                Some(_) => too_large = middle,
            }
        }
        Ok(fits)
    }

    /// `None` if a largest input within `size` is drawn and solved with so much `work` each. Otherwise its own size.
    fn excess(&self, size: Option<u64>, work: Work, budget: &Budget) -> Result<Option<u64>, Failure> {
        let scale = Scale { size, is_max: true, ..Scale::ANY };
        let Ok(values) = self.values(Leeway::default(), scale, work, &mut Random::new(0), budget)? else {
            return Ok(Some(size.unwrap_or(UNKNOWN_SIZE)));
        };
        let own = greatest_size(self.puzzle.schema(), &values).min(size.unwrap_or(u64::MAX));
        Ok((self.solvability(&values, work, budget)? == Solvability::TooBig).then_some(own))
    }
}
