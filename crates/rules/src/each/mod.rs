//! `for each`: one case as a game for each value of a constant.
//!
//! A [`Series`] has the values, and a [`Cursor`] gives the instance for one after another. The [`Solver`] chooses what work
//! they share: `starts` fills one table of values where only the first position reads the constant, and `goals` makes one
//! search where only the goal does. Each vouches only for the values whose answer it can prove to be their own. The others
//! are solved alone, which is also how every error is found.

mod best_ways;
mod distances;
mod goal_index;
mod goals;
mod parts;
mod positions;
mod series;
mod shared_code;
mod sharing;
mod solver;
mod starts;
mod tallying;
mod valueless;
mod walk;

use std::sync::Arc;

use bestplay_base::budget::Budget;
use bestplay_input::Values;
use bestplay_puzzle::{Case, Each, EachAnswer, EachValue, Failure, Format, Settings, Want};
use series::{Cursor, Series};
use solver::Solver;
use valueless::Valueless;

use super::case::RulesCase;
use super::making::Maker;

/// The game of the first value, through which all others are reached. `number` counts the cases from 1.
pub(super) fn first_case(
    maker: &Maker,
    values: Values,
    (number, title): (usize, Option<String>),
    settings: &Settings,
    budget: &Budget,
) -> Result<Box<dyn Case>, Failure> {
    let series = Arc::new(Series::new(maker, values, number, settings, budget)?);
    let Some(first) = &series.first else { return Ok(Box::new(Valueless(series))) };
    let case = maker.case(Arc::clone(first), number, budget)?;
    Ok(Box::new(RulesCase { title, each: Some(series), ..case }))
}

impl Each for Series {
    fn name(&self) -> &str {
        &self.constant().name
    }

    fn joint(&self) -> &str {
        &self.declared().joint
    }

    fn count(&self) -> u64 {
        self.len()
    }

    fn value(&self, place: u64) -> EachValue {
        EachValue { number: self.at(place), holds: self.constant().of.into() }
    }

    fn case(&self, place: u64, budget: &Budget) -> Result<Box<dyn Case>, Failure> {
        Ok(Box::new(Cursor::new(self).case(place, budget)?))
    }

    fn solve_all(
        &self,
        want: &dyn Fn(&Format) -> Want,
        budget: &Budget,
        visit: &mut dyn FnMut(EachAnswer) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        if self.len() == 0 {
            return Ok(());
        }
        let at = |place| {
            move |failure: Failure| failure.noting(format!("for {}", self.in_words(self.value(place))))
        };
        let mut solver = Solver::new(self, want, budget).map_err(at(0))?;
        for place in 0..self.len() {
            let solved = solver
                .solve(place, |format, found| visit(EachAnswer { value: self.value(place), format, found }));
            solved.map_err(at(place))?;
        }
        Ok(())
    }
}
