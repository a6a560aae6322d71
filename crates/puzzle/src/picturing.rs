//! Picturing a case: the scene that it makes of some moves.

use bestplay_base::budget::Budget;
use bestplay_language::interpreter::ConstantCell;

use super::scene::{Room, Scene};
use super::sheet::Sheet;
use super::{Failure, Position};

pub trait Drawable {
    fn scene(&self, shot: &Shot, budget: &Budget) -> Result<Scene, Failure>;

    /// The input as its rules declare it. Of long arrays it has the first cells and those of `_focus`, the earlier the sooner.
    fn sheet(&self, _focus: &[ConstantCell], _room: Room) -> Sheet {
        Sheet::default()
    }

    /// The name of a cell's array and its value, if that array is a list with such a cell.
    fn item(&self, _cell: ConstantCell) -> Option<[String; 2]> {
        None
    }

    /// Whether pictures that begin at `_first` can show a move from `_at`.
    fn is_in_view(&self, _first: &Position, _at: &Position, _room: Room) -> bool {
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
#[derive(Clone)]
pub struct Leg {
    pub from: Position,
    pub number: u32,
    pub to: Position,
}
