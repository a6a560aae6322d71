//! Other people's programs: inputs for them, running them, and verdicts on their output.

mod ceiling;
mod check;
mod given;
mod guide;
mod inputs;
mod plan;
mod promises;
mod recipes;
#[cfg(feature = "cli")]
pub mod run;
#[cfg(feature = "cli")]
mod stress;
mod test_set;

pub use check::{Jury, Verdict};
pub use given::tests_in;
pub use inputs::{Inputs, on_input};
#[cfg(feature = "cli")]
pub use stress::{Coverage, FailureKind, Finding, Report, Stress, TestOutcome, Tested};
pub use test_set::TestSet;
