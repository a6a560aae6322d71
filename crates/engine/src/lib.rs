//! The search for best plays.
//!
//! The [`planner`] picks one of the [`methods`] for a [`space::Space`], and gives the best score and the
//! [`Graph`](bestplay_base::plays::Graph) of best plays. Counting, listing and sampling use that graph alone.

pub mod adapter;
pub mod bottleneck;
pub mod expansion;
pub mod explore;
pub mod game;
pub mod methods;
mod numbering;
pub mod plain;
pub mod planner;
pub mod search;
pub mod space;
mod state_graph;
pub mod stores;
#[cfg(test)]
mod tests;
mod traceback;
