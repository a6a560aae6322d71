//! Makes ends of the positions where the rules fail.
//!
//! A deep method skips most positions, so it would pass over an error that only some of them have, and give a worse
//! score or no play. As an end, such a position draws the search. The real moves that are made afterwards then report the
//! error, if a play comes to it within the best score.
//!
//! Say that a move fails wherever `s[1] == 1 and s[2] == 3`. That box of positions becomes an action that finishes the
//! game, at the least cost that any move has.

use super::action::{Action, ActionEnd};
use super::cells::CodeSet;
use super::model::{ActionModel, intersection};
use super::path_condition::PathCondition;
use super::paths::Failing;
use super::{Fuel, Grounding, impossible, totals};
use crate::grounded::MAY_FAIL;
use crate::permutation::members;

const MOST_BOXES: usize = 4096;

/// No move of the game costs less than `least_cost`.
pub(super) fn add_as_actions(model: &mut ActionModel, least_cost: u64, fuel: &Fuel) -> Grounding<()> {
    // An error in a move matters if its position is nearer than the best score, or just as near where moves may be
    // free. An error in the goal matters at that distance too, so its cost is 0.
    let move_cost = least_cost.min(1);
    let mut totals = None;
    let mut room = MOST_BOXES;
    for at in 0..model.controls.len() {
        let in_moves = std::mem::take(&mut model.controls[at].failures);
        for Failing { condition, origin } in in_moves.iter().chain(&model.goal_failures) {
            fuel.burn_pass(condition.sets.len())?;
            let Some(sets) = intersection(&condition.sets, &model.controls[at].reachable) else { continue };
            let mut reached = PathCondition::clone(condition);
            reached.sets = sets;
            for precondition in boxes(reached, model, fuel)? {
                let totals = match &totals {
                    Some(totals) => totals,
                    None => totals.insert(totals::prove(model, fuel)?),
                };
                if !totals.iter().all(|total| total.allows(&precondition, model.cells)) {
                    continue;
                }
                let Some(left) = room.checked_sub(1) else { return impossible(MAY_FAIL) };
                room = left;
                let cost = if origin.is_some() { move_cost } else { 0 };
                let control = &mut model.controls[at];
                control.actions.push(Action {
                    precondition,
                    effects: Vec::new(),
                    cost,
                    outcome: ActionEnd::Fails(*origin),
                });
                control.targets.push(at);
            }
        }
    }
    Ok(())
}

/// Turns a path condition into boxes, by splitting on the cells of its binary constraints until none is left open.
fn boxes(condition: PathCondition, model: &ActionModel, fuel: &Fuel) -> Grounding<Vec<Vec<CodeSet>>> {
    let mut boxes = Vec::new();
    let mut waiting = vec![condition];
    while let Some(condition) = waiting.pop() {
        let Some(condition) = condition.propagated(&model.invariants, fuel)? else { continue };
        if let Some(cell) = condition.constrained_cell() {
            waiting.extend(members(condition.sets[cell]).map(|code| condition.with(cell, 1 << code)));
        } else if boxes.len() == MOST_BOXES {
            return impossible(MAY_FAIL);
        } else {
            boxes.push(condition.sets);
        }
    }
    Ok(boxes)
}
