//! The indexes of each row that plays may come to, as one range a row. Only those are filled.

use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};

use super::{FAULT, RowGraph};
use crate::rows::{Transition, Value};

/// By row. No move leads from an index within them to one outside.
pub(super) fn reach(graph: &RowGraph, start: i64, budget: &Budget) -> Result<Vec<Range<i64>>, Stopped> {
    let indexes = graph.axis.indexes;
    let mut reach = budget.filled(0..0, graph.len() as usize)?;
    reach[graph.len() as usize - 1] = start..start + 1;
    for row in (0..graph.len()).rev() {
        let mut own = reach[row as usize].clone();
        if own.is_empty() {
            continue;
        }
        let leads_up = graph.leads_up_within(row) == Some(true);
        for link in graph.links(row).iter().filter(|link| link.to == row) {
            let more = landings(&graph.transitions[link.transition as usize], indexes);
            if leads_up {
                own.end = own.end.max(more.end);
            } else {
                own.start = own.start.min(more.start);
            }
        }
        for link in graph.links(row).iter().filter(|link| link.to < FAULT && link.to != row) {
            let Some(transition) = graph.transitions[link.transition as usize].within(&own) else { continue };
            let more = landings(&transition, indexes);
            let known = &mut reach[link.to as usize];
            *known = match Range::is_empty(known) {
                true => more,
                false => known.start.min(more.start)..known.end.max(more.end),
            };
        }
        reach[row as usize] = own;
    }
    Ok(reach)
}

fn landings(transition: &Transition, indexes: i64) -> Range<i64> {
    let Value::Affine { base, step } = transition.next else { return 0..indexes };
    // Only an index that is blocked can lead off the row.
    let landing = |index: i64| {
        let next = i128::from(base) + i128::from(step) * i128::from(index);
        next.clamp(0, i128::from(indexes) - 1) as i64
    };
    let one = landing(transition.first);
    let other = landing(transition.last);
    one.min(other)..one.max(other) + 1
}
