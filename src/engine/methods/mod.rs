//! The ways to search, one algorithm a file. The [planner](super::planner) chooses among them.
//!
//! A method may rest on a guess, such as that all moves cost the same. It checks that as it goes, and replies that it is
//! unfit if the guess is wrong. [`general`] runs the methods that any space gets, and [`compiled`] adds those for
//! compiled rules.

mod compiled;
mod general;
mod list;
mod request;

mod bellman_ford;
mod best_first;
mod both_ends;
mod breadth_first;
mod deep;
pub(crate) mod distributed;
mod dynamic_programming;
mod ida_star;
mod memo;
mod on_words;
mod patterns;
mod table;
mod unordered;
mod walk;

pub(crate) use compiled::{bottleneck_value, search_compiled};
pub(crate) use general::{best_among, search, search_by, search_by_ida_star, search_from_both_ends};
pub(crate) use list::{Fit, Method, gain_obstacle};
pub(crate) use request::{Found, Keep, Reply, Request};

pub(crate) use super::planner::{Choice, TUNED};
