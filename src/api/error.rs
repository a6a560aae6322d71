//! Why a search gave no answer.

use std::fmt;

use bestplay_base::budget::Stopped;
use bestplay_engine::game::Game;
use bestplay_engine::space::Halt;

use super::follow;

/// Why a search, or a question about its solution, has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No play ends the game.
    #[error("no play ends the game")]
    NoPlay,
    /// A limit was reached, or the search was cancelled.
    #[error(transparent)]
    Stopped(#[from] Stopped),
    /// The best score does not fit the game's [`Points`](Game::Points), or [`minimize`](crate::minimize)
    /// passed the largest score that does without finding a play.
    #[error("a score overflows the type of the points")]
    Overflow,
    /// No play is best, since one can go round a cycle that improves the score.
    #[error("a play can go round a cycle that improves the score: {0}")]
    Cycle(Cycle),
    /// There are infinitely many best plays, so they can be neither ranked nor sampled.
    #[error("there are infinitely many best plays")]
    InfinitelyMany,
    /// [`Game::estimate`] was seen to exceed the score still to come.
    #[error("the estimate of a position is higher than the score still to come")]
    FalseEstimate,
    /// [`Game::index`] was seen to be missing, shared by two positions, or not below its limit.
    #[error("the index of a position is missing, is another's too, or is not below the limit")]
    FalseIndex,
    /// A count was wanted modulo a number below 1, or modulo infinity.
    #[error("a modulus must be a whole number from 1 up")]
    BadModulus,
    /// What a [`Reversible`](crate::Reversible) game says was seen not to fit its moves.
    #[error("the ends, the moves into a position or the least points do not fit the game's moves")]
    FalseReverse,
}

/// Moves that come back to where they began.
///
/// It prints each move as its place among those offered, from 1. [`Cycle::moves`] gives the moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cycle {
    lead_in: Vec<u32>,
    around: Vec<u32>,
}

impl Cycle {
    /// The moves from the start of `game` to the cycle.
    pub fn lead_in<G: Game>(&self, game: &G) -> Vec<G::Move> {
        follow(game, self.lead_in.iter().copied()).map(|(made, _)| made).collect()
    }

    /// The moves once round the cycle.
    pub fn moves<G: Game>(&self, game: &G) -> Vec<G::Move> {
        let all = self.lead_in.iter().chain(&self.around).copied();
        follow(game, all).skip(self.lead_in.len()).map(|(made, _)| made).collect()
    }
}

impl fmt::Display for Cycle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = |moves: &[u32]| moves.iter().map(|place| place + 1).collect::<Vec<_>>();
        let lead_in = places(&self.lead_in);
        let around = places(&self.around);
        write!(f, "after the moves offered in places {lead_in:?}, those in places {around:?} come back")
    }
}

impl Error {
    pub(super) fn from_halt(halt: Halt) -> Error {
        match halt {
            Halt::Stopped(stopped) => Error::Stopped(stopped),
            Halt::Overflow => Error::Overflow,
            Halt::Cycle { lead_in, cycle } => Error::Cycle(Cycle { lead_in, around: cycle }),
            Halt::HighEstimate(_) => Error::FalseEstimate,
            Halt::BadIndex => Error::FalseIndex,
            Halt::Defect(what) => unreachable!("a defect in bestplay: {what}"),
            Halt::Refused(_) => unreachable!("the library insists on no method"),
            Halt::Asymmetry(_) => unreachable!("a Game promises no symmetry"),
            Halt::Fault(_) => unreachable!("the moves of a Game cannot fail"),
        }
    }
}
