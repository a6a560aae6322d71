//! Solves compiled rules: tables, the methods for deep puzzles, and the layered search that many threads share.
//!
//! [`compiled`] makes a space of a rules file, and derives what those [`methods`] need. The other modules are what the two
//! tell each other.

pub mod chance;
pub mod compiled;
pub mod grounded;
pub mod methods;
pub mod opponent;
pub mod parts;
pub mod permutation;
pub mod retrace;
pub mod rows;
pub mod sweep;
pub mod word_space;
