//! The engine searches by one score at a time, so a game is compiled once for each that it is asked about.

use bestplay_language::program::{Program, Score};

/// What a space offers. The errors that its moves meet do not depend on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Objective {
    /// The place of the score among those of the rules. Past the last, every move scores 0.
    pub score: usize,
    /// Moves that take the bottleneck past this are left out, and the others are numbered without them.
    pub limit: Option<i64>,
}

impl Objective {
    pub const FIRST: Objective = Objective::of(0);

    pub const fn of(score: usize) -> Objective {
        Objective { score, limit: None }
    }

    /// The score after the bottleneck, on the moves that stay within `limit`.
    pub fn within(limit: i64) -> Objective {
        Objective { score: 1, limit: Some(limit) }
    }

    /// The score that gives the aim, and that messages point at.
    pub fn declared(self, program: &Program) -> &Score {
        &program.scores[self.score.min(program.scores.len() - 1)]
    }
}
