//! The checker's rule for ties, applied to the best plays that the general engine found.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::plays::Graph;
use bestplay_base::plays::route::Route;
use bestplay_engine::game::Game;

use super::rules::Board;

/// The play whose last throw is made from the furthest square, then the higher throw, and so on back to
/// `start`. `game` is the `board`'s game, which `graph` was found for.
pub(super) fn preferred_route(
    board: &Board,
    game: &impl Game<State = usize, Move = u32>,
    start: usize,
    graph: &Graph,
    budget: &Budget,
) -> Result<Route, Stopped> {
    // For each square, the preferred throw of a best play that comes to rest there, after its square.
    let mut arrivals: Vec<Option<(usize, u32)>> = budget.filled(None, board.0.len())?;
    let mut is_met = budget.filled(false, graph.len())?;
    let mut waiting = vec![(graph.start, start)];
    while let Some((node, from)) = waiting.pop() {
        budget.check()?;
        let mut throws = Vec::new();
        game.moves(&from, |pips, to, _| throws.push((pips, to)));
        for (pips, to) in throws {
            let Some(edge) = graph.edges(node).iter().find(|edge| edge.number == pips) else { continue };
            arrivals[to] = arrivals[to].max(Some((from, pips)));
            if !std::mem::replace(&mut is_met[edge.to as usize], true) {
                budget.push(&mut waiting, (edge.to, to))?;
            }
        }
    }
    let mut throws = Vec::new();
    let mut square = board.last();
    // Every throw costs steps, so no best play comes back to the start.
    while let Some((from, pips)) = arrivals[square] {
        budget.push(&mut throws, pips)?;
        square = from;
    }
    throws.reverse();
    Ok(throws.into())
}
