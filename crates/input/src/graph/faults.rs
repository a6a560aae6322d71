//! Finds the edge or the vertex that keeps a graph from having its properties.

use std::ops::RangeInclusive;

use bestplay_base::budget::{Budget, Stopped};

use super::components::Components;
use super::numbered::Numbered;
use crate::schema::{Properties, count_of};
use crate::values::Cells;

const NONE: u32 = u32::MAX;

/// Edges are counted from 0.
pub(super) enum Fault {
    Outside(usize),
    Loop(usize),
    Repeat {
        at: usize,
        earlier: usize,
    },
    /// The last edge of some cycle.
    Cycle(usize),
    /// The first vertex that no path joins to the first of all.
    CutOff(i64),
}

pub(super) fn find_fault(
    ends: [&Cells; 2],
    vertices: &RangeInclusive<i64>,
    properties: Properties,
    budget: &Budget,
) -> Result<Option<Fault>, Stopped> {
    if let Some(at) = ends.into_iter().filter_map(|cells| first_outside(cells, vertices)).min() {
        return Ok(Some(Fault::Outside(at)));
    }
    if properties.allows_loops() && !properties.is_connected {
        return Ok(None);
    }
    let graph = Numbered::new(ends, vertices, budget)?;
    // In a forest, a loop or a repeated edge is a cycle.
    if properties.is_simple && !properties.is_forest() {
        if let Some(at) = graph.edges().position(|[from, to]| from == to) {
            return Ok(Some(Fault::Loop(at)));
        }
        if let Some(fault) = repeated_edge(&graph, properties, budget)? {
            return Ok(Some(fault));
        }
    }
    if properties.is_acyclic
        && properties.is_directed
        && let Some(at) = directed_cycle(&graph, budget)?
    {
        return Ok(Some(Fault::Cycle(at)));
    }
    if !properties.is_connected && !properties.is_forest() {
        return Ok(None);
    }
    let mut components = Components::new(graph.vertices, budget)?;
    for (at, [from, to]) in graph.edges().enumerate() {
        if !components.join(from as usize, to as usize) && properties.is_forest() {
            return Ok(Some(Fault::Cycle(at)));
        }
        if components.count() == 1 && !properties.is_forest() {
            break;
        }
    }
    let is_whole = components.count() <= 1 && graph.vertices as i128 == count_of(vertices);
    if is_whole || !properties.is_connected {
        return Ok(None);
    }
    Ok(cut_off(&graph, vertices, &mut components).map(Fault::CutOff))
}

fn first_outside(cells: &Cells, vertices: &RangeInclusive<i64>) -> Option<usize> {
    let (least, most) = cells.bounds()?;
    if vertices.contains(&least) && vertices.contains(&most) {
        return None;
    }
    cells.iter().position(|vertex| !vertices.contains(&vertex))
}

/// However wide the range, this stops within one step more than there are edges.
fn cut_off(graph: &Numbered, vertices: &RangeInclusive<i64>, components: &mut Components) -> Option<i64> {
    let main = graph.number(*vertices.start()).map(|number| components.root(number));
    for vertex in vertices.clone().skip(1) {
        let Some(number) = graph.number(vertex) else { return Some(vertex) };
        if Some(components.root(number)) != main {
            return Some(vertex);
        }
    }
    None
}

/// The vertices that edges lead to from each vertex, by a counting sort.
struct Adjacency {
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Adjacency {
    fn new(
        vertices: usize,
        edges: impl ExactSizeIterator<Item = [u32; 2]> + Clone,
        budget: &Budget,
    ) -> Result<Adjacency, Stopped> {
        let mut starts = budget.filled(0u32, vertices + 1)?;
        let mut targets = budget.filled(0, edges.len())?;
        for [from, _] in edges.clone() {
            starts[from as usize] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        for [from, to] in edges {
            starts[from as usize] -= 1;
            targets[starts[from as usize] as usize] = to;
        }
        budget.check()?;
        Ok(Adjacency { starts, targets })
    }

    fn of(&self, vertex: usize) -> &[u32] {
        &self.targets[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }
}

/// An edge that comes twice, at its first two places.
fn repeated_edge(
    graph: &Numbered,
    properties: Properties,
    budget: &Budget,
) -> Result<Option<Fault>, Stopped> {
    let keys = graph.edges().map(|edge| properties.key(edge));
    let adjacency = Adjacency::new(graph.vertices, keys.clone(), budget)?;
    let mut last_source = budget.filled(NONE, graph.vertices)?;
    for from in 0..graph.vertices as u32 {
        for &to in adjacency.of(from as usize) {
            if std::mem::replace(&mut last_source[to as usize], from) == from {
                let places: Vec<_> = keys.enumerate().filter(|&(_, key)| key == [from, to]).take(2).collect();
                return Ok(Some(Fault::Repeat { at: places[1].0, earlier: places[0].0 }));
            }
        }
    }
    Ok(None)
}

/// Kahn's algorithm takes away the vertices that no cycle leads to. Each of the rest has an edge from another,
/// so a walk backwards among them comes round.
fn directed_cycle(graph: &Numbered, budget: &Budget) -> Result<Option<usize>, Stopped> {
    let adjacency = Adjacency::new(graph.vertices, graph.edges(), budget)?;
    let mut incoming = budget.filled(0u32, graph.vertices)?;
    for &to in &graph.to {
        incoming[to as usize] += 1;
    }
    let mut free = Vec::new();
    budget.grow(&mut free, graph.vertices)?;
    free.extend((0..graph.vertices as u32).filter(|&vertex| incoming[vertex as usize] == 0));
    let mut done = 0;
    while let Some(&from) = free.get(done) {
        done += 1;
        for &to in adjacency.of(from as usize) {
            incoming[to as usize] -= 1;
            if incoming[to as usize] == 0 {
                free.push(to);
            }
        }
    }
    let Some(mut vertex) = incoming.iter().position(|&count| count > 0) else { return Ok(None) };

    let mut way_in = budget.filled(NONE, graph.vertices)?;
    for (at, [from, to]) in graph.edges().enumerate().rev() {
        if incoming[from as usize] > 0 {
            way_in[to as usize] = at as u32;
        }
    }
    let back = |vertex: usize| graph.from[way_in[vertex] as usize] as usize;
    for _ in 0..graph.vertices {
        vertex = back(vertex);
    }
    let mut last = way_in[vertex];
    let mut other = back(vertex);
    while other != vertex {
        last = last.max(way_in[other]);
        other = back(other);
    }
    Ok(Some(last as usize))
}
