//! The pattern tables of a game, and how the cells of their tokens make an index.

pub(super) const UNREACHABLE: u8 = u8::MAX;

#[derive(Default)]
pub(super) struct Tables {
    /// The most tokens in a pattern; 0 if there are no tables.
    pub(super) size: usize,
    pub(super) is_additive: bool,
    /// The cost that 1 in a table stands for.
    pub(super) unit: u64,
    /// By pattern and index.
    pub(super) costs: Vec<Vec<u8>>,
    /// By token.
    pub(super) places: Vec<Place>,
    /// By cell: its place among those of its orbit.
    pub(super) ranks: Vec<u8>,
}

/// A token adds `stride` times the rank of its cell to the index of its pattern. The stride is 0 if it is in none.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) pattern: u32,
    pub(super) stride: u32,
}

impl Tables {
    /// The greatest bound that any one table gives.
    pub(super) fn greatest(&self) -> u64 {
        let costs = self.costs.iter().flatten().filter(|&&cost| cost != UNREACHABLE);
        self.unit * u64::from(costs.copied().max().unwrap_or(0))
    }
}
