//! What is asked about the best plays of a case, and what comes back.

use bestplay_base::plays::{LengthRange, Score};
use bestplay_engine::methods::{Found, Request};
use bestplay_puzzle::Extremes;

#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub(super) request: Request<'a>,
    pub(super) lengths: Extremes,
}

impl<'a> From<Request<'a>> for Question<'a> {
    fn from(request: Request<'a>) -> Self {
        Question { request, lengths: Extremes::NONE }
    }
}

pub(super) struct Best {
    pub(super) found: Found<Score>,
    /// Blank where they were not asked for.
    pub(super) lengths: LengthRange,
}

impl From<Found<Score>> for Best {
    fn from(found: Found<Score>) -> Best {
        Best { found, lengths: LengthRange::default() }
    }
}
