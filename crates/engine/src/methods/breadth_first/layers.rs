//! The positions of a breadth-first search, and the ways back through them.

use std::borrow::Borrow;
use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::fault::Fault;
use bestplay_base::plays::Graph;

use super::parent_hints::{MOST_SOUGHT, ParentHints};
use crate::game::sealed::Integer;
use crate::space::Space;
use crate::stores::Keys;
use crate::traceback::Traceback;

pub(super) struct Layers<'a, S: Space> {
    space: &'a S,
    budget: &'a Budget<'a>,
    pub(super) keys: S::Keys,
    /// Where each layer begins, and the score of its positions.
    pub(super) starts: Vec<(usize, S::Points)>,
    pub(super) hints: ParentHints,
}

impl<'a, S: Space> Layers<'a, S> {
    /// One layer, which holds the start.
    pub(super) fn new(space: &'a S, budget: &'a Budget<'a>) -> Self {
        let starts = vec![(0, S::Points::NOTHING)];
        Layers { space, budget, keys: space.start(), starts, hints: ParentHints::default() }
    }

    /// The layers from the last, which stops at `end`, to the first.
    fn backwards(&self, end: usize) -> impl Iterator<Item = (Range<usize>, S::Points)> {
        let starts = self.starts.iter().rev();
        let ends = [end].into_iter().chain(starts.clone().map(|&(start, _)| start));
        starts.zip(ends).map(|(&(start, score), end)| (start..end, score))
    }

    /// Gives `traceback` the layers before `end`.
    pub(super) fn trace_back(&self, traceback: &mut Traceback<S>, end: usize) -> Result<(), Stopped> {
        for (back, (layer, score)) in self.backwards(end).enumerate() {
            if traceback.has_given_up {
                break;
            }
            if back == 0 {
                traceback.last_level(&self.keys, layer, score)?;
                continue;
            }
            let range = self.hints.leading_past(layer, traceback.first_marked.unwrap_or(0));
            let marked = traceback.marked();
            if self.hints.has_summaries() && marked.len() <= MOST_SOUGHT {
                let indexes: Vec<_> = marked.run(0..marked.len()).map(|key| self.space.index(key)).collect();
                traceback.level(&self.keys, &self.hints.leading_to(range, &indexes), |_| score, false)?;
            } else {
                traceback.level(&self.keys, &[range], |_| score, false)?;
            }
        }
        Ok(())
    }

    /// One thread leaves each layer in the order of its positions' first plays. The first best play
    /// then goes back through the first position of each layer that leads on.
    pub(super) fn first_play(&self, last: Range<usize>) -> Result<Graph, Stopped> {
        let Layers { space, budget, ref keys, .. } = *self;
        let mut scratch = space.scratch();
        let mut moves = Vec::new();
        let mut target = None;
        for at in last.clone() {
            match space.is_over(keys.get(at), &mut scratch) {
                Ok(true) => {
                    target = Some(at);
                    break;
                }
                Ok(false) => {}
                Err(fault) => fault.check_limit()?,
            }
        }
        for (layer, _) in self.backwards(last.end).skip(1) {
            let sought = target.map(|at| keys.get(at));
            for at in self.hints.leading_past(layer, target.unwrap_or(0)) {
                budget.pace(at)?;
                let mut found = None;
                let expanded = space.expand(keys.get(at), &mut scratch, |number, next, _| {
                    // Only the layer before the last has moves that finish.
                    found = found.or(next.is_none_or(|next| Some(next.borrow()) == sought).then_some(number));
                });
                // These moves were made before, so a fault can only be a limit.
                expanded.or_else(Fault::check_limit)?;
                if let Some(number) = found {
                    budget.push(&mut moves, number)?;
                    target = Some(at);
                    break;
                }
            }
        }
        budget.check()?;
        moves.reverse();
        Graph::of_play(&moves, budget)
    }
}
