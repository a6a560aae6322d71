//! The strongly connected components of a [`StateGraph`], by Tarjan's method.
//!
//! See Tarjan, "Depth-first search and linear graph algorithms" (1972).

use bestplay_base::budget::{Budget, Stopped};

use super::state_graph::{FINISH, StateGraph};

const NONE: u32 = u32::MAX;
/// In place of the place of a position that has its component.
const PLACED: u32 = u32::MAX - 1;

pub(super) struct Components {
    /// By position: some position that stands for its whole component.
    roots: Vec<u32>,
    /// The positions by component, each component after those that it leads to.
    order: Vec<u32>,
    pub(super) has_cycle: bool,
}

impl Components {
    pub(super) fn new<P: Copy>(states: &StateGraph<P>, budget: &Budget) -> Result<Components, Stopped> {
        let mut roots = budget.filled(NONE, states.len())?;
        let mut order = Vec::new();
        budget.grow(&mut order, states.len())?;
        // The positions that have been met and have no component yet, and the place of each among them.
        let mut open = vec![0];
        let mut places = budget.filled(NONE, states.len())?;
        places[0] = 0;
        // Each position of the walk, its untried moves, and the lowest place that it is known to reach.
        let mut path = vec![(0, states.span(0), 0)];
        let mut rounds = 0;
        let mut has_cycle = false;
        while let Some((from, untried, lowest)) = path.last_mut() {
            budget.pace(rounds)?;
            rounds += 1;
            if let Some(at) = untried.next() {
                let to = states.all_moves()[at].to;
                if to == FINISH || places[to as usize] == PLACED {
                    continue;
                }
                if places[to as usize] != NONE {
                    has_cycle = true;
                    *lowest = places[to as usize].min(*lowest);
                    continue;
                }
                let place = open.len() as u32;
                places[to as usize] = place;
                budget.push(&mut open, to)?;
                budget.push(&mut path, (to, states.span(to as usize), place))?;
                continue;
            }
            let (from, lowest) = (*from, *lowest);
            path.pop();
            if lowest == places[from as usize] {
                for member in open.drain(lowest as usize..) {
                    roots[member as usize] = from;
                    places[member as usize] = PLACED;
                    order.push(member);
                }
            } else if let Some((_, _, above)) = path.last_mut() {
                *above = lowest.min(*above);
            }
        }
        Ok(Components { roots, order, has_cycle })
    }

    /// Whether a move from `from` to `to` lies on a cycle.
    #[inline]
    pub(super) fn are_together(&self, from: u32, to: u32) -> bool {
        self.has_cycle && to != FINISH && self.roots[from as usize] == self.roots[to as usize]
    }

    /// All positions, each after those that it leads to outside its component.
    pub(super) fn last_first(&self) -> &[u32] {
        &self.order
    }

    /// The positions of each component. One comes before those that it leads to.
    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &[u32]> {
        self.order.chunk_by(|&one, &other| self.are_together(one, other)).rev()
    }
}
