//! Spares the check of a long play a list of labelled steps for each throw.

use bestplay_base::budget::Budget;
use bestplay_puzzle::{Failure, Playable, Position, StepRef, Walker};

use super::rules::HIGHEST_THROW;
use super::{Race, position, square};

pub(super) struct Throws<'a> {
    race: &'a Race,
    budget: &'a Budget<'a>,
    /// The pushes that may still be followed one by one, before all chains are resolved.
    spare_pushes: usize,
}

impl Walker for Throws<'_> {
    fn is_over(&mut self, at: &Position) -> Result<bool, Failure> {
        self.race.is_over(at, self.budget)
    }

    fn each_move(
        &mut self,
        from: &Position,
        wanted: &mut dyn FnMut(u32) -> bool,
        visit: &mut dyn FnMut(StepRef),
    ) -> Result<(), Failure> {
        for pips in 1..=HIGHEST_THROW {
            if wanted(pips as u32) {
                self.show(from, pips, visit)?;
            }
        }
        Ok(())
    }

    fn each_move_beginning(
        &mut self,
        from: &Position,
        byte: Option<u8>,
        visit: &mut dyn FnMut(StepRef),
    ) -> Result<(), Failure> {
        match byte.and_then(|byte| byte.checked_sub(b'0')).map(usize::from) {
            Some(pips @ 1..=HIGHEST_THROW) => self.show(from, pips, visit),
            _ => Ok(()),
        }
    }
}

impl<'a> Throws<'a> {
    pub(super) fn new(race: &'a Race, budget: &'a Budget<'a>) -> Self {
        let spare_pushes = if race.chains.get().is_some() { 0 } else { race.board.0.len() };
        Throws { race, budget, spare_pushes }
    }

    /// Where the checker comes to rest and its steps. A best play is pushed from no square twice, so it never
    /// needs the chains.
    fn throw(&mut self, from: usize, pips: usize) -> Result<Option<(usize, u64)>, Failure> {
        let board = &self.race.board;
        let mut at = board.last().min(from + pips);
        let mut steps = pips as u64;
        while !board.holds(at) {
            if self.spare_pushes == 0 {
                return Ok(self.race.chains(self.budget)?.throw(from, pips));
            }
            self.spare_pushes -= 1;
            self.budget.pace(self.spare_pushes)?;
            let (to, walked) = board.push(at, board.0[at]);
            at = to;
            steps += walked;
        }
        Ok(Some((at, steps)))
    }

    fn show(&mut self, from: &Position, pips: usize, visit: &mut dyn FnMut(StepRef)) -> Result<(), Failure> {
        const LABELS: [&str; HIGHEST_THROW + 1] = ["0", "1", "2", "3", "4", "5", "6"];
        if let Some((rest, steps)) = self.throw(square(from), pips)? {
            let to = &|| position(&rest);
            visit(StepRef {
                number: pips as u32,
                label: LABELS[pips],
                points: steps.cast_signed().into(),
                to,
            });
        }
        Ok(())
    }
}
