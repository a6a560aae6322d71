//! From a checked program and one case's input to optimised routines, and what can be proved of them.
//!
//! ```text
//! program, instance -> lower -> ir -> passes -> analyses
//! ```

pub mod analyses;
pub mod evaluator;
pub mod ir;
pub mod layout;
pub mod lower;
pub mod objective;
pub mod parts;
pub mod passes;
pub mod sweep;
