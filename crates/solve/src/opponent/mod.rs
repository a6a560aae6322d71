//! Solves games of two players with no chance. Each value is that of the player who is to move: see [`Rule`].
//!
//! | Method | File | Takes |
//! |---|---|---|
//! | `retrograde` | [`retrograde`] | Any game under `stuck` that does not split. It visits all positions, and finds all errors |
//! | `memo` | [`memo`] | The others, in the same way. A cycle is an error |
//! | `table` | [`crate::sweep`] | Dense games in which the positions have an order |
//! | `alpha-beta` | [`alpha_beta`] | Large games that do not split, where no length is wanted |
//!
//! [`planner`] lets them take turns.

mod alpha_beta;
mod memo;
mod planner;
mod plays;
mod retrograde;
mod rule;

pub use planner::{Game, Wanted};
pub use rule::Rule;
