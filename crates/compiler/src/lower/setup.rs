//! The routines that set a case up: `start`, tables and assumptions.

use bestplay_input::{Axis, Values};
use bestplay_language::instance::Instance;
use bestplay_language::lookup::Matches;
use bestplay_language::program::{Expression, Id, Loop, Place, Program, Statement};

use super::{Context, Lowering};
use crate::ir::{Atom, Memory, Op, Operator, Routine};

/// What the routines for constants read.
#[derive(Clone, Copy)]
pub struct Constants<'a> {
    pub program: &'a Program,
    pub values: &'a Values,
    /// By lookup.
    pub matches: &'a [Option<Matches>],
}

impl<'a> Constants<'a> {
    fn lowering(self) -> Lowering<'a> {
        Lowering { matches: self.matches, ..Lowering::new(self.program, self.values, None) }
    }
}

/// The variables of an `input for` whose fields are single values.
#[derive(Clone, Copy)]
pub struct Record<'r> {
    /// It numbers the records.
    pub index: Id,
    pub fields: &'r [Id],
}

/// Each variable of a [`Record`], with its value.
pub(super) struct CurrentRecord(Vec<(Id, Atom)>);

/// Leaves the first position in memory, as the interpreter lays it out.
pub fn start<'a>(program: &'a Program, instance: &'a Instance) -> Routine<'a> {
    let mut lowering = Lowering::new(program, &instance.values, Some(instance));
    lowering.context = Context::Start;
    lowering.block(&program.start);
    lowering.finish()
}

/// Returns the value of `expression`, which reads constants alone.
pub fn constant<'a>(constants: Constants<'a>, expression: &Expression) -> Routine<'a> {
    constants.lowering().returning(expression)
}

/// Runs `body`, and leaves the cells of the local `work` at the start of memory.
pub fn computed<'a>(constants: Constants<'a>, work: Id, body: &[Statement]) -> Routine<'a> {
    let mut lowering = constants.lowering();
    let cells = Memory::Array(lowering.array(work));
    for statement in body {
        lowering.statement(statement);
    }
    if let Some(register) = lowering.locals[work] {
        let value = lowering.ir.get(register);
        lowering.ir.push(Op::Store(cells, Atom::Constant(0), value));
    }
    lowering.finish()
}

/// Given the offsets of a first cell and a last, at most `batch` cells in all, leaves those cells in memory.
pub fn table<'a>(
    constants: Constants<'a>,
    indexes: &[(&Loop, Axis)],
    cell: &Expression,
    batch: usize,
) -> Routine<'a> {
    let mut lowering = constants.lowering();
    let cells: usize = indexes.iter().map(|(_, axis)| axis.len).product();
    let out = lowering.ir.add_array("cells", batch, false);
    lowering.for_batch(cells, batch, &mut |this, row, mut offset| {
        for (place, (each, axis)) in indexes.iter().enumerate().rev() {
            let mut along = offset;
            if place > 0 {
                along = this.ir.binary(Operator::RemainderUnsigned, offset, axis.len as i64);
                offset = this.ir.binary(Operator::DivideUnsigned, offset, axis.len as i64);
            }
            let index = this.ir.binary(Operator::Add, along, axis.first);
            this.bind_counter(each, index);
        }
        let value = this.value(cell);
        this.ir.push(Op::Store(out, row, value));
    });
    lowering.finish()
}

/// Given the offsets of a first record and a last, faults unless each meets `tests`. Memory holds
/// their fields, at most `batch` records of them.
pub fn records<'a>(
    program: &'a Program,
    values: &'a Values,
    record: Record,
    numbers: Axis,
    tests: &[Expression],
    batch: usize,
) -> Routine<'a> {
    let mut lowering = Lowering::new(program, values, None);
    let cells = lowering.ir.add_array("records", batch * record.fields.len(), false);
    lowering.for_batch(numbers.len, batch, &mut |this, row, offset| {
        let mut current = vec![(record.index, this.ir.binary(Operator::Add, offset, numbers.first))];
        let first = this.ir.binary(Operator::Multiply, row, record.fields.len() as i64);
        for (column, &field) in (0..).zip(record.fields) {
            let at = this.ir.binary(Operator::Add, first, column);
            current.push((field, this.ir.load(cells, at)));
        }
        this.context = Context::Record(CurrentRecord(current));
        for test in tests {
            this.ir.push(Op::ResetRounds);
            let holds = this.value(test);
            this.ir.push(Op::Check(holds));
        }
    });
    lowering.finish()
}

impl Lowering<'_> {
    /// Within a record, the name of a field can only mean that record's.
    pub(super) fn read_record(&self, place: &Place) -> Option<Atom> {
        let Context::Record(CurrentRecord(current)) = &self.context else { return None };
        current.iter().find(|(id, _)| *id == place.variable).map(|&(_, value)| value)
    }

    /// Writes `body(row, offset)` for each offset from the first word of the position to the second.
    fn for_batch(&mut self, len: usize, batch: usize, body: &mut dyn FnMut(&mut Self, Atom, Atom)) {
        self.ir.words = 2;
        let low = self.ir.load(Memory::Position, 0);
        let high = self.ir.load(Memory::Position, 1);
        self.ir.check(Operator::AtMost, 0, low);
        self.ir.check(Operator::Less, high, i64::try_from(len).unwrap_or(i64::MAX));
        let more = self.ir.binary(Operator::CheckedSubtract, high, low);
        self.ir.check(Operator::Less, more, batch as i64);

        let index = self.ir.temp();
        let outer = self.ir.begin();
        self.ir.push(Op::ResetRounds);
        let row = self.ir.binary(Operator::Subtract, Atom::Temp(index), low);
        body(self, row, Atom::Temp(index));
        self.ir.end_for(outer, index, [low, high], false);
    }
}
