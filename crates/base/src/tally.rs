//! The arithmetic that plays are counted in: exact, modulo a number, or capped.

use std::ops::{Add, Sub};

use dashu_int::UBig;

/// How a count is wanted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Counting {
    Exact,
    /// The modulus is at least 1.
    Modulo(UBig),
    /// Exact below `cap`. A greater count is given as the least number from `cap` on that has the same remainder
    /// modulo `period`. With a cap of 2 and a period of 10, the counts 1, 11, 12 and 21 are given as 1, 11, 2 and 11.
    ///
    /// The cap is at least 1, and the period is at least the cap.
    Capped {
        cap: UBig,
        period: UBig,
    },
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
            Counting::Capped { cap, .. } if number < *cap => number,
            Counting::Capped { cap, period } => (number - cap) % period + cap,
        }
    }
}

/// Addition of numbers of plays. `Ways::default()` is none, and holds no memory.
pub trait Tally {
    type Ways: Clone + Default + Into<UBig>;

    fn one(&self) -> Self::Ways;
    fn add(&self, sum: &mut Self::Ways, more: &Self::Ways);
    /// Takes back something that was added to `sum`. A capped count cannot do that.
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
        match self {
            Counting::Modulo(modulus) if *sum >= *modulus => *sum -= modulus,
            Counting::Capped { period, .. } if *sum > *period => *sum = self.reduce(std::mem::take(sum)),
            _ => {}
        }
    }

    #[inline]
    fn remove(&self, sum: &mut UBig, part: &UBig) {
        match self {
            Counting::Modulo(modulus) if *sum < *part => *sum += modulus,
            Counting::Capped { .. } => unreachable!("only the answers of rules files cap a count"),
            _ => {}
        }
        *sum -= part;
    }
}

/// Counting modulo a number up to 2^64, which is held as 0.
#[derive(Clone, Copy)]
pub struct WordModulus(u64);

impl WordModulus {
    pub fn of(counting: &Counting) -> Option<WordModulus> {
        let Counting::Modulo(modulus) = counting else { return None };
        u64::try_from(modulus - 1u8).ok().map(|most| WordModulus(most.wrapping_add(1)))
    }
}

impl Tally for WordModulus {
    type Ways = u64;

    fn one(&self) -> u64 {
        u64::from(self.0 != 1)
    }

    #[inline(always)]
    fn add(&self, sum: &mut u64, more: &u64) {
        let room = self.0.wrapping_sub(*more);
        *sum = if *sum >= room { *sum - room } else { *sum + *more };
    }

    #[inline(always)]
    fn remove(&self, sum: &mut u64, part: &u64) {
        *sum = if *sum >= *part { *sum - *part } else { *sum + self.0.wrapping_sub(*part) };
    }
}

/// Capped counting in words of the type `W`, which hold the sum of any two counts.
#[derive(Clone, Copy)]
pub struct WordCap<W> {
    /// All counts are less than this.
    end: W,
    period: W,
}

impl<W: Copy + Ord + Add<Output = W> + Sub<Output = W> + TryFrom<UBig>> WordCap<W> {
    pub fn of(counting: &Counting) -> Option<Self> {
        let Counting::Capped { cap, period } = counting else { return None };
        let end = cap + period;
        W::try_from((&end - 1u8) * 2u8).ok()?;
        Some(WordCap { end: end.try_into().ok()?, period: period.clone().try_into().ok()? })
    }

    /// The period is at least the cap, so a sum is at most two periods too high.
    #[inline(always)]
    pub fn sum(&self, one: W, other: W) -> W {
        let lowered = |sum: W| if sum >= self.end { sum - self.period } else { sum };
        lowered(lowered(one + other))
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

    #[test]
    fn two_to_the_64_is_a_word_modulus() {
        let tally = WordModulus::of(&Counting::Modulo(UBig::ONE << 64)).unwrap();
        for (one, other) in [(0, 0), (5, 0), (0, 5), (u64::MAX, 1), (u64::MAX, u64::MAX)] {
            let mut sum = one;
            tally.add(&mut sum, &other);
            assert_eq!(sum, one.wrapping_add(other));
            tally.remove(&mut sum, &other);
            assert_eq!(sum, one);
        }
    }
}
