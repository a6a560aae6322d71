//! The mean costs of one policy that is sure to leave: a sparse linear system.
//!
//! Nodes are eliminated one by one, the one with the fewest edges in times out first (Markowitz, 1957). A node's loop is divided out
//! by the sum of its other chances, and not by 1 less its own, so nothing cancels (Grassmann, Taksar and Heyman, 1985).
//!
//! Where that fills the rows up, Gauss-Seidel sweeps are quicker. The two take turns, with more work each time. Nothing here is
//! trusted if the numbers are rounded: `policies.rs` proves the bounds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::work::Work;

use crate::number::Number;
use crate::process::{Policy, Process};

/// The first turn may take so many steps for each edge. A band of twelve diagonals needs about a third of that.
const FIRST_STEPS: u64 = 100;
/// Sweeps end once no cost moves by more than so many units of its last place.
const RESTING: f64 = 4.0;

type Row<N> = Vec<(u32, N)>;

pub(crate) struct Chains<'a, N> {
    process: &'a Process<N>,
    /// The steps of the next turn.
    steps: u64,
    sweeps_first: bool,
    /// The last policy that was eliminated.
    known: Option<(Policy, Vec<Eliminated<N>>)>,
    budget: &'a Budget<'a>,
}

/// A node as it was when its turn came.
struct Eliminated<N> {
    node: u32,
    /// The chance that it does not come straight back.
    onward: N,
    /// Where it goes if it does not; and the nodes that lead to it, with their chances.
    row: Row<N>,
    column: Row<N>,
}

impl<'a, N: Number> Chains<'a, N> {
    pub(crate) fn new(process: &'a Process<N>, budget: &'a Budget<'a>) -> Self {
        let steps = if N::UNIT == 0.0 { u64::MAX } else { FIRST_STEPS * (process.edges.len() as u64 + 1) };
        Chains { process, steps, sweeps_first: false, known: None, budget }
    }

    /// `prices` are those of the choices of `policy`. `costs` holds a guess, and is given the result.
    pub(crate) fn solve(
        &mut self,
        policy: &Policy,
        mut prices: Vec<N>,
        costs: &mut [N],
    ) -> Result<(), Stopped> {
        while self.known.as_ref().is_none_or(|(known, _)| known != policy) {
            self.known = None;
            if !self.sweeps_first {
                self.known = self.eliminate(policy)?.map(|eliminated| (policy.clone(), eliminated));
            }
            if self.known.is_none() {
                self.sweeps_first = self.sweep(policy, &prices, costs)?;
                if self.sweeps_first {
                    self.budget.listener().took("sweeps");
                    return Ok(());
                }
                self.steps = self.steps.saturating_mul(4);
            }
        }
        let eliminated = self.known.iter().flat_map(|(_, eliminated)| eliminated);
        for (round, Eliminated { node, onward, column, .. }) in eliminated.clone().enumerate() {
            self.budget.pace(round)?;
            let price = prices[*node as usize].clone() / onward.clone();
            for (from, chance) in column {
                prices[*from as usize] = prices[*from as usize].clone() + chance.clone() * price.clone();
            }
            prices[*node as usize] = price;
        }
        for (round, Eliminated { node, row, .. }) in eliminated.rev().enumerate() {
            self.budget.pace(round)?;
            costs[*node as usize] = mean(prices[*node as usize].clone(), row.iter(), costs);
        }
        Ok(())
    }

    /// The edges of a node's choice, but for those back to it.
    fn row(&self, policy: &Policy, node: u32) -> impl Iterator<Item = &'a (u32, N)> + use<'a, N> {
        self.process.edges_of(policy[node as usize]).iter().filter(move |(to, _)| *to != node)
    }

    fn exit(&self, choice: u32) -> N {
        self.process.choices[choice as usize].exit.clone()
    }

    /// `None` if that takes too many steps.
    fn eliminate(&self, policy: &Policy) -> Result<Option<Vec<Eliminated<N>>>, Stopped> {
        let nodes = policy.len();
        let mut exits: Vec<N> = policy.iter().map(|&choice| self.exit(choice)).collect();
        let mut rows: Vec<Row<N>> = self.budget.filled(Vec::new(), nodes)?;
        let mut sources: Vec<Vec<u32>> = self.budget.filled(Vec::new(), nodes)?;
        let mut merger = Merger { places: self.budget.filled(ABSENT, nodes)? };
        for (node, row) in (0..).zip(&mut rows) {
            merger.add(row, self.row(policy, node).cloned(), |to| sources[to as usize].push(node));
        }
        let fill = |rows: &[Row<N>], sources: &[Vec<u32>], node: u32| {
            rows[node as usize].len() * sources[node as usize].len()
        };
        let mut queue: BinaryHeap<_> =
            (0..nodes as u32).map(|node| Reverse((fill(&rows, &sources, node), node))).collect();
        let mut eliminated = Vec::new();
        let mut steps = 0;
        while let Some(Reverse((queued, node))) = queue.pop() {
            // A node whose fill has grown goes back. One whose fill has shrunk is only taken a little late.
            let now = fill(&rows, &sources, node);
            if now > queued {
                queue.push(Reverse((now, node)));
                continue;
            }
            let mut row = std::mem::take(&mut rows[node as usize]);
            let onward =
                row.iter().fold(exits[node as usize].clone(), |sum, (_, chance)| sum + chance.clone());
            for (to, chance) in &mut row {
                *chance = chance.clone() / onward.clone();
                sources[*to as usize].retain(|&from| from != node);
            }
            let exit = exits[node as usize].clone() / onward.clone();
            let mut column = Vec::new();
            let before = steps;
            for from in std::mem::take(&mut sources[node as usize]) {
                let own = &mut rows[from as usize];
                let Some(place) = own.iter().position(|(to, _)| *to == node) else { continue };
                let (_, chance) = own.swap_remove(place);
                let through = row
                    .iter()
                    .filter(|(to, _)| *to != from)
                    .map(|(to, next)| (*to, chance.clone() * next.clone()));
                merger.add(own, through, |to| sources[to as usize].push(from));
                steps += own.len() as u64 + 1;
                exits[from as usize] = exits[from as usize].clone() + chance.clone() * exit.clone();
                column.push((from, chance));
            }
            self.budget.spend(Work(2 * N::PRICE) * (steps - before));
            if steps > self.steps {
                return Ok(None);
            }
            if (steps * N::PRICE) >> 14 != (before * N::PRICE) >> 14 {
                self.budget.check()?;
            }
            self.budget.push(&mut eliminated, Eliminated { node, onward, row, column })?;
        }
        self.budget.listener().took("elimination");
        Ok(Some(eliminated))
    }

    /// Says whether the costs have come to rest.
    fn sweep(&self, policy: &Policy, prices: &[N], costs: &mut [N]) -> Result<bool, Stopped> {
        let nodes = 0..policy.len() as u32;
        let onward = |node| {
            self.row(policy, node).fold(self.exit(policy[node as usize]), |sum, (_, it)| sum + it.clone())
        };
        let onward: Vec<N> = nodes.clone().map(onward).collect();
        let edges = nodes.clone().map(|node| self.row(policy, node).count() as u64 + 1).sum::<u64>();
        for _ in 0..=self.steps / edges {
            self.budget.spend(Work(2 * N::PRICE) * edges);
            self.budget.check()?;
            let (mut change, mut size) = (0f64, 0f64);
            // The walk met the nodes near the exits last.
            for node in nodes.clone().rev() {
                let at = node as usize;
                let cost = mean(prices[at].clone(), self.row(policy, node), costs) / onward[at].clone();
                change = change.max((cost.clone() - costs[at].clone()).size());
                size = size.max(cost.size());
                costs[at] = cost;
            }
            if change <= RESTING * N::UNIT * size {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// `price`, and the costs of where `edges` lead by their chances.
#[inline]
fn mean<'e, N: Number>(price: N, edges: impl Iterator<Item = &'e (u32, N)>, costs: &[N]) -> N {
    edges.fold(price, |sum, (to, chance)| sum + chance.clone() * costs[*to as usize].clone())
}

const ABSENT: u32 = u32::MAX;

/// Adds edges to a row that has each node once.
struct Merger {
    /// By node: its place in the row that is being added to.
    places: Vec<u32>,
}

impl Merger {
    /// `new` is shown each node that the row gains.
    fn add<N: Number>(
        &mut self,
        row: &mut Row<N>,
        more: impl Iterator<Item = (u32, N)>,
        mut new: impl FnMut(u32),
    ) {
        (0..).zip(row.iter()).for_each(|(place, (to, _))| self.places[*to as usize] = place);
        for (to, chance) in more {
            if let Some((_, known)) = row.get_mut(self.places[to as usize] as usize) {
                *known = known.clone() + chance;
            } else {
                self.places[to as usize] = row.len() as u32;
                row.push((to, chance));
                new(to);
            }
        }
        row.iter().for_each(|(to, _)| self.places[*to as usize] = ABSENT);
    }
}
