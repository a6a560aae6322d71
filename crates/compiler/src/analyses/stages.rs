//! Does every move advance?

use bestplay_base::stages::Stages;
use bestplay_input::Allowed;
use bestplay_language::program::Id;

use super::offers::onward_offers;
use crate::ir::{Bounds, Routine};

/// A single value of the position that goes one way with every move that does not finish.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub variable: Id,
    pub falls: bool,
    pub stages: Stages,
}

pub(super) fn clock(moves: &Routine) -> Option<Clock> {
    let onward = onward_offers(&moves.ops);
    let mut clocks = Vec::new();
    for &(index, _) in onward.first()?.rises.as_ref()? {
        let array = &moves.arrays[index];
        let Bounds { low, high } = onward.iter().map(|offer| offer.rise(index)).reduce(Bounds::join)?;
        // Stage numbers must leave room to count on.
        if (low > 0 || high < 0) && array.allowed.is_some_and(Allowed::is_narrow_range) {
            let is_by_one = low == high && low.unsigned_abs() == 1;
            let stages = if is_by_one { Stages::RisingByOne } else { Stages::Rising };
            clocks.push(Clock { variable: array.variable, falls: high < 0, stages });
        }
    }
    clocks.into_iter().min_by_key(|clock| clock.stages != Stages::RisingByOne)
}
