//! Where the parents of a position can lie. In place of a pointer for each, it takes a few notes on the way
//! out, which spare most positions a second expansion on the way back.

use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};

/// Testing a summary against more positions than this costs about as much as expanding its own.
pub(super) const MOST_SOUGHT: usize = 2048;

#[derive(Default)]
pub(super) struct ParentHints {
    /// Now and then, how many positions had been expanded and how many were known.
    checkpoints: Vec<(usize, usize)>,
    /// In order. There may be gaps between them.
    summaries: Vec<Summary>,
}

/// The bits that are the same in the dense index of all that some positions lead to.
///
/// Neighbours in a layer were reached by much the same moves, so they tend to share many.
pub(super) struct Summary {
    pub(super) positions: Range<usize>,
    pub(super) sample: usize,
    /// The bits in which some index differs from `sample`.
    pub(super) varying: usize,
}

impl ParentHints {
    /// Notes how far the search is, unless fewer than `gap` positions were expanded since it last did.
    #[inline]
    pub(super) fn pass(
        &mut self,
        expanded: usize,
        known: usize,
        gap: usize,
        budget: &Budget,
    ) -> Result<(), Stopped> {
        if expanded < self.checkpoints.last().map_or(0, |last| last.0) + gap {
            return Ok(());
        }
        budget.push(&mut self.checkpoints, (expanded, known))
    }

    #[inline]
    pub(super) fn add(&mut self, summaries: &mut Vec<Summary>, budget: &Budget) -> Result<(), Stopped> {
        budget.grow(&mut self.summaries, summaries.len())?;
        self.summaries.append(summaries);
        Ok(())
    }

    /// Forgets what is known of the moves from the position `at` and later.
    pub(super) fn forget_from(&mut self, at: usize) {
        self.checkpoints.retain(|&(expanded, _)| expanded < at);
        self.summaries.retain(|summary| summary.positions.end <= at);
    }

    /// `layer`, less some positions at its front that have no move to the position `at` or later.
    pub(super) fn leading_past(&self, layer: Range<usize>, at: usize) -> Range<usize> {
        let passed = self.checkpoints.partition_point(|&(_, known)| known <= at);
        self.checkpoints[..passed].last().map_or(0, |&(expanded, _)| expanded).max(layer.start)..layer.end
    }

    pub(super) fn has_summaries(&self) -> bool {
        !self.summaries.is_empty()
    }

    /// `range`, less some positions that have no move to any of `indexes`.
    pub(super) fn leading_to(&self, range: Range<usize>, indexes: &[usize]) -> Vec<Range<usize>> {
        let first = self.summaries.partition_point(|it| it.positions.start < range.start);
        let within = self.summaries[first..].iter().take_while(|it| it.positions.end <= range.end);
        let mut parts = Vec::new();
        let mut start = range.start;
        for Summary { positions, sample, varying } in within {
            if indexes.iter().all(|index| (index ^ sample) & !varying != 0) {
                parts.extend(Some(start..positions.start).filter(|part| !part.is_empty()));
                start = positions.end;
            }
        }
        parts.push(start..range.end);
        parts
    }
}
