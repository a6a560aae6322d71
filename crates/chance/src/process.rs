//! One component as a decision process of its own: nodes, their choices, and where those lead.

use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::digraph::{NEVER, distances_to_ends};

use crate::number::Number;

/// A move. The values that it leads to outside the component count among its cost.
#[derive(Clone)]
pub(crate) struct Choice<N> {
    pub(crate) cost: N,
    /// The chance that it leaves the component, and whether there is one.
    pub(crate) exit: N,
    pub(crate) leaves: bool,
    pub(crate) is_free: bool,
    /// A bound on the size of the cost's terms, and on the relative error of these and of the chances.
    pub(crate) size: f64,
    pub(crate) rounding: f64,
    pub(crate) edges: Range<u32>,
}

pub(crate) struct Process<N> {
    /// By node, where its choices begin; and then where the last one's end.
    pub(crate) firsts: Vec<u32>,
    pub(crate) choices: Vec<Choice<N>>,
    /// A node, and the chance of going there. That is negated if the other of two players then moves.
    pub(crate) edges: Vec<(u32, N)>,
}

/// By node: the place of a choice.
pub(crate) type Policy = Vec<u32>;

impl<N: Number> Process<N> {
    pub(crate) fn new() -> Self {
        Process { firsts: vec![0], choices: Vec::new(), edges: Vec::new() }
    }

    /// The same with one player, who makes all choices.
    pub(crate) fn unsigned(&self, zero: &N) -> Process<N> {
        let (mut choices, mut edges) = (self.choices.clone(), self.edges.clone());
        for choice in &mut choices {
            let own = &mut edges[choice.edges.start as usize..choice.edges.end as usize];
            for (_, chance) in own.iter_mut().filter(|(_, chance)| chance < zero) {
                choice.exit = choice.exit.clone() + (chance.clone() + chance.clone());
                *chance = zero.clone() - chance.clone();
            }
            if !choice.leaves {
                choice.exit = zero.clone();
            }
        }
        Process { firsts: self.firsts.clone(), choices, edges }
    }

    pub(crate) fn nodes(&self) -> usize {
        self.firsts.len() - 1
    }

    pub(crate) fn choices_of(&self, node: u32) -> Range<u32> {
        self.firsts[node as usize]..self.firsts[node as usize + 1]
    }

    pub(crate) fn edges_of(&self, choice: u32) -> &[(u32, N)] {
        let Range { start, end } = self.choices[choice as usize].edges;
        &self.edges[start as usize..end as usize]
    }

    pub(crate) fn targets(&self, choice: u32) -> impl Iterator<Item = u32> {
        self.edges_of(choice).iter().map(|&(to, _)| to)
    }

    /// A policy of `allowed` choices that is sure to leave the component, if there is one. Each node takes a choice that may
    /// leave, or may lead to a node that is nearer to such a one.
    pub(crate) fn sure_policy(
        &self,
        allowed: &dyn Fn(u32, u32) -> bool,
        budget: &Budget,
    ) -> Result<Option<Policy>, Stopped> {
        let choices = |node: u32| self.choices_of(node).filter(move |&choice| allowed(node, choice));
        let leaves = |choice: u32| self.choices[choice as usize].leaves;
        let nodes = 0..self.nodes() as u32;
        let ends = nodes.clone().filter(|&node| choices(node).any(leaves)).map(|node| (node, 0));
        let distances = distances_to_ends(
            self.nodes(),
            ends,
            |node| choices(node).flat_map(|choice| self.targets(choice)),
            budget,
        )?;
        if distances.contains(&NEVER) {
            return Ok(None);
        }
        let onward = |node: u32| {
            let is_nearer = |to: u32| distances[to as usize] < distances[node as usize];
            choices(node).find(|&choice| leaves(choice) || self.targets(choice).any(is_nearer))
        };
        Ok(nodes.map(onward).collect())
    }
}
