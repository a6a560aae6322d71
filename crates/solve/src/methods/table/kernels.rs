//! The loops over the costs of a row. The compiler turns them into vector instructions, once for AVX2 and once
//! for any processor.

use std::hint::black_box;
use std::ops::Range;

use bestplay_base::avx2::with_avx2;

use super::plane::{Arrows, Pass, Vector, in_order, overlap};
use crate::rows::Lane;

/// A scan takes so many cells at once.
const SCANNED: usize = 16;

pub(super) trait Cell: Lane + Send + Sync + 'static {
    const ZERO: Self;
    const MOST: Self;
    /// In place of a cost: the move is not made.
    const BLOCKED: Self;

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
            false => relax(cells, onward, &self.costs[arrow], skipped, self.no_play, C::plus),
            true => relax(cells, onward, &self.costs[arrow], skipped, self.no_play, worse),
        }
    }

    fn follow_near(&self, indexes: Range<usize>, row: &mut [C]) {
        match self.is_bottleneck {
            false => self.relax_near(indexes, row, C::plus),
            true => self.relax_near(indexes, row, worse),
        }
    }
}

/// No cell is above `no_play`. With a constant in its place, the compiler would store through a mask, which is slow on many processors.
#[inline(always)]
fn relax<C: Cell>(
    cells: &mut [C],
    onward: &[C],
    costs: &Costs<C>,
    skipped: usize,
    no_play: C,
    join: impl Fn(C, C) -> C,
) {
    match costs {
        &Costs::Same(cost) => {
            for (cell, &rest) in cells.iter_mut().zip(onward) {
                *cell = join(rest, cost).min(*cell);
            }
        }
        Costs::Each(costs) => {
            for ((cell, &rest), &cost) in cells.iter_mut().zip(onward).zip(&costs[skipped..]) {
                let total = if cost == C::BLOCKED { no_play } else { join(rest, cost) };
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
            && indexes.len() >= 2 * SCANNED
            && size_of::<C>() < 8
        {
            let window =
                if is_downward { indexes.start..indexes.end + 1 } else { indexes.start - 1..indexes.end };
            return with_avx2!(match is_downward {
                true => scan_by_vectors::<C, true>(&mut row[window], cost, &join),
                false => scan_by_vectors::<C, false>(&mut row[window], cost, &join),
            });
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
}

/// Follows a move to the next index for `cost`, any number of times. `window` has the indexes of the move, and the one that it
/// leads to beyond them. Here, places count from that one.
///
/// This is Hillis and Steele's scan, with a factor of 4 for each pass. A cell takes the best of up to 3 steps, then of 4, 8 and 12
/// steps to such cells, and then of 16 steps to a cell that is done.
#[inline(always)]
fn scan_by_vectors<C: Cell, const IS_DOWNWARD: bool>(
    window: &mut [C],
    mut cost: C,
    join: impl Fn(C, C) -> C,
) {
    let len = window.len();
    let index = |place| if IS_DOWNWARD { len - place - 1 } else { place };
    for place in 1..SCANNED {
        window[index(place)] = join(window[index(place - 1)], cost).min(window[index(place)]);
    }
    // The lowest index of the vector that begins at a place.
    let first = |place: usize| if IS_DOWNWARD { len - place - SCANNED } else { place };
    // To take a move twice does no harm, so the last vector of a pass may overlap another.
    let last = len - SCANNED;
    for steps in [1, 4] {
        // If the compiler knew that the loads overlap, it would piece them together from shuffles.
        let [one, two, three] = black_box([steps, 2 * steps, 3 * steps]);
        let twice = join(cost, cost);
        let thrice = join(twice, cost);
        // In this order no vector reads what has just been written, which would keep it waiting.
        let mut place = last;
        loop {
            let mut cells = vector(window, first(place));
            relax_vector(&mut cells, vector(window, first(place - one)), cost, &join);
            relax_vector(&mut cells, vector(window, first(place - two)), twice, &join);
            relax_vector(&mut cells, vector(window, first(place - three)), thrice, &join);
            window[first(place)..][..SCANNED].copy_from_slice(&cells);
            if place == SCANNED {
                break;
            }
            place = (place - SCANNED).max(SCANNED);
        }
        cost = join(twice, twice);
    }
    let mut done = vector(window, first(0));
    for place in (1..len.div_ceil(SCANNED)).map(|vectors| vectors * SCANNED) {
        if place > last {
            done = vector(window, first(last - SCANNED));
        }
        let place = place.min(last);
        let mut cells = vector(window, first(place));
        relax_vector(&mut cells, done, cost, &join);
        window[first(place)..][..SCANNED].copy_from_slice(&cells);
        done = cells;
    }
}

#[inline(always)]
fn vector<C: Cell>(cells: &[C], first: usize) -> [C; SCANNED] {
    let mut vector = [C::ZERO; SCANNED];
    vector.copy_from_slice(&cells[first..first + SCANNED]);
    vector
}

#[inline(always)]
fn relax_vector<C: Cell>(cells: &mut [C; SCANNED], onward: [C; SCANNED], cost: C, join: impl Fn(C, C) -> C) {
    for lane in 0..SCANNED {
        cells[lane] = join(onward[lane], cost).min(cells[lane]);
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
