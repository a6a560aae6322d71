//! Tries the promises of the rules on small inputs, before anything rests on them for large ones.

use bestplay_base::budget::Budget;
use bestplay_base::random::Random;
use bestplay_base::work::Work;
use bestplay_input::{Lean, Leeway, Scale};
use bestplay_puzzle::Failure;

use super::inputs::{Inputs, LITTLE_WORK, MOST_WORK};

const MOST_CASES: u64 = 300;
const ALL_WORK: Work = Work(MOST_WORK.0 / 6);

impl Inputs<'_> {
    /// Fails if the rules have a promise, and an error on some small case within `size`. A search that is small
    /// enough is repeated without the promises, so a false one is such an error.
    pub fn try_promises(&self, size: Option<u64>, budget: &Budget) -> Result<(), Failure> {
        if !self.puzzle.has_promises() {
            return Ok(());
        }
        budget.metered(Work::UNLIMITED, |budget| {
            let random = &mut Random::new(0);
            for number in 0..MOST_CASES {
                if budget.spent() > ALL_WORK {
                    break;
                }
                // Counts make a search grow fastest, so they stay lower than the other numbers.
                let most = 2 + number.min(60);
                let lean = if number % 2 == 0 {
                    Lean::Free
                } else {
                    Lean::Even { cell: most, single: most, density: 2 }
                };
                let scale = Scale {
                    size: Some(most.min(size.unwrap_or(most))),
                    items: Some(2 + number / 3 % 10),
                    lean,
                    ..Scale::ANY
                };
                if let Ok(values) = self.values(Leeway::default(), scale, LITTLE_WORK, random, budget)? {
                    self.solvability(&values, LITTLE_WORK / 4, budget)?;
                }
            }
            Ok(())
        })
    }
}
