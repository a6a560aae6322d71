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

/// The strongly connected components, by Tarjan's method: "Depth-first search and linear graph algorithms" (1972).
pub struct Components {
    /// By node: some node that stands for its whole component.
    roots: Vec<u32>,
    /// The nodes by component, each component after those that it leads to.
    order: Vec<u32>,
    pub has_cycle: bool,
}

impl Components {
    pub fn new<I: Iterator<Item = u32>>(
        nodes: usize,
        targets: impl Fn(u32) -> I,
        budget: &Budget,
    ) -> Result<Components, Stopped> {
        const UNMET: u32 = u32::MAX;
        const PLACED: u32 = u32::MAX - 1;
        let mut found = Components { roots: budget.filled(0, nodes)?, order: Vec::new(), has_cycle: false };
        budget.grow(&mut found.order, nodes)?;
        // The nodes that have been met and have no component yet, and the place of each among them.
        let mut open = Vec::new();
        let mut places = budget.filled(UNMET, nodes)?;
        // Each node of the walk, its untried edges, and the lowest place that it is known to reach.
        let mut path: Vec<(u32, I, u32)> = Vec::new();
        let mut starts = 0..nodes as u32;
        for round in 0.. {
            budget.pace(round)?;
            let next = match path.last_mut() {
                Some((_, untried, _)) => untried.next(),
                None if starts.is_empty() => break,
                None => starts.next(),
            };
            match (next.map(|to| (to, places[to as usize])), path.last_mut()) {
                (Some((to, UNMET)), _) => {
                    let place = open.len() as u32;
                    places[to as usize] = place;
                    budget.push(&mut open, to)?;
                    budget.push(&mut path, (to, targets(to), place))?;
                }
                (Some((_, PLACED)), _) | (_, None) => {}
                (Some((_, place)), Some((_, _, lowest))) => {
                    found.has_cycle = true;
                    *lowest = place.min(*lowest);
                }
                (None, Some(&mut (from, _, lowest))) => {
                    path.pop();
                    if lowest == places[from as usize] {
                        for member in open.drain(lowest as usize..) {
                            found.roots[member as usize] = from;
                            places[member as usize] = PLACED;
                            found.order.push(member);
                        }
                    } else if let Some((_, _, above)) = path.last_mut() {
                        *above = lowest.min(*above);
                    }
                }
            }
        }
        Ok(found)
    }

    /// Whether they are nodes of one component. `to` need be no node.
    #[inline]
    pub fn are_together(&self, from: u32, to: u32) -> bool {
        self.has_cycle && self.roots.get(to as usize) == Some(&self.roots[from as usize])
    }

    /// All nodes, each after those that it leads to outside its component.
    pub fn last_first(&self) -> &[u32] {
        &self.order
    }

    /// The nodes of each component. One comes before those that it leads to.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[u32]> {
        self.order.chunk_by(|&one, &other| self.are_together(one, other)).rev()
    }
}
