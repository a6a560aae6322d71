//! Tests the estimate along best plays that were found without it.

use bestplay_base::budget::Budget;
use bestplay_base::fault::Fault;
use bestplay_engine::methods::Found;
use bestplay_engine::space::Halt;
use bestplay_engine::stores::{Keys, Words};

use crate::word_space::{WordSpace, each_offer};

/// A node of the graph, with the score still to come from it, and the visit and the move that first led there.
#[derive(Clone, Copy)]
struct Visit {
    node: u32,
    rest: i128,
    from: Option<(usize, u32)>,
}

/// Fails if the estimate is worse than the score still to come, at some position of the plays that were `found`.
pub(super) fn test_estimate(space: &dyn WordSpace, found: &Found<i64>, budget: &Budget) -> Result<(), Halt> {
    let Some(graph) = &found.graph else { return Ok(()) };
    let width = space.start_words().len();
    let mut mover = space.mover();
    let mut positions = Words::new(width);
    positions.push(space.start_words());
    let mut visits = vec![Visit { node: graph.start, rest: found.best.into(), from: None }];
    let mut is_met = budget.filled(false, graph.len())?;
    let mut at = 0;
    while let Some(&Visit { node, rest, .. }) = visits[..].get(at) {
        budget.pace(at)?;
        let route = || {
            let steps = std::iter::successors(visits[at].from, |&(before, _)| visits[before].from);
            let mut moves: Vec<u32> = steps.map(|(_, number)| number).collect();
            moves.reverse();
            moves
        };
        let halt = |fault: Fault| Halt::after(fault, route());
        if space.properties().aim.prefers(rest, mover.estimate(positions.get(at)).map_err(halt)?.into()) {
            return Err(Halt::HighEstimate(route()));
        }
        if !graph.edges(node).is_empty() {
            let mut offers =
                (0..).zip(each_offer(mover.offers_past_goal(positions.get(at)).map_err(halt)?, width));
            for edge in graph.edges(node) {
                // Ends may share a node, though their positions differ.
                if let Some((_, (Some(next), points))) = offers.find(|&(number, _)| number == edge.number)
                    && (graph.edges(edge.to).is_empty()
                        || !std::mem::replace(&mut is_met[edge.to as usize], true))
                {
                    positions.push_numbered(next, budget)?;
                    budget.push(
                        &mut visits,
                        Visit {
                            node: edge.to,
                            rest: rest - i128::from(points),
                            from: Some((at, edge.number)),
                        },
                    )?;
                }
            }
        }
        at += 1;
    }
    Ok(())
}
