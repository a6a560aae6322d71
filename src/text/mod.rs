//! Numbers and grids as people save them, with the line and column of whatever is wrong.

mod decode;
mod diagnostic;
mod digits;
mod glyphs;
mod nesting;
mod numbers;
mod place;
#[cfg(any(test, fuzzing))]
mod plain;
mod reader;
mod rows;
mod runs;
mod separators;
#[cfg(test)]
mod tests;
mod tokens;
mod wording;
mod wrappers;

pub(crate) use diagnostic::{Diagnostic, Excerpt};
pub(crate) use glyphs::{Glyph, is_space, read_text};
pub(crate) use place::Place;
pub(crate) use reader::{Reader, unreadable};
pub(crate) use rows::{Rows, transposed_rows};
pub(crate) use runs::{MOST_REPEATED, TooLong, expand_runs};
pub(crate) use wording::{abridged, plural, printable, quoted_character, suggestion, visible};
