//! The near part of every best play: from `n` to the top of the ladder.
//!
//! A best play walks straight from `n` to its first doubling, and only that walk can be long. So the
//! points that matter are `n` and the four around each `k >> level` that is not far from `n`: a few
//! dozen in all, with the walks between neighbours as single edges.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::plays::route::Route;
use bestplay_base::plays::{Builder, Graph};
use bestplay_base::tally::Counting;
use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::ladder::Ladder;
use super::rules::{BACK, DOUBLE, FORWARD};

/// A move, made `seconds` times, to the point with the index `to`.
pub(super) struct Edge {
    pub(super) number: u32,
    pub(super) seconds: UBig,
    pub(super) to: usize,
}

/// All best plays from `n` to `k`.
pub(super) struct Approach {
    pub(super) ladder: Ladder,
    /// The index of `n` among the points.
    pub(super) start: usize,
    /// For each point, the best edges in the order of moves.
    pub(super) edges: Vec<Vec<Edge>>,
    /// For each point, the side of the ladder's top that it is, if going on from there is best.
    pub(super) exits: Vec<Option<usize>>,
    /// For each point, the fewest seconds to `k`.
    seconds: Vec<Option<UBig>>,
}

impl Approach {
    pub(super) fn new(n: &UBig, k: &UBig, budget: &Budget) -> Result<Approach, Stopped> {
        // Above this no walk from `n` is best, and the levels' points are all different.
        let near = (n << 2usize).max(UBig::from(64u8));
        let lowest = k.bit_len().saturating_sub(near.bit_len());
        let height = lowest + usize::from(k >> lowest > near);
        let ladder = Ladder::new(k, height, budget)?;
        let top = k >> height;

        let points = points(n, &top);
        let find = |point: &UBig| points.binary_search(point).ok();
        let mut edges: Vec<_> = (0..points.len()).map(|from| edges_from(&points, from)).collect();
        let mut exits = vec![None; points.len()];
        let mut seconds = vec![None; points.len()];
        for side in 0..2 {
            if let Some((at, rest)) = find(&(&top + side)).zip(ladder.seconds[side]) {
                exits[at] = Some(side);
                seconds[at] = Some(UBig::from(rest));
            }
        }

        let via = |edge: &Edge, seconds: &[Option<UBig>]| Some(seconds[edge.to].as_ref()? + &edge.seconds);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            budget.check()?;
            for from in (0..points.len()).rev().chain(0..points.len()) {
                let best = edges[from].iter().filter_map(|edge| via(edge, &seconds)).min();
                if best.is_some() && (seconds[from].is_none() || best < seconds[from]) {
                    seconds[from] = best;
                    exits[from] = None;
                    changed = true;
                }
            }
        }
        for (from, edges) in edges.iter_mut().enumerate() {
            edges.retain(|edge| via(edge, &seconds) == seconds[from]);
        }
        let start = points.partition_point(|point| point < n);
        Ok(Approach { ladder, start, edges, exits, seconds })
    }

    pub(super) fn best(&self) -> UBig {
        self.seconds[self.start].clone().unwrap_or_default()
    }

    pub(super) fn count(&self, counting: &Counting, budget: &Budget) -> Result<UBig, Stopped> {
        let from_top = self.ladder.ways(counting, budget)?;
        let mut nearest_first: Vec<_> = (0..self.edges.len()).collect();
        nearest_first.sort_by_key(|&point| &self.seconds[point]);
        let mut ways = vec![UBig::ZERO; self.edges.len()];
        for point in nearest_first {
            let onward = self.edges[point].iter().map(|edge| &ways[edge.to]);
            ways[point] = counting.reduce(onward.chain(self.exits[point].map(|side| &from_top[side])).sum());
        }
        Ok(ways.swap_remove(self.start))
    }

    /// The first best play in the order of moves.
    pub(super) fn first_route(&self) -> Route {
        let mut route = Route::default();
        let mut at = self.start;
        while let Some(edge) = self.edges[at].first() {
            route.push(edge.number, edge.repeats());
            at = edge.to;
        }
        let mut side = self.exits[at].unwrap_or(0);
        for level in (1..=self.ladder.height()).rev() {
            route.push(DOUBLE, None);
            if let Some((step, below)) = self.ladder.onward(level, side).next() {
                route.moves.extend(step);
                side = below;
            }
        }
        route
    }

    pub(super) fn graph(&self, budget: &Budget) -> Result<Graph, Stopped> {
        let mut builder = Builder::default();
        let start = builder.node(budget)?;
        let mut nodes = vec![None; self.edges.len()];
        let mut waiting = vec![(self.start, start)];
        let mut sides = [None; 2];
        while let Some((point, node)) = waiting.pop() {
            if let Some(side) = self.exits[point] {
                sides[side] = Some(node);
            }
            for edge in &self.edges[point] {
                let to = nodes[edge.to].map_or_else(|| builder.node(budget), Ok)?;
                if nodes[edge.to].replace(to).is_none() {
                    waiting.push((edge.to, to));
                }
                builder.link(node, edge.number, to, budget)?;
                if let Some(repeats) = edge.repeats() {
                    builder.repeat(node, edge.number, repeats.clone());
                }
            }
        }
        self.ladder.descend(sides, &mut builder, budget)?;
        builder.finish(start, budget)
    }
}

impl Edge {
    pub(super) fn repeats(&self) -> Option<&UBig> {
        Some(&self.seconds).filter(|seconds| !seconds.is_one())
    }
}

/// The points that a best play can turn at, in order.
fn points(n: &UBig, top: &UBig) -> Vec<UBig> {
    let mut points = vec![n.clone()];
    let mut level = top.clone();
    loop {
        points.extend([&level + 2u8, &level + 1u8, level.clone()]);
        if level.is_zero() {
            break;
        }
        points.push(&level - 1u8);
        // A doubling that lands below `n` is slower than walking there.
        if &level + 2u8 < *n {
            break;
        }
        level >>= 1;
    }
    points.sort();
    points.dedup();
    points
}

fn edges_from(points: &[UBig], from: usize) -> Vec<Edge> {
    let point = &points[from];
    let back = from.checked_sub(1).map(|to| Edge { number: BACK, seconds: point - &points[to], to });
    let forward =
        points.get(from + 1).map(|next| Edge { number: FORWARD, seconds: next - point, to: from + 1 });
    let double =
        points.binary_search(&(point << 1usize)).map(|to| Edge { number: DOUBLE, seconds: UBig::ONE, to });
    [back, forward, double.ok()].into_iter().flatten().collect()
}
