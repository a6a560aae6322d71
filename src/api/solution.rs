//! What a search found, and the questions that it can answer.

use std::fmt;

use bestplay_base::count::Count;
use bestplay_base::plays::route::Route;
use bestplay_base::plays::{Graph, Ranking};
use bestplay_base::random::Random;
use bestplay_base::tally::Counting;
use bestplay_engine::game::Game;
use dashu_int::UBig;

use super::{Error, Search, follow};

/// The best score of a game, and all the plays that reach it.
///
/// Plays are ordered by their first differing move, in the order that moves are offered. Neither
/// threads nor hints change that order.
pub struct Solution<'g, G: Game> {
    pub(super) search: Search<'g, G>,
    pub(super) best: G::Points,
    pub(super) graph: Graph,
}

impl<G: Game> Solution<'_, G> {
    /// The best score.
    pub fn best(&self) -> G::Points {
        self.best
    }

    /// The first best play. Of infinitely many, it is the first of those with the fewest moves.
    pub fn play(&self) -> Vec<G::Move> {
        self.moves(self.graph.first_route())
    }

    /// The positions of [`Solution::play`], from the start to the end.
    pub fn positions(&self) -> Vec<G::State> {
        let later = follow(self.search.game, self.graph.first_route().moves).map(|(_, state)| state);
        std::iter::once(self.search.game.start()).chain(later).collect()
    }

    /// The number of best plays. It is counted now, and fails only by reaching the search's limits.
    pub fn count(&self) -> Result<Count, Error> {
        Ok(self.graph.count(&Counting::Exact, &self.search.budget())?)
    }

    /// The number of best plays modulo a number, which is faster where the count is long. An infinite
    /// count stays infinite.
    pub fn count_modulo(&self, modulus: impl TryInto<Count>) -> Result<Count, Error> {
        let modulus = number(modulus).filter(|modulus| !modulus.is_zero());
        Ok(self.graph.count(&Counting::Modulo(modulus.ok_or(Error::BadModulus)?), &self.search.budget())?)
    }

    /// All best plays, lazily and in order. Infinitely many come by their number of moves first.
    pub fn plays(&self) -> impl Iterator<Item = Vec<G::Move>> {
        self.graph.plays().map(|route| self.moves(route))
    }

    /// The best play with `index` others before it, without listing those; `None` if there are too few.
    pub fn nth_play(&self, index: impl TryInto<Count>) -> Result<Option<Vec<G::Move>>, Error> {
        let Some(index) = number(index) else { return Ok(None) };
        let ranking =
            Ranking::new(&self.graph, Some(&index), &self.search.budget())?.ok_or(Error::InfinitelyMany)?;
        Ok(ranking.nth(index).map(|route| self.moves(route)))
    }

    /// Best plays without end, each drawn from all with the same chance. A seed always gives the same.
    pub fn samples(&self, seed: u64) -> Result<impl Iterator<Item = Vec<G::Move>>, Error> {
        let ranking = Ranking::new(&self.graph, None, &self.search.budget())?.ok_or(Error::InfinitelyMany)?;
        let mut random = Random::new(seed);
        Ok(std::iter::repeat_with(move || self.moves(ranking.sample(&mut random))))
    }

    fn moves(&self, route: Route) -> Vec<G::Move> {
        follow(self.search.game, route.moves).map(|(made, _)| made).collect()
    }
}

/// `None` if it is negative or infinite.
fn number(count: impl TryInto<Count>) -> Option<UBig> {
    count.try_into().ok()?.number().cloned()
}

impl<G: Game> fmt::Debug for Solution<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solution").field("best", &self.best).finish_non_exhaustive()
    }
}
