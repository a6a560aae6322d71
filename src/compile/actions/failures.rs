//! Makes ends of the few positions where the rules fail.
//!
//! A search from the start soon meets an error that many positions have. One that few have, as in the move that
//! finishes, would be skipped, and leave a worse score or no play. As an end it draws the search, and the real moves
//! that are made afterwards report it.

use super::action::Action;
use super::knowledge::Knowledge;
use super::model::{Model, overlap};
use super::{Derivation, Fuel};
use crate::engine::derived::Underived;

const MOST_POSITIONS: usize = 256;
/// So that only an error nearer than the best score is sought, as by a search from the start.
const COST: u64 = 1;

/// Returns whether there are any.
pub(super) fn add_as_ends(model: &mut Model, fuel: &Fuel) -> Derivation<bool> {
    let mut room = MOST_POSITIONS;
    for failure in std::mem::take(&mut model.failures) {
        match add(model, &failure, &mut room, fuel) {
            Err(Underived::OutOfFuel) => break,
            other => other?,
        }
    }
    Ok(room < MOST_POSITIONS)
}

fn add(model: &mut Model, failure: &Knowledge, room: &mut usize, fuel: &Fuel) -> Derivation<()> {
    let mut found = Vec::new();
    for (at, control) in model.controls.iter().enumerate() {
        fuel.burn_pass(failure.sets.len())?;
        let Some(sets) = overlap(&failure.sets, &control.reach) else { continue };
        let mut known = failure.clone();
        known.sets = sets;
        let take = |sets| {
            found.push((at, sets));
            found.len() <= *room
        };
        if !known.each_position(&model.bags, MOST_POSITIONS, fuel, take)? {
            return Ok(());
        }
    }
    *room -= found.len();
    for (at, before) in found {
        let control = &mut model.controls[at];
        control.actions.push(Action { before, writes: Vec::new(), cost: COST, finishes: true });
        control.targets.push(at);
    }
    Ok(())
}
