//! The ways to search, one algorithm a file. The [planner](super::planner) chooses among them.
//!
//! A method may rest on a guess, such as that all moves cost the same. It checks that as it goes, and replies that it is
//! unfit if the guess is wrong. [`general`] runs the methods that any space gets. `bestplay-solve` adds those for
//! compiled rules.

pub mod general;
pub mod list;
mod request;

mod bellman_ford;
mod best_first;
pub mod both_ends;
mod breadth_first;
mod dynamic_programming;
pub mod ida_star;
pub mod walk;

pub use general::{best_among, search, search_by, search_by_ida_star, search_from_both_ends};
pub use list::{Fit, Method, gain_obstacle};
pub use request::{Found, Keep, Reply, Request};
