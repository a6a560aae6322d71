//! Chooses the methods of a search, and runs them.
//!
//! `Situation::next_step` is the one place that chooses. It is a pure function of what is known of the game, what is
//! asked, and how the attempts so far have ended. [`run`] is the one loop that does what it says. A method calls no other.
//!
//! A knapsack with a large capacity goes like this:
//!
//! ```text
//! dominance   unfit: no variable has a range that is long enough
//! table       out of work: it foresees 5 ms
//! stages      out of work, after the 0.5 ms of its trial
//! table       done
//! ```
//!
//! The design is that of a sequential portfolio, as in Helmert, Röger and Karpas, "Fast Downward Stone Soup" (2011).

mod attempt;
mod choice;
mod deep;
mod report;
mod run;
mod situation;
#[cfg(test)]
mod tests;

pub use attempt::{Job, PlanStep};
pub use choice::{Choice, TUNED};
pub use run::{Executor, run};
pub use situation::{Question, unused_estimate};
