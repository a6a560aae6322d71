//! Generates the predecessors of a packed position, for regression.
//!
//! The preconditions of up to 64 inverse actions are tested together. Each cell that matters is looked up once, in a
//! table that gives the inverses which allow its code as the bits of a word.

use super::cells::{Cell, CodeSet, single};
use super::ends::Ends;
use super::inverse::{InverseAction, inverses};
use super::model::ActionModel;
use super::{Fuel, Grounding};
use crate::grounded::{ErrorEnds, Regression};
use crate::permutation::{members, write_code};

struct PredecessorGenerator {
    ends: Ends,
    /// The control variables, each with its number of codes.
    control: Vec<(Field, usize)>,
    /// The inverse actions for each combination of codes of the control variables.
    groups: Vec<Vec<Group>>,
}

/// Where a cell lies in the words of a position.
#[derive(Clone, Copy)]
struct Field {
    word: usize,
    shift: u32,
    mask: u8,
    straddles: bool,
}

/// Up to 64 boxes, each with the inverse action that applies there.
struct Group {
    /// Each cell that some box narrows, and where its part of `allowed` begins.
    tests: Vec<(Field, usize)>,
    /// For each tested cell and each of its codes, the boxes that allow it, as bits.
    allowed: Vec<u64>,
    undos: Vec<Undo>,
}

struct Undo {
    /// For each word, the bits that are kept and the bits that are set.
    words: Vec<(u64, u64)>,
    rotations: Vec<Rotation>,
    /// The effects that are neither constants nor rotations: the source, the lowest bit of the target, and the table of
    /// codes.
    lookups: Vec<(Field, u32, Vec<u8>)>,
    cost: u64,
}

/// Copies from one word to another all cells that are shifted by the same distance.
struct Rotation {
    from: u16,
    to: u16,
    distance: u32,
    mask: u64,
}

impl Field {
    fn of(cell: &Cell) -> Field {
        let shift = cell.lowest_bit % 64;
        let mask = ((1u32 << cell.bits) - 1) as u8;
        Field { word: cell.lowest_bit as usize / 64, shift, mask, straddles: shift + cell.bits > 64 }
    }

    #[inline(always)]
    fn read(self, words: &[u64]) -> usize {
        let carried = if self.straddles { words[self.word + 1] << (64 - self.shift) } else { 0 };
        usize::from((words[self.word] >> self.shift | carried) as u8 & self.mask)
    }
}

pub(super) fn regression(model: &ActionModel, ends: Ends, fuel: &Fuel) -> Grounding<Box<dyn Regression>> {
    let cells = model.cells;
    let control: Vec<_> =
        cells.control.iter().map(|&cell| (Field::of(&cells.list[cell]), cells.size(cell))).collect();
    let mut groups: Vec<Vec<Group>> = Vec::new();
    groups.resize_with(control.iter().map(|(_, size)| size).product(), Vec::new);
    let inverses = inverses(model, fuel)?;
    for (codes, &place) in &model.places {
        let index =
            codes.iter().zip(&control).fold(0, |index, (&code, (_, size))| index * size + usize::from(code));
        let boxes =
            inverses[place].iter().flat_map(|inverse| inverse.boxes.iter().map(move |sets| (inverse, sets)));
        for boxes in boxes.collect::<Vec<_>>().chunks(64) {
            fuel.burn(boxes.len() * cells.list.len() / 2)?;
            groups[index].push(Group::new(boxes, &model.controls[place].reachable, model));
        }
    }
    Ok(Box::new(PredecessorGenerator { ends, control, groups }))
}

impl Group {
    /// The positions that it is asked about lie within `reachable`.
    fn new(boxes: &[(&InverseAction, &Vec<CodeSet>)], reachable: &[CodeSet], model: &ActionModel) -> Group {
        let undos = boxes.iter().map(|(inverse, sets)| Undo::new(inverse, sets, model)).collect();
        let mut group = Group { tests: Vec::new(), allowed: Vec::new(), undos };
        for (at, cell) in model.cells.list.iter().enumerate() {
            if boxes.iter().all(|(_, sets)| reachable[at] & !sets[at] == 0) {
                continue;
            }
            let first = group.allowed.len();
            group.tests.push((Field::of(cell), first));
            group.allowed.resize(first + cell.values.len(), 0);
            for (bit, (_, sets)) in boxes.iter().enumerate() {
                for code in members(sets[at]) {
                    group.allowed[first + code] |= 1 << bit;
                }
            }
        }
        group
    }
}

impl Undo {
    fn new(inverse: &InverseAction, sets: &[CodeSet], model: &ActionModel) -> Undo {
        let cells = &model.cells.list;
        let mut written = vec![0; model.cells.words];
        let mut constants = vec![0; model.cells.words];
        let mut rotations: Vec<Rotation> = Vec::new();
        let mut lookups = Vec::new();
        for effect in &inverse.restores {
            let lowest_bit = cells[effect.cell].lowest_bit;
            let [source, target] = [effect.source, effect.cell].map(|cell| Field::of(&cells[cell]));
            write_code(&mut written, lowest_bit, target.mask);
            if let Some(code) = single(effect.image(sets[effect.source])) {
                write_code(&mut constants, lowest_bit, code);
                continue;
            }
            if source.straddles || target.straddles || !effect.copies(sets[effect.source]) {
                lookups.push((source, lowest_bit, effect.codes.clone()));
                continue;
            }
            let route =
                (source.word as u16, target.word as u16, target.shift.wrapping_sub(source.shift) % 64);
            let mask = u64::from(source.mask & target.mask) << source.shift;
            match rotations.iter_mut().find(|other| (other.from, other.to, other.distance) == route) {
                Some(other) => other.mask |= mask,
                None => rotations.push(Rotation { from: route.0, to: route.1, distance: route.2, mask }),
            }
        }
        let words = written.into_iter().map(|bits| !bits).zip(constants).collect();
        Undo { words, rotations, lookups, cost: inverse.cost }
    }

    #[inline(always)]
    fn apply(&self, position: &[u64], list: &mut Vec<u64>) {
        let first = list.len();
        if let ([word], [(kept, set)]) = (position, &self.words[..]) {
            let rotated = self.rotations.iter().map(|it| (word & it.mask).rotate_left(it.distance));
            list.push(rotated.fold(word & kept | set, |word, bits| word | bits));
        } else {
            list.extend(position.iter().zip(&self.words).map(|(word, (kept, set))| word & kept | set));
            for it in &self.rotations {
                list[first + usize::from(it.to)] |=
                    (position[usize::from(it.from)] & it.mask).rotate_left(it.distance);
            }
        }
        for (source, lowest_bit, codes) in &self.lookups {
            write_code(&mut list[first..], *lowest_bit, codes[source.read(position)]);
        }
        list.push(self.cost);
    }
}

impl Regression for PredecessorGenerator {
    fn ends(&self) -> &[u64] {
        &self.ends.list
    }

    fn errors(&self) -> ErrorEnds {
        self.ends.errors
    }

    fn moves_into(&self, position: &[u64], list: &mut Vec<u64>) {
        list.clear();
        let index = self.control.iter().fold(0, |index, (field, size)| index * size + field.read(position));
        for group in &self.groups[index] {
            let mut boxes = u64::MAX >> (64 - group.undos.len());
            for (field, first) in &group.tests {
                boxes &= group.allowed[first + field.read(position)];
            }
            while boxes != 0 {
                group.undos[boxes.trailing_zeros() as usize].apply(position, list);
                boxes &= boxes - 1;
            }
        }
    }
}
