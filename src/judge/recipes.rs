//! Makes the input of a [`Recipe`].

use super::guide::climb;
use super::inputs::{Input, Inputs, MOST_WORK, Solvability};
use super::plan::{Recipe, Wish};
use crate::base::budget::Budget;
use crate::base::random::Random;
use crate::input::{self, Context, Leeway, Scale, Values, draw_case_with, number_of_cases};
use crate::puzzle::Failure;

/// The cases that are drawn for a wish: fewer, the more cells they have.
const MOST_TRIES: usize = 24;
const FEWEST_TRIES: usize = 2;
const CELLS_TRIED: usize = 200_000;
/// What any one search may take, however many share the budget.
const LEAST_WORK: u64 = MOST_WORK / 64;
const MOST_CASES: u64 = 200_000;
/// How often the size is lowered in search of the largest that can be solved.
const MOST_LOWERINGS: usize = 16;

impl Inputs<'_> {
    /// `None` if no such input was found that we can answer within our budget of work.
    pub(crate) fn follow(
        &self,
        recipe: &Recipe,
        seed: u64,
        index: u64,
        budget: &Budget,
    ) -> Result<Option<Input>, Failure> {
        let schema = self.puzzle.schema();
        let random = &mut Random::nth(seed, index);
        let mut scale = recipe.scale;
        if recipe.is_largest() {
            scale.size = self.ceiling(scale.size, budget)?;
        }
        let cases = match recipe.has_most_cases {
            true => Scale { is_max: true, items: Some(MOST_CASES), ..scale },
            false => Scale { items: Some(1), ..scale },
        };
        let mut cases = vec![Values::new(0); number_of_cases(schema, cases, random) as usize];
        let work = (MOST_WORK / cases.len().max(1) as u64).max(LEAST_WORK);
        for case in &mut cases {
            // Where so many are drawn, none may fail for bad luck.
            for _ in 0..if recipe.has_most_cases { MOST_TRIES } else { 1 } {
                *case = self.planned_case(recipe, scale, work, random, budget)?.unwrap_or(Values::new(0));
                if !case.0.is_empty() {
                    break;
                }
            }
            if case.0.is_empty() && schema.slots > 0 {
                return Ok(None);
            }
        }
        Ok(self.joined(cases, budget)?.ok())
    }

    /// The greatest size, up to `size`, at which the largest inputs can be answered within the budget of work.
    pub(crate) fn ceiling(&self, size: Option<u64>, budget: &Budget) -> Result<Option<u64>, Failure> {
        let mut known = self.ceiling.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Some(ceiling) = *known {
            return Ok(ceiling);
        }
        let schema = self.puzzle.schema();
        let mut ceiling = size;
        for _ in 0..MOST_LOWERINGS {
            let scale = Scale { size: ceiling, is_max: true, ..Scale::ANY };
            let greatest = match self.drawn(scale, &mut Random::new(0), budget)? {
                Some(values)
                    if !matches!(self.solvability(&values, MOST_WORK, budget)?, Solvability::TooBig) =>
                {
                    break;
                }
                Some(values) => {
                    let sizes =
                        schema.fields().map(|field| &values.0[field.slot]).map(
                            |array| match array.axes[..] {
                                [] => array.cells.get(0).unsigned_abs(),
                                _ => array.axes.iter().map(|axis| axis.len as u64).max().unwrap_or(0),
                            },
                        );
                    sizes.max().unwrap_or(0)
                }
                None => ceiling.unwrap_or(1 << 16),
            };
            let greatest = greatest.min(ceiling.unwrap_or(u64::MAX));
            if greatest <= 1 {
                break;
            }
            ceiling = Some(match greatest {
                1_000_000.. => greatest / 16,
                64.. => greatest / 3,
                _ => greatest * 2 / 3,
            });
        }
        *known = Some(ceiling);
        Ok(ceiling)
    }

    fn drawn(&self, scale: Scale, random: &mut Random, budget: &Budget) -> Result<Option<Values>, Failure> {
        match draw_case_with(Leeway::default(), self.puzzle.schema(), self.settings, scale, random, budget) {
            Err(input::Error::Refused(_)) => Ok(None),
            drawn => Ok(Some(drawn?)),
        }
    }

    fn planned_case(
        &self,
        recipe: &Recipe,
        scale: Scale,
        work: u64,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<Option<Values>, Failure> {
        let schema = self.puzzle.schema();
        let context = Context { schema, settings: self.settings, size: scale.size, budget };
        let mut second_best = None;
        let mut cells = 0;
        for attempt in 0..MOST_TRIES {
            if attempt >= FEWEST_TRIES && cells > CELLS_TRIED {
                break;
            }
            let Some(mut values) = self.drawn(scale, random, budget)? else { break };
            cells += schema.fields().map(|field| values.0[field.slot].cells.len()).sum::<usize>();
            if let Some(shape) = recipe.shape {
                let Some(shaped) = context.shaped(&values, shape, attempt, random)? else { continue };
                values = shaped;
            }
            // Further tries get less and less, or a wish that cannot be met would cost many searches.
            let work = (work >> (attempt + 1).saturating_sub(FEWEST_TRIES)).max(LEAST_WORK);
            match (self.solvability(&values, work, budget)?, recipe.wish) {
                (Solvability::TooBig, _) | (Solvability::Unanswered, Wish::NoPlay) => break,
                (Solvability::Unanswered, _) => {}
                (Solvability::Playable, Wish::Most(measure)) => {
                    return climb(self.puzzle, &context, values, measure, random).map(Some);
                }
                (_, Wish::Any)
                | (Solvability::Playable, Wish::Play)
                | (Solvability::Unbounded, Wish::Unbounded)
                | (Solvability::Unsolvable, Wish::NoPlay) => {
                    return Ok(Some(values));
                }
                (_, Wish::Most(_)) => {}
                // A shape is worth trying even where the game does not take it as it was meant.
                _ if recipe.wish == Wish::Play || recipe.shape.is_some() => {
                    second_best = second_best.or(Some(values))
                }
                _ => {}
            }
        }
        Ok(second_best)
    }
}
