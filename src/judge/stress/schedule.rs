//! Which input each run gets. That depends on the seed and the run's number alone.
//!
//! The smallest come first, then the corner cases, and then the large inputs of the plan, so that a program which is slow
//! to start meets every limit too. After that most inputs are small, since those are quick and show most mistakes.

use super::Stress;
use crate::base::budget::Budget;
use crate::base::random::Random;
use crate::input::Scale;
use crate::judge::inputs::Input;
use crate::judge::plan::{Plan, Recipe};
use crate::puzzle::Failure;

/// The small inputs before the first that is planned.
const FIRST_SMALL: u64 = 12;
/// Up to this many, some of the small inputs grow steadily.
const STEADY: u64 = 72;

enum Turn {
    /// A random input, after this many others.
    Random(u64),
    Planned(Recipe),
}

impl Stress<'_> {
    pub(super) fn draw(&self, plan: &Plan, index: u64, budget: &Budget) -> Result<Input, Failure> {
        let number = match self.turn(plan, index) {
            Turn::Random(number) => number,
            Turn::Planned(recipe) => match self.inputs.follow(&recipe, self.seed, index, budget)? {
                Some(input) => return Ok(input),
                None => index.min(STEADY - 1),
            },
        };
        let draw = |size| self.inputs.draw(self.seed, index, Scale { size, ..Scale::ANY }, false, budget);
        // Where no input is this small, a larger one takes its place.
        let size = self.size_of(number);
        let larger = [8, 64].map(|factor| size.map(|size| self.size.unwrap_or(u64::MAX).min(size * factor)));
        larger.into_iter().chain([self.size]).fold(draw(size), |drawn, size| match drawn {
            Err(Failure::Refused(_)) => draw(size),
            drawn => drawn,
        })
    }

    /// One of another sequence, all of whose inputs are small.
    pub(super) fn small(&self, number: u64, budget: &Budget) -> Result<Input, Failure> {
        let size = self.size.unwrap_or(u64::MAX).min(2 + number % 8);
        self.inputs.draw(!self.seed, number, Scale { size: Some(size), ..Scale::ANY }, false, budget)
    }

    fn turn(&self, plan: &Plan, index: u64) -> Turn {
        let Some(later) = index.checked_sub(FIRST_SMALL) else { return Turn::Random(index) };
        let mut planned = plan.corners.iter().chain(&plan.large).chain(&plan.guided);
        let count = planned.clone().count() as u64;
        // The first dozen come in a row, and the rest take turns with small inputs.
        let (turn, is_planned) = match later.checked_sub(FIRST_SMALL) {
            None => (later, true),
            Some(more) => (FIRST_SMALL + more / 4, more % 4 == 3),
        };
        if is_planned && let Some(recipe) = planned.nth(turn as usize) {
            return Turn::Planned(recipe.clone());
        }
        let number = index - turn.min(count);
        let random = &mut Random::nth(self.seed.rotate_left(32) ^ 1, index);
        // Each kind is about as much rarer as it is slower.
        Turn::Planned(match random.below(1000) {
            _ if number < STEADY => return Turn::Random(number),
            0..4 => plan.any(None, random),
            4..10 => plan.any_guided(3 + random.below(22), random),
            10..40 => plan.any(Some(32 << random.below(7)), random),
            40..200 => plan.any(Some(2 + random.below(12)), random),
            _ => return Turn::Random(number),
        })
    }

    fn size_of(&self, number: u64) -> Option<u64> {
        let random = &mut Random::nth(!self.seed, number);
        let size = match number.checked_sub(STEADY) {
            // Most mistakes are likeliest where a play has little choice.
            None if number > FIRST_SMALL && !number.is_multiple_of(3) => Some(2 + random.below(3)),
            None => Some(1 + number.div_ceil(6)),
            Some(_) if random.chance(70) => Some(3 + random.below(14)),
            Some(later) if later >= 200 && random.chance(15) => None,
            Some(later) => Some(16 << random.up_to((later / 16).min(13))),
        };
        // Sizes that the game does not limit stop at what it usually has.
        let cap = self.inputs.puzzle.schema().harmless_cap().unwrap_or(20);
        size.filter(|&size| self.size.is_some() || size <= cap).into_iter().chain(self.size).min()
    }
}
