//! What a game with chance tells the solver, and what it gets back.

use bestplay_base::aim::Aim;
use bestplay_base::budget::Stopped;
use bestplay_base::fault::Fault;
use dashu_ratio::RBig;

/// In place of a position: nothing is left to play.
pub const END: u32 = u32::MAX;

/// An outcome of a move has the chance `weight / total`, which is not 0. It scores `points` and leads `to` a position.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub link: Link,
    pub weight: i64,
    pub total: i64,
    pub points: i64,
    pub to: u32,
    /// The other of two players moves next, so the value there counts against this one.
    pub passes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// It is the first outcome of a move.
    Move,
    Outcome,
    /// It belongs to the outcome before it. Its chance multiplies that one's, and its position is a further part.
    Same,
}

pub trait Model {
    /// Appends the moves from a position. One that is over has one move, to [`END`]. Positions are numbered from 0 with few gaps.
    fn list(&mut self, position: u32, entries: &mut Vec<Entry>) -> Result<(), Fault>;

    /// The least mean cost of a position, if the model has worked that out itself. Its moves are then not followed.
    #[inline]
    fn recall(&mut self, _position: u32) -> Option<Recalled> {
        None
    }
}

#[derive(Clone, Copy)]
pub enum Recalled {
    /// A middle and a radius.
    Ball([f64; 2]),
    Remainder(u64),
}

#[derive(Clone, Copy, Debug)]
pub struct Objective {
    pub aim: Aim,
    /// A play that is stuck or endless scores 0, and points are scored only on the way to [`END`]. Otherwise the game must be
    /// sure to end.
    pub is_probability: bool,
    /// An outcome may then have several parts, and there may be no cycle.
    pub splits: bool,
    /// Values are then the mover's, every position must have a move, and every way of playing must end.
    pub has_players: bool,
    /// A win scores 1 and a loss -1, and a value is given as the chance of winning, with a draw as a half.
    pub is_result: bool,
}

/// The value of a position or of a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Worth {
    /// No way of choosing is sure to end the game.
    NoPlay,
    /// The player can stay in a loop that gains, and still be sure to end the game.
    Unbounded,
    /// It lies from the first to the second.
    Between(RBig, RBig),
}

/// Positions, each with the number of the outcome that leads to the next. Outcomes are counted through all its moves.
pub type Trail = Vec<(u32, u32)>;

#[derive(Debug)]
pub enum Trouble {
    Stopped(Stopped),
    /// The rules fail at the position `at`.
    Rules {
        trail: Trail,
        at: u32,
    },
    /// In a game that splits. The last outcome of `cycle` leads to its first position.
    Cycle {
        lead_in: Trail,
        cycle: Trail,
    },
    /// Two players can choose so that the game surely goes on. The last outcome leads to the first position.
    Endless(Trail),
    /// This precision proves nothing. Fractions always do.
    Unsettled,
}

impl From<Stopped> for Trouble {
    fn from(stopped: Stopped) -> Trouble {
        Trouble::Stopped(stopped)
    }
}

/// The entries of each move.
pub(crate) fn moves(entries: &[Entry]) -> impl Iterator<Item = &[Entry]> {
    entries.chunk_by(|_, next| next.link != Link::Move)
}

/// The entries of each outcome.
pub(crate) fn outcomes(entries: &[Entry]) -> impl Iterator<Item = &[Entry]> {
    entries.chunk_by(|_, next| next.link == Link::Same)
}
