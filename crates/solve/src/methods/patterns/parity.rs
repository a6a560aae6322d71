//! Shows that a game has no play, from the tiny game of its nodes and the parity of the order of its hidden tokens.

use crate::permutation::{Ending, PermutationTask, members};

pub fn rules_out(permutation: &PermutationTask) -> bool {
    let nodes = &permutation.mechanism.nodes;
    let cells: Vec<u8> = (0..permutation.mechanism.cells as u8).collect();
    let start = (
        permutation.start_node,
        is_odd(&permutation.start_board, nodes[permutation.start_node].hidden_cells),
    );
    let mut is_reached = vec![[false; 2]; nodes.len()];
    let mut waiting = vec![start];
    while let Some((at, parity)) = waiting.pop() {
        if std::mem::replace(&mut is_reached[at][usize::from(parity)], true) {
            continue;
        }
        let node = &nodes[at];
        if node.endings.iter().any(|ending| demanded(ending, node.hidden_cells).is_none_or(|it| it == parity))
        {
            return false;
        }
        for edge in &node.edges {
            waiting.push((edge.to, parity ^ is_odd(&edge.applied(&cells), nodes[edge.to].hidden_cells)));
        }
    }
    true
}

/// The parity of an ending that wants one token in each cell.
fn demanded(ending: &Ending, cells: u128) -> Option<bool> {
    let board: Vec<u8> = ending.allowed.iter().map(|tokens| tokens.trailing_zeros() as u8).collect();
    members(cells).all(|cell| ending.allowed[cell].is_power_of_two()).then(|| is_odd(&board, cells))
}

/// Whether the number of pairs of `cells` whose tokens are out of order is odd.
fn is_odd(board: &[u8], cells: u128) -> bool {
    let mut earlier = 0u128;
    let mut pairs = 0;
    for cell in members(cells) {
        pairs += (earlier >> board[cell]).count_ones();
        earlier |= 1 << board[cell];
    }
    pairs % 2 == 1
}
