//! The rows, one suite a module.

mod chance;
mod check;
mod cliffs;
mod compile;
mod deep;
pub mod design;
#[cfg(feature = "cluster")]
pub mod hosts;
mod opponents;
mod parts;
mod pathfinding;
mod rules;
pub mod sets;
mod statements;
pub mod stress;
mod tables;
mod techniques;
mod tuned;

use crate::row::Row;

/// The rows of each suite.
pub fn all() -> Vec<Vec<Row>> {
    vec![
        tuned::rows(),
        pathfinding::rows(),
        rules::rows(),
        statements::rows(),
        tables::rows(),
        techniques::rows(),
        parts::rows(),
        chance::rows(),
        opponents::rows(),
        deep::rows(),
        check::rows(),
        compile::rows(),
        cliffs::rows(),
    ]
}
