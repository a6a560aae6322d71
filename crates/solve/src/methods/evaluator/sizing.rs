//! Chooses the smallest table that will do, from what is proved of the moves and what a sample of them shows.

use bestplay_base::budget::Budget;
use bestplay_base::stages::Stages;
use bestplay_base::tally::Counting;
use bestplay_base::work::Work;
use bestplay_compiler::evaluator::{Dimension, Format, Grid, Shape, Sum, Techniques};
use bestplay_compiler::ir::{Bounds, Op, Routine, visit};
use bestplay_engine::methods::{Keep, Request};
use bestplay_engine::space::Properties;

use super::order::Sample;
use crate::word_space::WordSpace;

pub(super) struct Sizing<'a> {
    pub(super) moves: &'a Routine<'a>,
    pub(super) techniques: &'a Techniques,
    pub(super) properties: Properties,
    pub(super) request: &'a Request<'a>,
    pub(super) budget: &'a Budget<'a>,
}

impl Sizing<'_> {
    /// `None` if there is no order, or the table would be too large.
    pub(super) fn shape(&self, sample: &Sample, may_be_narrow: bool) -> Option<Shape> {
        // The dimension whose moves are the shortest part of its length needs the smallest ring.
        let grid = sample.order(|it| (u128::from(self.steps(it)[1] + 1) << 64) / u128::from(it.size))?;
        let whole = self.shape_of(grid.clone(), sample, may_be_narrow);
        if whole.is_some() || self.techniques.has_ranges() {
            return whole;
        }
        self.shape_of(sample.clip(grid), sample, may_be_narrow)
    }

    fn shape_of(&self, grid: Grid, sample: &Sample, may_be_narrow: bool) -> Option<Shape> {
        let tuning = &self.budget.tuning().evaluator;
        if grid.indexes() > tuning.most_indexes {
            return None;
        }
        let block = 1 << tuning.block_bits;
        let stride = grid.stride(0);
        let axes = (0..grid.0.len()).filter(|&place| self.techniques.has_axis(&grid.0[place], self.moves));
        let margin = axes.map(|place| grid.stride(place)).max().unwrap_or(0);
        // A block with positions of two stages is in use for both.
        let spare = if stride.is_multiple_of(block) && margin == 0 { 0 } else { margin + 2 * block };
        let window = ((self.steps(grid.0.first()?)[1] + 1) * stride + spare).next_power_of_two();
        let keeps_all = self.request.keep != Keep::Score;
        let ring = (!keeps_all && window < grid.indexes()).then_some(window);
        let has_flags = grid.indexes() > tuning.flags_from;
        let mut shape = Shape {
            grid,
            format: self.format(false),
            block_bits: tuning.block_bits,
            window,
            ring,
            keeps_all,
            margin,
            has_flags,
        };
        if may_be_narrow
            && margin == 0
            && shape.slots() >= tuning.narrow_from
            && self.is_likely_narrow(&shape.grid, sample)
        {
            shape.format = self.format(true);
        }
        let most_slots = match self.properties.stages {
            Stages::Unknown => tuning.most_indexes,
            Stages::Rising | Stages::RisingByOne => tuning.most_staged_slots,
        };
        let has_room =
            || usize::try_from(shape.words()).is_ok_and(|words| self.budget.reserve::<i64>(words).is_ok());
        let fits = shape.slots() <= most_slots && isize::try_from(shape.slots()).is_ok() && has_room();
        fits.then_some(shape)
    }

    /// The fewest and the most codes by which a move is proved to advance `dimension`, unless it takes it back.
    fn steps(&self, dimension: &Dimension) -> [u64; 2] {
        let whole = dimension.size as i64 - 1;
        let Some(array) = dimension.single_in(self.moves) else { return [0, whole as u64] };
        let mut rises = Vec::new();
        visit(&self.moves.ops, &mut |op| {
            if let Op::Offer(offer) = op
                && !offer.finishes
            {
                rises.push(offer.rise(array));
            }
        });
        let Bounds { low, high } = rises.into_iter().reduce(Bounds::join).unwrap_or(Bounds::of(0));
        let steps = if dimension.falls { [high, low].map(i64::saturating_neg) } else { [low, high] };
        steps.map(|step| step.clamp(0, whole) as u64)
    }

    fn format(&self, is_narrow: bool) -> Format {
        let Request { keep, count, .. } = *self.request;
        let mut format = Format { is_narrow, aim: Some(self.properties.aim), sum: None };
        if let Some(counting) = count {
            format.sum = Some(sum_for(counting, format.most_count()));
            if self.properties.are_moves_free && keep == Keep::Score {
                format.aim = None;
            }
        }
        if self.properties.are_moves_free && self.techniques.has_ranges() {
            // Prefix sums are far quicker than minima, also where they only tell whether there is a play.
            format.aim = None;
            format.sum.get_or_insert(Sum::Periodic { most: 1, period: 1 });
        }
        format
    }

    /// It takes a play to make the dearest move of the sample each time, and to go along each dimension once.
    fn is_likely_narrow(&self, grid: &Grid, sample: &Sample) -> bool {
        let format = self.format(true);
        let length =
            |it: &Dimension| if self.steps(it)[1] > it.size / 4 { it.size.ilog2().into() } else { it.size };
        let moves: u64 = grid.0.iter().map(length).sum();
        format.sum != Some(Sum::Exact) && sample.most_points.saturating_mul(moves) <= format.limit() as u64
    }

    /// What a table takes, however few positions are reached.
    pub(super) fn table_work(&self, shape: &Shape) -> Work {
        self.budget.tuning().prices.evaluator_word * shape.words() + Work(shape.blocks())
    }

    /// The work that other methods may not have to do. `price` is that of a position.
    pub(super) fn foresee(&self, shape: &Shape, price: Work) -> Work {
        let tuning = self.budget.tuning();
        if self.techniques.has_ranges()
            && shape.slots().min(shape.window) <= tuning.evaluator.most_staged_slots / 16
        {
            // Any other method would take about as long for the first few positions.
            return Work::NONE;
        }
        let needs_all_ties = self.properties.are_moves_free && self.request.keep_for_count() != Keep::Score;
        let visits_all = self.properties.may_improve || needs_all_ties;
        // Only a share of this goes to their trial. Before a large table, that should take half as long as the table would.
        let table = (self.table_work(shape) - least_work(self.budget)) * (tuning.tables.trial_share / 2);
        table + if visits_all { Work::NONE } else { price * shape.grid.indexes() }
    }

    /// How many threads should fill the table, if each of its positions has so many `moves`.
    pub(super) fn threads(&self, shape: &Shape, moves: u64) -> usize {
        let share = self.budget.tuning().evaluator.shared_from / 2;
        let shares = shape.grid.stride(0) * moves / share;
        if shape.ring.is_none()
            || !shape.has_flags
            || shape.margin > 0
            || self.steps(&shape.grid.0[0])[0] == 0
            || shares < 2
        {
            return 1;
        }
        // Each has a table of its own, and together they are to leave most of the memory free.
        let tables = self.budget.bytes_left() / 4 / (8 * shape.words());
        (shares.min(tables) as usize).clamp(1, self.budget.threads())
    }
}

/// Compiling the loop takes about this long, and so does a small table.
pub(super) fn least_work(budget: &Budget) -> Work {
    let tables = &budget.tuning().tables;
    tables.small * tables.trial_share
}

/// A count that cannot be kept within `most_count` is made exactly, in case it is small.
fn sum_for(counting: &Counting, most_count: i64) -> Sum {
    let (most, period) = match counting {
        Counting::Exact => return Sum::Exact,
        Counting::Modulo(modulus) => (modulus.clone(), modulus),
        Counting::Capped { cap, period } => (cap + period - 1u8, period),
    };
    match (i64::try_from(most), i64::try_from(period)) {
        (Ok(most), Ok(period)) if most <= most_count => Sum::Periodic { most, period },
        _ => Sum::Exact,
    }
}

/// Whether a game that has an order is likely to get a table, and to have values that fit it.
pub(in crate::methods) fn is_likely_fit(space: &dyn WordSpace, request: &Request, budget: &Budget) -> bool {
    let tuning = &budget.tuning().evaluator;
    let properties = space.properties();
    if properties.equal_costs && !properties.may_improve {
        // Breadth-first search comes before it.
        return false;
    }
    let has_ring = request.keep == Keep::Score && properties.stages != Stages::Unknown;
    let most_indexes = if has_ring { tuning.most_indexes } else { tuning.most_staged_slots };
    super::dimensions_of(space).is_some_and(|(_, dimensions)| Grid(dimensions).indexes() <= most_indexes)
        && request.count.is_none_or(|counting| sum_for(counting, i64::MAX / 2) != Sum::Exact)
}
