//! What is known of the numbers of moves that lead from each node of a graph to an end.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::plays::Graph;
use dashu_int::ops::Gcd;

/// Stands for the longest way from a node that can reach a cycle.
const ENDLESS: u32 = u32::MAX;

pub(super) struct Lengths {
    shortest: Vec<u32>,
    longest: Vec<u32>,
    /// Any two ways from one node differ by a multiple of this.
    pub(super) period: usize,
}

impl Lengths {
    pub(super) fn new(graph: &Graph, budget: &Budget) -> Result<Lengths, Stopped> {
        let shortest = graph.moves_left(budget)?;
        let mut period = 0;
        for node in 0..graph.len() as u32 {
            budget.pace(node as usize)?;
            for edge in graph.edges(node) {
                let detour = shortest[edge.to as usize] + 1 - shortest[node as usize];
                if detour > 0 {
                    period = (detour as usize).gcd(period);
                }
            }
        }
        Ok(Lengths { shortest, longest: longest(graph, budget)?, period: period.max(1) })
    }

    pub(super) fn shortest(&self, node: u32) -> usize {
        self.shortest[node as usize] as usize
    }

    /// `None` if there is no longest way.
    pub(super) fn longest(&self, node: u32) -> Option<usize> {
        Some(self.longest[node as usize]).filter(|&moves| moves != ENDLESS).map(|moves| moves as usize)
    }
}

/// By depth-first search. A node that is still open counts as endless, since an edge to it closes a cycle.
fn longest(graph: &Graph, budget: &Budget) -> Result<Vec<u32>, Stopped> {
    let mut longest = budget.filled(ENDLESS, graph.len())?;
    let mut is_met = budget.filled(false, graph.len())?;
    let mut open = vec![(graph.start, 0)];
    is_met[graph.start as usize] = true;
    while let Some((node, done)) = open.pop() {
        budget.pace(node as usize)?;
        let edges = graph.edges(node);
        let Some(edge) = edges.get(done) else {
            let onward = edges.iter().map(|edge| longest[edge.to as usize]).max();
            longest[node as usize] =
                onward.map_or(0, |moves| if moves == ENDLESS { moves } else { moves + 1 });
            continue;
        };
        open.push((node, done + 1));
        if !std::mem::replace(&mut is_met[edge.to as usize], true) {
            budget.push(&mut open, (edge.to, 0))?;
        }
    }
    Ok(longest)
}
