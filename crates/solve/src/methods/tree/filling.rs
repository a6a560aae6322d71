//! Gives each landing what is still to pay from it, from the last row back to the first.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_engine::methods::walk::Distances;

use super::chains::Chains;
use super::maps::{Forest, Tree, Value};
use super::rows::{END, FAULT, Link, Rows};
use super::whole;
use crate::methods::semiring::{Best, Semiring};

/// The memory is asked for the leaves of a row so long before they are read.
const ROWS_AHEAD: usize = 8;

pub(super) struct Filling<'a, S: Semiring> {
    rows: &'a Rows,
    chains: &'a Chains,
    semiring: &'a S,
    forest: Forest<'a, S>,
    /// By chain: its tree, and a cost that is still to be added to all its leaves.
    trees: Vec<Tree>,
    offsets: Vec<i64>,
    /// By landing.
    landed: Vec<Value<S>>,
    /// By rank, if rows will be undone: the changes to the trees before that row, and the offset of its chain after it.
    marks: Vec<(usize, i64)>,
    /// For one row: the ends of the ranges of leaves on which moves keep the index, and the factor between each two.
    edges: Vec<usize>,
    factors: Vec<Value<S>>,
    budget: &'a Budget<'a>,
}

impl<'a, S: Semiring> Filling<'a, S> {
    /// It can serve as distances only if it `keeps_log`.
    pub(super) fn filled(
        rows: &'a Rows,
        chains: &'a Chains,
        semiring: &'a S,
        keeps_log: bool,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Stopped> {
        let (forest, trees) =
            Forest::new(chains.leaves.iter().map(|leaves| leaves.len()), semiring, keeps_log, budget)?;
        let offsets = budget.filled(0, trees.len())?;
        let landed = budget.filled(semiring.none(), chains.landings.len())?;
        let (marks, edges, factors) = Default::default();
        let mut filling =
            Filling { rows, chains, semiring, forest, trees, offsets, landed, marks, edges, factors, budget };
        for (rank, &row) in rows.order.iter().enumerate() {
            if let Some(&soon) = rows.order.get(rank + ROWS_AHEAD)
                && let Some(chain) = chains.chain_of(soon)
            {
                for &leaf in &chains.landing_leaves[chains.landings_of(soon)] {
                    filling.forest.expect(filling.trees[chain], leaf as usize);
                }
            }
            let changes = filling.forest.changes();
            let chain = chains.chain_of(row);
            match chain {
                Some(chain) => filling.change_in_place(row, chain)?,
                None => filling.follow_each_landing(row),
            }
            if keeps_log {
                budget
                    .push(&mut filling.marks, (changes, chain.map_or(0, |chain| filling.offsets[chain])))?;
            }
            let words = filling.landed[chains.landings_of(row)]
                .first()
                .map_or(1, |value| semiring.words(&value.ways));
            if words > 1 {
                budget.spend(budget.tuning().prices.tree_update * (rows.links(row).len() as u64 * words));
                budget.check()?;
            }
            budget.pace(rank)?;
        }
        Ok(filling)
    }

    /// No move leads to the row of the start, so that is the first landing.
    pub(super) fn start(&self) -> &Value<S> {
        &self.landed[0]
    }

    /// What is still to pay from `index` by `link`, if that makes a landing or ends the game. It is `offset` too low.
    #[inline]
    fn by_link(&self, link: &Link, index: i64, offset: i64) -> Value<S> {
        let semiring = self.semiring;
        let own = semiring.one_play(link.cost - offset);
        match link.to {
            END => own,
            FAULT => semiring.failure(),
            to => match self.chains.landing(to, link.next_from(index)) {
                Some(landing) => semiring.then(&own, &self.landed[landing]),
                None => semiring.none(),
            },
        }
    }

    fn follow_each_landing(&mut self, row: u32) {
        for landing in self.chains.landings_of(row) {
            let index = self.chains.landings[landing];
            for link in self.rows.links(row).iter().filter(|link| link.has(index)) {
                let value = self.by_link(link, index, 0);
                self.semiring.join(&mut self.landed[landing], &value);
            }
        }
    }

    /// Turns the tree of `chain` into `row`, and reads the values of its landings.
    fn change_in_place(&mut self, row: u32, chain: usize) -> Result<(), Stopped> {
        let Filling { rows, chains, semiring, .. } = *self;
        self.keep_indexes(row, chain)?;
        let (tree, offset) = (self.trees[chain], self.offsets[chain]);
        for link in rows.links(row).iter().filter(|link| !link.keeps()) {
            let term = self.by_link(link, link.next, offset);
            self.forest.offer(tree, link.leaves(), &term)?;
        }
        for landing in chains.landings_of(row) {
            let value = self.forest.get(tree, chains.landing_leaves[landing] as usize);
            self.landed[landing] = semiring.then(&semiring.one_play(offset), &value);
        }
        Ok(())
    }

    /// Takes into account the moves that keep the index. Where there is none, what the tree held is gone.
    fn keep_indexes(&mut self, row: u32, chain: usize) -> Result<(), Stopped> {
        let Filling { rows, chains, semiring, ref mut edges, ref mut factors, .. } = *self;
        let leaves = &chains.leaves[chain];
        let keeping = rows.links(row).iter().filter(|link| link.keeps());
        // With no such move, the row is the last of its chain, whose tree is still empty.
        let Some(first) = keeping.clone().next() else { return Ok(()) };
        // Often all leaves gain this, and then the tree can stay as it is.
        self.offsets[chain] += first.cost;
        if keeping.clone().count() == 1 && first.leaves().len() == leaves.len() {
            return Ok(());
        }
        let ranges = keeping.map(|link| (link.leaves(), link.cost - first.cost));
        edges.clear();
        edges.extend([0, leaves.len()]);
        edges.extend(ranges.clone().flat_map(|(range, _)| [range.start, range.end]));
        edges.sort_unstable();
        edges.dedup();
        factors.clear();
        factors.resize(edges.len() - 1, semiring.none());
        for (range, cost) in ranges {
            let [first, end] =
                [range.start, range.end].map(|leaf| edges.partition_point(|&edge| edge < leaf));
            for factor in &mut factors[first..end] {
                semiring.join(factor, &semiring.one_play(cost));
            }
            self.budget.spend(self.budget.tuning().prices.loop_round * (end - first) as u64);
        }
        for (factor, ends) in factors.iter().zip(edges.windows(2)) {
            self.forest.scale(self.trees[chain], ends[0]..ends[1], factor)?;
        }
        Ok(())
    }
}

/// The walk goes through the rows against the order of filling, so each is undone in its turn.
impl<S: Semiring> Distances<[u64]> for Filling<'_, S> {
    fn part(&self, position: &[u64]) -> usize {
        self.rows.row_of(self.rows.axis.locate(whole(position)).0).map_or(0, |row| self.rows.rank(row))
    }

    fn load(&mut self, rank: usize) -> Result<(), Stopped> {
        self.forest.roll_back(self.marks[rank].0);
        Ok(())
    }

    fn cost(&self, position: &[u64]) -> Option<i64> {
        let (key, index) = self.rows.axis.locate(whole(position));
        let row = self.rows.row_of(key)?;
        let (best, offset) = match self.chains.landing(row, index) {
            Some(landing) => (self.landed[landing].best(), 0),
            None => {
                let chain = self.chains.chain_of(row)?;
                let leaf = self.chains.leaves[chain].within(index, index).next()?;
                (self.forest.get(self.trees[chain], leaf).best(), self.marks[self.rows.rank(row)].1)
            }
        };
        if let Best::Cost(cost) = best { Some(cost as i64 + offset) } else { None }
    }
}
