//! The path condition: what is known of the position on one symbolic path.
//!
//! It is a box and some constraints on pairs of cells. Propagation makes those arc consistent, as in Mackworth,
//! "Consistency in Networks of Relations" (1977), and also narrows the box by the invariants. So the goal `a[1] < a[2]
//! and a[2] < a[3]` holds on one path, and for a permutation of 1..3 that leaves one position.

use std::rc::Rc;

use super::algebra::Term;
use super::cells::{Cells, CodeSet, single};
use super::{Fuel, Grounding};
use crate::permutation::members;

/// The invariant that some cells always hold the same multiset of values: moves only permute them.
pub(super) struct PermutationInvariant {
    pub(super) cells: Vec<usize>,
    /// For each code, how many of the cells hold it.
    pub(super) counts: Vec<usize>,
}

#[derive(Clone)]
pub(super) struct PathCondition {
    pub(super) sets: Vec<CodeSet>,
    constraints: Vec<Rc<BinaryConstraint>>,
}

/// The outcome of a test of two cells. Forking on their values can wait, and is often not needed.
struct BinaryConstraint {
    cells: [usize; 2],
    /// For each code of the first cell, the codes that the second may have.
    partners: Vec<CodeSet>,
    has_passed: bool,
}

impl PermutationInvariant {
    /// The invariant that the cells `members`, which must be of one type, keep the values that they have at the start.
    pub(super) fn new(members: Vec<usize>, cells: &Cells) -> PermutationInvariant {
        let mut counts = vec![0; cells.size(members[0])];
        for &cell in &members {
            counts[usize::from(cells.start[cell])] += 1;
        }
        PermutationInvariant { cells: members, counts }
    }

    /// Removes a code from the other cells once enough cells surely hold it, and fixes it where only just enough cells
    /// can. Returns whether the box changed, or `None` if it has no position with these counts.
    fn narrow(&self, sets: &mut [CodeSet]) -> Option<bool> {
        let mut sure = vec![0; self.counts.len()];
        let mut possible = vec![0; self.counts.len()];
        for &cell in &self.cells {
            for code in members(sets[cell]) {
                possible[code] += 1;
            }
            if let Some(code) = single(sets[cell]) {
                sure[usize::from(code)] += 1;
            }
        }
        let mut used_up: CodeSet = 0;
        let mut needed: CodeSet = 0;
        for (code, &count) in self.counts.iter().enumerate() {
            if sure[code] > count || possible[code] < count {
                return None;
            }
            used_up |= CodeSet::from(sure[code] == count) << code;
            needed |= CodeSet::from(possible[code] == count) << code;
        }
        let mut has_changed = false;
        for &cell in &self.cells {
            let before = sets[cell];
            if before.is_power_of_two() {
                continue;
            }
            sets[cell] = if before & needed != 0 { 1 << single(before & needed)? } else { before & !used_up };
            has_changed |= sets[cell] != before;
        }
        Some(has_changed)
    }
}

impl BinaryConstraint {
    fn narrow(&self, sets: &mut [CodeSet]) -> bool {
        let before = self.cells.map(|cell| sets[cell]);
        let mut after: [CodeSet; 2] = [0; 2];
        for code in members(before[0]) {
            let partners = self.partners[code] & before[1];
            after[0] |= CodeSet::from(partners != 0) << code;
            after[1] |= partners;
        }
        [sets[self.cells[0]], sets[self.cells[1]]] = after;
        after != before
    }
}

impl PathCondition {
    pub(super) fn of_box(sets: Vec<CodeSet>) -> PathCondition {
        PathCondition { sets, constraints: Vec::new() }
    }

    pub(super) fn with(&self, cell: usize, set: CodeSet) -> PathCondition {
        let mut narrower = self.clone();
        narrower.sets[cell] &= set;
        narrower
    }

    /// This condition, with the constraint that a term of two cells is true, or that it is false.
    pub(super) fn with_test(&self, test: &Term, holds: bool) -> PathCondition {
        let mut partners = vec![0; CodeSet::BITS as usize];
        for [first, second] in test.points(&self.sets) {
            partners[first] |= CodeSet::from((test.at([first, second]) != 0) == holds) << second;
        }
        let mut narrower = self.clone();
        narrower.constraints.push(Rc::new(BinaryConstraint {
            cells: test.cells,
            partners,
            has_passed: holds,
        }));
        narrower
    }

    pub(super) fn passed_last_test(&self) -> bool {
        self.constraints.last().is_some_and(|constraint| constraint.has_passed)
    }

    /// Narrows the box by the constraints and invariants until nothing changes. `None` if that shows the path to be
    /// infeasible.
    pub(super) fn propagated(
        mut self,
        invariants: &[PermutationInvariant],
        fuel: &Fuel,
    ) -> Grounding<Option<PathCondition>> {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            fuel.burn(8 + self.sets.len() / 4)?;
            // A chain such as `a < b < c` is propagated by one pass in each direction.
            for constraint in self.constraints.iter().chain(self.constraints.iter().rev()) {
                fuel.burn(1 + self.sets[constraint.cells[0]].count_ones() as usize / 2)?;
                has_changed |= constraint.narrow(&mut self.sets);
            }
            if self.sets.contains(&0) {
                return Ok(None);
            }
            for invariant in invariants {
                fuel.burn(invariant.cells.len() * invariant.counts.len() / 4)?;
                let Some(is_narrower) = invariant.narrow(&mut self.sets) else { return Ok(None) };
                has_changed |= is_narrower;
            }
        }
        Ok(Some(self))
    }

    /// Calls `take` with each position that satisfies the condition, as a box of its own. Stops and returns false if
    /// `take` returns false, or if there seem to be far more than `most` positions.
    pub(super) fn each_position(
        self,
        invariants: &[PermutationInvariant],
        most: usize,
        fuel: &Fuel,
        mut take: impl FnMut(Vec<CodeSet>) -> bool,
    ) -> Grounding<bool> {
        // Each condition comes with an estimate of the total: the product of the branching factors above it.
        let mut waiting = vec![(self, 1)];
        while let Some((condition, likely)) = waiting.pop() {
            if likely > 16 * most {
                return Ok(false);
            }
            let Some(condition) = condition.propagated(invariants, fuel)? else { continue };
            if let Some(open) = condition.sets.iter().position(|set| !set.is_power_of_two()) {
                let likely = likely * condition.sets[open].count_ones() as usize;
                waiting.extend(
                    members(condition.sets[open]).map(|code| (condition.with(open, 1 << code), likely)),
                );
            } else if !take(condition.sets) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A cell of a constraint that the box does not yet imply. Once there is none, the box alone is the whole
    /// condition.
    pub(super) fn constrained_cell(&self) -> Option<usize> {
        let is_open = |constraint: &&Rc<BinaryConstraint>| {
            let [firsts, seconds] = constraint.cells.map(|cell| self.sets[cell]);
            members(firsts).any(|code| constraint.partners[code] & seconds != seconds)
        };
        self.constraints.iter().find(is_open).map(|constraint| constraint.cells[0])
    }
}
