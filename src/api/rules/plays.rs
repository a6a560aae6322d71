//! The best plays of a case: all in turn, one by its place, or samples.

use std::fmt;
use std::sync::Arc;

use bestplay_base::budget::Budget;
use bestplay_base::plays::{Graph, Plays as Routes, Ranking};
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
        owner: Arc<Graph>,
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
    fn graph(&self, budget: &Budget) -> Result<Option<Arc<Graph>>, Error> {
        Ok(self.answers.graph(budget).map_err(Error::in_rules)?.map(|(_, graph)| graph))
    }

    /// The best plays, lazily, in the order of their first differing move. Infinitely many come by their length.
    pub fn plays(&self) -> Result<Plays, Error> {
        let listing =
            self.graph(&self.control.budget())?.map(|graph| Listing::new(graph, |graph| graph.plays()));
        Ok(Plays { solution: self.clone(), listing })
    }

    /// The best play that has `place` others before it, or `None` if there are not so many.
    pub fn nth_play(&self, place: impl Into<Integer>) -> Result<Option<Vec<String>>, Error> {
        let place = UBig::try_from(place.into().0)
            .map_err(|_| Error::argument("the place of a play is 0 or more"))?;
        let budget = self.control.budget();
        let Some(graph) = self.graph(&budget)? else { return Ok(None) };
        let route = ranking(&graph, Some(&place), &budget)?.nth(place);
        route.map(|route| self.labels(route, &budget)).transpose().map_err(Error::in_rules)
    }

    /// Best plays that are each drawn from all with the same chance, as `bestplay plays --sample` draws them.
    /// There are none if no play ends the game.
    pub fn samples(&self, count: usize, seed: u64) -> Result<Vec<Vec<String>>, Error> {
        let budget = self.control.budget();
        let Some(graph) = self.graph(&budget)? else { return Ok(Vec::new()) };
        let ranking = ranking(&graph, None, &budget)?;
        budget.reserve::<[Vec<String>; 4]>(count).map_err(Error::in_rules)?;
        let mut random = Random::new(seed);
        let mut samples = Vec::new();
        for _ in 0..count {
            budget.check().map_err(Error::in_rules)?;
            samples.push(self.labels(ranking.sample(&mut random), &budget).map_err(Error::in_rules)?);
        }
        Ok(samples)
    }
}

fn ranking<'a>(graph: &'a Graph, last: Option<&UBig>, budget: &Budget) -> Result<Ranking<'a>, Error> {
    let ranking = Ranking::new(graph, last, budget).map_err(Error::in_rules)?;
    ranking.ok_or_else(|| Error::new(ErrorKind::InfinitelyMany, Diagnostic::new(INFINITELY_MANY)))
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
