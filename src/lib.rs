#![doc = include_str!("../docs/library.md")]
#![warn(missing_docs)]
// Parts of the built-in games serve only the program.
#![cfg_attr(not(feature = "cluster"), allow(dead_code))]

// Each folder uses only those above it.
#[cfg(feature = "cluster")]
mod cluster;

#[cfg(feature = "rules")]
mod games;

mod api;

#[cfg(feature = "cli")]
mod cli;

#[cfg(all(feature = "cli", any(test, fuzzing)))]
#[doc(hidden)]
pub mod fuzzing;

#[cfg(feature = "rules")]
pub use api::rules;
pub use api::{Cycle, Error, Search, Solution, maximize, minimize};
pub use bestplay_base::budget::{Limit, Progress, Stopped};
pub use bestplay_base::count::{Count, ParseCountError};
pub use bestplay_engine::game::{Game, Points, Reversible};

#[cfg(feature = "cli")]
pub use cli::command_line;

/// The `bestplay` program. Not part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{allocator::Allocator as __Allocator, main as __main};
