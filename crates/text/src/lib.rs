//! Numbers and grids as people save them, with the line and column of whatever is wrong.

mod decimals;
mod decode;
mod diagnostic;
mod digits;
mod glyphs;
mod nesting;
mod numbers;
mod place;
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

pub use decimals::{with_point, without_point};
pub use diagnostic::{Diagnostic, Excerpt};
pub use glyphs::{Glyph, is_space, read_text};
pub use place::Place;
pub use reader::{Reader, unreadable};
pub use rows::{Rows, are_digits, transposed_rows};
pub use runs::{MOST_REPEATED, TooLong, expand_runs};
pub use wording::{abridged, plural, printable, quoted_character, suggestion, visible};
