//! Bellman and Ford's method, one strongly connected component at a time. Moves may improve the score, and
//! lie on cycles.
//!
//! Only the components from which a play can end are scored, so a gaining cycle elsewhere does no harm. One
//! in which no move gains takes Dijkstra's method. So a game with no cycle takes linear time, and at worst a
//! component takes its positions times its moves.
//!
//! The method `topological` is the case with no cycle, where each component is one position. See Cormen, Leiserson,
//! Rivest and Stein, *Introduction to Algorithms*, "Single-source shortest paths".

mod tree;

use bestplay_base::aim::Aim;
use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::digraph::Components;
use bestplay_base::plays::{Builder, End, Graph};
use tree::Tree;

use super::{Found, Keep};
use crate::game::Points;
use crate::space::Halt;
use crate::state_graph::{FINISH, Move, StateGraph};
use crate::stores::RadixHeap;

/// A score, negated if the greatest is best. Only the best has to fit the game's points.
type Cost = i128;
const UNREACHED: Cost = Cost::MAX;

struct Search<'a, P> {
    states: &'a StateGraph<P>,
    components: &'a Components,
    aim: Aim,
    budget: &'a Budget<'a>,
    /// By position: the least known cost of a way there.
    costs: Vec<Cost>,
    /// By position: its moves have been followed since its cost last fell.
    is_expanded: Vec<bool>,
    rounds: usize,
}

/// Every position and move of a game.
pub(crate) struct Listed<P> {
    pub(crate) states: StateGraph<P>,
    components: Components,
}

impl<P: Points> Listed<P> {
    pub(crate) fn new(states: StateGraph<P>, budget: &Budget) -> Result<Self, Stopped> {
        let targets = |from: u32| {
            states.all_moves()[states.span(from as usize)]
                .iter()
                .map(|made| made.to)
                .filter(|&to| to != FINISH)
        };
        Ok(Listed { components: Components::new(states.len(), targets, budget)?, states })
    }

    pub(crate) fn has_cycle(&self) -> bool {
        self.components.has_cycle
    }

    /// Fails with [`Halt::Cycle`] if some play can go round a cycle that improves the score.
    pub(crate) fn solve(&self, aim: Aim, keep: Keep, budget: &Budget) -> Result<Option<Found<P>>, Halt> {
        let Listed { states, components } = self;
        // Without a cycle, it does no harm to score positions from which no play ends, so none is marked.
        let can_end = match components.has_cycle {
            true => can_end(states, components, budget)?,
            false => Vec::new(),
        };
        let costs = budget.filled(UNREACHED, states.len())?;
        let is_expanded = budget.filled(false, states.len())?;
        let mut search = Search { states, components, aim, budget, costs, is_expanded, rounds: 0 };
        let mut tree = None;
        let mut least = UNREACHED;
        search.costs[0] = 0;
        for members in components.iter().filter(|members| can_end.get(members[0] as usize) != Some(&false)) {
            if components.has_cycle && search.has_gain(members) {
                let tree = match &mut tree {
                    Some(tree) => tree,
                    None => tree.insert(Tree::new(states.len(), budget)?),
                };
                search.relax(members, tree)?;
            } else if members.len() > 1 {
                search.settle(members)?;
            }
            for &from in members {
                least = least.min(search.leave(from, &can_end)?);
            }
        }
        if least == UNREACHED {
            return Ok(None);
        }
        let best = search.signed(least).and_then(P::narrowed).ok_or(Halt::Overflow)?;
        let graph = (keep != Keep::Score).then(|| search.graph(least)).transpose()?;
        Ok(Some(Found { best, graph, count: None }))
    }
}

/// By position: whether some play ends the game from there.
fn can_end<P: Copy>(
    states: &StateGraph<P>,
    components: &Components,
    budget: &Budget,
) -> Result<Vec<bool>, Stopped> {
    let mut can_end = budget.filled(false, states.len())?;
    for (round, members) in components.iter().rev().enumerate() {
        budget.pace(round)?;
        let leads_on = |next: &Move<P>| next.to == FINISH || can_end[next.to as usize];
        let is_exit = |&at: &u32| states.over[at as usize] || states.moves(at as usize).iter().any(leads_on);
        if members.iter().any(is_exit) {
            for &at in members {
                can_end[at as usize] = true;
            }
        }
    }
    Ok(can_end)
}

impl<'a, P: Points> Search<'a, P> {
    /// A score as a cost, or a cost as a score.
    #[inline]
    fn signed(&self, value: i128) -> Option<i128> {
        if self.aim == Aim::Least { Some(value) } else { value.checked_neg() }
    }

    #[inline]
    fn cost_after(&self, from: u32, next: &Move<P>) -> Result<Cost, Halt> {
        let cost = next.points.widened().and_then(|points| self.signed(points));
        let sum = cost.and_then(|cost| cost.checked_add(self.costs[from as usize]));
        sum.filter(|&sum| sum != UNREACHED).ok_or(Halt::Overflow)
    }

    /// The moves from `from` that stay in its component.
    #[inline]
    fn inner_moves(&self, from: u32) -> impl Iterator<Item = &'a Move<P>> + use<'a, P> {
        let components = self.components;
        self.states.moves(from as usize).iter().filter(move |next| components.are_together(from, next.to))
    }

    fn has_gain(&self, members: &[u32]) -> bool {
        let mut moves = members.iter().flat_map(|&from| self.inner_moves(from));
        moves.any(|next| self.aim.prefers(next.points, P::NOTHING))
    }

    #[inline]
    fn pace(&mut self) -> Result<(), Stopped> {
        self.rounds += 1;
        self.budget.pace(self.rounds)
    }

    /// Scores a component by Bellman and Ford's method, in passes over the positions whose cost fell.
    fn relax(&mut self, members: &[u32], tree: &mut Tree) -> Result<(), Halt> {
        let mut pass = Vec::new();
        let mut next_pass = Vec::new();
        for &at in members {
            if self.costs[at as usize] == UNREACHED {
                // It joins a pass when it is reached.
                self.is_expanded[at as usize] = true;
            } else {
                tree.add_entry(at);
                self.budget.push(&mut pass, at)?;
            }
        }
        while !pass.is_empty() {
            for from in pass.drain(..) {
                self.pace()?;
                self.is_expanded[from as usize] = true;
                if tree.contains(from) {
                    self.relax_from(from, tree, &mut next_pass)?;
                }
            }
            std::mem::swap(&mut pass, &mut next_pass);
        }
        Ok(())
    }

    #[inline]
    fn relax_from(&mut self, from: u32, tree: &mut Tree, waiting: &mut Vec<u32>) -> Result<(), Halt> {
        for next in self.inner_moves(from) {
            let to = next.to as usize;
            let cost = self.cost_after(from, next)?;
            if cost >= self.costs[to] {
                continue;
            }
            tree.remove(next.to);
            if !tree.contains(from) {
                let mut around = tree.way(next.to, from);
                around.push((from, next.number));
                return Err(self.cycle(around));
            }
            tree.attach(from, next.number, next.to);
            self.costs[to] = cost;
            if std::mem::take(&mut self.is_expanded[to]) {
                self.budget.push(waiting, next.to)?;
            }
        }
        Ok(())
    }

    /// `around` has each move of a cycle after its position. It is shown from the one nearest to the start.
    fn cycle(&self, mut around: Vec<(u32, u32)>) -> Halt {
        let nearest = (0..around.len()).min_by_key(|&index| around[index].0).unwrap_or(0);
        around.rotate_left(nearest);
        let lead_in = self.states.route_to(around[0].0 as usize);
        Halt::Cycle { lead_in, cycle: around.into_iter().map(|(_, number)| number).collect() }
    }

    /// Scores a component in which no move gains, by Dijkstra's method.
    fn settle(&mut self, members: &[u32]) -> Result<(), Halt> {
        let least = members.iter().map(|&at| self.costs[at as usize]).min().unwrap_or(0);
        let mut queue = RadixHeap::<u128>::new();
        for &at in members.iter().filter(|&&at| self.costs[at as usize] != UNREACHED) {
            queue.push(self.costs[at as usize].abs_diff(least), at, self.budget)?;
        }
        let mut first = Vec::new();
        loop {
            queue.pop_first(0, &mut first, self.budget)?;
            if first.is_empty() {
                return Ok(());
            }
            for &(_, from) in &first {
                self.pace()?;
                if std::mem::replace(&mut self.is_expanded[from as usize], true) {
                    continue;
                }
                for next in self.inner_moves(from) {
                    let cost = self.cost_after(from, next)?;
                    if cost < self.costs[next.to as usize] {
                        self.costs[next.to as usize] = cost;
                        queue.push(cost.abs_diff(least), next.to, self.budget)?;
                    }
                }
            }
        }
    }

    /// Follows the moves from `from` to later components. Returns the least cost of ending the game there.
    #[inline]
    fn leave(&mut self, from: u32, can_end: &[bool]) -> Result<Cost, Halt> {
        self.pace()?;
        let mut least = if self.states.over[from as usize] { self.costs[from as usize] } else { UNREACHED };
        for next in self.states.moves(from as usize) {
            let cost = self.cost_after(from, next)?;
            match next.to {
                FINISH => least = least.min(cost),
                to if can_end.get(to as usize) != Some(&false) => {
                    self.costs[to as usize] = self.costs[to as usize].min(cost)
                }
                _ => {}
            }
        }
        Ok(least)
    }

    /// The moves that lose nothing, with the cycles among them, whose score is 0.
    fn graph(&self, least: Cost) -> Result<Graph, Halt> {
        let Search { states, budget, ref costs, .. } = *self;
        let mut builder = Builder::default();
        for _ in 0..states.len() {
            builder.node(budget)?;
        }
        let mut ends = Vec::new();
        // Most moves may tie, so only those are kept that may lie on the way to a best end. Within a cycle, all may.
        let mut leads_on = budget.filled(false, states.len())?;
        for &at in self.components.last_first().iter().filter(|&&at| costs[at as usize] != UNREACHED) {
            let from = at as usize;
            budget.pace(from)?;
            if states.over[from] && costs[from] == least {
                budget.push(&mut ends, End { at, by: None })?;
                leads_on[from] = true;
            }
            for next in states.moves(from) {
                let cost = self.cost_after(at, next)?;
                match next.to {
                    FINISH if cost == least => budget.push(&mut ends, End { at, by: Some(next.number) })?,
                    FINISH => continue,
                    to if !leads_on[to as usize] && !self.components.are_together(at, to) => continue,
                    to if cost == costs[to as usize] => builder.link(at, next.number, to, budget)?,
                    _ => continue,
                }
                leads_on[from] = true;
            }
        }
        Ok(builder.finish_at(&ends, budget)?)
    }
}
