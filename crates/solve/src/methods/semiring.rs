//! The best cost of some plays together with their number, as a semiring.
//!
//! [`Semiring::join`] takes two sets of plays together, and [`Semiring::then`] makes each of one set after each of the other. They
//! obey the laws of `+` and `*`, so matrices and affine maps of such values can be multiplied out ahead of their use. See Mohri,
//! "Semiring Frameworks and Algorithms for Shortest-Distance Problems" (2002).

use bestplay_base::count::Count;
use bestplay_base::tally::{Counting, Tally};
use dashu_int::UBig;

const NO_PLAY: i128 = i128::MAX;
/// Some of the plays meet an error in the rules, or have a cost that does not fit. That outweighs all else.
const FAILS: i128 = i128::MIN;

#[derive(Clone, PartialEq)]
pub(super) struct Value<W> {
    cost: i128,
    ways: W,
}

/// What a [`Value`] says of the best plays.
pub(super) enum Best {
    Cost(i128),
    NoPlay,
    Fails,
}

impl<W> Value<W> {
    pub(super) fn best(&self) -> Best {
        match self.cost {
            NO_PLAY => Best::NoPlay,
            FAILS => Best::Fails,
            cost => Best::Cost(cost),
        }
    }

    #[inline(always)]
    pub(super) fn is_none(&self) -> bool {
        self.cost == NO_PLAY
    }
}

/// Each way of counting gives one. `Ways::default()` is 0.
pub(super) trait Semiring {
    type Ways: Clone + Default + PartialEq;

    fn one_way(&self) -> Self::Ways;
    fn add(&self, sum: &mut Self::Ways, more: &Self::Ways);
    fn times(&self, one: &Self::Ways, other: &Self::Ways) -> Self::Ways;
    fn count(&self, value: &Value<Self::Ways>) -> Option<Count>;

    /// The words that the count takes.
    fn words(&self, _value: &Value<Self::Ways>) -> u64 {
        1
    }

    fn none(&self) -> Value<Self::Ways> {
        Value { cost: NO_PLAY, ways: Default::default() }
    }

    fn failure(&self) -> Value<Self::Ways> {
        Value { cost: FAILS, ways: Default::default() }
    }

    fn one_play(&self, cost: i128) -> Value<Self::Ways> {
        Value { cost, ways: self.one_way() }
    }

    #[inline(always)]
    fn join(&self, known: &mut Value<Self::Ways>, more: &Value<Self::Ways>) {
        if more.cost < known.cost {
            known.clone_from(more);
        } else if more.cost == known.cost {
            self.add(&mut known.ways, &more.ways);
        }
    }

    #[inline(always)]
    fn then(&self, first: &Value<Self::Ways>, second: &Value<Self::Ways>) -> Value<Self::Ways> {
        if first.is_none() || second.is_none() {
            return self.none();
        }
        match first.cost.checked_add(second.cost) {
            Some(cost) if first.cost != FAILS && second.cost != FAILS && cost != NO_PLAY => {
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

    fn count(&self, _: &Value<()>) -> Option<Count> {
        None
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

    fn count(&self, value: &Value<u64>) -> Option<Count> {
        Some(Count::finite(UBig::from(value.ways)))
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

    fn count(&self, value: &Value<UBig>) -> Option<Count> {
        Some(Count::finite(value.ways.clone()))
    }

    fn words(&self, value: &Value<UBig>) -> u64 {
        value.ways.as_words().len().max(1) as u64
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
