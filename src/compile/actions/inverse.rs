//! The game backwards: the inverse of each action.

use std::collections::HashMap;

use super::action::{Action, Write};
use super::cells::Set;
use super::model::Model;
use super::{Derivation, Fuel, impossible};
use crate::engine::shuffle::members;

const MOST_INVERSES: usize = 1 << 15;
/// A new box is compared with so many of the latest, to see if the two make one.
const MOST_COMPARED: usize = 32;

/// Leads from each position of some boxes to one that has a move there.
pub(super) struct Inverse {
    pub(super) boxes: Vec<Vec<Set>>,
    pub(super) restores: Vec<Write>,
    pub(super) cost: u64,
}

/// By the control that they lead back from.
pub(super) fn inverses(model: &Model, fuel: &Fuel) -> Derivation<Vec<Vec<Inverse>>> {
    let mut all: Vec<Vec<Inverse>> = model.controls.iter().map(|_| Vec::new()).collect();
    let mut places = HashMap::new();
    let mut count = 0;
    for (action, before, to) in model.usable().filter(|(action, ..)| !action.ends()) {
        let mut waiting = vec![before];
        while let Some(before) = waiting.pop() {
            fuel.burn(16 + before.len() / 4 + 8 * action.writes.len())?;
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
                    all[to].push(Inverse { boxes: Vec::new(), restores: restores.clone(), cost: *cost });
                    all[to].len() - 1
                });
            add_box(&mut all[to][place].boxes, action.image(&before), fuel)?;
        }
    }
    Ok(all)
}

/// A cell whose old code cannot be read off exactly one new cell, so that each must be tried.
fn lost_cell(action: &Action, before: &[Set]) -> Option<usize> {
    let is_lost = |&cell: &usize| {
        if before[cell].is_power_of_two() {
            return false;
        }
        let is_written = action.writes.binary_search_by_key(&cell, |write| write.cell).is_ok();
        let mut images = action.writes.iter().filter_map(|write| witness(write, cell, before));
        match (images.next(), images.next()) {
            (None, _) => is_written,
            (Some(image), None) => !is_written || image.count_ones() != before[cell].count_ones(),
            _ => true,
        }
    };
    action.writes.iter().flat_map(|write| [write.cell, write.source]).find(is_lost)
}

/// The codes that `write` gives, if they depend on `cell`.
fn witness(write: &Write, cell: usize, before: &[Set]) -> Option<Set> {
    if write.source != cell {
        return None;
    }
    let image = write.image(before[cell]);
    if image.is_power_of_two() { None } else { Some(image) }
}

/// No cell may be lost.
fn restores(action: &Action, before: &[Set], model: &Model) -> Vec<Write> {
    let mut restores = Vec::new();
    for &Write { cell, .. } in &action.writes {
        let Some(witness) = action.writes.iter().find(|write| witness(write, cell, before).is_some()) else {
            restores.push(Write::constant(cell, before[cell].trailing_zeros() as u8, model.cells));
            continue;
        };
        let mut codes = vec![0; model.cells.size(witness.cell)];
        for code in members(before[cell]) {
            codes[usize::from(witness.codes[code])] = code as u8;
        }
        restores.push(Write { cell, source: witness.cell, codes });
    }
    restores
}

/// Two boxes that differ in one cell make one.
fn add_box(boxes: &mut Vec<Vec<Set>>, mut new: Vec<Set>, fuel: &Fuel) -> Derivation<()> {
    loop {
        let first = boxes.len().saturating_sub(MOST_COMPARED);
        fuel.burn_pass((boxes.len() - first) * new.len())?;
        let is_near = |old: &Vec<Set>| old.iter().zip(&new).filter(|(old, new)| old != new).nth(1).is_none();
        let Some(near) = boxes[first..].iter().rposition(is_near) else { break };
        for (set, more) in new.iter_mut().zip(boxes.remove(first + near)) {
            *set |= more;
        }
    }
    boxes.push(new);
    Ok(())
}
