//! Explores a game by listing every position and move.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::digraph::{NEVER, distances_to_ends};
use bestplay_base::exploration::{Exploration, Goals};

use super::space::{Halt, Space};
use super::state_graph::{FINISH, StateGraph};

/// Stores every move. It is the plain twin of the search by layers, which large rules files get.
pub fn explore<S: Space>(space: &S, goals: Goals, budget: &Budget) -> Result<Exploration, Halt> {
    let graph = StateGraph::new(space, goals, budget)?;
    let mut by_distance = Vec::new();
    let mut layer = 0..1;
    while !layer.is_empty() {
        budget.pace(by_distance.len())?;
        budget.push(&mut by_distance, layer.len())?;
        let last = layer.clone().flat_map(|from| graph.targets(from as u32)).max().unwrap_or(0) as usize;
        layer = layer.end..last + 1;
    }
    let left = moves_left(&graph, budget)?;
    let finishing = left.iter().enumerate().filter(|&(_, &left)| left != NEVER);
    let dead_ends = graph.len() - finishing.clone().count();
    let hardest =
        finishing.rev().max_by_key(|&(_, left)| left).map(|(at, &left)| (left as usize, graph.route_to(at)));
    Ok(Exploration { by_distance, dead_ends, hardest })
}

/// The fewest moves to finish from each position.
fn moves_left<P: Copy>(graph: &StateGraph<P>, budget: &Budget) -> Result<Vec<u32>, Stopped> {
    let over = (0..graph.len()).filter(|&at| graph.over[at]);
    let finishes = |&at: &usize| !graph.over[at] && graph.moves(at).iter().any(|next| next.to == FINISH);
    let finishing = (0..graph.len()).filter(finishes);
    let ends = over.map(|at| (at as u32, 0)).chain(finishing.map(|at| (at as u32, 1)));
    distances_to_ends(graph.len(), ends, |from| graph.targets(from), budget)
}
