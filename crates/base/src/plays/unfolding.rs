//! The best plays of a game with parts as the paths of a graph, which is made only as far as it is looked at.
//!
//! A node of that graph is a stack of parts that are still to be played. There may be exponentially many.

use std::collections::HashMap;

use super::trees::Trees;
use super::{Builder, Edge, Graph};
use crate::budget::{Budget, Stopped};

/// Stacks that share their lower parts. Each has a number, and equal stacks have the same. The empty one has 0.
pub struct Stacks<T> {
    /// From the number 1 on: the top, and the stack below it.
    entries: Vec<(T, u32)>,
    numbers: HashMap<(T, u32), u32>,
}

impl<T> Default for Stacks<T> {
    fn default() -> Self {
        Stacks { entries: Vec::new(), numbers: HashMap::new() }
    }
}

impl<T: Clone + Eq + std::hash::Hash> Stacks<T> {
    /// Puts `parts` on the stack `below`, with the first on top.
    pub fn push(&mut self, parts: impl DoubleEndedIterator<Item = T>, mut below: u32) -> u32 {
        for part in parts.rev() {
            below = *self.numbers.entry((part, below)).or_insert_with_key(|entry| {
                self.entries.push(entry.clone());
                // Memory runs out long before the numbers do.
                self.entries.len() as u32
            });
        }
        below
    }

    /// The top of a stack, and the stack below that.
    pub fn pop(&self, stack: u32) -> Option<&(T, u32)> {
        self.entries.get((stack as usize).checked_sub(1)?)
    }
}

pub struct Unfolding<'a> {
    trees: &'a Trees,
    stacks: Stacks<u32>,
    /// By node: the fewest and the most moves to the end.
    lengths: Vec<[usize; 2]>,
    pub start: u32,
}

impl<'a> Unfolding<'a> {
    pub fn new(trees: &'a Trees) -> Unfolding<'a> {
        let mut unfolding = Unfolding { trees, stacks: Stacks::default(), lengths: vec![[0; 2]], start: 0 };
        unfolding.start = unfolding.push(&trees.roots, 0);
        unfolding
    }

    fn push(&mut self, parts: &[u32], below: u32) -> u32 {
        let stack = self.stacks.push(parts.iter().copied(), below);
        while let Some(&(top, below)) = self.stacks.pop(self.lengths.len() as u32) {
            let [own, rest] = [self.trees.lengths.sum(&[top]), self.lengths[below as usize]];
            self.lengths.push([own[0] + rest[0], own[1] + rest[1]]);
        }
        stack
    }

    /// In the order of moves. The end has none.
    pub fn edges(&mut self, node: u32) -> Vec<Edge> {
        let forest = &self.trees.forest;
        let Some(&(top, below)) = self.stacks.pop(node) else { return Vec::new() };
        let edge =
            |branch| Edge { number: forest.number(branch), to: self.push(forest.parts(branch), below) };
        forest.branches(top).map(edge).collect()
    }

    pub fn lengths(&self, node: u32) -> [usize; 2] {
        self.lengths[node as usize]
    }

    /// The whole graph.
    pub fn graph(mut self, budget: &Budget) -> Result<Graph, Stopped> {
        let mut builder = Builder::default();
        let mut made = 0;
        let mut node = 0;
        while node < self.lengths.len() {
            let edges = self.edges(node as u32);
            for _ in std::mem::replace(&mut made, self.lengths.len())..made {
                budget.spend(budget.tuning().prices.stored_position);
                builder.node(budget)?;
            }
            for edge in edges {
                builder.link(node as u32, edge.number, edge.to, budget)?;
            }
            node += 1;
        }
        builder.finish(self.start, budget)
    }
}
