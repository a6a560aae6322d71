//! Abstracts the actions into a [`PermutationTask`].
//!
//! The values of an array with a permutation invariant are *tokens*. Those that no precondition of a move tells apart
//! are *hidden*, like the numbered tiles of a sliding puzzle. All the rest of a position, such as where the gap is,
//! makes a *node* of a small graph, and each edge of that graph carries tokens from cell to cell.

use std::collections::{BTreeMap, BTreeSet};

use super::action::Action;
use super::cells::CodeSet;
use super::model::ActionModel;
use super::path_condition::PermutationInvariant;
use super::{Fuel, Grounding, impossible};
use crate::permutation::{Edge, Ending, MOST_CELLS, Mechanism, Node, PermutationTask, members};

const MOST_NODES: usize = 4096;
const MOST_EDGES_AND_ENDINGS: usize = 1 << 16;
/// In place of the code of a hidden token.
const HIDDEN: u8 = u8::MAX;
const NOT_PERMUTED: &str = "no array's values are only permuted by moves that do not look at them";

/// The cells of those invariants that have hidden tokens.
struct Board<'a> {
    model: &'a ActionModel<'a>,
    /// Each cell, with its invariant and the codes that are hidden there.
    cells: Vec<(usize, usize, CodeSet)>,
    /// For each cell of the position, its place on the board, if it has one.
    places: Vec<Option<u8>>,
    /// The invariant and the code of each token. Hidden tokens come first, with an entry each even if their codes are
    /// equal. Visible tokens with equal codes share an entry.
    tokens: Vec<(usize, u8)>,
    hidden: usize,
    start: Vec<u8>,
}

pub(super) fn abstraction(model: &ActionModel, fuel: &Fuel) -> Grounding<PermutationTask> {
    let board = Board::new(model, fuel)?;
    let mut start = model.cells.start.clone();
    for &(cell, _, hidden) in &board.cells {
        if hidden >> start[cell] & 1 == 1 {
            start[cell] = HIDDEN;
        }
    }
    // Nodes are numbered in the order of their codes, so that the numbers do not depend on the start.
    let mut found = BTreeMap::new();
    let mut waiting = vec![start.clone()];
    let mut size = 0;
    while let Some(codes) = waiting.pop() {
        if found.contains_key(&codes) {
            continue;
        }
        let (node, targets) = board.node(&codes, fuel)?;
        size += node.edges.len() + node.endings.len();
        if found.len() == MOST_NODES || size > MOST_EDGES_AND_ENDINGS {
            return impossible("the moves look at too much of the position");
        }
        waiting.extend(targets.iter().cloned());
        found.insert(codes, (node, targets));
    }
    let order: Vec<Vec<u8>> = found.keys().cloned().collect();
    let number = |codes: &Vec<u8>| order.partition_point(|other| other < codes);
    let mut nodes = Vec::new();
    for (mut node, targets) in found.into_values() {
        for (edge, target) in node.edges.iter_mut().zip(&targets) {
            edge.to = number(target);
        }
        nodes.push(node);
    }
    let off_board = |codes: &Vec<u8>| {
        model.cells.pack(
            codes.iter().zip(&board.places).map(|(&code, place)| if place.is_some() { 0 } else { code }),
        )
    };
    Ok(PermutationTask {
        start_node: number(&start),
        node_words: order.iter().map(off_board).collect(),
        lowest_bits: board.cells.iter().map(|&(cell, ..)| model.cells.list[cell].lowest_bit).collect(),
        codes: board.tokens.iter().map(|&(_, code)| code).collect(),
        mechanism: Mechanism { cells: board.cells.len(), orbits: board.orbits(&nodes), nodes },
        start_board: board.start,
    })
}

/// The largest class of an invariant's codes that no move tells apart. A code is left out if the control state alone
/// says where it lies, as it does for the gap.
fn hidden_codes(invariant: &PermutationInvariant, model: &ActionModel, fuel: &Fuel) -> Grounding<CodeSet> {
    let reached = || model.controls.iter().filter(|control| !control.reachable.contains(&0));
    let mut all: CodeSet = 0;
    for (code, &count) in invariant.counts.iter().enumerate() {
        let pinned = |reachable: &[CodeSet]| {
            invariant.cells.iter().filter(|&&cell| reachable[cell] == 1 << code).count()
        };
        all |= CodeSet::from(!reached().all(|control| pinned(&control.reachable) == count)) << code;
    }
    let mut tests = BTreeSet::new();
    for action in reached().flat_map(|control| &control.actions).filter(|action| !action.ends()) {
        fuel.burn(invariant.cells.len() / 4)?;
        tests.extend(
            invariant.cells.iter().map(|&cell| action.precondition[cell] & all).filter(|&set| set != all),
        );
    }
    let mut classes = vec![all];
    for test in tests {
        classes = classes.iter().flat_map(|class| [class & test, class & !test]).collect();
        classes.retain(|class| class.count_ones() > 1);
    }
    let tokens = |class: &CodeSet| members(*class).map(|code| invariant.counts[code]).sum::<usize>();
    Ok(classes.into_iter().filter(|class| class.count_ones() > 1).max_by_key(tokens).unwrap_or(0))
}

impl<'a> Board<'a> {
    fn new(model: &'a ActionModel<'a>, fuel: &Fuel) -> Grounding<Self> {
        let mut cells = Vec::new();
        for (at, invariant) in model.invariants.iter().enumerate() {
            let hidden = hidden_codes(invariant, model, fuel)?;
            if hidden != 0 {
                cells.extend(invariant.cells.iter().map(|&cell| (cell, at, hidden)));
            }
        }
        if cells.is_empty() {
            return impossible(NOT_PERMUTED);
        }
        if cells.len() > MOST_CELLS {
            return impossible("more than 128 cells are permuted");
        }
        let mut places = vec![None; model.cells.list.len()];
        let mut contents = Vec::new();
        for (place, &(cell, invariant, hidden)) in cells.iter().enumerate() {
            let code = model.cells.start[cell];
            places[cell] = Some(place as u8);
            contents.push((hidden >> code & 1 == 0, invariant, code, place));
        }
        contents.sort_unstable();
        let mut board =
            Board { model, places, tokens: Vec::new(), hidden: 0, start: vec![0; cells.len()], cells };
        for (is_seen, invariant, code, place) in contents {
            if !is_seen || board.tokens.last() != Some(&(invariant, code)) {
                board.tokens.push((invariant, code));
            }
            board.hidden += usize::from(!is_seen);
            board.start[place] = (board.tokens.len() - 1) as u8;
        }
        Ok(board)
    }

    /// The node with these codes, and the codes after each of its edges.
    fn node(&self, codes: &[u8], fuel: &Fuel) -> Grounding<(Node, Vec<Vec<u8>>)> {
        let model = self.model;
        let control: Vec<u8> = model.cells.control.iter().map(|&cell| codes[cell]).collect();
        let Some(&control) = model.places.get(&control) else { return impossible(NOT_PERMUTED) };
        let actions = &model.controls[control].actions;
        fuel.burn((actions.len() + model.goals.len() + 8) * codes.len() / 4)?;
        let fits = |sets: &[CodeSet]| {
            codes.iter().zip(sets).all(|(&code, set)| code == HIDDEN || set >> code & 1 == 1)
        };
        let mut node = Node::default();
        let mut targets = Vec::new();
        for (place, &(cell, ..)) in self.cells.iter().enumerate() {
            node.hidden_cells |= u128::from(codes[cell] == HIDDEN) << place;
        }
        for goal in model.goals.iter().filter(|goal| fits(goal)) {
            node.endings.extend(self.ending(goal, None, codes, fuel)?);
        }
        for action in actions.iter().filter(|action| fits(&action.precondition)) {
            let Ok(cost) = u32::try_from(action.cost) else {
                return impossible("a move's cost passes 32 bits");
            };
            if action.ends() {
                node.endings.extend(self.ending(&action.precondition, Some(cost), codes, fuel)?);
            } else if self
                .cells
                .iter()
                .all(|&(cell, _, class)| codes[cell] != HIDDEN || action.precondition[cell] & class != 0)
            {
                let Some((edge, after)) = self.edge(action, cost, codes) else {
                    return impossible(NOT_PERMUTED);
                };
                fuel.burn(action.effects.iter().map(|effect| effect.codes.len() / 4 + 4).sum())?;
                node.edges.push(edge);
                targets.push(after);
            }
        }
        Ok((node, targets))
    }

    fn ending(
        &self,
        sets: &[CodeSet],
        finish: Option<u32>,
        codes: &[u8],
        fuel: &Fuel,
    ) -> Grounding<Option<Ending>> {
        fuel.burn(self.cells.len() * self.hidden / 4)?;
        let mut allowed = vec![u128::MAX; self.cells.len()];
        for (allowed, &(cell, invariant, _)) in
            allowed.iter_mut().zip(&self.cells).filter(|(_, it)| codes[it.0] == HIDDEN)
        {
            *allowed = 0;
            for (token, &(home, code)) in self.tokens[..self.hidden].iter().enumerate() {
                *allowed |= u128::from(home == invariant && sets[cell] >> code & 1 == 1) << token;
            }
        }
        Ok((!allowed.contains(&0)).then_some(Ending { allowed, finish }))
    }

    /// The edge for an action, and the codes after it. `None` unless the action only carries tokens from cell to cell.
    fn edge(&self, action: &Action, cost: u32, codes: &[u8]) -> Option<(Edge, Vec<u8>)> {
        let mut after = codes.to_vec();
        let mut carries = Vec::new();
        // The places that are written, and whose tokens have not yet been seen to go anywhere.
        let mut vacated: Vec<u8> =
            action.effects.iter().filter_map(|effect| self.places[effect.cell]).collect();
        let (hidden, seen): (Vec<_>, Vec<_>) = action.effects.iter().partition(|effect| {
            codes[effect.source] == HIDDEN
                && !effect.image(action.precondition[effect.source]).is_power_of_two()
        });
        for effect in hidden.iter().chain(&seen) {
            let is_hidden = carries.len() < hidden.len();
            let code = match codes[effect.source] {
                _ if is_hidden => HIDDEN,
                HIDDEN => effect.codes[action.precondition[effect.source].trailing_zeros() as usize],
                code => effect.codes[usize::from(code)],
            };
            after[effect.cell] = code;
            let to = match self.places[effect.cell] {
                None if !is_hidden => continue,
                place => place?,
            };
            let (_, invariant, class) = self.cells[usize::from(to)];
            let is_source = |&place: &u8| {
                let (cell, home, _) = self.cells[usize::from(place)];
                home == invariant
                    && if is_hidden {
                        cell == effect.source && effect.copies(class)
                    } else {
                        codes[cell] == code
                    }
            };
            let from = vacated.swap_remove(vacated.iter().position(is_source)?);
            carries.push((from, to));
        }
        Some((Edge { to: 0, cost, carries, hidden_carries: hidden.len() }, after))
    }

    /// For each hidden token, its *orbit*: the cells that edges connect to its starting cell, in either direction.
    fn orbits(&self, nodes: &[Node]) -> Vec<u128> {
        let mut joined: Vec<u128> = (0..self.cells.len()).map(|cell| 1 << cell).collect();
        for &(from, to) in nodes.iter().flat_map(|node| &node.edges).flat_map(Edge::hidden) {
            let both = joined[usize::from(from)] | joined[usize::from(to)];
            if both != joined[usize::from(from)] {
                for cell in members(both) {
                    joined[cell] = both;
                }
            }
        }
        let mut orbits = vec![0; self.hidden];
        for (cell, &token) in self.start.iter().enumerate() {
            if let Some(orbit) = orbits.get_mut(usize::from(token)) {
                *orbit = joined[cell];
            }
        }
        orbits
    }
}
