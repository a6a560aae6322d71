//! The best plays of a case: all in turn, one by its place, or samples.

use std::fmt;

use bestplay_base::budget::Budget;
use bestplay_base::plays::{AllPlays, Places, Routes};
use bestplay_base::random::Random;
use bestplay_input::integer::Integer;
use bestplay_puzzle::INFINITELY_MANY;
use bestplay_text::Diagnostic;
use dashu_int::UBig;
use self_cell::self_cell;

use super::error::{Error, ErrorKind};
use super::solution::Solution;

self_cell!(
    struct Listing {
        owner: AllPlays,
        #[covariant]
        dependent: Routes,
    }
);

/// The labels of each best play: see [`Solution::plays`].
pub struct Plays {
    solution: Solution,
    listing: Option<Listing>,
}

impl Solution {
    fn all_plays(&self, budget: &Budget) -> Result<Option<AllPlays>, Error> {
        self.answers.all_plays(budget).map_err(Error::in_rules)
    }

    /// The best plays, lazily, in the order of their first differing move. Infinitely many come by their length.
    pub fn plays(&self) -> Result<Plays, Error> {
        let listing =
            self.all_plays(&self.control.budget())?.map(|plays| Listing::new(plays, AllPlays::routes));
        Ok(Plays { solution: self.clone(), listing })
    }

    /// The best play that has `place` others before it, or `None` if there are not so many.
    pub fn nth_play(&self, place: impl Into<Integer>) -> Result<Option<Vec<String>>, Error> {
        let place = UBig::try_from(place.into().0)
            .map_err(|_| Error::argument("the place of a play is 0 or more"))?;
        let budget = self.control.budget();
        let Some(plays) = self.all_plays(&budget)? else { return Ok(None) };
        let route = places(&plays, Some(&place), &budget)?.nth(place);
        route.map(|route| self.labels(route, &budget)).transpose().map_err(Error::in_rules)
    }

    /// Best plays that are each drawn from all with the same chance, as `bestplay plays --sample` draws them.
    /// There are none if no play ends the game.
    pub fn samples(&self, count: usize, seed: u64) -> Result<Vec<Vec<String>>, Error> {
        let budget = self.control.budget();
        let Some(plays) = self.all_plays(&budget)? else { return Ok(Vec::new()) };
        let places = places(&plays, None, &budget)?;
        budget.reserve::<[Vec<String>; 4]>(count).map_err(Error::in_rules)?;
        let mut random = Random::new(seed);
        let mut samples = Vec::new();
        for _ in 0..count {
            budget.check().map_err(Error::in_rules)?;
            samples.push(self.labels(places.sample(&mut random), &budget).map_err(Error::in_rules)?);
        }
        Ok(samples)
    }
}

fn places<'a>(plays: &'a AllPlays, last: Option<&UBig>, budget: &Budget) -> Result<Places<'a>, Error> {
    let places = plays.places(last, budget).map_err(Error::in_rules)?;
    places.ok_or_else(|| Error::new(ErrorKind::InfinitelyMany, Diagnostic::new(INFINITELY_MANY)))
}

impl Iterator for Plays {
    type Item = Result<Vec<String>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let route = self.listing.as_mut()?.with_dependent_mut(|_, routes| routes.next())?;
        Some(self.solution.ask(|budget| self.solution.labels(route, budget)))
    }
}

impl fmt::Debug for Plays {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plays").finish_non_exhaustive()
    }
}
