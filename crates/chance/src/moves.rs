//! The values of moves, as costs: less is better, whatever the aim of the game.

use bestplay_base::aim::Aim;
use dashu_ratio::RBig;

use crate::model::{END, Entry, Objective, Trouble, Worth, moves, outcomes};
use crate::number::{LEAST_DIVISOR, Number, TINY};

/// The true value lies within `radius` of `middle`.
#[derive(Clone)]
pub(crate) struct Ball<N> {
    pub(crate) middle: N,
    pub(crate) radius: f64,
}

#[derive(Clone)]
pub(crate) enum Value<N> {
    Unseen,
    /// With its place among the positions whose component is not solved yet.
    Open(u32),
    NoPlay,
    Unbounded,
    Cost(Ball<N>),
}

/// A radius is worked out in doubles, by sums of positive terms. This factor covers their rounding.
pub(crate) const SLACK: f64 = 1.0 + 1e-8;

/// What a move comes to, apart from the outcomes that lead to open positions. All is in parts of `whole`.
pub(crate) struct Weighed<N> {
    pub(crate) whole: N,
    /// `whole` less the weights of those outcomes, and whether there are any others. An outcome that passes the turn has a negative weight.
    pub(crate) leaving: N,
    pub(crate) leaves: bool,
    pub(crate) stays: bool,
    /// The costs of all outcomes and the values of the solved positions, by their weights.
    pub(crate) sum: N,
    /// The same sum of their sizes, and of their radii; and the greatest radius.
    pub(crate) size: f64,
    pub(crate) spread: f64,
    pub(crate) widest: f64,
    /// A bound on the relative error of each term, once it is divided by a sum of weights.
    pub(crate) rounding: f64,
    pub(crate) is_free: bool,
    pub(crate) is_unbounded: bool,
}

pub(crate) struct Values<N> {
    pub(crate) objective: Objective,
    pub(crate) zero: N,
    /// By position.
    pub(crate) all: Vec<Value<N>>,
}

impl<N: Number> Values<N> {
    /// `None` if some outcome has no play. `stay` is shown the place and the weight of each outcome that leads to an open position.
    #[inline]
    pub(crate) fn weigh(
        &self,
        made: &[Entry],
        mut stay: impl FnMut(u32, N),
    ) -> Result<Option<Weighed<N>>, Trouble> {
        let zero = &self.zero;
        let whole = made[0].total;
        let mut weighed = Weighed {
            whole: zero.of(whole),
            leaving: zero.clone(),
            leaves: false,
            stays: false,
            sum: zero.clone(),
            size: 0.0,
            spread: 0.0,
            widest: 0.0,
            rounding: 0.0,
            is_free: true,
            is_unbounded: false,
        };
        let mut steps = 7;
        for outcome in outcomes(made) {
            let weight = match outcome {
                [only] if only.total == whole => zero.of(only.weight),
                _ => {
                    steps += 10 * outcome.len();
                    self.weight_in_parts_of(whole, outcome)?
                }
            };
            steps += 2;
            weighed.is_free &= outcome[0].points == 0;
            let mut cost = zero.of(outcome[0].points);
            if self.objective.aim == Aim::Greatest {
                cost = zero.clone() - cost;
            }
            let (mut size, mut radius) = (cost.size(), 0.0);
            let mut open = None;
            for entry in outcome.iter().filter(|entry| entry.to != END) {
                match &self.all[entry.to as usize] {
                    Value::Cost(ball) => {
                        cost = if outcome[0].passes {
                            cost - ball.middle.clone()
                        } else {
                            cost + ball.middle.clone()
                        };
                        size += ball.middle.size();
                        radius += ball.radius;
                    }
                    &Value::Open(place) => open = Some(place),
                    Value::Unbounded => weighed.is_unbounded = true,
                    Value::NoPlay | Value::Unseen => return Ok(None),
                }
            }
            weighed.size += weight.rough() * size;
            weighed.spread += weight.rough() * radius;
            weighed.widest = weighed.widest.max(radius);
            weighed.sum = weighed.sum + weight.clone() * cost;
            if let Some(place) = open {
                weighed.stays = true;
                if outcome[0].passes {
                    weighed.leaving = weighed.leaving + (weight.clone() + weight.clone());
                    stay(place, zero.clone() - weight);
                } else {
                    stay(place, weight);
                }
            } else {
                weighed.leaves = true;
                weighed.leaving = weighed.leaving + weight;
            }
        }
        weighed.rounding = steps as f64 * N::UNIT * SLACK;
        Ok(Some(weighed))
    }

    #[inline(never)]
    fn weight_in_parts_of(&self, whole: i64, outcome: &[Entry]) -> Result<N, Trouble> {
        let mut weight = self.zero.of(whole);
        for entry in outcome {
            weight = weight * self.zero.of(entry.weight) / self.zero.of(entry.total);
        }
        if N::UNIT > 0.0 && weight.rough() < LEAST_DIVISOR { Err(Trouble::Unsettled) } else { Ok(weight) }
    }

    /// The value of a position that no other open one is led to from. A move that may come back to it is made until it does not.
    #[inline]
    pub(crate) fn alone(&self, entries: &[Entry]) -> Result<Value<N>, Trouble> {
        let mut best: Option<Ball<N>> = None;
        let mut is_unbounded = false;
        let mut can_gain_for_ever = Ok(false);
        let mut can_stay = entries.is_empty();
        for made in moves(entries) {
            let Some(weighed) = self.weigh(made, |_, _| ())? else { continue };
            if weighed.leaves {
                is_unbounded |= weighed.is_unbounded;
                best = Some(least(best, weighed.ball()));
            } else {
                can_stay = true;
                if !matches!(can_gain_for_ever, Ok(true)) && !weighed.is_free {
                    can_gain_for_ever =
                        weighed.gains().and_then(|gains| if gains { Ok(true) } else { can_gain_for_ever });
                }
            }
        }
        if can_stay && self.objective.is_probability {
            best = Some(least(best, Ball { middle: self.zero.clone(), radius: 0.0 }));
        }
        Ok(match best {
            None => Value::NoPlay,
            Some(_) if is_unbounded || can_gain_for_ever? => Value::Unbounded,
            Some(ball) => Value::Cost(ball),
        })
    }

    /// As a score.
    pub(crate) fn worth(&self, value: &Value<N>) -> Result<Worth, Trouble> {
        let Value::Cost(Ball { middle, radius }) = value else {
            return Ok(if matches!(value, Value::Unbounded) { Worth::Unbounded } else { Worth::NoPlay });
        };
        let middle = if self.objective.aim == Aim::Least {
            middle.clone()
        } else {
            self.zero.clone() - middle.clone()
        };
        let (middle, radius) = middle.fraction().zip(radius.fraction()).ok_or(Trouble::Unsettled)?;
        let as_asked =
            |end: RBig| if self.objective.is_result { (end + RBig::ONE) / RBig::from(2) } else { end };
        Ok(Worth::Between(as_asked(&middle - &radius), as_asked(middle + radius)))
    }
}

impl<N: Number> Weighed<N> {
    #[inline]
    fn ball(self) -> Ball<N> {
        let divisor = if self.stays { self.leaving } else { self.whole };
        let mut radius = 0.0;
        if N::UNIT > 0.0 {
            radius = (self.spread + self.rounding * self.size) / divisor.rough() * SLACK + TINY;
        }
        Ball { middle: self.sum / divisor, radius }
    }

    /// For a move that always comes back.
    fn gains(&self) -> Result<bool, Trouble> {
        if N::UNIT > 0.0 && self.sum.size() <= self.rounding * self.size * SLACK {
            return Err(Trouble::Unsettled);
        }
        Ok(self.sum < self.sum.of(0))
    }
}

/// A ball that holds the less of two values.
#[inline]
fn least<N: Number>(known: Option<Ball<N>>, new: Ball<N>) -> Ball<N> {
    let Some(known) = known else { return new };
    let (less, greater) = if new.middle < known.middle { (new, known) } else { (known, new) };
    if N::UNIT == 0.0 {
        return less;
    }
    let gap = (greater.middle - less.middle.clone()).rough();
    let reach = greater.radius * SLACK - gap / SLACK;
    // After an overflow, the radius must be no number either.
    Ball {
        radius: if reach <= less.radius { less.radius } else { reach.max(less.radius) + 0.0 * reach },
        ..less
    }
}
