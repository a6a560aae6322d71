//! A count of plays for each of many positions, in one word each while it fits.

use dashu_int::UBig;

use super::budget::{Budget, Stopped};
use super::count::Count;
use super::tally::{Counting, Tally, WordCap, WordModulus};

/// Where counts may outgrow a word, a cell with this bit holds a place in [`Tallies::large`].
const LARGE: u64 = 1 << 63;

/// One count.
#[derive(Clone)]
pub enum Ways {
    Small(u64),
    Large(UBig),
}

/// How two cells are added.
#[derive(Clone, Copy)]
enum Sums {
    Modulo(WordModulus),
    Capped(WordCap<u64>),
    /// A sum that does not fit below [`LARGE`] is held as a large number. Only that is reduced at once.
    Growing,
}

pub struct Tallies {
    counting: Counting,
    sums: Sums,
    cells: Vec<u64>,
    large: Vec<UBig>,
}

impl Tallies {
    pub fn new(counting: &Counting) -> Self {
        let sums = match (WordModulus::of(counting), WordCap::of(counting)) {
            (Some(modulus), _) => Sums::Modulo(modulus),
            (_, Some(cap)) => Sums::Capped(cap),
            _ => Sums::Growing,
        };
        Tallies { counting: counting.clone(), sums, cells: Vec::new(), large: Vec::new() }
    }

    /// One with no cells, which counts in the same way.
    pub fn empty(&self) -> Self {
        Tallies::new(&self.counting)
    }

    pub fn one(&self) -> Ways {
        Ways::Small(if let Sums::Modulo(modulus) = self.sums { modulus.one() } else { 1 })
    }

    /// Adds cells that count 0.
    #[inline]
    pub fn extend(&mut self, more: usize, budget: &Budget) -> Result<(), Stopped> {
        budget.grow(&mut self.cells, more)?;
        self.cells.resize(self.cells.len() + more, 0);
        Ok(())
    }

    pub fn clear(&mut self) {
        self.cells.clear();
        self.large.clear();
    }

    #[inline]
    pub fn get(&self, at: usize) -> Ways {
        self.place(at).map_or(Ways::Small(self.cells[at]), |place| Ways::Large(self.large[place].clone()))
    }

    /// Where the count of a cell is, if it is large.
    #[inline]
    fn place(&self, at: usize) -> Option<usize> {
        let cell = self.cells[at];
        (cell >= LARGE && matches!(self.sums, Sums::Growing)).then(|| (cell - LARGE) as usize)
    }

    pub fn count(&self, at: usize) -> Count {
        Count::finite(self.counting.reduce(self.get(at).into()))
    }

    #[inline]
    pub fn reset(&mut self, at: usize) {
        match self.place(at) {
            None => self.cells[at] = 0,
            Some(place) => self.large[place] = UBig::ZERO,
        }
    }

    #[inline]
    pub fn add(&mut self, at: usize, more: &Ways) {
        let cell = &mut self.cells[at];
        match (self.sums, more) {
            (Sums::Modulo(modulus), Ways::Small(more)) => modulus.add(cell, more),
            (Sums::Capped(cap), &Ways::Small(more)) => *cell = cap.sum(*cell, more),
            (Sums::Growing, &Ways::Small(more)) if cell.saturating_add(more) < LARGE => *cell += more,
            _ => self.add_large(at, more),
        }
    }

    #[inline(never)]
    fn add_large(&mut self, at: usize, more: &Ways) {
        if self.cells[at] < LARGE {
            self.large.push(self.cells[at].into());
            self.cells[at] = LARGE + (self.large.len() - 1) as u64;
        }
        let sum = &mut self.large[(self.cells[at] - LARGE) as usize];
        match more {
            Ways::Small(more) => self.counting.add(sum, &UBig::from(*more)),
            Ways::Large(more) => self.counting.add(sum, more),
        }
    }
}

impl From<UBig> for Ways {
    fn from(number: UBig) -> Ways {
        u64::try_from(&number).map_or(Ways::Large(number), Ways::Small)
    }
}

impl From<Ways> for UBig {
    fn from(ways: Ways) -> UBig {
        match ways {
            Ways::Small(small) => small.into(),
            Ways::Large(large) => large,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubling_gives_the_powers_of_two_under_every_kind_of_modulus() {
        let moduli = [1, 7, u128::from(LARGE) - 1, LARGE.into(), u128::from(LARGE) + 1, 1 << 64, u128::MAX];
        let capped =
            |period: u128| Counting::Capped { cap: (period - period / 3).into(), period: period.into() };
        let countings =
            moduli.into_iter().flat_map(|modulus| [Counting::Modulo(modulus.into()), capped(modulus)]);
        for counting in countings.chain([Counting::Exact]) {
            let mut tallies = Tallies::new(&counting);
            tallies.extend(1, &Budget::default()).unwrap();
            tallies.add(0, &tallies.one());
            for power in 0..200 {
                assert_eq!(tallies.count(0), Count::finite(counting.reduce(UBig::ONE << power)));
                tallies.add(0, &tallies.get(0));
            }
            tallies.reset(0);
            assert_eq!(UBig::from(tallies.get(0)), UBig::ZERO);
        }
    }
}
