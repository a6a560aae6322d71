//! The best value of a bottleneck: the least that the highest points of a play can be, or the greatest that
//! its lowest can. This is Dijkstra's method with the worse of two values in place of their sum.
//!
//! It gives no plays. A best play need not reach each of its positions in the best way, so those are found by
//! another search, over the moves that stay within the value.
//!
//! See Pollack, "The maximum capacity through a network" (1960).

use bestplay_base::aim::Aim;
use bestplay_base::budget::Budget;

use super::expansion::{Expanded, MoveLists};
use super::numbering::Numbering;
use super::space::{Halt, Space};
use super::stores::{Keys, RadixHeap};

/// The best known way to a position.
#[derive(Clone, Copy)]
struct Way {
    /// How much worse than at the start the bottleneck is.
    excess: u64,
    /// The position before, and the move from there.
    from: u32,
    number: u32,
}

/// The bottleneck begins at `start`. `None` if no play ends the game.
pub fn best_value<S: Space<Points = i64>>(
    space: &S,
    start: i64,
    budget: &Budget,
) -> Result<Option<i64>, Halt> {
    let aim = space.properties().aim;
    let excess_of = |points: i64| if aim.prefers(start, points) { start.abs_diff(points) } else { 0 };
    let mut numbering = Numbering::from_start(space, budget)?;
    let mut lists = MoveLists::new(space, budget);
    let mut ways = vec![Way { excess: 0, from: 0, number: 0 }];
    let mut queue = RadixHeap::<u64>::new();
    queue.push(0, 0, budget)?;
    let mut first = Vec::new();
    let mut least = None;
    budget.note(ways.len(), None);
    'search: loop {
        queue.pop_first(0, &mut first, budget)?;
        let Some(&(level, _)) = first.first() else { break };
        first.retain(|&(_, at)| ways[at as usize].excess == level);
        let mut waiting = &first[..];
        while !waiting.is_empty() {
            if least.is_some_and(|least| least <= level) {
                break 'search;
            }
            let done = lists.fill(waiting.len(), |at| numbering.keys.get(waiting[at].1 as usize))?;
            for (&(_, from), outcome) in waiting.iter().zip(lists.outcomes()) {
                let offers = match outcome {
                    Expanded::Moves(offers) => offers,
                    Expanded::Fault => return Err(Halt::Fault(route_to(&ways, from))),
                    Expanded::Over => {
                        least = Some(level);
                        break 'search;
                    }
                };
                for offer in offers {
                    let way = Way { excess: level.max(excess_of(offer.points)), from, number: offer.number };
                    let Some((key, hash)) = offer.next else {
                        Aim::Least.improve(&mut least, way.excess);
                        continue;
                    };
                    let (to, is_new) = numbering.add(space, key, hash, budget)?;
                    if is_new {
                        budget.push(&mut ways, way)?;
                    } else if way.excess < ways[to as usize].excess {
                        ways[to as usize] = way;
                    } else {
                        continue;
                    }
                    queue.push(way.excess, to, budget)?;
                }
            }
            waiting = &waiting[done..];
            budget.note(ways.len(), None);
        }
    }
    budget.note_total(ways.len());
    let value = |excess| match aim {
        Aim::Least => start.checked_add_unsigned(excess),
        Aim::Greatest => start.checked_sub_unsigned(excess),
    };
    least.map(|excess| value(excess).ok_or(Halt::Overflow)).transpose()
}

fn route_to(ways: &[Way], mut at: u32) -> Vec<u32> {
    let mut route = Vec::new();
    while at != 0 {
        route.push(ways[at as usize].number);
        at = ways[at as usize].from;
    }
    route.reverse();
    route
}
