//! A best play with parts: as indented lines, and as boxes that each span the parts below them.

use super::lines::shortened;
use super::shapes::{Shapes, Spot, width_of};

const LEVEL: f64 = 50.0;
const GAP: f64 = 4.0;

/// A part in words. A list of them is in preorder.
pub(super) struct Node {
    pub(super) depth: usize,
    pub(super) position: String,
    /// Its value, and the move that gets it.
    pub(super) verdict: String,
}

pub(super) fn text(nodes: &[Node]) -> Vec<String> {
    let mut lines = Vec::new();
    // For each level above the present node, whether another part follows on it.
    let mut go_on = Vec::new();
    for (place, node) in nodes.iter().enumerate() {
        let next = nodes[place + 1..].iter().find(|other| other.depth <= node.depth);
        go_on.truncate(node.depth);
        go_on.push(next.is_some_and(|next| next.depth == node.depth));
        let mut line = String::new();
        for (depth, &goes_on) in go_on.iter().enumerate().skip(1) {
            line += match (depth == node.depth, goes_on) {
                (true, true) => "\u{251c} ",
                (true, false) => "\u{2514} ",
                (false, true) => "\u{2502} ",
                (false, false) => "  ",
            };
        }
        lines.push(format!("{line}{}: {}", node.position, node.verdict));
    }
    lines
}

pub(super) fn shapes(nodes: &[Node]) -> (Shapes, Spot) {
    let texts: Vec<_> =
        nodes.iter().map(|node| [&node.position, &node.verdict].map(|text| shortened(text, 60))).collect();
    let deepest = nodes.iter().map(|node| node.depth).max().unwrap_or(0);
    // From the last node back, each is as wide as its words or as all below it.
    let mut widths = vec![0.0; nodes.len()];
    let mut below = vec![0.0; nodes.len()];
    let mut sums = vec![0.0; deepest + 2];
    for (place, node) in nodes.iter().enumerate().rev() {
        below[place] = std::mem::take(&mut sums[node.depth + 1]);
        widths[place] =
            texts[place].iter().map(|text| 12.0 * width_of(text) + 12.0).fold(below[place], f64::max);
        sums[node.depth] += widths[place];
    }
    let mut shapes = Shapes::default();
    // By level: where the next box begins, and by how much it is stretched.
    let mut next = vec![(0.0, 1.0); deepest + 2];
    for (place, node) in nodes.iter().enumerate() {
        let (x, stretch) = next[node.depth];
        let (wide, y) = (widths[place] * stretch, LEVEL * node.depth as f64);
        next[node.depth].0 += wide;
        next[node.depth + 1] = (x, wide / below[place].max(1.0));
        shapes.rect(
            (x, y),
            (wide - GAP, LEVEL - GAP),
            6.0,
            if below[place] > 0.0 { "marked" } else { "field" },
        );
        shapes.text((x + (wide - GAP) / 2.0, y + 14.0), &texts[place][0], "small");
        shapes.text((x + (wide - GAP) / 2.0, y + 32.0), &texts[place][1], "small bold");
    }
    (shapes, (sums[0], LEVEL * (deepest + 1) as f64))
}
