//! Holds today's program and library to each release, whose folder here never changes.

#[cfg(feature = "cli")]
#[allow(dead_code)]
#[path = "../cli/run.rs"]
mod run;
#[cfg(feature = "cli")]
mod transcript;

#[path = "0.1.0/rust/mod.rs"]
mod rust_0_1_0;

#[path = "0.2.0/rust/mod.rs"]
mod rust_0_2_0;
