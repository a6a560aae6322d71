//! Runs the typed program as it stands. It is the reference for native code, explains its faults,
//! and takes its place where it cannot be made.

mod counts;
mod expressions;
mod fractions;
mod intervals;
mod loops;
mod moves;
mod parts;
mod reads;
mod rolls;
mod statements;
mod texts;

use bestplay_base::budget::{Budget, Limit, Stopped};
use bestplay_base::plays::Facts;
use bestplay_input::Values;
pub use intervals::Interval;
pub use reads::ConstantCell;
use rolls::Rolls;

use super::instance::{Instance, Parts};
use super::limits::{ROUNDS, SCORES};
use super::lookup::Matches;
use super::program::{Id, Program};
use super::source::{Problem, Span};

/// The interpreter counts its work, and looks at the limits, after so many rounds or calls.
pub const ROUNDS_BETWEEN_CHECKS: u64 = 1024;

/// Why running stopped.
#[derive(Debug)]
pub enum RunError {
    Problem(Problem),
    Stopped(Box<Stopped>),
}

pub type RunResult<T> = Result<T, RunError>;

/// How a statement ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Next,
    Break,
    Return,
    Dropped,
    Finished,
    Split,
}

pub struct Machine<'a> {
    program: &'a Program,
    values: &'a Values,
    /// `None` while the input is read, when there is no position yet.
    instance: Option<&'a Instance>,
    /// By lookup. Without them, every loop tries each of its rounds.
    pub matches: &'a [Option<Matches>],
    budget: &'a Budget<'a>,
    /// The locals that are single values, by variable.
    pub locals: Vec<i64>,
    /// The cells of the position, and then those of local arrays.
    memory: Vec<i64>,
    /// The cells of the position that this move has assigned: where, what they held, and by what.
    journal: Vec<(usize, i64, Id, Span)>,
    /// Whether each cell of the position is in the journal, and where.
    entries: Vec<Option<u32>>,
    /// The points of this move so far, for each score, and what they are before its statements run.
    pub points: [i64; SCORES],
    base_points: [i64; SCORES],
    /// What this move has left, if it has split or finished.
    parts: Option<Parts>,
    rolls: Rolls,
    /// Moves that take the bottleneck past this are not offered.
    pub limit: Option<i64>,
    /// The value that a function has just returned.
    given: i64,
    /// Where there is no instance: the cells of local arrays, by variable, once they are assigned.
    local_arrays: Vec<Vec<i64>>,
    rounds: u64,
    pub most_rounds: u64,
    ticks: usize,
    /// The steps that it may still take. Soon after this falls below 0 it stops, as if cancelled.
    pub fuel: i64,
    /// The move that is being made, for messages.
    current: Option<usize>,
    /// How many of its parameters have a value.
    bound: usize,
    /// A move goes by its second label where that applies.
    pub prefers_second_labels: bool,
    /// For an answer: the facts, and the number of the case.
    pub facts: Option<(&'a Facts, usize)>,
    /// A hole has failed because the value of a game with chance needs more digits.
    pub is_unsettled: bool,
    /// Under `within`: the last decimal number that was written, and all that would do in its place.
    pub tolerated: Option<(String, Interval)>,
    /// What this move has read, once [`Machine::trace_reads`] has asked for that.
    reads: Option<Vec<ConstantCell>>,
}

impl<'a> Machine<'a> {
    /// A machine for what depends on constants alone. `locals` is memory to use again.
    pub fn for_constants(
        program: &'a Program,
        values: &'a Values,
        budget: &'a Budget<'a>,
        mut locals: Vec<i64>,
    ) -> Self {
        locals.resize(program.variables.len(), 0);
        Machine {
            program,
            values,
            instance: None,
            matches: &[],
            budget,
            locals,
            memory: Vec::new(),
            journal: Vec::new(),
            entries: Vec::new(),
            points: [0; SCORES],
            base_points: [0; SCORES],
            parts: None,
            limit: None,
            given: 0,
            local_arrays: Vec::new(),
            rounds: 0,
            most_rounds: ROUNDS,
            ticks: 0,
            fuel: i64::MAX,
            current: None,
            bound: 0,
            prefers_second_labels: false,
            facts: None,
            rolls: Rolls::default(),
            is_unsettled: false,
            tolerated: None,
            reads: None,
        }
    }

    pub fn new(program: &'a Program, instance: &'a Instance, budget: &'a Budget<'a>) -> Self {
        Machine {
            instance: Some(instance),
            matches: &instance.matches,
            base_points: program.base_points(),
            memory: vec![0; instance.memory_cells],
            entries: vec![None; instance.state_cells],
            ..Machine::for_constants(program, &instance.values, budget, Vec::new())
        }
    }

    pub fn budget(&self) -> &'a Budget<'a> {
        self.budget
    }

    /// The cells of the position.
    pub fn state(&self) -> &[i64] {
        &self.memory[..self.entries.len()]
    }

    pub fn set_state(&mut self, state: &[i64]) {
        self.keep();
        self.memory[..state.len()].copy_from_slice(state);
        (self.rounds, self.current) = (0, None);
    }

    /// The cells of a local, where there is no instance.
    pub fn take_local(&mut self, id: Id) -> Vec<i64> {
        if self.program.variables[id].indexes.is_empty() {
            return vec![self.locals[id]];
        }
        self.local_arrays.get_mut(id).map(std::mem::take).unwrap_or_default()
    }

    /// Makes what has been assigned final.
    pub fn keep(&mut self) {
        self.journal.drain(..).for_each(|(cell, ..)| self.entries[cell] = None);
    }

    /// Takes back what has been assigned.
    pub fn undo(&mut self) {
        self.journal.iter().for_each(|&(cell, before, ..)| self.memory[cell] = before);
        self.keep();
    }

    /// Asks something of the position before the move that is being made.
    fn before_move<T>(&mut self, ask: impl FnOnce(&mut Self) -> T) -> T {
        let exchange = |this: &mut Self| {
            for (cell, held, ..) in &mut this.journal {
                std::mem::swap(&mut this.memory[*cell], held);
            }
        };
        exchange(self);
        let answer = ask(self);
        exchange(self);
        answer
    }

    /// Starts the count of loop rounds again.
    pub fn reset_rounds(&mut self) -> &mut Self {
        self.rounds = 0;
        self
    }

    #[inline]
    fn round(&mut self, span: Span) -> RunResult<()> {
        self.rounds += 1;
        if self.rounds > self.most_rounds {
            return Err(too_many_rounds(span, self.most_rounds).into());
        }
        self.tick()
    }

    #[inline]
    fn tick(&mut self) -> RunResult<()> {
        self.ticks += 1;
        self.fuel -= 1;
        if self.fuel < 0 {
            return Err(self.budget.stop(Limit::Cap).into());
        }
        if self.ticks.is_multiple_of(ROUNDS_BETWEEN_CHECKS as usize) {
            self.budget.spend(self.budget.tuning().prices.interpreter_round * ROUNDS_BETWEEN_CHECKS);
            self.budget.check()?;
        }
        Ok(())
    }
}

#[cold]
pub fn too_many_rounds(span: Span, most: u64) -> Problem {
    Problem::new(span, format!("loops have run for more than {most} rounds"), "this loop may never end")
}

impl From<Problem> for RunError {
    fn from(problem: Problem) -> RunError {
        RunError::Problem(problem)
    }
}

impl From<Stopped> for RunError {
    fn from(stopped: Stopped) -> RunError {
        RunError::Stopped(Box::new(stopped))
    }
}
