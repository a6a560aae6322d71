//! Picturing a case: the scene that it makes of some moves.

use bestplay_base::budget::Budget;

use super::scene::{Room, Scene};
use super::{Failure, Position};

pub trait Drawable {
    fn scene(&self, shot: &Shot, budget: &Budget) -> Result<Scene, Failure>;

    /// Whether pictures that begin at `_first` can show a move from `_at`.
    fn is_in_view(&self, _first: &Position, _at: &Position) -> bool {
        true
    }

    /// Whether a window can hold both a move to `_one` and a move to `_other` from the same position.
    fn is_beside(&self, _one: &Position, _other: &Position) -> bool {
        true
    }
}

/// What a scene is to show.
pub struct Shot<'a> {
    pub first: &'a Position,
    /// Each begins at `first`, or where an earlier one ends.
    pub legs: &'a [&'a Leg],
    /// Those that the window should hold.
    pub focus: &'a [&'a Leg],
    pub room: Room,
}

/// A move that was made.
pub struct Leg {
    pub from: Position,
    pub number: u32,
    pub to: Position,
}
