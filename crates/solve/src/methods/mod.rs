//! The methods that rest on what is derived from compiled rules, and the executor that offers them to the planner.

mod deep;
pub mod distributed;
mod estimate;
mod evaluator;
mod executor;
mod memo;
mod on_words;
mod patterns;
mod powers;
pub mod pruning;
mod semiring;
mod table;
mod tree;
mod unfit;
mod unordered;

pub use executor::{bottleneck_value, doubts_estimate, search_compiled, search_sorted};
