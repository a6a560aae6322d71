//! A graph, with a route through it.

use bestplay_puzzle::Story;
use bestplay_puzzle::scene::Network;

use super::Panel;
use super::lines::{shortened, wrapped};
use super::shapes::{Layer, Picture, Shapes, Spot, heading, width_of};
use super::spread::spread;
use super::strip::move_line;

const MARGIN: f64 = 44.0;
/// With more links than this, only those of a route show their weights.
const LABELLED: usize = 40;

pub(super) fn text(network: &Network, story: &Story, panel: &Panel, width: usize) -> Vec<String> {
    let mut lines = vec![format!("start: {}", story.nodes[0].text)];
    for (index, &edge) in panel.play.iter().enumerate() {
        let hop = network.moves[edge].map(|ends| ends.map(|end| &*network.names[end]).join(" -> "));
        let text =
            format!("{}: {}", hop.as_ref().unwrap_or(&story.edges[edge].label), story.edges[edge].text);
        lines.extend(wrapped(&move_line(story, panel, index, &text), width, 5));
    }
    lines
}

struct Map<'a> {
    network: &'a Network,
    spots: Vec<Spot>,
    radius: f64,
}

pub(super) fn picture(network: &Network) -> Picture {
    let mut pairs: Vec<_> = network.links.iter().map(|link| link.ends).collect();
    pairs.extend(network.moves.iter().flatten());
    let radius = network.names.iter().map(|name| 6.0 * width_of(name) + 6.0).fold(14.0, f64::max);
    let widest =
        network.links.iter().map(|link| 12.0 * width_of(&weights(&link.weights))).fold(0.0, f64::max);
    // Many links need room between them.
    let crowding = (network.links.len() as f64 / network.names.len() as f64).clamp(1.0, 4.0).sqrt();
    let unit = (2.0 * radius + widest + 62.0) * crowding;
    let spread = spread(network.names.len(), &pairs);
    let least =
        spread.iter().fold((f64::MAX, f64::MAX), |least, spot| (least.0.min(spot.0), least.1.min(spot.1)));
    let spots: Vec<_> = spread
        .iter()
        .map(|spot| (MARGIN + unit * (spot.0 - least.0), MARGIN + unit * (spot.1 - least.1)))
        .collect();
    let size = spots
        .iter()
        .fold((0f64, 0f64), |size, spot| (size.0.max(spot.0 + MARGIN), size.1.max(spot.1 + MARGIN)));
    let map = Map { network, spots, radius };

    let mut backdrop = Shapes::default();
    let mut labels = Shapes::default();
    for link in &network.links {
        let spot = map.line(&mut backdrop, link.ends, "other", network.is_directed);
        if network.links.len() <= LABELLED && !link.weights.is_empty() {
            labels.pill(spot, &weights(&link.weights), "tick");
        }
    }
    backdrop.0 += &labels.0;
    for vertex in 0..network.names.len() {
        map.vertex(&mut backdrop, vertex, vertex == 0);
    }
    Picture {
        size,
        backdrop,
        start: map.ring(0),
        layers: network.moves.iter().map(|hop| hop.map(|hop| map.layer(hop)).unwrap_or_default()).collect(),
        legend: "The route is in colour, and the ring is where it has come to. A dashed move follows no single edge.",
    }
}

fn weights(weights: &[String]) -> String {
    shortened(&weights.join(", "), 24)
}

impl Map<'_> {
    fn layer(&self, [from, to]: [usize; 2]) -> Layer {
        let is_taken =
            |ends: [usize; 2]| ends == [from, to] || !self.network.is_directed && ends == [to, from];
        let link = self.network.links.iter().find(|link| is_taken(link.ends));
        let mut trail = Shapes::default();
        let spot = self.line(&mut trail, [from, to], if link.is_some() { "move" } else { "push" }, true);
        if let Some(link) = link.filter(|link| !link.weights.is_empty()) {
            trail.pill(spot, &weights(&link.weights), "toll");
        }
        self.vertex(&mut trail, to, true);
        Layer { trail, marker: self.ring(to), anchor: Some(spot) }
    }

    /// Returns the place for its label.
    fn line(&self, shapes: &mut Shapes, [from, to]: [usize; 2], class: &str, has_head: bool) -> Spot {
        let (x, y) = self.spots[from];
        if from == to {
            return shapes.arc(x - 9.0, x + 9.0, y - self.radius + 2.0, 22.0, class);
        }
        let (dx, dy) = heading(self.spots[from], self.spots[to]);
        // Of two opposite edges, each keeps to its right.
        let has_twin =
            self.network.is_directed && self.network.links.iter().any(|link| link.ends == [to, from]);
        let aside = if has_twin { 6.0 } else { 0.0 };
        let along = |(x, y): Spot, by: f64| (x + by * dx - aside * dy, y + by * dy + aside * dx);
        let tail = along(self.spots[from], self.radius);
        let tip = along(self.spots[to], -self.radius - 1.0);
        if has_head {
            shapes.arrow(tail, tip, class)
        } else {
            shapes.line(tail, tip, class)
        }
        // Edges tend to cross at their middles.
        let share = if !self.network.is_directed && from > to { 0.62 } else { 0.38 };
        (tail.0 + share * (tip.0 - tail.0) - aside * dy, tail.1 + share * (tip.1 - tail.1) + aside * dx)
    }

    fn vertex(&self, shapes: &mut Shapes, vertex: usize, is_visited: bool) {
        shapes.circle(self.spots[vertex], self.radius, if is_visited { "badge" } else { "cell" });
        let class = if is_visited { "small badge-text" } else { "small" };
        shapes.text(self.spots[vertex], &self.network.names[vertex], class);
    }

    fn ring(&self, vertex: usize) -> Shapes {
        let mut ring = Shapes::default();
        ring.circle(self.spots[vertex], self.radius + 4.5, "ring");
        ring
    }
}
