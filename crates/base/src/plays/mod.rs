//! The graph of best plays. Every path from its start to an end is a best play, and each best play
//! is one such path.

mod all;
mod builder;
mod facts;
mod forest;
mod listing;
mod ranking;
pub mod route;
mod score;
mod trees;
mod unfolding;

use std::collections::BTreeMap;
use std::ops::Range;

pub use all::{AllPlays, Places, Routes};
pub use builder::{Builder, End};
use dashu_int::UBig;
pub use facts::{Facts, LengthRange};
pub use forest::Forest;
pub use listing::Plays;
pub use ranking::Ranking;
pub use score::{FirstMove, Mean, Score, Verdict};
pub use trees::Trees;
pub use unfolding::{Stacks, Unfolding};

use super::digraph::{distances_to_ends, topological_order};
use crate::budget::{Budget, Stopped};
use crate::count::Count;
use crate::tally::{Counting, Tally, with_tally};
use route::Route;

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// The move.
    pub number: u32,
    pub to: u32,
}

/// A node with no edges is an end.
#[derive(Clone, Debug)]
pub struct Graph {
    pub start: u32,
    /// Where each node's edges begin, and then where the last one's end.
    first: Vec<u32>,
    /// Each node's edges, in the order of moves.
    edges: Vec<Edge>,
    /// The edges, by node and move, whose move is made more than once.
    repeats: BTreeMap<(u32, u32), UBig>,
    topology: Topology,
}

#[derive(Clone, Debug)]
enum Topology {
    /// The nodes, each before those that it leads to.
    Acyclic(Vec<u32>),
    /// For each node, the fewest moves to an end.
    Cyclic(Vec<u32>),
}

impl Graph {
    /// Each node's edges may come in any order.
    fn new(
        start: u32,
        first: Vec<u32>,
        edges: Vec<Edge>,
        repeats: BTreeMap<(u32, u32), UBig>,
        budget: &Budget,
    ) -> Result<Graph, Stopped> {
        let mut graph = Graph { start, first, edges, repeats, topology: Topology::Acyclic(Vec::new()) };
        for node in 0..graph.len() as u32 {
            let span = graph.span(node);
            graph.edges[span].sort_unstable_by_key(|edge| edge.number);
        }
        graph.topology = match topological_order(graph.len(), start, |node| graph.targets(node), budget)? {
            Some(order) => Topology::Acyclic(order),
            None => Topology::Cyclic(graph.moves_left(budget)?),
        };
        Ok(graph)
    }

    /// The graph of one play.
    pub fn of_play(moves: &[u32], budget: &Budget) -> Result<Graph, Stopped> {
        let mut builder = Builder::default();
        let start = builder.node(budget)?;
        let mut at = start;
        for &number in moves {
            at = builder.link_to_end(at, number, budget)?;
        }
        builder.finish(start, budget)
    }

    pub fn len(&self) -> usize {
        self.first.len() - 1
    }

    pub fn edges(&self, node: u32) -> &[Edge] {
        &self.edges[self.span(node)]
    }

    /// How often the move of an edge is made, if more than once.
    pub fn repeats(&self, node: u32, edge: Edge) -> Option<&UBig> {
        self.repeats.get(&(node, edge.number))
    }

    /// The nodes, each before those that it leads to; `None` if there are infinitely many plays.
    pub fn order(&self) -> Option<&[u32]> {
        match &self.topology {
            Topology::Acyclic(order) => Some(order),
            Topology::Cyclic(_) => None,
        }
    }

    /// The first play; of infinitely many, the first of those with the fewest moves.
    pub fn first_route(&self) -> Route {
        self.plays().next().unwrap_or_default()
    }

    pub fn plays(&self) -> Plays<'_> {
        Plays::new(self)
    }

    pub fn count(&self, counting: &Counting, budget: &Budget) -> Result<Count, Stopped> {
        let Some(order) = self.order() else { return Ok(Count::INFINITE) };
        with_tally!(counting, tally => self.count_in(tally, order, budget).map(Count::finite))
    }

    fn count_in<T: Tally>(&self, tally: &T, order: &[u32], budget: &Budget) -> Result<T::Ways, Stopped> {
        let mut ways = budget.filled(T::Ways::default(), self.len())?;
        ways[self.start as usize] = tally.one();
        let mut total = T::Ways::default();
        let mut sums = 0;
        for &node in order {
            // Taking the number frees it: only those of the front are held.
            let here = std::mem::take(&mut ways[node as usize]);
            if self.edges(node).is_empty() {
                tally.add(&mut total, &here);
            }
            // Each edge may copy a long number, and one node may have millions.
            for at in self.span(node) {
                if sums % 1024 == 1023 {
                    budget.spend_on_sums(1024, &here.clone().into());
                    budget.check()?;
                }
                sums += 1;
                tally.add(&mut ways[self.edges[at].to as usize], &here);
            }
        }
        Ok(total)
    }

    /// No edge may repeat its move.
    pub fn lengths(&self, budget: &Budget) -> Result<LengthRange, Stopped> {
        let start = self.start as usize;
        if let Topology::Cyclic(left) = &self.topology {
            return Ok(LengthRange { shortest: left[start] as usize, longest: None });
        }
        let [fewest, most] = self.lengths_left(budget)?[start];
        Ok(LengthRange { shortest: fewest as usize, longest: Some(most as usize) })
    }

    /// For each node, the fewest and the most moves to an end. There must be no cycle.
    pub fn lengths_left(&self, budget: &Budget) -> Result<Vec<[u32; 2]>, Stopped> {
        let mut left = budget.filled([0; 2], self.len())?;
        for (round, &node) in self.order().unwrap_or_default().iter().rev().enumerate() {
            budget.pace(round)?;
            let onward = self.targets(node).map(|to| left[to as usize]);
            if let Some([fewest, most]) = onward.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) {
                left[node as usize] = [fewest + 1, most + 1];
            }
        }
        Ok(left)
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// Gives each edge a new move, in the same order as the old. No edge may repeat its move.
    pub fn renumber(&mut self, numbers: &[u32]) {
        for (edge, &number) in self.edges.iter_mut().zip(numbers) {
            edge.number = number;
        }
    }

    /// The places of a node's edges among all.
    pub fn span(&self, node: u32) -> Range<usize> {
        self.first[node as usize] as usize..self.first[node as usize + 1] as usize
    }

    /// For each node, the fewest moves to an end.
    pub fn moves_left(&self, budget: &Budget) -> Result<Vec<u32>, Stopped> {
        let ends = (0..self.len() as u32).filter(|&node| self.edges(node).is_empty());
        distances_to_ends(self.len(), ends.map(|end| (end, 0)), |node| self.targets(node), budget)
    }

    fn targets(&self, node: u32) -> impl Iterator<Item = u32> {
        self.edges(node).iter().map(|edge| edge.to)
    }
}
