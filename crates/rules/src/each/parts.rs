//! One memo or table for many first positions of a game with parts or two players.

use std::collections::HashMap;
use std::ops::Range;

use bestplay_base::budget::Budget;
use bestplay_base::plays::Facts;
use bestplay_compiler::parts::Valuation;
use bestplay_engine::methods::Keep;
use bestplay_puzzle::{Failure, Playable, Want};
use bestplay_solve::parts::{Answers, Question};

use super::series::{Cursor, Series, start_alike};
use crate::case::RulesCase;
use crate::players::Contest;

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
            let solve = if first.format.has_players { Self::solve_contests } else { Self::solve };
            match solve(self, series, cursor, first, want, budget) {
                // Solving alone says which value has the error.
                Ok(()) | Err(Failure::Refused(_)) => {}
                Err(failure) => return Err(failure),
            }
        }
        Ok(self.found[(place - self.places.start) as usize].take())
    }

    fn solve_contests(
        &mut self,
        series: &Series,
        cursor: &mut Cursor,
        first: &RulesCase,
        want: &Want,
        budget: &Budget,
    ) -> Result<(), Failure> {
        let (mut starts, mut shared) = (Vec::new(), Vec::new());
        for place in self.places.clone().filter(|_| want.count.is_none()) {
            budget.pace(place as usize)?;
            if let Some(instance) = cursor
                .sound_instance(place, budget)?
                .filter(|it| start_alike(series.program(), &first.instance, it))
            {
                let before = starts.len();
                starts.extend(instance.first_parts().map(<[i64]>::to_vec));
                budget.push(&mut shared, (place, before..starts.len()))?;
            }
        }
        let mut contest = Contest::new(first, want, budget);
        contest.solve(&starts)?;
        budget.listener().took("one contest for all values");
        let mut lengths = HashMap::new();
        for (place, parts) in shared {
            budget.pace(place as usize)?;
            let parts = &starts[parts];
            let best = if first.format.reads_move {
                contest.score(parts, &cursor.case(place, budget)?)?
            } else {
                contest.score(parts, first)?
            };
            let mut length = 0;
            if want.play && !best.is_bare_draw() {
                if series.program().split.is_some() {
                    // It has no play, as solving it alone will say.
                    continue;
                }
                length = contest.length(&parts[0], &mut lengths)?;
            }
            let facts = Facts { best, length: length.into(), ..Facts::default() }.with_move_of_value();
            self.found[(place - self.places.start) as usize] = Some(Some(facts));
        }
        Ok(())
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
                game.add_start(instance.first_parts());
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
