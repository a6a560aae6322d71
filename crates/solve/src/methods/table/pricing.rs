//! A table always minimises. This turns points into its costs, and its answer back into a score.

use bestplay_base::aim::Aim;
use bestplay_engine::methods::walk::signed_cost;

#[derive(Clone, Copy)]
pub(super) struct Pricing {
    pub(super) aim: Aim,
    /// Where the score starts, if it is a bottleneck. A play then costs what its dearest move does.
    pub(super) bottleneck: Option<i64>,
}

impl Pricing {
    #[inline(always)]
    pub(super) fn cost(self, points: i64) -> i128 {
        match self.bottleneck {
            None => signed_cost(points.into(), self.aim),
            Some(start) => signed_cost(i128::from(points) - i128::from(start), self.aim).max(0),
        }
    }

    /// The points that cost nothing.
    pub(super) fn free(self) -> i64 {
        self.bottleneck.unwrap_or(0)
    }

    pub(super) fn score(self, cost: i64) -> Option<i64> {
        (i128::from(self.free()) + signed_cost(cost.into(), self.aim)).try_into().ok()
    }
}

/// What is still to pay from a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rest {
    Cost(i64),
    NoPlay,
    /// Some moves from there lead to an error in the rules.
    Fault,
}
