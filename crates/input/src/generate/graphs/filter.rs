//! Lets through the edges that keep a graph's properties, where the fields draw them within ranges of their own.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::random::Random;

use crate::graph::Components;
use crate::schema::{Properties, count_of};

pub(super) struct EdgeFilter {
    /// What each end of the next edge should be, if anything.
    pub(super) proposal: [Option<i64>; 2],
    properties: Properties,
    rises: bool,
    vertices: RangeInclusive<i64>,
    seen: HashSet<[i64; 2]>,
    /// Among far more vertices than edges a cycle is rare, and is left to the graph's own test.
    components: Option<Components>,
    /// If the graph must be connected: the root of each component, and some vertices that were roots.
    roots: Vec<usize>,
}

impl EdgeFilter {
    pub(super) fn new(
        properties: Properties,
        rises: bool,
        vertices: RangeInclusive<i64>,
        edges: usize,
        budget: &Budget,
    ) -> Result<EdgeFilter, Stopped> {
        let count = count_of(&vertices);
        let is_tracked =
            (properties.is_connected || properties.is_forest()) && count <= 8 * edges as i128 + 64;
        Ok(EdgeFilter {
            proposal: [None; 2],
            properties,
            rises,
            vertices,
            seen: HashSet::new(),
            components: is_tracked.then(|| Components::new(count as usize, budget)).transpose()?,
            roots: if properties.is_connected { (0..count as usize).collect() } else { Vec::new() },
        })
    }

    /// Chance alone would not find the last few vertices that are cut off.
    pub(super) fn propose(&mut self, random: &mut Random) {
        self.proposal = [None; 2];
        let Some(components) = self.components.as_mut().filter(|it| it.count() > 1) else { return };
        if self.roots.is_empty() || random.chance(30) {
            return;
        }
        loop {
            let at = random.below(self.roots.len() as u64) as usize;
            let vertex = self.roots[at];
            if components.root(vertex) == vertex {
                self.proposal[random.below(2) as usize] = Some(self.vertices.start() + vertex as i64);
                return;
            }
            self.roots.swap_remove(at);
        }
    }

    /// Adds the edge if it may come next. If `is_choosy`, it must join two components while there are several.
    pub(super) fn accept(&mut self, edge: [i64; 2], is_choosy: bool) -> bool {
        let properties = self.properties;
        let [from, to] = edge;
        if !self.vertices.contains(&from)
            || !self.vertices.contains(&to)
            || from == to && !properties.allows_loops()
            || properties.is_acyclic && properties.is_directed && (from < to) != self.rises
            || self.seen.contains(&properties.key(edge))
        {
            return false;
        }
        if let Some(components) = &mut self.components {
            let must_join = properties.is_forest() || is_choosy && components.count() > 1;
            let [one, other] = edge.map(|vertex| vertex.abs_diff(*self.vertices.start()) as usize);
            if !components.join(one, other) && must_join {
                return false;
            }
        }
        if properties.is_simple || properties.is_forest() {
            self.seen.insert(properties.key(edge));
        }
        true
    }
}
