//! The search for best plays.
//!
//! The [`planner`] picks one of the [`methods`] for a [`space::Space`], and gives the best score and the
//! [`plays::Graph`] of best plays. Counting, listing and sampling use that graph alone.

pub(crate) mod adapter;
pub(crate) mod bottleneck;
mod components;
mod digraph;
mod expansion;
pub(crate) mod explore;
mod fault;
pub(crate) mod game;
pub(crate) mod grounded;
pub(crate) mod methods;
mod numbering;
pub(crate) mod permutation;
#[cfg(test)]
pub(crate) mod plain;
pub(crate) mod planner;
pub(crate) mod plays;
pub(crate) mod retrace;
pub(crate) mod rows;
pub(crate) mod space;
mod state_graph;
pub(crate) mod stores;
#[cfg(test)]
mod tests;
mod traceback;
pub(crate) mod word_space;
