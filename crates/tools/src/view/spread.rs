//! Places the vertices of a graph by stress majorization: their distances on paper follow those in the graph.

use std::collections::VecDeque;

use super::shapes::Spot;

const ROUNDS: usize = 120;

/// Neighbours come about 1 apart, and the first vertex lies on the left.
pub(super) fn spread(vertices: usize, links: &[[usize; 2]]) -> Vec<Spot> {
    let mut neighbours = vec![Vec::new(); vertices];
    for &[one, other] in links {
        neighbours[one].push(other);
        neighbours[other].push(one);
    }
    let distances: Vec<_> = (0..vertices).map(|from| distances(&neighbours, from)).collect();
    // Columns by the distance from the first vertex are a start that seldom ends in a tangle.
    let mut heights = vec![0u32; vertices + 2];
    let mut spots = Vec::new();
    for (vertex, &distance) in distances[0].iter().enumerate() {
        let place = f64::from(heights[distance as usize]);
        let side = if heights[distance as usize].is_multiple_of(2) { -0.5 } else { 0.5 };
        heights[distance as usize] += 1;
        spots.push((distance, side * (place + 0.3) + 0.01 * (vertex % 7) as f64));
    }
    for _ in 0..ROUNDS {
        for vertex in 0..vertices {
            let (x, y) = spots[vertex];
            let mut sum = (0.0, 0.0);
            let mut weights = 0.0;
            for other in (0..vertices).filter(|&other| other != vertex) {
                let wanted = distances[vertex][other];
                let (other_x, other_y) = spots[other];
                let apart = ((x - other_x).powi(2) + (y - other_y).powi(2)).sqrt().max(1e-6);
                let weight = wanted.powi(-2);
                sum.0 += weight * (other_x + wanted * (x - other_x) / apart);
                sum.1 += weight * (other_y + wanted * (y - other_y) / apart);
                weights += weight;
            }
            if weights > 0.0 {
                spots[vertex] = (sum.0 / weights, sum.1 / weights);
            }
        }
    }
    spots
}

/// A vertex that cannot be reached lies one further than the furthest.
fn distances(neighbours: &[Vec<usize>], from: usize) -> Vec<f64> {
    let mut distances = vec![None; neighbours.len()];
    distances[from] = Some(0.0);
    let mut waiting = VecDeque::from([(from, 0.0)]);
    let mut furthest = 0.0;
    while let Some((at, distance)) = waiting.pop_front() {
        furthest = distance;
        for &next in &neighbours[at] {
            if distances[next].is_none() {
                distances[next] = Some(distance + 1.0);
                waiting.push_back((next, distance + 1.0));
            }
        }
    }
    distances.into_iter().map(|distance| distance.unwrap_or(furthest + 1.0)).collect()
}

/// A tree hangs from its first vertex, with its leaves 1 apart and each other vertex over the middle of its own.
pub(super) fn hung(vertices: usize, links: &[[usize; 2]]) -> Vec<Spot> {
    let mut depths = vec![None; vertices];
    // In preorder, each with its parent.
    let mut order = Vec::new();
    let mut waiting = vec![(0, 0, 0.0)];
    while let Some((vertex, parent, depth)) = waiting.pop() {
        if depths[vertex].is_none() {
            depths[vertex] = Some(depth);
            order.push((vertex, parent));
            let neighbours = links
                .iter()
                .rev()
                .filter(|ends| ends.contains(&vertex))
                .map(|[one, other]| one + other - vertex);
            waiting.extend(neighbours.map(|child| (child, vertex, depth + 1.0)));
        }
    }
    // The first and the last leaf below each vertex, counted from the right.
    let mut leaves = vec![None; vertices];
    let mut count = 0.0;
    for &(vertex, parent) in order.iter().rev() {
        let (first, last) = *leaves[vertex].get_or_insert_with(|| {
            count += 1.0;
            (count, count)
        });
        leaves[parent] = Some((leaves[parent].map_or(first, |(first, _)| first), last));
    }
    let spot = |(leaves, depth): (Option<Spot>, Option<f64>)| {
        (leaves.map_or(0.0, |(first, last)| -first.midpoint(last)), depth.unwrap_or(0.0))
    };
    leaves.into_iter().zip(depths).map(spot).collect()
}
