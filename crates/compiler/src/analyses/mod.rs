//! Answers to questions about a game, one question a file. Each reads the routine of its moves, once the
//! ranges are known.

mod counter;
mod leads;
mod move_limit;
mod offers;
mod points;
pub mod pruning;
mod reached;
mod stages;

pub use counter::{Counter, counters};
pub use leads::leads;
pub use move_limit::MoveLimit;
pub use reached::narrowed;
pub use stages::Clock;

use bestplay_base::aim::Aim;
use bestplay_language::source::Span;
use offers::offers;

use super::ir::{Bounds, Routine};

/// What is proved about all moves.
pub struct Analysis {
    /// `None` if no move can be made.
    pub points: Option<Bounds>,
    pub may_improve: bool,
    /// The first change of the score that may improve it.
    pub gain: Option<Span>,
    pub may_finish: bool,
    pub clock: Option<Clock>,
}

impl Analysis {
    pub fn of(moves: &Routine, aim: Aim) -> Analysis {
        let offers = offers(&moves.ops);
        let points = offers.iter().map(|offer| offer.bounds).reduce(Bounds::join);
        Analysis {
            points,
            may_improve: points.is_some_and(|points| points::may_improve(points, false, aim)),
            gain: points::first_gain(moves, aim),
            may_finish: offers.iter().any(|offer| offer.finishes),
            clock: stages::clock(moves),
        }
    }

    /// The points of every move, if all have the same.
    pub fn fixed_points(&self) -> Option<i64> {
        self.points?.single()
    }
}
