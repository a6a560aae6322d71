//! Gives the graph of a case the edges of a [`Network`].

use bestplay_base::random::Random;

use super::Context;
use super::networks::{Builder, Network, Weight};
use crate::generate::shuffle;
use crate::schema::{Allowed, Error, Field, Graph, count_of};
use crate::values::Values;

/// Replaces the first graph. With `is_strict` it has no edge twice, and each leads to a higher vertex.
pub(super) fn lay_out(
    context: &Context,
    network: Network,
    is_strict: bool,
    values: &mut Values,
    random: &mut Random,
) -> Result<bool, Error> {
    let schema = context.schema;
    let Some(graph) =
        schema.graphs().find(|graph| graph.ends.iter().all(|&slot| schema.field(slot).is_some()))
    else {
        return Ok(false);
    };
    let range = graph.vertex_range(values, context.budget)?;
    let wanted = values.0[graph.ends[0]].cells.len();
    // No more than this can lie on an edge.
    let vertices = count_of(&range).min(2 * wanted as i128) as usize;
    let is_within_size = |size: u64| range.start().unsigned_abs().max(range.end().unsigned_abs()) <= size;
    if vertices < 2 || !context.size.is_none_or(is_within_size) && !graph.is_lettered {
        return Ok(false);
    }
    let weights = weights(context, graph, values)?;
    let (light, heavy) = weights.map_or((0, 0), |(_, (low, high))| (1.clamp(low, high), high));
    let mut properties = graph.properties;
    properties.is_simple |= is_strict;
    properties.is_acyclic |= is_strict && properties.is_directed;
    let mut builder = Builder {
        properties,
        last: vertices - 1,
        wanted,
        spread: heavy.abs_diff(light),
        edges: Vec::new(),
        random,
    };
    if builder.build(network).is_none() {
        return Ok(false);
    }

    let mut edges = builder.edges;
    let mut labels: Vec<i64> = range.clone().take(vertices - 1).chain([*range.end()]).collect();
    if !is_strict && random.chance(60) {
        shuffle(&mut labels[1..vertices - 1], random);
        shuffle(&mut edges, random);
    }
    for (side, slot) in graph.ends.into_iter().enumerate() {
        values.0[slot].cells = edges.iter().map(|(ends, _)| labels[ends[side]]).collect();
    }
    if let Some((slot, _)) = weights {
        let weigh = |(&(_, weight), drawn)| match weight {
            Weight::AsDrawn => drawn,
            Weight::Light(more) => light.saturating_add_unsigned(more).min(heavy),
            Weight::Heaviest => heavy,
        };
        values.0[slot].cells = edges.iter().zip(values.0[slot].cells.iter()).map(weigh).collect();
    }
    // Where the input says between which vertices to go, those become the two ends.
    let mut ends = [*range.start(), *range.end()].into_iter();
    for field in
        schema.fields().filter(|field| field.is_place && schema.rank(field) == 0 && !field.is_count())
    {
        if field.domain.allowed(values, context.budget)? == Allowed::Range(range.clone())
            && let Some(end) = ends.next()
        {
            values.set(field.slot, end);
        }
    }
    Ok(true)
}

/// A field's slot, and its least and greatest value.
type Ranged = (usize, (i64, i64));

/// The edges' other number that has the widest range.
fn weights(context: &Context, graph: &Graph, values: &Values) -> Result<Option<Ranged>, Error> {
    let is_weight = |field: &&Field| {
        let is_plain =
            field.domain.is_numbers() && !field.varies && !field.is_size && !field.demands.distinct;
        is_plain
            && !graph.ends.contains(&field.slot)
            && values.0[field.slot].axes == values.0[graph.ends[0]].axes
    };
    // Arrays by vertex can be as long, so those beside the ends go first.
    let lines =
        |slot| context.schema.field(slot).and_then(|it| context.schema.lines_of(it)).map(|lines| lines.index);
    let mut candidates = Vec::new();
    for field in
        context.schema.fields().filter(is_weight).filter(|field| lines(field.slot) == lines(graph.ends[0]))
    {
        candidates.push((field.slot, context.range(field, values)?));
    }
    Ok(candidates.into_iter().rev().max_by_key(|&(_, (low, high))| high.abs_diff(low)))
}
