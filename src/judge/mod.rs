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
pub(crate) mod run;
#[cfg(feature = "cli")]
mod stress;
mod test_set;

pub(crate) use check::{Jury, Verdict};
pub(crate) use given::tests_in;
pub(crate) use inputs::{Inputs, on_input};
#[cfg(feature = "cli")]
pub(crate) use stress::{Coverage, FailureKind, Finding, Report, Stress, TestOutcome, Tested, generator};
pub(crate) use test_set::TestSet;
