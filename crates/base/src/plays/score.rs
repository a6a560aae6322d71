//! What some moves score, in a game that may have several scores.

use dashu_int::IBig;

/// Its own order is only for sorting. Which is better depends on the game.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score {
    pub first: IBig,
    /// The scores that settle ties. If the game has more, the next is unbounded.
    pub later: Vec<IBig>,
}

impl<T: Into<IBig>> From<T> for Score {
    fn from(only: T) -> Score {
        Score { first: only.into(), later: Vec::new() }
    }
}

impl Score {
    pub fn iter(&self) -> impl Iterator<Item = &IBig> {
        std::iter::once(&self.first).chain(&self.later)
    }
}
