//! The inputs of `gen --count`: those of the plan, and then random ones.

use std::collections::HashSet;

use bestplay_base::budget::Budget;
use bestplay_base::random::Random;
use bestplay_base::work::Work;
use bestplay_input::Scale;
use bestplay_puzzle::Failure;

use super::inputs::{IfTooBig, Input, Inputs, MOST_WORK, fingerprint};
use super::plan::Plan;

/// After this many draws in a row that were all made before, or [`MOST_WORK`] on such, the game has no other inputs.
const EXHAUSTED: usize = 3000;
/// Fewer repeats than this are chance, however much work they took.
const FEWEST_REPEATS: usize = 8;

/// The rest of the plan is given up once this much work has gone on recipes that gave no test.
const MOST_WASTED: Work = Work(MOST_WORK.0 * 2);

pub struct TestSet<'a> {
    inputs: &'a Inputs<'a>,
    seed: u64,
    scale: Scale,
    /// The planned inputs that are still to come, the next one last, each with its place by size and its purpose.
    planned: Vec<(usize, Input, String)>,
    seen: HashSet<u64>,
    drawn: u64,
    is_exhausted: bool,
}

impl<'a> TestSet<'a> {
    /// Makes up to `count` planned inputs at once, since they are chosen by priority and given by size.
    pub fn new(
        inputs: &'a Inputs,
        seed: u64,
        scale: Scale,
        count: u64,
        budget: &Budget,
    ) -> Result<Self, Failure> {
        inputs.try_promises(scale.size, budget)?;
        let plan = Plan::new(inputs.puzzle, scale.size);
        let mut seen = HashSet::new();
        let mut planned = Vec::new();
        let mut wasted = Work::NONE;
        for (place, recipe) in plan.by_priority() {
            if planned.len() as u64 == count || wasted > MOST_WASTED {
                break;
            }
            let mut recipe = recipe.clone();
            if recipe.is_largest() {
                match inputs.ceiling(scale.size, budget)?.filter(|&ceiling| Some(ceiling) != scale.size) {
                    Some(_) if scale.is_max => continue,
                    Some(ceiling) => {
                        recipe = recipe.within(Some(ceiling));
                        recipe.purpose += &format!(" (within {ceiling}, to be solved quickly)");
                    }
                    None => {}
                }
            } else if scale.is_max {
                continue;
            }
            let random = &mut Random::nth(!seed, place as u64);
            // Once much has been wasted, only what is quick to make still has a chance.
            let work = if wasted < MOST_WASTED / 2 { MOST_WORK } else { MOST_WORK / 4 };
            let (input, spent) = budget.metered(Work::UNLIMITED, |budget| {
                (inputs.follow(&recipe, work, random, budget), budget.spent())
            });
            match input? {
                Some(input) if seen.insert(fingerprint(&input.text)) => {
                    planned.push((place, input, recipe.purpose))
                }
                _ => wasted += spent,
            }
        }
        planned.sort_by_key(|&(place, ..)| std::cmp::Reverse(place));
        Ok(TestSet { inputs, seed, scale, planned, seen, drawn: 0, is_exhausted: false })
    }

    /// The next input, and its purpose.
    pub fn next(&mut self, budget: &Budget) -> Result<(Input, String), Failure> {
        if let Some((_, input, purpose)) = self.planned.pop() {
            return Ok((input, purpose));
        }
        budget.metered(Work::UNLIMITED, |budget| self.random(budget))
    }

    fn draw(&self, budget: &Budget) -> Result<Input, Failure> {
        let TestSet { inputs, seed, scale, drawn, .. } = *self;
        let size = if scale.is_max { scale.size } else { inputs.ceiling(scale.size, budget)? };
        let random = &mut Random::nth(seed, drawn);
        // Some inputs above the ceiling are easy. Others would each cost a whole search that fails.
        if size != scale.size
            && let Ok(input) = inputs.try_draw(scale, MOST_WORK / 8, IfTooBig::GiveUp, random, budget)?
        {
            return Ok(input);
        }
        inputs.draw(seed, drawn, Scale { size, ..scale }, true, budget)
    }

    fn random(&mut self, budget: &Budget) -> Result<(Input, String), Failure> {
        let enough = budget.spent() + MOST_WORK;
        let mut repeats = 0;
        loop {
            let input = self.draw(budget)?;
            self.drawn += 1;
            if self.seen.insert(fingerprint(&input.text)) {
                return Ok((input, if self.scale.is_max { "largest, random" } else { "random" }.into()));
            }
            repeats += 1;
            self.is_exhausted |= repeats >= EXHAUSTED || repeats >= FEWEST_REPEATS && budget.spent() > enough;
            if self.is_exhausted {
                return Ok((input, "a repeat, since no other input was found".into()));
            }
        }
    }
}
