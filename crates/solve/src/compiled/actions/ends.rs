//! The positions from which regression begins: those where the game ends, and those where the rules fail.

use bestplay_base::random::Random;

use super::action::ActionEnd;
use super::cells::{CodeSet, single};
use super::model::{ActionModel, ControlState, intersection};
use super::path_condition::PathCondition;
use super::{Fuel, Grounding, Subject, impossible};
use crate::grounded::{ErrorEnds, Ungrounded};
use crate::permutation::members;

const MOST_ENDS: usize = 1 << 14;
/// If the goal has more positions than that, so many are drawn at random to test the estimate on.
const SAMPLES: usize = 256;

/// Each entry of a list is the words of a position, and then what it costs to end the game there.
pub(super) struct Ends {
    pub(super) list: Vec<u64>,
    pub(super) errors: ErrorEnds,
}

/// The reachable boxes of one control state in which the game ends, each with the cost of ending it.
fn ending_boxes<'a>(
    model: &'a ActionModel,
    control: &'a ControlState,
) -> impl Iterator<Item = (Vec<CodeSet>, u64)> {
    let finishing = control.actions.iter().filter(|action| action.outcome == ActionEnd::Finishes);
    let boxes =
        model.goals.iter().map(|goal| (goal, 0)).chain(finishing.map(|it| (&it.precondition, it.cost)));
    boxes.filter_map(|(sets, cost)| Some((intersection(sets, &control.reachable)?, cost)))
}

/// All positions where the game ends.
pub(super) fn of_game(model: &ActionModel, fuel: &Fuel) -> Grounding<Vec<u64>> {
    let mut list = Vec::new();
    for control in &model.controls {
        fuel.burn_pass(control.reachable.len() * model.goals.len().max(1))?;
        for (sets, cost) in ending_boxes(model, control) {
            if !add_box(&mut list, sets, cost, model, fuel)? {
                return impossible("the goal has too many positions");
            }
        }
    }
    Ok(list)
}

/// Adds the positions where the rules fail, as far as there is room.
pub(super) fn with_errors(
    list: Vec<u64>,
    model: &ActionModel,
    subject: &Subject,
    fuel: &Fuel,
) -> Grounding<Ends> {
    let mut ends = Ends { list, errors: ErrorEnds { are_among_ends: false, unlisted_from: u64::MAX } };
    let mut least_costs = None;
    for (at, control) in model.controls.iter().enumerate() {
        for action in &control.actions {
            let ActionEnd::Fails(origin) = action.outcome else { continue };
            let listed = ends.list.len();
            if !add_box(&mut ends.list, action.precondition.clone(), action.cost, model, fuel)? {
                ends.list.truncate(listed);
                let nearest = least_costs.get_or_insert_with(|| model.least_costs())[at];
                ends.errors.unlisted_from =
                    ends.errors.unlisted_from.min(nearest.saturating_add(action.cost));
                if ends.errors.unlisted_from <= 1 {
                    return Err(Ungrounded::Impossible(subject.may_fail(origin)));
                }
            }
            ends.errors.are_among_ends |= ends.list.len() > listed;
        }
    }
    Ok(ends)
}

/// Lists each position of a box that satisfies the invariants. Returns whether there was room for all.
fn add_box(
    list: &mut Vec<u64>,
    sets: Vec<CodeSet>,
    cost: u64,
    model: &ActionModel,
    fuel: &Fuel,
) -> Grounding<bool> {
    PathCondition::of_box(sets).each_position(&model.invariants, MOST_ENDS, fuel, |sets| {
        push(list, sets, cost, model);
        list.len() <= MOST_ENDS * (model.cells.words + 1)
    })
}

fn push(list: &mut Vec<u64>, position: Vec<CodeSet>, cost: u64, model: &ActionModel) {
    list.extend(model.cells.pack(position.into_iter().filter_map(single)));
    list.push(cost);
}

/// Some positions where the game ends, drawn one cell at a time.
pub(super) fn sample(model: &ActionModel, fuel: &Fuel) -> Grounding<Vec<u64>> {
    let boxes: Vec<_> = model.controls.iter().flat_map(|control| ending_boxes(model, control)).collect();
    let mut random = Random::new(0);
    let mut list = Vec::new();
    if boxes.is_empty() {
        return Ok(list);
    }
    for _ in 0..SAMPLES {
        let (sets, cost) = &boxes[random.below(boxes.len() as u64) as usize];
        let mut drawn = PathCondition::of_box(sets.clone()).propagated(&model.invariants, fuel)?;
        while let Some(condition) = drawn {
            let Some(open) = condition.sets.iter().position(|set| !set.is_power_of_two()) else {
                push(&mut list, condition.sets, *cost, model);
                break;
            };
            let codes: Vec<usize> = members(condition.sets[open]).collect();
            let code = codes[random.below(codes.len() as u64) as usize];
            drawn = condition.with(open, 1 << code).propagated(&model.invariants, fuel)?;
        }
    }
    Ok(list)
}
