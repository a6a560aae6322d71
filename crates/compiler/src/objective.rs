//! The engine searches by one score at a time, so a game is compiled once for each that it is asked about.

use bestplay_language::limits::SCORES;
use bestplay_language::program::{Program, Score};

/// What a space offers. The errors that its moves meet do not depend on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Objective {
    /// The place of the score among those of the rules. Past the last, every move scores 0.
    pub score: usize,
    /// Moves that take the bottleneck past this are left out, and the others are numbered without them.
    pub limit: Option<i64>,
    /// If there are any, a move offers a weighted sum of all its scores, and `score` gives only the aim.
    pub weights: Option<Weights>,
}

/// They must be so small that no move's sum passes 64 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Weights {
    pub of_scores: [i64; SCORES],
    /// What every move adds besides.
    pub of_move: i64,
}

impl Objective {
    pub const FIRST: Objective = Objective::of(0);

    pub const fn of(score: usize) -> Objective {
        Objective { score, limit: None, weights: None }
    }

    /// The score after the bottleneck, on the moves that stay within `limit`.
    pub fn within(limit: i64) -> Objective {
        Objective { limit: Some(limit), ..Objective::of(1) }
    }

    /// What a move offers that has these `points` in the scores of the rules.
    pub fn offered(self, points: &[i64]) -> i64 {
        match (points.get(self.score), self.weights) {
            (None, _) => 0,
            (Some(&points), None) => points,
            (Some(_), Some(Weights { of_scores, of_move })) => {
                let terms = points.iter().zip(of_scores).map(|(points, weight)| points.wrapping_mul(weight));
                terms.fold(of_move, i64::wrapping_add)
            }
        }
    }

    /// The score that gives the aim, and that messages point at.
    pub fn declared(self, program: &Program) -> &Score {
        &program.scores[self.score.min(program.scores.len() - 1)]
    }
}
