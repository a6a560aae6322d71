//! The rows of one kind of cell, and the order in which the lanes of a row are filled. Costs and counts share it.

use std::ops::Range;
use std::sync::Arc;

use crate::base::avx2::with_avx2;
use crate::base::budget::{Budget, Stopped};
use crate::base::tuning::{BatchTuning, Tuning};
use crate::engine::expansion::Threads;

/// The most lanes that a [`Pass`] is given at once.
pub(super) const BLOCK: usize = Tuning::SHIPPED.batches.block_lanes;

/// Where a move leads from each lane.
#[derive(Clone)]
pub(super) enum Source {
    /// So many lanes up, in this row.
    Own(isize),
    Shifted {
        row: u32,
        shift: isize,
    },
    /// To `base + step * lane`, where the step is more than 1.
    Strided {
        row: u32,
        base: isize,
        step: usize,
    },
    Fixed {
        row: u32,
        lane: usize,
    },
    /// By lane, from the move's first on.
    Gathered {
        row: u32,
        lanes: Arc<Vec<u32>>,
    },
    End,
    Fault,
}

pub(super) struct Arrow {
    pub(super) lanes: Range<usize>,
    pub(super) source: Source,
}

/// A move that stays in its row, and is not near.
struct Far {
    arrow: usize,
    shift: isize,
    /// The lanes that take it at once: a power of two, and no more than it skips.
    stride: usize,
}

/// The moves of one row. Each has a number, which is its place in `all`.
pub(super) struct Arrows {
    /// The lanes to fill.
    reach: Range<usize>,
    pub(super) all: Vec<Arrow>,
    leaving: Vec<usize>,
    /// The shortest first, in both.
    far: Vec<Far>,
    /// Each with its shift.
    pub(super) near: Vec<(usize, isize)>,
    /// The moves that stay in the row lead to higher lanes, so those are filled first.
    pub(super) is_downward: bool,
    covered: usize,
    /// See [`BatchTuning`].
    block_lanes: usize,
    near_lanes: usize,
}

impl Arrows {
    pub(super) fn new(tuning: &BatchTuning) -> Arrows {
        Arrows {
            reach: 0..0,
            all: Vec::new(),
            leaving: Vec::new(),
            far: Vec::new(),
            near: Vec::new(),
            is_downward: false,
            covered: 0,
            block_lanes: tuning.block_lanes.min(BLOCK),
            near_lanes: tuning.near_lanes,
        }
    }

    pub(super) fn clear(&mut self, reach: Range<usize>) {
        self.reach = reach;
        self.all.clear();
        self.leaving.clear();
        self.far.clear();
        self.near.clear();
        self.covered = 0;
    }

    pub(super) fn push(&mut self, arrow: Arrow) {
        let number = self.all.len();
        if let Source::Own(shift) = arrow.source {
            self.is_downward = shift > 0;
            if shift.unsigned_abs() < self.near_lanes {
                self.near.push((number, shift));
            } else {
                let stride = self.block_lanes.min(1 << shift.unsigned_abs().ilog2());
                self.far.push(Far { arrow: number, shift, stride });
            }
        } else {
            self.leaving.push(number);
        }
        self.covered += overlap(&arrow.lanes, &self.reach).map_or(0, |lanes| lanes.len());
        self.all.push(arrow);
    }

    /// Must follow the last [`Arrows::push`].
    pub(super) fn finish(&mut self) {
        self.far.sort_unstable_by_key(|far| far.stride);
        self.near.sort_unstable_by_key(|(_, shift)| shift.unsigned_abs());
    }

    /// Takes the moves that stay in the row into account on `block`.
    #[inline(always)]
    fn follow_own<P: Pass>(&self, block: &Range<usize>, row: &mut [P::Cell], pass: &P) {
        let step = self.far.first().map_or(self.block_lanes, |far| far.stride);
        for done in (0..block.len()).step_by(step) {
            for far in &self.far {
                if done & (far.stride - 1) != 0 {
                    break;
                }
                let next = piece(block, done, far.stride, self.is_downward);
                let Some(lanes) = overlap(&self.all[far.arrow].lanes, &next) else { continue };
                let both = row.get_disjoint_mut([lanes.clone(), shifted(&lanes, far.shift)]);
                let [own, onward] = both.expect("a stride is no longer than its move");
                pass.follow(far.arrow, lanes.start, own, onward);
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

    /// Takes one move into account on the lanes from `first` on. It leads to the cells of `onward`.
    fn follow(&self, arrow: usize, first: usize, cells: &mut [Self::Cell], onward: &[Self::Cell]);

    /// Takes the near moves into account on `lanes` of a whole row, one lane after another.
    fn follow_near(&self, lanes: Range<usize>, row: &mut [Self::Cell]);
}

pub(super) struct Plane<T> {
    lanes: usize,
    /// Empty unless they are held.
    pub(super) rows: Vec<Vec<T>>,
    unused: Vec<Vec<T>>,
}

impl<T: Clone + Send + Sync> Plane<T> {
    pub(super) fn new(rows: u32, lanes: usize, budget: &Budget) -> Result<Self, Stopped> {
        Ok(Plane { lanes, rows: budget.filled(Vec::new(), rows as usize)?, unused: Vec::new() })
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
            cells = self.unused.pop().map_or_else(|| budget.filled(blank, self.lanes), Ok)?;
        }
        let are_independent = arrows.leaving.len() == arrows.all.len();
        let positions = arrows.covered / budget.tuning().batches.lanes_per_position;
        let parts = if are_independent { threads.wanted_for(positions) } else { 1 };
        if parts == 1 {
            self.fill_part(&mut cells, 0, arrows, pass, budget)?;
        } else {
            let size = arrows.reach.len().div_ceil(parts);
            let parts = cells[arrows.reach.clone()].chunks_mut(size);
            let mut parts: Vec<_> = parts.map(|part| (part, Ok(()))).collect();
            threads.each(&mut parts, |index, (part, outcome)| {
                *outcome = self.fill_part(part, arrows.reach.start + index * size, arrows, pass, budget);
            });
            parts.into_iter().try_for_each(|(_, outcome)| outcome)?;
        }
        self.rows[row as usize] = cells;
        Ok(())
    }

    /// `cells` are the lanes from `offset` on. If some move stays in the row, they are all of it.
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
        for (round, done) in (0..part.len()).step_by(arrows.block_lanes).enumerate() {
            if round % 16 == 15 {
                budget.check()?;
            }
            let block = piece(&part, done, arrows.block_lanes, arrows.is_downward);
            with_avx2!({
                let own = &mut cells[block.start - offset..block.end - offset];
                self.follow_leaving(block.start, own, arrows, pass, &mut spare);
                arrows.follow_own(&block, cells, pass);
            });
        }
        Ok(())
    }

    /// Begins `cells`, which are the lanes from `first` on, with the moves that leave the row.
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
            let Some(lanes) = overlap(&arrow.lanes, &(first..first + cells.len())) else { continue };
            let onward = self.onward(arrow, lanes.clone(), [&end, &fault], spare);
            pass.follow(number, lanes.start, &mut cells[lanes.start - first..lanes.end - first], onward);
        }
    }

    /// The cells that `arrow` leads to from `lanes`, which are copied to `spare` unless they lie side by side.
    #[inline]
    pub(super) fn onward<'s>(
        &'s self,
        arrow: &Arrow,
        lanes: Range<usize>,
        [end, fault]: [&T; 2],
        spare: &'s mut Vec<T>,
    ) -> &'s [T] {
        spare.clear();
        match arrow.source {
            Source::Shifted { row, shift } => return &self.rows[row as usize][shifted(&lanes, shift)],
            Source::Strided { row, base, step } => {
                let first = (step * lanes.start).wrapping_add_signed(base);
                let cells = &self.rows[row as usize][first..=first + step * (lanes.len() - 1)];
                // Only with a fixed step does the loop get vector instructions.
                match step {
                    2 => spare.extend(cells.as_chunks().0.iter().map(|[cell, _]: &[T; 2]| cell.clone())),
                    _ => spare.extend(cells.chunks_exact(step).map(|chunk| chunk[0].clone())),
                }
                spare.extend(cells.last().cloned());
            }
            Source::Gathered { row, lanes: ref next } => {
                let cells = &self.rows[row as usize];
                let next = &next[lanes.start - arrow.lanes.start..][..lanes.len()];
                spare.extend(next.iter().map(|&lane| cells[lane as usize].clone()));
            }
            Source::Fixed { row, lane } => spare.resize(lanes.len(), self.rows[row as usize][lane].clone()),
            Source::End => spare.resize(lanes.len(), end.clone()),
            Source::Fault => spare.resize(lanes.len(), fault.clone()),
            Source::Own(_) => unreachable!("its cells are in the row that is being filled"),
        }
        spare
    }
}

/// The next `size` of `lanes` in the order of filling, once so many are `done`.
#[inline(always)]
pub(super) fn piece(lanes: &Range<usize>, done: usize, size: usize, is_downward: bool) -> Range<usize> {
    let far_end = lanes.len().min(done + size);
    match is_downward {
        true => lanes.end - far_end..lanes.end - done,
        false => lanes.start + done..lanes.start + far_end,
    }
}

#[inline(always)]
pub(super) fn overlap(one: &Range<usize>, other: &Range<usize>) -> Option<Range<usize>> {
    let both = one.start.max(other.start)..one.end.min(other.end);
    (!both.is_empty()).then_some(both)
}

#[inline(always)]
pub(super) fn shifted(lanes: &Range<usize>, shift: isize) -> Range<usize> {
    lanes.start.wrapping_add_signed(shift)..lanes.end.wrapping_add_signed(shift)
}

/// Calls `work` for each of `lanes`, from the highest or from the lowest.
#[inline(always)]
pub(super) fn in_order(lanes: Range<usize>, is_downward: bool, mut work: impl FnMut(usize)) {
    if is_downward {
        for lane in lanes.rev() {
            work(lane);
        }
    } else {
        for lane in lanes {
            work(lane);
        }
    }
}
