//! Variables to which moves only copy constants, cells of short tables and cells of the position. They hold no other values
//! than those constants and what those cells start with.

use std::collections::BTreeSet;

use crate::ir::{Array, Atom, Expr, Memory, Op, Operator, Routine, op_kind, visit};

/// The deep methods take no longer list.
const MOST_VALUES: usize = 128;
/// The sources that are followed for all variables together, so that thousands of them take no quadratic time.
const MOST_STEPS: usize = 1 << 20;

#[derive(Clone, Copy)]
enum Source {
    Constant(i64),
    /// A place in [`Copies::sources`].
    Holder(usize),
    Computed,
}

pub(super) struct Copies<'r, 'a> {
    arrays: &'r [Array<'a>],
    /// What is written to each array, then to each register, then to each temp.
    sources: Vec<Vec<Source>>,
    steps_left: usize,
}

impl<'r, 'a> Copies<'r, 'a> {
    pub(super) fn new(routine: &'r Routine<'a>) -> Self {
        let first_register = routine.arrays.len();
        let first_temp = first_register + routine.registers;
        let source = |atom| match atom {
            Atom::Constant(value) => Source::Constant(value),
            Atom::Temp(temp) => Source::Holder(first_temp + temp),
        };
        let mut sources = vec![Vec::new(); first_temp + routine.temps];
        visit(&routine.ops, &mut |op| match *op {
            Op::Let(temp, expr) => {
                sources[first_temp + temp] = match expr {
                    Expr::Get(register) => vec![Source::Holder(first_register + register)],
                    Expr::Load(Memory::Array(array) | Memory::State { array, .. }, _) => {
                        vec![Source::Holder(array)]
                    }
                    Expr::Load(Memory::Table(table), _)
                        if routine.tables[table].cells.len() <= MOST_VALUES =>
                    {
                        let cells = &routine.tables[table].cells;
                        (0..cells.len()).map(|at| Source::Constant(cells.get(at))).collect()
                    }
                    Expr::Select(_, one, other) | Expr::Binary(Operator::Min | Operator::Max, one, other) => {
                        vec![source(one), source(other)]
                    }
                    Expr::Load(..) | Expr::Binary(..) | Expr::Codes { .. } | Expr::IsListed(..) => {
                        vec![Source::Computed]
                    }
                }
            }
            Op::Declare(register, value) | Op::Set(register, value) => {
                sources[first_register + register].push(source(value));
            }
            Op::Store(Memory::Array(array) | Memory::State { array, .. }, _, value) => {
                sources[array].push(source(value));
            }
            Op::For(ref each) => sources[first_temp + each.index].push(Source::Computed),
            Op::Store(..)
            | Op::Block(..)
            | Op::Move(..)
            | Op::Loop(_)
            | Op::Catch(..)
            | op_kind!(Check | Jump | Offer | Hint) => {}
        });
        Copies { arrays: &routine.arrays, sources, steps_left: MOST_STEPS }
    }

    /// All that an array of the position can hold, if that is only a few copied values.
    pub(super) fn values_of<'s>(
        &mut self,
        array: usize,
        start_of: impl Fn(&Array) -> &'s [i64],
    ) -> Option<BTreeSet<i64>> {
        let mut values = BTreeSet::new();
        let mut followed = BTreeSet::new();
        let mut waiting = vec![Source::Holder(array)];
        while let Some(source) = waiting.pop() {
            self.steps_left = self.steps_left.checked_sub(1)?;
            match source {
                Source::Computed => return None,
                Source::Constant(value) => drop(values.insert(value)),
                Source::Holder(holder) if followed.insert(holder) => {
                    if let Some(array) = self.arrays.get(holder).filter(|array| array.allowed.is_some()) {
                        let runs = start_of(array).chunk_by(|one, next| one == next);
                        waiting.extend(runs.map(|run| Source::Constant(run[0])));
                    }
                    waiting.extend(&self.sources[holder]);
                }
                Source::Holder(_) => {}
            }
            if values.len() > MOST_VALUES {
                return None;
            }
        }
        Some(values)
    }
}
