//! The best cost of some plays together with their number, as a semiring.
//!
//! [`Semiring::join`] takes two sets of plays together, and [`Semiring::then`] makes each of one set after each of the other. They
//! obey the laws of `+` and `*`, so matrices and affine maps of such values can be multiplied out ahead of their use. See Mohri,
//! "Semiring Frameworks and Algorithms for Shortest-Distance Problems" (2002).

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::count::Count;
use bestplay_base::tally::{Counting, Tally};
use dashu_int::UBig;

/// A word is quicker, but a matrix may raise costs far past it that no best play has.
pub(super) trait Cost: Copy + Ord + Default + Into<i128> {
    const NO_PLAY: Self;
    /// Some of the plays meet an error in the rules, or have a cost that does not fit. That outweighs all else.
    const FAILS: Self;

    fn plus(self, more: Self) -> Option<Self>;
}

macro_rules! costs {
    ($($cost:ty),*) => {$(
        impl Cost for $cost {
            const NO_PLAY: Self = Self::MAX;
            const FAILS: Self = Self::MIN;

            #[inline(always)]
            fn plus(self, more: Self) -> Option<Self> {
                self.checked_add(more)
            }
        }
    )*};
}
costs!(i64, i128);

#[derive(Clone, PartialEq)]
pub(super) struct Value<W, C = i128> {
    cost: C,
    pub(super) ways: W,
}

/// What a [`Value`] says of the best plays.
pub(super) enum Best {
    Cost(i128),
    NoPlay,
    Fails,
}

impl<W, C: Cost> Value<W, C> {
    pub(super) fn best(&self) -> Best {
        if self.is_none() {
            Best::NoPlay
        } else if self.cost == C::FAILS {
            Best::Fails
        } else {
            Best::Cost(self.cost.into())
        }
    }

    #[inline(always)]
    pub(super) fn is_none(&self) -> bool {
        self.cost == C::NO_PLAY
    }
}

/// Each way of counting gives one. `Ways::default()` is 0.
pub(super) trait Semiring {
    type Ways: Clone + Default + PartialEq;

    fn one_way(&self) -> Self::Ways;
    fn add(&self, sum: &mut Self::Ways, more: &Self::Ways);
    fn times(&self, one: &Self::Ways, other: &Self::Ways) -> Self::Ways;

    fn count(&self, _ways: &Self::Ways) -> Option<Count> {
        None
    }

    /// The words that the count takes.
    fn words(&self, _ways: &Self::Ways) -> u64 {
        1
    }

    /// The play of one move, which is offered after `number` others.
    fn one_move(&self, cost: i128, _number: u32) -> Value<Self::Ways> {
        self.one_play(cost)
    }

    /// Is shown the best plays from one place to all others, once they are known.
    fn settle<'v>(
        &self,
        _values: impl Iterator<Item = &'v mut Value<Self::Ways>>,
        _: &Budget,
    ) -> Result<(), Stopped>
    where
        Self::Ways: 'v,
    {
        Ok(())
    }

    fn none<C: Cost>(&self) -> Value<Self::Ways, C> {
        Value { cost: C::NO_PLAY, ways: Default::default() }
    }

    fn failure<C: Cost>(&self) -> Value<Self::Ways, C> {
        Value { cost: C::FAILS, ways: Default::default() }
    }

    fn one_play<C: Cost>(&self, cost: C) -> Value<Self::Ways, C> {
        Value { cost, ways: self.one_way() }
    }

    #[inline(always)]
    fn join<C: Cost>(&self, known: &mut Value<Self::Ways, C>, more: &Value<Self::Ways, C>) {
        if more.cost < known.cost {
            known.clone_from(more);
        } else if more.cost == known.cost {
            self.add(&mut known.ways, &more.ways);
        }
    }

    #[inline(always)]
    fn then<C: Cost>(
        &self,
        first: &Value<Self::Ways, C>,
        second: &Value<Self::Ways, C>,
    ) -> Value<Self::Ways, C> {
        if first.is_none() || second.is_none() {
            return self.none();
        }
        match first.cost.plus(second.cost) {
            Some(cost) if first.cost != C::FAILS && second.cost != C::FAILS && cost != C::NO_PLAY => {
                Value { cost, ways: self.times(&first.ways, &second.ways) }
            }
            _ => self.failure(),
        }
    }
}

/// Plays are not counted.
pub(super) struct Uncounted;

impl Semiring for Uncounted {
    type Ways = ();

    fn one_way(&self) {}

    fn add(&self, (): &mut (), (): &()) {}

    fn times(&self, (): &(), (): &()) {}

    #[inline(always)]
    fn join<C: Cost>(&self, known: &mut Value<(), C>, more: &Value<(), C>) {
        known.cost = known.cost.min(more.cost);
    }
}

/// Plays are counted modulo a number that fits 32 bits, so that a product fits a word.
pub(super) struct SmallModulus(pub(super) u64);

impl Semiring for SmallModulus {
    type Ways = u64;

    fn one_way(&self) -> u64 {
        u64::from(self.0 > 1)
    }

    #[inline(always)]
    fn add(&self, sum: &mut u64, more: &u64) {
        let total = *sum + more;
        *sum = total.min(total.wrapping_sub(self.0));
    }

    #[inline(always)]
    fn times(&self, one: &u64, other: &u64) -> u64 {
        let product = one * other;
        if product < self.0 { product } else { product % self.0 }
    }

    fn count(&self, ways: &u64) -> Option<Count> {
        Some(Count::finite(UBig::from(*ways)))
    }
}

impl Semiring for Counting {
    type Ways = UBig;

    fn one_way(&self) -> UBig {
        self.one()
    }

    fn add(&self, sum: &mut UBig, more: &UBig) {
        Tally::add(self, sum, more);
    }

    fn times(&self, one: &UBig, other: &UBig) -> UBig {
        self.reduce(one * other)
    }

    fn count(&self, ways: &UBig) -> Option<Count> {
        Some(Count::finite(ways.clone()))
    }

    fn words(&self, ways: &UBig) -> u64 {
        ways.as_words().len().max(1) as u64
    }
}

/// Evaluates `$body` with `$semiring` bound to the fastest [`Semiring`] for an `Option<&Counting>`.
macro_rules! with_semiring {
    ($count:expr, $semiring:ident => $body:expr) => {
        match $count.map(|counting| (counting, counting.modulus_up_to(1 << 32))) {
            None => {
                let $semiring = &$crate::methods::semiring::Uncounted;
                $body
            }
            Some((_, Some(modulus))) => {
                let $semiring = &$crate::methods::semiring::SmallModulus(modulus);
                $body
            }
            Some(($semiring, None)) => $body,
        }
    };
}
pub(super) use with_semiring;
