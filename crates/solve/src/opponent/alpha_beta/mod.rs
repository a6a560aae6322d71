//! Alpha-beta, as a series of tests of whether the value reaches a target (Plaat and others, "Best-first fixed-depth minimax algorithms", 1996).
//!
//! It proves a value without looking at all positions, so an error of the rules or a cycle among the others goes unseen. Neither can
//! change that value. A cycle that it does meet takes it too deep, and it gives up.
//!
//! It runs in rounds. Each visits about as many positions as the table has entries, and the table then grows if memory allows.

mod bounds;
mod history;
mod search;

use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;

use bestplay_base::aim::Aim;
use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::listener::Obstacle;
use bestplay_compiler::objective::{Objective, Weights};
use bestplay_language::interpreter::RunError;
use bestplay_language::program::AGAIN;
use bounds::{Bounds, Table};
use history::History;
use search::{Quit, Search, Shared};

use super::rule::{Rule, SOME_WIN};
use crate::compiled::CompiledGame;
use crate::parts::{Moves, Trouble};
use crate::word_space::WordSpace;

/// After so many tests that step from the last bound, the steps double.
const SHORT_STEPS: u32 = 6;
const GROWTH: usize = 4;

pub(super) struct AlphaBeta {
    rule: Rule,
    table: Option<Table>,
    /// By thread.
    histories: Vec<History>,
    positions: usize,
    /// Those at which the table is next made larger.
    grows_at: usize,
}

impl AlphaBeta {
    pub(super) fn new(rule: Rule) -> AlphaBeta {
        AlphaBeta { rule, table: None, histories: Vec::new(), positions: 0, grows_at: 0 }
    }

    /// Those that it has visited, with repeats.
    pub(super) fn positions(&self) -> usize {
        self.positions
    }

    pub(super) fn value(
        &mut self,
        key: &[u64],
        game: &CompiledGame,
        moves: &mut Moves,
    ) -> Result<Result<i64, Obstacle>, Trouble> {
        let (rule, budget) = (self.rule, moves.runner.budget);
        // A move offers twice its gain, and 1 more if the mover goes again.
        let mut weights = Weights::default();
        weights.of_scores[0] = if rule.aim == Aim::Greatest { 2 } else { -2 };
        weights.of_scores[AGAIN] = 1;
        let objective = Objective { weights: Some(weights), ..Objective::FIRST };
        let this = RefCell::new(self);
        let searched =
            game.on_lasting_words(objective, moves.state(key), budget, |space| match space.native_rules() {
                Some(_) => this.borrow_mut().narrow_down(space, budget),
                None => Err(Quit::Unfit("the moves are not compiled")),
            });
        match searched {
            Ok(Ok(Ok(value))) => Ok(Ok(if rule.stuck.is_some() { value * SOME_WIN } else { value })),
            Ok(Ok(Err(Quit::Stopped(stopped)))) => Err(stopped.into()),
            Err(RunError::Stopped(stopped)) => Err((*stopped).into()),
            Ok(Ok(Err(Quit::Fault { at, mut backwards }))) => {
                let mut key = Vec::new();
                moves.keying.encode(&at, &mut key);
                if moves.list(&key, &mut Vec::new()).is_ok() {
                    return Ok(Err(Obstacle::new(search::LARGE_POINTS)));
                }
                backwards.reverse();
                Err(Trouble::Rules { chain: backwards, at })
            }
            Ok(Ok(Err(Quit::Unfit(why)))) => Ok(Err(Obstacle::new(why))),
            _ => Ok(Err(Obstacle::new("the position is too large"))),
        }
    }

    fn narrow_down(&mut self, space: &dyn WordSpace, budget: &Budget) -> Result<i64, Quit> {
        let mut known = if self.rule.stuck.is_some() { Bounds { low: -1, high: 1 } } else { Bounds::ANY };
        let mut target = 0;
        for tests in 0u32.. {
            let bound = self.test(target, space, budget)?;
            let step = 1 << tests.saturating_sub(SHORT_STEPS).min(30);
            if bound >= target {
                known.low = bound;
                target = (bound + step).min((known.low + 1).midpoint(known.high));
            } else {
                known.high = bound;
                target = (bound + 1 - step).max((known.low + 1).midpoint(known.high));
            }
            if known.low >= known.high {
                break;
            }
        }
        budget.listener().took("alpha-beta");
        Ok(known.low)
    }

    /// As [`Search::test`] for the start, on all threads.
    fn test(&mut self, target: i64, space: &dyn WordSpace, budget: &Budget) -> Result<i64, Quit> {
        loop {
            let table = self.grown_table(space.start_words().len(), budget)?;
            let threads =
                if table.entries() >= budget.tuning().opponent.shared_entries { budget.threads() } else { 1 };
            self.histories.resize(threads, self.histories.first().cloned().unwrap_or_else(History::new));
            let shared = Shared::new(&table, self.rule, threads, self.positions..self.grows_at, budget);
            let run = |history: &mut History| {
                let found = Search::new(space, &shared, history).test_start(target);
                shared.is_called_off.store(true, Relaxed);
                found
            };
            let (own, others) = self.histories.split_at_mut(1);
            let results = std::thread::scope(|scope| {
                // A thread that cannot be started is done without.
                let spawn = |history| std::thread::Builder::new().spawn_scoped(scope, || run(history)).ok();
                let helpers: Vec<_> = others.iter_mut().filter_map(spawn).collect();
                let mut results = vec![run(&mut own[0])];
                results.extend(
                    helpers
                        .into_iter()
                        .map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
                );
                results
            });
            self.positions = shared.positions.into_inner();
            self.table = Some(table);
            budget.note_total(self.positions);
            if threads > 1 {
                budget.listener().took("alpha-beta on threads");
            }
            if let Some(result) = results
                .into_iter()
                .filter(|it| !matches!(it, Err(Quit::CalledOff)))
                .min_by_key(Result::is_err)
            {
                return result;
            }
        }
    }

    fn grown_table(&mut self, words: usize, budget: &Budget) -> Result<Table, Stopped> {
        let table = match self.table.take() {
            Some(table) if self.positions < self.grows_at => return Ok(table),
            Some(table) if Table::bytes(table.entries() * GROWTH, words) > budget.bytes_left() / 2 => {
                self.grows_at = usize::MAX;
                return Ok(table);
            }
            Some(table) => table.moved_to(Table::new(table.entries() * GROWTH, words, budget)?),
            None => Table::new(budget.tuning().opponent.first_entries, words, budget)?,
        };
        self.grows_at = self.positions + table.entries();
        Ok(table)
    }
}
