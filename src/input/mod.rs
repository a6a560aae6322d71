//! The schema of an input, and reading, writing, generating and shrinking by it.

mod bounds;
mod collection;
mod generate;
mod graph;
mod named;
#[cfg(any(test, fuzzing))]
mod plain;
mod reach;
mod read;
mod reshape;
mod schema;
mod shrink;
mod strict;
mod values;
mod write;

#[cfg(test)]
pub(crate) use bounds::Bounds;
#[cfg(any(test, fuzzing))]
pub(crate) use generate::draw_case;
pub(crate) use generate::{Lean, Leeway, Scale, draw_case_with, number_of_cases};
pub use named::Value;
pub(crate) use named::{GIVEN, Given, values_by_name};
#[cfg(any(test, fuzzing))]
pub(crate) use plain::read_plainly;
pub(crate) use reach::{Reach, greatest_size, shortfalls};
pub(crate) use read::{read, read_test, read_titled};
pub(crate) use reshape::{Context, InputShape, Palette, mutated};
pub(crate) use schema::{
    Allowed, Assumption, BatchTest, BatchTester, Cases, Constraint, Constraints, Demands, Domain, Error,
    Extent, Field, FieldLayout, Formula, Framing, Graph, GraphSizes, Item, Length, Linear, Lines, Magnitude,
    Premises, Properties, Schema, Settings, Term, Word, character, formula,
};
pub(crate) use shrink::shrink;
pub(crate) use strict::layout_fault;
pub(crate) use values::{Array, Axis, Cells, MOST_CELLS, Values};
pub(crate) use write::write;
