//! The loops over the costs of a row. The compiler turns them into vector instructions, once for AVX2 and once
//! for any processor.

use std::ops::Range;

use bestplay_base::avx2::with_avx2;

use super::plane::{Arrows, BLOCK, Pass, Vector, in_order, overlap, piece, shifted};

/// A scan by doubling ends with moves over so many indexes, which fill whole vectors.
const DOUBLED: usize = 32;

pub(super) trait Cell: Copy + Ord + Into<i64> + Send + Sync + 'static {
    const ZERO: Self;
    const MOST: Self;
    /// In place of a cost: the move is not made.
    const BLOCKED: Self;

    /// A cost that does not fit is on an index that is blocked.
    fn of(cost: i64) -> Self;

    /// Only a sum with [`Cell::BLOCKED`] can wrap round, and that is not used.
    fn plus(self, other: Self) -> Self;
}

macro_rules! cells {
    ($($integer:ty),*) => {$(
        impl Cell for $integer {
            const ZERO: Self = 0;
            const MOST: Self = <$integer>::MAX;
            const BLOCKED: Self = <$integer>::MIN;

            #[inline(always)]
            fn of(cost: i64) -> Self {
                cost as $integer
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
        }
    )*};
}

cells!(i16, i32, i64);

/// What a move costs.
#[derive(Clone)]
pub(super) enum Costs<C> {
    Same(C),
    /// By index, from the move's first on.
    Each(Vector<C>),
}

/// Gives each index the least cost of its moves.
///
/// "No play" and "an error" are costs so high and so low that no moves bring them near a real one. So they need
/// no test, and an error outweighs all else.
pub(super) struct Relaxing<'a, C> {
    pub(super) arrows: &'a Arrows,
    /// By arrow.
    pub(super) costs: &'a [Costs<C>],
    pub(super) no_play: C,
    pub(super) fault: C,
    pub(super) is_bottleneck: bool,
}

/// The cost of a move and what follows it, where the dearest move counts. Only an error is negative there.
#[inline(always)]
fn worse<C: Cell>(rest: C, cost: C) -> C {
    if rest < C::ZERO { rest } else { rest.max(cost) }
}

impl<C: Cell> Pass for Relaxing<'_, C> {
    type Cell = C;

    fn marks(&self) -> [C; 3] {
        [self.no_play, C::ZERO, self.fault]
    }

    #[inline(always)]
    fn follow(&self, arrow: usize, first: usize, cells: &mut [C], onward: &[C]) {
        let skipped = first - self.arrows.all[arrow].indexes.start;
        match self.is_bottleneck {
            false => relax(cells, onward, &self.costs[arrow], skipped, C::plus),
            true => relax(cells, onward, &self.costs[arrow], skipped, worse),
        }
    }

    fn follow_near(&self, indexes: Range<usize>, row: &mut [C]) {
        match self.is_bottleneck {
            false => self.relax_near(indexes, row, C::plus),
            true => self.relax_near(indexes, row, worse),
        }
    }
}

#[inline(always)]
fn relax<C: Cell>(cells: &mut [C], onward: &[C], costs: &Costs<C>, skipped: usize, join: impl Fn(C, C) -> C) {
    match costs {
        &Costs::Same(cost) => {
            for (cell, &rest) in cells.iter_mut().zip(onward) {
                *cell = join(rest, cost).min(*cell);
            }
        }
        Costs::Each(costs) => {
            for ((cell, &rest), &cost) in cells.iter_mut().zip(onward).zip(&costs[skipped..]) {
                let total = if cost == C::BLOCKED { C::MOST } else { join(rest, cost) };
                *cell = total.min(*cell);
            }
        }
    }
}

impl<C: Cell> Relaxing<'_, C> {
    #[inline(always)]
    fn relax_near(&self, indexes: Range<usize>, row: &mut [C], join: impl Fn(C, C) -> C) {
        let Arrows { all, near, is_downward, .. } = self.arrows;
        if let [(arrow, 1 | -1)] = near[..] {
            if let Some(indexes) = overlap(&all[arrow].indexes, &indexes) {
                self.scan(arrow, indexes, row, join);
            }
            return;
        }
        in_order(indexes, *is_downward, |index| {
            let mut least = row[index];
            for &(arrow, shift) in near {
                if !all[arrow].indexes.contains(&index) {
                    continue;
                }
                let cost = match &self.costs[arrow] {
                    Costs::Same(cost) => *cost,
                    Costs::Each(costs) => costs[index - all[arrow].indexes.start],
                };
                if cost != C::BLOCKED {
                    least = least.min(join(row[index.wrapping_add_signed(shift)], cost));
                }
            }
            row[index] = least;
        });
    }

    /// The only near move goes to the next index, whose cost can so stay in a register.
    #[inline(always)]
    fn scan(&self, arrow: usize, indexes: Range<usize>, row: &mut [C], join: impl Fn(C, C) -> C) {
        let is_downward = self.arrows.is_downward;
        // A vector of whole words is too short to make up for the extra passes.
        if let Costs::Same(cost) = self.costs[arrow]
            && indexes.len() > DOUBLED
            && size_of::<C>() < 8
        {
            let window =
                if is_downward { indexes.start..indexes.end + 1 } else { indexes.start - 1..indexes.end };
            return with_avx2!(self.scan_by_doubling(&mut row[window], cost, &join));
        }
        let mut rest = row[if is_downward { indexes.end } else { indexes.start - 1 }];
        let skipped = indexes.start - self.arrows.all[arrow].indexes.start;
        let cells = &mut row[indexes];
        match &self.costs[arrow] {
            &Costs::Same(cost) => in_order(0..cells.len(), is_downward, |index| {
                rest = join(rest, cost).min(cells[index]);
                cells[index] = rest;
            }),
            Costs::Each(costs) => {
                let costs = &costs[skipped..][..cells.len()];
                in_order(0..cells.len(), is_downward, |index| {
                    let total = if costs[index] == C::BLOCKED { C::MOST } else { join(rest, costs[index]) };
                    rest = total.min(cells[index]);
                    cells[index] = rest;
                });
            }
        }
    }

    /// Hillis and Steele's scan: each pass takes twice as many steps at once as the last. `window` has the
    /// indexes of the move, and the one that it leads to beyond them.
    #[inline(always)]
    fn scan_by_doubling(&self, window: &mut [C], mut cost: C, join: impl Fn(C, C) -> C) {
        let all = 0..window.len();
        let is_downward = self.arrows.is_downward;
        let sign = if is_downward { 1 } else { -1 };
        let mut before = [C::ZERO; BLOCK + 1];
        for steps in (0..DOUBLED.ilog2()).map(|pass| 1 << pass) {
            before[all.clone()].copy_from_slice(window);
            let indexes = piece(&all, steps, all.len(), is_downward);
            let onward = &before[shifted(&indexes, sign * steps as isize)];
            relax(&mut window[indexes], onward, &Costs::Same(cost), 0, &join);
            cost = join(cost, cost);
        }
        for done in (DOUBLED..all.len()).step_by(DOUBLED) {
            let indexes = piece(&all, done, DOUBLED, is_downward);
            let both = window.get_disjoint_mut([indexes.clone(), shifted(&indexes, sign * DOUBLED as isize)]);
            let [own, onward] = both.expect("a piece is no longer than the move");
            relax(own, onward, &Costs::Same(cost), 0, &join);
        }
    }
}

/// Marks the indexes on which a move is made. `skipped` of its indexes come before these.
pub(super) fn find_made<C: Cell>(marks: &mut [bool], costs: &Costs<C>, skipped: usize) {
    let Costs::Each(costs) = costs else { return marks.fill(true) };
    for (mark, &cost) in marks.iter_mut().zip(&costs[skipped..]) {
        *mark = cost != C::BLOCKED;
    }
}

/// Marks the indexes on which a move is among the best. `skipped` of its indexes come before these.
pub(super) fn find_ties<C: Cell>(
    ties: &mut [bool],
    cells: &[C],
    onward: &[C],
    costs: &Costs<C>,
    skipped: usize,
) {
    with_avx2!(match costs {
        &Costs::Same(cost) => {
            for ((tie, &cell), &rest) in ties.iter_mut().zip(cells).zip(onward) {
                *tie = rest.plus(cost) == cell;
            }
        }
        Costs::Each(costs) => {
            for (((tie, &cell), &rest), &cost) in
                ties.iter_mut().zip(cells).zip(onward).zip(&costs[skipped..])
            {
                *tie = (cost != C::BLOCKED) & (rest.plus(cost) == cell);
            }
        }
    });
}
