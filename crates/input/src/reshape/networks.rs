//! Graphs that are hard for the usual programs. Each leads from the first vertex to the last.

use bestplay_base::random::Random;
use hashbrown::HashSet;

use crate::generate::shuffle;
use crate::schema::Properties;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Network {
    Chain,
    /// Each vertex leads to all of the next layer, at one cost, so the best plays multiply.
    Layers,
    CutOff,
    /// A hub of many edges is reached for less again and again. Dijkstra's method without its test for stale entries
    /// scans those each time, and so does Bellman and Ford's with a queue.
    Improvements,
    /// A search that never queues a vertex twice at once goes through each diamond of a chain twice as often as
    /// through the one before.
    Diamonds,
    /// The hub of [`Network::Improvements`], for a queue that puts a small label in front.
    Convoy,
    /// A long, narrow grid with cheap rungs, on which a queue goes back and forth however it is ordered.
    Ladder,
    Parallel,
    Star,
    Tree,
    Grid,
    DenseCore,
    /// Random edges over a random tree.
    Tangle,
}

impl Network {
    pub(super) const ALL: [Network; 13] = {
        use Network::*;
        [
            Chain,
            Layers,
            Improvements,
            Diamonds,
            Convoy,
            CutOff,
            Ladder,
            Parallel,
            Star,
            Tree,
            Grid,
            DenseCore,
            Tangle,
        ]
    };

    pub(super) fn name(self) -> &'static str {
        match self {
            Network::Chain => "a chain",
            Network::Layers => "layers, with many best plays",
            Network::CutOff => "the last vertex cut off",
            Network::Improvements => "a hub that is improved again and again",
            Network::Diamonds => "a chain of diamonds whose costs fall",
            Network::Convoy => "a hub that is improved by layer after layer",
            Network::Tangle => "random edges over a tree",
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
pub(super) enum Weight {
    AsDrawn,
    /// So much above the least that is positive.
    Light(u64),
    Heaviest,
}

pub(super) struct Builder<'a> {
    pub(super) properties: Properties,
    /// The number of the last vertex.
    pub(super) last: usize,
    pub(super) wanted: usize,
    /// How far the heaviest weight lies above the lightest.
    pub(super) spread: u64,
    pub(super) edges: Vec<([usize; 2], Weight)>,
    pub(super) random: &'a mut Random,
}

impl Builder<'_> {
    /// `None` if it does not fit the sizes.
    pub(super) fn build(&mut self, network: Network) -> Option<()> {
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
            Network::Diamonds => self.diamonds(room)?,
            Network::Convoy => self.convoy(room)?,
            Network::Tangle => self.tangle(),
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
        self.fan_out(hub, room)
    }

    /// Each diamond has a direct edge of cost `x` from its first vertex to its last, and a detour that costs next to
    /// nothing. A vertex on the detour is first reached by an edge of cost `2x`, so it waits in the queue under that
    /// key until all later diamonds are done, and then improves them all. The next diamond has a third of the `x`,
    /// which is little enough for the same to happen there on each visit.
    fn diamonds(&mut self, room: usize) -> Option<()> {
        let costs = std::iter::successors(Some(8u64), |cost| cost.checked_mul(3));
        let costs: Vec<u64> =
            costs.take_while(|&cost| cost <= self.spread / 2).take((room / 10).min(self.last / 4)).collect();
        if costs.is_empty() {
            return None;
        }
        for (number, &cost) in costs.iter().rev().enumerate() {
            let [first, near, waiting, next] = [0, 1, 2, 3].map(|offset| 3 * number + offset);
            self.edges
                .extend([([first, next], Weight::Light(cost)), ([first, waiting], Weight::Light(2 * cost))]);
            self.edges.extend(
                [[first, near], [near, waiting], [waiting, next]].map(|ends| (ends, Weight::Light(0))),
            );
        }
        self.fan_out(3 * costs.len(), room)
    }

    /// A single chain would jump the queue, and reach its end before the hub had a turn. Here two vertices abreast
    /// lead to the next two, and to a third that improves the hub. So whichever is taken first has an equal label
    /// behind it, and the next layer goes to the back, in any order of the edges.
    fn convoy(&mut self, room: usize) -> Option<()> {
        let layers =
            (room / 14).min(self.last / 6).min(usize::try_from(self.spread / 8).unwrap_or(usize::MAX));
        let hub = 3 * layers + 1;
        if layers == 0 {
            return None;
        }
        for layer in 0..layers {
            let first = 3 * layer + 1;
            let abreast = if layer == 0 { 0..1 } else { first - 3..first - 1 };
            for from in abreast {
                self.edges.extend((first..first + 3).map(|to| ([from, to], Weight::Light(0))));
            }
            let later = (layers - layer) as u64;
            self.edges.push(([first + 2, hub], Weight::Light(later * (self.spread / 2 / layers as u64))));
        }
        self.fan_out(hub, room)
    }

    fn tangle(&mut self) {
        let Properties { is_connected, is_acyclic, is_simple, .. } = self.properties;
        let degree = if is_connected { 1 } else { 1 + self.random.below(4) as usize };
        let end = self.last.min(self.wanted.div_ceil(degree));
        let mut seen = HashSet::new();
        for number in 1..=self.wanted {
            let to = if number <= end { number } else { 1 + self.random.below(end as u64) as usize };
            let mut ends = [self.random.below(to as u64) as usize, self.ending(to, end)];
            if number > end && !is_acyclic && self.random.chance(50) {
                ends.reverse();
            }
            if !is_simple || seen.insert(self.properties.key(ends)) {
                self.edges.push((ends, Weight::AsDrawn));
            }
        }
    }

    /// Spends the rest of `room` on edges from `hub` to the later vertices, so that each visit there takes long.
    fn fan_out(&mut self, hub: usize, room: usize) -> Option<()> {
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
