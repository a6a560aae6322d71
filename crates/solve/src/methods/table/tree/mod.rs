//! One row, changed in place: the method `tree`.
//!
//! It takes games in which each move keeps the index of its row or sets it, for points that are the same on a whole range. In
//! the longest rising subsequence, `leave` keeps `last`, and `take` sets it to `x[i]` wherever `last < x[i]`. So a row is the one
//! after it, but for one range that is offered one value. A tree over the indexes that occur does that in logarithmic time.
//!
//! For such trees, see Bentley, "Solutions to Klee's Rectangle Problems" (1977).

mod chains;
mod maps;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::listener::Obstacle;
use bestplay_engine::methods::walk::Distances;
use bestplay_engine::methods::{Found, Keep, Reply, Request};
use bestplay_engine::space::Halt;
use chains::{Chains, Effect};
use maps::{Forest, Map, Tree};

use super::row_graph::{END, FAULT, Link, RowGraph};
use crate::methods::on_words::best_plays;
use crate::methods::semiring::{Best, Semiring, Value, with_semiring};
use crate::rows::Transition;
use crate::word_space::WordSpace;

/// Why a tree cannot hold a move. One that ends the game has the `next` index 0.
pub(super) fn obstacle_in(transition: &Transition) -> Option<&'static str> {
    if !transition.has_one_cost() {
        Some("has a test or points that differ from each position of a row to the next")
    } else if Effect::of(transition).is_none() {
        Some("neither keeps nor sets the number with the widest range")
    } else {
        None
    }
}

struct Filling<'a, S: Semiring> {
    graph: &'a RowGraph,
    chains: &'a Chains,
    semiring: &'a S,
    forest: Forest<'a, S>,
    /// By chain.
    trees: Vec<Tree>,
    /// The values of the landings in the rows that are done.
    landed: Vec<Value<S::Ways>>,
    /// By row that is done: its first landing, and the changes to the trees before it.
    marks: Vec<[usize; 2]>,
    /// For one row: the ranges of leaves on which moves keep the index, by their ends.
    edges: Vec<usize>,
    budget: &'a Budget<'a>,
}

/// The costs of `graph` must fit a word.
pub(super) fn solve(
    space: &dyn WordSpace,
    graph: &RowGraph,
    request: &Request,
    budget: &Budget,
) -> Result<Reply<i64>, Halt> {
    let start = graph.axis.locate(space.start_words()).1;
    let Some(chains) = Chains::new(graph, start, budget)? else {
        let what = "the moves that keep the variable of the row do not lead from one row to one other";
        return Ok(Reply::Unfit(Obstacle::new(what)));
    };
    with_semiring!(request.count, semiring => Filling::new(graph, &chains, semiring, request.keep, budget)?.answer(space, request.keep))
}

impl<'a, S: Semiring> Filling<'a, S> {
    fn new(
        graph: &'a RowGraph,
        chains: &'a Chains,
        semiring: &'a S,
        keep: Keep,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Stopped> {
        let mut forest = Forest::new(semiring, keep != Keep::Score, budget);
        let trees =
            chains.indexes.iter().map(|indexes| forest.plant(indexes.len())).collect::<Result<_, _>>()?;
        let (landed, marks, edges) = Default::default();
        Ok(Filling { graph, chains, semiring, forest, trees, landed, marks, edges, budget })
    }

    fn answer(mut self, space: &dyn WordSpace, keep: Keep) -> Result<Reply<i64>, Halt> {
        let Filling { graph, budget, .. } = self;
        for row in 0..graph.len() {
            self.fill(row)?;
        }
        budget.note_total(self.landed.len());
        // No move leads to the row of the start, so that is its only landing.
        let start = self.landed[self.landed.len() - 1].clone();
        let best = match start.best() {
            Best::Cost(cost) => graph.pricing.score(cost as i64).ok_or(Halt::Overflow)?,
            Best::NoPlay => return Ok(Reply::Answer(None)),
            Best::Fails => return Ok(Reply::unfit("the rules fail at some position")),
        };
        let plays =
            if keep == Keep::Score { None } else { Some(best_plays(space, &mut self, keep, budget)?) };
        Ok(Reply::Answer(Some(Found { best, graph: plays, count: self.semiring.count(&start.ways) })))
    }

    /// Turns the tree of its chain into `row`, and reads the values of its landings.
    fn fill(&mut self, row: u32) -> Result<(), Stopped> {
        let Filling { graph, chains, semiring, budget, .. } = *self;
        budget.push(&mut self.marks, [self.landed.len(), self.forest.changes()])?;
        self.keep_indexes(row)?;
        for link in graph.links(row) {
            let transition = &graph.transitions[link.transition as usize];
            let rest = match (link.to, Effect::of(transition)) {
                (END, _) => semiring.one_play(0),
                (FAULT, _) => semiring.failure(),
                (to, Some(Effect::Sets(index))) => {
                    self.landing(to, index).cloned().unwrap_or(semiring.none())
                }
                _ => continue,
            };
            let map =
                Map { factor: semiring.one_play(0), term: semiring.then(&self.value_of(transition), &rest) };
            self.forest.apply(self.tree(row), chains.leaves(row, transition.first, transition.last), &map)?;
        }
        let mut words = 1;
        for &(_, index) in chains.landings[self.landed.len()..].iter().take_while(|landing| landing.0 == row)
        {
            let value = self.forest.get(self.tree(row), chains.leaves(row, index, i64::MAX).start);
            words = semiring.words(&value.ways);
            budget.push(&mut self.landed, value)?;
        }
        budget.spend(budget.tuning().prices.tree_update * (graph.links(row).len() as u64 * words));
        budget.pace(row as usize)
    }

    /// Takes into account the moves that keep the index. Where there is none, what the tree held is gone.
    fn keep_indexes(&mut self, row: u32) -> Result<(), Stopped> {
        let Filling { graph, chains, semiring, .. } = *self;
        let transition = |link: &Link| &graph.transitions[link.transition as usize];
        let keeping = graph.links(row).iter().filter(|link| link.to < FAULT).map(transition);
        let keeping = keeping.filter(|transition| Effect::of(transition) == Some(Effect::Keeps));
        if keeping.clone().next().is_none() {
            // The row begins its chain, whose tree is still empty.
            return Ok(());
        }
        let leaves = |transition: &Transition| chains.leaves(row, transition.first, transition.last);

        let mut edges = std::mem::take(&mut self.edges);
        edges.clear();
        edges.extend([0, chains.leaves(row, 0, i64::MAX).end]);
        edges.extend(keeping.clone().map(leaves).flat_map(|range| [range.start, range.end]));
        edges.sort_unstable();
        edges.dedup();
        // Between two edges, the same moves are made on all leaves.
        let mut factors = vec![semiring.none(); edges.len() - 1];
        for transition in keeping {
            let range = leaves(transition);
            let [first, end] =
                [range.start, range.end].map(|leaf| edges.partition_point(|&edge| edge < leaf));
            for factor in &mut factors[first..end] {
                semiring.join(factor, &self.value_of(transition));
            }
        }
        for (factor, ends) in factors.into_iter().zip(edges.windows(2)) {
            self.forest.apply(self.tree(row), ends[0]..ends[1], &Map { factor, term: semiring.none() })?;
        }
        self.edges = edges;
        Ok(())
    }

    fn value_of(&self, transition: &Transition) -> Value<S::Ways> {
        self.semiring.one_play(self.graph.pricing.cost(transition.points.constant().unwrap_or(0)))
    }

    fn tree(&self, row: u32) -> Tree {
        self.trees[self.chains.chain_of[row as usize] as usize]
    }

    /// `None` unless some move sets a position there.
    fn landing(&self, row: u32, index: i64) -> Option<&Value<S::Ways>> {
        let first = self.marks[row as usize][0];
        let end = self.marks.get(row as usize + 1).map_or(self.landed.len(), |mark| mark[0]);
        let place = self.chains.landings[first..end].binary_search(&(row, index)).ok()?;
        Some(&self.landed[first + place])
    }
}

/// The walk goes through the rows against the order of filling, so each is undone in its turn.
impl<S: Semiring> Distances<[u64]> for Filling<'_, S> {
    fn part(&self, position: &[u64]) -> usize {
        self.graph.numbers.get(&self.graph.axis.locate(position).0).map_or(0, |&row| row as usize)
    }

    fn load(&mut self, row: usize) -> Result<(), Stopped> {
        self.forest.roll_back(self.marks[row][1]);
        Ok(())
    }

    fn cost(&self, position: &[u64]) -> Option<i64> {
        let (key, index) = self.graph.axis.locate(position);
        let row = *self.graph.numbers.get(&key)?;
        let best = match self.landing(row, index) {
            Some(value) => value.best(),
            None => self.forest.get(self.tree(row), self.chains.leaves(row, index, index).next()?).best(),
        };
        if let Best::Cost(cost) = best { Some(cost as i64) } else { None }
    }
}
