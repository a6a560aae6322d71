//! From text to a tree.
//!
//! The parser is written by hand: nearly every word is a keyword only in its place, and each message
//! is made for the mistake that it answers.

mod declarations;
mod expressions;
mod inputs;
mod lexer;
mod looks;
mod parser;
mod scores;
mod statements;
pub(super) mod tree;

pub(super) use parser::too_deep;

use super::source::Problem;

pub(super) fn parse(text: &str) -> Result<Vec<tree::Declaration>, Problem> {
    parser::Parser::new(text, 0..text.len())?.declarations()
}
