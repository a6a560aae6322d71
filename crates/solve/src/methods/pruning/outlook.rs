//! What can be told of a position before it is stored: whether it is hopeless, and what it must still cost.
//!
//! A *cost* is a score with the sign that makes less better.

use bestplay_base::aim::Aim;
use bestplay_base::budget::Stopped;
use bestplay_base::fault::Fault;
use bestplay_compiler::analyses::pruning::Marks;
use bestplay_compiler::layout::Spot;

use crate::word_space::{Mover, NativeRules, WordSpace};

/// Why the search ends without an answer.
pub(super) enum Stop {
    Limit(Stopped),
    /// Another method must take over, and tell any error.
    Unfit(&'static str),
}

impl From<Stopped> for Stop {
    fn from(stopped: Stopped) -> Stop {
        Stop::Limit(stopped)
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Stop {
        match fault {
            Fault::Stopped(stopped) => Stop::Limit(stopped),
            Fault::Rules | Fault::NoRoom => Stop::Unfit("the rules fail at some position"),
        }
    }
}

pub(super) const OVERFLOW: Stop = Stop::Unfit("a score passes 64 bits");

/// [`Marks`], for packed positions.
pub(super) struct Missing {
    marks: Marks,
    /// By word: the bits that are marks, and their wanted values.
    words: Vec<(u64, u64)>,
    /// By bit.
    places: Vec<u32>,
    control: Option<Spot>,
    /// With its least value, and the sign that makes less better.
    resource: Option<(Spot, i64, i128)>,
    counts_costs: bool,
}

impl Missing {
    /// `None` if it would tell nothing.
    pub(super) fn new(marks: Marks, counts_costs: bool, rules: NativeRules) -> Option<Missing> {
        let NativeRules { layout, instance, .. } = rules;
        let mut words = vec![(0, 0); layout.words()];
        let mut places = vec![0; 64 * layout.words()];
        for (place, mark) in (0..).zip(&marks.list) {
            let (bits, wanted) = &mut words[mark.bit as usize / 64];
            *bits |= 1 << (mark.bit % 64);
            *wanted |= u64::from(mark.wanted) << (mark.bit % 64);
            places[mark.bit as usize] = place;
        }
        let has_deadlines = marks.deadlines.iter().flatten().any(|&deadline| deadline < i64::MAX);
        let counts_costs = counts_costs && marks.list.iter().any(|mark| mark.cost > 0);
        let control = marks.control.map(|id| layout.spots[id].clone());
        let resource = marks.resource.filter(|_| has_deadlines).map(|it| {
            let sign = if it.less_is_better { 1 } else { -1 };
            (layout.spots[it.variable].clone(), instance.allowed[it.variable].ends().0, sign)
        });
        (has_deadlines || counts_costs).then_some(Missing {
            marks,
            words,
            places,
            control,
            resource,
            counts_costs,
        })
    }

    /// What the missing marks cost at least. `None` if it is too late for one.
    #[inline]
    fn cost(&self, position: &[u64]) -> Option<i64> {
        let in_time = self.resource.as_ref().map(|(spot, least, sign)| {
            let place = self.control.as_ref().map_or(0, |control| control.code(position, 0));
            (
                sign * (i128::from(*least) + i128::from(spot.code(position, 0))),
                &self.marks.deadlines[place as usize],
            )
        });
        let mut cost = self.marks.last_cost;
        for ((word, &(bits, wanted)), places) in position.iter().zip(&self.words).zip(self.places.chunks(64))
        {
            let mut missing = (word ^ wanted) & bits;
            while missing != 0 {
                let mark = places[missing.trailing_zeros() as usize] as usize;
                if in_time.is_some_and(|(used, deadlines)| used > deadlines[mark].into()) {
                    return None;
                }
                cost = cost.saturating_add(self.marks.list[mark].cost);
                missing &= missing - 1;
            }
        }
        Some(if self.counts_costs { cost } else { 0 })
    }
}

pub(super) enum Prospect {
    Over,
    Hopeless,
    /// With what is still to pay at least, if there is a bound.
    Open(i64),
}

pub(super) struct Outlook<'a> {
    mover: Box<dyn Mover + 'a>,
    aim: Aim,
    may_gain: bool,
    pub(super) has_estimate: bool,
    has_hopeless: bool,
    pub(super) missing: Option<Missing>,
}

impl<'a> Outlook<'a> {
    pub(super) fn new(space: &'a dyn WordSpace) -> Outlook<'a> {
        let properties = space.properties();
        Outlook {
            mover: space.mover(),
            aim: properties.aim,
            may_gain: properties.may_improve,
            has_estimate: properties.has_upper_bound || properties.has_estimate && !properties.may_improve,
            has_hopeless: space.rules().is_some_and(|rules| rules.skips_hopeless),
            missing: None,
        }
    }

    /// Whether [`Prospect::Open`] has a bound. If not, it has 0.
    pub(super) fn has_bound(&self) -> bool {
        self.has_estimate || !self.may_gain
    }

    pub(super) fn may_gain(&self) -> bool {
        self.may_gain
    }

    /// A score as a cost, or a cost as a score.
    #[inline]
    pub(super) fn signed(&self, points: i64) -> Option<i64> {
        if self.aim == Aim::Least { Some(points) } else { points.checked_neg() }
    }

    #[inline]
    pub(super) fn after(&self, cost: i64, points: i64) -> Result<i64, Stop> {
        self.signed(points).and_then(|points| cost.checked_add(points)).ok_or(OVERFLOW)
    }

    /// The part of [`Outlook::prospect`] that runs no rules. `None` if the position is hopeless.
    #[inline]
    pub(super) fn derived(&self, position: &[u64]) -> Option<i64> {
        self.missing.as_ref().map_or(Some(0), |missing| missing.cost(position))
    }

    #[inline]
    pub(super) fn prospect(&mut self, position: &[u64], derived: i64) -> Result<Prospect, Stop> {
        if self.mover.is_over(position)? {
            return Ok(Prospect::Over);
        }
        // A position that is promised to be hopeless has no moves.
        if self.has_hopeless && self.mover.offers_past_goal(position)?.is_empty() {
            return Ok(Prospect::Hopeless);
        }
        if !self.has_estimate {
            return Ok(Prospect::Open(derived));
        }
        let estimate = self.mover.estimate(position)?;
        let rest = self.signed(estimate).unwrap_or(i64::MAX);
        Ok(Prospect::Open(if self.may_gain { rest } else { rest.max(derived) }))
    }

    /// Appends the offers from a position that is not over.
    #[inline]
    pub(super) fn list(&mut self, position: &[u64], offers: &mut Vec<u64>) -> Result<(), Stop> {
        offers.extend_from_slice(self.mover.offers_past_goal(position)?);
        Ok(())
    }
}
