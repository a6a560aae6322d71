//! A case of two players with no chance: who wins, by how much, and by which moves.

use std::collections::HashMap;
use std::sync::Arc;

use bestplay_base::budget::Budget;
use bestplay_base::plays::route::Route;
use bestplay_base::plays::{FirstMove, Graph, Score, Verdict};
use bestplay_language::source::Problem;
use bestplay_puzzle::{Adviser, Choice, Failure, Playable, Position, Reach, Solved, Want, Worth};
use bestplay_solve::compiled::setup::Runner;
use bestplay_solve::opponent::{Game, Wanted};
use bestplay_solve::parts::Trouble;

use super::case::{RulesCase, position, state};

/// It keeps all that it has solved, and tells the listener how that went when it is dropped.
pub(super) struct Contest<'a> {
    case: &'a RulesCase,
    game: Game<'a>,
    has_lengths: bool,
    budget: &'a Budget<'a>,
}

impl<'a> Contest<'a> {
    pub(super) fn new(case: &'a RulesCase, want: &Want, budget: &'a Budget<'a>) -> Self {
        Contest::wanting(case, Wanted { lengths: want.play, whole_plays: want.play }, budget)
    }

    pub(super) fn adviser(
        case: &'a RulesCase,
        reach: Reach,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Failure> {
        let mut contest =
            Contest::wanting(case, Wanted { lengths: reach != Reach::Match, whole_plays: true }, budget);
        if reach != Reach::One {
            contest.solve(&case.parts_of_start())?;
        }
        Ok(contest)
    }

    fn wanting(case: &'a RulesCase, wanted: Wanted, budget: &'a Budget<'a>) -> Self {
        let runner = Runner { program: &case.rules.program, options: case.run_options, budget };
        Contest {
            case,
            game: Game::new(runner, &case.instance, &case.game, wanted),
            has_lengths: wanted.lengths,
            budget,
        }
    }

    fn ask<T>(&mut self, question: impl FnOnce(&mut Game) -> Result<T, Trouble>) -> Result<T, Failure> {
        question(&mut self.game).map_err(|trouble| self.case.explain_trouble(trouble, self.budget))
    }

    /// Together, these positions take less work than one by one.
    pub(super) fn solve(&mut self, starts: &[Vec<i64>]) -> Result<(), Failure> {
        self.ask(|game| game.solve(starts.iter().map(Vec::as_slice)))
    }

    /// From a position of `case`, which may differ from its own in the start.
    pub(super) fn solved(
        &mut self,
        case: &RulesCase,
        from: &Position,
        want: &Want,
    ) -> Result<Solved, Failure> {
        let parts = if *from == case.start() { case.parts_of_start() } else { vec![state(from)] };
        if parts.len() > 1 {
            self.solve(&parts)?;
        }
        let best = self.score(&parts, case)?;
        if !want.play || best.is_bare_draw() {
            return Ok(Solved { best, route: want.play.then(Route::default), ..Solved::default() });
        }
        if let Some(split) = case.rules.program.split {
            let problem = Problem::new(
                split,
                "a game of two players with `split` has no best play",
                "the game splits here",
            );
            return Err(case.rules.source.report(problem.help("`{move}` is a winning move")).into());
        }
        let route = self.ask(|game| game.first_play(&parts[0]))?;
        Ok(Solved { best, route: Some(route.into()), ..Solved::default() })
    }

    /// The moves of the first play from `start`. The game must not split, and under `stuck` it must be no draw.
    pub(super) fn length(
        &mut self,
        start: &[i64],
        known: &mut HashMap<Vec<u64>, usize>,
    ) -> Result<usize, Failure> {
        self.ask(|game| game.first_length(start, known))
    }

    /// Of a start of `case` that has these parts, with its first moves if the answer shows one.
    pub(super) fn score(&mut self, parts: &[Vec<i64>], case: &RulesCase) -> Result<Score, Failure> {
        let value = self.ask(|game| parts.iter().try_fold(0, |all, part| Ok(all ^ game.value(part)?)))?;
        let (score, verdict) = self.game.rule.score(value, false);
        let first_moves =
            if case.format.reads_move { self.first_moves(parts, value, case)? } else { Vec::new() };
        Ok(Score { verdict: Some(Arc::new(Verdict { first_moves, ..verdict })), ..score })
    }

    fn first_moves(
        &mut self,
        parts: &[Vec<i64>],
        value: i64,
        case: &RulesCase,
    ) -> Result<Vec<FirstMove>, Failure> {
        let rule = self.game.rule;
        let mut moves = Vec::new();
        for part in parts {
            // With one part, this is 0.
            let others = value ^ self.ask(|game| game.value(part))?;
            let values = self.ask(|game| game.values_of_moves(part))?;
            let mut keeps =
                (0..).zip(values.into_iter().map(|after| rule.keeps(value, after ^ others))).peekable();
            if keeps.peek().is_none() {
                continue;
            }
            case.ask(&position(part, false, 0), self.budget, |machine| {
                machine.each_move(&mut |machine, made, _| {
                    if let Some((number, true)) = keeps.next() {
                        moves.push(FirstMove { number, label: machine.label(made)? });
                    }
                    Ok(false)
                })
            })?;
        }
        Ok(moves)
    }

    pub(super) fn best_plays(&mut self) -> Result<Graph, Failure> {
        let start = &self.case.instance.start;
        self.ask(|game| game.best_plays(start))
    }
}

impl Drop for Contest<'_> {
    fn drop(&mut self) {
        if !self.game.report.attempts.is_empty() {
            self.budget.listener().searched(self.game.report.clone());
        }
    }
}

impl Adviser for Contest<'_> {
    fn worth(&mut self, at: &Position) -> Result<Worth, Failure> {
        let value = self.ask(|game| game.value(&state(at)))?;
        let (score, verdict) = self.game.rule.score(value, self.has_lengths);
        Ok(Worth::Is(Score { verdict: Some(Arc::new(verdict)), ..score }))
    }

    fn best(&mut self, at: &Position, _: &[Choice]) -> Result<Vec<usize>, Failure> {
        let (rule, state) = (self.game.rule, state(at));
        let (value, values) = self.ask(|game| Ok((game.value(&state)?, game.values_of_moves(&state)?)))?;
        Ok((0..values.len()).filter(|&place| rule.is_best(value, values[place])).collect())
    }
}

impl RulesCase {
    pub(super) fn parts_of_start(&self) -> Vec<Vec<i64>> {
        self.instance.first_parts().map(<[i64]>::to_vec).collect()
    }
}
