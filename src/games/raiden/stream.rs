//! The most coins, from rows that are seen once and then forgotten.
//!
//! There is one layer of lanes for the weapon ready, one for it spent, and one for each row on which
//! it may have fired and still covers: O(cover) work a cell. Weapons that last to the end of the sky
//! share a layer, so under a long cover the rows are read that far ahead.

use std::collections::VecDeque;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_puzzle::Failure;
use bestplay_text::Diagnostic;
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch};

use super::lanes::{LANES, Lanes, Layer, flat, flat_mut};
use super::rules::{BOMB, Header};
use super::vector::{Coins, Row, WALL, fly, fly_covered, fly_watching, load, splat};

/// The rows between two rebasings. In that time a lane gains at most this many coins, so an empty
/// one, which starts at the least value, stays negative.
const STRETCH: usize = 8192;
/// The cells of work between two looks at the budget, roughly.
const BATCH: usize = 1 << 22;

/// All flights so far, in integers as narrow as the gap between the first and the last allows.
pub(super) struct Flights {
    level: Level,
    header: Header,
    layers: Width,
    /// Rows that wait until it is known whether `cover` more follow.
    waiting: Vec<u8>,
    flown: usize,
}

enum Width {
    Narrow(Layers<i16>),
    Wide(Layers<i32>),
}

/// A lane holds its coins less `base`, or something negative if no plane is there.
struct Layers<T> {
    /// Empty once every plane has fired.
    ready: Layer<T>,
    spent: Layer<T>,
    /// Each with the last row that it covers, in order.
    covered: VecDeque<(usize, Layer<T>)>,
    /// Layers to use again.
    spare: Vec<Layer<T>>,
    /// The next row.
    row: usize,
    base: i64,
    /// The most coins that any plane has had.
    record: i64,
}

impl Flights {
    pub(super) fn new(level: Level, header: Header, budget: &Budget) -> Result<Flights, Stopped> {
        let vectors = header.width.div_ceil(LANES);
        let (ready, spent) = match header.cover {
            0 => (Vec::new(), budget.filled(Lanes([0; LANES]), vectors)?),
            _ => (
                budget.filled(Lanes([0; LANES]), vectors)?,
                budget.filled(Lanes([i16::MIN; LANES]), vectors)?,
            ),
        };
        let layers =
            Layers { ready, spent, covered: VecDeque::new(), spare: Vec::new(), row: 0, base: 0, record: 0 };
        Ok(Flights { level, header, layers: Width::Narrow(layers), waiting: Vec::new(), flown: 0 })
    }

    /// Takes the next whole rows.
    pub(super) fn add(&mut self, cells: &mut Vec<u8>, budget: &Budget) -> Result<(), Failure> {
        if self.header.cover < budget.tuning().batches.raiden_shared_cover {
            return self.fly(cells, cells.len() / self.header.width, None, budget);
        }
        budget.grow(&mut self.waiting, cells.len() + LANES)?;
        self.waiting.extend_from_slice(cells);
        let rows = self.waiting.len() / self.header.width;
        // Twice the cover gathers first, so that moving the rest up costs no more than reading it.
        if rows / 2 >= self.header.cover {
            self.fly_waiting(rows - self.header.cover, None, budget)
        } else {
            Ok(())
        }
    }

    /// The most coins, once all rows are added.
    pub(super) fn finish(mut self, budget: &Budget) -> Result<i64, Failure> {
        let rows = self.waiting.len() / self.header.width;
        self.fly_waiting(rows, Some(self.flown + rows), budget)?;
        Ok(match &mut self.layers {
            Width::Narrow(layers) => layers.best(),
            Width::Wide(layers) => layers.best(),
        })
    }

    fn fly_waiting(&mut self, rows: usize, end: Option<usize>, budget: &Budget) -> Result<(), Failure> {
        let mut cells = std::mem::take(&mut self.waiting);
        self.fly(&mut cells, rows, end, budget)?;
        cells.drain(..rows * self.header.width);
        self.waiting = cells;
        Ok(())
    }

    /// `end` is the number of rows in the sky. While it is unknown, no weapons share a layer.
    fn fly(
        &mut self,
        cells: &mut Vec<u8>,
        rows: usize,
        end: Option<usize>,
        budget: &Budget,
    ) -> Result<(), Failure> {
        let Header { width, start, .. } = self.header;
        cells.extend([0; LANES]);
        let mut done = 0;
        while done < rows {
            budget.check()?;
            let (row, layers) = match &self.layers {
                Width::Narrow(layers) => (layers.row, layers.covered.len()),
                Width::Wide(layers) => (layers.row, layers.covered.len()),
            };
            let batch = (BATCH / (width + LANES) / (layers + 2)).clamp(1, STRETCH - row % STRETCH);
            let first_row;
            let (cells, batch) = match start {
                Some(lane) if row == 0 => {
                    first_row = walled_but(lane, &cells[..width + LANES]);
                    (&first_row[..], 1)
                }
                _ => (&cells[done * width..], batch.min(rows - done)),
            };
            let header = self.header;
            match &mut self.layers {
                Width::Narrow(layers) => {
                    dispatch!(self.level, simd => layers.fly(simd, header, cells, batch, end))
                }
                Width::Wide(layers) => {
                    dispatch!(self.level, simd => layers.fly(simd, header, cells, batch, end))
                }
            }
            done += batch;
            if (row + batch) % STRETCH == 0 {
                self.rebase()?;
            }
        }
        cells.truncate(cells.len() - LANES);
        self.flown += rows;
        Ok(())
    }

    fn rebase(&mut self) -> Result<(), Diagnostic> {
        match &mut self.layers {
            Width::Narrow(layers) => {
                if !layers.rebase() {
                    self.layers = Width::Wide(layers.widened());
                }
            }
            Width::Wide(layers) => {
                if !layers.rebase() {
                    let message = "one flight leads another by over 2000000000 coins, which is the limit";
                    return Err(Diagnostic::new(message));
                }
            }
        }
        Ok(())
    }
}

fn walled_but(lane: usize, cells: &[u8]) -> Vec<u8> {
    let mut walled = vec![WALL; cells.len()];
    walled[lane] = cells[lane];
    walled
}

/// Adds planes to those in `lanes`, and gives them back.
#[inline(always)]
fn join<S: Simd, T: Coins>(simd: S, lanes: &mut Lanes<T>, coins: T::Vector<S>) -> T::Vector<S> {
    lanes.0 = coins.max(load(simd, lanes)).to_array();
    coins
}

impl<T: Coins> Layers<T> {
    #[inline(always)]
    fn fly<S: Simd>(&mut self, simd: S, header: Header, cells: &[u8], rows: usize, end: Option<usize>) {
        let empty = splat::<S, T>(simd, T::LEAST);
        let bomb = splat::<S, T>(simd, BOMB);
        let mut record = empty;
        for index in 0..rows {
            let row = Row::new(&cells[index * header.width..], header.width);
            record = record.max(fly_watching(
                simd,
                &mut self.spent,
                row,
                #[inline(always)]
                |_, coins, cells| (cells.simd_ge(bomb).select(empty, coins), coins),
            ));
            if let Some((_, mut expiring)) = self.covered.pop_front_if(|(last, _)| *last == self.row) {
                let spent = row.cut(&mut self.spent);
                fly(
                    simd,
                    &mut expiring,
                    row,
                    #[inline(always)]
                    move |index, coins, _| join(simd, &mut spent[index], coins),
                );
                self.spare.push(expiring);
            }
            for (_, layer) in &mut self.covered {
                fly_covered(simd, layer, row);
            }
            if !self.ready.is_empty() {
                let rows_left = end.map_or(usize::MAX, |end| end - self.row);
                self.fire(simd, row, self.row + header.cover.min(rows_left) - 1);
            }
            self.row += 1;
        }
        if flat(&self.ready).iter().all(|&coins| coins.into() < 0) {
            self.ready = Vec::new();
        }
        if record.reduce_max().into() >= 0 {
            self.record = self.record.max(self.base + record.reduce_max().into());
        }
    }

    /// Flies the planes whose weapon is ready. Those that meet a bomb are covered up to row `last`.
    #[inline(always)]
    fn fire<S: Simd>(&mut self, simd: S, row: Row, last: usize) {
        let empty = splat::<S, T>(simd, T::LEAST);
        let bomb = splat::<S, T>(simd, BOMB);
        // A weapon that covers only this row is spent at once.
        let is_spent = last == self.row;
        let shared = match is_spent {
            true => Some(std::mem::take(&mut self.spent)),
            false => self.covered.pop_back_if(|(known, _)| *known == last).map(|(_, layer)| layer),
        };
        let is_shared = shared.is_some();
        let reused = shared.or_else(|| self.spare.pop());
        let mut fired = reused.unwrap_or_else(|| vec![Lanes([T::LEAST; LANES]); self.ready.len()]);
        let hits = row.cut(&mut fired);
        let most_fired = fly_watching(
            simd,
            &mut self.ready,
            row,
            #[inline(always)]
            move |index, coins, cells| {
                let hit = cells.simd_eq(bomb).select(coins, empty);
                if is_shared {
                    join(simd, &mut hits[index], hit);
                } else {
                    hits[index].0 = hit.to_array();
                }
                (cells.simd_ge(bomb).select(empty, coins), hit)
            },
        );
        if is_spent {
            self.spent = fired;
        } else if is_shared || most_fired.simd_ge(splat::<S, T>(simd, 0)).any_true() {
            self.covered.push_back((last, fired));
        } else {
            self.spare.push(fired);
        }
    }

    fn lanes(&mut self) -> impl Iterator<Item = &mut T> {
        let covered = self.covered.iter_mut().map(|(_, layer)| layer);
        [&mut self.ready, &mut self.spent].into_iter().chain(covered).flat_map(|layer| flat_mut(layer))
    }

    fn flying(&mut self) -> impl Iterator<Item = i64> {
        self.lanes().map(|coins| (*coins).into()).filter(|&coins| coins >= 0)
    }

    fn best(&mut self) -> i64 {
        let flying = self.flying().max();
        flying.map_or(self.record, |coins| self.record.max(self.base + coins))
    }

    /// Moves the base up to the plane furthest behind. Says whether another stretch fits in `T`.
    fn rebase(&mut self) -> bool {
        let least = self.flying().min().unwrap_or(0);
        self.base += least;
        for coins in self.lanes() {
            let rebased = Some((*coins).into() - least).filter(|&coins| coins >= 0);
            *coins = rebased.and_then(|coins| T::try_from(coins).ok()).unwrap_or(T::LEAST);
        }
        self.flying().all(|coins| coins + STRETCH as i64 <= T::MOST.into())
    }
}

impl Layers<i16> {
    fn widened(&self) -> Layers<i32> {
        let widen = |layer: &Layer<i16>| layer.iter().map(|lanes| Lanes(lanes.0.map(i32::from))).collect();
        let covered = self.covered.iter().map(|(last, layer)| (*last, widen(layer))).collect();
        let Layers { row, base, record, .. } = *self;
        Layers {
            ready: widen(&self.ready),
            spent: widen(&self.spent),
            covered,
            spare: Vec::new(),
            row,
            base,
            record,
        }
    }
}
