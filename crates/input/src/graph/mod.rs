//! Holds two arrays to what a `graph` says of them, in time and memory linear in the edges.

mod components;
mod faults;
mod numbered;

use bestplay_base::budget::Budget;
use bestplay_text::{Diagnostic, plural, quoted_character};
pub(super) use components::Components;
use faults::{Fault, find_fault};

use super::schema::{Error, Graph, character};
use super::values::Values;

pub(super) fn check(graph: &Graph, values: &Values, budget: &Budget) -> Result<(), Error> {
    let refuse = |error: Diagnostic| Err(error.note(&graph.origin).into());
    let arrays = graph.ends.map(|slot| &values.0[slot]);
    let ends = arrays.map(|array| &array.cells);
    if ends[0].len() != ends[1].len() {
        let [from, to] = &graph.names;
        return refuse(Diagnostic::new(format!(
            "each edge needs two ends, but `{from}` has {} and `{to}` has {}",
            plural(ends[0].len(), "cell"),
            ends[1].len()
        )));
    }
    let vertices = graph.vertex_range(values, budget)?;
    let Some(fault) = find_fault(ends, &vertices, graph.properties, budget)? else { return Ok(()) };

    let vertex = |value: i64| match graph.is_lettered {
        true => quoted_character(character(value)),
        false => value.to_string(),
    };
    let edge = |at: usize| {
        let end = |side: usize| {
            format!("{} = {}", arrays[side].cell_name(&graph.names[side], at), vertex(ends[side].get(at)))
        };
        format!("the edge {}, {}", end(0), end(1))
    };
    let first = vertex(*vertices.start());
    let last = vertex(*vertices.end());
    refuse(Diagnostic::new(match fault {
        Fault::Outside(at) => {
            format!("the graph has the vertices {first}..{last}, but {} leaves them", edge(at))
        }
        Fault::Loop(at) => format!("the graph is not simple: {} is a loop", edge(at)),
        Fault::Repeat { at, earlier } => {
            format!("the graph is not simple: {} repeats {}", edge(at), edge(earlier))
        }
        Fault::Cycle(at) => format!("the graph is not acyclic: {} closes a cycle", edge(at)),
        Fault::CutOff(lone) => {
            format!("the graph is not connected: vertex {} is cut off from vertex {first}", vertex(lone))
        }
    }))
}
