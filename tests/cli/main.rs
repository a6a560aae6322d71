//! Tests that run the real program. They share one binary, so that it is linked once.

mod anytime;
mod bad_input;
mod catalogue;
mod chance;
mod check;
mod collections;
mod count;
mod design;
mod docs;
mod explain;
mod explain_values;
mod explore;
mod games;
mod generate;
mod graphs;
mod help;
#[cfg(feature = "cluster")]
mod hosts;
mod layouts;
mod limits;
#[cfg(target_os = "linux")]
mod memory;
mod methods;
#[cfg(unix)]
mod mistakes;
mod output;
mod packages;
mod parts;
mod pictures;
mod play;
mod players;
mod protocols;
mod questions;
mod replacing;
mod rules;
mod run;
mod samples;
mod scores;
mod shell;
mod slow_solvers;
mod solve;
mod strategy;
#[cfg(unix)]
mod stress;
mod test_sets;
mod tests_keep;
mod validate;
mod words;
