//! What all work shares: limits on time and memory, progress, seeded random numbers, counts,
//! and the graph of best plays.

pub mod aim;
pub mod avx2;
pub mod budget;
pub mod count;
pub mod digraph;
pub mod exploration;
pub mod fault;
pub mod leads;
mod listed_enum;
pub mod listener;
pub mod memory;
pub mod modular;
pub mod plays;
pub mod random;
pub mod stages;
pub mod tallies;
pub mod tally;
pub mod tuning;
pub mod work;

/// That of the standard library, which has none in a browser.
pub use web_time::Instant;
