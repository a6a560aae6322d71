//! The rows of one kind of cell, and the order in which the indexes of a row are filled. Costs and counts share it.
//!
//! A row has cells only for the indexes that plays may reach. Here, indexes count from the first of those.

use std::ops::{Deref, Range};
use std::sync::Arc;

use bestplay_base::avx2::with_avx2;
use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::tuning::{BatchTuning, Tuning};
use bestplay_engine::expansion::Threads;

/// The most indexes that a [`Pass`] is given at once.
pub(super) const BLOCK: usize = Tuning::SHIPPED.batches.block_indexes;

/// A value for each index of a move, from its first on. Rows that reach different parts of the move share the values.
#[derive(Clone)]
pub(super) struct Vector<T> {
    pub(super) values: Arc<Vec<T>>,
    pub(super) skipped: usize,
}

impl<T> Deref for Vector<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.values[self.skipped..]
    }
}

/// Where a move leads from each index.
#[derive(Clone)]
pub(super) enum Source {
    /// So many indexes up, in this row.
    Own(isize),
    Shifted {
        row: u32,
        shift: isize,
    },
    /// To `base + step * index`, where the step is more than 1.
    Strided {
        row: u32,
        base: isize,
        step: usize,
    },
    Fixed {
        row: u32,
        index: usize,
    },
    /// To each of `indexes`, less `first`.
    Gathered {
        row: u32,
        indexes: Vector<u32>,
        first: u32,
    },
    End,
    Fault,
}

pub(super) struct Arrow {
    pub(super) indexes: Range<usize>,
    pub(super) source: Source,
}

/// A move that stays in its row, and is not near.
struct Far {
    arrow: usize,
    shift: isize,
    /// The indexes that take it at once: a power of two, and no more than it skips.
    stride: usize,
}

/// The moves of one row. Each has a number, which is its place in `all`.
#[derive(Default)]
pub(super) struct Arrows {
    /// The indexes to fill.
    reach: Range<usize>,
    pub(super) all: Vec<Arrow>,
    leaving: Vec<usize>,
    /// The shortest first, in both.
    far: Vec<Far>,
    /// Each with its shift.
    pub(super) near: Vec<(usize, isize)>,
    /// The moves that stay in the row lead to higher indexes, so those are filled first.
    pub(super) is_downward: bool,
    covered: usize,
    /// See [`BatchTuning`].
    block_indexes: usize,
    near_indexes: usize,
    /// The blocks between two looks at the limits.
    checked_blocks: usize,
}

impl Arrows {
    pub(super) fn new(tuning: &BatchTuning) -> Arrows {
        let block_indexes = tuning.block_indexes.min(BLOCK);
        Arrows { block_indexes, near_indexes: tuning.near_indexes, checked_blocks: 16, ..Arrows::default() }
    }

    /// For cells that take memory of their own, so that the limits must be looked at after each short block.
    pub(super) fn for_long_cells(tuning: &BatchTuning) -> Arrows {
        Arrows { block_indexes: short_block(tuning), checked_blocks: 1, ..Arrows::new(tuning) }
    }

    #[inline]
    pub(super) fn clear(&mut self, reach: Range<usize>) {
        self.reach = reach;
        self.all.clear();
        self.leaving.clear();
        self.far.clear();
        self.near.clear();
        self.covered = 0;
    }

    #[inline(always)]
    pub(super) fn push(&mut self, arrow: Arrow) {
        let number = self.all.len();
        if let Source::Own(shift) = arrow.source {
            self.is_downward = shift > 0;
            if shift.unsigned_abs() < self.near_indexes {
                self.near.push((number, shift));
            } else {
                let stride = self.block_indexes.min(1 << shift.unsigned_abs().ilog2());
                self.far.push(Far { arrow: number, shift, stride });
            }
        } else {
            self.leaving.push(number);
        }
        self.covered += overlap(&arrow.indexes, &self.reach).map_or(0, |indexes| indexes.len());
        self.all.push(arrow);
    }

    /// Must follow the last [`Arrows::push`].
    #[inline]
    pub(super) fn finish(&mut self) {
        self.far.sort_unstable_by_key(|far| far.stride);
        self.near.sort_unstable_by_key(|(_, shift)| shift.unsigned_abs());
    }

    /// Takes the moves that stay in the row into account on `block`.
    #[inline(always)]
    fn follow_own<P: Pass>(&self, block: &Range<usize>, row: &mut [P::Cell], pass: &P) {
        let step = self.far.first().map_or(self.block_indexes, |far| far.stride);
        for done in (0..block.len()).step_by(step) {
            for far in &self.far {
                if done & (far.stride - 1) != 0 {
                    break;
                }
                let next = piece(block, done, far.stride, self.is_downward);
                let Some(indexes) = overlap(&self.all[far.arrow].indexes, &next) else { continue };
                let both = row.get_disjoint_mut([indexes.clone(), shifted(&indexes, far.shift)]);
                let [own, onward] = both.expect("a stride is no longer than its move");
                pass.follow(far.arrow, indexes.start, own, onward);
            }
            if !self.near.is_empty() {
                pass.follow_near(piece(block, done, step, self.is_downward), row);
            }
        }
    }
}

/// What is done to the cells of a plane.
pub(super) trait Pass: Sync {
    type Cell: Clone + Send + Sync;

    /// What a cell holds before any move, what the end of the game holds, and what an error does.
    fn marks(&self) -> [Self::Cell; 3];

    /// Takes one move into account on the indexes from `first` on. It leads to the cells of `onward`.
    fn follow(&self, arrow: usize, first: usize, cells: &mut [Self::Cell], onward: &[Self::Cell]);

    /// Takes the near moves into account on `indexes` of a whole row, one index after another.
    fn follow_near(&self, indexes: Range<usize>, row: &mut [Self::Cell]);
}

pub(super) struct Plane<T> {
    indexes: usize,
    /// Empty unless they are held.
    pub(super) rows: Vec<Vec<T>>,
    unused: Vec<Vec<T>>,
}

impl<T: Clone + Send + Sync> Plane<T> {
    pub(super) fn new(rows: u32, indexes: usize, budget: &Budget) -> Result<Self, Stopped> {
        Ok(Plane { indexes, rows: budget.filled(Vec::new(), rows as usize)?, unused: Vec::new() })
    }

    pub(super) fn forget(&mut self, row: u32) {
        let cells = std::mem::take(&mut self.rows[row as usize]);
        if !cells.is_empty() {
            self.unused.push(cells);
        }
    }

    pub(super) fn fill(
        &mut self,
        row: u32,
        arrows: &Arrows,
        pass: &impl Pass<Cell = T>,
        threads: &Threads,
        budget: &Budget,
    ) -> Result<(), Stopped> {
        let [blank, ..] = pass.marks();
        // An earlier segment may have begun the row.
        let mut cells = std::mem::take(&mut self.rows[row as usize]);
        if cells.is_empty() {
            cells = self.unused.pop().map_or_else(|| budget.filled(blank, self.indexes), Ok)?;
        }
        let are_independent = arrows.leaving.len() == arrows.all.len();
        let positions = arrows.covered / budget.tuning().batches.indexes_per_position;
        let parts = if are_independent { threads.wanted_for(positions) } else { 1 };
        if parts == 1 {
            self.fill_part(&mut cells, 0, arrows, pass, budget)?;
        } else {
            let size = arrows.reach.len().div_ceil(parts);
            let mut parts: Vec<_> = cells[arrows.reach.clone()].chunks_mut(size).collect();
            threads.try_each(&mut parts, |place, part| {
                self.fill_part(part, arrows.reach.start + place * size, arrows, pass, budget)
            })?;
        }
        self.rows[row as usize] = cells;
        Ok(())
    }

    /// `cells` are the indexes from `offset` on. If some move stays in the row, they are all of it.
    fn fill_part(
        &self,
        cells: &mut [T],
        offset: usize,
        arrows: &Arrows,
        pass: &impl Pass<Cell = T>,
        budget: &Budget,
    ) -> Result<(), Stopped> {
        let Some(part) = overlap(&(offset..offset + cells.len()), &arrows.reach) else { return Ok(()) };
        let mut spare = Vec::new();
        for (round, done) in (0..part.len()).step_by(arrows.block_indexes).enumerate() {
            if (round + 1).is_multiple_of(arrows.checked_blocks) {
                budget.check()?;
            }
            let block = piece(&part, done, arrows.block_indexes, arrows.is_downward);
            with_avx2!({
                let own = &mut cells[block.start - offset..block.end - offset];
                self.follow_leaving(block.start, own, arrows, pass, &mut spare);
                arrows.follow_own(&block, cells, pass);
            });
        }
        Ok(())
    }

    /// Begins `cells`, which are the indexes from `first` on, with the moves that leave the row.
    #[inline(always)]
    fn follow_leaving(
        &self,
        first: usize,
        cells: &mut [T],
        arrows: &Arrows,
        pass: &impl Pass<Cell = T>,
        spare: &mut Vec<T>,
    ) {
        let [blank, end, fault] = pass.marks();
        cells.fill(blank);
        for &number in &arrows.leaving {
            let arrow = &arrows.all[number];
            let Some(indexes) = overlap(&arrow.indexes, &(first..first + cells.len())) else { continue };
            let onward = self.onward(arrow, indexes.clone(), [&end, &fault], spare);
            pass.follow(
                number,
                indexes.start,
                &mut cells[indexes.start - first..indexes.end - first],
                onward,
            );
        }
    }

    /// The cells that `arrow` leads to from `indexes`, which are copied to `spare` unless they lie side by side.
    #[inline]
    pub(super) fn onward<'s>(
        &'s self,
        arrow: &Arrow,
        indexes: Range<usize>,
        [end, fault]: [&T; 2],
        spare: &'s mut Vec<T>,
    ) -> &'s [T] {
        spare.clear();
        match arrow.source {
            Source::Shifted { row, shift } => return &self.rows[row as usize][shifted(&indexes, shift)],
            Source::Strided { row, base, step } => {
                let first = (step * indexes.start).wrapping_add_signed(base);
                let cells = &self.rows[row as usize][first..=first + step * (indexes.len() - 1)];
                // Only with a fixed step does the loop get vector instructions.
                match step {
                    2 => spare.extend(cells.as_chunks().0.iter().map(|[cell, _]: &[T; 2]| cell.clone())),
                    _ => spare.extend(cells.chunks_exact(step).map(|chunk| chunk[0].clone())),
                }
                spare.extend(cells.last().cloned());
            }
            Source::Gathered { row, indexes: ref next, first } => {
                let cells = &self.rows[row as usize];
                let next = &next[indexes.start - arrow.indexes.start..][..indexes.len()];
                spare.extend(next.iter().map(|&index| cells[(index - first) as usize].clone()));
            }
            Source::Fixed { row, index } => {
                spare.resize(indexes.len(), self.rows[row as usize][index].clone())
            }
            Source::End => spare.resize(indexes.len(), end.clone()),
            Source::Fault => spare.resize(indexes.len(), fault.clone()),
            Source::Own(_) => unreachable!("its cells are in the row that is being filled"),
        }
        spare
    }
}

/// The indexes of a block of long counts.
pub(super) fn short_block(tuning: &BatchTuning) -> usize {
    (tuning.block_indexes.min(BLOCK) / 16).max(2)
}

/// The next `size` of `indexes` in the order of filling, once so many are `done`.
#[inline(always)]
pub(super) fn piece(indexes: &Range<usize>, done: usize, size: usize, is_downward: bool) -> Range<usize> {
    let far_end = indexes.len().min(done + size);
    match is_downward {
        true => indexes.end - far_end..indexes.end - done,
        false => indexes.start + done..indexes.start + far_end,
    }
}

#[inline(always)]
pub(super) fn overlap(one: &Range<usize>, other: &Range<usize>) -> Option<Range<usize>> {
    let both = one.start.max(other.start)..one.end.min(other.end);
    (!both.is_empty()).then_some(both)
}

#[inline(always)]
pub(super) fn shifted(indexes: &Range<usize>, shift: isize) -> Range<usize> {
    indexes.start.wrapping_add_signed(shift)..indexes.end.wrapping_add_signed(shift)
}

/// Calls `work` for each of `indexes`, from the highest or from the lowest.
#[inline(always)]
pub(super) fn in_order(indexes: Range<usize>, is_downward: bool, mut work: impl FnMut(usize)) {
    if is_downward {
        for index in indexes.rev() {
            work(index);
        }
    } else {
        for index in indexes {
            work(index);
        }
    }
}
