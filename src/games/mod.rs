//! The puzzles: the built-in games, any rules file, and the catalogue that names them.

mod built_in;
pub(crate) mod catalogue;
mod checker;
mod general_engine;
mod hide_and_seek;
mod raiden;
pub(crate) mod rules;
#[cfg(test)]
mod testing;
mod wanted;
