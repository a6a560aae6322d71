//! Proves that the sum of some cells never rises, or never falls, which rules out positions that boxes alone allow.
//!
//! Say that 12 stones move between piles of the type `0..12`. A move onto a pile of 12 would fail, but it needs a stone on
//! another pile, and so 13 in all. These are the place invariants of Petri nets with all weights 1: see Murata, "Petri nets:
//! properties, analysis and applications" (1989).

use std::collections::BTreeMap;
use std::ops::Range;

use super::action::Action;
use super::cells::{Cells, CodeSet};
use super::model::ActionModel;
use super::{Fuel, Grounding};
use crate::permutation::members;

/// Bounds on the sum of some cells, in every position that a play reaches.
pub(super) struct Total {
    cells: Range<usize>,
    least: Option<i128>,
    most: Option<i128>,
}

/// Those of each array, and of all cells together.
pub(super) fn prove(model: &ActionModel, fuel: &Fuel) -> Grounding<Vec<Total>> {
    let cells = model.cells;
    let mut totals = Vec::new();
    for summed in cells.arrays.iter().cloned().chain(std::iter::once(0..cells.list.len())) {
        let at_start = summed.clone().map(|cell| value(cells, cell, cells.start[cell].into())).sum();
        totals.push(Total { cells: summed, least: Some(at_start), most: Some(at_start) });
    }
    for (action, before, _) in model.usable().filter(|(action, ..)| !action.ends()) {
        for total in &mut totals {
            fuel.burn(1 + action.effects.iter().map(|effect| effect.codes.len() / 2).sum::<usize>())?;
            let (least, most) = change(action, &before, &total.cells, cells);
            if least < 0 {
                total.least = None;
            }
            if most > 0 {
                total.most = None;
            }
        }
        totals.retain(|total| total.least.is_some() || total.most.is_some());
    }
    Ok(totals)
}

impl Total {
    /// Whether some position of a box may have such a sum.
    pub(super) fn allows(&self, sets: &[CodeSet], cells: &Cells) -> bool {
        let values = |cell| members(sets[cell]).map(move |code| value(cells, cell, code));
        let least: i128 = self.cells.clone().filter_map(|cell| values(cell).min()).sum();
        let most: i128 = self.cells.clone().filter_map(|cell| values(cell).max()).sum();
        self.most.is_none_or(|bound| least <= bound) && self.least.is_none_or(|bound| most >= bound)
    }
}

/// The least and the most that an action adds to the sum of the cells `summed`, from the positions in `before`.
fn change(action: &Action, before: &[CodeSet], summed: &Range<usize>, cells: &Cells) -> (i128, i128) {
    // The change is a sum with one term for each old cell. Each term is given by that cell's code.
    let mut terms = BTreeMap::<usize, Vec<i128>>::new();
    for effect in action.effects.iter().filter(|effect| summed.contains(&effect.cell)) {
        let gained = terms.entry(effect.source).or_insert_with(|| vec![0; cells.size(effect.source)]);
        for code in members(before[effect.source]) {
            gained[code] += value(cells, effect.cell, effect.codes[code].into());
        }
        let lost = terms.entry(effect.cell).or_insert_with(|| vec![0; cells.size(effect.cell)]);
        for code in members(before[effect.cell]) {
            lost[code] -= value(cells, effect.cell, code);
        }
    }
    let (mut least, mut most) = (0, 0);
    for (cell, term) in terms {
        least += members(before[cell]).map(|code| term[code]).min().unwrap_or(0);
        most += members(before[cell]).map(|code| term[code]).max().unwrap_or(0);
    }
    (least, most)
}

fn value(cells: &Cells, cell: usize, code: usize) -> i128 {
    cells.list[cell].values[code].into()
}
