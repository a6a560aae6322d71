//! Guesses an order of the positions in which every move leads onward, from a sample of the moves.
//!
//! The order is lexicographic. Its first dimension is one that no move takes back. Among the moves that leave that one as it
//! is, the second is never taken back, and so on. This is the search for a lexicographic ranking function of Alias, Darte,
//! Feautrier and Gonnord, "Multi-dimensional Rankings, Program Termination, and Complexity Bounds of Flowchart Programs" (2010).

use std::collections::BTreeSet;

use bestplay_base::fault::Fault;
use bestplay_base::random::Random;
use bestplay_compiler::evaluator::{Dimension, Grid};

use crate::word_space::{Mover, WordSpace, each_offer};

/// A play of the sample begins again from the start after so many moves, so that it also meets other first moves.
const LONGEST_PLAY: usize = 48;

pub(super) struct Sample<'a> {
    mover: Box<dyn Mover + 'a>,
    dimensions: Vec<Dimension>,
    /// For each kind of move that was met: a bit for each dimension that it raises, and one for each that it lowers.
    kinds: BTreeSet<[u64; 2]>,
    /// By dimension, the least code that was met and the greatest.
    ranges: Vec<[u64; 2]>,
    /// The number of moves of each position that was met.
    move_counts: Vec<u64>,
    /// Those positions and moves together.
    size: u64,
    /// The furthest from 0 that the points of a move have been.
    pub(super) most_points: u64,
}

impl<'a> Sample<'a> {
    /// Makes random plays, until it has met so many positions and moves together.
    pub(super) fn draw(
        space: &'a dyn WordSpace,
        dimensions: Vec<Dimension>,
        size: u64,
    ) -> Result<Self, Fault> {
        let ranges = dimensions.iter().map(|it| [it.code(space.start_words()[0]); 2]).collect();
        let mut sample = Sample {
            mover: space.mover(),
            dimensions,
            ranges,
            kinds: BTreeSet::new(),
            move_counts: Vec::new(),
            size: 0,
            most_points: 0,
        };
        let mut random = Random::new(0);
        while sample.size < size {
            let mut position = space.start_words()[0];
            for _ in 0..LONGEST_PLAY {
                match random.pick(&sample.add(position)?) {
                    Some(next) if sample.size < size => position = next,
                    _ => break,
                }
            }
        }
        Ok(sample)
    }

    /// Adds the moves from `position`, and returns where they lead.
    pub(super) fn add(&mut self, position: u64) -> Result<Vec<u64>, Fault> {
        let offers = self.mover.offers(&[position])?.unwrap_or_default();
        let points = each_offer(offers, 1).map(|(_, points)| points.unsigned_abs());
        self.most_points = points.fold(self.most_points, u64::max);
        let targets: Vec<u64> = each_offer(offers, 1).filter_map(|(next, _)| Some(next?[0])).collect();
        for &next in &targets {
            let [mut raised, mut lowered] = [0; 2];
            for (place, dimension) in self.dimensions.iter().enumerate() {
                let [before, after] = [position, next].map(|it| dimension.code(it));
                raised |= u64::from(after > before) << place;
                lowered |= u64::from(after < before) << place;
                let [least, most] = self.ranges[place];
                self.ranges[place] = [least.min(after), most.max(after)];
            }
            self.kinds.insert([raised, lowered]);
        }
        self.move_counts.push(targets.len() as u64);
        self.size += 1 + targets.len() as u64;
        Ok(targets)
    }

    /// The median, since a first position often has far more than the others. It is at least 1.
    pub(super) fn moves_per_position(&self) -> u64 {
        let mut counts = self.move_counts.clone();
        counts.sort_unstable();
        counts[(counts.len() - 1) / 2].max(1)
    }

    /// Cuts each dimension but the first to the codes that were met, and as many again on either side.
    pub(super) fn clip(&self, mut grid: Grid) -> Grid {
        for dimension in grid.0.iter_mut().skip(1) {
            let is_same = |it: &Dimension| it.falling(dimension.falls) == *dimension;
            let Some(place) = self.dimensions.iter().position(is_same) else { continue };
            let [least, most] = self.ranges[place];
            let margin = most - least + 1;
            *dimension = dimension.clipped(least.saturating_sub(margin), most + margin);
        }
        grid
    }

    /// `None` if no order suits all moves of the sample. Where there is a choice, the dimension with the least `rank` comes first.
    pub(super) fn order<R: Ord>(&self, rank: impl Fn(&Dimension) -> R) -> Option<Grid> {
        let mut unplaced: Vec<_> = self.dimensions.iter().copied().enumerate().collect();
        let mut unordered: Vec<_> = self.kinds.iter().copied().collect();
        let mut placed = Vec::new();
        while !unordered.is_empty() {
            let [raised, lowered] =
                unordered.iter().fold([0; 2], |all, kind| [all[0] | kind[0], all[1] | kind[1]]);
            let one_way = unplaced.iter().filter(|(place, _)| (raised ^ lowered) >> place & 1 == 1);
            let directed = one_way.map(|&(place, it)| (place, it.falling(lowered >> place & 1 == 1)));
            let (place, dimension) = directed.min_by_key(|(_, dimension)| rank(dimension))?;
            placed.push(dimension);
            unplaced.retain(|other| other.0 != place);
            unordered.retain(|[raised, lowered]| (raised | lowered) >> place & 1 == 0);
        }
        placed.extend(unplaced.into_iter().map(|(_, dimension)| dimension));
        Some(Grid(placed))
    }
}
