//! From a checked program and one case's input to a [`Space`](bestplay_engine::space::Space) in machine code.
//!
//! ```text
//! program, instance -> lower -> ir -> passes -> native -> packed, which the engine searches
//!                                       `-> analyses -> plan, from which the engine chooses a method
//!                                       `-> rows, from which it fills tables
//!                              `-> actions, from which it undoes moves and builds pattern tables
//! ```
//!
//! `bestplay-compiler` has `lower`, `ir`, `passes` and `analyses`, and `bestplay-jit` makes the native code. [`CompiledGame`]
//! drives all that for the moves, and [`setup`] for `start`, tables and assumptions.

mod actions;
mod game;
mod options;
mod packed;
mod plan;
mod query;
mod relaxation;
mod rows;
pub mod setup;
mod source;
mod word_space;

pub use game::{CompiledGame, Task};
pub use options::{RunOptions, Trust};
pub use query::{Answered, Query};
