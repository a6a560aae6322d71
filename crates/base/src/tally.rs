//! The arithmetic that plays are counted in: exact, or modulo a number.

use dashu_int::UBig;

/// How a count is wanted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Counting {
    Exact,
    /// The modulus is at least 1.
    Modulo(UBig),
}

impl Counting {
    /// The modulus, if there is one and it is no greater than `most`.
    pub fn modulus_up_to(&self, most: u64) -> Option<u64> {
        let Counting::Modulo(modulus) = self else { return None };
        u64::try_from(modulus).ok().filter(|&modulus| modulus <= most)
    }

    pub fn reduce(&self, number: UBig) -> UBig {
        match self {
            Counting::Exact => number,
            Counting::Modulo(modulus) => number % modulus,
        }
    }
}

/// Addition of numbers of plays. `Ways::default()` is none, and holds no memory.
pub trait Tally {
    type Ways: Clone + Default + Into<UBig>;

    fn one(&self) -> Self::Ways;
    fn add(&self, sum: &mut Self::Ways, more: &Self::Ways);
    /// Takes back something that was added to `sum`.
    fn remove(&self, sum: &mut Self::Ways, part: &Self::Ways);
}

impl Tally for Counting {
    type Ways = UBig;

    fn one(&self) -> UBig {
        self.reduce(UBig::ONE)
    }

    #[inline]
    fn add(&self, sum: &mut UBig, more: &UBig) {
        *sum += more;
        if let Counting::Modulo(modulus) = self
            && *sum >= *modulus
        {
            *sum -= modulus;
        }
    }

    #[inline]
    fn remove(&self, sum: &mut UBig, part: &UBig) {
        if let Counting::Modulo(modulus) = self
            && *sum < *part
        {
            *sum += modulus;
        }
        *sum -= part;
    }
}

/// Counting modulo a number that fits a machine word.
pub struct WordModulus(u64);

impl WordModulus {
    pub fn of(counting: &Counting) -> Option<WordModulus> {
        counting.modulus_up_to(u64::MAX).map(WordModulus)
    }
}

impl Tally for WordModulus {
    type Ways = u64;

    fn one(&self) -> u64 {
        1 % self.0
    }

    #[inline(always)]
    fn add(&self, sum: &mut u64, more: &u64) {
        let room = self.0 - *more;
        *sum = if *sum >= room { *sum - room } else { *sum + *more };
    }

    #[inline(always)]
    fn remove(&self, sum: &mut u64, part: &u64) {
        *sum = if *sum >= *part { *sum - *part } else { *sum + (self.0 - *part) };
    }
}

/// Evaluates `$body` with `$tally` bound to the fastest [`Tally`] for a [`Counting`].
#[macro_export]
macro_rules! with_tally {
    ($counting:expr, $tally:ident => $body:expr) => {
        match &$crate::tally::WordModulus::of($counting) {
            Some($tally) => $body,
            None => {
                let $tally = $counting;
                $body
            }
        }
    };
}
pub use with_tally;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_word_modulus_does_not_wrap() {
        let tally = WordModulus(u64::MAX);
        let mut sum = u64::MAX - 1;
        tally.add(&mut sum, &(u64::MAX - 2));
        assert_eq!(sum, u64::MAX - 3);
        tally.remove(&mut sum, &(u64::MAX - 2));
        assert_eq!(sum, u64::MAX - 1);
    }
}
