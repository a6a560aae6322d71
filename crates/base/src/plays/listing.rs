//! All best plays, one at a time.

use super::route::Route;
use super::{Graph, Topology};

/// Plays in the order of their first differing move. Infinitely many have no first in that order,
/// so they come by their number of moves, and in that order within each number.
pub struct Plays<'a> {
    graph: &'a Graph,
    /// The nodes of the path so far, each with how many of its edges have been tried.
    path: Vec<(u32, u32)>,
    /// With infinitely many plays, the number of moves of those being listed.
    length: Option<usize>,
}

impl<'a> Plays<'a> {
    pub(super) fn new(graph: &'a Graph) -> Plays<'a> {
        let length = match &graph.topology {
            Topology::Acyclic(_) => None,
            Topology::Cyclic(left) => Some(left[graph.start as usize] as usize),
        };
        Plays { graph, path: vec![(graph.start, 0)], length }
    }

    fn can_finish_from(&self, node: u32) -> bool {
        match (&self.graph.topology, self.length) {
            (Topology::Cyclic(left), Some(length)) => {
                self.path.len() + left[node as usize] as usize <= length
            }
            _ => true,
        }
    }

    fn route(&self) -> Route {
        let mut route = Route::default();
        for &(node, tried) in &self.path {
            let edge = self.graph.edges(node)[tried as usize - 1];
            route.push(edge.number, self.graph.repeats(node, edge));
        }
        route
    }
}

impl Iterator for Plays<'_> {
    type Item = Route;

    fn next(&mut self) -> Option<Route> {
        loop {
            let Some((node, tried)) = self.path.last_mut() else {
                *self.length.as_mut()? += 1;
                self.path.push((self.graph.start, 0));
                continue;
            };
            let edges = self.graph.edges(*node);
            if let Some(edge) = edges.get(*tried as usize) {
                *tried += 1;
                if self.can_finish_from(edge.to) {
                    self.path.push((edge.to, 0));
                }
                continue;
            }
            self.path.pop();
            if edges.is_empty() && self.length.is_none_or(|length| length == self.path.len()) {
                return Some(self.route());
            }
        }
    }
}
