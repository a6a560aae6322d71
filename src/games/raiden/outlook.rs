//! The most coins still to come, from any row, lane and state of the weapon.
//!
//! One pass from the last row back keeps the layers of every √rows-th row. The rows between are
//! worked out again when a flight gets there, and only for the lanes that it can reach.

use std::collections::VecDeque;
use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch};

use super::lanes::{LANES, Lanes, Layer, flat};
use super::rules::{BOMB, Sky, Weapon};
use super::vector::{Coins, Row, fly, fly_covered, load, splat};

/// With less cover than this, finding the rows where nobody fires costs more than it saves.
const LONG_COVER: usize = 16;

/// For one row and a window of lanes: the coins to come on entering each cell, its own included.
#[derive(Default)]
struct Layers<T> {
    lanes: Range<usize>,
    ready: Layer<T>,
    spent: Layer<T>,
    /// Each with the last row that it covers, the latest first.
    covered: VecDeque<(usize, Layer<T>)>,
}

/// `T` must hold the number of rows.
pub(super) struct Outlook<'a, T> {
    level: Level,
    sky: &'a Sky,
    /// Whether a plane can fire on each row; empty if that was not looked into.
    can_fire: Vec<bool>,
    first_row: usize,
    span: usize,
    /// All lanes of the rows `first_row + i * span`, and of the row after the last.
    kept: Vec<Layers<T>>,
    /// Some lanes of the rows between two that are kept.
    between: Vec<Layers<T>>,
    /// Where the row in focus is: in `kept` if the second is 0, else in `between`.
    focus: (usize, usize),
}

impl<'a, T: Coins> Outlook<'a, T> {
    /// Looks ahead from `first_row`, which is a row of the sky.
    pub(super) fn new(
        level: Level,
        sky: &'a Sky,
        first_row: usize,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let can_fire = if sky.header.cover >= LONG_COVER { rows_with_fire(sky, budget)? } else { Vec::new() };
        let span = (sky.rows - first_row).isqrt();
        let kept = Vec::new();
        let between = Vec::new();
        let mut outlook = Outlook { level, sky, can_fire, first_row, span, kept, between, focus: (0, 0) };

        let nothing = budget.filled(Lanes([T::from(0); LANES]), sky.header.width.div_ceil(LANES))?;
        let mut layers = Layers {
            lanes: 0..sky.header.width,
            ready: nothing.clone(),
            spent: nothing,
            covered: VecDeque::new(),
        };
        outlook.kept.push(layers.window(&layers.lanes));
        for first in (first_row..sky.rows).step_by(span).rev() {
            outlook.fly_back(&mut layers, first..sky.rows.min(first + span), budget, |_, _| {})?;
            budget.reserve::<T>(sky.header.width * (layers.covered.len() + 2))?;
            outlook.kept.push(layers.window(&layers.lanes));
        }
        outlook.kept.reverse();
        Ok(outlook)
    }

    /// Turns to `row`, which is the first row or the one after the last in focus. `lanes` gives the
    /// lanes that will be asked about; on later rows these spread by at most one a row.
    #[inline]
    pub(super) fn focus(
        &mut self,
        row: usize,
        lanes: impl FnOnce() -> Range<usize>,
        budget: &Budget,
    ) -> Result<(), Stopped> {
        let (block, offset) = self.focus;
        self.focus = match offset + 1 {
            _ if row == self.first_row => (0, 0),
            next if next == self.span => (block + 1, 0),
            next => (block, next),
        };
        if self.focus.1 != 1 {
            return Ok(());
        }
        let lanes = lanes();
        let first_lane = lanes.start.saturating_sub(self.span) / LANES * LANES;
        let end_lane = (lanes.end + self.span).next_multiple_of(LANES).min(self.sky.header.width);
        let mut layers = self.kept[block + 1].window(&(first_lane..end_lane));
        let mut between = std::mem::take(&mut self.between);
        between.resize_with(self.span, Layers::default);
        let rows = row..self.sky.rows.min(row - 1 + self.span);
        self.fly_back(&mut layers, rows, budget, |at, layers| between[at + 1 - row].copy_from(layers))?;
        self.between = between;
        Ok(())
    }

    /// The coins to come on entering `lanes` of the row in focus.
    #[inline]
    pub(super) fn coins(&self, weapon: Weapon, lanes: Range<usize>) -> &[T] {
        let layers = match self.focus {
            (block, 0) => &self.kept[block],
            (_, offset) => &self.between[offset],
        };
        let layer = match weapon {
            Weapon::Ready => &layers.ready,
            Weapon::Until(last) => {
                &layers.covered[layers.covered.partition_point(|(later, _)| *later > last)].1
            }
            Weapon::Spent | Weapon::Crashed => &layers.spent,
        };
        &flat(layer)[lanes.start - layers.lanes.start..lanes.end - layers.lanes.start]
    }

    /// Turns the layers of row `rows.end` into those of `rows.start`, showing each row's to `each`.
    fn fly_back(
        &self,
        layers: &mut Layers<T>,
        rows: Range<usize>,
        budget: &Budget,
        mut each: impl FnMut(usize, &Layers<T>),
    ) -> Result<(), Stopped> {
        let mut spare = Vec::new();
        let mut work = 0;
        dispatch!(self.level, simd => {
            for row in rows.rev() {
                work += layers.spent.len() * (layers.covered.len() + 2);
                if work > 1 << 16 {
                    work = 0;
                    budget.check()?;
                }
                self.step_back(simd, layers, row, &mut spare);
                each(row, layers);
            }
            Ok(())
        })
    }

    #[inline(always)]
    fn step_back<S: Simd>(&self, simd: S, layers: &mut Layers<T>, at: usize, spare: &mut Layer<T>) {
        let Sky { header, rows, cells } = self.sky;
        let row = Row::new(&cells[at * header.width + layers.lanes.start..], layers.lanes.len());
        let none = splat::<S, T>(simd, 0);
        let bomb = splat::<S, T>(simd, BOMB);

        if let Some((_, unused)) = layers.covered.pop_front_if(|(last, _)| *last - at >= header.cover) {
            *spare = unused;
        }
        // A weapon that covers up to this row fired `cover - 1` rows earlier, or later if the sky ends here.
        let fired_on = (at + 1).checked_sub(header.cover);
        let is_needed = at + 1 == *rows || fired_on.is_some_and(|row| self.can_fire.get(row) != Some(&false));
        if header.cover > 0 && is_needed {
            spare.clone_from(&layers.spent);
            layers.covered.push_back((at, std::mem::take(spare)));
        }
        for (_, layer) in &mut layers.covered {
            fly_covered(simd, layer, row);
        }
        fly(
            simd,
            &mut layers.spent,
            row,
            #[inline(always)]
            |_, coins, cells| cells.simd_ge(bomb).select(none, coins),
        );
        if header.cover > 0 {
            // Where no plane can fire, any layer will do: no flight reads those cells.
            let fired = layers.covered.front().map_or(&layers.spent, |(_, layer)| layer);
            fly(
                simd,
                &mut layers.ready,
                row,
                #[inline(always)]
                |index, coins, cells| {
                    cells
                        .simd_eq(bomb)
                        .select(load(simd, &fired[index]), cells.simd_gt(bomb).select(none, coins))
                },
            );
        }
    }
}

impl<T: Coins> Layers<T> {
    /// A copy of `lanes`, out of layers that have all lanes. It starts at a whole vector.
    fn window(&self, lanes: &Range<usize>) -> Layers<T> {
        let cut = |layer: &Layer<T>| layer[lanes.start / LANES..lanes.end.div_ceil(LANES)].to_vec();
        let covered = self.covered.iter().map(|(last, layer)| (*last, cut(layer))).collect();
        Layers { lanes: lanes.clone(), ready: cut(&self.ready), spent: cut(&self.spent), covered }
    }

    /// Becomes a copy of `other`, in the memory that it has already.
    fn copy_from(&mut self, other: &Layers<T>) {
        self.lanes.clone_from(&other.lanes);
        self.ready.clone_from(&other.ready);
        self.spent.clone_from(&other.spent);
        self.covered.resize_with(other.covered.len(), Default::default);
        for (copy, (last, layer)) in self.covered.iter_mut().zip(&other.covered) {
            copy.0 = *last;
            copy.1.clone_from(layer);
        }
    }
}

/// For each row, whether a plane from any first lane can meet its first bomb there.
fn rows_with_fire(sky: &Sky, budget: &Budget) -> Result<Vec<bool>, Stopped> {
    let width = sky.header.width;
    let mut can_fire = budget.filled(false, sky.rows)?;
    let mut ready = budget.filled(true, width + 2)?;
    let mut next = budget.filled(false, width + 2)?;
    for (row, (can_fire, cells)) in can_fire.iter_mut().zip(sky.cells.chunks(width)).enumerate() {
        budget.pace(row)?;
        for ((next, near), &cell) in next[1..].iter_mut().zip(ready.windows(3)).zip(cells) {
            let arrives = near[0] | near[1] | near[2];
            *can_fire |= arrives & (cell == BOMB);
            *next = arrives & (cell != BOMB);
        }
        std::mem::swap(&mut ready, &mut next);
        (next[0], next[width + 1]) = (false, false);
    }
    Ok(can_fire)
}
