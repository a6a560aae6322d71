//! The stages that are done, one after another.

use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::plays::Graph;
use bestplay_base::stages::Stages;

use super::stage::Stage;
use crate::methods::Keep;
use crate::space::Space;
use crate::stores::Keys;
use crate::traceback::{Ends, Traceback};

pub(super) struct History<S: Space> {
    pub(super) keys: S::Keys,
    pub(super) scores: Vec<S::Points>,
    /// Where each stage begins, and whether any of its positions may be over.
    starts: Vec<usize>,
    pub(super) may_end: Vec<bool>,
}

impl<S: Space> History<S> {
    pub(super) fn new(keys: S::Keys) -> Self {
        History { keys, scores: Vec::new(), starts: Vec::new(), may_end: Vec::new() }
    }

    /// Empties `stage` into the history, and returns where it went.
    pub(super) fn take(
        &mut self,
        stage: &mut Stage<S>,
        keep: Keep,
        budget: &Budget,
    ) -> Result<Range<usize>, Stopped> {
        let History { keys, scores, starts, may_end } = self;
        if keep == Keep::Score {
            keys.clear();
            scores.clear();
            starts.clear();
            may_end.clear();
        }
        let range = scores.len()..scores.len() + stage.scores.len();
        budget.push(starts, range.start)?;
        budget.push(may_end, true)?;
        keys.grow(range.len(), budget)?;
        budget.grow(scores, range.len())?;
        keys.append(&mut stage.keys);
        scores.append(&mut stage.scores);
        Ok(range)
    }

    pub(super) fn graph(
        &self,
        space: &S,
        ends: Ends<S::Points>,
        keep: Keep,
        budget: &Budget,
    ) -> Result<Graph, Stopped> {
        let History { keys, scores, .. } = self;
        let is_stepwise = space.properties().stages != Stages::Rising;
        let mut traceback = Traceback::new(space, ends, keep == Keep::AllPlays, is_stepwise, budget);
        let mut end = scores.len();
        for (&start, &may_end) in self.starts.iter().zip(&self.may_end).rev() {
            traceback.level(keys, std::slice::from_ref(&(start..end)), |at| scores[at], may_end)?;
            end = start;
        }
        traceback.finish()
    }
}
