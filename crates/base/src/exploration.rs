//! The shape of a whole game: its positions, their distances, and its dead ends.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exploration {
    /// How many positions are first reached after 0, 1, 2, ... moves.
    pub by_distance: Vec<usize>,
    /// The positions from which the game cannot be finished.
    pub dead_ends: usize,
    /// Of the positions that need the most moves to finish, the first: that number, and the way there.
    pub hardest: Option<(usize, Vec<u32>)>,
}

/// Whether exploring goes on through a position where the game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goals {
    Stop,
    Pass,
}

impl Exploration {
    pub fn positions(&self) -> usize {
        self.by_distance.iter().sum()
    }
}
