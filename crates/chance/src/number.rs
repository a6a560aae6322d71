//! The kinds of number that values are worked out in.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Sub};

use bestplay_base::modular::inverse;
use dashu_float::FBig;
use dashu_float::round::mode::HalfEven;
use dashu_ratio::RBig;

use crate::double_double::DoubleDouble;
use crate::model::Recalled;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Double,
    /// A sum of two doubles, with some 30 digits.
    DoubleDouble,
    /// Some 150 digits.
    Long,
    Fractions,
    /// A whole number that has the value's remainder modulo this, which is at least 1. No position may have two moves.
    Remainder(u64),
}

impl Precision {
    /// Each is tried where the one before leaves a doubt.
    pub const RISING: [Precision; 4] =
        [Precision::Double, Precision::DoubleDouble, Precision::Long, Precision::Fractions];
}

/// Covers all that underflow can lose at one position, where no divisor is below [`LEAST_DIVISOR`].
pub(crate) const TINY: f64 = 1e-170;
pub(crate) const LEAST_DIVISOR: f64 = 1e-140;

pub(crate) trait Number:
    Clone
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + 'static
{
    /// A bound on the relative error of one operation. It is 0 for the kinds that are exact.
    const UNIT: f64;
    /// Of one operation, in units of [`Work`](bestplay_base::work::Work).
    const PRICE: u64;

    /// A whole number of the same kind as this one.
    fn of(&self, whole: i64) -> Self;

    /// Only bounds on errors are made of this, so the exact kinds give 0.
    fn rough(&self) -> f64;

    /// `None` after an overflow, or a division that has no result.
    fn fraction(&self) -> Option<RBig>;

    /// The middle and the radius, if they are of this kind.
    fn recalled(&self, _: Recalled) -> Option<(Self, f64)> {
        None
    }

    #[inline]
    fn size(&self) -> f64 {
        self.rough().abs()
    }
}

impl Number for f64 {
    const UNIT: f64 = f64::EPSILON / 2.0;
    const PRICE: u64 = 1;

    #[inline]
    fn of(&self, whole: i64) -> f64 {
        whole as f64
    }

    #[inline]
    fn rough(&self) -> f64 {
        *self
    }

    fn fraction(&self) -> Option<RBig> {
        RBig::try_from(*self).ok()
    }

    fn recalled(&self, recalled: Recalled) -> Option<(f64, f64)> {
        if let Recalled::Ball([middle, radius]) = recalled { Some((middle, radius)) } else { None }
    }
}

impl Number for DoubleDouble {
    const UNIT: f64 = 64.0 * f64::UNIT * f64::UNIT;
    const PRICE: u64 = 8;

    #[inline]
    fn of(&self, whole: i64) -> DoubleDouble {
        // Each half fits a double.
        let low = whole & 0xffff_ffff;
        DoubleDouble::sum((whole - low) as f64, low as f64)
    }

    #[inline]
    fn rough(&self) -> f64 {
        self.high
    }

    fn fraction(&self) -> Option<RBig> {
        Some(self.high.fraction()? + self.low.fraction()?)
    }
}

pub(crate) type Long = FBig<HalfEven>;

impl Number for Long {
    /// Two to the power -498.
    const UNIT: f64 = 1.3e-150;
    const PRICE: u64 = 200;

    fn of(&self, whole: i64) -> Long {
        Long::from(whole).with_precision(512).value()
    }

    fn rough(&self) -> f64 {
        self.to_f64().value()
    }

    fn fraction(&self) -> Option<RBig> {
        let (significand, exponent) = self.repr().clone().into_parts();
        let power = RBig::from(dashu_int::UBig::ONE << exponent.unsigned_abs());
        Some(if exponent < 0 { RBig::from(significand) / power } else { RBig::from(significand) * power })
    }
}

impl Number for RBig {
    const UNIT: f64 = 0.0;
    const PRICE: u64 = 500;

    fn of(&self, whole: i64) -> RBig {
        whole.into()
    }

    fn rough(&self) -> f64 {
        0.0
    }

    fn fraction(&self) -> Option<RBig> {
        Some(self.clone())
    }
}

/// A remainder. After a division by a number that has no inverse, it and all that is made of it have the modulus 0.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Residue {
    pub(crate) value: u64,
    pub(crate) modulus: u64,
}

impl Residue {
    /// `make` is given the modulus, which is below 2^63.
    #[inline]
    fn with(self, other: Residue, make: impl FnOnce(u64) -> Option<u64>) -> Residue {
        let modulus = self.modulus.min(other.modulus);
        let made = if modulus == 0 { None } else { make(modulus) };
        made.map_or(Residue { value: 0, modulus: 0 }, |value| Residue { value, modulus })
    }
}

#[inline]
fn product(one: u64, other: u64, modulus: u64) -> u64 {
    match one.checked_mul(other) {
        Some(product) if product < modulus => product,
        Some(product) => product % modulus,
        None => (u128::from(one) * u128::from(other) % u128::from(modulus)) as u64,
    }
}

impl Add for Residue {
    type Output = Residue;

    #[inline]
    fn add(self, other: Residue) -> Residue {
        let sum = self.value + other.value;
        self.with(other, |modulus| Some(sum.checked_sub(modulus).unwrap_or(sum)))
    }
}

impl Sub for Residue {
    type Output = Residue;

    #[inline]
    fn sub(self, other: Residue) -> Residue {
        self.with(other, |modulus| Some((self.value + modulus - other.value) % modulus))
    }
}

impl Mul for Residue {
    type Output = Residue;

    #[inline]
    fn mul(self, other: Residue) -> Residue {
        self.with(other, |modulus| Some(product(self.value, other.value, modulus)))
    }
}

impl Div for Residue {
    type Output = Residue;

    fn div(self, other: Residue) -> Residue {
        self.with(other, |modulus| Some(product(self.value, inverse(other.value, modulus)?, modulus)))
    }
}

/// No remainder is better than another.
impl PartialOrd for Residue {
    fn partial_cmp(&self, other: &Residue) -> Option<Ordering> {
        (self == other).then_some(Ordering::Equal)
    }
}

impl Number for Residue {
    const UNIT: f64 = 0.0;
    const PRICE: u64 = 3;

    #[inline]
    fn of(&self, whole: i64) -> Residue {
        let reduced = |modulus: u64| match u64::try_from(whole) {
            Ok(whole) if whole < modulus => Some(whole),
            _ => Some(whole.rem_euclid(modulus.cast_signed()).cast_unsigned()),
        };
        self.with(*self, reduced)
    }

    fn rough(&self) -> f64 {
        0.0
    }

    fn fraction(&self) -> Option<RBig> {
        (self.modulus != 0).then(|| self.value.into())
    }

    fn recalled(&self, recalled: Recalled) -> Option<(Residue, f64)> {
        if let Recalled::Remainder(value) = recalled { Some((Residue { value, ..*self }, 0.0)) } else { None }
    }
}
