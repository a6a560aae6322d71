//! Finds the best plays by making the game's real moves, among positions that a search has labelled with the cost
//! that is still to pay from them.

use super::{Found, Reply};
use crate::base::budget::Budget;
use crate::engine::game::Aim;
use crate::engine::game::sealed::Integer;
use crate::engine::plays::{Builder, End, Graph};
use crate::engine::space::{Fault, Halt, Key, Space};
use crate::engine::stores::{KeySet, Keys};

pub(super) const MISLABELLED: &str = "a position that is promised to be hopeless lies on a best play";

/// What the labels lead to, and how much of it is wanted.
#[derive(Clone, Copy)]
pub(super) struct Walk {
    /// The label of the start.
    pub(super) total: u64,
    /// They lead to a position where the rules fail, and not to an end.
    pub(super) seeks_fault: bool,
    /// Else only the first move that fits is taken, so no move may be free.
    pub(super) takes_all: bool,
    /// As after IDA*: positions on cycles of free moves may lack a label.
    pub(super) may_lack_labels: bool,
}

/// The cost of a move in a game where none gains. One past 64 bits is given as the largest, which no bound allows.
#[inline(always)]
pub(super) fn cost_of<P: Integer>(points: P) -> u64 {
    u64::try_from(points.magnitude()).unwrap_or(u64::MAX)
}

impl Walk {
    /// It is unfit if the labels do not fit the moves, which takes a false promise.
    pub(super) fn attempt<S: Space>(
        self,
        space: &S,
        label: impl Fn(&Key<S>) -> Option<u64>,
        budget: &Budget,
    ) -> Result<Reply<S::Points>, Halt> {
        let graph = self.graph(space, label, budget)?;
        if graph.is_none() || self.seeks_fault {
            return Ok(Reply::unfit(MISLABELLED));
        }
        let total = i128::from(self.total);
        let best = if space.traits().aim == Aim::Least { total } else { -total };
        let best = S::Points::narrowed(best).ok_or(Halt::Overflow)?;
        Ok(Reply::Answer(Some(Found { best, graph, count: None })))
    }

    fn graph<S: Space>(
        self,
        space: &S,
        label: impl Fn(&Key<S>) -> Option<u64>,
        budget: &Budget,
    ) -> Result<Option<Graph>, Halt> {
        let mut scratch = space.scratch();
        let start = space.start();
        let mut positions = KeySet::like(&start);
        positions.add(start.get(0), budget)?;
        let mut builder = Builder::default();
        builder.node(budget)?;
        // By node: what is still to pay, and whether a label says so.
        let mut rests = vec![(self.total, true)];
        let mut ends = Vec::new();
        let mut targets = start.empty();
        let mut moves = Vec::new();
        let checks_estimate = space.traits().has_estimate;
        // An estimate need not hold on the way to an error in the rules, so it is blamed only if the walk meets none.
        let mut overestimated = None;
        let mut done = 0;
        while let Some(&(rest, is_labelled)) = rests[..].get(done) {
            let at = done as u32;
            let key = positions.get(at);
            done += 1;
            let halt = |fault: Fault| fault.halt_after(builder.route_to(at));
            if checks_estimate {
                let estimate = space.estimate(key, &mut scratch).map_err(halt)?;
                if cost_of(estimate.max(S::Points::NOTHING)) > rest && !self.seeks_fault {
                    if !is_labelled {
                        continue;
                    }
                    overestimated.get_or_insert(at);
                }
            }
            targets.clear();
            moves.clear();
            let is_over = space.expand_unless_over(key, &mut scratch, |number, next, points| {
                moves.push((number, next.is_some().then(|| targets.len()), cost_of(points)));
                if let Some(next) = next {
                    targets.push(next);
                }
            });
            if is_over.map_err(halt)? && rest == 0 {
                budget.push(&mut ends, End { at, by: None })?;
            }
            for &(number, target, cost) in &moves {
                let Some(left) = rest.checked_sub(cost) else { continue };
                if let Some(target) = target {
                    let next = targets.get(target);
                    let known = label(next);
                    let may_circle =
                        known.is_none() && cost == 0 && self.may_lack_labels && !self.seeks_fault;
                    if known != Some(left) && !may_circle {
                        continue;
                    }
                    let (to, is_new) = positions.add(next, budget)?;
                    if is_new {
                        builder.node(budget)?;
                        budget.push(&mut rests, (left, known.is_some()))?;
                    } else if rests[to as usize].0 != left {
                        continue;
                    }
                    builder.link(at, number, to, budget)?;
                } else if left == 0 {
                    budget.push(&mut ends, End { at, by: Some(number) })?;
                } else {
                    continue;
                }
                if !self.takes_all && !self.seeks_fault {
                    break;
                }
            }
        }
        drop((positions, rests));
        match overestimated {
            _ if ends.is_empty() => Ok(None),
            Some(at) => Err(Halt::HighEstimate(builder.route_to(at))),
            None => Ok(Some(builder.finish_at(&ends, budget)?)),
        }
    }
}
