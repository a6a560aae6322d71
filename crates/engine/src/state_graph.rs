//! Every reachable position and every move, as numbers.

use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::exploration::Goals;
use bestplay_base::plays::Graph;

use super::expansion::{Expanded, MoveLists, Offer};
use super::numbering::Numbering;
use super::space::{Halt, Space};
use super::stores::{Keys, hash};

/// The target of a move that ends the game.
pub(super) const FINISH: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Move<P> {
    pub(super) number: u32,
    pub(super) to: u32,
    pub(super) points: P,
}

/// Positions are numbered breadth first, from 0 for the start.
pub(super) struct StateGraph<P> {
    /// Where each position's moves begin, and then where the last one's end.
    first: Vec<usize>,
    moves: Vec<Move<P>>,
    pub(super) over: Vec<bool>,
}

impl<P: Copy> StateGraph<P> {
    /// With [`Goals::Pass`], a position that is over has its moves too.
    pub(super) fn new<S: Space<Points = P>>(space: &S, goals: Goals, budget: &Budget) -> Result<Self, Halt> {
        let mut scratch = (goals == Goals::Pass).then(|| space.scratch());
        let mut numbering = Numbering::from_start(space, budget)?;
        let mut lists = MoveLists::new(space, budget);
        let mut graph = StateGraph { first: vec![0], moves: Vec::new(), over: Vec::new() };
        while graph.len() < numbering.keys.len() {
            let done = graph.len();
            budget.note(numbering.keys.len(), None);
            budget.allow_positions(numbering.keys.len())?;
            lists.fill(numbering.keys.len() - done, |at| numbering.keys.get(done + at))?;
            for outcome in lists.outcomes() {
                let over = matches!(outcome, Expanded::Over);
                match outcome {
                    Expanded::Over => {
                        if let Some(scratch) = &mut scratch {
                            graph.pass_goal(space, scratch, &mut numbering, budget)?;
                        }
                    }
                    Expanded::Fault => return Err(Halt::Fault(graph.route_to(graph.len()))),
                    Expanded::Moves(offers) => {
                        for Offer { number, points, next } in offers {
                            let to = match next {
                                Some((key, hash)) => numbering.add(space, key, hash, budget)?.0,
                                None => FINISH,
                            };
                            budget.push(&mut graph.moves, Move { number, to, points })?;
                        }
                    }
                }
                budget.push(&mut graph.over, over)?;
                budget.push(&mut graph.first, graph.moves.len())?;
            }
        }
        budget.note(graph.len(), None);
        Ok(graph)
    }

    /// Adds the moves of the next position, which is over.
    #[cold]
    fn pass_goal<S: Space<Points = P>>(
        &mut self,
        space: &S,
        scratch: &mut S::Scratch,
        numbering: &mut Numbering<S>,
        budget: &Budget,
    ) -> Result<(), Halt> {
        let mut keys = numbering.keys.empty();
        let mut moves = Vec::new();
        let expanded = space.expand(numbering.keys.get(self.len()), scratch, |number, next, points| {
            moves.push((number, next.is_some().then(|| keys.len()), points));
            if let Some(next) = next {
                keys.push(next);
            }
        });
        expanded.map_err(|fault| Halt::after(fault, self.route_to(self.len())))?;
        for (number, next, points) in moves {
            let to = match next.map(|at| keys.get(at)) {
                Some(key) => numbering.add(space, key, hash(key), budget)?.0,
                None => FINISH,
            };
            budget.push(&mut self.moves, Move { number, to, points })?;
        }
        Ok(())
    }

    /// The game whose plays are those of `plays`. `points` has those of each edge.
    pub(super) fn of_plays(plays: &Graph, points: &[P], budget: &Budget) -> Result<StateGraph<P>, Stopped> {
        let mut graph = StateGraph { first: vec![0], moves: Vec::new(), over: Vec::new() };
        budget.grow(&mut graph.moves, points.len())?;
        let mut nodes = vec![plays.start];
        let mut numbers = budget.filled(None, plays.len())?;
        numbers[plays.start as usize] = Some(0);
        while let Some(&node) = nodes[..].get(graph.len()) {
            budget.pace(graph.len())?;
            for (edge, &points) in plays.edges(node).iter().zip(&points[plays.span(node)]) {
                let fresh = nodes.len() as u32;
                let to = *numbers[edge.to as usize].get_or_insert(fresh);
                if to == fresh {
                    budget.push(&mut nodes, edge.to)?;
                }
                graph.moves.push(Move { number: edge.number, to, points });
            }
            budget.push(&mut graph.over, plays.edges(node).is_empty())?;
            budget.push(&mut graph.first, graph.moves.len())?;
        }
        Ok(graph)
    }

    pub(super) fn len(&self) -> usize {
        self.over.len()
    }

    pub(super) fn all_moves(&self) -> &[Move<P>] {
        &self.moves
    }

    pub(super) fn span(&self, from: usize) -> Range<usize> {
        self.first[from]..self.first[from + 1]
    }

    pub(super) fn moves(&self, from: usize) -> &[Move<P>] {
        &self.moves[self.span(from)]
    }

    /// The positions that moves lead to from `from`.
    pub(super) fn targets(&self, from: u32) -> impl Iterator<Item = u32> {
        self.moves(from as usize).iter().map(|next| next.to).filter(|&to| to != FINISH)
    }

    /// The first of the ways to `target` with the fewest moves.
    pub(super) fn route_to(&self, mut target: usize) -> Vec<u32> {
        // Positions were numbered as they were first reached, so one scan finds those moves again.
        let mut reached_by = vec![0];
        for (at, next) in self.moves.iter().enumerate() {
            if next.to as usize == reached_by.len() && reached_by.len() <= target {
                reached_by.push(at);
            }
        }
        let mut route = Vec::new();
        while target != 0 {
            let at = reached_by[target];
            route.push(self.moves[at].number);
            target = self.first.partition_point(|&first| first <= at) - 1;
        }
        route.reverse();
        route
    }
}
