//! What some moves score, in a game that may have several scores.

use std::sync::Arc;

use dashu_int::IBig;
use dashu_ratio::RBig;

/// Its own order is only for sorting. Which is better depends on the game.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score {
    pub first: IBig,
    /// The scores that settle ties. If the game has more, the next is unbounded.
    pub later: Vec<IBig>,
    /// The value of a game with chance. `first` is then only about as large.
    pub mean: Option<Arc<Mean>>,
}

/// A mean score, or a probability.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mean {
    /// It is proved to lie between these two.
    pub low: RBig,
    pub high: RBig,
    /// Its digits, as the answer writes them by default.
    pub text: String,
    /// Where the answer shows only remainders: a whole number that has the same.
    pub stand_in: Option<RBig>,
    /// Where the answer shows the first move: all that keep the value.
    pub first_moves: Vec<FirstMove>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FirstMove {
    pub number: u32,
    pub label: String,
}

impl Score {
    pub fn new(first: IBig, later: Vec<IBig>) -> Score {
        Score { first, later, mean: None }
    }

    pub fn iter(&self) -> impl Iterator<Item = &IBig> {
        std::iter::once(&self.first).chain(&self.later)
    }
}

impl<T: Into<IBig>> From<T> for Score {
    fn from(only: T) -> Score {
        Score::new(only.into(), Vec::new())
    }
}
