//! Draws the edges of a `graph`.
//!
//! A whole graph is built ahead, and its ends are handed to the two fields. If they refuse one, as under
//! `b: a + 1..n`, the case is drawn again in the next [`Style`]. The last styles draw edge by edge.

mod filter;
mod labels;
mod shapes;

use std::collections::HashSet;
use std::ops::RangeInclusive;

use bestplay_base::random::Random;
use bestplay_text::Diagnostic;
use filter::EdgeFilter;
use shapes::Orientation;

use super::{Generator, Lean, MOST_DRAWN, Miss, too_large};
use crate::schema::{Extent, Field, Graph, Item, Schema, count_of};
use crate::values::Axis;

#[derive(Clone, Copy)]
enum Style {
    Whole(Orientation),
    /// Where the graph is directed and acyclic, each edge leads to a higher vertex, or each to a lower.
    EdgeByEdge {
        rises: bool,
    },
}

/// In the order of trial.
const STYLES: [Style; 8] = [
    Style::Whole(Orientation::Any),
    Style::Whole(Orientation::Loopless),
    Style::Whole(Orientation::Outward),
    Style::Whole(Orientation::Inward),
    Style::Whole(Orientation::Rising),
    Style::Whole(Orientation::Falling),
    Style::EdgeByEdge { rises: true },
    Style::EdgeByEdge { rises: false },
];

pub(super) struct GraphDraft<'a> {
    graph: &'a Graph,
    fields: [&'a Field; 2],
    /// Both ends are in the records of one `input for`.
    shares_lines: bool,
    style: Style,
    styles_left: &'static [Style],
    /// The fields refused an edge of this style.
    is_misfit: bool,
    edges: Edges,
}

enum Edges {
    LeftToChance,
    Built(Vec<[i64; 2]>),
    Filtered(EdgeFilter),
}

/// For the graphs whose ends are inputs, and whose vertices are known before those.
pub(super) fn drafts<'a>(schema: &'a Schema, lean: Lean, random: &mut Random) -> Vec<GraphDraft<'a>> {
    let mut drafts: Vec<GraphDraft> = Vec::new();
    // A graph that is only guessed at may be none.
    let declared = schema.graphs().count() - schema.implied.len();
    let count = if schema.implied.is_empty() || random.chance(50) { declared } else { usize::MAX };
    for graph in schema.graphs().take(count) {
        let [Some(from), Some(to)] = graph.ends.map(|slot| schema.field(slot)) else { continue };
        let is_known = graph.reads.iter().all(|&slot| slot < from.slot.min(to.slot));
        let is_taken = drafts.iter().any(|draft| draft.side(from).or(draft.side(to)).is_some());
        if !is_known || is_taken || from.word.is_some() || to.word.is_some() {
            continue;
        }
        let has_both =
            |item: &Item| item.fields().iter().filter(|it| graph.ends.contains(&it.slot)).count() == 2;
        drafts.push(GraphDraft {
            graph,
            fields: [from, to],
            shares_lines: schema.items.iter().any(|item| matches!(item, Item::Lines(_)) && has_both(item)),
            style: match lean {
                Lean::Even { .. } => Style::EdgeByEdge { rises: true },
                _ if random.chance(60) => STYLES[0],
                _ => STYLES[random.below(6) as usize],
            },
            styles_left: &STYLES,
            is_misfit: false,
            edges: Edges::LeftToChance,
        });
    }
    drafts
}

pub(super) fn no_such(graph: &Graph) -> Miss {
    Diagnostic::new("cannot draw such a graph").note(&graph.origin).into()
}

impl GraphDraft<'_> {
    /// Which end of the edges `field` holds.
    fn side(&self, field: &Field) -> Option<usize> {
        self.graph.ends.iter().position(|&slot| slot == field.slot)
    }

    fn is_among(&self, fields: &[Field]) -> bool {
        fields.iter().any(|field| self.side(field).is_some())
    }

    fn meets_demands(&self, edges: &[[i64; 2]]) -> bool {
        let is_distinct =
            |side: usize| edges.iter().map(|edge| edge[side]).collect::<HashSet<_>>().len() == edges.len();
        (0..2).all(|side| !self.fields[side].demands.distinct || is_distinct(side))
    }
}

impl Generator<'_> {
    /// If `field` is the first to hold ends of some graph, prepares an edge for each index of `axis`.
    /// Where `extent` is open, it chooses their number.
    pub(super) fn plan_graph(&mut self, field: &Field, axis: &mut Axis, extent: &Extent) -> Result<(), Miss> {
        let Some(at) = self.graphs.iter().position(|draft| draft.side(field).is_some()) else {
            return Ok(());
        };
        let GraphDraft { graph, style, shares_lines, .. } = self.graphs[at];
        if graph.ends.iter().any(|&slot| slot < field.slot) {
            if let (Edges::Built(edges), None) = (&self.graphs[at].edges, &extent.high) {
                axis.len = edges.len();
            }
            return Ok(());
        }
        let properties = graph.properties;
        let vertices = graph.vertex_range(&self.values, self.budget)?;
        let fewest = properties.fewest_edges(count_of(&vertices));
        let most = properties.most_edges(count_of(&vertices));
        let mut count = axis.len as i128;
        if extent.high.is_none() {
            count = count.min(most).max(fewest).max(1);
        }
        if !(fewest..=most).contains(&count) {
            return Err(no_such(graph));
        }
        axis.len =
            usize::try_from(count).ok().filter(|&len| len <= MOST_DRAWN).ok_or_else(|| too_large(field))?;
        self.budget.reserve::<[i64; 10]>(axis.len)?;
        // Building an edge and checking it cost as much as several cells.
        self.spend_on(4 * axis.len)?;

        let edges = match style {
            Style::Whole(orientation) => {
                let vertices = self.vertices_within_size(graph, vertices, axis.len);
                let built =
                    shapes::build(properties, orientation, &vertices, axis.len, self.random, self.budget)?;
                built.filter(|edges| self.graphs[at].meets_demands(edges)).map(Edges::Built)
            }
            Style::EdgeByEdge { rises } if shares_lines => {
                Some(Edges::Filtered(EdgeFilter::new(properties, rises, vertices, axis.len, self.budget)?))
            }
            Style::EdgeByEdge { .. } => Some(Edges::LeftToChance),
        };
        self.graphs[at].is_misfit = edges.is_none();
        self.graphs[at].edges = edges.ok_or_else(|| no_such(graph))?;
        Ok(())
    }

    /// A range that no input decides has not been kept within the size yet.
    fn vertices_within_size(
        &self,
        graph: &Graph,
        vertices: RangeInclusive<i64>,
        edges: usize,
    ) -> RangeInclusive<i64> {
        let is_free = graph.reads.is_empty() && !graph.is_lettered && !graph.properties.is_connected;
        let size = match self.scale.size {
            Some(size) if is_free && !vertices.is_empty() => i128::from(size),
            _ => return vertices,
        };
        let low = i128::from(*vertices.start());
        let high = i128::from(*vertices.end());
        let needed = graph.properties.fewest_vertices(edges as i128).max(2) - 1;
        let top = high.min(size.max(low + needed));
        let bottom = low.max((-size).min(top - needed));
        bottom as i64..=top as i64
    }

    pub(super) fn has_built_ends(&self, field: &Field) -> bool {
        self.graphs.iter().any(|draft| draft.side(field).is_some() && matches!(draft.edges, Edges::Built(_)))
    }

    /// Fills an array that stands outside `input for`.
    pub(super) fn built_ends(&mut self, field: &Field) -> Result<(), Miss> {
        self.values.0[field.slot].cells.truncate(0);
        for at in 0..self.values.0[field.slot].axes[0].len {
            let end = self
                .planned_end(field, at)
                .inspect_err(|_| self.blame_graphs(std::slice::from_ref(field)))?;
            self.values.0[field.slot].cells.push_all(end.into_iter());
        }
        Ok(())
    }

    /// The vertex that some graph wants in the cell `at` of `field`. It is a miss if that cannot hold it.
    pub(super) fn planned_end(&self, field: &Field, at: usize) -> Result<Option<i64>, Miss> {
        for draft in &self.graphs {
            let Some(side) = draft.side(field) else { continue };
            let end = match &draft.edges {
                Edges::LeftToChance => None,
                Edges::Built(edges) => Some(edges.get(at).ok_or_else(|| no_such(draft.graph))?[side]),
                Edges::Filtered(filter) => filter.proposal[side],
            };
            let Some(end) = end else { break };
            let fits = field.domain.allowed(&self.values, self.budget)?.contains(end)
                && self.bounds().admits(field.slot, at, end);
            return if fits { Ok(Some(end)) } else { Err(no_such(draft.graph)) };
        }
        Ok(None)
    }

    /// Comes before each attempt at a record of these fields.
    pub(super) fn propose_edges(&mut self, fields: &[Field]) {
        for draft in self.graphs.iter_mut().filter(|draft| draft.is_among(fields)) {
            if let Edges::Filtered(filter) = &mut draft.edges {
                filter.propose(self.random);
            }
        }
    }

    /// Comes after a record that meets all else. If `is_choosy`, an edge must help to connect the graph.
    pub(super) fn accept_edges(&mut self, fields: &[Field], row: usize, is_choosy: bool) -> Result<(), Miss> {
        for draft in self.graphs.iter_mut().filter(|draft| draft.is_among(fields)) {
            if let Edges::Filtered(filter) = &mut draft.edges
                && !filter.accept(draft.graph.ends.map(|slot| self.values.0[slot].cells.get(row)), is_choosy)
            {
                return Err(no_such(draft.graph));
            }
        }
        Ok(())
    }

    /// Notes that these fields could not be drawn, which may be for the style of a graph among them.
    pub(super) fn blame_graphs(&mut self, fields: &[Field]) {
        for draft in &mut self.graphs {
            draft.is_misfit |= draft.is_among(fields);
        }
    }

    pub(super) fn has_misfit_graph(&self) -> bool {
        self.graphs.iter().any(|draft| draft.is_misfit)
    }

    /// Says whether a graph that did not fit has another style to try.
    pub(super) fn change_graph_styles(&mut self) -> bool {
        let mut has_changed = false;
        for draft in &mut self.graphs {
            if std::mem::take(&mut draft.is_misfit)
                && let [next, rest @ ..] = draft.styles_left
            {
                draft.style = *next;
                draft.styles_left = rest;
                has_changed = true;
            }
        }
        has_changed
    }
}
