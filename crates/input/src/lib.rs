//! The schema of an input, and reading, writing, generating and shrinking by it.

mod bounds;
mod collection;
mod generate;
mod graph;
pub mod integer;
mod named;
mod plain;
mod reach;
mod read;
mod reshape;
mod schema;
mod shrink;
mod strict;
mod values;
mod write;

pub use bounds::Bounds;
pub use generate::draw_case;
pub use generate::{Lean, Leeway, Scale, draw_case_with, number_of_cases};
pub use named::Value;
pub use named::{GIVEN, Given, array_as_value, values_by_name};
pub use plain::read_plainly;
pub use reach::{Reach, greatest_size, shortfalls};
pub use read::{read, read_test, read_titled};
pub use reshape::{Context, InputShape, Palette, mutated};
pub use schema::{
    Allowed, Assumption, BatchTest, BatchTester, Cases, Constraint, Constraints, Demands, Domain, Error,
    Extent, Field, FieldLayout, Formula, Framing, Graph, GraphSizes, Item, Length, Linear, Lines, Magnitude,
    Premises, Properties, Schema, Settings, Term, Word, character, formula,
};
pub use shrink::shrink;
pub use strict::layout_fault;
pub use values::{Array, Axis, Cells, MOST_CELLS, Values};
pub use write::write;
