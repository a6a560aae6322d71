//! Fills one pattern table, by a search backwards from the endings, one cost at a time.
//!
//! A position of that search is an index and a node. The nodes of one index are the bits of a mask, so moves that
//! leave the pattern alone cost no look at memory. Past 64 nodes some share a bit, which only lowers the bounds.

use std::ops::BitOrAssign;

use bestplay_base::budget::{Budget, Stopped};

use super::tables::{Tables, UNREACHABLE};
use crate::permutation::{Ending, Mechanism, members};

/// The cells of a board that gets tables.
pub(super) const MOST_BOARD: usize = 64;
/// Costs are rounded down to units, of which a move has at most so many.
const MOST_UNITS: u64 = 7;

trait Mask: Copy + Default + PartialEq + BitOrAssign + Into<u64> {
    fn narrowed(bits: u64) -> Self;
}

macro_rules! masks {
    ($($integer:ty),*) => {$(
        impl Mask for $integer {
            #[inline(always)]
            fn narrowed(bits: u64) -> Self {
                bits as $integer
            }
        }
    )*};
}

masks!(u8, u16, u32, u64);

/// A move, as seen from the node that it leads to.
struct Arrival {
    /// The bit of the node that it comes from.
    from: u64,
    units: usize,
    /// The cells that it brings hidden tokens to, and by cell, how the rank of that token was greater before.
    cells: u64,
    shifts: [i8; MOST_BOARD],
    /// In an additive game: that cell, or one past the board, and its shift.
    cell: usize,
    shift: isize,
}

struct Builder<'a, M> {
    tables: &'a Tables,
    /// For each token of the pattern: its stride, and the cells of its orbit.
    tokens: Vec<(usize, Vec<usize>)>,
    /// By the bit of a node.
    arrivals: Vec<Vec<Arrival>>,
    costs: Vec<u8>,
    done: Vec<M>,
    /// For the next few costs, in a ring: the nodes of each index that can be ended for that.
    due: Vec<M>,
    ring: usize,
    /// By cell: the stride of the pattern's token there, or 0.
    strides: [isize; MOST_BOARD + 1],
}

fn greatest_cost(mechanism: &Mechanism) -> u64 {
    mechanism.edges().map(|edge| edge.cost).max().unwrap_or(0).into()
}

pub(super) fn unit(mechanism: &Mechanism) -> u64 {
    let greatest = greatest_cost(mechanism).max(1);
    let divides_all = |&unit: &u64| mechanism.edges().all(|edge| u64::from(edge.cost) % unit == 0);
    let mut exact =
        (1..=MOST_UNITS).filter(|&units| greatest.is_multiple_of(units)).map(|units| greatest / units);
    exact.find(divides_all).unwrap_or(greatest.div_ceil(MOST_UNITS))
}

fn ring(mechanism: &Mechanism) -> usize {
    (greatest_cost(mechanism) / unit(mechanism)) as usize + 1
}

fn mask_bytes(mechanism: &Mechanism) -> usize {
    mechanism.nodes.len().min(64).div_ceil(8).next_power_of_two()
}

/// While a table is built, apart from the table.
pub(super) fn bytes_per_entry(mechanism: &Mechanism) -> u64 {
    ((ring(mechanism) + 1) * mask_bytes(mechanism)) as u64
}

/// `tables` gives the strides, the ranks and the unit.
pub(super) fn table(
    mechanism: &Mechanism,
    tables: &Tables,
    pattern: &[usize],
    budget: &Budget,
) -> Result<Vec<u8>, Stopped> {
    match mask_bytes(mechanism) {
        1 => Builder::<u8>::fill(mechanism, tables, pattern, budget),
        2 => Builder::<u16>::fill(mechanism, tables, pattern, budget),
        4 => Builder::<u32>::fill(mechanism, tables, pattern, budget),
        _ => Builder::<u64>::fill(mechanism, tables, pattern, budget),
    }
}

fn arrivals(mechanism: &Mechanism, tables: &Tables) -> Vec<Vec<Arrival>> {
    let mut arrivals: Vec<Vec<Arrival>> = (0..64).map(|_| Vec::new()).collect();
    for (from, node) in mechanism.nodes.iter().enumerate() {
        for edge in &node.edges {
            let mut arrival = Arrival {
                from: 1 << (from % 64),
                units: (u64::from(edge.cost) / tables.unit) as usize,
                cells: 0,
                shifts: [0; MOST_BOARD],
                cell: MOST_BOARD,
                shift: 0,
            };
            for &(source, cell) in edge.hidden() {
                let shift = tables.ranks[source as usize] as i8 - tables.ranks[cell as usize] as i8;
                arrival.cells |= 1 << cell;
                arrival.shifts[cell as usize] = shift;
                arrival.cell = cell.into();
                arrival.shift = shift.into();
            }
            arrivals[edge.to % 64].push(arrival);
        }
    }
    arrivals
}

impl<M: Mask> Builder<'_, M> {
    fn fill(
        mechanism: &Mechanism,
        tables: &Tables,
        pattern: &[usize],
        budget: &Budget,
    ) -> Result<Vec<u8>, Stopped> {
        let describe = |&token: &usize| {
            (tables.places[token].stride as usize, members(mechanism.orbits[token]).collect())
        };
        let tokens: Vec<(usize, Vec<usize>)> = pattern.iter().map(describe).collect();
        let len = tokens.iter().map(|(_, orbit)| orbit.len()).product();
        let ring = ring(mechanism);
        let mut builder = Builder {
            tables,
            tokens,
            arrivals: arrivals(mechanism, tables),
            costs: budget.filled(UNREACHABLE, len)?,
            done: budget.filled(M::default(), len)?,
            due: budget.filled(M::default(), ring * len)?,
            ring,
            strides: [0; MOST_BOARD + 1],
        };
        // A move that finishes is left out of the cost, which only lowers it.
        for (at, node) in mechanism.nodes.iter().enumerate() {
            for ending in &node.endings {
                builder.place(ending, pattern, 0, !node.hidden_cells, M::narrowed(1 << (at % 64)), budget)?;
            }
        }
        let has_free_moves = builder.arrivals.iter().flatten().any(|arrival| arrival.units == 0);
        let mut idle = 0;
        let mut cost = 0;
        while idle < ring {
            idle += 1;
            while builder.sweep(cost, budget)? {
                idle = 0;
                if !has_free_moves {
                    break;
                }
            }
            cost += 1;
        }
        Ok(builder.costs)
    }

    /// Marks each way to put the last tokens of the pattern, `left`, where `ending` allows and nothing is `taken`.
    fn place(
        &mut self,
        ending: &Ending,
        left: &[usize],
        index: usize,
        taken: u128,
        node: M,
        budget: &Budget,
    ) -> Result<(), Stopped> {
        let [token, ref later @ ..] = *left else {
            self.due[index] |= node;
            return budget.pace(index);
        };
        let at = self.tokens.len() - left.len();
        for rank in 0..self.tokens[at].1.len() {
            let cell = self.tokens[at].1[rank];
            if taken >> cell & 1 == 0 && ending.allowed[cell] >> token & 1 == 1 {
                self.place(ending, later, index + rank * self.tokens[at].0, taken | 1 << cell, node, budget)?;
            }
        }
        Ok(())
    }

    /// Deals with all that is due at `cost`, and says whether any of it was new.
    fn sweep(&mut self, cost: usize, budget: &Budget) -> Result<bool, Stopped> {
        const BLOCK: usize = 64;
        let len = self.costs.len();
        // By the units of a move: where the masks of the cost before it begin.
        let starts = std::array::from_fn(|units| (cost + units) % self.ring * len);
        // A cost that a byte cannot hold is given as a lower one.
        let byte = cost.min(usize::from(UNREACHABLE) - 1) as u8;
        let mut has_news = false;
        for first in (0..len).step_by(BLOCK) {
            budget.pace(first / BLOCK)?;
            let end = len.min(first + BLOCK);
            let mut any = M::default();
            for &due in &self.due[starts[0] + first..starts[0] + end] {
                any |= due;
            }
            if any == M::default() {
                continue;
            }
            let mut news = 0u64;
            let mut nodes = [0; BLOCK];
            for index in first..end {
                let due: u64 = std::mem::take(&mut self.due[starts[0] + index]).into();
                nodes[index - first] = due & !self.done[index].into();
                news |= u64::from(nodes[index - first] != 0) << (index - first);
            }
            has_news |= news != 0;
            for at in members(news.into()) {
                self.costs[first + at] = self.costs[first + at].min(byte);
                self.expand(first + at, nodes[at], &starts);
            }
        }
        Ok(has_news)
    }

    #[inline(always)]
    fn expand(&mut self, index: usize, mut nodes: u64, starts: &[usize; MOST_UNITS as usize + 1]) {
        let mut taken = 0u64;
        let mut rest = index as u32;
        for (stride, orbit) in &self.tokens {
            let cell = orbit[(rest % orbit.len() as u32) as usize];
            rest /= orbit.len() as u32;
            self.strides[cell] += *stride as isize;
            taken |= 1 << cell;
        }
        let mut done = nodes | self.done[index].into();
        // Nodes that share a bit can bring two tokens to one cell. No real board is like that.
        if taken.count_ones() as usize != self.tokens.len() {
            nodes = 0;
        }
        while nodes != 0 {
            let arrivals = &self.arrivals[nodes.trailing_zeros() as usize];
            nodes &= nodes - 1;
            if self.tables.is_additive {
                // A move of another token is free. No branch can be predicted here.
                for arrival in arrivals {
                    let stride = self.strides[arrival.cell];
                    let free = if stride == 0 { arrival.from } else { 0 };
                    nodes |= free & !done;
                    done |= free;
                    let before = index.wrapping_add_signed(stride * arrival.shift);
                    self.due[starts[arrival.units] + before] |= M::narrowed(arrival.from ^ free);
                }
                continue;
            }
            for arrival in arrivals {
                let mut before = index;
                for cell in members((taken & arrival.cells).into()) {
                    before =
                        before.wrapping_add_signed(self.strides[cell] * isize::from(arrival.shifts[cell]));
                }
                self.due[starts[arrival.units] + before] |= M::narrowed(arrival.from);
            }
        }
        self.done[index] = M::narrowed(done);
        for cell in members(taken.into()) {
            self.strides[cell] = 0;
        }
    }
}
