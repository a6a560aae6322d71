//! The number of best plays from each position on, in rows beside those of the costs.

use std::ops::Range;

use bestplay_base::avx2::with_avx2;
use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::tally::{Counting, Tally, WordCap, WordModulus};
use bestplay_engine::expansion::Threads;
use dashu_int::UBig;

use super::plane::{Arrows, BLOCK, Pass, Plane, in_order, overlap};

const MOST_HALF_MODULUS: u128 = 1 << 127;

/// Takes an arrow, and a mark for each index from a first one on.
type Marker<'a> = &'a (dyn Fn(usize, usize, &mut [bool]) + Sync);

/// Where each move of a row is among the best.
#[derive(Clone, Copy)]
pub(super) struct Ties<'a> {
    /// By arrow: it is on all its indexes, so it needs no marks.
    pub(super) are_all: &'a [bool],
    pub(super) mark: Marker<'a>,
}

pub(super) trait Counts {
    fn cell_bytes(&self) -> u64;

    /// Whether its cells hold numbers of any size.
    fn are_long(&self) -> bool;

    fn fill(&mut self, row: u32, arrows: &Arrows, ties: Ties, threads: &Threads) -> Result<(), Stopped>;

    fn forget(&mut self, row: u32);

    /// Frees the numbers in some cells of a row.
    fn release(&mut self, row: u32, indexes: Range<usize>);

    /// `None` if the count does not fit these cells.
    fn get(&self, row: u32, index: usize) -> Option<UBig>;
}

/// With `tries_words`, an exact count is taken in machine words, which it may turn out not to fit.
pub(super) fn counts<'a>(
    counting: &Counting,
    tries_words: bool,
    rows: u32,
    indexes: usize,
    budget: &'a Budget<'a>,
) -> Result<Box<dyn Counts + 'a>, Stopped> {
    fn boxed<'a, A: Adder + 'a>(
        adder: A,
        (rows, indexes, budget): (u32, usize, &'a Budget<'a>),
    ) -> Result<Box<dyn Counts + 'a>, Stopped> {
        Ok(Box::new(CountPlane { adder, plane: Plane::new(rows, indexes, budget)?, budget }))
    }
    let size = (rows, indexes, budget);
    if let Some(modulus) = counting.modulus_up_to(1 << 31) {
        boxed(HalfModulus(modulus as u32), size)
    } else if let Some(modulus) = WordModulus::of(counting) {
        boxed(modulus, size)
    } else if let Some(cap) = WordCap::<u32>::of(counting) {
        boxed(cap, size)
    } else if let Some(cap) = WordCap::<u64>::of(counting) {
        boxed(cap, size)
    } else if tries_words {
        boxed(Saturating(counting.clone()), size)
    } else if let Counting::Modulo(modulus) = counting
        && let Ok(modulus @ ..=MOST_HALF_MODULUS) = u128::try_from(modulus)
    {
        boxed(HalfModulus(modulus), size)
    } else {
        boxed(counting.clone(), size)
    }
}

trait Adder: Sync {
    type Ways: Clone + Default + Send + Sync;

    fn unit(&self) -> Self::Ways;

    /// Words are added with no branch, so that vectors can do it.
    fn add_if(&self, sum: &mut Self::Ways, more: &Self::Ways, counts: bool);

    fn total(&self, ways: &Self::Ways) -> Option<UBig>;

    /// Counts the work of the sums that gave `cells`, where that is more than a move on a cell takes anyway.
    fn spend(&self, _cells: &[Self::Ways], _budget: &Budget) {}
}

/// At most half of what a `W` holds, so that a sum of two fits.
struct HalfModulus<W>(W);

/// Adds in words by `$sum`, which gives the sum of two.
macro_rules! word_adder {
    ($adder:ty, $word:ty, $sum:expr) => {
        impl Adder for $adder {
            type Ways = $word;

            fn unit(&self) -> $word {
                $sum(self, 0, 1)
            }

            #[inline(always)]
            fn add_if(&self, sum: &mut $word, more: &$word, counts: bool) {
                *sum = $sum(self, *sum, *more & <$word>::from(counts).wrapping_neg());
            }

            fn total(&self, ways: &$word) -> Option<UBig> {
                Some((*ways).into())
            }
        }
    };
}

word_adder!(HalfModulus<u32>, u32, |it: &Self, a: u32, b: u32| (a + b).min((a + b).wrapping_sub(it.0)));
word_adder!(HalfModulus<u128>, u128, |it: &Self, a: u128, b: u128| (a + b).min((a + b).wrapping_sub(it.0)));
word_adder!(WordCap<u32>, u32, WordCap::sum);
word_adder!(WordCap<u64>, u64, WordCap::sum);

impl Adder for WordModulus {
    type Ways = u64;

    fn unit(&self) -> u64 {
        self.one()
    }

    #[inline(always)]
    fn add_if(&self, sum: &mut u64, more: &u64, counts: bool) {
        self.add(sum, &(*more & u64::from(counts).wrapping_neg()));
    }

    fn total(&self, ways: &u64) -> Option<UBig> {
        Some((*ways).into())
    }
}

/// The greatest word stands for that much or more, and so does every sum that it is part of.
struct Saturating(Counting);

impl Adder for Saturating {
    type Ways = u64;

    fn unit(&self) -> u64 {
        1
    }

    #[inline(always)]
    fn add_if(&self, sum: &mut u64, more: &u64, counts: bool) {
        *sum = sum.saturating_add(*more & u64::from(counts).wrapping_neg());
    }

    fn total(&self, ways: &u64) -> Option<UBig> {
        (*ways < u64::MAX).then(|| self.0.reduce((*ways).into()))
    }
}

impl Adder for Counting {
    type Ways = UBig;

    fn unit(&self) -> UBig {
        self.one()
    }

    fn add_if(&self, sum: &mut UBig, more: &UBig, counts: bool) {
        if counts {
            self.add(sum, more);
        }
    }

    fn total(&self, ways: &UBig) -> Option<UBig> {
        Some(ways.clone())
    }

    fn spend(&self, cells: &[UBig], budget: &Budget) {
        if let Some(longest) = cells.iter().max_by_key(|ways| ways.as_words().len()) {
            budget.spend_on_sums(cells.len(), longest);
        }
    }
}

struct CountPlane<'a, A: Adder> {
    adder: A,
    plane: Plane<A::Ways>,
    budget: &'a Budget<'a>,
}

impl<A: Adder> Counts for CountPlane<'_, A> {
    fn cell_bytes(&self) -> u64 {
        size_of::<A::Ways>() as u64
    }

    fn are_long(&self) -> bool {
        std::mem::needs_drop::<A::Ways>()
    }

    fn fill(&mut self, row: u32, arrows: &Arrows, ties: Ties, threads: &Threads) -> Result<(), Stopped> {
        self.plane.fill(
            row,
            arrows,
            &Adding { adder: &self.adder, arrows, ties, budget: self.budget },
            threads,
            self.budget,
        )
    }

    fn forget(&mut self, row: u32) {
        self.plane.forget(row);
    }

    fn release(&mut self, row: u32, indexes: Range<usize>) {
        self.plane.rows[row as usize][indexes].fill_with(Default::default);
    }

    fn get(&self, row: u32, index: usize) -> Option<UBig> {
        self.adder.total(&self.plane.rows[row as usize][index])
    }
}

struct Adding<'a, A> {
    adder: &'a A,
    arrows: &'a Arrows,
    ties: Ties<'a>,
    budget: &'a Budget<'a>,
}

impl<A: Adder> Pass for Adding<'_, A> {
    type Cell = A::Ways;

    fn marks(&self) -> [A::Ways; 3] {
        [A::Ways::default(), self.adder.unit(), A::Ways::default()]
    }

    #[inline(always)]
    fn follow(&self, arrow: usize, first: usize, cells: &mut [A::Ways], onward: &[A::Ways]) {
        self.adder.spend(onward, self.budget);
        if !self.ties.are_all[arrow] {
            return self.follow_ties(arrow, first, cells, onward);
        }
        for (sum, more) in cells.iter_mut().zip(onward) {
            self.adder.add_if(sum, more, true);
        }
    }

    fn follow_near(&self, indexes: Range<usize>, row: &mut [A::Ways]) {
        let Arrows { all, near, .. } = self.arrows;
        if near.iter().all(|&(arrow, _)| self.ties.are_all[arrow]) {
            self.add_near(indexes.clone(), row, |_, arrow, index| all[arrow].indexes.contains(&index));
            return self.adder.spend(&row[indexes], self.budget);
        }
        let mut ties = vec![false; near.len() * indexes.len()];
        for (&(arrow, _), ties) in near.iter().zip(ties.chunks_mut(indexes.len())) {
            let Some(both) = overlap(&all[arrow].indexes, &indexes) else { continue };
            (self.ties.mark)(
                arrow,
                both.start,
                &mut ties[both.start - indexes.start..both.end - indexes.start],
            );
        }
        self.add_near(indexes.clone(), row, |place, _, index| {
            ties[place * indexes.len() + index - indexes.start]
        });
        self.adder.spend(&row[indexes], self.budget);
    }
}

impl<A: Adder> Adding<'_, A> {
    #[inline(never)]
    fn follow_ties(&self, arrow: usize, first: usize, cells: &mut [A::Ways], onward: &[A::Ways]) {
        let mut ties = [false; BLOCK];
        let ties = &mut ties[..cells.len()];
        (self.ties.mark)(arrow, first, ties);
        with_avx2!(add_marked(self.adder, cells, onward, ties));
    }

    /// `counts` takes a move's place among the near ones, its arrow, and an index.
    #[inline(always)]
    fn add_near(
        &self,
        indexes: Range<usize>,
        row: &mut [A::Ways],
        counts: impl Fn(usize, usize, usize) -> bool,
    ) {
        in_order(indexes, self.arrows.is_downward, |index| {
            let mut sum = std::mem::take(&mut row[index]);
            // The nearest comes last, since it must wait for the index before.
            for (place, &(arrow, shift)) in self.arrows.near.iter().enumerate().rev() {
                if let Some(more) = row.get(index.wrapping_add_signed(shift)) {
                    self.adder.add_if(&mut sum, more, counts(place, arrow, index));
                }
            }
            row[index] = sum;
        });
    }
}

#[inline(always)]
fn add_marked<A: Adder>(adder: &A, cells: &mut [A::Ways], onward: &[A::Ways], ties: &[bool]) {
    for ((sum, more), &counts) in cells.iter_mut().zip(onward).zip(ties) {
        adder.add_if(sum, more, counts);
    }
}
