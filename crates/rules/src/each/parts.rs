//! One memo or table for many first positions of a game with parts.

use std::ops::Range;

use bestplay_base::budget::Budget;
use bestplay_base::plays::Facts;
use bestplay_compiler::parts::Valuation;
use bestplay_engine::methods::Keep;
use bestplay_puzzle::{Failure, Playable, Want};
use bestplay_solve::parts::{Answers, Question};

use super::series::{Cursor, Series, start_alike};
use crate::case::RulesCase;

/// What is known of the values at some places. `None` stands for one that must be solved alone.
#[derive(Default)]
pub(super) struct SharedParts {
    places: Range<u64>,
    found: Vec<Option<Option<Facts>>>,
}

impl SharedParts {
    /// `None` if the value at `place` must be solved alone.
    pub(super) fn facts(
        &mut self,
        place: u64,
        series: &Series,
        cursor: &mut Cursor,
        first: &RulesCase,
        want: &Want,
        budget: &Budget,
    ) -> Result<Option<Option<Facts>>, Failure> {
        if place >= self.places.end {
            self.places = place..series.len().min(place.saturating_add(budget.tuning().each.batch));
            self.found = budget.filled(None, (self.places.end - place) as usize)?;
            match self.solve(series, cursor, first, want, budget) {
                // Solving alone says which value has the error.
                Ok(()) | Err(Failure::Refused(_)) => {}
                Err(failure) => return Err(failure),
            }
        }
        Ok(self.found[(place - self.places.start) as usize].take())
    }

    fn solve(
        &mut self,
        series: &Series,
        cursor: &mut Cursor,
        first: &RulesCase,
        want: &Want,
        budget: &Budget,
    ) -> Result<(), Failure> {
        let program = series.program();
        let valuation = match first.bottleneck {
            None => Valuation::of_sums(program, None),
            // The moves that stay within its value differ from one start to another.
            Some(_)
                if program.scores.len() > 1 || want.play || want.count.is_some() || want.lengths.any() =>
            {
                return Ok(());
            }
            Some(from) => Valuation::of_bottleneck(program, from),
        };
        let keep = if want.play { Keep::FirstPlay } else { Keep::Score };
        let question = Question { keep, count: want.count.as_ref(), lengths: want.lengths.any() };
        let mut shared = Vec::new();
        let Answers { each, forest, .. } = first.ask_parts(budget, |game| {
            for place in self.places.clone() {
                budget.pace(place as usize)?;
                let instance = cursor.sound_instance(place, budget)?;
                let Some(instance) = instance.filter(|it| start_alike(program, &first.instance, it)) else {
                    continue;
                };
                match &instance.start_parts {
                    Some(parts) => game.add_start(parts.iter()),
                    None => game.add_start([&instance.start[..]].into_iter()),
                }
                budget.push(&mut shared, place)?;
            }
            game.solve(&valuation, question)
        })?;
        budget.listener().took("one memo for all parts");

        let first_lengths = if want.play { forest.first_lengths(budget)? } else { Vec::new() };
        for (place, answer) in shared.into_iter().zip(each) {
            let found = &mut self.found[(place - self.places.start) as usize];
            let Some(answer) = answer else {
                *found = Some(None);
                continue;
            };
            let mut facts = Facts {
                best: first.score_of(&answer),
                lengths: want.lengths.of(answer.lengths),
                ..Facts::default()
            };
            facts.count = answer.count.unwrap_or(facts.count);
            if let Some(&root) = answer.roots.first().filter(|_| want.play) {
                let case = cursor.case(place, budget)?;
                facts.first_move = case.step(&case.start(), forest.first_move(root), budget)?.label;
                facts.length = answer.roots.iter().map(|&root| &first_lengths[root as usize]).sum();
            }
            *found = Some(Some(facts));
        }
        Ok(())
    }
}
