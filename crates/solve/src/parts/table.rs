//! A table of values with a cell for each key, which is filled from the start down.
//!
//! A position is first tried by the compiled [`Valuer`]. If that fails, its missing parts are solved, and it is tried
//! again. The part whose index lies furthest away goes first, since it is likely to be the smallest game. Each of the others then
//! mostly finds all its own parts solved, so that few positions are tried twice.
//!
//! The table reports no error of the rules. At any fault or cycle it gives up, and a search finds out whether a play meets one.

use std::cmp::Reverse;
use std::rc::Rc;

use bestplay_base::budget::Stopped;
use bestplay_compiler::ir::Routine;
use bestplay_compiler::lower;
use bestplay_compiler::parts::{CellFormat, Known, Outcome, Totals, Valuer};

use super::listing::{Compiled, Moves};

pub(super) struct Table<'a> {
    compiled: Compiled<'a>,
    valuer: Rc<Valuer>,
    pub(super) format: CellFormat,
    cell_words: usize,
    solved: usize,
    /// The moves that have been made but not yet counted as work.
    uncounted: u64,
}

impl<'a> Table<'a> {
    /// `None` if no code can be made.
    pub(super) fn new(
        moves: &Moves<'a>,
        format: CellFormat,
        indexes: usize,
    ) -> Result<Option<Self>, Stopped> {
        let new_valuer = |ir: &mut Routine| Valuer::new(ir, format.clone(), indexes);
        let (routine, valuer) = lower::parts(moves.runner.program, moves.instance, &moves.keying, new_valuer);
        let compiled = Compiled::new("values", routine, moves.runner)?;
        Ok(compiled.map(|compiled| Table {
            compiled,
            valuer,
            cell_words: format.words(),
            format,
            solved: 0,
            uncounted: 0,
        }))
    }

    #[inline]
    fn cell(&self, index: u64) -> std::ops::Range<usize> {
        let first = self.valuer.table_home + index as usize * self.cell_words;
        first..first + self.cell_words
    }

    #[inline]
    pub(super) fn known(&self, index: u64) -> Known {
        self.format.read(&self.compiled.context.memory()[self.cell(index)])
    }

    #[inline]
    fn is_solved(&self, index: u64) -> bool {
        CellFormat::is_solved(&self.compiled.context.memory()[self.cell(index).start..])
    }

    /// `totals` with the values of some parts added. `None` if one has no play.
    #[inline]
    pub(super) fn together(&self, mut totals: Totals, parts: &[u64]) -> Option<Totals> {
        for &part in parts {
            let Known::Value(scores, _) = self.known(part) else { return None };
            self.format.valuation.add(&mut totals, &scores);
        }
        Some(totals)
    }

    /// Solves these positions, and says whether it could.
    pub(super) fn fill(
        &mut self,
        starts: impl DoubleEndedIterator<Item = u64>,
        moves: &mut Moves,
    ) -> Result<bool, Stopped> {
        let budget = moves.runner.budget;
        let mut waiting: Vec<u64> = starts.rev().collect();
        let mut words = Vec::new();
        while let Some(&index) = waiting.last() {
            if self.is_solved(index) {
                waiting.pop();
                continue;
            }
            let (known, tried) = match self.compiled.run(&moves.keying, &[index])? {
                Outcome::Over => (Known::Value(self.format.valuation.of_end(), 1), 0),
                Outcome::Done => self.valuer.found(self.compiled.context.memory()),
                Outcome::Failed if self.add_missing(index, moves, &mut words, &mut waiting)? => {
                    (Known::Open, words.len() as u64)
                }
                Outcome::Failed => return Ok(false),
            };
            let cell = self.cell(index);
            if !self.format.write(known, &mut self.compiled.context.memory_mut()[cell]) {
                return Ok(false);
            }
            self.solved += usize::from(known != Known::Open);
            self.uncounted += 1 + tried;
            if self.uncounted >= budget.tuning().parts.counted_words as u64 {
                self.count_work(moves)?;
            }
        }
        self.count_work(moves).map(|()| true)
    }

    fn count_work(&mut self, moves: &Moves) -> Result<(), Stopped> {
        let budget = moves.runner.budget;
        budget.note_total(self.solved);
        budget.spend(budget.tuning().prices.evaluated_move * std::mem::take(&mut self.uncounted));
        budget.check()
    }

    /// Adds the parts of a position that are not solved to `waiting`. Says whether there are any, and none closes a cycle.
    fn add_missing(
        &self,
        index: u64,
        moves: &mut Moves,
        words: &mut Vec<u64>,
        waiting: &mut Vec<u64>,
    ) -> Result<bool, Stopped> {
        words.clear();
        if let Err(fault) = moves.list(&[index], words) {
            return fault.check_limit().map(|()| false);
        }
        let first = waiting.len();
        moves.runner.budget.grow(waiting, words.len())?;
        for listed in moves.shape.moves(words).filter(|listed| self.format.valuation.admits(listed.points)) {
            for &part in &words[listed.first_key..listed.end] {
                if self.is_solved(part) {
                    continue;
                }
                if part == index || self.known(part) == Known::Open {
                    return Ok(false);
                }
                waiting.push(part);
            }
        }
        waiting[first..].sort_unstable_by_key(|&part| (part.abs_diff(index), Reverse(part)));
        Ok(waiting.len() > first)
    }
}
