//! The actions of a game, and the invariants that they prove about reachable positions.
//!
//! Each control state gets a box around its reachable positions. That is a least fixed point, as in Cousot and Cousot,
//! "Abstract Interpretation" (1977).
//!
//! Each array is first assumed to have a [`PermutationInvariant`], which is true at the start. Candidates that some
//! action breaks are dropped, and the actions are listed again, until the rest are inductive. This follows Flanagan and
//! Leino, "Houdini, an Annotation Assistant for ESC/Java" (2001).

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, VecDeque};

use bestplay_compiler::ir::Routine;

use super::action::Action;
use super::cells::{Cells, CodeSet, single};
use super::path_condition::PermutationInvariant;
use super::paths::{Failing, ForkingExecutor};
use super::{Fuel, Grounding, impossible};
use crate::grounded::TOO_MANY_CASES;

/// The most sets of codes in the preconditions of all actions together.
const MOST_SETS: usize = 1 << 22;

/// The positions with one combination of the control variables.
pub(super) struct ControlState {
    pub(super) actions: Vec<Action>,
    /// For each action, the control state that it leads to.
    pub(super) targets: Vec<usize>,
    /// A box around the positions that plays reach. Its sets are empty if there are none.
    pub(super) reachable: Vec<CodeSet>,
    /// The path conditions under which a move fails.
    pub(super) failures: Vec<Failing>,
}

pub(super) struct ActionModel<'a> {
    pub(super) cells: &'a Cells,
    pub(super) invariants: Vec<PermutationInvariant>,
    /// The first is the control state of the start.
    pub(super) controls: Vec<ControlState>,
    /// The place of each in `controls`, by the codes of the control variables.
    pub(super) places: HashMap<Vec<u8>, usize>,
    pub(super) goals: Vec<Vec<CodeSet>>,
    /// The path conditions under which evaluating the goal is an error.
    pub(super) goal_failures: Vec<Failing>,
}

impl Action {
    /// A box around the successors of the positions in `before`, which must lie within the precondition.
    pub(super) fn image(&self, before: &[CodeSet]) -> Vec<CodeSet> {
        let mut after = before.to_vec();
        for effect in &self.effects {
            after[effect.cell] = effect.image(before[effect.source]);
        }
        after
    }

    /// Whether the action keeps an invariant true, from every position in `before`.
    fn preserves(&self, invariant: &PermutationInvariant, before: &[CodeSet]) -> bool {
        // The values that are overwritten must be the values that are written. Each is named by its code where that is
        // known (`Ok`), and otherwise by the cell that held it (`Err`).
        let mut old = Vec::new();
        let mut new = Vec::new();
        for effect in self.effects.iter().filter(|effect| invariant.cells.binary_search(&effect.cell).is_ok())
        {
            old.push(single(before[effect.cell]).ok_or(effect.cell));
            new.push(match single(effect.image(before[effect.source])) {
                Some(code) => Ok(code),
                None if effect.copies(before[effect.source]) => Err(effect.source),
                None => return false,
            });
        }
        old.sort_unstable();
        new.sort_unstable();
        old == new
    }
}

/// The positions of both boxes, if there are any.
pub(super) fn intersection(one: &[CodeSet], other: &[CodeSet]) -> Option<Vec<CodeSet>> {
    let both: Vec<CodeSet> = one.iter().zip(other).map(|(one, other)| one & other).collect();
    (!both.contains(&0)).then_some(both)
}

impl<'a> ActionModel<'a> {
    pub(super) fn new(
        cells: &'a Cells,
        moves: &Routine,
        goal: Option<&Routine>,
        fuel: &Fuel,
    ) -> Grounding<Self> {
        let candidate =
            |array: &std::ops::Range<usize>| PermutationInvariant::new(array.clone().collect(), cells);
        let mut model = ActionModel {
            cells,
            invariants: cells.arrays.iter().map(candidate).collect(),
            controls: Vec::new(),
            places: HashMap::new(),
            goals: Vec::new(),
            goal_failures: Vec::new(),
        };
        let mut may_join = true;
        loop {
            model.list_actions(moves, fuel)?;
            model.find_reachable(fuel)?;
            let broken = model.take_broken_invariants(fuel)?;
            if broken.is_empty() {
                break;
            }
            if std::mem::take(&mut may_join) {
                model.join(broken);
            }
        }
        if let Some(goal) = goal {
            let mut paths = ForkingExecutor::new(goal, cells, &model.invariants, fuel);
            let found = paths.actions_within(cells.everything(), true)?;
            model.goal_failures = paths.failures;
            model.goals = found.into_iter().map(|action| action.precondition).collect();
        }
        Ok(model)
    }

    /// Executes the moves in each control state that actions lead to, assuming the present candidate invariants.
    fn list_actions(&mut self, moves: &Routine, fuel: &Fuel) -> Grounding<()> {
        let cells = self.cells;
        let mut paths = ForkingExecutor::new(moves, cells, &self.invariants, fuel);
        let mut combinations = vec![cells.control.iter().map(|&cell| cells.start[cell]).collect::<Vec<_>>()];
        self.places = HashMap::from([(combinations[0].clone(), 0)]);
        self.controls.clear();
        let mut sets = 0;
        while let Some(codes) = combinations.get(self.controls.len()).cloned() {
            let mut within = cells.everything();
            for (&cell, &code) in cells.control.iter().zip(&codes) {
                within[cell] = 1 << code;
            }
            let actions = paths.actions_within(within, false)?;
            sets += (actions.len() + 1) * cells.list.len();
            if sets > MOST_SETS {
                return impossible(TOO_MANY_CASES);
            }
            let mut targets = Vec::new();
            for action in &actions {
                let mut after = codes.clone();
                for effect in &action.effects {
                    if let Some(at) = cells.control.iter().position(|&cell| cell == effect.cell) {
                        after[at] = effect.codes[0];
                    }
                }
                targets.push(*self.places.entry(after).or_insert_with_key(|after| {
                    combinations.push(after.clone());
                    combinations.len() - 1
                }));
            }
            let failures = std::mem::take(&mut paths.failures);
            self.controls.push(ControlState {
                actions,
                targets,
                reachable: vec![0; cells.list.len()],
                failures,
            });
        }
        Ok(())
    }

    /// Widens the boxes from the start's until no action leads out of them.
    fn find_reachable(&mut self, fuel: &Fuel) -> Grounding<()> {
        self.controls[0].reachable = self.cells.start.iter().map(|&code| 1 << code).collect();
        let mut waiting = VecDeque::from([0]);
        let mut is_waiting = vec![false; self.controls.len()];
        while let Some(from) = waiting.pop_front() {
            is_waiting[from] = false;
            for at in 0..self.controls[from].actions.len() {
                let ControlState { actions, targets, reachable, .. } = &self.controls[from];
                let action = &actions[at];
                let to = targets[at];
                fuel.burn_pass(reachable.len())?;
                if action.ends() {
                    continue;
                }
                let Some(before) = intersection(&action.precondition, reachable) else { continue };
                fuel.burn(
                    reachable.len() / 4
                        + action.effects.iter().map(|effect| effect.codes.len() / 4).sum::<usize>(),
                )?;
                let after = action.image(&before);
                let mut has_grown = false;
                for (set, more) in self.controls[to].reachable.iter_mut().zip(after) {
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

    pub(super) fn actions(&self) -> impl Iterator<Item = &Action> {
        self.controls.iter().flat_map(|control| &control.actions)
    }

    /// Each action that a play may use, with the reachable part of its precondition and the control state that it leads
    /// to.
    pub(super) fn usable(&self) -> impl Iterator<Item = (&Action, Vec<CodeSet>, usize)> {
        self.controls.iter().flat_map(|control| {
            let actions = control.actions.iter().zip(&control.targets);
            actions.filter_map(|(action, &to)| {
                Some((action, intersection(&action.precondition, &control.reachable)?, to))
            })
        })
    }

    /// For each control state, a lower bound on the cost of reaching it, by Dijkstra's algorithm.
    pub(super) fn least_costs(&self) -> Vec<u64> {
        let mut costs = vec![u64::MAX; self.controls.len()];
        let mut queue = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((cost, at))) = queue.pop() {
            if cost < costs[at] {
                costs[at] = cost;
                let ControlState { actions, targets, .. } = &self.controls[at];
                for (action, &to) in actions.iter().zip(targets) {
                    queue.push(Reverse((cost.saturating_add(action.cost), to)));
                }
            }
        }
        costs
    }

    fn take_broken_invariants(&mut self, fuel: &Fuel) -> Grounding<Vec<PermutationInvariant>> {
        let mut is_broken = vec![false; self.invariants.len()];
        for (action, before, _) in self.usable() {
            fuel.burn(before.len() / 8 + 4 * action.effects.len() * self.invariants.len())?;
            for (invariant, is_broken) in self.invariants.iter().zip(&mut is_broken) {
                *is_broken = *is_broken || !action.preserves(invariant, &before);
            }
        }
        let mut is_broken = is_broken.into_iter();
        Ok(self.invariants.extract_if(.., |_| is_broken.next() == Some(true)).collect())
    }

    /// Makes one candidate of the broken ones that share a type. Values may pass between such arrays, as between the
    /// faces of a cube.
    fn join(&mut self, mut broken: Vec<PermutationInvariant>) {
        let cells = self.cells;
        while let Some(mut invariant) = broken.pop() {
            let values = &cells.list[invariant.cells[0]].values;
            let alone = invariant.cells.len();
            for other in broken.extract_if(.., |other| cells.list[other.cells[0]].values == *values) {
                invariant.cells.extend(other.cells);
            }
            if invariant.cells.len() > alone {
                invariant.cells.sort_unstable();
                self.invariants.push(PermutationInvariant::new(invariant.cells, cells));
            }
        }
    }

    /// Whether values are permuted, by moves that differ in cost.
    pub(super) fn may_price_values(&self) -> bool {
        let mut costs = self.actions().filter(|action| !action.fails()).map(|action| action.cost);
        let first = costs.next();
        !self.invariants.is_empty() && costs.any(|cost| Some(cost) != first)
    }

    /// Whether the sum of all codes falls with every move, or rises with every move.
    pub(super) fn is_one_way(&self) -> bool {
        let mut signs = [false; 3];
        for (action, before, _) in self.usable().filter(|(action, ..)| !action.ends()) {
            let mut change = 0;
            for effect in &action.effects {
                let codes = single(before[effect.cell]).zip(single(effect.image(before[effect.source])));
                let Some((old, new)) = codes else { return false };
                change += i32::from(new) - i32::from(old);
            }
            signs[(change.signum() + 1) as usize] = true;
        }
        matches!(signs, [true, false, false] | [false, false, true])
    }
}
