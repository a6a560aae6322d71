//! How the value of a position follows from its moves. [`Contests`](bestplay_compiler::sweep::Contests) is the same as compiled code,
//! and says what the values mean.

use bestplay_base::aim::Aim;
use bestplay_base::plays::{Score, Verdict};
use bestplay_compiler::sweep::{UNKNOWN, WIN};
use bestplay_language::program::{AGAIN, Program};

/// A win whose length is not known.
pub(super) const SOME_WIN: i64 = WIN / 2;

#[derive(Clone, Copy)]
pub struct Rule {
    pub(super) aim: Aim,
    pub(super) stuck: Option<i64>,
    pub(super) has_parts: bool,
}

impl Rule {
    pub fn of(program: &Program) -> Rule {
        let stuck = program.players.as_ref().and_then(|players| players.stuck);
        Rule { aim: program.scores[0].aim, stuck, has_parts: program.split.is_some() }
    }

    /// `rest` is the xor of the values of the parts that the move leaves. `None` on overflow.
    #[inline]
    pub(super) fn of_move(self, points: &[i64], rest: i64) -> Option<i64> {
        if self.has_parts {
            return Some(rest);
        }
        let rest = if points[AGAIN] == 1 { rest } else { -rest };
        let value = match (self.stuck, self.aim) {
            (Some(_), _) => Some(later(points[0] * WIN + rest)),
            (None, Aim::Greatest) => rest.checked_add(points[0]),
            (None, Aim::Least) => rest.checked_sub(points[0]),
        };
        value.filter(|&value| value != UNKNOWN)
    }

    /// From the values of all its moves.
    #[inline]
    pub(super) fn of_position(self, moves: &[i64]) -> i64 {
        if !self.has_parts {
            return moves.iter().copied().max().unwrap_or(self.stuck.unwrap_or(0) * WIN);
        }
        let mut is_seen = vec![false; moves.len() + 1];
        moves
            .iter()
            .filter(|&&value| value < moves.len() as i64)
            .for_each(|&value| is_seen[value as usize] = true);
        is_seen.iter().take_while(|&&is_seen| is_seen).count() as i64
    }

    /// Whether a move to `after` keeps the result of a position that has `value`, however long the game then takes.
    pub fn keeps(self, value: i64, after: i64) -> bool {
        match self.stuck {
            _ if self.has_parts => value == 0 || after == 0,
            Some(_) => after.signum() == value.signum(),
            None => after == value,
        }
    }

    /// The same, where a winner hurries and a loser delays, if the lengths are known.
    pub fn is_best(self, value: i64, after: i64) -> bool {
        if self.length(value).is_some() && self.length(after).is_some() {
            after == value
        } else {
            self.keeps(value, after)
        }
    }

    fn length(self, value: i64) -> Option<u64> {
        let is_known = self.stuck.is_some() && !self.has_parts && value.abs() > SOME_WIN.midpoint(WIN);
        is_known.then(|| WIN.abs_diff(value.abs()))
    }

    /// It has a length only `with_length`, so that it does not depend on the method.
    pub fn score(self, value: i64, with_length: bool) -> (Score, Verdict) {
        let gain = match self.stuck {
            _ if self.has_parts => (value != 0) as i64 * 2 - 1,
            Some(_) => value.signum(),
            None => value,
        };
        let verdict = Verdict {
            result: gain.cmp(&0),
            has_score: self.stuck.is_none(),
            length: self.length(value).filter(|_| with_length),
            grundy: self.has_parts.then_some(value.unsigned_abs()),
            first_moves: Vec::new(),
        };
        (Score::from(if self.aim == Aim::Greatest { gain } else { -gain }), verdict)
    }
}

/// The same result, one move later.
#[inline]
pub(super) fn later(value: i64) -> i64 {
    value - value.signum()
}
