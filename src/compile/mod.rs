//! From a checked program and one case's input to a [`Space`](crate::engine::space::Space) in machine code.
//!
//! ```text
//! program, instance -> lower -> ir -> passes -> native -> packed, which the engine searches
//!                                       `-> analyses -> plan, from which the engine chooses a method
//!                                       `-> rows, from which it fills tables
//!                              `-> actions, from which it undoes moves and builds pattern tables
//! ```
//!
//! [`game`] drives that for the moves, and [`setup`] for `start`, tables and assumptions.

mod actions;
pub(crate) mod analyses;
mod game;
pub(crate) mod ir;
pub(crate) mod layout;
pub(crate) mod lower;
mod native;
mod objective;
mod offers;
mod options;
mod packed;
pub(crate) mod passes;
mod plan;
mod row_order;
mod rows;
pub(crate) mod setup;
mod word_space;

pub(crate) use game::{CompiledGame, Task};
pub(crate) use objective::Objective;
pub(crate) use options::{RunOptions, Trust};
