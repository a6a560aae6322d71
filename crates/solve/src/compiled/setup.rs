//! Runs `start`, tables and assumptions: in the interpreter, or as native code once they prove large.
//!
//! Native code only says that something failed. The interpreter then does the work again, and says what.

use bestplay_base::budget::{Budget, Stopped};
use bestplay_compiler::ir::Routine;
use bestplay_compiler::lower;
use bestplay_compiler::lower::{Constants, Record};
use bestplay_compiler::passes::Pipeline;
use bestplay_input::{Axis, Cells, Values};
use bestplay_jit as native;
use bestplay_jit::{Code, Ending, Routines};
use bestplay_language::instance::{Instance, Parts};
use bestplay_language::interpreter::{Flow, Machine, ROUNDS_BETWEEN_CHECKS, RunResult, too_many_rounds};
use bestplay_language::limits::{ROUNDS, TABLE_ROUNDS};
use bestplay_language::matching::matches_for;
use bestplay_language::program::{Expression, Id, Loop, Node, Program, Role, Statement};
use bestplay_language::source::Span;

use super::options::RunOptions;

#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub program: &'a Program,
    pub options: RunOptions,
    pub budget: &'a Budget<'a>,
}

/// Tests many records of an `input for` at once.
pub struct RecordTest {
    code: Code<'static>,
    fields: usize,
    memory: Vec<i64>,
}

impl Runner<'_> {
    /// The value of an expression of constants. `machine` must be one for `values`.
    #[inline]
    pub fn value(&self, machine: &mut Machine, values: &Values, expression: &Expression) -> RunResult<i64> {
        if let Some(value) = self.warm_up(machine, |machine| machine.value(expression)) {
            return value;
        }
        self.large_value(machine, values, expression)
    }

    fn large_value(&self, machine: &mut Machine, values: &Values, expression: &Expression) -> RunResult<i64> {
        let matches = &matches_for(self.program, values, [Node::Expression(expression)], self.budget)?;
        let constants = Constants { program: self.program, values, matches };
        if let (Ending::Value(value), _) = self.run(lower::constant(constants, expression), 0, ROUNDS)? {
            return Ok(value);
        }
        let mut with_matches = self.machine(constants);
        with_matches.locals.clone_from(&machine.locals);
        with_matches.value(expression)
    }

    fn machine<'m>(&'m self, constants: Constants<'m>) -> Machine<'m> {
        let mut machine = Machine::for_constants(self.program, constants.values, self.budget, Vec::new());
        machine.matches = constants.matches;
        machine
    }

    pub fn table(&self, values: &Values, loops: &[Loop], cell: &Expression) -> RunResult<Cells> {
        let matches = &matches_for(self.program, values, [Node::Expression(cell)], self.budget)?;
        let constants = Constants { program: self.program, values, matches };
        let mut machine = self.machine(constants);
        let interpret = |machine: &mut Machine| {
            let mut cells = Cells::default();
            machine.reset_rounds().each(loops, &mut |machine| {
                cells.grow(1, self.budget)?;
                cells.push(machine.reset_rounds().value(cell)?);
                Ok(Flow::Next)
            })?;
            Ok(cells)
        };
        if let Some(cells) = self.warm_up(&mut machine, interpret) {
            return cells;
        }
        match self.compiled_table(&mut machine, constants, loops, cell)? {
            Some(cells) => Ok(cells),
            None => interpret(&mut machine),
        }
    }

    fn compiled_table(
        &self,
        machine: &mut Machine,
        constants: Constants,
        loops: &[Loop],
        cell: &Expression,
    ) -> RunResult<Option<Cells>> {
        let mut indexes = Vec::new();
        for each in loops {
            let low = machine.reset_rounds().value(&each.low)?;
            let high = machine.reset_rounds().value(&each.high)?;
            let Some(axis) = Axis::between(low, high).filter(|axis| axis.len > 0) else { return Ok(None) };
            indexes.push((each, axis));
        }
        let len: usize = indexes.iter().map(|(_, axis)| axis.len).product();
        let batch = self.budget.tuning().batches.let_table_cells;
        let routine = lower::table(constants, &indexes, cell, batch.min(len));
        let mut memory = self.budget.filled(0, routine.cells())?;
        let Some(code) = self.compile("setup", routine)? else { return Ok(None) };
        let mut cells = Cells::default();
        for first in (0..len).step_by(batch) {
            let count = batch.min(len - first);
            let Ending::Value(_) = code.run(
                [first, first + count - 1].map(|offset| offset as u64),
                &mut memory,
                ROUNDS,
                self.budget,
            )?
            else {
                return Ok(None);
            };
            self.budget.check()?;
            cells.grow(count, self.budget)?;
            cells.push_all(memory[..count].iter().copied());
        }
        Ok(Some(cells))
    }

    /// What `body` leaves in the local `work`.
    pub fn computed(&self, values: &Values, work: Id, body: &[Statement], span: Span) -> RunResult<Vec<i64>> {
        let matches = &matches_for(self.program, values, body.iter().map(Node::Statement), self.budget)?;
        let constants = Constants { program: self.program, values, matches };
        let machine = || self.machine(constants);
        let interpret = |machine: &mut Machine| {
            machine.most_rounds = TABLE_ROUNDS;
            machine.run(body)?;
            Ok(machine.take_local(work))
        };
        if let Some(cells) = self.warm_up(&mut machine(), interpret) {
            return cells;
        }
        match self.run(lower::computed(constants, work, body), 0, TABLE_ROUNDS)? {
            (Ending::Value(_), mut memory) => {
                memory.truncate(values.0[work].axes.iter().map(|axis| axis.len).product());
                Ok(memory)
            }
            // The interpreter would take minutes to say the same.
            (Ending::TooManyRounds, _) => Err(too_many_rounds(span, TABLE_ROUNDS).into()),
            (Ending::Fault, memory) => {
                drop(memory);
                interpret(&mut machine())
            }
        }
    }

    /// The cells of the first position, and its parts if `start` splits.
    pub fn start(&self, instance: &Instance) -> RunResult<(Vec<i64>, Option<Parts>)> {
        let interpret = |machine: &mut Machine| {
            let parts = machine.start()?;
            Ok((machine.state().to_vec(), parts))
        };
        if let Some(start) = self.warm_up(&mut Machine::new(self.program, instance, self.budget), interpret) {
            return start;
        }
        if self.program.split_at_start.is_none()
            && self.program.chance.as_ref().is_none_or(|chance| !chance.start_rolls)
            && let (Ending::Value(_), mut memory) =
                self.run(lower::start(self.program, instance), instance.memory_cells, ROUNDS)?
            && self.is_within_types(instance, &memory)
        {
            memory.truncate(instance.state_cells);
            return Ok((memory, None));
        }
        interpret(&mut Machine::new(self.program, instance, self.budget))
    }

    fn is_within_types(&self, instance: &Instance, memory: &[i64]) -> bool {
        self.program.with_role(Role::State).all(|(id, _)| {
            let cells = &memory[instance.homes[id]..][..instance.cells_of(id)];
            cells.iter().all(|&cell| instance.allowed[id].contains(cell))
        })
    }

    /// For batches of at most `batch` of the records that `numbers` counts.
    pub fn record_test(
        &self,
        values: &Values,
        record: Record,
        numbers: Axis,
        tests: &[Expression],
        batch: usize,
    ) -> Option<RecordTest> {
        let mut routine = lower::records(self.program, values, record, numbers, tests, batch);
        // The values go on growing while the code is in use.
        for table in &mut routine.tables {
            self.budget.reserve::<i64>(table.cells.len()).ok()?;
            table.cells.to_mut();
        }
        let memory = self.budget.filled(0, routine.cells()).ok()?;
        let code = self.compile("setup", routine).ok()??.into_owned()?;
        Some(RecordTest { code, fields: record.fields.len(), memory })
    }

    /// `None` if the work proves large enough to be compiled.
    #[inline]
    fn warm_up<T>(
        &self,
        machine: &mut Machine,
        work: impl FnOnce(&mut Machine) -> RunResult<T>,
    ) -> Option<RunResult<T>> {
        let fuel = match (self.options.native, self.options.warms_up) {
            (false, _) => i64::MAX,
            (true, true) => self.budget.tuning().compiler.setup_steps,
            // Without fuel, the interpreter gives up at the first loop or call.
            (true, false) => 0,
        };
        machine.fuel = fuel;
        let done = work(machine);
        // The interpreter counts its own steps, but only once there have been so many.
        let uncounted = fuel.abs_diff(machine.fuel).min(ROUNDS_BETWEEN_CHECKS);
        self.budget.spend(self.budget.tuning().prices.interpreter_round * uncounted);
        let has_fuel = std::mem::replace(&mut machine.fuel, i64::MAX) >= 0;
        (has_fuel || done.is_ok()).then_some(done)
    }

    /// Runs a routine once, in at least `cells` of memory. If no code can be made, it ends as in a fault.
    fn run(&self, routine: Routine, cells: usize, most_rounds: u64) -> Result<(Ending, Vec<i64>), Stopped> {
        let cells = cells.max(routine.cells());
        let Some(code) = self.compile("setup", routine)? else { return Ok((Ending::Fault, Vec::new())) };
        let mut memory = self.budget.filled(0, cells)?;
        Ok((code.run([0, 0], &mut memory, most_rounds, self.budget)?, memory))
    }

    /// For a routine that works in plain arrays, and is run by [`Code::run`]. `None` if the interpreter must do.
    pub(crate) fn compile<'r>(
        &self,
        name: &str,
        mut routine: Routine<'r>,
    ) -> Result<Option<Code<'r>>, Stopped> {
        if !self.options.native {
            return Ok(None);
        }
        routine.words = 2;
        let mut pipeline = Pipeline::new(self.budget);
        pipeline.find_ranges(&mut routine)?;
        pipeline.specialize(&mut routine)?;
        pipeline.finish(&mut routine, None)?;
        if let Some(dump) = self.options.dump {
            dump(&format!("{name}, after all passes:\n{routine}"));
        }
        let routines = Routines { moves: None, goal: None, value: Some(routine) };
        Ok(native::compile(routines, size_of::<[u64; 2]>(), self.options.checks_memory, self.budget))
    }
}

impl RecordTest {
    /// Whether each of some records surely passes. `numbers` has their fields, from the record `first` on.
    pub fn passes(&mut self, first: usize, numbers: &[i64], budget: &Budget) -> bool {
        let Some(room) = self.memory.get_mut(..numbers.len()).filter(|room| !room.is_empty()) else {
            return false;
        };
        room.copy_from_slice(numbers);
        let last = first + numbers.len() / self.fields - 1;
        matches!(
            self.code.run([first as u64, last as u64], &mut self.memory, ROUNDS, budget),
            Ok(Ending::Value(_))
        )
    }
}
