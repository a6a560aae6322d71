//! The checker game, as its statement has it.

use bestplay_engine::game::Game;

pub(super) const HIGHEST_THROW: usize = 6;

/// The numbers on the squares. Squares count from 0 here.
#[derive(Debug)]
pub(super) struct Board(pub(super) Vec<i32>);

impl Board {
    pub(super) fn last(&self) -> usize {
        self.0.len() - 1
    }

    /// Where one push from `square` ends, and its steps. Reaching or passing the last square ends there.
    pub(super) fn push(&self, square: usize, by: i32) -> (usize, u64) {
        let distance = by.unsigned_abs() as usize;
        if by > 0 {
            ((square + distance).min(self.last()), distance as u64)
        } else {
            (square.saturating_sub(distance), distance.min(square) as u64)
        }
    }

    /// Whether a checker that lands on `square` stays there.
    pub(super) fn holds(&self, square: usize) -> bool {
        square == self.last() || self.0[square] == 0
    }
}

impl Game for Board {
    type State = usize;
    type Move = u32;
    type Points = u64;

    fn start(&self) -> usize {
        0
    }

    fn moves(&self, &square: &usize, mut offer: impl FnMut(u32, usize, u64)) {
        for pips in 1..=HIGHEST_THROW as u32 {
            let (mut at, mut steps) = self.push(square, pips as i32);
            // After more pushes than squares the checker would go round for ever.
            for _ in 0..=self.0.len() {
                if self.holds(at) {
                    offer(pips, at, steps);
                    break;
                }
                let (next, more) = self.push(at, self.0[at]);
                (at, steps) = (next, steps + more);
            }
        }
    }

    fn is_over(&self, &square: &usize) -> bool {
        square == self.last()
    }
}
