//! Makes ends of the positions where the rules fail.
//!
//! A deep method skips most positions, so it would pass over an error that only some of them have, and give a worse
//! score or no play. As an end, such a position draws the search. The real moves that are made afterwards then report the
//! error, if a play comes to it within the best score.
//!
//! Say that a move fails wherever `s[1] == 1 and s[2] == 3`. That box of positions becomes an action that finishes the
//! game, at the least cost that any move has.

use super::action::{Action, Effect};
use super::cells::Set;
use super::knowledge::Knowledge;
use super::model::{Model, overlap};
use super::{Derivation, Fuel, impossible};
use crate::engine::shuffle::members;

const MOST_BOXES: usize = 4096;

/// No move of the game costs less than `least_cost`.
pub(super) fn add_as_actions(model: &mut Model, least_cost: u64, fuel: &Fuel) -> Derivation<()> {
    // An error in a move could change the answer if its position is nearer than the best score, or as near where moves
    // may be free. One in the goal always could.
    let move_cost = least_cost.min(1);
    let mut room = MOST_BOXES;
    for at in 0..model.controls.len() {
        let in_moves = std::mem::take(&mut model.controls[at].failures);
        let in_moves = in_moves.iter().map(|failure| (failure, move_cost));
        for (failure, cost) in in_moves.chain(model.goal_failures.iter().map(|failure| (failure, 0))) {
            fuel.burn_pass(failure.sets.len())?;
            let Some(sets) = overlap(&failure.sets, &model.controls[at].reach) else { continue };
            let mut reached = Knowledge::clone(failure);
            reached.sets = sets;
            for before in boxes(reached, model, &mut room, fuel)? {
                let control = &mut model.controls[at];
                control.actions.push(Action { before, writes: Vec::new(), cost, effect: Effect::Fails });
                control.targets.push(at);
            }
        }
    }
    Ok(())
}

/// Splits by the cells that tests have compared, until boxes alone say which positions fail.
fn boxes(known: Knowledge, model: &Model, room: &mut usize, fuel: &Fuel) -> Derivation<Vec<Vec<Set>>> {
    let mut boxes = Vec::new();
    let mut waiting = vec![known];
    while let Some(known) = waiting.pop() {
        let Some(known) = known.settled(&model.bags, fuel)? else { continue };
        if let Some(cell) = known.tied_cell() {
            waiting.extend(members(known.sets[cell]).map(|code| known.with(cell, 1 << code)));
        } else if *room == 0 {
            return impossible(super::MAY_FAIL);
        } else {
            *room -= 1;
            boxes.push(known.sets);
        }
    }
    Ok(boxes)
}
