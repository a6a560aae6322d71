//! The best play with a given place in the order, and uniform samples.

use dashu_int::UBig;

use super::Graph;
use super::route::Route;
use crate::budget::{Budget, Stopped};
use crate::random::Random;

/// The number of plays from each node on.
pub struct Ranking<'a> {
    graph: &'a Graph,
    ways: Vec<UBig>,
}

impl<'a> Ranking<'a> {
    /// `None` if there are infinitely many plays. With `last`, nothing is counted past that place.
    pub fn new(graph: &'a Graph, last: Option<&UBig>, budget: &Budget) -> Result<Option<Self>, Stopped> {
        let Some(order) = graph.order() else { return Ok(None) };
        let enough = last.map(|last| last + 1u8);
        let mut ways = budget.filled(UBig::ONE, graph.len())?;
        for (round, &node) in order.iter().rev().enumerate() {
            budget.pace(round)?;
            if !graph.edges(node).is_empty() {
                let sum: UBig = graph.edges(node).iter().map(|edge| &ways[edge.to as usize]).sum();
                ways[node as usize] = enough.as_ref().filter(|&enough| sum > *enough).cloned().unwrap_or(sum);
            }
        }
        Ok(Some(Ranking { graph, ways }))
    }

    /// The number of plays, or one more than `last` if that is less.
    pub fn total(&self) -> &UBig {
        &self.ways[self.graph.start as usize]
    }

    /// The plays that go on from `node`.
    pub fn ways_from(&self, node: u32) -> &UBig {
        &self.ways[node as usize]
    }

    /// The play that has `place` others before it.
    pub fn nth(&self, mut place: UBig) -> Option<Route> {
        if place >= *self.total() {
            return None;
        }
        let mut route = Route::default();
        let mut node = self.graph.start;
        'walk: loop {
            for &edge in self.graph.edges(node) {
                if place < *self.ways_from(edge.to) {
                    route.push(edge.number, self.graph.repeats(node, edge));
                    node = edge.to;
                    continue 'walk;
                }
                place -= self.ways_from(edge.to);
            }
            return Some(route);
        }
    }

    /// Each play with the same chance. The ranking must have been made without `last`.
    pub fn sample(&self, random: &mut Random) -> Route {
        self.nth(random.big_below(self.total())).unwrap_or_default()
    }
}
