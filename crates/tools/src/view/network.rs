//! A graph, with a route through it.

use bestplay_puzzle::Story;
use bestplay_puzzle::scene::{Hop, Network};

use super::lines::{shortened, wrapped};
use super::panel::Panel;
use super::shapes::{Layer, Picture, Shapes, Spot, heading, width_of};
use super::spread::spread;
use super::strip::move_line;

const MARGIN: f64 = 44.0;
/// With more links than this, only those of a route show their weights.
const LABELLED: usize = 40;
/// How far along its edge a label may lie, the best first. Edges tend to cross at their middles.
const SHARES: [f64; 7] = [0.42, 0.58, 0.3, 0.7, 0.5, 0.2, 0.8];

pub(super) fn text(network: &Network, story: &Story, panel: &Panel, width: usize) -> Vec<String> {
    let mut lines = vec![format!("start: {}", story.nodes[0].text)];
    for (index, &edge) in panel.play.iter().enumerate() {
        let hop =
            network.moves[edge].as_ref().map(|hop| hop.ends.map(|end| &*network.names[end]).join(" -> "));
        let text =
            format!("{}: {}", hop.as_ref().unwrap_or(&story.edges[edge].label), story.edges[edge].text);
        lines.extend(wrapped(&move_line(story, panel, index, &text), width, 5));
    }
    lines
}

/// Where the vertices and the labels of a network lie.
pub(super) struct Map<'a> {
    network: &'a Network,
    spots: Vec<Spot>,
    radius: f64,
    /// By link.
    pub(super) labels: Vec<Spot>,
    pub(super) size: Spot,
}

pub(super) fn picture(network: &Network) -> Picture {
    let mut pairs: Vec<_> = network.links.iter().map(|link| link.ends).collect();
    pairs.extend(network.moves.iter().flatten().map(|hop| hop.ends));
    let map = Map::new(network, &spread(network.names.len(), &pairs), 1.0);

    let mut backdrop = Shapes::default();
    let mut labels = Shapes::default();
    for (link, &spot) in network.links.iter().zip(&map.labels) {
        map.line(&mut backdrop, link.ends, "other", network.is_directed);
        if network.links.len() <= LABELLED && !link.weights.is_empty() {
            labels.pill(spot, &weights(&link.weights), "tick");
        }
    }
    backdrop.0 += &labels.0;
    for vertex in 0..network.names.len() {
        map.vertex(&mut backdrop, vertex, vertex == 0);
    }
    Picture {
        size: map.size,
        backdrop,
        start: map.ring(0),
        layers: network
            .moves
            .iter()
            .map(|hop| hop.as_ref().map(|hop| map.layer(hop)).unwrap_or_default())
            .collect(),
        legend: "The route is in colour, and the ring is where it has come to. A dashed move follows no single edge.",
    }
}

fn weights(weights: &[String]) -> String {
    shortened(&weights.join(", "), 24)
}

impl<'a> Map<'a> {
    /// In `layout`, neighbours lie about 1 apart. That becomes as long as an edge needs, times `stretch`.
    pub(super) fn new(network: &'a Network, layout: &[Spot], stretch: f64) -> Self {
        let radius = network.names.iter().map(|name| 6.0 * width_of(name) + 6.0).fold(14.0, f64::max);
        let widths: Vec<f64> =
            network.links.iter().map(|link| 14.0 * width_of(&weights(&link.weights))).collect();
        // Many links need room between them.
        let crowding = (network.links.len() as f64 / network.names.len() as f64).clamp(1.0, 4.0).sqrt();
        let unit = (2.0 * radius + widths.iter().copied().fold(0.0, f64::max) + 62.0) * crowding * stretch;
        let least = layout
            .iter()
            .fold((f64::MAX, f64::MAX), |least, spot| (least.0.min(spot.0), least.1.min(spot.1)));
        let placed = |spot: &Spot| (MARGIN + unit * (spot.0 - least.0), MARGIN + unit * (spot.1 - least.1));
        let spots: Vec<Spot> = layout.iter().map(placed).collect();
        let size = spots
            .iter()
            .fold((0f64, 0f64), |size, spot| (size.0.max(spot.0 + MARGIN), size.1.max(spot.1 + MARGIN)));
        let mut taken: Vec<(Spot, f64)> = spots.iter().map(|&spot| (spot, 2.0 * radius)).collect();
        let mut map = Map { network, spots, radius, labels: Vec::new(), size };
        for (link, wide) in network.links.iter().zip(widths) {
            let overlaps = |(x, y): &Spot| {
                let overlaps = |((other_x, other_y), other): &&(Spot, f64)| {
                    (x - other_x).abs() < (wide + other) / 2.0 + 10.0 && (y - other_y).abs() < 23.0
                };
                taken.iter().filter(overlaps).count()
            };
            let spot = SHARES
                .into_iter()
                .map(|share| map.along(link.ends, share))
                .min_by_key(overlaps)
                .unwrap_or_default();
            taken.push((spot, wide));
            map.labels.push(spot);
        }
        map
    }

    fn layer(&self, Hop { ends, weight }: &Hop) -> Layer {
        let [from, to] = *ends;
        let is_taken =
            |ends: [usize; 2]| ends == [from, to] || !self.network.is_directed && ends == [to, from];
        let link = self.network.links.iter().position(|link| is_taken(link.ends));
        let mut trail = Shapes::default();
        self.line(&mut trail, [from, to], if link.is_some() { "move" } else { "push" }, true);
        let spot = link.map_or_else(|| self.along([from, to], SHARES[0]), |link| self.labels[link]);
        if let Some(link) = link.map(|link| &self.network.links[link]).filter(|link| !link.weights.is_empty())
        {
            let all = weights(&link.weights);
            // A page shows only this one before the move is made, so that its line does not strike the weights out.
            trail.pill(spot, &all, "tick");
            // It hides the weights of the edges that were not taken.
            trail.pill_as_wide_as(&all, spot, weight.as_ref().unwrap_or(&all), "toll");
        }
        self.vertex(&mut trail, to, true);
        Layer { trail, marker: self.ring(to), anchor: Some(spot) }
    }

    /// Where the line between two vertices begins and ends.
    fn ends(&self, [from, to]: [usize; 2]) -> [Spot; 2] {
        let (dx, dy) = heading(self.spots[from], self.spots[to]);
        // Of two opposite edges, each keeps so far to its right that their labels do not meet.
        let has_twin =
            self.network.is_directed && self.network.links.iter().any(|link| link.ends == [to, from]);
        let aside: f64 = if has_twin { 10.5 } else { 0.0 };
        let rim = (self.radius.powi(2) - aside.powi(2)).sqrt();
        let along = |(x, y): Spot, by: f64| (x + by * dx - aside * dy, y + by * dy + aside * dx);
        [along(self.spots[from], rim), along(self.spots[to], -rim - 1.0)]
    }

    fn along(&self, [from, to]: [usize; 2], share: f64) -> Spot {
        if from == to {
            return (self.spots[from].0, self.spots[from].1 - self.radius - 20.0);
        }
        let [tail, tip] = self.ends([from, to]);
        (tail.0 + share * (tip.0 - tail.0), tail.1 + share * (tip.1 - tail.1))
    }

    pub(super) fn line(&self, shapes: &mut Shapes, [from, to]: [usize; 2], class: &str, has_head: bool) {
        let (x, y) = self.spots[from];
        let [tail, tip] = self.ends([from, to]);
        if from == to {
            shapes.arc(x - 9.0, x + 9.0, y - self.radius + 2.0, 22.0, class);
        } else if has_head {
            shapes.arrow(tail, tip, class);
        } else {
            shapes.line(tail, tip, class);
        }
    }

    pub(super) fn vertex(&self, shapes: &mut Shapes, vertex: usize, is_visited: bool) {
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
