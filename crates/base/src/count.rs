//! The number of best plays.

use std::cmp::Ordering;
use std::fmt;
use std::num::TryFromIntError;
use std::str::FromStr;

use dashu_int::UBig;

/// A number of plays: a whole number of any size, or infinite.
///
/// ```
/// use bestplay::Count;
///
/// let googol: Count = format!("1{}", "0".repeat(100)).parse()?;
/// assert!(googol > Count::from(u128::MAX));
/// assert_eq!(googol.to_u64(), None);
/// assert_eq!(Count::from(40u8), 40);
/// # Ok::<(), bestplay::ParseCountError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Count(Option<UBig>);

impl Count {
    #[doc(hidden)]
    pub const INFINITE: Count = Count(None);

    #[doc(hidden)]
    pub fn finite(number: impl Into<UBig>) -> Count {
        Count(Some(number.into()))
    }

    /// Whether a cycle of free moves lies on a best play.
    pub fn is_infinite(&self) -> bool {
        self.0.is_none()
    }

    /// The number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.number()?.try_into().ok()
    }

    /// The number, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        self.number()?.try_into().ok()
    }

    #[doc(hidden)]
    pub fn number(&self) -> Option<&UBig> {
        self.0.as_ref()
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(number) => fmt::Display::fmt(number, f),
            None => f.pad("infinite"),
        }
    }
}

impl fmt::LowerHex for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(number) => fmt::LowerHex::fmt(number, f),
            None => f.pad("infinite"),
        }
    }
}

macro_rules! from_unsigned {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Count {
            fn from(number: $integer) -> Count {
                Count::finite(number)
            }
        }
    )*};
}

from_unsigned!(u8, u16, u32, u64, u128, usize);

/// A literal with no suffix is an `i32`.
impl TryFrom<i32> for Count {
    type Error = TryFromIntError;

    fn try_from(number: i32) -> Result<Count, TryFromIntError> {
        u32::try_from(number).map(Count::from)
    }
}

impl PartialEq<u64> for Count {
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl Ord for Count {
    fn cmp(&self, other: &Count) -> Ordering {
        (self.is_infinite(), &self.0).cmp(&(other.is_infinite(), &other.0))
    }
}

impl PartialOrd for Count {
    fn partial_cmp(&self, other: &Count) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Text that is neither decimal digits nor `infinite`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a count is written in decimal digits, or as `infinite`")]
#[non_exhaustive]
pub struct ParseCountError;

impl FromStr for Count {
    type Err = ParseCountError;

    fn from_str(text: &str) -> Result<Count, ParseCountError> {
        match text {
            "infinite" => Ok(Count::INFINITE),
            _ => text.parse::<UBig>().map(Count::finite).map_err(|_| ParseCountError),
        }
    }
}
