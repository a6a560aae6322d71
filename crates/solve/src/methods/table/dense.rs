//! Rows with a cell for every index that plays may reach.

use std::ops::Range;

use bestplay_base::budget::{Budget, Limit, Stopped};
use bestplay_engine::expansion::Threads;
use dashu_int::UBig;

use super::counts::{Counts, Ties};
use super::front::Front;
use super::kernels::{Cell, Costs, Relaxing, find_made, find_ties};
use super::plane::{Arrow, Arrows, Plane, Source, piece, shifted};
use super::pricing::Rest;
use super::row_graph::{END, FAULT, Link, RowGraph};
use super::schedule::Store;
use super::vectors::Vectors;
use crate::rows::{Rows, Transition, Value};

/// A store that can also count.
pub(super) trait DenseStore<'a>: Store {
    fn cell_bytes(&self) -> u64;

    /// The rows that are filled from now on are counted too, or no longer.
    fn set_counts(&mut self, counts: Option<Box<dyn Counts + 'a>>);

    /// Fills all rows side by side, if the counts are long and fewer are then held at a time. Says whether it did.
    fn fill_abreast(&mut self) -> Result<bool, Stopped>;

    fn forget_count(&mut self, row: u32);

    /// `None` if the count does not fit its cells.
    fn count(&self, row: u32, index: i64) -> Option<UBig>;
}

/// With the narrowest cells that the costs allow; `None` if none do. Only a graph that is free can do without costs.
pub(super) fn store<'a>(
    graph: &'a RowGraph,
    rows: &'a dyn Rows,
    needs_costs: bool,
    budget: &'a Budget<'a>,
) -> Result<Option<Box<dyn DenseStore<'a> + 'a>>, Stopped> {
    let Some(span) = graph.span() else { return Ok(None) };
    // The two marks lie just past the span, and moves can take them as far again.
    let boxed = match 2 * span + 1 {
        most if most <= i16::MAX.into() => Dense::<i16>::boxed,
        most if most <= i32::MAX.into() => Dense::<i32>::boxed,
        _ => Dense::<i64>::boxed,
    };
    boxed(graph, rows, span, needs_costs, budget).map(Some)
}

struct Dense<'a, C> {
    graph: &'a RowGraph,
    budget: &'a Budget<'a>,
    threads: Threads<'a>,
    /// From the least cost to the greatest.
    span: i64,
    needs_costs: bool,
    plane: Plane<C>,
    counts: Option<Box<dyn Counts + 'a>>,
    /// Of the row that is being filled.
    arrows: Arrows,
    costs: Vec<Costs<C>>,
    vectors: Vectors<'a, C>,
    /// The indexes that were filled since the last look at the limits.
    unchecked: usize,
}

impl<'a, C: Cell> Dense<'a, C> {
    fn boxed(
        graph: &'a RowGraph,
        rows: &'a dyn Rows,
        span: i64,
        needs_costs: bool,
        budget: &'a Budget<'a>,
    ) -> Result<Box<dyn DenseStore<'a> + 'a>, Stopped> {
        // In a browser, an index has 32 bits.
        let widest = isize::try_from(graph.widest()).map_err(|_| budget.stop(Limit::Positions))?;
        Ok(Box::new(Self {
            graph,
            budget,
            threads: Threads::new(budget),
            span,
            needs_costs,
            plane: Plane::new(graph.len(), widest.cast_unsigned(), budget)?,
            counts: None,
            arrows: Arrows::new(&budget.tuning().batches),
            costs: Vec::new(),
            vectors: Vectors::new(rows.residuals(), budget),
            unchecked: 0,
        }))
    }

    /// The indexes of a row that are filled at a time: all, unless its vectors would be too large to keep.
    fn segment_size(&self, row: u32) -> Option<usize> {
        let mut bytes_an_index = 0;
        let mut bytes = 0;
        for link in self.graph.links(row) {
            let transition = &self.graph.transitions[link.transition as usize];
            let costs = if transition.has_one_cost() { 0 } else { size_of::<C>() };
            let landings = if link.to < FAULT && self.is_gathered(transition) { size_of::<u32>() } else { 0 };
            bytes_an_index += costs + landings;
            bytes += (costs + landings) * (transition.last - transition.first + 1) as usize;
        }
        let tuning = &self.budget.tuning().batches;
        let most = tuning.cached_vector_bytes;
        (bytes > most).then(|| (most / 4 / bytes_an_index).max(tuning.block_indexes / 4))
    }

    /// Lists the moves on `indexes`. The vectors of a whole row are not cut to them, so that later rows can share them.
    fn prepare(&mut self, row: u32, indexes: &Range<i64>, is_whole: bool) -> Result<(), Stopped> {
        let graph = self.graph;
        let first = |row: u32| graph.reach[row as usize].start;
        let own_first = first(row);
        self.arrows.clear((indexes.start - own_first) as usize..(indexes.end - own_first) as usize);
        self.costs.clear();
        if self.vectors.bytes > self.budget.tuning().batches.cached_vector_bytes || !is_whole {
            self.vectors.clear();
        }
        for &Link { transition, to } in self.graph.links(row) {
            let transition = &self.graph.transitions[transition as usize];
            let Some(part) = &transition.within(indexes) else { continue };
            let transition = if is_whole { transition } else { part };
            let skipped = (part.first - transition.first) as usize;
            let costs = match transition.points.constant() {
                Some(points) if transition.has_one_cost() => {
                    Costs::Same(C::of(self.graph.pricing.cost(points) as i64))
                }
                _ => Costs::Each(self.vectors.costs(transition, skipped, graph.pricing)?),
            };
            self.costs.push(costs);
            // Where the first cell of this row would lead, among the cells of the other.
            let landing = |base: i64, step: i32| base + i64::from(step) * own_first - first(to);
            let source = match (to, transition.next) {
                (END, _) => Source::End,
                (FAULT, _) => Source::Fault,
                (_, Value::Affine { base, step: 1 }) if to == row => Source::Own(base as isize),
                (_, Value::Affine { base, step: 1 }) => {
                    Source::Shifted { row: to, shift: landing(base, 1) as isize }
                }
                (_, Value::Affine { base, step: 0 }) => {
                    Source::Fixed { row: to, index: landing(base, 0) as usize }
                }
                (_, Value::Affine { base, step }) if !self.is_gathered(transition) => {
                    Source::Strided { row: to, base: landing(base, step) as isize, step: step as usize }
                }
                _ => {
                    let indexes = self.vectors.next_indexes(transition, skipped, graph.axis.indexes)?;
                    Source::Gathered { row: to, indexes, first: first(to) as u32 }
                }
            };
            let indexes = (part.first - own_first) as usize..(part.last - own_first) as usize + 1;
            self.unchecked += indexes.len() + 64;
            self.arrows.push(Arrow { indexes, source });
        }
        self.arrows.finish();
        if self.unchecked >= 1 << 18 {
            self.unchecked = 0;
            self.budget.check()?;
        }
        Ok(())
    }

    /// Whether the indexes that a move leads to need a vector. A stride must stay in the row even where it is blocked.
    fn is_gathered(&self, transition: &Transition) -> bool {
        let Value::Affine { base, step: step @ 0.. } = transition.next else { return true };
        let landing = |index: i64| i128::from(base) + i128::from(step) * i128::from(index);
        step > 1
            && (landing(transition.first) < 0 || landing(transition.last) >= self.graph.axis.indexes.into())
    }

    fn fill_prepared(&mut self, row: u32) -> Result<(), Stopped> {
        let Dense { arrows, costs, plane, threads, span, .. } = self;
        let no_play = C::of(*span + 1);
        let fault = C::of(-*span - 1);
        let is_bottleneck = self.graph.pricing.bottleneck.is_some();
        if self.needs_costs {
            let relaxing = Relaxing { arrows, costs, no_play, fault, is_bottleneck };
            plane.fill(row, arrows, &relaxing, threads, self.budget)?;
        }

        let Some(counts) = &mut self.counts else { return Ok(()) };
        // Where nothing scores, every move that is made ties: one that leads to no play adds 0 anyway.
        let are_all: Vec<_> =
            costs.iter().map(|costs| *span == 0 && matches!(costs, Costs::Same(_))).collect();
        let mark = |number: usize, first: usize, ties: &mut [bool]| {
            let arrow = &arrows.all[number];
            let skipped = first - arrow.indexes.start;
            if *span == 0 {
                return find_made(ties, &costs[number], skipped);
            }
            let indexes = first..first + ties.len();
            let cells = &plane.rows[row as usize];
            let mut spare = Vec::new();
            let onward = match arrow.source {
                Source::Own(shift) => &cells[shifted(&indexes, shift)],
                _ => plane.onward(arrow, indexes.clone(), [&C::ZERO, &fault], &mut spare),
            };
            find_ties(ties, &cells[indexes], onward, &costs[number], skipped);
        };
        counts.fill(row, arrows, Ties { are_all: &are_all, mark: &mark }, threads)
    }
}

impl<C: Cell> Store for Dense<'_, C> {
    fn fill(&mut self, row: u32) -> Result<(), Stopped> {
        let graph = self.graph;
        let reach = &graph.reach[row as usize];
        let size = if reach.is_empty() { None } else { self.segment_size(row) };
        let Some(size) = size else {
            self.prepare(row, reach, true)?;
            return self.fill_prepared(row);
        };
        self.budget.listener().took("segmented row");
        let is_downward = graph.leads_up_within(row) == Some(true);
        let indexes = reach.start as usize..reach.end as usize;
        for done in (0..indexes.len()).step_by(size) {
            let segment = piece(&indexes, done, size, is_downward);
            self.prepare(row, &(segment.start as i64..segment.end as i64), false)?;
            self.fill_prepared(row)?;
        }
        Ok(())
    }

    fn forget(&mut self, row: u32) {
        self.plane.forget(row);
    }

    fn rest(&self, row: u32, index: i64) -> Rest {
        let reach = &self.graph.reach[row as usize];
        if !reach.contains(&index) {
            return Rest::NoPlay;
        }
        let cost: i64 = self.plane.rows[row as usize][(index - reach.start) as usize].into();
        if cost > self.graph.loss as i64 {
            Rest::NoPlay
        } else if cost < -(self.graph.gain as i64) {
            Rest::Fault
        } else {
            Rest::Cost(cost)
        }
    }
}

impl<'a, C: Cell> DenseStore<'a> for Dense<'a, C> {
    fn cell_bytes(&self) -> u64 {
        if self.needs_costs { size_of::<C>() as u64 } else { 0 }
    }

    fn set_counts(&mut self, counts: Option<Box<dyn Counts + 'a>>) {
        let tuning = &self.budget.tuning().batches;
        let are_long = counts.as_ref().is_some_and(|counts| counts.are_long());
        self.arrows = if are_long { Arrows::for_long_cells(tuning) } else { Arrows::new(tuning) };
        self.counts = counts;
    }

    fn fill_abreast(&mut self) -> Result<bool, Stopped> {
        if !self.counts.as_ref().is_some_and(|counts| counts.are_long()) {
            return Ok(false);
        }
        let graph = self.graph;
        let Some(front) = Front::of(graph, &self.budget.tuning().batches) else { return Ok(false) };
        self.budget.listener().took("rows abreast");
        for (segment, left_behind) in front.segments() {
            let within = |indexes: &Range<i64>, reach: &Range<i64>| {
                Some(indexes.start.max(reach.start)..indexes.end.min(reach.end))
                    .filter(|both| !both.is_empty())
            };
            for (row, reach) in (0..).zip(&graph.reach) {
                let Some(indexes) = within(&segment, reach) else { continue };
                self.prepare(row, &indexes, false)?;
                self.fill_prepared(row)?;
            }
            for (row, reach) in (0..).zip(&graph.reach) {
                if let (Some(counts), Some(done)) = (&mut self.counts, within(&left_behind, reach)) {
                    counts
                        .release(row, (done.start - reach.start) as usize..(done.end - reach.start) as usize);
                }
            }
        }
        Ok(true)
    }

    fn forget_count(&mut self, row: u32) {
        if let Some(counts) = &mut self.counts {
            counts.forget(row);
        }
    }

    fn count(&self, row: u32, index: i64) -> Option<UBig> {
        self.counts.as_ref()?.get(row, (index - self.graph.reach[row as usize].start) as usize)
    }
}
