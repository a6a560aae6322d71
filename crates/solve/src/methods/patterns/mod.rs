//! IDA* on a [`PermutationTask`], with pattern tables: the exact costs of the game in which all but a few tokens are alike.
//!
//! The tables start small. Larger ones are built once the search has taken about as long as that will, and they are
//! kept for later cases with the same moves and goal.
//!
//! See Culberson and Schaeffer, "Pattern databases" (1998), and for those that add up, Korf and Felner, "Disjoint
//! pattern database heuristics" (2002).

mod build;
mod followers;
mod increments;
mod parity;
mod partition;
mod tables;
mod tree;

use std::sync::{Arc, PoisonError};

use followers::BoardMoves;
pub(super) use increments::Increments;
pub(super) use parity::rules_out;
use partition::Partition;
use tables::Tables;
use tree::{Bounds, Estimate, PermutationTree};

use super::on_words::OnWords;
use crate::permutation::{Mechanism, PermutationTask};
use crate::word_space::{PatternCache, WordSpace};
use bestplay_base::budget::Budget;
use bestplay_base::work::Work;
use bestplay_engine::methods::ida_star::{Deepening, or_out_of_work};
use bestplay_engine::methods::{Keep, Reply};
use bestplay_engine::space::Halt;

/// What is kept from case to case.
struct Kept {
    mechanism: Mechanism,
    tables: Arc<Tables>,
    /// The moves that have been tried with these tables.
    moves: u64,
}

pub(super) struct Patterns<'a> {
    pub(super) words: &'a dyn WordSpace,
    pub(super) permutation: &'a PermutationTask,
    pub(super) uses_estimate: bool,
    pub(super) increments: Option<&'a Increments>,
}

impl Patterns<'_> {
    pub(super) fn search(
        &self,
        keep: Keep,
        most_visits: Option<f64>,
        budget: &Budget,
    ) -> Result<Reply<i64>, Halt> {
        let mechanism = &self.permutation.mechanism;
        // The order of a move that finishes among the others is not known here.
        let takes_all = keep == Keep::AllPlays
            || mechanism.edges().any(|edge| edge.cost == 0)
            || mechanism.endings().any(|ending| ending.finish.is_some());
        let steps = BoardMoves::new(mechanism, takes_all);
        let estimate = match self.increments {
            Some(increments) => {
                budget.listener().took("incremental estimate");
                Estimate::Incremental(increments)
            }
            None if self.uses_estimate => Estimate::Whole(self.words),
            None => Estimate::None,
        };
        // Under a cap on work, what a case can do must not depend on the cases before it.
        let pattern_cache = (budget.work_left() == Work::UNLIMITED).then(|| self.words.pattern_cache());
        let (mut tables, mut moves) =
            pattern_cache.and_then(|it| recall(it, mechanism, budget)).unwrap_or_default();
        let mut deepening = Deepening::new(takes_all, most_visits);
        let mut may_grow = true;
        loop {
            let larger = if may_grow { Partition::after(mechanism, tables.size, budget) } else { None };
            let due =
                larger.as_ref().map_or(u64::MAX, |larger| larger.moves_to_pay(budget).saturating_sub(moves));
            if due > 0 {
                let bounds =
                    Bounds { permutation: self.permutation, steps: &steps, tables: &tables, estimate };
                let before = deepening.moves;
                let attempt =
                    deepening.run(&OnWords(self.words), || PermutationTree::new(bounds), due, budget);
                moves += deepening.moves - before;
                if let Some(pattern_cache) = pattern_cache
                    && tables.size > 0
                {
                    let kept = Kept { mechanism: mechanism.clone(), tables: Arc::clone(&tables), moves };
                    *pattern_cache.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(kept));
                }
                if !matches!(attempt, Ok(None)) || deepening.moves - before < due {
                    return or_out_of_work(attempt, budget);
                }
            }
            let Some(larger) = larger else { continue };
            deepening.charge(larger.placements(), budget)?;
            let built = larger.tables(budget)?;
            budget.listener().took(if mechanism.is_additive() {
                "additive patterns"
            } else {
                "competing patterns"
            });
            may_grow = self.is_of_use(&built);
            if may_grow {
                tables = Arc::new(built);
                moves = 0;
            }
        }
    }

    /// Tables that do not add up grow slowly, and cannot catch up with an estimate that is far ahead.
    fn is_of_use(&self, tables: &Tables) -> bool {
        if !self.uses_estimate || self.permutation.mechanism.is_additive() {
            return true;
        }
        let estimate = self.words.mover().estimate(self.words.start_words()).unwrap_or(0);
        i128::from(tables.greatest()) * 2 >= estimate.into()
    }
}

fn recall(
    pattern_cache: &PatternCache,
    mechanism: &Mechanism,
    budget: &Budget,
) -> Option<(Arc<Tables>, u64)> {
    let mut slot = pattern_cache.lock().unwrap_or_else(PoisonError::into_inner);
    let kept = slot.take()?.downcast::<Kept>().ok().filter(|kept| kept.mechanism == *mechanism)?;
    budget.listener().took("recalled patterns");
    let recalled = (Arc::clone(&kept.tables), kept.moves);
    *slot = Some(kept);
    Some(recalled)
}
