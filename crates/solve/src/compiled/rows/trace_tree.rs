//! The listings that later rows may share, each at the end of its trace.
//!
//! The rules run in the same way for two rows until a guard parts them. So the traces form a tree, and a row that fails a
//! guard goes on in the trace that has branched off there, with the terms that it has. Tracing compilers do the same: see Gal
//! and Franz, "Incremental Dynamic Code Generation with Trace Trees" (2006).

use bestplay_compiler::ir::Table;

use super::template::Template;
use super::trace::{Step, Terms};

/// A longer listing leaves no trace.
pub(super) const MOST_TRACED_STEPS: u64 = 1 << 12;
/// A step of a listing takes as long as so many of a trace.
const STEPS_A_LISTING_STEP: u64 = 3;
/// Leaving a trace adds about so many times the work of the listing.
const TRACING_COST: u64 = 2;
/// Whatever has been saved, tracing may add one part in so many to the work of listing.
const TRACING_SHARE: u64 = 16;
/// Before anything has been saved, it may take so many steps.
const FREE_STEPS: u64 = 8 * MOST_TRACED_STEPS;
/// The listings that are kept have taken at most so many steps in all.
const MOST_KEPT_STEPS: u64 = 1 << 16;

enum Place {
    /// With the place to go on at, if it is a guard that fails.
    Step(Step, Option<usize>),
    /// With the steps that its listing has taken.
    End(Box<Template>, u64),
}

#[derive(Default)]
pub(super) struct TraceTree {
    places: Vec<Place>,
    pub(super) shared: u64,
    /// All three are in steps of listing.
    earned: u64,
    spent: u64,
    kept: u64,
}

impl TraceTree {
    /// The listing of the row whose variables are `terms`, if there is one. Also the steps of listing that the search was worth.
    #[inline]
    pub(super) fn find(&mut self, terms: &mut Terms, tables: &[Table]) -> (Option<&mut Template>, u64) {
        let mut at = 0;
        let mut steps = 0;
        while let Some(Place::Step(step, otherwise)) = self.places.get(at) {
            steps += 1;
            at = if terms.follow(step, tables) { at + 1 } else { otherwise.unwrap_or(usize::MAX) };
        }
        let steps = steps / STEPS_A_LISTING_STEP + 1;
        let Some(Place::End(template, unshared)) = self.places.get_mut(at) else { return (None, steps) };
        self.shared += 1;
        self.earned += *unshared;
        self.spent += steps;
        (Some(template), steps)
    }

    /// Whether to leave a trace of the next listing.
    pub(super) fn wants_trace(&self) -> bool {
        self.spent < self.earned + FREE_STEPS && self.kept < MOST_KEPT_STEPS
    }

    pub(super) fn note_listing(&mut self, steps: u64, is_traced: bool) {
        if is_traced {
            self.spent += TRACING_COST * steps;
        } else {
            self.earned += steps / TRACING_SHARE;
        }
    }

    /// Keeps the listing of a row for which none was found. It has taken so many `steps`.
    pub(super) fn add(&mut self, mut trace: &[Step], template: &Template, steps: u64) {
        let end = self.places.len();
        let mut at = 0;
        while at < end {
            let Place::Step(step, otherwise) = &mut self.places[at] else { return };
            if trace.first() == Some(step) {
                trace = &trace[1..];
                at += 1;
            } else if let Step::Guard(..) = step {
                at = *otherwise.get_or_insert(end);
            } else {
                return;
            }
        }
        self.places.extend(trace.iter().map(|&step| Place::Step(step, None)));
        self.places.push(Place::End(Box::new(template.clone()), steps));
        self.kept += steps;
    }
}
