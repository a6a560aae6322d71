//! The moves of a [`Mechanism`] in flat lists, each with the moves that are worth trying after it.

use std::collections::HashMap;
use std::ops::Range;

use crate::permutation::Mechanism;

/// With more pairs of moves, every move may follow every other.
const MOST_PAIRS: usize = 1 << 17;

pub(super) struct BoardMoves {
    /// In the order of [`Mechanism::edges`].
    pub(super) steps: Vec<BoardMove>,
    /// By node: the places in `followers` of all its moves.
    pub(super) openings: Vec<Range<u32>>,
    /// Places in `steps`.
    pub(super) followers: Vec<u32>,
    pub(super) carries: Vec<(u8, u8)>,
}

pub(super) struct BoardMove {
    pub(super) to: u32,
    pub(super) cost: u32,
    pub(super) carries: Range<u32>,
    pub(super) hidden_end: u32,
    pub(super) followers: Range<u32>,
}

impl BoardMoves {
    /// A pair of moves is dropped if it comes back, or if another way of up to two moves does the same for less. Unless
    /// it `takes_all` plays, it is also dropped if such a way costs the same and comes first.
    pub(super) fn new(mechanism: &Mechanism, takes_all: bool) -> BoardMoves {
        let mut openings = Vec::new();
        let mut count = 0;
        for node in &mechanism.nodes {
            openings.push(count..count + node.edges.len() as u32);
            count += node.edges.len() as u32;
        }
        let mut all =
            BoardMoves { steps: Vec::new(), openings, followers: (0..count).collect(), carries: Vec::new() };
        for edge in mechanism.edges() {
            let first = all.carries.len() as u32;
            all.carries.extend(&edge.carries);
            all.steps.push(BoardMove {
                to: edge.to as u32,
                cost: edge.cost,
                carries: first..all.carries.len() as u32,
                hidden_end: first + edge.hidden_carries as u32,
                followers: all.openings[edge.to].clone(),
            });
        }
        if all.steps.iter().map(|step| step.followers.len()).sum::<usize>() <= MOST_PAIRS {
            for node in 0..mechanism.nodes.len() {
                all.prune_from(node, mechanism, takes_all);
            }
        }
        all
    }

    fn prune_from(&mut self, node: usize, mechanism: &Mechanism, takes_all: bool) {
        // The node says where the other tokens are, and those that are alike need not be told apart.
        let hidden_cells = mechanism.nodes[node].hidden_cells;
        let name = |cell: usize| if hidden_cells >> cell & 1 == 1 { cell as u8 } else { u8::MAX };
        let board: Vec<u8> = (0..mechanism.cells).map(name).collect();
        // Each way of one or two moves in the order of plays: its first move, its second, its outcome and its cost.
        let mut ways = Vec::new();
        for (first, edge) in self.openings[node].clone().zip(&mechanism.nodes[node].edges) {
            let between = edge.applied(&board);
            ways.push((first, None, (edge.to, between.clone()), u64::from(edge.cost)));
            for (second, next) in self.openings[edge.to].clone().zip(&mechanism.nodes[edge.to].edges) {
                let cost = u64::from(edge.cost) + u64::from(next.cost);
                ways.push((first, Some(second), (next.to, next.applied(&between)), cost));
            }
        }
        let unmoved = (node, board);
        let mut cheapest = HashMap::new();
        for (place, (_, _, outcome, cost)) in ways.iter().enumerate() {
            let known = cheapest.entry(outcome).or_insert((*cost, place));
            *known = (*known).min((*cost, place));
        }
        for (place, (first, second, outcome, cost)) in ways.iter().enumerate() {
            let end = self.followers.len() as u32;
            let followers = &mut self.steps[*first as usize].followers;
            let (least, earliest) = cheapest[outcome];
            match *second {
                None => *followers = end..end,
                Some(_) if *outcome == unmoved || least < *cost || !takes_all && earliest < place => {}
                Some(second) => {
                    self.followers.push(second);
                    followers.end += 1;
                }
            }
        }
    }
}
