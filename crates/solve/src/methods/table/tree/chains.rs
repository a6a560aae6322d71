//! Which rows are one row changed in place, and at which indexes plays come to them.

use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};

use crate::methods::table::row_graph::{FAULT, RowGraph};
use crate::rows::{Transition, Value};

/// What a move does to the index.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effect {
    Keeps,
    Sets(i64),
}

impl Effect {
    /// `None` if it does anything else, or its points depend on the index.
    pub(super) fn of(transition: &Transition) -> Option<Effect> {
        match transition.next {
            _ if !transition.has_one_cost() => None,
            Value::Affine { base, step } if transition.first == transition.last => {
                Some(Effect::Sets(base.checked_add(transition.first.checked_mul(step.into())?)?))
            }
            Value::Affine { base, step: 0 } => Some(Effect::Sets(base)),
            Value::Affine { base: 0, step: 1 } => Some(Effect::Keeps),
            _ => None,
        }
    }
}

/// A *chain* is some rows, each of which leads to the one before it by the moves that keep the index.
pub(super) struct Chains {
    /// By row.
    pub(super) chain_of: Vec<u32>,
    /// The indexes to which moves set a position, with the row of that: sorted by row.
    pub(super) landings: Vec<(u32, i64)>,
    /// By chain, the indexes of its landings in rising order. No play comes to any other.
    pub(super) indexes: Vec<Vec<i64>>,
}

impl Chains {
    /// `None` if the moves that keep the index lead from one row to two, or from two to one.
    pub(super) fn new(graph: &RowGraph, start: i64, budget: &Budget) -> Result<Option<Chains>, Stopped> {
        let mut chain_of = budget.filled(0, graph.len() as usize)?;
        let mut is_taken = budget.filled(false, graph.len() as usize)?;
        let mut landings = Vec::new();
        let mut chains = 0;
        for row in 0..graph.len() {
            let mut kept = None;
            for link in graph.links(row).iter().filter(|link| link.to < FAULT) {
                match Effect::of(&graph.transitions[link.transition as usize]) {
                    _ if link.to == row => return Ok(None),
                    Some(Effect::Sets(index)) => budget.push(&mut landings, (link.to, index))?,
                    Some(Effect::Keeps) if *kept.get_or_insert(link.to) == link.to => {}
                    _ => return Ok(None),
                }
            }
            match kept {
                Some(to) if std::mem::replace(&mut is_taken[to as usize], true) => return Ok(None),
                Some(to) => chain_of[row as usize] = chain_of[to as usize],
                None => {
                    chain_of[row as usize] = chains;
                    chains += 1;
                }
            }
        }
        budget.push(&mut landings, (graph.len() - 1, start))?;
        landings.sort_unstable();
        landings.dedup();
        let mut indexes = budget.filled(Vec::new(), chains as usize)?;
        for &(row, index) in &landings {
            budget.push(&mut indexes[chain_of[row as usize] as usize], index)?;
        }
        for indexes in &mut indexes {
            indexes.sort_unstable();
            indexes.dedup();
        }
        Ok(Some(Chains { chain_of, landings, indexes }))
    }

    /// The leaves of the chain of `row` for the indexes from `first` to `last`.
    pub(super) fn leaves(&self, row: u32, first: i64, last: i64) -> Range<usize> {
        let indexes = &self.indexes[self.chain_of[row as usize] as usize];
        // Most ranges reach an end of the row.
        let start =
            if indexes.first() >= Some(&first) { 0 } else { indexes.partition_point(|&it| it < first) };
        let end = if indexes.last() <= Some(&last) {
            indexes.len()
        } else {
            indexes.partition_point(|&it| it <= last)
        };
        start..end
    }
}
