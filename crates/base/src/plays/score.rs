//! What some moves score, in a game that may have several scores.

use std::cmp::Ordering;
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
    /// In a game of two players with no chance. `first` is then the mover's score less the other's, or else 1, 0 or -1.
    pub verdict: Option<Arc<Verdict>>,
}

/// How a game of two players ends for the one who is to move.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Verdict {
    /// The greater is a win.
    pub result: Ordering,
    /// It is won by a score, and not under `stuck`.
    pub has_score: bool,
    /// The moves to a win or a loss under `stuck`, if they were asked for.
    pub length: Option<u64>,
    pub grundy: Option<u64>,
    /// As in [`Mean::first_moves`].
    pub first_moves: Vec<FirstMove>,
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
        Score { first, later, mean: None, verdict: None }
    }

    /// The first score or the mean, as near as a double comes.
    pub fn approximately(&self) -> f64 {
        self.mean.as_ref().map_or_else(|| self.first.to_f64().value(), |mean| mean.low.to_f64().value())
    }

    /// With two players: 0 if the one who is to move wins, and 1 if the other does.
    pub fn winner(&self) -> Option<usize> {
        self.verdict
            .as_ref()
            .filter(|verdict| verdict.result.is_ne())
            .map(|verdict| verdict.result.is_lt().into())
    }

    /// Whether it is a draw under `stuck`, of which no play is best.
    pub fn is_bare_draw(&self) -> bool {
        self.verdict.as_ref().is_some_and(|verdict| !verdict.has_score && verdict.result.is_eq())
    }

    /// With chance or two players: those that keep the value, if the answer shows one.
    pub fn first_moves(&self) -> Option<&[FirstMove]> {
        let of_mean = self.mean.as_ref().map(|mean| &mean.first_moves[..]);
        of_mean.or(self.verdict.as_ref().map(|verdict| &verdict.first_moves[..]))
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
