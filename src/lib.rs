#![doc = include_str!("../docs/library.md")]
// Parts of the engine serve only the program.
#![cfg_attr(not(feature = "cluster"), allow(dead_code, unused_imports, unused_macros))]

// Each folder uses only those above it.
mod base;

mod engine;

#[cfg(feature = "rules")]
mod text;

#[cfg(feature = "cluster")]
mod cluster;

#[cfg(feature = "rules")]
mod input;

#[cfg(feature = "rules")]
mod language;

#[cfg(feature = "rules")]
mod compile;

#[cfg(feature = "rules")]
mod puzzle;

#[cfg(feature = "rules")]
mod games;

#[cfg(feature = "rules")]
mod judge;

#[cfg(feature = "cli")]
mod design;

#[cfg(feature = "rules")]
mod view;

mod api;

#[cfg(feature = "cli")]
mod cli;

#[cfg(all(feature = "cli", any(test, fuzzing)))]
#[doc(hidden)]
pub mod fuzzing;

#[cfg(feature = "rules")]
pub use api::rules;
pub use api::{Cycle, Error, Search, Solution, maximize, minimize};
pub use base::budget::{Limit, Progress, Stopped};
pub use base::count::{Count, ParseCountError};
pub use engine::game::{Game, Points, Reversible};

#[cfg(feature = "cli")]
pub use cli::command_line;

/// The `bestplay` program. Not part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{allocator::Allocator as __Allocator, main as __main};
