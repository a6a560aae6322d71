//! Other people's programs: inputs for them, running them, and verdicts on their output.

mod ceiling;
mod check;
mod given;
mod guide;
mod inputs;
mod outcome;
mod plan;
mod promises;
mod recipes;
#[cfg(feature = "cli")]
pub mod run;
mod stress;
mod subject;
mod test_set;

pub use check::{Jury, Verdict};
pub use given::tests_in;
pub use inputs::{Inputs, on_input};
pub use outcome::FailureKind;
pub use stress::{Coverage, Finding, Report, Stress, TestOutcome, Tested};
pub use subject::Subject;
pub use test_set::TestSet;
