//! Builds the graph of best plays from the best moves into each node, which is what a search learns.

use std::collections::BTreeMap;

use dashu_int::UBig;

use super::{Edge, Graph};
use crate::budget::{Budget, Stopped};

const NONE: u32 = u32::MAX;

/// Collects nodes and moves in any order.
#[derive(Default)]
pub struct Builder {
    /// For each node, the latest move into it.
    latest: Vec<u32>,
    links: Vec<Link>,
    repeats: BTreeMap<(u32, u32), UBig>,
}

/// A move into a node, and the one that was added before it.
#[derive(Clone, Copy)]
struct Link {
    from: u32,
    number: u32,
    earlier: u32,
}

/// Where a best play ends: at a node, or with the move `by` from there.
#[derive(Clone, Copy)]
pub struct End {
    pub at: u32,
    pub by: Option<u32>,
}

impl Builder {
    /// Nodes are numbered from 0.
    #[inline]
    pub fn node(&mut self, budget: &Budget) -> Result<u32, Stopped> {
        let node = budget.number(self.latest.len())?;
        if node % 1024 == 1023 {
            budget.spend(budget.tuning().prices.graph_node * 1024);
            budget.check()?;
        }
        budget.push(&mut self.latest, NONE)?;
        Ok(node)
    }

    #[inline]
    pub fn link(&mut self, from: u32, number: u32, to: u32, budget: &Budget) -> Result<(), Stopped> {
        let earlier = std::mem::replace(&mut self.latest[to as usize], budget.number(self.links.len())?);
        budget.push(&mut self.links, Link { from, number, earlier })
    }

    /// Adds a move that ends the game, and returns the node that stands for that end.
    pub fn link_to_end(&mut self, from: u32, number: u32, budget: &Budget) -> Result<u32, Stopped> {
        let end = self.node(budget)?;
        self.link(from, number, end, budget)?;
        Ok(end)
    }

    /// Forgets the moves into `to`, since a better way there was found.
    #[inline]
    pub fn unlink(&mut self, to: u32) {
        self.latest[to as usize] = NONE;
    }

    /// Says that the move `number` from `from` is made `repeats` times.
    pub fn repeat(&mut self, from: u32, number: u32, repeats: UBig) {
        self.repeats.insert((from, number), repeats);
    }

    /// The moves from node 0 to `at`. It takes each node's oldest, which cannot go round a cycle of free moves.
    pub fn route_to(&self, mut at: u32) -> Vec<u32> {
        let mut route = Vec::new();
        while at != 0
            && let Some(link) = self.links_into(at).last()
        {
            route.push(link.number);
            at = link.from;
        }
        route.reverse();
        route
    }

    /// The nodes that lead to any of `ends`.
    pub fn leading_to(&self, ends: &[End], budget: &Budget) -> Result<Vec<u32>, Stopped> {
        let mut is_known = budget.filled(false, self.latest.len())?;
        let mut meet = |node: u32, waiting: &mut Vec<u32>| {
            if std::mem::replace(&mut is_known[node as usize], true) {
                Ok(())
            } else {
                budget.push(waiting, node)
            }
        };
        let mut waiting = Vec::new();
        for end in ends {
            meet(end.at, &mut waiting)?;
        }
        let mut nodes = Vec::new();
        while let Some(node) = waiting.pop() {
            budget.pace(nodes.len())?;
            budget.push(&mut nodes, node)?;
            for link in self.links_into(node) {
                meet(link.from, &mut waiting)?;
            }
        }
        Ok(nodes)
    }

    /// The graph of all nodes. Each must be on a path from `start` to a node that has no move.
    pub fn finish(self, start: u32, budget: &Budget) -> Result<Graph, Stopped> {
        let nodes = 0..self.latest.len() as u32;
        self.build(start, nodes, |node| node, budget)
    }

    /// The graph of the paths from node 0 to `ends`. Node 0 must lead to all that have a move.
    pub fn finish_at(mut self, ends: &[End], budget: &Budget) -> Result<Graph, Stopped> {
        let mut kept = self.leading_to(ends, budget)?;
        for end in ends {
            if let Some(number) = end.by {
                budget.push(&mut kept, self.link_to_end(end.at, number, budget)?)?;
            }
        }
        let mut renumbered = budget.filled(NONE, self.latest.len())?;
        for (number, &node) in kept.iter().enumerate() {
            renumbered[node as usize] = number as u32;
        }
        self.build(0, kept.iter().copied(), |node| renumbered[node as usize], budget)
    }

    /// Turns the moves into each of `nodes` into the moves out of each. `renumber` gives a node's place there.
    fn build(
        self,
        start: u32,
        nodes: impl ExactSizeIterator<Item = u32> + Clone,
        renumber: impl Fn(u32) -> u32,
        budget: &Budget,
    ) -> Result<Graph, Stopped> {
        // Where each node's edges end, and once they are filled in, where they begin.
        let mut first = budget.filled(0u32, nodes.len() + 1)?;
        for (round, node) in nodes.clone().enumerate() {
            budget.pace(round)?;
            for link in self.links_into(node) {
                first[renumber(link.from) as usize] += 1;
            }
        }
        for node in 0..nodes.len() {
            first[node + 1] += first[node];
        }
        let mut edges = budget.filled(Edge { number: 0, to: 0 }, first[nodes.len()] as usize)?;
        for (to, node) in nodes.enumerate() {
            budget.pace(to)?;
            for link in self.links_into(node) {
                let place = &mut first[renumber(link.from) as usize];
                *place -= 1;
                edges[*place as usize] = Edge { number: link.number, to: to as u32 };
            }
        }
        drop((self.latest, self.links));
        let repeats = self.repeats.into_iter().map(|((from, number), it)| ((renumber(from), number), it));
        Graph::new(renumber(start), first, edges, repeats.collect(), budget)
    }

    /// The latest first.
    #[inline]
    fn links_into(&self, to: u32) -> impl Iterator<Item = Link> {
        let link = |index: u32| self.links.get(index as usize).copied();
        std::iter::successors(link(self.latest[to as usize]), move |known| link(known.earlier))
    }
}
