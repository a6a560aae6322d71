//! How the cases of an input are told apart.

use std::ops::RangeInclusive;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Cases {
    #[default]
    One,
    /// Their number comes first.
    Counted(RangeInclusive<i64>),
    ToEnd,
    /// They run up to these tokens.
    Until(Vec<String>),
}

/// What stands around the cases in a file that people publish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    /// A line may begin or end with a number that is no value.
    Numbered,
    /// Blank lines and notes part the cases.
    Paragraphs,
    /// A collection of Sokoban levels.
    Xsb,
}

impl Framing {
    /// Whether the file is cut into cases before they are read.
    pub fn is_collection(self) -> bool {
        self != Framing::Numbered
    }
}
