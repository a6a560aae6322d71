//! Random graphs, as games.

use std::marker::PhantomData;

use crate::game::{Game, Points, Reversible};

/// A way to spell a node, which decides the store that the engine uses.
pub(super) trait Node: Clone + Eq + std::hash::Hash + Send + Sync {
    fn new(index: usize) -> Self;
    fn index(&self) -> usize;
}

impl Node for u32 {
    fn new(index: usize) -> u32 {
        index as u32
    }
    fn index(&self) -> usize {
        *self as usize
    }
}

impl Node for String {
    fn new(index: usize) -> String {
        index.to_string()
    }
    fn index(&self) -> usize {
        self.parse().unwrap()
    }
}

impl Node for [u64; 2] {
    /// Neither word alone tells all nodes apart.
    fn new(index: usize) -> Self {
        [index as u64 % 3, index as u64 / 3]
    }
    fn index(&self) -> usize {
        (self[0] + 3 * self[1]) as usize
    }
}

/// Every hash collides, so only full comparison tells two apart.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Colliding([u32; 3]);

impl std::hash::Hash for Colliding {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl Node for Colliding {
    fn new(index: usize) -> Self {
        Colliding([7, index as u32, 7])
    }
    fn index(&self) -> usize {
        self.0[1] as usize
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Map {
    pub(super) edges: Vec<Vec<(usize, i64)>>,
    pub(super) over: Vec<bool>,
    pub(super) estimates: Option<Vec<i64>>,
    pub(super) index_limit: usize,
    pub(super) least_points: i64,
}

pub(super) struct Walk<'a, N, P>(&'a Map, PhantomData<(N, P)>);

impl<N: Node, P: Points + TryFrom<i64>> Game for Walk<'_, N, P> {
    type State = N;
    type Move = u32;
    type Points = P;

    fn start(&self) -> N {
        N::new(0)
    }
    fn moves(&self, node: &N, mut offer: impl FnMut(u32, N, P)) {
        assert!(!self.is_over(node));
        for (number, &(to, points)) in self.0.edges[node.index()].iter().enumerate() {
            offer(number as u32, N::new(to), P::try_from(points).ok().unwrap());
        }
    }
    fn is_over(&self, node: &N) -> bool {
        self.0.over[node.index()]
    }
    fn estimate(&self, node: &N) -> Option<P> {
        P::try_from(self.0.estimates.as_ref()?[node.index()]).ok()
    }
    fn index(&self, node: &N) -> Option<usize> {
        Some(node.index())
    }
    fn index_limit(&self) -> usize {
        self.0.index_limit
    }
}

impl<N: Node, P: Points + TryFrom<i64>> Reversible for Walk<'_, N, P> {
    fn ends(&self, mut offer: impl FnMut(N)) {
        (0..self.0.over.len()).filter(|&node| self.0.over[node]).for_each(|node| offer(N::new(node)));
    }
    fn moves_into(&self, node: &N, mut offer: impl FnMut(N, P)) {
        for (from, edges) in self.0.edges.iter().enumerate() {
            for &(_, points) in edges.iter().filter(|edge| edge.0 == node.index()) {
                offer(N::new(from), P::try_from(points).ok().unwrap());
            }
        }
    }
    fn least_points(&self) -> P {
        P::try_from(self.0.least_points).ok().unwrap()
    }
}

pub(super) fn walk<N, P>(map: &Map) -> Walk<'_, N, P> {
    Walk(map, PhantomData)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum MapKind {
    Any,
    Forward,
    /// Each move leads to the next group of eight nodes.
    Graded,
}

pub(super) fn random_map(random: &mut fastrand::Rng, shape: MapKind, points: &[i64]) -> Map {
    let most = if random.usize(..6) == 0 { 300 } else { 24 };
    let nodes = random.usize(1..most);
    let degree = random.usize(2..7);
    let ends = random.usize(..4);
    let mut map = Map { over: vec![false; nodes], ..Map::default() };
    for from in 0..nodes {
        let targets = match shape {
            MapKind::Any => 0..nodes,
            MapKind::Forward => from + 1..nodes.min(from + 12),
            MapKind::Graded => from / 8 * 8 + 8..nodes.min(from / 8 * 8 + 16),
        };
        let count = if targets.is_empty() { 0 } else { random.usize(..=degree) };
        map.edges.push(
            (0..count)
                .map(|_| (random.usize(targets.clone()), points[random.usize(..points.len())]))
                .collect(),
        );
    }
    (0..ends).for_each(|_| map.over[random.usize(nodes / 2..nodes)] = true);
    map.index_limit = [0, nodes, 40_000][random.usize(..3)];
    map
}

pub(super) const COSTS: [&[i64]; 6] =
    [&[1], &[3], &[1, 1, 1, 1, 1, 1, 1, 0], &[0, 1], &[1, 2, 3], &[0, 5, 1000, 1 << 20]];
pub(super) const SHAPES: [MapKind; 3] = [MapKind::Any, MapKind::Forward, MapKind::Graded];

/// Gives some positions more moves than a buffer holds. Their last moves lead where no earlier one does.
pub(super) fn widen(map: &mut Map, random: &mut fastrand::Rng) {
    for edges in &mut map.edges {
        if !edges.is_empty() && random.usize(..3) == 0 {
            edges.splice(0..0, vec![edges[0]; random.usize(..40)]);
        }
    }
}
