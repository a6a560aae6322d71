//! The values that an input may have.

use std::ops::RangeInclusive;

use bestplay_base::budget::Budget;

use super::{Allowed, Error, Formula};
use crate::values::Values;

pub enum Domain {
    Numbers(Formula, Formula),
    /// With a range that holds it on any input.
    CharacterRange(Formula, Formula, RangeInclusive<i64>),
    Characters(Vec<char>),
}

impl Domain {
    pub fn allowed(&self, values: &Values, budget: &Budget) -> Result<Allowed, Error> {
        Ok(match self {
            Domain::Numbers(low, high) | Domain::CharacterRange(low, high, _) => {
                Allowed::Range(low(values, budget)?..=high(values, budget)?)
            }
            Domain::Characters(listed) => Allowed::listing(listed),
        })
    }

    pub fn may_hold(&self, mark: char) -> bool {
        match self {
            Domain::Numbers(..) => false,
            Domain::CharacterRange(_, _, widest) => widest.contains(&u32::from(mark).into()),
            Domain::Characters(listed) => listed.contains(&mark),
        }
    }

    pub fn is_numbers(&self) -> bool {
        matches!(self, Domain::Numbers(..))
    }
}
