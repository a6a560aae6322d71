//! A game whose moves only carry tokens from cell to cell of a board.
//!
//! Tests and costs look at a few of the tokens, such as the gap of a sliding puzzle, and at other variables. All
//! that makes a *node*. The remaining tokens are *hidden*: only the goal tells them apart.

/// Sets of cells and of tokens are the bits of a `u128`.
pub const MOST_CELLS: usize = 128;

pub struct PermutationTask {
    pub mechanism: Mechanism,
    pub start_node: usize,
    /// The token on each cell.
    pub start_board: Vec<u8>,
    /// By node: the words of a position, with 0 in the cells of the board.
    pub node_words: Vec<Vec<u64>>,
    /// By cell: where it lies in those words.
    pub lowest_bits: Vec<u32>,
    /// By token: what a cell holds for it.
    pub codes: Vec<u8>,
}

/// What cases with the same moves and goal have in common.
#[derive(Clone, PartialEq, Eq)]
pub struct Mechanism {
    pub cells: usize,
    /// By hidden token, and those come first: the cells that it may come to.
    pub orbits: Vec<u128>,
    pub nodes: Vec<Node>,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Node {
    pub hidden_cells: u128,
    /// In the order of moves.
    pub edges: Vec<Edge>,
    pub endings: Vec<Ending>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Edge {
    pub to: usize,
    pub cost: u32,
    /// From which cell to which. Those of hidden tokens come first.
    pub carries: Vec<(u8, u8)>,
    pub hidden_carries: usize,
}

/// Some boards on which the goal holds, or from which a move finishes the game.
#[derive(Clone, PartialEq, Eq)]
pub struct Ending {
    /// By cell: the tokens that may be there.
    pub allowed: Vec<u128>,
    /// The cost of that move.
    pub finish: Option<u32>,
}

impl PermutationTask {
    pub fn pack(&self, node: usize, board: &[u8], words: &mut Vec<u64>) {
        words.clone_from(&self.node_words[node]);
        for (&lowest_bit, &token) in self.lowest_bits.iter().zip(board) {
            write_code(words, lowest_bit, self.codes[token as usize]);
        }
    }
}

impl Mechanism {
    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.nodes.iter().flat_map(|node| &node.edges)
    }

    pub fn endings(&self) -> impl Iterator<Item = &Ending> {
        self.nodes.iter().flat_map(|node| &node.endings)
    }

    /// Whether each move can be charged to one hidden token, so that bounds for different tokens add up.
    pub fn is_additive(&self) -> bool {
        self.edges().all(|edge| edge.hidden_carries <= 1)
    }
}

impl Edge {
    pub fn hidden(&self) -> &[(u8, u8)] {
        &self.carries[..self.hidden_carries]
    }

    /// `before` after this move.
    pub fn applied(&self, before: &[u8]) -> Vec<u8> {
        let mut after = before.to_vec();
        for &(from, to) in &self.carries {
            after[to as usize] = before[from as usize];
        }
        after
    }
}

impl Ending {
    #[inline]
    pub fn holds(&self, board: &[u8]) -> bool {
        self.allowed.iter().zip(board).all(|(allowed, token)| allowed >> token & 1 == 1)
    }
}

/// The places of the bits of a set, upwards.
#[inline]
pub fn members(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// Puts the code of a cell into `words`, where that cell is 0. It may run on into a second word.
#[inline]
pub fn write_code(words: &mut [u64], lowest_bit: u32, code: u8) {
    let word = lowest_bit as usize / 64;
    let shifted = u128::from(code) << (lowest_bit % 64);
    words[word] |= shifted as u64;
    if shifted >> 64 != 0 {
        words[word + 1] |= (shifted >> 64) as u64;
    }
}
