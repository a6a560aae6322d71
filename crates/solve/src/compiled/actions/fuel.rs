//! The limit on the work of grounding. It counts steps and not time, so that every run chooses alike.

use std::cell::Cell;

use bestplay_base::budget::Budget;
use bestplay_base::work::Work;

use super::Grounding;
use crate::grounded::Ungrounded;

/// The budget is checked once in `2^POLL_BITS` steps.
const POLL_BITS: u32 = 16;

pub(super) struct Fuel<'a> {
    steps: u64,
    left: Cell<u64>,
    budget: &'a Budget<'a>,
}

impl<'a> Fuel<'a> {
    pub(super) fn new(work: Work, budget: &'a Budget<'a>) -> Self {
        let steps = work.0 / budget.tuning().prices.grounding_step.0;
        Fuel { steps, left: Cell::new(steps), budget }
    }

    #[inline]
    pub(super) fn burn(&self, steps: usize) -> Grounding<()> {
        let before = self.left.get();
        let after = before.checked_sub(steps as u64).ok_or(Ungrounded::OutOfFuel)?;
        self.left.set(after);
        if before >> POLL_BITS != after >> POLL_BITS {
            self.budget.check()?;
        }
        Ok(())
    }

    /// Burns the fuel for one plain pass over so many sets of codes.
    #[inline]
    pub(super) fn burn_pass(&self, sets: usize) -> Grounding<()> {
        self.burn(1 + sets / 8)
    }
}

impl Drop for Fuel<'_> {
    fn drop(&mut self) {
        self.budget.spend(self.budget.tuning().prices.grounding_step * (self.steps - self.left.get()));
    }
}
