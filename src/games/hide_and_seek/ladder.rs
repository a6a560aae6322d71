//! The far part of every best play: doublings, each followed by at most one step.
//!
//! Two steps after a doubling are one step before it, so a play that is still `level` doublings from
//! `k` doubles at `(k >> level) + side`, with `side` 0 or 1. Only the bits of `k` are read, and no
//! large point is ever built:
//!
//! ```text
//! level   2       1       0
//! side 0  4 -*2-> 8 -*2-> 16 -+1-> 17 = k
//! side 1  5       9 -*2-> 18 --1-> 17
//! ```

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::plays::Builder;
use bestplay_base::tally::Counting;
use dashu_int::UBig;

use super::rules::{BACK, DOUBLE, FORWARD};

type Matrix<T> = [[T; 2]; 2];

/// The levels from 0, where side 0 is `k` itself, up to some height.
pub(super) struct Ladder {
    /// Entry `level - 1`: bit `2 * side + below` if that side best goes on to side `below` of the
    /// level under it; bit 4 if the lower level's side 0 is odd.
    rungs: Vec<u8>,
    /// The seconds from each side of the top level, if a doubling there can be best.
    pub(super) seconds: [Option<u64>; 2],
}

impl Ladder {
    pub(super) fn new(k: &UBig, height: usize, budget: &Budget) -> Result<Ladder, Stopped> {
        let bytes = k.to_le_bytes();
        let mut rungs = budget.filled(0, height)?;
        let mut seconds = [Some(0), None];
        for (level, rung) in rungs.iter_mut().enumerate() {
            budget.pace(level)?;
            let odd = bytes[level / 8] >> (level % 8) & 1;
            *rung = odd << 4;
            seconds = [0usize, 1].map(|side| {
                let by = [0, 1].map(|below| {
                    let steps = (2 * side).abs_diff(below + usize::from(odd)) as u64;
                    seconds[below].filter(|_| steps <= 1).map(|rest| 1 + steps + rest)
                });
                let best = by.into_iter().flatten().min()?;
                *rung |= (u8::from(by[0] == Some(best)) | u8::from(by[1] == Some(best)) << 1) << (2 * side);
                Some(best)
            });
        }
        Ok(Ladder { rungs, seconds })
    }

    pub(super) fn height(&self) -> usize {
        self.rungs.len()
    }

    /// The best ways on after doubling at `side` of `level`, in the order of moves: the step, if one
    /// is taken, and the side of the level below.
    pub(super) fn onward(&self, level: usize, side: usize) -> impl Iterator<Item = (Option<u32>, usize)> {
        let rung = usize::from(self.rungs[level - 1]);
        let landed = 2 * side;
        let odd = rung >> 4;
        let options = [(Some(BACK), landed.wrapping_sub(1)), (Some(FORWARD), landed + 1), (None, landed)];
        let sides =
            options.into_iter().filter_map(move |(step, point)| Some((step, point.checked_sub(odd)?)));
        sides.filter(move |&(_, below)| below < 2 && rung >> (landed + below) & 1 == 1)
    }

    /// Adds the best plays on from the nodes of the top level's sides.
    pub(super) fn descend(
        &self,
        mut sides: [Option<u32>; 2],
        builder: &mut Builder,
        budget: &Budget,
    ) -> Result<(), Stopped> {
        for level in (1..=self.height()).rev() {
            // The nodes of the four points around the level below, from one before its side 0.
            let mut points = [None; 4];
            let mut node_of = |point: usize, builder: &mut Builder| -> Result<_, Stopped> {
                let node = match points[point] {
                    Some(node) => node,
                    None => builder.node(budget)?,
                };
                points[point] = Some(node);
                Ok(node)
            };
            let mut below_sides = [None; 2];
            for (side, node) in sides.into_iter().enumerate() {
                let Some(node) = node else { continue };
                let landed = node_of(2 * side + 1 - usize::from(self.rungs[level - 1] >> 4), builder)?;
                builder.link(node, DOUBLE, landed, budget)?;
                for (step, below) in self.onward(level, side) {
                    let next = node_of(below + 1, builder)?;
                    below_sides[below] = Some(next);
                    step.map_or(Ok(()), |step| builder.link(landed, step, next, budget))?;
                }
            }
            sides = below_sides;
        }
        Ok(())
    }

    /// The number of best plays from each side of the top level.
    ///
    /// It is a product of one matrix a level. Multiplying halves of equal size keeps the time close
    /// to linear, where adding level by level would take the square.
    pub(super) fn ways(&self, counting: &Counting, budget: &Budget) -> Result<[UBig; 2], Stopped> {
        const IDENTITY: Matrix<u64> = [[1, 0], [0, 1]];
        let widen = |matrix: Matrix<u64>| matrix.map(|row| row.map(|ways| counting.reduce(ways.into())));
        let mut factors = Vec::new();
        let mut factor = IDENTITY;
        for &rung in &self.rungs {
            let entry = |side: usize, below: usize| u64::from(rung >> (2 * side + below) & 1);
            factor = [0, 1].map(|side| {
                [0, 1].map(|end| entry(side, 0) * factor[0][end] + entry(side, 1) * factor[1][end])
            });
            if factor.as_flattened().iter().any(|ways| ways >> 62 != 0) {
                factors.push(widen(std::mem::replace(&mut factor, IDENTITY)));
            }
        }
        factors.push(widen(factor));

        while factors.len() > 1 {
            let mut products = Vec::new();
            for pair in factors.chunks(2) {
                budget.check()?;
                products.push(match pair {
                    [low, high] => [0, 1].map(|side| {
                        [0, 1].map(|end| {
                            counting.reduce(&high[side][0] * &low[0][end] + &high[side][1] * &low[1][end])
                        })
                    }),
                    _ => pair[0].clone(),
                });
            }
            factors = products;
        }
        Ok(factors.swap_remove(0).map(|[to_k, _]| to_k))
    }
}
