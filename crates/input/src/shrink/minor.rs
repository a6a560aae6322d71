//! A smaller graph with the same properties: some edges removed or contracted, and the vertices renumbered.

use std::collections::{HashMap, HashSet};
use std::ops::{Range, RangeInclusive};

use bestplay_base::budget::Budget;

use crate::graph::Components;
use crate::schema::{Allowed, Error, Field, Graph, GraphSizes, Properties, Schema, count_of};
use crate::values::{Cells, Values};

/// With more vertices than this, those that nothing names go at the first change.
const MOST_LISTED: i128 = 1 << 20;

pub(super) enum Operation {
    /// Removes these edges, but for any that a connected graph needs.
    Remove(Range<usize>),
    /// Merges the two ends of each.
    Contract(Range<usize>),
    /// The same, but the edges that go on from there take over their numbers, so that sums along a way stay.
    Merge(Range<usize>),
    /// Removes the vertices that nothing names.
    Compact,
}

pub(super) struct Minor<'a> {
    pub(super) graph: &'a Graph,
    pub(super) sizes: GraphSizes,
    /// The new ends of the edges that stay.
    pub(super) edges: Vec<[i64; 2]>,
    pub(super) kept_edges: Selection,
    pub(super) kept_vertices: Selection,
    /// The slots of other inputs that name vertices, such as where to start.
    pub(super) places: Vec<usize>,
    /// The old vertices that matter, in order, each with its new name.
    names: Vec<(i64, i64)>,
    /// Under [`Operation::Merge`]: each edge that went, and the new vertex that it has become.
    merged: Vec<(usize, i64)>,
}

/// What stays of the places `0..of`.
pub(super) struct Selection {
    pub(super) kept: Vec<usize>,
    pub(super) of: i128,
}

impl Selection {
    pub(super) fn gone(&self) -> i128 {
        self.of - self.kept.len() as i128
    }
}

impl Operation {
    /// Whether each edge stays, and the vertices that become one.
    fn apply(
        &self,
        edges: &[[usize; 2]],
        vertices: usize,
        properties: Properties,
        budget: &Budget,
    ) -> Result<(Vec<bool>, Components), Error> {
        let mut merged = Components::new(vertices, budget)?;
        let mut stays = vec![true; edges.len()];
        match self {
            Operation::Remove(block) if properties.is_connected => {
                let mut components = Components::new(vertices, budget)?;
                for at in (0..block.start).chain(block.end..edges.len()).chain(block.clone()) {
                    let is_needed = components.join(edges[at][0], edges[at][1]);
                    stays[at] = is_needed || !block.contains(&at);
                }
            }
            Operation::Remove(block) => stays[block.clone()].fill(false),
            Operation::Contract(block) | Operation::Merge(block) => {
                for at in block.clone() {
                    merged.join(edges[at][0], edges[at][1]);
                    stays[at] = false;
                }
            }
            Operation::Compact => {}
        }
        Ok((stays, merged))
    }
}

impl<'a> Minor<'a> {
    /// `values` are a valid case. Contracting edges of a directed graph may still make a cycle.
    pub(super) fn new(
        schema: &Schema,
        graph: &'a Graph,
        values: &Values,
        operation: &Operation,
        budget: &Budget,
    ) -> Result<Minor<'a>, Error> {
        let properties = graph.properties;
        let range = graph.vertex_range(values, budget)?;
        let names_vertices = |field: &&Field| {
            !graph.ends.contains(&field.slot)
                && !field.is_size
                && !field.varies
                && field.domain.allowed(values, budget).is_ok_and(|it| it == Allowed::Range(range.clone()))
        };
        let places: Vec<_> = schema.fields().filter(names_vertices).map(|field| field.slot).collect();
        let [from, to] = graph.ends.map(|slot| &values.0[slot].cells);
        budget.reserve::<[i64; 16]>(from.len())?;

        let vertices = match matches!(operation, Operation::Compact) || count_of(&range) > MOST_LISTED {
            true => named_vertices(&range, graph.ends.iter().chain(&places).copied(), values),
            false => range.clone().collect(),
        };
        let number = |vertex: i64| vertices.partition_point(|&other| other < vertex);
        let edges: Vec<_> = from.iter().zip(to.iter()).map(|(from, to)| [number(from), number(to)]).collect();

        let (stays, mut merged) = operation.apply(&edges, vertices.len(), properties, budget)?;
        let ranks = ranks(&mut merged, vertices.len());
        let survivors = survivors(&ranks, merged.count(), &edges, &stays);
        let name = |vertex: usize| range.start() + ranks[vertex] as i64;
        let offset = |&vertex: &usize| vertices[vertex].abs_diff(*range.start()) as usize;
        let mut minor = Minor {
            graph,
            sizes: schema.constraints.graph_sizes(graph.ends),
            edges: Vec::new(),
            kept_edges: Selection { kept: Vec::new(), of: edges.len() as i128 },
            kept_vertices: Selection { kept: survivors.iter().map(offset).collect(), of: count_of(&range) },
            places,
            merged: Vec::new(),
            names: vertices.iter().enumerate().map(|(number, &vertex)| (vertex, name(number))).collect(),
        };
        let mut seen = HashSet::new();
        for (at, &[from, to]) in edges.iter().enumerate() {
            let mut edge = [name(from), name(to)];
            // A statement may ask for the lesser end first.
            if !properties.is_directed && (from < to) != (edge[0] < edge[1]) {
                edge.reverse();
            }
            let is_new_loop = edge[0] == edge[1] && from != to;
            if stays[at] && !is_new_loop && (!properties.is_simple || seen.insert(properties.key(edge))) {
                minor.edges.push(edge);
                minor.kept_edges.kept.push(at);
            }
        }
        if let Operation::Merge(block) = operation {
            minor.merged = block.clone().map(|at| (at, name(edges[at][0]))).collect();
        }
        Ok(minor)
    }

    /// Adds the `old` numbers of merged edges to the `cells` of those that leave their vertex, or else come to it.
    pub(super) fn hand_on(&self, old: &Cells, cells: &mut [i64]) {
        let mut sums = HashMap::<i64, i64>::new();
        for &(edge, vertex) in &self.merged {
            let sum = sums.entry(vertex).or_default();
            // What passes the range is cut back to it afterwards.
            *sum = sum.saturating_add(old.get(edge));
        }
        for side in [0, 1] {
            let mut taken = Vec::new();
            for (cell, edge) in cells.iter_mut().zip(&self.edges) {
                let Some(&sum) = sums.get(&edge[side]) else { continue };
                *cell = cell.saturating_add(sum);
                taken.push(edge[side]);
                if !self.graph.properties.is_directed {
                    sums.remove(&edge[side]);
                }
            }
            for vertex in taken {
                sums.remove(&vertex);
            }
        }
    }

    pub(super) fn new_name(&self, vertex: i64) -> i64 {
        self.names.binary_search_by_key(&vertex, |&(old, _)| old).map_or(vertex, |at| self.names[at].1)
    }
}

/// Those in these slots, and the first and the last, which rules tend to name. They come in order.
fn named_vertices(
    range: &RangeInclusive<i64>,
    slots: impl Iterator<Item = usize>,
    values: &Values,
) -> Vec<i64> {
    let mut vertices: Vec<_> = slots.flat_map(|slot| values.0[slot].cells.iter()).collect();
    if !range.is_empty() {
        vertices.extend([range.start(), range.end()]);
    }
    vertices.sort_unstable();
    vertices.dedup();
    vertices
}

/// By vertex, the new number of its component. They keep their order, and that of the last vertex stays last.
fn ranks(merged: &mut Components, vertices: usize) -> Vec<usize> {
    let mut rank_by_root = vec![None; vertices];
    if let Some(last) = vertices.checked_sub(1)
        && merged.root(last) != merged.root(0)
    {
        rank_by_root[merged.root(last)] = Some(merged.count() - 1);
    }
    let mut ranks = Vec::with_capacity(vertices);
    let mut next = 0;
    for vertex in 0..vertices {
        let known = &mut rank_by_root[merged.root(vertex)];
        ranks.push(known.unwrap_or(next));
        if known.is_none() {
            *known = Some(next);
            next += 1;
        }
    }
    ranks
}

/// By new number, the old vertex whose cells it keeps in arrays by vertex. That is the one with most edges left,
/// so that contracting the edge to a leaf removes the leaf.
fn survivors(ranks: &[usize], count: usize, edges: &[[usize; 2]], stays: &[bool]) -> Vec<usize> {
    let mut degrees = vec![0; ranks.len()];
    for (&[from, to], &stays) in edges.iter().zip(stays) {
        degrees[from] += usize::from(stays);
        degrees[to] += usize::from(stays);
    }
    let mut survivors = vec![None; count];
    for (vertex, &rank) in ranks.iter().enumerate() {
        if survivors[rank].is_none_or(|other: usize| degrees[other] < degrees[vertex]) {
            survivors[rank] = Some(vertex);
        }
    }
    survivors.into_iter().flatten().collect()
}
