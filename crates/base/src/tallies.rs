//! A count of plays for each of many positions, in one word each while it fits.

use dashu_int::UBig;

use super::budget::{Budget, Stopped};
use super::count::Count;
use super::tally::{Counting, Tally};

/// A cell with this bit holds a place in [`Tallies::large`].
const LARGE: u64 = 1 << 63;

/// One count, which is reduced by its modulus if it has one.
#[derive(Clone)]
pub enum Ways {
    Small(u64),
    Large(UBig),
}

pub struct Tallies {
    counting: Counting,
    /// A sum of two words from here on must be reduced, or held as a large number.
    limit: u64,
    is_limit_modulus: bool,
    cells: Vec<u64>,
    large: Vec<UBig>,
}

impl Tallies {
    pub fn new(counting: &Counting) -> Self {
        let modulus = counting.modulus_up_to(LARGE);
        Tallies {
            counting: counting.clone(),
            limit: modulus.unwrap_or(LARGE),
            is_limit_modulus: modulus.is_some(),
            cells: Vec::new(),
            large: Vec::new(),
        }
    }

    /// One with no cells, which counts in the same way.
    pub fn empty(&self) -> Self {
        Tallies::new(&self.counting)
    }

    pub fn one(&self) -> Ways {
        Ways::Small(u64::from(self.limit > 1))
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
        match self.cells[at] {
            small @ ..LARGE => Ways::Small(small),
            place => Ways::Large(self.large[(place - LARGE) as usize].clone()),
        }
    }

    pub fn count(&self, at: usize) -> Count {
        Count::finite(UBig::from(self.get(at)))
    }

    #[inline]
    pub fn reset(&mut self, at: usize) {
        match self.cells[at] {
            ..LARGE => self.cells[at] = 0,
            place => self.large[(place - LARGE) as usize] = UBig::ZERO,
        }
    }

    #[inline]
    pub fn add(&mut self, at: usize, more: &Ways) {
        if let (known @ ..LARGE, &Ways::Small(more)) = (self.cells[at], more) {
            let sum = known + more;
            if self.is_limit_modulus || sum < self.limit {
                self.cells[at] = sum.min(sum.wrapping_sub(self.limit));
                return;
            }
        }
        self.add_large(at, more);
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
        match u64::try_from(&number) {
            Ok(small @ ..LARGE) => Ways::Small(small),
            _ => Ways::Large(number),
        }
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
        let moduli = [1, 7, u128::from(LARGE) - 1, LARGE.into(), u128::from(LARGE) + 1, u128::MAX];
        for counting in
            moduli.map(|modulus| Counting::Modulo(modulus.into())).into_iter().chain([Counting::Exact])
        {
            let mut tallies = Tallies::new(&counting);
            tallies.extend(1, &Budget::default()).unwrap();
            tallies.add(0, &tallies.one());
            for power in 0..200 {
                assert_eq!(UBig::from(tallies.get(0)), counting.reduce(UBig::ONE << power));
                tallies.add(0, &tallies.get(0));
            }
            tallies.reset(0);
            assert_eq!(UBig::from(tallies.get(0)), UBig::ZERO);
        }
    }
}
