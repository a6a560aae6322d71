//! The positions where a search from the ends begins: those where the game ends, and those where the rules fail.

use super::action::Effect;
use super::cells::{Set, single};
use super::knowledge::Knowledge;
use super::model::{Control, Model, overlap};
use super::{Derivation, Fuel, impossible};
use crate::base::random::Random;
use crate::engine::derived::ErrorEnds;
use crate::engine::shuffle::members;

const MOST_ENDS: usize = 1 << 14;
/// Of a goal with more positions than that, so many are drawn to test the estimate on.
const SAMPLES: usize = 256;

/// Each entry of a list is the words of a position, and then what it costs to end the game there.
pub(super) struct Ends {
    pub(super) list: Vec<u64>,
    pub(super) errors: ErrorEnds,
}

/// The boxes of a control on which the game ends, each with its cost.
fn ending_boxes<'a>(model: &'a Model, control: &'a Control) -> impl Iterator<Item = (Vec<Set>, u64)> {
    let finishing = control.actions.iter().filter(|action| action.effect == Effect::Finishes);
    let boxes = model.goals.iter().map(|goal| (goal, 0)).chain(finishing.map(|it| (&it.before, it.cost)));
    boxes.filter_map(|(sets, cost)| Some((overlap(sets, &control.reach)?, cost)))
}

/// All positions where the game ends.
pub(super) fn of_game(model: &Model, fuel: &Fuel) -> Derivation<Vec<u64>> {
    let mut list = Vec::new();
    for control in &model.controls {
        fuel.burn_pass(control.reach.len() * model.goals.len().max(1))?;
        for (sets, cost) in ending_boxes(model, control) {
            if !add_box(&mut list, sets, cost, model, fuel)? {
                return impossible("the goal has too many positions");
            }
        }
    }
    Ok(list)
}

/// Adds the positions where the rules fail, as far as there is room.
pub(super) fn with_errors(list: Vec<u64>, model: &Model, fuel: &Fuel) -> Derivation<Ends> {
    let mut ends = Ends { list, errors: ErrorEnds { are_among_ends: false, unlisted_from: u64::MAX } };
    let mut least_costs = None;
    for (at, control) in model.controls.iter().enumerate() {
        for action in control.actions.iter().filter(|action| action.effect == Effect::Fails) {
            let listed = ends.list.len();
            if !add_box(&mut ends.list, action.before.clone(), action.cost, model, fuel)? {
                ends.list.truncate(listed);
                let nearest = least_costs.get_or_insert_with(|| model.least_costs())[at];
                ends.errors.unlisted_from =
                    ends.errors.unlisted_from.min(nearest.saturating_add(action.cost));
            }
            ends.errors.are_among_ends |= ends.list.len() > listed;
        }
    }
    if ends.errors.unlisted_from <= 1 { impossible(super::MAY_FAIL) } else { Ok(ends) }
}

/// Returns whether there was room for all its positions.
fn add_box(list: &mut Vec<u64>, sets: Vec<Set>, cost: u64, model: &Model, fuel: &Fuel) -> Derivation<bool> {
    Knowledge::of_box(sets).each_position(&model.bags, MOST_ENDS, fuel, |sets| {
        push(list, sets, cost, model);
        list.len() <= MOST_ENDS * (model.cells.words + 1)
    })
}

fn push(list: &mut Vec<u64>, position: Vec<Set>, cost: u64, model: &Model) {
    list.extend(model.cells.pack(position.into_iter().filter_map(single)));
    list.push(cost);
}

/// Some positions where the game ends, drawn one cell at a time.
pub(super) fn sample(model: &Model, fuel: &Fuel) -> Derivation<Vec<u64>> {
    let boxes: Vec<_> = model.controls.iter().flat_map(|control| ending_boxes(model, control)).collect();
    let mut random = Random::new(0);
    let mut list = Vec::new();
    if boxes.is_empty() {
        return Ok(list);
    }
    for _ in 0..SAMPLES {
        let (sets, cost) = &boxes[random.below(boxes.len() as u64) as usize];
        let mut drawn = Knowledge::of_box(sets.clone()).settled(&model.bags, fuel)?;
        while let Some(known) = drawn {
            let Some(open) = known.sets.iter().position(|set| !set.is_power_of_two()) else {
                push(&mut list, known.sets, *cost, model);
                break;
            };
            let codes: Vec<usize> = members(known.sets[open]).collect();
            let code = codes[random.below(codes.len() as u64) as usize];
            drawn = known.with(open, 1 << code).settled(&model.bags, fuel)?;
        }
    }
    Ok(list)
}
