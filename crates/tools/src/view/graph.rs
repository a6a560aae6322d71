//! Nodes in rows by their distance from the first, with edges between them.

use bestplay_puzzle::Story;

use super::lines::shortened;
use super::shapes::{Layer, Picture, Shapes, Spot, width_of};

const ROW: f64 = 66.0;

pub(super) struct Layout<'a> {
    /// The text of each node.
    dots: &'a [String],
    /// For each edge of the story, its nodes if it is drawn.
    links: &'a [Option<(usize, usize)>],
    pub spots: Vec<Spot>,
    size: Spot,
    /// The row of each node.
    pub(super) depths: Vec<usize>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(dots: &'a [String], links: &'a [Option<(usize, usize)>]) -> Self {
        let depths = depths(dots.len(), links);
        let mut rows = vec![Vec::new(); depths.iter().max().map_or(0, |deepest| deepest + 1)];
        for (node, &depth) in depths.iter().enumerate() {
            rows[depth].push(node);
        }
        let pitch = dots.iter().map(|dot| 14.0 * width_of(dot) + 26.0).fold(56.0, f64::max);
        let long = links.iter().flatten().any(|&(from, to)| depths[to] != depths[from] + 1);
        let wide =
            pitch * rows.iter().map(Vec::len).max().unwrap_or(1) as f64 + if long { 160.0 } else { 40.0 };
        let mut spots = vec![(0.0, 0.0); dots.len()];
        for (depth, row) in rows.iter_mut().enumerate() {
            // Under the middle of the nodes that lead to it, a node's edges cross few others.
            let pull = |node: usize| {
                let from_above = |&&(from, to): &&(usize, usize)| to == node && depths[from] < depth;
                let above: Vec<_> =
                    links.iter().flatten().filter(from_above).map(|link| spots[link.0].0).collect();
                above.iter().sum::<f64>() / above.len().max(1) as f64
            };
            let mut pulls: Vec<_> = row.iter().map(|&node| (pull(node), node)).collect();
            pulls.sort_by(|one, other| one.0.total_cmp(&other.0));
            for (place, (_, node)) in pulls.into_iter().enumerate() {
                spots[node] = (
                    wide / 2.0 + pitch * (place as f64 - (row.len() - 1) as f64 / 2.0),
                    22.0 + ROW * depth as f64,
                );
            }
        }
        Layout { dots, links, spots, depths, size: (wide, 44.0 + ROW * rows.len().saturating_sub(1) as f64) }
    }

    /// Draws an edge, and returns the place for its label.
    fn curve(&self, shapes: &mut Shapes, edge: usize, class: &str) -> Option<Spot> {
        let link = self.links[edge]?;
        let (x, y) = self.spots[link.0];
        let (to_x, to_y) = self.spots[link.1];
        let twins = |edges: &[Option<(usize, usize)>]| {
            edges.iter().filter(|other| **other == Some(link)).count() as f64
        };
        // Moves between the same two nodes fan out, and one that passes rows swings wide of them.
        let passed = ((to_y - y) / ROW - 1.0).abs().min(3.0);
        let swing = 44.0 * (twins(&self.links[..edge]) - (twins(self.links) - 1.0) / 2.0)
            + passed.sqrt() * if to_x < x || to_y <= y { -58.0 } else { 58.0 };
        let top = y + 10.0;
        let bottom = to_y - 10.0;
        let first = top + (bottom - top).abs() * 0.4;
        let second = bottom - (bottom - top).abs() * 0.4;
        shapes.add(format_args!(
            r#"<path class="{class}" d="M{x:.1} {top:.1}C{:.1} {first:.1} {:.1} {second:.1} {to_x:.1} {bottom:.1}"/>"#,
            x + swing,
            to_x + swing
        ));
        Some((x.midpoint(to_x) + 0.75 * swing, top.midpoint(bottom)))
    }

    pub(super) fn picture(&self, story: &Story) -> Picture {
        let mut backdrop = Shapes::default();
        let label = |edge: usize| shortened(&story.edges[edge].label, 26);
        for edge in 0..self.links.len() {
            if let Some(spot) = self.curve(&mut backdrop, edge, "other") {
                backdrop.pill(spot, &label(edge), "tick");
            }
        }
        for (dot, &spot) in self.dots.iter().zip(&self.spots) {
            backdrop.pill(spot, dot, "end");
        }
        let ring = |node: usize| {
            let mut marker = Shapes::default();
            let (x, y) = self.spots[node];
            let wide = 14.0 * width_of(&self.dots[node]) + 21.0;
            marker.rect((x - wide / 2.0, y - 14.0), (wide, 28.0), 14.0, "ring");
            marker
        };
        let layer = |edge: usize| {
            let mut trail = Shapes::default();
            let anchor =
                self.curve(&mut trail, edge, "move").inspect(|&spot| trail.pill(spot, &label(edge), "badge"));
            Layer { trail, marker: self.links[edge].map(|link| ring(link.1)).unwrap_or_default(), anchor }
        };
        let layers = (0..self.links.len()).map(layer).collect();
        Picture { size: self.size, backdrop, start: ring(0), layers, legend: "" }
    }
}

/// The most moves to each node, or where a cycle makes that endless, the fewest.
fn depths(nodes: usize, links: &[Option<(usize, usize)>]) -> Vec<usize> {
    let settle = |is_further: fn(usize, usize) -> bool, unreached: usize| {
        let mut depths = vec![unreached; nodes];
        depths[0] = 0;
        for _ in 0..=nodes {
            let mut has_changed = false;
            for &(from, to) in links.iter().flatten() {
                if depths[from] != usize::MAX && is_further(depths[from] + 1, depths[to]) {
                    depths[to] = depths[from] + 1;
                    has_changed = true;
                }
            }
            if !has_changed {
                return Some(depths);
            }
        }
        None
    };
    let depths = settle(|new, old| new > old, 0).or_else(|| settle(|new, old| new < old, usize::MAX));
    depths.unwrap_or_default().into_iter().map(|depth| depth.min(nodes)).collect()
}
