//! A whole number of any size.

use std::fmt;
use std::str::FromStr;

use dashu_int::IBig;

/// A whole number of any size: a score, a value of an input, a modulus or the place of a play.
///
/// ```
/// use bestplay::rules::Integer;
///
/// let googol: Integer = format!("1{}", "0".repeat(100)).parse()?;
/// assert_eq!(googol.to_i64(), None);
/// assert_eq!("-0xff".parse::<Integer>()?, -255);
/// # Ok::<(), bestplay::rules::ParseIntegerError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Integer(pub IBig);

impl Integer {
    /// The number, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        (&self.0).try_into().ok()
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::LowerHex for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::LowerHex::fmt(&self.0, f)
    }
}

macro_rules! from_primitive {
    ($($primitive:ty),*) => {$(
        impl From<$primitive> for Integer {
            fn from(number: $primitive) -> Integer {
                Integer(number.into())
            }
        }
    )*};
}

from_primitive!(i32, i64, i128, u32, u64, u128, usize);

impl PartialEq<i64> for Integer {
    fn eq(&self, other: &i64) -> bool {
        self.to_i64() == Some(*other)
    }
}

/// Text that is no whole number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a whole number is written in decimal digits, or in hexadecimal ones after `0x`")]
#[non_exhaustive]
pub struct ParseIntegerError;

impl FromStr for Integer {
    type Err = ParseIntegerError;

    fn from_str(text: &str) -> Result<Integer, ParseIntegerError> {
        IBig::from_str_with_radix_prefix(text)
            .map(|(number, _)| Integer(number))
            .map_err(|_| ParseIntegerError)
    }
}
