//! What a shared search finds out about the best plays of each position, and of each value.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::count::Count;
use bestplay_base::tallies::{Tallies, Ways};
use bestplay_puzzle::Want;

use super::positions::cover;

#[derive(Default)]
pub(super) struct Findings {
    /// By value.
    pub(super) verdicts: Vec<Verdict>,
    /// The same, if more than the score is wanted.
    pub(super) details: Vec<Option<Details>>,
    /// The name of the method, and the positions that it came to.
    pub(super) method: &'static str,
    pub(super) positions: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Verdict {
    /// The search does not vouch for this value.
    Alone,
    NoPlay,
    Best(i64),
}

pub(super) struct Details {
    pub(super) count: Option<Count>,
    /// The fewest and the most moves.
    pub(super) lengths: [u32; 2],
    pub(super) first: FirstPlay,
}

#[derive(Clone, Copy, Default)]
pub(super) struct FirstPlay {
    pub(super) length: u32,
    /// Its number, if there is a move.
    pub(super) first_move: u32,
}

const NO_LENGTHS: [u32; 2] = [u32::MAX, 0];

/// By position: the best ways from it, or to it.
pub(super) struct Tally<'a> {
    ways: Option<Tallies>,
    lengths: Vec<[u32; 2]>,
    budget: &'a Budget<'a>,
}

impl<'a> Tally<'a> {
    /// `None` if only the score is wanted.
    pub(super) fn new(want: &Want, budget: &'a Budget<'a>) -> Option<Self> {
        let is_wanted = want.play || want.count.is_some() || want.lengths.any();
        is_wanted.then(|| Tally { ways: want.count.as_ref().map(Tallies::new), lengths: Vec::new(), budget })
    }

    /// Makes room for so many positions.
    pub(super) fn cover(&mut self, positions: usize) -> Result<(), Stopped> {
        if let Some(ways) = &mut self.ways {
            ways.extend(positions - self.lengths.len(), self.budget)?;
        }
        cover(&mut self.lengths, positions, NO_LENGTHS, self.budget)
    }

    pub(super) fn clear(&mut self, at: u32) {
        self.lengths[at as usize] = NO_LENGTHS;
        if let Some(ways) = &mut self.ways {
            ways.reset(at as usize);
        }
    }

    /// Gives a position the way that has no moves.
    pub(super) fn add_empty(&mut self, at: u32) {
        self.lengths[at as usize] = [0, 0];
        if let Some(ways) = &mut self.ways {
            ways.add(at as usize, &ways.one());
        }
    }

    /// Gives a position the ways of `other`, each longer by `moves`.
    #[inline]
    pub(super) fn add(&mut self, at: u32, other: u32, moves: u32) {
        let [shortest, longest] = self.lengths[other as usize].map(|length| length.saturating_add(moves));
        let lengths = &mut self.lengths[at as usize];
        *lengths = [lengths[0].min(shortest), lengths[1].max(longest)];
        if let Some(ways) = &mut self.ways {
            let more = ways.get(other as usize);
            if let Ways::Large(number) = &more {
                self.budget.spend_on_sums(1, number);
            }
            ways.add(at as usize, &more);
        }
    }

    pub(super) fn details(&self, at: u32, first: FirstPlay) -> Details {
        let count = self.ways.as_ref().map(|ways| ways.count(at as usize));
        Details { count, lengths: self.lengths[at as usize], first }
    }
}
