//! The input: its arrays as matrices, and its graph as a drawing.

use std::collections::HashSet;

use bestplay_puzzle::scene::{Link, Network};
use bestplay_puzzle::sheet::{Block, Cell, ConstantCell, InputGraph, Sheet};

use super::lines::shortened;
use super::matrix::{Field, Matrix};
use super::network::Map;
use super::shapes::{Shapes, Spot, escaped};
use super::spread::{hung, spread};

/// Such as `n = 4, limit = 6`.
pub(super) fn singles(sheet: &Sheet) -> String {
    sheet.singles.iter().map(|[name, value]| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
}

pub(super) fn matrix(block: &Block, used: &HashSet<ConstantCell>) -> Matrix {
    let heads = block.columns.iter().map(|index| index.clone().unwrap_or("\u{2026}".into())).collect();
    let field = |cell: &Option<Cell>| match cell {
        Some(cell) => Field { text: shortened(&cell.text, 24), is_marked: used.contains(&cell.at), tint: "" },
        None => Field::default(),
    };
    let mut rows = Vec::new();
    for row in &block.rows {
        let length = row.cells.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        rows.push((vec![shortened(&row.name, 24)], row.cells[..length].iter().map(field).collect()));
    }
    Matrix {
        top: vec![(shortened(&block.corner, 24), heads)],
        side: vec![String::new()],
        rows,
        arrows: Vec::new(),
    }
}

/// Each edge is a group with its place as `data-link`, and each vertex one with its name as `data-vertex`.
pub(super) fn graph(graph: &InputGraph, used: &HashSet<ConstantCell>) -> (Shapes, Spot) {
    let links = graph
        .edges
        .iter()
        .map(|edge| Link { ends: edge.ends, weights: edge.weight.iter().cloned().collect() });
    let network = Network {
        names: graph.vertices.clone(),
        links: links.collect(),
        is_directed: graph.is_directed,
        moves: Vec::new(),
    };
    let pairs: Vec<_> = graph.edges.iter().map(|edge| edge.ends).collect();
    let has_weights = graph.edges.iter().any(|edge| edge.weight.is_some());
    let map = match graph.is_tree {
        true => Map::new(&network, &hung(graph.vertices.len(), &pairs), if has_weights { 0.7 } else { 0.55 }),
        false => Map::new(&network, &spread(graph.vertices.len(), &pairs), 0.9),
    };
    let mut shapes = Shapes::default();
    let mut labels = Shapes::default();
    for (place, (edge, &spot)) in graph.edges.iter().zip(&map.labels).enumerate() {
        let is_used = edge.cells.iter().any(|cell| used.contains(cell));
        shapes.add(format_args!(r#"<g data-link="{place}">"#));
        map.line(&mut shapes, edge.ends, if is_used { "move" } else { "other" }, graph.is_directed);
        shapes.0 += "</g>";
        edge.weight.iter().for_each(|weight| {
            labels.pill(spot, &shortened(weight, 24), if is_used { "toll" } else { "tick" })
        });
    }
    shapes.0 += &labels.0;
    for (vertex, name) in graph.vertices.iter().enumerate() {
        shapes.add(format_args!(r#"<g data-vertex="{}">"#, escaped(name)));
        map.vertex(&mut shapes, vertex, false);
        shapes.0 += "</g>";
    }
    (shapes, map.size)
}
