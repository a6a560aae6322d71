//! The puzzles: the built-in games, any rules file, and the catalogue that names them.

mod built_in;
pub(crate) mod catalogue;
mod checker;
mod general_engine;
mod hide_and_seek;
mod raiden;
#[cfg(test)]
mod testing;
#[cfg(all(test, feature = "cli"))]
mod tests;
