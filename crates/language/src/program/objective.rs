//! What a game asks for: its scores, a mean or a probability, or who wins.

use bestplay_base::aim::Aim;

use super::{Expression, Id};
use crate::source::Span;

#[derive(Debug)]
pub struct Score {
    pub aim: Aim,
    pub name: String,
    pub span: Span,
    /// A play scores the worst of the points of its moves, and not their sum.
    pub is_bottleneck: bool,
}

/// What a game with chance asks for. It has one score.
#[derive(Debug)]
pub struct Chance {
    pub has_choices: bool,
    /// What must hold at the end, if its chance is asked for and not a mean score.
    pub probability: Option<Expression>,
    pub start_rolls: bool,
}

/// Such a game has two scores. The first holds the mover's points; under `stuck`, `win` scores 1 and `lose` -1. The second is [`AGAIN`].
#[derive(Debug)]
pub struct Players {
    pub names: [String; 2],
    pub span: Span,
    /// What a player with no move gets, if that stands in place of a score: 1, 0 or -1.
    pub stuck: Option<i64>,
    /// The variable `turn`, if the rules read it. Each move then ends by setting it.
    pub turn: Option<Id>,
}

/// The place of the score that is 1 for a move after which the same player moves again, and otherwise 0.
pub const AGAIN: usize = 1;

impl Score {
    /// What a move scores before its statements run.
    pub(super) fn base_points(&self) -> i64 {
        match self.aim {
            _ if !self.is_bottleneck => self.counts_moves().into(),
            Aim::Least => i64::MIN,
            Aim::Greatest => i64::MAX,
        }
    }

    pub fn counts_moves(&self) -> bool {
        self.name == "moves"
    }
}
