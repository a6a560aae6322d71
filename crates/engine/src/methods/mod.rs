//! The ways to search, one algorithm a file. The [planner](super::planner) chooses among them.
//!
//! A method may rest on a guess, such as that all moves cost the same. It checks that as it goes, and replies that it is
//! unfit if the guess is wrong. [`search`](crate::search) runs the methods that any space gets. `bestplay-solve` adds those for
//! compiled rules.

pub mod list;
mod request;

pub(crate) mod bellman_ford;
pub(crate) mod best_first;
pub mod both_ends;
pub(crate) mod breadth_first;
pub(crate) mod dynamic_programming;
pub mod ida_star;
pub mod walk;

pub use list::{Fit, Method, gain_obstacle};
pub use request::{Findings, Found, Keep, Reply, Request, Searched};
