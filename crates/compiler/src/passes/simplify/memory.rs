//! Loads and stores.

use bestplay_input::Allowed;

use super::facts::{ArrayFact, Known};
use super::{Definition, Simplifier};
use crate::ir::{Atom, Bounds, Expr, Memory, Op};

impl Simplifier<'_, '_> {
    pub(super) fn load(&mut self, memory: Memory, offset: Atom) -> Atom {
        let (memory, known, version) = match memory {
            Memory::Table(table) => {
                let table = &self.ir.tables[table];
                let cell = offset.constant().and_then(|offset| table.get(offset));
                (memory, Known::within(cell.map_or_else(|| table.bounds(), Bounds::of)), 0)
            }
            Memory::Array(array) => (memory, Known::NOTHING, self.array_fact(array).version),
            Memory::State { array, in_range } => {
                let fact = self.array_fact(array);
                let in_range = in_range || fact.in_range;
                let declared = self.ir.arrays[array].bounds();
                let known = Known {
                    bounds: if in_range { declared } else { declared.join(fact.stored) },
                    shift: (self.ir.arrays[array].is_single() && fact.version == 0)
                        .then_some((array, Bounds::of(0))),
                    type_of: in_range.then_some(array),
                };
                (Memory::State { array, in_range }, known, fact.version)
            }
            Memory::Position => (memory, Known::NOTHING, 0),
            Memory::Next => (memory, Known::NOTHING, self.new_version()),
        };
        self.shared(Definition { expr: Some(Expr::Load(memory, offset)), known, is_exact: false }, version)
    }

    pub(super) fn store(&mut self, mut memory: Memory, offset: Atom, value: Atom) {
        if let Memory::Array(array) | Memory::State { array, .. } = memory {
            let mut fact = self.array_fact(array);
            if let Memory::State { in_range, .. } = &mut memory {
                let old =
                    self.find(Expr::Load(Memory::State { array, in_range: true }, offset), fact.version);
                if old == Some(value) {
                    return;
                }
                *in_range |= fact.in_range && self.is_within_type(array, value);
                fact.in_range = *in_range;
                let bounds = self.bounds(value);
                fact.stored = fact.stored.join(bounds);
                self.stored[array] = Some(self.stored[array].map_or(bounds, |known| known.join(bounds)));
                fact.rise = self.rise(array, value);
            }
            fact.version = self.new_version();
            self.set_array_fact(fact);
        }
        self.ir.push(Op::Store(memory, offset, value));
    }

    /// How far `value` lies above the first cell of `array`, as that was before the move.
    fn rise(&self, array: usize, value: Atom) -> Bounds {
        let first = self.find(Expr::Load(Memory::State { array, in_range: true }, Atom::Constant(0)), 0);
        let (least, most) = first.map_or(self.ir.arrays[array].bounds(), |first| self.bounds(first)).ends();
        let known = self.known(value);
        let (low, high) = known.bounds.ends();
        let by_bounds = Bounds::fitted(low - most, high - least).0;
        let by_shift = known.shift.filter(|shift| shift.0 == array);
        by_shift.and_then(|shift| shift.1.meet(by_bounds)).unwrap_or(by_bounds)
    }

    pub(super) fn is_within_type(&self, array: usize, value: Atom) -> bool {
        let arrays = &self.ir.arrays;
        let known = self.known(value);
        match arrays[array].allowed {
            Some(Allowed::Range(range)) => {
                range.contains(&known.bounds.low) && range.contains(&known.bounds.high)
            }
            listed => {
                known.type_of.is_some_and(|other| arrays[other].allowed == listed)
                    || value.constant().is_some_and(|value| arrays[array].allows(value))
            }
        }
    }

    pub(super) fn array_fact(&self, array: usize) -> ArrayFact {
        let known = self.facts.as_ref().and_then(|facts| facts.array(array)).copied();
        known.unwrap_or_else(|| {
            let stored = self.ir.arrays[array].bounds();
            ArrayFact { array, version: 0, in_range: true, stored, rise: Bounds::of(0) }
        })
    }

    pub(super) fn disturb_array(&mut self, array: usize, forgets_all: bool) {
        let mut fact = ArrayFact { version: self.new_version(), ..self.array_fact(array) };
        if forgets_all {
            fact = ArrayFact { in_range: false, stored: Bounds::ANY, rise: Bounds::ANY, ..fact };
        }
        self.set_array_fact(fact);
    }

    fn set_array_fact(&mut self, fact: ArrayFact) {
        if let Some(facts) = &mut self.facts {
            facts.set_array(fact);
        }
    }

    fn new_version(&mut self) -> usize {
        self.versions += 1;
        self.versions
    }
}
