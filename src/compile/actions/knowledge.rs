//! What is known of a position on one path through the rules.

use std::rc::Rc;

use super::algebra::Term;
use super::cells::{Cells, Set, single};
use super::{Derivation, Fuel};
use crate::engine::shuffle::members;

/// Cells among which values only change places.
pub(super) struct Bag {
    pub(super) cells: Vec<usize>,
    /// By code: how many of them hold it.
    pub(super) counts: Vec<usize>,
}

#[derive(Clone)]
pub(super) struct Knowledge {
    pub(super) sets: Vec<Set>,
    ties: Vec<Rc<Tie>>,
}

/// The outcome of a test of two cells. Splitting by their values can wait, and is often not needed.
struct Tie {
    cells: [usize; 2],
    /// By code of the first: those that the second may have.
    partners: Vec<Set>,
    has_passed: bool,
}

impl Bag {
    /// The members must be of one type.
    pub(super) fn new(members: Vec<usize>, cells: &Cells) -> Bag {
        let mut counts = vec![0; cells.size(members[0])];
        for &cell in &members {
            counts[usize::from(cells.start[cell])] += 1;
        }
        Bag { cells: members, counts }
    }

    /// `None` if the box has no position with these counts; else whether it was narrowed.
    fn narrow(&self, sets: &mut [Set]) -> Option<bool> {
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
        let mut used_up: Set = 0;
        let mut needed: Set = 0;
        for (code, &count) in self.counts.iter().enumerate() {
            if sure[code] > count || possible[code] < count {
                return None;
            }
            used_up |= Set::from(sure[code] == count) << code;
            needed |= Set::from(possible[code] == count) << code;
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

impl Tie {
    fn narrow(&self, sets: &mut [Set]) -> bool {
        let before = self.cells.map(|cell| sets[cell]);
        let mut after: [Set; 2] = [0; 2];
        for code in members(before[0]) {
            let partners = self.partners[code] & before[1];
            after[0] |= Set::from(partners != 0) << code;
            after[1] |= partners;
        }
        [sets[self.cells[0]], sets[self.cells[1]]] = after;
        after != before
    }
}

impl Knowledge {
    pub(super) fn of_box(sets: Vec<Set>) -> Knowledge {
        Knowledge { sets, ties: Vec::new() }
    }

    pub(super) fn with(&self, cell: usize, set: Set) -> Knowledge {
        let mut narrower = self.clone();
        narrower.sets[cell] &= set;
        narrower
    }

    /// Where a term of two cells is true, or false.
    pub(super) fn with_test(&self, test: &Term, holds: bool) -> Knowledge {
        let mut partners = vec![0; Set::BITS as usize];
        for [first, second] in test.points(&self.sets) {
            partners[first] |= Set::from((test.at([first, second]) != 0) == holds) << second;
        }
        let mut narrower = self.clone();
        narrower.ties.push(Rc::new(Tie { cells: test.cells, partners, has_passed: holds }));
        narrower
    }

    pub(super) fn passed_last_test(&self) -> bool {
        self.ties.last().is_some_and(|tie| tie.has_passed)
    }

    /// Draws the plain conclusions. `None` if they show that no position is like this.
    pub(super) fn settled(mut self, bags: &[Bag], fuel: &Fuel) -> Derivation<Option<Knowledge>> {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            fuel.burn(8 + self.sets.len() / 4)?;
            // A chain of ties is settled in one pass each way.
            for tie in self.ties.iter().chain(self.ties.iter().rev()) {
                fuel.burn(1 + self.sets[tie.cells[0]].count_ones() as usize / 2)?;
                has_changed |= tie.narrow(&mut self.sets);
            }
            if self.sets.contains(&0) {
                return Ok(None);
            }
            for bag in bags {
                fuel.burn(bag.cells.len() * bag.counts.len() / 4)?;
                let Some(is_narrower) = bag.narrow(&mut self.sets) else { return Ok(None) };
                has_changed |= is_narrower;
            }
        }
        Ok(Some(self))
    }

    /// Gives each position to `take`, as a box of its own. False as soon as `take` is, or there seem to be far more
    /// than `most`.
    pub(super) fn each_position(
        self,
        bags: &[Bag],
        most: usize,
        fuel: &Fuel,
        mut take: impl FnMut(Vec<Set>) -> bool,
    ) -> Derivation<bool> {
        // Each with the number of positions that there would be if all branches were like it.
        let mut waiting = vec![(self, 1)];
        while let Some((known, likely)) = waiting.pop() {
            if likely > 16 * most {
                return Ok(false);
            }
            let Some(known) = known.settled(bags, fuel)? else { continue };
            if let Some(open) = known.sets.iter().position(|set| !set.is_power_of_two()) {
                let likely = likely * known.sets[open].count_ones() as usize;
                waiting.extend(members(known.sets[open]).map(|code| (known.with(open, 1 << code), likely)));
            } else if !take(known.sets) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A cell that must be split by its codes before the box alone says all that is known.
    pub(super) fn tied_cell(&self) -> Option<usize> {
        let is_open = |tie: &&Rc<Tie>| {
            let [firsts, seconds] = tie.cells.map(|cell| self.sets[cell]);
            members(firsts).any(|code| tie.partners[code] & seconds != seconds)
        };
        self.ties.iter().find(is_open).map(|tie| tie.cells[0])
    }
}
