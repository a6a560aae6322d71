//! Walks a graph of plays through a space, to learn what its moves score there.

use std::ops::RangeInclusive;

use bestplay_base::budget::Budget;
use bestplay_base::plays::Graph;
use bestplay_engine::expansion::{Expanded, MoveLists};
use bestplay_engine::space::{Halt, Space};
use bestplay_engine::stores::Keys;

const DEFECT: Halt = Halt::Defect("a best play has other moves under a later score");

/// By edge, in the order of [`Graph::span`]: what the space calls its move, and gives for it.
pub struct Retraced {
    pub numbers: Vec<u32>,
    pub points: Vec<i64>,
}

/// The moves of `space` whose points are `counted` must be those of the space that gave the graph. If they
/// are seen not to be, this fails with [`Halt::Defect`].
pub fn retrace<S: Space<Points = i64>>(
    space: &S,
    graph: &Graph,
    counted: &RangeInclusive<i64>,
    budget: &Budget,
) -> Result<Retraced, Halt> {
    let mut numbers = budget.filled(0, graph.edge_count())?;
    let mut points = budget.filled(0, graph.edge_count())?;
    let mut is_met = budget.filled(false, graph.len())?;
    is_met[graph.start as usize] = true;
    // The nodes that have been met and are no ends, and their positions. Those before `done` are dealt with.
    let mut nodes = Vec::from_iter(Some(graph.start).filter(|&start| !graph.edges(start).is_empty()));
    let mut keys = space.start();
    let mut done = 0;
    let mut lists = MoveLists::new(space, budget);
    while done < nodes.len() {
        lists.fill(nodes.len() - done, |at| keys.get(done + at))?;
        for outcome in lists.outcomes() {
            let Expanded::Moves(offers) = outcome else { return Err(DEFECT) };
            let mut offers = (0..).zip(offers.filter(|offer| counted.contains(&offer.points)));
            let node = nodes[done];
            done += 1;
            for (at, edge) in graph.span(node).zip(graph.edges(node)) {
                let (_, offer) = offers.find(|(place, _)| *place == edge.number).ok_or(DEFECT)?;
                numbers[at] = offer.number;
                points[at] = offer.points;
                if !std::mem::replace(&mut is_met[edge.to as usize], true) && !graph.edges(edge.to).is_empty()
                {
                    let (key, _) = offer.next.ok_or(DEFECT)?;
                    keys.push_numbered(key, budget)?;
                    budget.push(&mut nodes, edge.to)?;
                }
            }
        }
        if 2 * done > nodes.len() {
            nodes.drain(..done);
            keys.drop_first(done);
            done = 0;
        }
    }
    Ok(Retraced { numbers, points })
}
