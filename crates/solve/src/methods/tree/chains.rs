//! Which rows are one row changed in place, and at which indexes plays come to them.
//!
//! A *chain* is some rows, each of which leads to the next by the moves that keep the index. A *landing* is an index at which plays
//! come to a row in any other way. No play comes to an index of a chain that is not a landing of one of its rows.
//!
//! A row that has only a few landings, and continues no chain, is *thin*: its moves are followed index by index, and all make
//! landings. So a flag that says "the last item was taken" costs no second tree.

use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};

use super::Miss;
use super::rows::{FAULT, Rows};

const NONE: u32 = u32::MAX;

#[derive(Clone)]
struct Row {
    chain: u32,
    /// Its places among all landings. Until it has had its turn, this begins at the last of its arrivals.
    landings: Range<u32>,
}

pub(super) struct Chains {
    rows: Vec<Row>,
    /// Those of a row are in rising order.
    pub(super) landings: Vec<i64>,
    /// By landing in a chain: its leaf.
    pub(super) landing_leaves: Vec<u32>,
    /// By chain.
    pub(super) leaves: Vec<Leaves>,
}

impl Chains {
    /// A move on one index can be taken to keep it or to set it, and gets whichever suits.
    pub(super) fn new(rows: &mut Rows, start: i64, budget: &Budget) -> Result<Chains, Miss> {
        let all = budget.filled(Row { chain: NONE, landings: NONE..NONE }, rows.order.len())?;
        let mut chains =
            Chains { rows: all, landings: Vec::new(), landing_leaves: Vec::new(), leaves: Vec::new() };
        // Each has an index, and the arrival before it in the same row.
        let mut arrivals = vec![(start, NONE)];
        chains.rows[0].landings.start = 0;
        let mut own = Vec::new();
        for rank in (0..rows.order.len()).rev() {
            budget.pace(rank)?;
            let row = rows.order[rank] as usize;
            own.clear();
            let mut arrival = chains.rows[row].landings.start;
            while let Some(&(index, earlier)) = arrivals.get(arrival as usize) {
                budget.push(&mut own, index)?;
                arrival = earlier;
            }
            own.sort_unstable();
            own.dedup();
            budget.grow(&mut chains.landings, own.len())?;
            chains.rows[row].landings =
                chains.landings.len() as u32..(chains.landings.len() + own.len()) as u32;
            chains.landings.extend(&own);

            let links = rows.links_mut(row as u32);
            let is_thin = chains.rows[row].chain == NONE
                && own.len() as i64 <= (budget.tuning().tables.shortest_row / 4).max(1);
            let mut kept = None;
            if !is_thin {
                kept = links
                    .iter()
                    .filter(|link| link.keeps())
                    .max_by_key(|link| link.last - link.first)
                    .map(|link| link.to);
                chains.lengthen(row, kept, &own, budget)?;
            }
            for link in links.iter_mut().filter(|link| link.to < FAULT) {
                let mut arrive = |index| {
                    let latest = &mut chains.rows[link.to as usize].landings.start;
                    let earlier = std::mem::replace(latest, budget.number(arrivals.len())?);
                    budget.push(&mut arrivals, (index, earlier))
                };
                if is_thin {
                    own.iter()
                        .filter(|&&index| link.has(index))
                        .try_for_each(|&index| arrive(link.next_from(index)))?;
                } else if !link.keeps() {
                    arrive(link.next)?;
                } else if Some(link.to) != kept {
                    if link.first < link.last {
                        return Err(TANGLED);
                    }
                    arrive(link.first)?;
                    link.next = link.first;
                }
            }
        }
        drop(arrivals);
        chains.find_leaves(rows, budget)?;
        Ok(chains)
    }

    /// In a pass of their own, these look-ups wait for the memory together.
    fn find_leaves(&mut self, rows: &mut Rows, budget: &Budget) -> Result<(), Stopped> {
        self.leaves.iter_mut().try_for_each(|leaves| leaves.sort(budget))?;
        self.landing_leaves = budget.filled(0, self.landings.len())?;
        for row in 0..self.rows.len() as u32 {
            budget.pace(row as usize)?;
            let Some(leaves) = self.chain_of(row).map(|chain| &self.leaves[chain]) else { continue };
            for landing in self.landings_of(row) {
                self.landing_leaves[landing] = leaves.below(self.landings[landing]) as u32;
            }
            for link in rows.links_mut(row) {
                let Range { start, end } = leaves.within(link.first, link.last);
                (link.first, link.last) = (start as i64, end as i64 - 1);
            }
        }
        Ok(())
    }

    /// Gives `row` and its `landings` to a chain, which goes on to the row `kept`.
    fn lengthen(
        &mut self,
        row: usize,
        kept: Option<u32>,
        landings: &[i64],
        budget: &Budget,
    ) -> Result<(), Miss> {
        if self.rows[row].chain == NONE {
            self.rows[row].chain = self.leaves.len() as u32;
            budget.push(&mut self.leaves, Leaves::default())?;
        }
        let chain = self.rows[row].chain;
        let indexes = &mut self.leaves[chain as usize].indexes;
        budget.grow(indexes, landings.len())?;
        indexes.extend(landings);
        match kept {
            Some(next) if std::mem::replace(&mut self.rows[next as usize].chain, chain) != NONE => {
                Err(TANGLED)
            }
            _ => Ok(()),
        }
    }

    /// `None` if the row is thin.
    pub(super) fn chain_of(&self, row: u32) -> Option<usize> {
        let chain = self.rows[row as usize].chain;
        (chain != NONE).then_some(chain as usize)
    }

    /// Their places among all landings.
    pub(super) fn landings_of(&self, row: u32) -> Range<usize> {
        let Range { start, end } = self.rows[row as usize].landings;
        start as usize..end as usize
    }

    /// The place of `index` among all landings, if it is one of `row`.
    #[inline]
    pub(super) fn landing(&self, row: u32, index: i64) -> Option<usize> {
        let own = self.landings_of(row);
        Some(own.start + self.landings[own].binary_search(&index).ok()?)
    }
}

const TANGLED: Miss =
    Miss::unfit("the moves that keep the variable of the row do not lead from one row to one other");

/// The indexes of a chain, each of which is a leaf of its tree.
#[derive(Default)]
pub(super) struct Leaves {
    indexes: Vec<i64>,
    /// Where each bucket of indexes begins. They have the same distance from the least but for its lowest `shift` bits.
    buckets: Vec<u32>,
    shift: u32,
}

impl Leaves {
    fn sort(&mut self, budget: &Budget) -> Result<(), Stopped> {
        self.indexes.sort_unstable();
        self.indexes.dedup();
        let [least, .., most] = self.indexes[..] else { return Ok(()) };
        self.shift = ((most - least) as u64 / self.indexes.len() as u64 + 1).next_power_of_two().ilog2();
        self.buckets = budget.filled(0, ((most - least) >> self.shift) as usize + 2)?;
        for index in &self.indexes {
            self.buckets[((index - least) >> self.shift) as usize + 1] += 1;
        }
        for bucket in 1..self.buckets.len() {
            self.buckets[bucket] += self.buckets[bucket - 1];
        }
        Ok(())
    }

    pub(super) fn len(&self) -> usize {
        self.indexes.len()
    }

    /// The leaves for the indexes from `first` to `last`.
    #[inline]
    pub(super) fn within(&self, first: i64, last: i64) -> Range<usize> {
        self.below(first)..self.below(last + 1)
    }

    /// How many are less than `index`.
    #[inline]
    fn below(&self, index: i64) -> usize {
        if index <= self.indexes[0] {
            return 0;
        }
        if index > self.indexes[self.len() - 1] {
            return self.len();
        }
        let bucket = ((index - self.indexes[0]) >> self.shift) as usize;
        let [first, end] = [bucket, bucket + 1].map(|bucket| self.buckets[bucket] as usize);
        first + self.indexes[first..end].partition_point(|&it| it < index)
    }
}
