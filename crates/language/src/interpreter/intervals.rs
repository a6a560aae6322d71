//! Fractions that are known only by bounds, as the value of a game with chance is, and their text.

use std::cmp::Ordering;

use bestplay_text::with_point;
use dashu_int::ops::{DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::program::Notation;

/// Both ends belong to it.
#[derive(Clone, Debug)]
pub struct Interval {
    pub low: RBig,
    pub high: RBig,
}

impl<T: Into<RBig>> From<T> for Interval {
    fn from(number: T) -> Interval {
        let low = number.into();
        Interval { high: low.clone(), low }
    }
}

impl Interval {
    pub(super) fn only(self) -> Option<RBig> {
        (self.low == self.high).then_some(self.low)
    }

    pub(super) fn has_zero(&self) -> bool {
        self.low <= RBig::ZERO && self.high >= RBig::ZERO
    }

    pub(super) fn negated(self) -> Interval {
        Interval { low: -self.high, high: -self.low }
    }

    pub fn abs(self) -> Interval {
        let high = self.high.clone().max(-&self.low);
        Interval { low: self.low.max(-self.high).max(RBig::ZERO), high }
    }

    /// The results of an operation that is at its least and its greatest at ends of its operands.
    pub(super) fn with(&self, other: &Interval, operation: fn(&RBig, &RBig) -> RBig) -> Interval {
        let mut results = Interval::from(operation(&self.low, &other.low));
        if self.low != self.high || other.low != other.high {
            for (one, another) in
                [(&self.low, &other.high), (&self.high, &other.low), (&self.high, &other.high)]
            {
                let result = operation(one, another);
                results = Interval { low: results.low.min(result.clone()), high: results.high.max(result) };
            }
        }
        results
    }

    /// What `holds` says of the order of the two, if it says the same for all their values.
    pub(super) fn compared(&self, other: &Interval, holds: impl Fn(Ordering) -> bool) -> Option<bool> {
        let possible = self.low.cmp(&other.high)..=self.high.cmp(&other.low);
        let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater].into_iter();
        let mut verdicts = orders.filter(|order| possible.contains(order)).map(holds);
        let first = verdicts.next()?;
        verdicts.all(|verdict| verdict == first).then_some(first)
    }

    /// `None` unless all its values have the same text.
    pub fn written(&self, notation: Notation) -> Option<String> {
        let text = written(&self.low, notation);
        (self.low == self.high
            || !matches!(notation, Notation::Fraction) && text == written(&self.high, notation))
        .then_some(text)
    }

    /// All numbers with an error of at most ten to the minus `places`, absolute or relative. `None` if this interval is not
    /// far narrower than that.
    pub fn tolerated(&self, places: usize) -> Option<Interval> {
        let error = self.clone().abs().low.max(RBig::ONE) / RBig::from(UBig::from(10u8).pow(places));
        let is_narrow = (&self.high - &self.low) * RBig::from(100) <= error;
        is_narrow.then(|| Interval { low: &self.low - &error, high: &self.high + error })
    }
}

fn written(number: &RBig, notation: Notation) -> String {
    match notation {
        Notation::Fraction => number.to_string(),
        Notation::Places(places) => with_places(number, places),
        Notation::Digits(digits) => {
            let whole_digits =
                |text: &str| text.trim_start_matches('-').split('.').next().map_or(0, str::len);
            let text = with_places(number, digits.saturating_sub(whole_digits(&number.trunc().to_string())));
            // 9.99... may have been rounded up to 10.
            with_places(number, digits.saturating_sub(whole_digits(&text)))
        }
    }
}

/// Rounded half to even.
fn with_places(number: &RBig, places: usize) -> String {
    let scaled = number.numerator().unsigned_abs() * UBig::from(10u8).pow(places);
    let (mut units, rest) = scaled.div_rem(number.denominator());
    let order = (rest * 2u8).cmp(number.denominator());
    if order.is_gt() || order.is_eq() && &units % 2u8 == 1 {
        units += 1u8;
    }
    with_point(IBig::from(units) * number.numerator().signum(), places)
}
