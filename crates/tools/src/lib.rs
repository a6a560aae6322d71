//! What is built on any puzzle: judging other people's programs, designing levels, and drawing plays.

// Parts of the judge serve only `stress`.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

#[cfg(feature = "cli")]
pub mod design;
pub mod judge;
pub mod view;
