//! The moves from a position.

use super::{Flow, Machine, RunError, RunResult};
use crate::instance::Parts;
use crate::limits::MOVES;
use crate::program::{Expression, Loop, Move};
use crate::source::Problem;

/// Is shown each move that is made, and whether it finishes the game. The machine then holds the
/// move's points, its parameters and the position after it. Returns whether to stop there.
type Visit<'v, 'a> = dyn FnMut(&mut Machine<'a>, &'a Move, bool) -> RunResult<bool> + 'v;

impl<'a> Machine<'a> {
    pub fn is_over(&mut self) -> RunResult<bool> {
        self.program.goal.as_ref().map_or(Ok(false), |goal| self.reset_rounds().holds(goal))
    }

    pub fn is_hopeless(&mut self) -> RunResult<bool> {
        self.program.hopeless.as_ref().map_or(Ok(false), |test| self.reset_rounds().holds(test))
    }

    pub fn estimate(&mut self) -> RunResult<i64> {
        self.program.estimate.as_ref().map_or(Ok(0), |estimate| self.reset_rounds().value(estimate))
    }

    /// Makes each move in turn, with each outcome of its rolls, and takes it back, but for one at which `visit` stops.
    pub fn each_move(&mut self, visit: &mut Visit<'_, 'a>) -> RunResult<bool> {
        let mut tried = 0;
        for (index, offered) in self.program.moves.iter().enumerate() {
            self.current = Some(index);
            self.bound = 0;
            self.forget_reads_after(0);
            self.tick()?;
            if self.passes_guards(offered, &mut tried)?
                && self.choose(offered, &offered.parameters, true, &mut tried, &mut |this| {
                    this.each_outcome(|this| this.make(offered, visit))
                })?
            {
                self.keep();
                self.current = None;
                return Ok(true);
            }
        }
        self.current = None;
        Ok(false)
    }

    fn passes_guards(&mut self, offered: &'a Move, tried: &mut u64) -> RunResult<bool> {
        match self.all_hold(&offered.guards) {
            Err(RunError::Problem(_)) if !offered.written_tests.is_empty() => {
                // No value gets past the guard that failed: it is dropped before, or meets the error.
                self.choose(offered, &offered.parameters, false, tried, &mut |this| {
                    this.all_hold(&offered.written_tests)
                })
            }
            passes => passes,
        }
    }

    fn all_hold(&mut self, tests: &[Expression]) -> RunResult<bool> {
        for test in tests {
            if !self.reset_rounds().holds(test)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Gives `parameters` each of their values and runs `then`, until that says to stop.
    fn choose(
        &mut self,
        offered: &'a Move,
        parameters: &[Loop],
        runs_body: bool,
        tried: &mut u64,
        then: &mut impl FnMut(&mut Self) -> RunResult<bool>,
    ) -> RunResult<bool> {
        let Some((values, rest)) = parameters.split_first() else { return then(self) };
        let indexes = self.reset_rounds().indexes(values, runs_body)?;
        let reads = self.reads_so_far();
        for index in indexes {
            self.forget_reads_after(reads);
            *tried += 1;
            self.tick()?;
            if *tried > MOVES {
                let label = format!("more than {MOVES} values of parameters are tried, which is the limit");
                return Err(Problem::new(offered.span, "one position has too many moves", label).into());
            }
            self.bind(values, index);
            self.bound = offered.parameters.len() - rest.len();
            if values.filter.as_ref().map_or(Ok(true), |filter| self.reset_rounds().holds(filter))?
                && self.choose(offered, rest, runs_body, tried, then)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn make(&mut self, offered: &'a Move, visit: &mut Visit<'_, 'a>) -> RunResult<bool> {
        self.points = self.base_points;
        self.parts = None;
        let stops = match self.reset_rounds().run(&offered.body)? {
            Flow::Dropped => false,
            // The game is over, so no range has to hold what is left of the position.
            Flow::Finished => {
                self.parts = Some(Parts::default());
                self.is_within_limit() && visit(self, offered, true)?
            }
            Flow::Split => self.is_within_limit() && visit(self, offered, false)?,
            _ => {
                self.check_ranges("at the end of a move")?;
                self.is_within_limit() && visit(self, offered, false)?
            }
        };
        if !stops {
            self.undo();
        }
        Ok(stops)
    }

    fn is_within_limit(&self) -> bool {
        self.limit.is_none_or(|limit| !self.program.scores[0].aim.prefers(limit, self.points[0]))
    }

    /// Makes the move that is offered after `number` others. Returns its label, and any [stand-in](Machine::stand_in).
    pub fn advance(&mut self, number: u32) -> RunResult<Option<(String, Option<String>)>> {
        let mut left = number;
        let mut made = None;
        self.each_move(&mut |this, offered, _| {
            if left == 0 {
                let label = this.label(offered)?;
                let stand_in = this.stand_in(&label);
                made = Some((label, stand_in));
            }
            left = left.wrapping_sub(1);
            Ok(made.is_some())
        })?;
        Ok(made)
    }
}
