//! Regression: the inverse of each action, which leads from a position to its predecessors.
//!
//! An action that loses information has several inverses. If `a := 0` applies where `a` is 1 or 2, then one inverse
//! sets `a` to 1, and another sets it to 2.

use std::collections::HashMap;

use super::action::{Action, Effect};
use super::cells::CodeSet;
use super::model::ActionModel;
use super::{Fuel, Grounding, impossible};
use crate::permutation::members;

const MOST_INVERSES: usize = 1 << 15;
/// A new box is compared with so many of the latest, to see whether it can be merged with one.
const MOST_COMPARED: usize = 32;

/// From any position within `boxes`, the effects `restores` give a predecessor.
pub(super) struct InverseAction {
    pub(super) boxes: Vec<Vec<CodeSet>>,
    pub(super) restores: Vec<Effect>,
    pub(super) cost: u64,
}

/// The inverses of all actions that plays may use, listed by the control state in which they apply.
pub(super) fn inverses(model: &ActionModel, fuel: &Fuel) -> Grounding<Vec<Vec<InverseAction>>> {
    let mut all: Vec<Vec<InverseAction>> = model.controls.iter().map(|_| Vec::new()).collect();
    let mut places = HashMap::new();
    let mut count = 0;
    for (action, before, to) in model.usable().filter(|(action, ..)| !action.ends()) {
        let mut waiting = vec![before];
        while let Some(before) = waiting.pop() {
            fuel.burn(16 + before.len() / 4 + 8 * action.effects.len())?;
            if let Some(lost) = lost_cell(action, &before) {
                for code in members(before[lost]) {
                    let mut part = before.clone();
                    part[lost] = 1 << code;
                    waiting.push(part);
                }
                continue;
            }
            count += 1;
            if count > MOST_INVERSES {
                return impossible("a move overwrites too much to be undone");
            }
            let restores = restores(action, &before, model);
            let place =
                *places.entry((to, restores, action.cost)).or_insert_with_key(|(_, restores, cost)| {
                    all[to].push(InverseAction {
                        boxes: Vec::new(),
                        restores: restores.clone(),
                        cost: *cost,
                    });
                    all[to].len() - 1
                });
            add_box(&mut all[to][place].boxes, action.image(&before), fuel)?;
        }
    }
    Ok(all)
}

/// A cell whose old code cannot be read off exactly one new cell. The action is split by its codes, and each part
/// inverted.
fn lost_cell(action: &Action, before: &[CodeSet]) -> Option<usize> {
    let is_lost = |&cell: &usize| {
        if before[cell].is_power_of_two() {
            return false;
        }
        let is_written = action.effects.binary_search_by_key(&cell, |effect| effect.cell).is_ok();
        let mut images = action.effects.iter().filter_map(|effect| witness(effect, cell, before));
        match (images.next(), images.next()) {
            (None, _) => is_written,
            (Some(image), None) => !is_written || image.count_ones() != before[cell].count_ones(),
            _ => true,
        }
    };
    action.effects.iter().flat_map(|effect| [effect.cell, effect.source]).find(is_lost)
}

/// The codes that `effect` gives, if they depend on `cell`.
fn witness(effect: &Effect, cell: usize, before: &[CodeSet]) -> Option<CodeSet> {
    if effect.source != cell {
        return None;
    }
    let image = effect.image(before[cell]);
    if image.is_power_of_two() { None } else { Some(image) }
}

/// The effects that undo an action on the box `before`, which must have no [`lost_cell`].
fn restores(action: &Action, before: &[CodeSet], model: &ActionModel) -> Vec<Effect> {
    let mut restores = Vec::new();
    for &Effect { cell, .. } in &action.effects {
        let Some(witness) = action.effects.iter().find(|effect| witness(effect, cell, before).is_some())
        else {
            restores.push(Effect::constant(cell, before[cell].trailing_zeros() as u8, model.cells));
            continue;
        };
        let mut codes = vec![0; model.cells.size(witness.cell)];
        for code in members(before[cell]) {
            codes[usize::from(witness.codes[code])] = code as u8;
        }
        restores.push(Effect { cell, source: witness.cell, codes });
    }
    restores
}

/// Adds a box. Two boxes that differ in only one cell are merged into one.
fn add_box(boxes: &mut Vec<Vec<CodeSet>>, mut new: Vec<CodeSet>, fuel: &Fuel) -> Grounding<()> {
    loop {
        let first = boxes.len().saturating_sub(MOST_COMPARED);
        fuel.burn_pass((boxes.len() - first) * new.len())?;
        let is_near =
            |old: &Vec<CodeSet>| old.iter().zip(&new).filter(|(old, new)| old != new).nth(1).is_none();
        let Some(near) = boxes[first..].iter().rposition(is_near) else { break };
        for (set, more) in new.iter_mut().zip(boxes.remove(first + near)) {
            *set |= more;
        }
    }
    boxes.push(new);
    Ok(())
}
