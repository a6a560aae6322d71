//! All best plays of a case, whichever form they have.

use std::sync::Arc;

use dashu_int::UBig;

use super::route::Route;
use super::{Graph, Ranking, Trees};
use crate::budget::{Budget, Stopped};
use crate::random::Random;

#[derive(Clone)]
pub enum AllPlays {
    Paths(Arc<Graph>),
    /// Of a game with parts.
    Trees(Arc<Trees>),
}

pub type Routes<'a> = Box<dyn Iterator<Item = Route> + Send + Sync + 'a>;

/// The plays by their places in the order.
pub struct Places<'a> {
    /// The number of plays, or one more than the last place that was asked for if that is less.
    pub total: UBig,
    route: Box<dyn Fn(UBig) -> Route + 'a>,
}

impl AllPlays {
    pub fn is_finite(&self) -> bool {
        !matches!(self, AllPlays::Paths(graph) if graph.order().is_none())
    }

    /// See [`Plays`](super::Plays) for their order.
    pub fn routes(&self) -> Routes<'_> {
        match self {
            AllPlays::Paths(graph) => Box::new(graph.plays()),
            AllPlays::Trees(trees) => Box::new(trees.plays()),
        }
    }

    pub fn first_route(&self) -> Route {
        self.routes().next().unwrap_or_default()
    }

    /// `None` if there are infinitely many plays. With `last`, nothing is counted past that place.
    pub fn places(&self, last: Option<&UBig>, budget: &Budget) -> Result<Option<Places<'_>>, Stopped> {
        Ok(match self {
            AllPlays::Paths(graph) => Ranking::new(graph, last, budget)?.map(|ranking| Places {
                total: ranking.total().clone(),
                route: Box::new(move |place| ranking.nth(place).unwrap_or_default()),
            }),
            AllPlays::Trees(trees) => {
                let (total, route) = trees.ranked(last, budget)?;
                Some(Places { total, route: Box::new(route) })
            }
        })
    }
}

impl Places<'_> {
    /// The play that has `place` others before it.
    pub fn nth(&self, place: UBig) -> Option<Route> {
        (place < self.total).then(|| (self.route)(place))
    }

    /// Each play with the same chance. All must have been counted.
    pub fn sample(&self, random: &mut Random) -> Route {
        (self.route)(random.big_below(&self.total))
    }
}
