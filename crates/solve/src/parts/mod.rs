//! Solves games that split into parts: an AND/OR graph with no cycle (Nilsson, *Principles of Artificial Intelligence*, 1980).
//!
//! A position's value is the best over its moves, and a move's is its points with the values of all its parts. Two methods
//! work that out from the start down, so they need no order and visit only what can be reached:
//!
//! - `memo`, in [`search`], finds positions by hash. It is the one that finds errors and best plays.
//! - `table`, in [`table`], gives each position a cell, and compiles the look at the cells into the moves. Where plays are
//!   wanted, `memo` then follows only the moves that the table shows to be best.

mod listing;
mod numbering;
mod planner;
mod search;
mod table;

pub(crate) use listing::{Compiled, Moves, Shape};
pub(crate) use numbering::Numbering;
pub use planner::{Answer, Answers, Game, Question};
pub use search::{Chain, Trouble};
