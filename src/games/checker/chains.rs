//! The checker game with every chain worked out ahead.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_engine::game::Game;

use super::rules::{Board, HIGHEST_THROW};

const UNKNOWN: u32 = u32::MAX;
const ENDLESS: u32 = u32::MAX - 1;

/// Where a checker that lands on each square comes to rest, and the steps it walks on the way.
///
/// Chains share their tails, so each square is resolved once: O(n) time and memory.
pub(super) struct Chains {
    rests: Vec<u32>,
    steps: Vec<u64>,
}

impl Chains {
    pub(super) fn resolve(board: &Board, budget: &Budget) -> Result<Chains, Stopped> {
        let mut rests = budget.filled(UNKNOWN, board.0.len())?;
        let mut steps = budget.filled(0, board.0.len())?;
        let mut chain = Vec::new();
        for first in 0..board.0.len() {
            budget.pace(first)?;
            if board.holds(first) {
                rests[first] = first as u32;
                continue;
            }
            let mut at = first;
            // A chain that meets itself finds this mark, and keeps it.
            while rests[at] == UNKNOWN && !board.holds(at) {
                rests[at] = ENDLESS;
                budget.push(&mut chain, at as u32)?;
                at = board.push(at, board.0[at]).0;
            }
            if board.holds(at) {
                rests[at] = at as u32;
            }
            while let Some(from) = chain.pop().map(|from| from as usize) {
                let (to, walked) = board.push(from, board.0[from]);
                rests[from] = rests[to];
                steps[from] = walked + steps[to];
            }
        }
        Ok(Chains { rests, steps })
    }

    /// Where the checker comes to rest and its steps, if the throw is legal.
    #[inline]
    pub(super) fn throw(&self, square: usize, pips: usize) -> Option<(usize, u64)> {
        let landed = self.last().min(square + pips);
        (self.rests[landed] != ENDLESS)
            .then(|| (self.rests[landed] as usize, pips as u64 + self.steps[landed]))
    }

    fn last(&self) -> usize {
        self.rests.len() - 1
    }
}

impl Game for Chains {
    type State = usize;
    type Move = u32;
    type Points = u64;

    fn start(&self) -> usize {
        0
    }

    fn moves(&self, &square: &usize, mut offer: impl FnMut(u32, usize, u64)) {
        for pips in 1..=HIGHEST_THROW {
            if let Some((rest, steps)) = self.throw(square, pips) {
                offer(pips as u32, rest, steps);
            }
        }
    }

    fn is_over(&self, &square: &usize) -> bool {
        square == self.last()
    }

    fn estimate(&self, &square: &usize) -> Option<u64> {
        Some((self.last() - square) as u64)
    }

    fn index(&self, &square: &usize) -> Option<usize> {
        Some(square)
    }

    fn index_limit(&self) -> usize {
        self.rests.len()
    }
}
