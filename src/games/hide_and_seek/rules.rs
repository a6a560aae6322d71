//! Hide and seek, as its statement has it.

use std::hash::Hash;
use std::ops::{Add, Sub};

use bestplay_engine::game::Game;

pub(super) const BACK: u32 = 0;
pub(super) const FORWARD: u32 = 1;
pub(super) const DOUBLE: u32 = 2;
pub(super) const LABELS: [&str; 3] = ["-1", "+1", "*2"];

/// The number line, with the seeker at `from` and the hider at `to`.
pub(super) struct Line<Point> {
    pub(super) from: Point,
    pub(super) to: Point,
    /// The last point, for searches that must end. The game itself has none.
    pub(super) end: Option<Point>,
}

impl<Point> Game for Line<Point>
where
    Point: Clone + Ord + Hash + Send + Sync + From<u8> + Add<Output = Point> + Sub<Output = Point>,
{
    type State = Point;
    type Move = u32;
    type Points = u64;

    fn start(&self) -> Point {
        self.from.clone()
    }

    fn moves(&self, x: &Point, mut offer: impl FnMut(u32, Point, u64)) {
        if *x > 0.into() {
            offer(BACK, x.clone() - 1.into(), 1);
        }
        for (number, next) in [(FORWARD, x.clone() + 1.into()), (DOUBLE, x.clone() + x.clone())] {
            if self.end.as_ref().is_none_or(|end| next <= *end) {
                offer(number, next, 1);
            }
        }
    }

    fn is_over(&self, x: &Point) -> bool {
        *x == self.to
    }
}
