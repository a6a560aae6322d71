//! The two orders in which labels are expanded.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bestplay_base::work::Work;

use super::Shared;
use super::labels::{Labels, Open};
use super::outlook::Stop;

/// Goes through the game move by move, with only the `width` most promising labels each time. It is given up after `work`.
///
/// Returns its labels if it has come to its end. What it has found and proved is in `shared`.
pub(super) fn beam(shared: &mut Shared, width: usize, work: Work) -> Result<Option<Labels>, Stop> {
    let until = shared.budget.spent() + work;
    let mut labels = Labels::new(shared)?;
    let mut layer = Vec::new();
    let mut least_dropped = None;
    while !labels.fresh.is_empty() {
        if shared.budget.spent() > until {
            return Ok(None);
        }
        std::mem::swap(&mut layer, &mut labels.fresh);
        layer.retain(|open| labels.is_waiting(open) && !shared.is_beaten(open.bound));
        if layer.len() > width {
            let dropped = layer.select_nth_unstable(width).1.bound;
            least_dropped = Some(least_dropped.map_or(dropped, |least| dropped.min(least)));
            layer.truncate(width);
        }
        for open in layer.drain(..) {
            if labels.is_waiting(&open) && !shared.is_beaten(open.bound) {
                labels.expand(shared, open)?;
            }
        }
        if width == usize::MAX {
            shared.must_pay(labels.tally)?;
        }
    }
    shared.is_complete = least_dropped.is_none_or(|bound| shared.is_beaten(bound));
    if let Some(bound) = least_dropped {
        shared.prove(bound);
    }
    Ok(Some(labels))
}

/// Always expands the most promising label. It needs a bound on what is still to pay.
pub(super) struct BestFirst {
    pub(super) labels: Labels,
    queue: BinaryHeap<Reverse<Open>>,
}

impl BestFirst {
    pub(super) fn new(shared: &mut Shared) -> Result<BestFirst, Stop> {
        Ok(BestFirst { labels: Labels::new(shared)?, queue: BinaryHeap::new() })
    }

    /// Goes on for so much `work`, or until the search is complete.
    pub(super) fn run(&mut self, shared: &mut Shared, work: Work) -> Result<(), Stop> {
        let until = shared.budget.spent() + work;
        while shared.budget.spent() <= until {
            if self.queue.len() + self.labels.fresh.len() > self.queue.capacity() {
                shared.budget.reserve::<Open>(self.queue.len())?;
            }
            self.queue.extend(self.labels.fresh.drain(..).map(Reverse));
            let Some(Reverse(open)) = self.queue.pop().filter(|open| !shared.is_beaten(open.0.bound)) else {
                shared.is_complete = true;
                break;
            };
            if self.labels.is_waiting(&open) {
                shared.prove(open.bound);
                self.labels.expand(shared, open)?;
                shared.must_pay(self.labels.tally)?;
            }
        }
        Ok(())
    }
}
