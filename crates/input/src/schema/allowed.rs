//! The values of a domain, once its ends are known.

use std::fmt;
use std::ops::RangeInclusive;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Allowed {
    Range(RangeInclusive<i64>),
    Listed(Vec<i64>),
}

impl Allowed {
    pub fn listing(characters: &[char]) -> Allowed {
        Allowed::Listed(characters.iter().map(|&character| u32::from(character).into()).collect())
    }

    #[inline]
    pub fn contains(&self, value: i64) -> bool {
        match self {
            Allowed::Range(range) => range.contains(&value),
            Allowed::Listed(listed) => listed.contains(&value),
        }
    }

    /// The place of the last value; there must be one.
    pub fn last_index(&self) -> u64 {
        match self {
            Allowed::Range(range) => range.end().abs_diff(*range.start()),
            Allowed::Listed(listed) => listed.len() as u64 - 1,
        }
    }

    /// The bits that tell its values apart.
    pub fn bits(&self) -> u32 {
        let (low, high) = self.ends();
        if low > high { 0 } else { u64::BITS - self.last_index().leading_zeros() }
    }

    pub fn at(&self, index: u64) -> i64 {
        match self {
            Allowed::Range(range) => range.start().wrapping_add_unsigned(index),
            Allowed::Listed(listed) => listed[index as usize],
        }
    }

    /// The value that means the least: the nearest to 0, or what looks like an empty cell.
    pub fn plainest(&self) -> i64 {
        self.at(self.plainest_index())
    }

    pub fn plainest_index(&self) -> u64 {
        match self {
            Allowed::Range(range) => 0.max(*range.start()).min(*range.end()).abs_diff(*range.start()),
            Allowed::Listed(listed) => {
                let place = |empty: u8| listed.iter().position(|&it| it == i64::from(empty));
                place(b' ').or(place(b'.')).unwrap_or(0) as u64
            }
        }
    }

    /// Whether it is a range of fewer than 2^62 values.
    pub fn is_narrow_range(&self) -> bool {
        matches!(self, Allowed::Range(range) if range.end().abs_diff(*range.start()) < 1 << 62)
    }

    /// The least value and the greatest; the wrong way round if there are none.
    pub fn ends(&self) -> (i64, i64) {
        match self {
            Allowed::Range(range) => (*range.start(), *range.end()),
            Allowed::Listed(listed) => {
                (listed.iter().copied().min().unwrap_or(1), listed.iter().copied().max().unwrap_or(0))
            }
        }
    }

    /// As the rules would write it, with `quoted` for the ends of a range.
    pub fn written(&self, quoted: impl Fn(i64) -> String) -> impl fmt::Display {
        match self {
            Allowed::Range(range) => format!("{}..{}", quoted(*range.start()), quoted(*range.end())),
            Allowed::Listed(listed) => {
                format!("\"{}\"", listed.iter().map(|&code| character(code)).collect::<String>())
            }
        }
    }
}

/// The character with this code.
pub fn character(code: i64) -> char {
    u32::try_from(code).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}
