//! From the checked program and one case's constants to the IR.
//!
//! Calls are written out, and every check is spelled out. Nothing here is clever: that is left to the passes.

mod ends;
mod expressions;
mod loops;
mod moves;
mod operators;
mod parts;
mod places;
pub mod playable;
mod prefix_sums;
mod rolls;
mod setup;
mod statements;
mod sweep;

use std::collections::BTreeMap;

pub use ends::ends_and_moves;
pub use parts::parts;
pub use setup::{Constants, Record, computed, constant, records, start, table};
pub use sweep::sweep;

use super::ir::{Atom, Expr, Label, Memory, Op, Operator, Register, Routine, Temp, visit_mut};
use super::objective::Objective;
use bestplay_input::Values;
use bestplay_language::instance::{Implied, Instance};
use bestplay_language::lookup::Matches;
use bestplay_language::program::{Expression, Id, Program};
use bestplay_language::source::Span;

struct Lowering<'a> {
    program: &'a Program,
    values: &'a Values,
    /// `None` while the input is read, when there is no position yet.
    instance: Option<&'a Instance>,
    /// By lookup.
    matches: &'a [Option<Matches>],
    /// The comparisons that the lookups of the enclosing loops have made.
    settled: Vec<Span>,
    ir: Routine<'a>,
    memories: BTreeMap<places::Source, Memory>,
    /// The register of each local that is in scope, by variable, and those that `let` has declared.
    locals: Vec<Option<Register>>,
    declared: Vec<Id>,
    /// Each single value of the position that is used, as it is before any move.
    entry: BTreeMap<Id, Temp>,
    context: Context,
    exits: Exits,
}

/// Where the position is.
enum Context {
    /// It is only read.
    Test,
    Move(moves::Working),
    /// It is in registers and plain arrays, and a move leaves parts.
    Parts(parts::Splitting),
    /// It is in plain arrays, for a page to play on. The registers hold the points of a move.
    Played(Vec<Register>),
    /// It is being made, in plain arrays.
    Start,
    /// There is none, but there is a record of an `input for`.
    Record(setup::CurrentRecord),
}

/// Where `break`, `return`, `finish` and a failed `require` go.
#[derive(Clone, Copy, Default)]
struct Exits {
    on_break: Label,
    on_return: Label,
    on_finish: Label,
    on_drop: Label,
    /// Where `return` leaves the value of a function.
    result: Register,
}

/// Offers each move.
pub fn moves<'a>(program: &'a Program, instance: &'a Instance, objective: Objective) -> Routine<'a> {
    let mut lowering = Lowering::new(program, &instance.values, Some(instance));
    lowering.offer_all(objective);
    lowering.finish()
}

/// The same, but none from a position that is hopeless.
pub fn hopeful_moves<'a>(program: &'a Program, instance: &'a Instance, objective: Objective) -> Routine<'a> {
    moves_unless(program.hopeless.as_ref(), program, instance, objective)
}

/// The same, but none from a position where `test` holds.
pub fn moves_unless<'a>(
    test: Option<&Expression>,
    program: &'a Program,
    instance: &'a Instance,
    objective: Objective,
) -> Routine<'a> {
    let Some(test) = test else { return moves(program, instance, objective) };
    let mut lowering = Lowering::new(program, &instance.values, Some(instance));
    let end = lowering.ir.label();
    let outer = lowering.ir.begin();
    lowering.ir.push(Op::ResetRounds);
    lowering.require(test, false, end);
    lowering.offer_all(objective);
    lowering.ir.end_block(outer, end);
    lowering.finish()
}

/// Returns the value of `expression`, which reads the position.
pub fn test<'a>(program: &'a Program, instance: &'a Instance, expression: &Expression) -> Routine<'a> {
    Lowering::new(program, &instance.values, Some(instance)).returning(expression)
}

impl<'a> Lowering<'a> {
    fn new(program: &'a Program, values: &'a Values, instance: Option<&'a Instance>) -> Self {
        Lowering {
            program,
            values,
            instance,
            matches: instance.map_or(&[], |instance| &instance.matches),
            settled: Vec::new(),
            ir: Routine::default(),
            memories: BTreeMap::new(),
            locals: vec![None; program.variables.len()],
            declared: Vec::new(),
            entry: BTreeMap::new(),
            context: Context::Test,
            exits: Exits::default(),
        }
    }

    fn returning(mut self, expression: &Expression) -> Routine<'a> {
        let value = self.value(expression);
        self.ir.push(Op::Return(value));
        self.finish()
    }

    fn finish(mut self) -> Routine<'a> {
        let mut body = std::mem::take(&mut self.ir.ops);
        if let Some(instance) = self.instance.filter(|instance| !instance.implied.is_empty()) {
            // A move still checks the value that it gives to an implied variable, but nothing stores that.
            let is_implied = |array: usize| instance.implied(self.ir.arrays[array].variable).is_some();
            visit_mut(&mut body, &mut |op| {
                for ops in op.bodies_mut() {
                    ops.retain(
                        |op| !matches!(*op, Op::Store(Memory::State { array, .. }, ..) if is_implied(array)),
                    );
                }
            });
        }
        for (id, temp) in std::mem::take(&mut self.entry) {
            let value = match self.instance.and_then(|instance| instance.implied(id)) {
                Some(implied) => Expr::Binary(Operator::Add, self.implied(implied), Atom::Constant(0)),
                None => Expr::Load(self.state(id, true), Atom::Constant(0)),
            };
            self.ir.push(Op::Let(temp, value));
        }
        self.ir.ops.extend(body);
        self.ir
    }

    /// It is within its type wherever a play comes. The checks say so to range analysis.
    fn implied(&mut self, implied: &Implied) -> Atom {
        let mut sum = Atom::Constant(implied.constant);
        for &(id, factor) in &implied.terms {
            let memory = self.state(id, true);
            let value = self.ir.load(memory, 0);
            let term = self.ir.binary(Operator::Multiply, value, factor);
            sum = self.ir.binary(Operator::Add, sum, term);
        }
        let array = self.array(implied.variable);
        let bounds = self.ir.arrays[array].bounds();
        self.ir.check(Operator::AtMost, bounds.low, sum);
        self.ir.check(Operator::AtMost, sum, bounds.high);
        sum
    }

    /// Stands for what the checker allows only in answers, which are interpreted.
    fn impossible(&mut self) -> Atom {
        self.ir.push(Op::Check(Atom::Constant(0)));
        Atom::Constant(0)
    }
}
