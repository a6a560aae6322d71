//! A number as the sum of two doubles, by the algorithms that Joldes, Muller and Popescu (2017) number 6, 7, 10 and 17.
//!
//! They prove a relative error of at most 16 times the square of a double's unit. The `twofloat` crate is not used, since its
//! division (0.8) is only as exact as a double's.

use std::ops::{Add, Div, Mul, Sub};

/// `high` is the double nearest to the sum, so the derived order is the right one.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(crate) struct DoubleDouble {
    pub(crate) high: f64,
    pub(crate) low: f64,
}

impl DoubleDouble {
    /// Exact (Knuth).
    #[inline]
    pub(crate) fn sum(one: f64, other: f64) -> DoubleDouble {
        let high = one + other;
        let of_one = high - other;
        DoubleDouble { high, low: (one - of_one) + (other - (high - of_one)) }
    }

    /// Exact if `greater` is no less in size (Dekker).
    #[inline]
    fn ordered_sum(greater: f64, less: f64) -> DoubleDouble {
        let high = greater + less;
        DoubleDouble { high, low: less - (high - greater) }
    }

    /// Exact.
    #[inline]
    fn product(one: f64, other: f64) -> DoubleDouble {
        let high = one * other;
        DoubleDouble { high, low: one.mul_add(other, -high) }
    }

    #[inline]
    fn times(self, factor: f64) -> DoubleDouble {
        let main = DoubleDouble::product(self.high, factor);
        let rough = DoubleDouble::ordered_sum(main.high, self.low * factor);
        DoubleDouble::ordered_sum(rough.high, rough.low + main.low)
    }
}

impl Add for DoubleDouble {
    type Output = DoubleDouble;

    #[inline]
    fn add(self, other: DoubleDouble) -> DoubleDouble {
        let highs = DoubleDouble::sum(self.high, other.high);
        let lows = DoubleDouble::sum(self.low, other.low);
        let rough = DoubleDouble::ordered_sum(highs.high, highs.low + lows.high);
        DoubleDouble::ordered_sum(rough.high, lows.low + rough.low)
    }
}

impl Sub for DoubleDouble {
    type Output = DoubleDouble;

    #[inline]
    fn sub(self, other: DoubleDouble) -> DoubleDouble {
        self + DoubleDouble { high: -other.high, low: -other.low }
    }
}

impl Mul for DoubleDouble {
    type Output = DoubleDouble;

    #[inline]
    fn mul(self, other: DoubleDouble) -> DoubleDouble {
        let main = DoubleDouble::product(self.high, other.high);
        let crossed = self.high * other.low + self.low * other.high;
        DoubleDouble::ordered_sum(main.high, main.low + crossed)
    }
}

impl Div for DoubleDouble {
    type Output = DoubleDouble;

    #[inline]
    fn div(self, divisor: DoubleDouble) -> DoubleDouble {
        let quotient = self.high / divisor.high;
        let covered = divisor.times(quotient);
        let rest = (self.high - covered.high) + (self.low - covered.low);
        DoubleDouble::ordered_sum(quotient, rest / divisor.high)
    }
}
