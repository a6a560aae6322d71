//! Numbers and grids as people save them, with the line and column of whatever is wrong.

mod decode;
mod diagnostic;
mod glyphs;
mod numbers;
mod reader;
mod rows;
#[cfg(test)]
mod tests;
#[cfg(any(test, fuzzing))]
mod trickle;
mod words;

pub(crate) use diagnostic::{Diagnostic, Excerpt};
pub(crate) use glyphs::{Glyph, read_text};
pub(crate) use reader::{Place, Reader, unreadable};
pub(crate) use rows::Rows;
#[cfg(any(test, fuzzing))]
pub(crate) use trickle::Trickle;
pub(crate) use words::{abridged, plural, printable, suggestion};
