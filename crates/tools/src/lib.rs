//! What is built on any puzzle: judging other people's programs, designing levels, and drawing plays.

#[cfg(feature = "cli")]
pub mod design;
pub mod judge;
pub mod view;
