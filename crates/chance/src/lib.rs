//! The values of a Markov decision process, with bounds that are proofs.
//!
//! A [`Model`] lists the moves of each position, and their outcomes. [`solver`] walks it depth first, and solves each strongly
//! connected component once all that it leads to is solved:
//!
//! | File | Does |
//! |---|---|
//! | `walk.rs` | Finds the components, and keeps only the moves of those that are open |
//! | `moves.rs` | Gives a move its value, and so a position that is a component by itself |
//! | `component.rs` | Settles on the graph what is sure and what is impossible, and merges cycles that cost nothing |
//! | `endless.rs` | Looks for a way in which two players never end the game |
//! | `policies.rs` | Policy iteration, and the proof of its bounds |
//! | `chain.rs` | The linear system of one policy, by elimination or by iteration |
//!
//! All of it is written once over a [`Number`](number::Number). See Baier and Katoen, *Principles of Model Checking* (2008), chapter 10.

mod chain;
mod component;
mod double_double;
mod endless;
mod model;
mod moves;
mod number;
mod policies;
mod process;
#[cfg(test)]
mod tests;
mod walk;

pub use model::{END, Entry, Link, Model, Objective, Recalled, Trail, Trouble, Worth};
pub use number::Precision;
pub use walk::{Solver, solver};
