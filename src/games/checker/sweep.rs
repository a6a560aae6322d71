//! The fewest steps, in about one pass over the board.
//!
//! A play takes the length of the board plus its *waste*: twice each step back, and the steps past
//! the last square. Throws and forward pushes waste nothing, so squares are settled in order of
//! (waste, square), which is a walk along the board. Only pushes wait in a heap.
//!
//! Each push of a chain is an edge of its own, so chains that share a tail follow it once, and an
//! endless chain dies when it meets a settled square. O(n log n) time at worst.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use bestplay_base::budget::{Budget, Stopped};

use super::rules::{Board, HIGHEST_THROW};
use super::trail::Trail;

/// A checker in the middle of a push, about to land.
struct Pushed<M> {
    waste: u64,
    square: u32,
    mark: M,
}

/// The fewest steps from `start` to the end, and the trail's mark of the plays that take them.
pub(super) fn sweep<T: Trail>(
    board: &Board,
    start: usize,
    trail: &mut T,
    budget: &Budget,
) -> Result<Option<(u64, T::Mark)>, Stopped> {
    let last = board.last();
    let mut settled = budget.filled(false, board.0.len())?;
    let pushed = |waste, square: usize, mark| Pushed { waste, square: square as u32, mark };
    let mut heap = BinaryHeap::from([pushed(0, start, trail.start())]);
    let mut rounds = 0;

    while let Some(&Pushed { waste, square, .. }) = heap.peek() {
        // One stretch of squares, each within a throw of a square at rest with this waste.
        let mut at = square as usize;
        let mut rested = None;
        trail.forget();
        loop {
            budget.pace(rounds)?;
            rounds += 1;
            let mut mark = trail.throws_onto(at, rested);
            while let Some(top) =
                heap.peek_mut().filter(|top| (top.waste, top.square as usize) == (waste, at))
            {
                trail.merge(&mut mark, PeekMut::pop(top).mark);
            }
            if at == last {
                return Ok(Some(((last - start) as u64 + waste, mark)));
            }
            if !std::mem::replace(&mut settled[at], true) {
                if board.0[at] == 0 {
                    for beyond in last + 1..at + HIGHEST_THROW + 1 {
                        let mark = trail.throw(at, beyond - at, &mark);
                        heap.push(pushed(waste + (beyond - last) as u64, last, mark));
                    }
                    trail.rest(at, mark);
                    rested = Some(at);
                } else {
                    let (to, steps) = board.push(at, board.0[at]);
                    if !settled[to] {
                        heap.push(pushed(waste + steps + at as u64 - to as u64, to, mark));
                    }
                }
            }
            at += 1;
            if rested.is_none_or(|rested| at > rested + HIGHEST_THROW) {
                break;
            }
        }
    }
    Ok(None)
}

impl<M> Ord for Pushed<M> {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.waste, other.square).cmp(&(self.waste, self.square))
    }
}

impl<M> PartialOrd for Pushed<M> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<M> PartialEq for Pushed<M> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<M> Eq for Pushed<M> {}
