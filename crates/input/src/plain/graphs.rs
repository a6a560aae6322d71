//! The properties of a graph, each by its definition.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::schema::Properties;

pub(super) fn is_such_a_graph(
    [from, to]: &[Vec<i64>; 2],
    vertices: RangeInclusive<i64>,
    properties: Properties,
) -> bool {
    let Properties { is_directed, is_simple, is_connected, is_acyclic } = properties;
    let edges: Vec<_> = from.iter().copied().zip(to.iter().copied()).collect();
    let is_single = |at: usize| {
        let (a, b) = edges[at];
        a != b && !edges[..at].contains(&(a, b)) && (is_directed || !edges[..at].contains(&(b, a)))
    };
    let is_on_cycle = |at: usize| {
        let (a, b) = edges[at];
        reached(b, &[&edges[..at], &edges[at + 1..]].concat(), is_directed).contains(&a)
    };
    let joined = reached(*vertices.start(), &edges, false);
    from.len() == to.len()
        && from.iter().chain(to).all(|vertex| vertices.contains(vertex))
        && (!is_simple || (0..edges.len()).all(is_single))
        && (!is_acyclic || !(0..edges.len()).any(is_on_cycle))
        && (!is_connected || vertices.into_iter().all(|vertex| joined.contains(&vertex)))
}

fn reached(start: i64, edges: &[(i64, i64)], is_directed: bool) -> BTreeSet<i64> {
    let mut reached = BTreeSet::from([start]);
    loop {
        let known = reached.len();
        for &(a, b) in edges {
            if reached.contains(&a) || !is_directed && reached.contains(&b) {
                reached.extend([a, b]);
            }
        }
        if reached.len() == known {
            return reached;
        }
    }
}
