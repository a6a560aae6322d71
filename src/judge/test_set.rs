//! The inputs of `gen --count`: those of the plan, and then random ones.

use std::collections::HashSet;

use super::inputs::{Input, Inputs, fingerprint};
use super::plan::Plan;
use crate::base::budget::Budget;
use crate::input::Scale;
use crate::puzzle::Failure;

/// After this many draws in a row that were all made before, the game has no other inputs.
const EXHAUSTED: usize = 3000;

pub(crate) struct TestSet<'a> {
    inputs: &'a Inputs<'a>,
    seed: u64,
    scale: Scale,
    /// The planned inputs that are still to come, the next one last, each with its purpose.
    planned: Vec<(Input, String)>,
    seen: HashSet<u64>,
    drawn: u64,
    is_exhausted: bool,
}

impl<'a> TestSet<'a> {
    /// Makes up to `count` planned inputs at once, since they are chosen by priority and given by size.
    pub(crate) fn new(
        inputs: &'a Inputs,
        seed: u64,
        scale: Scale,
        count: u64,
        budget: &Budget,
    ) -> Result<Self, Failure> {
        let plan = Plan::new(inputs.puzzle, scale.size);
        let mut seen = HashSet::new();
        let mut planned = Vec::new();
        for (place, recipe) in plan.by_priority() {
            if planned.len() as u64 == count {
                break;
            }
            let mut purpose = recipe.purpose.clone();
            if recipe.is_largest() {
                let ceiling =
                    inputs.ceiling(scale.size, budget)?.filter(|&ceiling| Some(ceiling) != scale.size);
                match ceiling {
                    Some(_) if scale.is_max => continue,
                    Some(ceiling) => purpose += &format!(" (within {ceiling}, to be solved quickly)"),
                    None => {}
                }
            } else if scale.is_max {
                continue;
            }
            if let Some(input) = inputs.follow(recipe, !seed, place as u64, budget)?
                && seen.insert(fingerprint(&input.text))
            {
                planned.push((place, input, purpose));
            }
        }
        planned.sort_by_key(|&(place, ..)| std::cmp::Reverse(place));
        let planned = planned.into_iter().map(|(_, input, purpose)| (input, purpose)).collect();
        Ok(TestSet { inputs, seed, scale, planned, seen, drawn: 0, is_exhausted: false })
    }

    /// The next input, and its purpose.
    pub(crate) fn next(&mut self, budget: &Budget) -> Result<(Input, String), Failure> {
        if let Some(planned) = self.planned.pop() {
            return Ok(planned);
        }
        let mut repeats = 0;
        loop {
            let input = self.inputs.draw(self.seed, self.drawn, self.scale, true, budget)?;
            self.drawn += 1;
            if self.seen.insert(fingerprint(&input.text)) {
                return Ok((input, if self.scale.is_max { "largest, random" } else { "random" }.into()));
            }
            // Large repeats take long to draw, and say more.
            repeats += 1 + input.text.len() / 1000;
            self.is_exhausted |= repeats >= EXHAUSTED;
            if self.is_exhausted {
                return Ok((input, "a repeat, since no other input was found".into()));
            }
        }
    }
}
