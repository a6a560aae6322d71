//! The costs of a move and the indexes that it leads to, where those differ from index to index.
//!
//! They are worked out from residual expressions, and kept for a while. Moves whose expressions differ only in their shift,
//! such as the steps to the left and to the right in a grid, take parts of one vector.

use std::sync::Arc;

use bestplay_base::aim::Aim;
use bestplay_base::avx2::with_avx2;
use bestplay_base::budget::{Budget, Stopped};
use foldhash::HashMap;

use super::kernels::Cell;
use super::plane::Vector;
use super::pricing::Pricing;
use crate::rows::{Lane, Residuals, Transition, Value};

/// So many indexes are worked out at once. They stay in the fastest cache.
const FILLED_INDEXES: usize = 1024;
/// A vector begins and ends at multiples of a power of two, so that moves on nearly the same indexes can share it. That is
/// about one part in so many of its length, and no less than the second.
const ALIGNED_SHARE: i64 = 32;
const LEAST_ALIGNMENT: i64 = 16;

/// Two values on `len` indexes from `first` on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Window {
    values: [Value; 2],
    first: i64,
    len: usize,
}

impl Window {
    /// One that holds `values` on the indexes of `transition`, and how many of its indexes come before those.
    #[inline(always)]
    fn around(values: [Value; 2], transition: &Transition) -> (Window, usize) {
        let shift = values[0].shift().or(values[1].shift()).unwrap_or(0);
        let start = transition.first.wrapping_add(shift);
        let alignment =
            1i64 << ((transition.last - transition.first) / ALIGNED_SHARE).max(LEAST_ALIGNMENT).ilog2();
        let before = start & (alignment - 1);
        let len = (before + transition.last - transition.first) as usize + 1;
        let len = ((len - 1) | (alignment as usize - 1)) + 1;
        (
            Window { values: [values[0].moved(shift), values[1].moved(shift)], first: start - before, len },
            before as usize,
        )
    }

    /// The parts of `vector` that are worked out at once, each with its first index.
    fn pieces<T>(self, vector: &mut [T]) -> impl Iterator<Item = (i64, &mut [T])> {
        let firsts = (0..).step_by(FILLED_INDEXES).map(move |done| self.first.wrapping_add(done));
        firsts.zip(vector.chunks_mut(FILLED_INDEXES))
    }
}

pub(super) struct Vectors<'a, C> {
    residuals: &'a Residuals<'a>,
    budget: &'a Budget<'a>,
    costs: HashMap<Window, Arc<Vec<C>>>,
    indexes: HashMap<Window, Arc<Vec<u32>>>,
    pub(super) bytes: usize,
    /// Vectors of costs that are no longer kept.
    unused: Vec<Arc<Vec<C>>>,
    spare_cells: Vec<Vec<C>>,
    spare_words: Vec<Vec<i64>>,
}

impl<'a, C: Cell> Vectors<'a, C> {
    pub(super) fn new(residuals: &'a Residuals<'a>, budget: &'a Budget<'a>) -> Self {
        let (costs, indexes, unused, spare_cells, spare_words) = Default::default();
        Vectors { residuals, budget, costs, indexes, bytes: 0, unused, spare_cells, spare_words }
    }

    pub(super) fn clear(&mut self) {
        self.unused.clear();
        self.unused.extend(self.costs.drain().map(|(_, costs)| costs));
        self.indexes.clear();
        self.bytes = 0;
    }

    /// From the index on that lies `skipped` past the first of `transition`.
    pub(super) fn costs(
        &mut self,
        transition: &Transition,
        skipped: usize,
        pricing: Pricing,
    ) -> Result<Vector<C>, Stopped> {
        let (window, before) = Window::around([transition.mask, transition.points], transition);
        let skipped = before + skipped;
        if let Some(costs) = self.costs.get(&window) {
            return Ok(Vector { values: Arc::clone(costs), skipped });
        }
        let mut values = self.unused.pop().unwrap_or_default();
        let costs = Arc::make_mut(&mut values);
        self.resize(costs, window)?;
        if window.values.iter().all(|&value| self.residuals.outline(value).fits::<C>()) {
            work_out(costs, window, pricing, self.residuals, &mut self.spare_cells);
        } else {
            work_out(costs, window, pricing, self.residuals, &mut self.spare_words);
        }
        self.costs.insert(window, Arc::clone(&values));
        Ok(Vector { values, skipped })
    }

    /// The same for the indexes that it leads to, in a row that has so `many`.
    pub(super) fn next_indexes(
        &mut self,
        transition: &Transition,
        skipped: usize,
        many: i64,
    ) -> Result<Vector<u32>, Stopped> {
        let (window, before) = Window::around([transition.next; 2], transition);
        let skipped = before + skipped;
        if let Some(indexes) = self.indexes.get(&window) {
            return Ok(Vector { values: Arc::clone(indexes), skipped });
        }
        let mut indexes = Vec::new();
        self.resize(&mut indexes, window)?;
        for (first, indexes) in window.pieces(&mut indexes) {
            let next = self.residuals.filled(window.values[0], first, indexes.len(), &mut self.spare_words);
            for (index, &next) in indexes.iter_mut().zip(&next) {
                // Only an index that is blocked can lead off the row.
                *index = next.clamp(0, many - 1) as u32;
            }
            self.spare_words.push(next);
        }
        Ok(Vector { values: Arc::clone(self.indexes.entry(window).or_insert(Arc::new(indexes))), skipped })
    }

    fn resize<T: Copy + Default>(&mut self, vector: &mut Vec<T>, window: Window) -> Result<(), Stopped> {
        if window.len > 1 << 14 {
            self.budget.check()?;
        }
        self.budget.grow(vector, window.len.saturating_sub(vector.len()))?;
        vector.resize(window.len, T::default());
        self.bytes += vector.capacity() * size_of::<T>() + size_of::<Window>();
        Ok(())
    }
}

/// The values of `window` are a mask and points.
fn work_out<C: Cell, L: Lane>(
    costs: &mut [C],
    window: Window,
    pricing: Pricing,
    residuals: &Residuals,
    spare: &mut Vec<Vec<L>>,
) {
    for (first, costs) in window.pieces(costs) {
        let masks = residuals.filled(window.values[0], first, costs.len(), spare);
        let points = residuals.filled(window.values[1], first, costs.len(), spare);
        with_avx2!(price(costs, &masks, &points, pricing));
        spare.extend([masks, points]);
    }
}

/// A cost that does not fit its cell is on an index that is blocked, or that the move does not have.
#[inline(always)]
fn price<C: Cell, L: Lane>(costs: &mut [C], masks: &[L], points: &[L], pricing: Pricing) {
    let indexes = costs.iter_mut().zip(masks).zip(points);
    if pricing.bottleneck.is_some() {
        for ((cost, &mask), &points) in indexes {
            *cost = if mask == L::default() { C::BLOCKED } else { C::of(pricing.cost(points.into()) as i64) };
        }
        return;
    }
    let sign: i64 = if pricing.aim == Aim::Least { 0 } else { -1 };
    for ((cost, &mask), &points) in indexes {
        let signed = C::of((points.into() ^ sign).wrapping_sub(sign));
        *cost = if mask == L::default() { C::BLOCKED } else { signed };
    }
}
