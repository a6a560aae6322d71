//! Algorithms on a graph whose nodes are numbered from 0, and whose edges `targets` gives.

use crate::budget::{Budget, Stopped};

/// The distance of a node that leads to no end.
pub const NEVER: u32 = u32::MAX;

/// The nodes, each before its targets; `None` if there is a cycle. `start` must lead to all of them.
pub fn topological_order<I: Iterator<Item = u32>>(
    nodes: usize,
    start: u32,
    targets: impl Fn(u32) -> I,
    budget: &Budget,
) -> Result<Option<Vec<u32>>, Stopped> {
    let mut arrivals = in_degrees(nodes, &targets, budget)?;
    let mut order = Vec::new();
    budget.grow(&mut order, nodes)?;
    if arrivals[start as usize] == 0 {
        order.push(start);
    }
    let mut done = 0;
    while let Some(&node) = order.get(done) {
        budget.pace(done)?;
        done += 1;
        for to in targets(node) {
            arrivals[to as usize] -= 1;
            if arrivals[to as usize] == 0 {
                order.push(to);
            }
        }
    }
    Ok((order.len() == nodes).then_some(order))
}

/// The fewest edges from each node to an end, by breadth-first search backwards.
///
/// `ends` has distinct nodes with the distances that they start from: first those of 0, then those of 1.
pub fn distances_to_ends<I: Iterator<Item = u32>>(
    nodes: usize,
    ends: impl Iterator<Item = (u32, u32)>,
    targets: impl Fn(u32) -> I,
    budget: &Budget,
) -> Result<Vec<u32>, Stopped> {
    // Where each node's sources end, and once they are filled in, where they begin.
    let mut first = in_degrees(nodes, &targets, budget)?;
    let mut total = 0;
    for end in &mut first {
        total += *end;
        *end = total;
    }
    let mut sources = budget.filled(0, total)?;
    for from in 0..nodes as u32 {
        budget.pace(from as usize)?;
        for to in targets(from) {
            first[to as usize] -= 1;
            sources[first[to as usize]] = from;
        }
    }

    let mut distances = budget.filled(NEVER, nodes)?;
    let mut queue = Vec::new();
    budget.grow(&mut queue, nodes)?;
    for (end, distance) in ends {
        distances[end as usize] = distance;
        queue.push(end);
    }
    let mut done = 0;
    while let Some(to) = queue.get(done).map(|&to| to as usize) {
        budget.pace(done)?;
        done += 1;
        for &from in &sources[first[to]..first.get(to + 1).copied().unwrap_or(total)] {
            if distances[from as usize] == NEVER {
                distances[from as usize] = distances[to] + 1;
                queue.push(from);
            }
        }
    }
    Ok(distances)
}

fn in_degrees<I: Iterator<Item = u32>>(
    nodes: usize,
    targets: impl Fn(u32) -> I,
    budget: &Budget,
) -> Result<Vec<usize>, Stopped> {
    let mut degrees = budget.filled(0, nodes)?;
    for node in 0..nodes {
        budget.pace(node)?;
        for to in targets(node as u32) {
            degrees[to as usize] += 1;
        }
    }
    Ok(degrees)
}
