//! Makes the input of a [`Recipe`].

use bestplay_base::budget::Budget;
use bestplay_base::random::Random;
use bestplay_base::work::Work;
use bestplay_input::{Context, InputShape, Leeway, Scale, Values, number_of_cases};
use bestplay_puzzle::Failure;

use super::guide::{climb, tighten};
use super::inputs::{Input, Inputs, LITTLE_WORK, Solvability, is_too_big};
use super::plan::{Recipe, Wish};

/// The cases that are drawn for a wish: fewer, the more work they take.
const MOST_TRIES: usize = 24;
const FEWEST_TRIES: usize = 2;
const MOST_CASES: u64 = 200_000;

impl Inputs<'_> {
    /// `None` if no such input was found that we can answer, in a few times `work` steps. The largest inputs must
    /// have been brought [within the ceiling](Inputs::ceiling).
    pub(super) fn follow(
        &self,
        recipe: &Recipe,
        work: Work,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<Option<Input>, Failure> {
        let schema = self.puzzle.schema();
        let cases = match recipe.has_most_cases {
            true => Scale { is_max: true, items: Some(MOST_CASES), ..recipe.scale },
            false => Scale { items: Some(1), ..recipe.scale },
        };
        let wanted = number_of_cases(schema, cases, random);
        // However many cases share the work, each may take a little.
        let share = (work / wanted.max(1)).max(work / 64);
        // Where so many are drawn, none may fail for bad luck.
        let mut spare_tries = if recipe.has_most_cases { MOST_TRIES as u64 + wanted } else { 0 };
        let mut cases = Vec::new();
        let enough = budget.spent() + work;
        while (cases.len() as u64) < wanted && budget.spent() < enough {
            match budget
                .metered(Work::UNLIMITED, |budget| self.planned_case(recipe, share, random, budget))?
            {
                Some(case) => budget.push(&mut cases, case)?,
                None if spare_tries > 0 && (!cases.is_empty() || spare_tries > wanted) => spare_tries -= 1,
                None => return Ok(None),
            }
        }
        Ok(self.joined(cases, budget)?.ok())
    }

    fn planned_case(
        &self,
        recipe: &Recipe,
        work: Work,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<Option<Values>, Failure> {
        let schema = self.puzzle.schema();
        let mut shape = recipe.shape;
        let mut scale = recipe.scale;
        let is_large = recipe.is_largest() || scale.peak.is_some();
        let has_lone_numbers = schema.fields().any(|field| field.magnitude.is_some() && !field.is_count());
        let draw_work = if is_large { work } else { work.min(LITTLE_WORK * 4) };
        let mut unshaped = None;
        let mut second_best = None;
        for attempt in 0..MOST_TRIES {
            if attempt >= FEWEST_TRIES && budget.spent() > work / 10 {
                break;
            }
            let drawn = match unshaped.take() {
                Some(values) => Ok(values),
                None => self.values(Leeway::default(), scale, draw_work, random, budget)?,
            };
            let Ok(mut values) = drawn else { break };
            if let Some(shape) = shape {
                // A shape that stands in for a draw begins with its own first guess.
                let guess = attempt - usize::from(recipe.shape.is_none());
                let shaped = budget.metered(work, |budget| {
                    self.context(recipe, budget).shaped(&values, shape, guess, random).map_err(Failure::from)
                });
                values = match shaped {
                    Ok(Some(shaped)) => shaped,
                    Ok(None) if recipe.shape.is_none() => values,
                    Ok(None) => {
                        // Another draw would have the same sizes, and may be dear.
                        unshaped = scale.is_max.then_some(values);
                        continue;
                    }
                    Err(failure) if is_too_big(&failure) => break,
                    Err(failure) => return Err(failure),
                };
            }
            // With few items a search should be quick. If it is not, a lone number is to blame, as `n` is for `2^n` sets.
            let may_lower = has_lone_numbers && !is_large && !scale.counts_lone_numbers;
            let solvability =
                self.solvability(&values, if may_lower { work.min(LITTLE_WORK) } else { work }, budget)?;
            if may_lower && solvability == Solvability::TooBig {
                scale.counts_lone_numbers = true;
                continue;
            }
            // Large random graphs and grids seldom have a way through, and few of them can be tried.
            if attempt == 0 && is_large && recipe.wish == Wish::Play {
                shape = shape.or(InputShape::passable(schema));
            }
            match (solvability, recipe.wish) {
                (Solvability::TooBig, _) | (Solvability::Unanswered, Wish::NoPlay) => break,
                (Solvability::Unanswered, _) => {}
                (Solvability::Playable, Wish::Most(measure)) => {
                    return climb(self, recipe, values, measure, random, budget).map(Some);
                }
                (Solvability::Playable, Wish::Binding) => {
                    return tighten(self, recipe, values, random, budget).map(Some);
                }
                (_, Wish::Any)
                | (Solvability::Playable, Wish::Play)
                | (Solvability::Unbounded, Wish::Unbounded)
                | (Solvability::Unsolvable, Wish::NoPlay) => {
                    return Ok(Some(values));
                }
                (_, Wish::Most(_)) => {}
                // A shape is worth trying even where the game does not take it as it was meant.
                _ if matches!(recipe.wish, Wish::Play | Wish::Binding) || recipe.shape.is_some() => {
                    second_best = second_best.or(Some(values))
                }
                _ => {}
            }
        }
        Ok(second_best)
    }

    pub(super) fn context<'b>(&'b self, recipe: &Recipe, budget: &'b Budget<'b>) -> Context<'b> {
        Context { schema: self.puzzle.schema(), settings: self.settings, size: recipe.scale.size, budget }
    }
}
