//! Graphs that are hard for the usual programs. Each leads from the first vertex to the last.

use hashbrown::HashSet;

use super::Context;
use crate::base::random::Random;
use crate::input::generate::shuffle;
use crate::input::schema::{Allowed, Error, Field, Graph, Properties, count_of};
use crate::input::values::Values;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Network {
    Chain,
    /// Each vertex leads to all of the next layer, at one cost, so the best plays multiply.
    Layers,
    CutOff,
    /// A hub of many edges is reached for less again and again. Dijkstra's method without its test for stale entries
    /// scans those each time, and so does Bellman and Ford's with a queue.
    Improvements,
    /// A long, narrow grid with cheap rungs, on which a queue goes back and forth however it is ordered.
    Ladder,
    Parallel,
    Star,
    Tree,
    Grid,
    DenseCore,
}

impl Network {
    pub(super) const ALL: [Network; 10] = {
        use Network::*;
        [Chain, Layers, CutOff, Improvements, Ladder, Parallel, Star, Tree, Grid, DenseCore]
    };

    pub(super) fn name(self) -> &'static str {
        match self {
            Network::Chain => "a chain",
            Network::Layers => "layers, with many best plays",
            Network::CutOff => "the last vertex cut off",
            Network::Improvements => "a hub that is improved again and again",
            Network::Ladder => "a ladder",
            Network::Parallel => "parallel edges",
            Network::Star => "a star",
            Network::Tree => "a binary tree",
            Network::Grid => "a grid",
            Network::DenseCore => "a dense core",
        }
    }
}

#[derive(Clone, Copy)]
enum Weight {
    AsDrawn,
    /// So much above the least that is positive.
    Light(u64),
    Heaviest,
}

struct Builder<'a> {
    properties: Properties,
    /// The number of the last vertex.
    last: usize,
    wanted: usize,
    /// How far the heaviest weight lies above the lightest.
    spread: u64,
    edges: Vec<([usize; 2], Weight)>,
    random: &'a mut Random,
}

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

impl Builder<'_> {
    /// `None` if it does not fit the sizes.
    fn build(&mut self, network: Network) -> Option<()> {
        let last = self.last;
        // The edges that a shape may use if it leaves vertices out.
        let room = self.wanted.saturating_sub(if self.properties.is_connected { last } else { 0 });
        match network {
            Network::Chain => self.chain(last.min(self.wanted), 1, Weight::AsDrawn),
            Network::Layers => self.layers(room)?,
            Network::CutOff => {
                let length = (last - 1).min(self.wanted.checked_sub(1)?);
                self.edges.extend((0..length).map(|from| ([from, from + 1], Weight::AsDrawn)));
                if self.properties.is_directed {
                    self.edges.push(([last, 0], Weight::AsDrawn));
                } else if self.properties.is_connected {
                    return None;
                }
            }
            Network::Improvements => self.improvements(room)?,
            Network::Ladder => {
                let width = 3 + self.random.below(8) as usize;
                self.grid(width, room, true)?;
            }
            Network::Parallel if self.properties.is_simple => return None,
            Network::Parallel => {
                let copies = 2 + self.random.magnitude(room.isqrt() as u64) as usize;
                self.chain(last.min(room / copies), copies, Weight::Light(0));
            }
            Network::Star => self.tree(|_| 0),
            Network::Tree => self.tree(|child| (child - 1) / 2),
            Network::Grid => self.grid((last + 1).min(room / 2).isqrt(), room, false)?,
            Network::DenseCore => {
                let size = (last + 1).min((2 * room).isqrt());
                for to in 1..size {
                    let end = self.ending(to, size - 1);
                    self.edges.extend((0..to).map(|from| ([from, end], Weight::AsDrawn)));
                }
            }
        }
        self.connect();
        self.fill(if network == Network::CutOff { last - 1 } else { last });
        (self.edges.len() == self.wanted).then_some(())
    }

    /// `vertex` of a shape whose own last is `end`.
    fn ending(&self, vertex: usize, end: usize) -> usize {
        if vertex == end { self.last } else { vertex }
    }

    fn chain(&mut self, length: usize, copies: usize, weight: Weight) {
        for from in 0..length {
            let edge = ([from, self.ending(from + 1, length)], weight);
            self.edges.extend(std::iter::repeat_n(edge, copies));
        }
    }

    fn tree(&mut self, parent: fn(usize) -> usize) {
        let end = self.last.min(self.wanted);
        for child in 1..=end {
            self.edges.push(([parent(child), self.ending(child, end)], Weight::AsDrawn));
        }
    }

    fn layers(&mut self, room: usize) -> Option<()> {
        // A sum of many counts overflows sooner than one of two.
        let width = [2, 3, 4, 6, 16][self.random.below(5) as usize].min((room / 8).isqrt()).max(2);
        let layers = ((self.last - 1) / width).min(room.checked_sub(2 * width)? / (width * width) + 1);
        let layer = |number: usize| match number {
            0 => 0..1,
            _ if number > layers => self.last..self.last + 1,
            _ => 1 + (number - 1) * width..1 + number * width,
        };
        let mut edges = Vec::new();
        for number in 0..=layers {
            for from in layer(number) {
                edges.extend(layer(number + 1).map(|to| ([from, to], Weight::Light(0))));
            }
        }
        self.edges = edges;
        Some(())
    }

    fn improvements(&mut self, room: usize) -> Option<()> {
        let steps = (room / 4).min(self.last / 2).min(usize::try_from(self.spread / 8).unwrap_or(usize::MAX));
        let hub = steps + 1;
        if steps == 0 || hub >= self.last {
            return None;
        }
        for from in 0..=steps {
            self.edges.extend((from < steps).then_some(([from, from + 1], Weight::Light(0))));
            let later = (steps - from) as u64;
            self.edges.push(([from, hub], Weight::Light(later * (self.spread / 2 / steps as u64))));
        }
        // The last vertex is dear, so that a search which stops there has met every stale entry first.
        let mut leaves: Vec<usize> = (hub + 1..self.last).collect();
        shuffle(&mut leaves, self.random);
        let leaves = [self.last].into_iter().chain(leaves);
        let most = room.checked_sub(self.edges.len())?;
        let most = if self.properties.is_simple { most.min(self.last - hub) } else { most };
        self.edges.extend(leaves.cycle().take(most).map(|leaf| ([hub, leaf], Weight::Heaviest)));
        Some(())
    }

    fn grid(&mut self, width: usize, room: usize, is_ladder: bool) -> Option<()> {
        let has_ways_back = is_ladder && self.properties.is_directed && !self.properties.is_acyclic;
        let rows = (self.last + 1).min(room / if has_ways_back { 4 } else { 2 }).checked_div(width)?;
        let end = (rows * width).checked_sub(1)?;
        for from in 0..end {
            let across = (from % width + 1 < width).then_some(from + 1);
            let along = (from + width <= end).then_some(from + width);
            for to in across.into_iter().chain(along) {
                let weight = match Some(to) == along {
                    _ if !is_ladder => Weight::AsDrawn,
                    true => Weight::Light(self.random.up_to(self.spread)),
                    false => Weight::Light(0),
                };
                let to = self.ending(to, end);
                self.edges.push(([from, to], weight));
                self.edges.extend(has_ways_back.then_some(([to, from], weight)));
            }
        }
        Some(())
    }

    /// Hangs each vertex that has no edge on the first, if the graph must be connected.
    fn connect(&mut self) {
        let mut is_used = vec![!self.properties.is_connected; self.last + 1];
        for vertex in self.edges.iter().flat_map(|(ends, _)| *ends) {
            is_used[vertex] = true;
        }
        self.edges
            .extend((1..=self.last).filter(|&vertex| !is_used[vertex]).map(|to| ([0, to], Weight::Heaviest)));
    }

    /// Adds the edges that are still wanted, among the vertices up to `last`, so that they change little.
    fn fill(&mut self, last: usize) {
        let properties = self.properties;
        let missing = self.wanted.saturating_sub(self.edges.len());
        if !properties.is_simple {
            let copies: Vec<_> =
                self.edges.iter().cycle().take(missing).map(|&(ends, _)| (ends, Weight::Heaviest)).collect();
            return self.edges.extend(copies);
        }
        let seen: HashSet<_> = self.edges.iter().map(|&(ends, _)| properties.key(ends)).collect();
        let goes_back = properties.is_directed && !properties.is_acyclic;
        let near = (1..=last).flat_map(|apart| (0..=last - apart).map(move |from| [from, from + apart]));
        let ways = near.clone().map(|[from, to]| [to, from]).take_while(|_| goes_back).chain(near);
        let unused = ways.filter(|&ends| !seen.contains(&properties.key(ends)));
        self.edges.extend(unused.take(missing).map(|ends| (ends, Weight::Heaviest)));
    }
}
