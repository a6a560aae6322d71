//! What is known at one point of a routine, on every way there.

use crate::ir::{Bounds, Register, Temp};

/// How many of each kind are remembered at a time. The oldest gives way.
const MOST_NARROWED: usize = 96;
const MOST_ORDERS: usize = 16;

/// What is known of one value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Known {
    pub(super) bounds: Bounds,
    /// It is the only cell of this array, as that was before the move, plus this much. An end of the
    /// integers stands for no bound.
    pub(super) shift: Option<(usize, Bounds)>,
    /// It is within the type of this array.
    pub(super) type_of: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct RegisterFact {
    pub(super) register: Register,
    pub(super) known: Known,
    /// A temp that holds the same value.
    pub(super) temp: Option<Temp>,
    /// Bounds that it may well keep to in a loop.
    pub(super) likely: Bounds,
}

/// About an array that may have been stored to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ArrayFact {
    pub(super) array: usize,
    /// Loads at the same version and offset give the same. It is 0 before any store.
    pub(super) version: usize,
    pub(super) in_range: bool,
    /// Of the values that were stored.
    pub(super) stored: Bounds,
    /// If it has one cell: what that has gained in this move.
    pub(super) rise: Bounds,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Facts {
    /// Those that are in scope and are set somewhere, in the order of their declarations.
    pub(super) registers: Vec<RegisterFact>,
    pub(super) arrays: Vec<ArrayFact>,
    /// Bounds that tests have shown.
    narrowed: Vec<(Temp, Bounds)>,
    /// Pairs of which the first is at least the second.
    orders: Vec<(Temp, Temp)>,
}

impl Known {
    pub(super) const NOTHING: Known = Known::within(Bounds::ANY);

    pub(super) const fn within(bounds: Bounds) -> Known {
        Known { bounds, shift: None, type_of: None }
    }

    pub(super) fn join(self, other: Known) -> Known {
        let shifts = self.shift.zip(other.shift).filter(|(one, other)| one.0 == other.0);
        Known {
            bounds: self.bounds.join(other.bounds),
            shift: shifts.map(|(one, other)| (one.0, one.1.join(other.1))),
            type_of: if self.type_of == other.type_of { self.type_of } else { None },
        }
    }

    fn widen(self, other: Known, likely: Bounds) -> Known {
        let both = self.join(other);
        let shifts = self.shift.zip(both.shift);
        Known {
            bounds: self.bounds.widen(both.bounds, likely),
            shift: shifts.map(|(old, new)| (old.0, old.1.widen(new.1, Bounds::ANY))),
            ..both
        }
    }
}

impl Facts {
    /// What a copy costs.
    pub(super) fn weight(&self) -> usize {
        1 + (self.registers.len() + self.arrays.len()) / 8
    }

    pub(super) fn array(&self, array: usize) -> Option<&ArrayFact> {
        self.arrays.iter().find(|fact| fact.array == array)
    }

    pub(super) fn set_array(&mut self, fact: ArrayFact) {
        match self.arrays.iter_mut().find(|known| known.array == fact.array) {
            Some(known) => *known = fact,
            None => self.arrays.push(fact),
        }
    }

    pub(super) fn narrowed(&self, temp: Temp) -> Option<Bounds> {
        self.narrowed.iter().rfind(|narrowed| narrowed.0 == temp).map(|narrowed| narrowed.1)
    }

    pub(super) fn narrow(&mut self, temp: Temp, bounds: Bounds) {
        self.narrowed.retain(|narrowed| narrowed.0 != temp);
        remember(&mut self.narrowed, (temp, bounds), MOST_NARROWED);
        for fact in &mut self.registers {
            if fact.temp == Some(temp) {
                fact.known.bounds = bounds;
            }
        }
    }

    pub(super) fn order(&mut self, greater: Temp, less: Temp) {
        if !self.orders.contains(&(greater, less)) {
            remember(&mut self.orders, (greater, less), MOST_ORDERS);
        }
    }

    /// Whether at most two known orders lead from `greater` down to `less`.
    pub(super) fn has_order(&self, greater: Temp, less: Temp) -> bool {
        let leads_down =
            |&(from, to): &(Temp, Temp)| from == greater && (to == less || self.orders.contains(&(to, less)));
        greater == less || self.orders.iter().any(leads_down)
    }

    /// The temps from `first` on go out of scope.
    pub(super) fn forget_temps(&mut self, first: Temp) {
        self.narrowed.retain(|narrowed| narrowed.0 < first);
        self.orders.retain(|order| order.0.max(order.1) < first);
        for fact in &mut self.registers {
            fact.temp = fact.temp.filter(|&temp| temp < first);
        }
    }

    /// Keeps only what also holds by `other`. `versions` counts those that have been given out.
    pub(super) fn join(&mut self, other: &Facts, versions: &mut usize) {
        self.registers.truncate(other.registers.len());
        for (fact, other) in self.registers.iter_mut().zip(&other.registers) {
            fact.known = fact.known.join(other.known);
            if fact.temp != other.temp {
                fact.temp = None;
            }
        }
        self.narrowed.retain_mut(|(temp, bounds)| {
            let Some(theirs) = other.narrowed(*temp) else { return false };
            *bounds = bounds.join(theirs);
            true
        });
        self.orders.retain(|order| other.orders.contains(order));

        for theirs in &other.arrays {
            if self.array(theirs.array).is_none() {
                self.arrays.push(theirs.untouched());
            }
        }
        for fact in &mut self.arrays {
            let theirs = other.array(fact.array).copied().unwrap_or(fact.untouched());
            if fact.version != theirs.version {
                *versions += 1;
                fact.version = *versions;
            }
            fact.in_range &= theirs.in_range;
            fact.stored = fact.stored.join(theirs.stored);
            fact.rise = fact.rise.join(theirs.rise);
        }
    }

    /// Makes the facts at the head of a loop hold of the end of a round too. Says whether they did before.
    pub(super) fn widen(&mut self, at_end: &Facts) -> bool {
        let mut held = true;
        for (fact, other) in self.registers.iter_mut().zip(&at_end.registers) {
            let known = fact.known.widen(other.known, fact.likely);
            held &= known == fact.known;
            fact.known = known;
        }
        for fact in &mut self.arrays {
            let Some(other) = at_end.array(fact.array) else { continue };
            let before = *fact;
            fact.in_range &= other.in_range;
            fact.stored = fact.stored.widen(other.stored, Bounds::ANY);
            fact.rise = fact.rise.widen(other.rise, Bounds::ANY);
            held &= *fact == before;
        }
        held
    }
}

impl ArrayFact {
    /// A fact that adds nothing to this one in a join, but that there may have been no store.
    fn untouched(&self) -> ArrayFact {
        ArrayFact { version: 0, in_range: true, rise: Bounds::of(0), ..*self }
    }
}

fn remember<T>(known: &mut Vec<T>, new: T, most: usize) {
    if known.len() == most {
        known.remove(0);
    }
    known.push(new);
}
