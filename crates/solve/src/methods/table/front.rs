//! An order of filling in which few long counts are held at a time.
//!
//! Exact counts grow along a row, so a whole row of them takes memory as the square of its length. If no move goes back
//! along the axis, all rows can be filled side by side, a segment at a time. Only the cells within one move of that
//! front are still needed: for the sums of dice, the last six.

use std::ops::Range;

use bestplay_base::tuning::BatchTuning;

use super::plane::{piece, short_block};
use super::row_graph::{FAULT, RowGraph};
use crate::rows::Value;

pub(super) struct Front {
    /// All that plays may reach, in any row.
    indexes: Range<usize>,
    /// The longest move along the axis, with its sign.
    longest: i64,
    segment_indexes: usize,
}

impl Front {
    /// `None` if the moves do not allow it, or if it would save nothing.
    pub(super) fn of(graph: &RowGraph, tuning: &BatchTuning) -> Option<Front> {
        let [mut least, mut most] = [0; 2];
        let mut grows = false;
        for row in 0..graph.len() {
            for link in graph.links(row).iter().filter(|link| link.to < FAULT) {
                let Value::Affine { base, step: 1 } = graph.transitions[link.transition as usize].next else {
                    return None;
                };
                least = base.min(least);
                most = base.max(most);
            }
            // With one move along each row, counts grow only as a power of its length.
            grows |= graph.links(row).iter().filter(|link| link.to == row).count() > 1;
        }
        let longest = least + most;
        let segment_indexes = short_block(tuning);
        // Every row then has its cells at once, which only counts that are far longer than a cell make up for.
        let held = u64::from(graph.len()) * longest.unsigned_abs();
        let pays = graph.len() == 1 || held <= graph.widest() / (segment_indexes as u64 / 2);
        if least < 0 && most > 0 || !grows || !pays {
            return None;
        }
        let reached = graph.reach.iter().filter(|reach| !reach.is_empty());
        let start = reached.clone().map(|reach| reach.start).min()?;
        let end = reached.map(|reach| reach.end).max()?;
        Some(Front { indexes: start as usize..end as usize, longest, segment_indexes })
    }

    /// In the order of filling, each with the indexes that no later segment leads to.
    pub(super) fn segments(&self) -> impl Iterator<Item = (Range<i64>, Range<i64>)> {
        (0..self.indexes.len()).step_by(self.segment_indexes).map(|done| {
            let Range { start, end } = piece(&self.indexes, done, self.segment_indexes, self.longest > 0);
            let (start, end) = (start as i64, end as i64);
            (start..end, start + self.longest..end + self.longest)
        })
    }
}
