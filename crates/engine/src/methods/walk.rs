//! Finds the best plays by making the game's real moves, against what is still to pay from each position.
//!
//! A move lies on a best play if its cost and what is left after it add up to what was left before it. This is the
//! reconstruction of a solution in Cormen, Leiserson, Rivest and Stein, *Introduction to Algorithms*, "Dynamic programming".

use std::borrow::Borrow;

use bestplay_base::aim::Aim;
use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::fault::Fault;
use bestplay_base::plays::{Builder, End, Graph};

use super::{Found, Reply};
use crate::game::sealed::Integer;
use crate::space::{Halt, Key, Space};
use crate::stores::{KeySet, Keys};

pub(super) const MISLABELLED: &str = "a position that is promised to be hopeless lies on a best play";

/// What is still to pay from each position. It may come in parts, of which one is at hand at a time.
pub trait Distances<K: ?Sized> {
    /// No move leads to a higher part.
    fn part(&self, _position: &K) -> usize {
        0
    }

    /// Brings the positions of `part` to hand, and all that are one move from them.
    fn load(&mut self, _part: usize) -> Result<(), Stopped> {
        Ok(())
    }

    /// `None` if no play from there is known.
    fn cost(&self, position: &K) -> Option<i64>;
}

/// The distances that a search has found for some positions.
struct Labels<F>(F);

impl<K: ?Sized, F: Fn(&K) -> Option<u64>> Distances<K> for Labels<F> {
    fn cost(&self, position: &K) -> Option<i64> {
        (self.0)(position)?.try_into().ok()
    }
}

/// Which positions have a distance.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Known {
    /// All from which the game can end, as in a table. The distances rest on no promise, so the walk meets no dead end.
    Everywhere,
    OnBestPlays,
    /// As after IDA*: positions on cycles of free moves may lack one.
    ApartFromFreeCycles,
}

/// What the distances lead to, and how much of it is wanted.
#[derive(Clone, Copy)]
pub struct Walk {
    /// The distance of the start.
    pub total: i64,
    /// They lead to a position where the rules fail, and not to an end.
    pub seeks_fault: bool,
    /// Else only the first move that fits is taken, so there must be no cycle of free moves.
    pub takes_all: bool,
    pub known: Known,
}

/// The cost of a move in a game where none gains. One past 64 bits is given as the largest, which no bound allows.
#[inline(always)]
pub(super) fn cost_of<P: Integer>(points: P) -> u64 {
    u64::try_from(points.magnitude()).unwrap_or(u64::MAX)
}

/// Points as something to be minimised, or the other way round.
#[inline]
pub fn signed_cost(points: i128, aim: Aim) -> i128 {
    if aim == Aim::Least { points } else { -points }
}

/// What is left of `rest` after a move, unless that passes 64 bits, as no distance does.
#[inline(always)]
fn left_after<P: Integer>(rest: i64, points: P, aim: Aim) -> Option<i64> {
    let points = points.widened()?;
    let left = if aim == Aim::Least {
        i128::from(rest).checked_sub(points)
    } else {
        points.checked_add(rest.into())
    };
    left?.try_into().ok()
}

impl Walk {
    /// It is unfit if the labels do not fit the moves, which takes a false promise.
    pub(super) fn attempt<S: Space>(
        self,
        space: &S,
        label: impl Fn(&Key<S>) -> Option<u64>,
        budget: &Budget,
    ) -> Result<Reply<S::Points>, Halt> {
        let graph = self.graph(space, &mut Labels(label), budget)?;
        if graph.is_none() || self.seeks_fault {
            return Ok(Reply::unfit(MISLABELLED));
        }
        let best = S::Points::narrowed(signed_cost(self.total.into(), space.properties().aim))
            .ok_or(Halt::Overflow)?;
        Ok(Reply::Answer(Some(Found { best, graph, count: None })))
    }

    /// `None` if the distances do not fit the moves.
    pub fn graph<S: Space>(
        self,
        space: &S,
        distances: &mut (impl Distances<Key<S>> + ?Sized),
        budget: &Budget,
    ) -> Result<Option<Graph>, Halt> {
        let properties = space.properties();
        let is_exact = self.known == Known::Everywhere;
        let checks_estimate = properties.has_estimate && !is_exact;
        let may_circle = self.known == Known::ApartFromFreeCycles && !self.seeks_fault;
        let takes_all = self.takes_all || self.seeks_fault;
        let mut scratch = space.scratch();
        let start = space.start();
        let mut positions = KeySet::like(&start);
        positions.add(start.get(0), budget)?;
        let mut builder = Builder::default();
        builder.node(budget)?;
        // By node: what is still to pay, and whether a distance says so.
        let mut rests = vec![(self.total, true)];
        let mut ends = Vec::new();
        // The moves that fit from one position, and where those lead that do not finish the game.
        let mut moves = Vec::new();
        let mut targets = start.empty();
        // An estimate need not hold on the way to an error in the rules, so it is blamed only if the walk meets none.
        let mut overestimated = None;
        let mut waiting = vec![Vec::new(); distances.part(start.get(0))];
        waiting.push(vec![0]);
        for part in (0..waiting.len()).rev() {
            let mut done = 0;
            while let Some(&at) = waiting[part][..].get(done) {
                done += 1;
                distances.load(part)?;
                let key = positions.get(at);
                let (rest, is_labelled) = rests[at as usize];
                let halt = |fault: Fault| Halt::after(fault, builder.route_to(at));
                if checks_estimate {
                    let estimate = space.estimate(key, &mut scratch).map_err(halt)?;
                    if i128::from(cost_of(estimate.max(S::Points::NOTHING))) > rest.into()
                        && !self.seeks_fault
                    {
                        if !is_labelled {
                            continue;
                        }
                        overestimated.get_or_insert(at);
                    }
                }
                targets.clear();
                moves.clear();
                let is_over = space.expand_unless_over(key, &mut scratch, |number, next, points| {
                    if !takes_all && !moves.is_empty() {
                        return;
                    }
                    let Some(left) = left_after(rest, points, properties.aim) else { return };
                    let known = next.as_ref().map_or(Some(0), |next| distances.cost(next.borrow()));
                    if known == Some(left) || known.is_none() && left == rest && may_circle {
                        moves.push((number, next.is_some().then(|| targets.len()), (left, known.is_some())));
                        if let Some(next) = next {
                            targets.push(next);
                        }
                    }
                });
                if is_over.map_err(halt)? && rest == 0 {
                    budget.push(&mut ends, End { at, by: None })?;
                } else if is_exact && moves.is_empty() {
                    return Ok(None);
                }
                for &(number, target, rest) in &moves {
                    let Some(next) = target.map(|target| targets.get(target)) else {
                        budget.push(&mut ends, End { at, by: Some(number) })?;
                        continue;
                    };
                    let (to, is_new) = positions.add(next, budget)?;
                    if is_new {
                        builder.node(budget)?;
                        budget.push(&mut rests, rest)?;
                        budget.push(&mut waiting[distances.part(next)], to)?;
                    }
                    if rests[to as usize].0 == rest.0 {
                        builder.link(at, number, to, budget)?;
                    }
                }
            }
            waiting.pop();
        }
        drop((positions, rests));
        if ends.is_empty() {
            return Ok(None);
        }
        if let Some(at) = overestimated {
            return Err(Halt::HighEstimate(builder.route_to(at)));
        }
        if !is_exact {
            return Ok(Some(builder.finish_at(&ends, budget)?));
        }
        // Every node leads to an end, so none has to be sorted out.
        for End { at, by } in ends {
            if let Some(number) = by {
                builder.link_to_end(at, number, budget)?;
            }
        }
        Ok(Some(builder.finish(0, budget)?))
    }
}
