//! The actions of a game, and what they show about the positions that plays reach.
//!
//! Each array is first assumed to be a [`Bag`]. The start is such, so if no action can break that, it is proved.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, VecDeque};
use std::rc::Rc;

use super::action::{Action, Effect};
use super::cells::{Cells, Set, single};
use super::knowledge::{Bag, Knowledge};
use super::paths::Paths;
use super::{Derivation, Fuel, impossible};
use crate::compile::ir::Routine;
use crate::engine::derived::TOO_MANY_CASES;

/// The sets in the boxes of all actions.
const MOST_SETS: usize = 1 << 22;

/// The positions with one combination of the control variables.
pub(super) struct Control {
    pub(super) actions: Vec<Action>,
    /// For each action, the control that it leads to.
    pub(super) targets: Vec<usize>,
    /// A box around those that plays reach, whose sets are empty if there are none.
    pub(super) reach: Vec<Set>,
    /// Those where a move fails.
    pub(super) failures: Vec<Rc<Knowledge>>,
}

pub(super) struct Model<'a> {
    pub(super) cells: &'a Cells,
    pub(super) bags: Vec<Bag>,
    /// That of the start is the first.
    pub(super) controls: Vec<Control>,
    /// Their places, by the codes of the control variables.
    pub(super) places: HashMap<Vec<u8>, usize>,
    pub(super) goals: Vec<Vec<Set>>,
    /// The positions where the goal fails.
    pub(super) goal_failures: Vec<Rc<Knowledge>>,
}

impl Action {
    /// `before` must lie within its own box.
    pub(super) fn image(&self, before: &[Set]) -> Vec<Set> {
        let mut after = before.to_vec();
        for write in &self.writes {
            after[write.cell] = write.image(before[write.source]);
        }
        after
    }

    fn keeps(&self, bag: &Bag, before: &[Set]) -> bool {
        // What leaves the bag and what comes in: a code where it is known, and else the cell that held it.
        let mut old = Vec::new();
        let mut new = Vec::new();
        for write in self.writes.iter().filter(|write| bag.cells.binary_search(&write.cell).is_ok()) {
            old.push(single(before[write.cell]).ok_or(write.cell));
            new.push(match single(write.image(before[write.source])) {
                Some(code) => Ok(code),
                None if write.copies(before[write.source]) => Err(write.source),
                None => return false,
            });
        }
        old.sort_unstable();
        new.sort_unstable();
        old == new
    }
}

/// The positions of both boxes, if there are any.
pub(super) fn overlap(one: &[Set], other: &[Set]) -> Option<Vec<Set>> {
    let both: Vec<Set> = one.iter().zip(other).map(|(one, other)| one & other).collect();
    (!both.contains(&0)).then_some(both)
}

impl<'a> Model<'a> {
    pub(super) fn new(
        cells: &'a Cells,
        moves: &Routine,
        goal: Option<&Routine>,
        fuel: &Fuel,
    ) -> Derivation<Self> {
        let bags = cells.arrays.iter().map(|array| Bag::new(array.clone().collect(), cells)).collect();
        let mut model = Model {
            cells,
            bags,
            controls: Vec::new(),
            places: HashMap::new(),
            goals: Vec::new(),
            goal_failures: Vec::new(),
        };
        let mut may_join = true;
        loop {
            model.list_actions(moves, fuel)?;
            model.find_reach(fuel)?;
            let broken = model.take_broken_bags(fuel)?;
            if broken.is_empty() {
                break;
            }
            if std::mem::take(&mut may_join) {
                model.join(broken);
            }
        }
        if let Some(goal) = goal {
            let mut paths = Paths::new(goal, cells, &model.bags, fuel);
            let found = paths.within(cells.everything(), true)?;
            model.goal_failures = paths.failures;
            model.goals = found.into_iter().map(|action| action.before).collect();
        }
        Ok(model)
    }

    fn list_actions(&mut self, moves: &Routine, fuel: &Fuel) -> Derivation<()> {
        let cells = self.cells;
        let mut paths = Paths::new(moves, cells, &self.bags, fuel);
        let mut combinations = vec![cells.control.iter().map(|&cell| cells.start[cell]).collect::<Vec<_>>()];
        self.places = HashMap::from([(combinations[0].clone(), 0)]);
        self.controls.clear();
        let mut sets = 0;
        while let Some(codes) = combinations.get(self.controls.len()).cloned() {
            let mut within = cells.everything();
            for (&cell, &code) in cells.control.iter().zip(&codes) {
                within[cell] = 1 << code;
            }
            let actions = paths.within(within, false)?;
            sets += (actions.len() + 1) * cells.list.len();
            if sets > MOST_SETS {
                return impossible(TOO_MANY_CASES);
            }
            let mut targets = Vec::new();
            for action in &actions {
                let mut after = codes.clone();
                for write in &action.writes {
                    if let Some(at) = cells.control.iter().position(|&cell| cell == write.cell) {
                        after[at] = write.codes[0];
                    }
                }
                targets.push(*self.places.entry(after).or_insert_with_key(|after| {
                    combinations.push(after.clone());
                    combinations.len() - 1
                }));
            }
            let failures = std::mem::take(&mut paths.failures);
            self.controls.push(Control { actions, targets, reach: vec![0; cells.list.len()], failures });
        }
        Ok(())
    }

    /// Widens the boxes from the start's until no action leads out of them.
    fn find_reach(&mut self, fuel: &Fuel) -> Derivation<()> {
        self.controls[0].reach = self.cells.start.iter().map(|&code| 1 << code).collect();
        let mut waiting = VecDeque::from([0]);
        let mut is_waiting = vec![false; self.controls.len()];
        while let Some(from) = waiting.pop_front() {
            is_waiting[from] = false;
            for at in 0..self.controls[from].actions.len() {
                let Control { actions, targets, reach, .. } = &self.controls[from];
                let action = &actions[at];
                let to = targets[at];
                fuel.burn_pass(reach.len())?;
                if action.ends() {
                    continue;
                }
                let Some(before) = overlap(&action.before, reach) else { continue };
                fuel.burn(
                    reach.len() / 4 + action.writes.iter().map(|write| write.codes.len() / 4).sum::<usize>(),
                )?;
                let after = action.image(&before);
                let mut has_grown = false;
                for (set, more) in self.controls[to].reach.iter_mut().zip(after) {
                    has_grown |= more & !*set != 0;
                    *set |= more;
                }
                if has_grown && !std::mem::replace(&mut is_waiting[to], true) {
                    waiting.push_back(to);
                }
            }
        }
        Ok(())
    }

    /// Each action that a play may use: where it may, and the control that it leads to.
    pub(super) fn usable(&self) -> impl Iterator<Item = (&Action, Vec<Set>, usize)> {
        self.controls.iter().flat_map(|control| {
            let actions = control.actions.iter().zip(&control.targets);
            actions.filter_map(|(action, &to)| Some((action, overlap(&action.before, &control.reach)?, to)))
        })
    }

    /// By control: no play comes there for less.
    pub(super) fn least_costs(&self) -> Vec<u64> {
        let mut costs = vec![u64::MAX; self.controls.len()];
        let mut queue = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((cost, at))) = queue.pop() {
            if cost < costs[at] {
                costs[at] = cost;
                let Control { actions, targets, .. } = &self.controls[at];
                for (action, &to) in actions.iter().zip(targets) {
                    queue.push(Reverse((cost.saturating_add(action.cost), to)));
                }
            }
        }
        costs
    }

    fn take_broken_bags(&mut self, fuel: &Fuel) -> Derivation<Vec<Bag>> {
        let mut is_broken = vec![false; self.bags.len()];
        for (action, before, _) in self.usable() {
            fuel.burn(before.len() / 8 + 4 * action.writes.len() * self.bags.len())?;
            for (bag, is_broken) in self.bags.iter().zip(&mut is_broken) {
                *is_broken = *is_broken || !action.keeps(bag, &before);
            }
        }
        let mut is_broken = is_broken.into_iter();
        Ok(self.bags.extract_if(.., |_| is_broken.next() == Some(true)).collect())
    }

    /// Values may pass between arrays of one type, as between the faces of a cube.
    fn join(&mut self, mut broken: Vec<Bag>) {
        let cells = self.cells;
        while let Some(mut bag) = broken.pop() {
            let values = &cells.list[bag.cells[0]].values;
            let alone = bag.cells.len();
            for other in broken.extract_if(.., |other| cells.list[other.cells[0]].values == *values) {
                bag.cells.extend(other.cells);
            }
            if bag.cells.len() > alone {
                bag.cells.sort_unstable();
                self.bags.push(Bag::new(bag.cells, cells));
            }
        }
    }

    /// Whether values are permuted, by moves that differ in cost.
    pub(super) fn may_price_values(&self) -> bool {
        let actions = self.controls.iter().flat_map(|control| &control.actions);
        let mut costs = actions.filter(|action| action.effect != Effect::Fails).map(|action| action.cost);
        let first = costs.next();
        !self.bags.is_empty() && costs.any(|cost| Some(cost) != first)
    }

    /// Whether the sum of all codes falls with every move, or rises with every move.
    pub(super) fn is_one_way(&self) -> bool {
        let mut signs = [false; 3];
        for (action, before, _) in self.usable().filter(|(action, ..)| !action.ends()) {
            let mut change = 0;
            for write in &action.writes {
                let codes = single(before[write.cell]).zip(single(write.image(before[write.source])));
                let Some((old, new)) = codes else { return false };
                change += i32::from(new) - i32::from(old);
            }
            signs[(change.signum() + 1) as usize] = true;
        }
        matches!(signs, [true, false, false] | [false, false, true])
    }
}
