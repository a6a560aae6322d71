//! Builds a graph with given properties and sizes: a tree or a part of one, and then further edges.

use std::ops::RangeInclusive;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::random::Random;
use hashbrown::HashSet;

use super::labels::labels;
use crate::generate::distribution::shuffle;
use crate::schema::{Properties, count_of};

/// Which end of an edge comes first.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Orientation {
    Any,
    Loopless,
    /// The one nearer the tree's root.
    Outward,
    Inward,
    /// The lesser vertex.
    Rising,
    Falling,
}

/// Where each vertex finds its parent among those before it.
#[derive(Clone, Copy)]
enum Tree {
    Path,
    Star,
    Random,
    /// Among the last few.
    Deep(u64),
    /// Each has this many children.
    Complete(usize),
    /// On a path through this many vertices, with the rest as leaves.
    Caterpillar(usize),
}

/// Where the edges outside the tree lie.
#[derive(Clone, Copy)]
enum Spread {
    Anywhere,
    /// Between vertices at most this far apart, which keeps paths long and makes many of them.
    Near(u64),
    /// At this many vertices.
    Hubs(u64),
}

struct Builder<'a> {
    properties: Properties,
    vertices: usize,
    /// How often in 100 an edge is a loop, and how often it repeats another.
    loops: u64,
    repeats: u64,
    edges: Vec<[usize; 2]>,
    random: &'a mut Random,
}

/// `None` if no graph of this orientation has so many edges. The properties allow that many.
pub(super) fn build(
    declared: Properties,
    orientation: Orientation,
    vertices: &RangeInclusive<i64>,
    edges: usize,
    random: &mut Random,
    budget: &Budget,
) -> Result<Option<Vec<[i64; 2]>>, Stopped> {
    if edges == 0 {
        return Ok(Some(Vec::new()));
    }
    let is_one_way = !matches!(orientation, Orientation::Any | Orientation::Loopless);
    let properties = match is_one_way && !declared.is_forest() {
        true => Properties { is_directed: true, is_acyclic: true, ..declared },
        false => declared,
    };
    let has_loops = properties.allows_loops() && orientation == Orientation::Any;
    let fewest = (properties.fewest_vertices(edges as i128) as usize).max(if has_loops { 1 } else { 2 });
    // No more than this can lie on an edge.
    let most = count_of(vertices).min(2 * edges as i128) as usize;
    if fewest > most {
        return Ok(None);
    }
    let used = match random.below(10) {
        _ if properties.is_connected => most,
        0..=2 => most,
        3..=6 => most.min(edges + 1),
        7 => fewest,
        _ => fewest + random.up_to((most - fewest) as u64) as usize,
    };
    let mut rate = |is_allowed: bool| if is_allowed { [0, 0, 5, 40][random.below(4) as usize] } else { 0 };
    let loops = rate(has_loops);
    let repeats = rate(!properties.is_simple);
    let mut builder =
        Builder { properties, vertices: used, loops, repeats, edges: Vec::with_capacity(edges), random };
    builder.add_tree(edges);
    builder.add_rest(edges, budget)?;
    let mut built = builder.edges;

    if random.chance(80) {
        shuffle(&mut built, random);
    }
    // Sorting each edge's ends keeps the paths of a directed graph only if its labels are in order.
    let is_sorted = matches!(orientation, Orientation::Rising | Orientation::Falling);
    let is_in_order = random.chance(if is_sorted && declared.is_directed { 60 } else { 15 });
    let labels = labels(used, vertices, is_in_order, random);
    let mut labelled = Vec::with_capacity(edges);
    for edge in built {
        let [from, to] = edge.map(|vertex| labels[vertex]);
        let is_turned = match orientation {
            Orientation::Any | Orientation::Loopless => !declared.is_directed && random.chance(50),
            Orientation::Outward => false,
            Orientation::Inward => true,
            Orientation::Rising => from > to,
            Orientation::Falling => from < to,
        };
        labelled.push(if is_turned { [to, from] } else { [from, to] });
    }
    Ok(Some(labelled))
}

impl Builder<'_> {
    /// Adds a spanning tree, or as much of one as is wanted.
    fn add_tree(&mut self, edges: usize) {
        let random = &mut *self.random;
        let tree = match random.below(10) {
            0 | 1 => Tree::Path,
            2 => Tree::Star,
            3..=5 => Tree::Random,
            6 | 7 => Tree::Deep(1 + random.below(5)),
            8 => Tree::Complete(2 + random.below(2) as usize),
            _ => Tree::Caterpillar(1 + random.below(self.vertices as u64) as usize),
        };
        let is_mixed = self.properties.is_directed && !self.properties.is_acyclic && random.chance(20);
        for child in 1..self.vertices {
            let parent = match tree {
                Tree::Path => child - 1,
                Tree::Star => 0,
                Tree::Random => random.below(child as u64) as usize,
                Tree::Deep(reach) => child - 1 - random.up_to(reach.min(child as u64 - 1)) as usize,
                Tree::Complete(children) => (child - 1) / children,
                Tree::Caterpillar(spine) if child < spine => child - 1,
                Tree::Caterpillar(spine) => random.below(spine as u64) as usize,
            };
            self.edges.push(if is_mixed && random.chance(50) { [child, parent] } else { [parent, child] });
        }
        let mut kept = edges.min(self.edges.len());
        // In a sparse graph, loops and repeats have room only where the tree makes it.
        let is_partial = random.chance(30 + self.loops + self.repeats / 2);
        if is_partial && !self.properties.is_connected && !self.properties.is_forest() {
            kept -= random.magnitude(kept as u64) as usize;
        }
        if kept < self.edges.len() {
            shuffle(&mut self.edges, random);
            self.edges.truncate(kept);
        }
    }

    fn add_rest(&mut self, edges: usize, budget: &Budget) -> Result<(), Stopped> {
        let properties = self.properties;
        let mut seen = HashSet::new();
        if properties.is_simple && self.edges.len() < edges {
            seen.extend(self.edges.iter().map(|&edge| properties.key(edge)));
            // Where most pairs are needed, drawing until one is new would take too long.
            if 2 * edges as i128 > properties.most_edges(self.vertices as i128) {
                self.add_unused_pairs(edges, &seen);
            }
        }
        let spread = match self.random.below(6) {
            0..=2 => Spread::Anywhere,
            3 | 4 => Spread::Near((2 * edges / self.vertices) as u64 + 1 + self.random.below(4)),
            _ => Spread::Hubs(1 + self.random.below(3)),
        };
        let mut misses = 0;
        while self.edges.len() < edges {
            budget.pace(self.edges.len())?;
            let edge = self.edge(if misses < 4 { spread } else { Spread::Anywhere });
            if properties.is_simple && !seen.insert(properties.key(edge)) {
                misses += 1;
            } else {
                self.edges.push(edge);
                misses = 0;
            }
        }
        Ok(())
    }

    fn add_unused_pairs(&mut self, edges: usize, seen: &HashSet<[usize; 2]>) {
        let has_both_ways = self.properties.is_directed && !self.properties.is_acyclic;
        let mut unused = Vec::new();
        for from in 0..self.vertices {
            let first = if has_both_ways { 0 } else { from + 1 };
            let pairs = (first..self.vertices).filter(|&to| to != from).map(|to| [from, to]);
            unused.extend(pairs.filter(|pair| !seen.contains(pair)));
        }
        shuffle(&mut unused, self.random);
        unused.truncate(edges - self.edges.len());
        self.edges.append(&mut unused);
    }

    fn edge(&mut self, spread: Spread) -> [usize; 2] {
        let random = &mut *self.random;
        let last = self.vertices as u64 - 1;
        if last == 0 || random.chance(self.loops) {
            return [random.up_to(last) as usize; 2];
        }
        if random.chance(self.repeats)
            && let Some(edge) = random.pick(&self.edges)
        {
            return edge;
        }
        let (one, reach) = match spread {
            Spread::Anywhere => (random.up_to(last), last),
            Spread::Near(reach) => (random.up_to(last), reach),
            Spread::Hubs(hubs) => (random.below(hubs) * last / hubs, last),
        };
        let low = one.saturating_sub(reach);
        let high = last.min(one + reach);
        let other = low + random.below(high - low);
        let other = other + u64::from(other >= one);
        let is_turned = if self.properties.is_acyclic { one > other } else { random.chance(50) };
        let edge = if is_turned { [other, one] } else { [one, other] };
        edge.map(|vertex| vertex as usize)
    }
}
