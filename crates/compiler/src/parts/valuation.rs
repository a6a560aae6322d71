//! How the value of a move is made of its points and the values of its parts, and how values compare.

use std::cmp::Ordering;
use std::ops::Range;

use bestplay_base::aim::Aim;
use bestplay_language::limits::SCORES;
use bestplay_language::program::Program;

/// By the place of the score. Those that a [`Valuation`] leaves out are 0.
pub type Scores = [i64; SCORES];
/// The same for a move, which need not fit 64 bits unless it is best.
pub type Totals = [i128; SCORES];

#[derive(Clone)]
pub struct Valuation {
    /// The scores that are compared, in this order.
    pub(super) places: Range<usize>,
    pub(super) aims: Vec<Aim>,
    /// If the score is a bottleneck: where it starts. A move then has the worst of its points and its parts.
    pub(super) worst_from: Option<i64>,
    /// Moves that take the bottleneck past this are left out.
    pub(super) limit: Option<i64>,
}

impl Valuation {
    /// By all scores that are sums, over the moves that keep a bottleneck within `limit`.
    pub fn of_sums(program: &Program, limit: Option<i64>) -> Valuation {
        let first = usize::from(program.counts_plays || program.scores[0].is_bottleneck);
        let aims = program.scores.iter().map(|score| score.aim).collect();
        Valuation { places: first..program.scores.len(), aims, worst_from: None, limit }
    }

    pub fn of_bottleneck(program: &Program, from: i64) -> Valuation {
        Valuation { places: 0..1, worst_from: Some(from), ..Valuation::of_sums(program, None) }
    }

    /// The value of a position that is over.
    #[inline]
    pub fn of_end(&self) -> Scores {
        std::array::from_fn(|place| self.worst_from.filter(|_| place == 0).unwrap_or(0))
    }

    #[inline]
    pub fn admits(&self, points: &[i64]) -> bool {
        self.limit.is_none_or(|limit| !self.aims[0].prefers(limit, points[0]))
    }

    /// The value of a move with these points, before any part is added.
    #[inline]
    pub fn of_points(&self, points: &[i64]) -> Totals {
        let mut totals = self.of_end().map(i128::from);
        self.add(&mut totals, points);
        totals
    }

    #[inline]
    pub fn add(&self, totals: &mut Totals, more: &[i64]) {
        for place in self.places.clone() {
            let more = i128::from(more[place]);
            if self.worst_from.is_none() {
                totals[place] += more;
            } else if self.aims[place].prefers(totals[place], more) {
                totals[place] = more;
            }
        }
    }

    /// The better is the less.
    #[inline]
    pub fn compare(&self, one: &Totals, other: &Totals) -> Ordering {
        match self.places.clone().find(|&place| one[place] != other[place]) {
            None => Ordering::Equal,
            Some(place) if self.aims[place].prefers(one[place], other[place]) => Ordering::Less,
            Some(_) => Ordering::Greater,
        }
    }
}
