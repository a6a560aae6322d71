//! Runs a routine, as it was lowered, on symbols and down every path.
//!
//! A path is a list of choices, and each is run from the beginning of its *scope*: a move, or one value of a parameter.
//! No scope depends on the one before it, so their paths add up and do not multiply.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::action::{Action, Effect, Write};
use super::algebra::{Algebra, Computed, Value};
use super::cells::{Cells, Set};
use super::frame::Frame;
use super::guarded::{Guarded, is_choice};
use super::knowledge::{Bag, Knowledge};
use super::{Derivation, Fuel, apart};
use crate::base::listener::Obstacle;
use crate::compile::ir::{Atom, Expr, For, Label, Memory, Offer, Op, Routine, op_kind};
use crate::engine::derived::{TOO_MANY_CASES, Underived};
use crate::engine::shuffle::members;

const MOST_ACTIONS: usize = 1 << 15;

enum Stop {
    Exit(Label),
    /// The routine has returned, or no position takes this path.
    End,
    Fail,
    GiveUp(Underived),
}

impl From<Underived> for Stop {
    fn from(cause: Underived) -> Stop {
        Stop::GiveUp(cause)
    }
}

type Step<T> = Result<T, Stop>;

/// The choices of the present path: for each, the ways that are left, with the one that is taken last.
#[derive(Default)]
struct Trail {
    choices: Vec<Vec<Rc<Knowledge>>>,
    made: usize,
}

pub(super) struct Paths<'a> {
    cells: &'a Cells,
    bags: &'a [Bag],
    fuel: &'a Fuel<'a>,
    known: Rc<Knowledge>,
    trail: Trail,
    frame: Frame<'a>,
    /// By slot: the cell of the position that it is.
    owners: Vec<Option<usize>>,
    /// By label: whether its block [`is_choice`], once that is known.
    choices: Vec<Option<bool>>,
    found: Vec<Action>,
    /// The positions of the paths that end in an error.
    pub(super) failures: Vec<Rc<Knowledge>>,
}

impl<'a> Paths<'a> {
    pub(super) fn new(
        routine: &'a Routine<'a>,
        cells: &'a Cells,
        bags: &'a [Bag],
        fuel: &'a Fuel<'a>,
    ) -> Self {
        let mut owners = vec![None; routine.registers + cells.memory];
        for (at, cell) in cells.list.iter().enumerate() {
            owners[routine.registers + cell.home] = Some(at);
        }
        Paths {
            cells,
            bags,
            fuel,
            known: Rc::new(Knowledge::of_box(Vec::new())),
            trail: Trail::default(),
            frame: Frame::new(routine, cells),
            owners,
            choices: vec![None; routine.labels],
            found: Vec::new(),
            failures: Vec::new(),
        }
    }

    /// The offers within a box; those of any one position are in the order of moves. A test gives one that finishes
    /// wherever it holds.
    pub(super) fn within(&mut self, sets: Vec<Set>, is_test: bool) -> Derivation<Vec<Action>> {
        let Some(known) = Knowledge::of_box(sets).settled(self.bags, self.fuel)? else {
            return Ok(Vec::new());
        };
        self.known = known.into();
        let ops = &self.frame.routine.ops;
        let run_moves = |this: &mut Self| {
            for op in ops {
                match op {
                    Op::Block(_, body) => this.scope(&|this| this.run(body))?,
                    Op::Move(..)
                    | Op::Loop(_)
                    | Op::For(_)
                    | Op::Catch(..)
                    | op_kind!(Assign | Check | Jump | Offer | Hint) => this.run(std::slice::from_ref(op))?,
                }
            }
            Ok(())
        };
        match self.scope(&|this| if is_test { this.run(ops) } else { run_moves(this) }) {
            Err(Stop::GiveUp(cause)) => Err(cause),
            _ => Ok(std::mem::take(&mut self.found)),
        }
    }

    /// No exit may lead out of `body` to code that does anything.
    fn scope(&mut self, body: &dyn Fn(&mut Self) -> Step<()>) -> Step<()> {
        let outer = std::mem::take(&mut self.trail);
        let known = Rc::clone(&self.known);
        let mark = self.frame.journal.len();
        loop {
            self.fuel.burn(2)?;
            match body(self) {
                Err(Stop::GiveUp(cause)) => return Err(cause.into()),
                Err(Stop::Fail) if self.failures.len() == MOST_ACTIONS => {
                    return Err(Underived::Impossible(Obstacle::new(super::MAY_FAIL)).into());
                }
                Err(Stop::Fail) => self.failures.push(Rc::clone(&self.known)),
                _ => {}
            }
            self.frame.undo(mark);
            self.known = Rc::clone(&known);
            self.trail.made = 0;
            while self.trail.choices.pop_if(|ways| ways.len() <= 1).is_some() {}
            let Some(ways) = self.trail.choices.last_mut() else { break };
            ways.pop();
        }
        self.trail = outer;
        Ok(())
    }

    fn run(&mut self, ops: &[Op]) -> Step<()> {
        for op in ops {
            self.fuel.burn(1)?;
            match op {
                Op::Block(label, _) if self.runs_guarded(op, *label)? => {}
                Op::Block(label, body) => match self.run(body) {
                    Err(Stop::Exit(exit)) if exit == *label => {}
                    other => other?,
                },
                Op::Move(_, body) => self.scope(&|this| this.run(body))?,
                Op::Loop(body) => loop {
                    self.run(body)?;
                },
                Op::For(each) => self.count(each)?,
                Op::Catch(body, handler) => match self.run(body) {
                    Err(Stop::Fail) => self.run(handler)?,
                    other => other?,
                },
                op_kind!(Assign | Check | Jump | Offer | Hint) => self.step(op)?,
            }
        }
        Ok(())
    }

    fn count(&mut self, each: &For) -> Step<()> {
        for index in self.number(&self.frame.atom(each.low))?..=self.number(&self.frame.atom(each.high))? {
            self.fuel.burn(1)?;
            self.frame.temps[each.index] = Value::Known(index);
            if each.is_parameter { self.scope(&|this| this.run(&each.body))? } else { self.run(&each.body)? }
        }
        Ok(())
    }

    #[inline(never)]
    fn step(&mut self, op: &Op) -> Step<()> {
        match *op {
            Op::Let(temp, expr) => self.frame.temps[temp] = self.expr(expr)?,
            Op::Declare(register, value) => self.frame.declare(register, value),
            Op::Set(register, value) => self.frame.assign(register, self.frame.atom(value)),
            Op::Store(memory, offset, value) => {
                let slot = self.slot(memory, offset)?;
                self.frame.assign(slot, self.frame.atom(value));
            }
            Op::Check(test) if !self.holds(&self.frame.atom(test))? => return Err(Stop::Fail),
            Op::Exit(label) => return Err(Stop::Exit(label)),
            Op::ExitUnless(test, label) if !self.holds(&self.frame.atom(test))? => {
                return Err(Stop::Exit(label));
            }
            Op::Return(test) => {
                if self.holds(&self.frame.atom(test))? {
                    self.record(Vec::new(), 0, true)?;
                }
                return Err(Stop::End);
            }
            // The ranges of cells are tested with the offer.
            Op::Offer(ref offer) => self.offer(offer)?,
            op_kind!(Nest) => unreachable!("{op:?} has a body, so it is no single step"),
            Op::ExitUnless(..) | Op::CopyPosition | op_kind!(Check | Hint) => {}
        }
        Ok(())
    }

    /// Runs a block, if it can, with no split but for where it exits to.
    fn runs_guarded(&mut self, block: &Op, label: Label) -> Step<bool> {
        if !*self.choices[label].get_or_insert_with(|| is_choice(block)) {
            return Ok(false);
        }
        let mark = self.frame.journal.len();
        let algebra = Algebra { cells: self.cells, sets: &self.known.sets, fuel: self.fuel };
        let mut machine = Guarded::new(&mut self.frame, algebra);
        let ran = apart(machine.run(std::slice::from_ref(block)))?;
        let exits = machine.into_exits();
        // Two tests of one cell each split more simply than one test of both.
        if ran.is_err() || exits.iter().flat_map(|(_, leaves)| leaves.parts().1).any(|term| term.is_pair()) {
            self.frame.undo(mark);
            return Ok(false);
        }
        for (label, leaves) in exits {
            if self.holds(&leaves)? {
                return Err(Stop::Exit(label));
            }
        }
        Ok(true)
    }

    fn slot(&mut self, memory: Memory, offset: Atom) -> Step<usize> {
        let offset = self.number(&self.frame.atom(offset))?;
        self.frame.slot(memory, offset).ok_or(Stop::Fail)
    }

    #[inline]
    fn expr(&mut self, expr: Expr) -> Step<Value> {
        let routine = self.frame.routine;
        match expr {
            Expr::Get(register) => Ok(self.frame.slots[register].clone()),
            Expr::Binary(operator, left, right) => match [self.frame.atom(left), self.frame.atom(right)] {
                [Value::Known(left), Value::Known(right)] => {
                    operator.apply(left, right).map(Value::Known).ok_or(Stop::Fail)
                }
                operands => {
                    self.compute(&operands, |algebra| algebra.binary(operator, &operands[0], &operands[1]))
                }
            },
            Expr::Select(test, then, otherwise) => {
                let holds = self.holds(&self.frame.atom(test))?;
                Ok(self.frame.atom(if holds { then } else { otherwise }))
            }
            Expr::Load(Memory::Table(table), offset) => match self.frame.atom(offset) {
                Value::Known(offset) => routine.tables[table].get(offset).map(Value::Known).ok_or(Stop::Fail),
                offset => self.unary(&offset, |offset| routine.tables[table].get(offset)),
            },
            Expr::Load(memory, offset) => {
                let slot = self.slot(memory, offset)?;
                Ok(self.frame.slots[slot].clone())
            }
            Expr::IsListed(array, value) => {
                self.unary(&self.frame.atom(value), |value| Some(routine.arrays[array].allows(value).into()))
            }
            Expr::Codes { .. } => Err(unknown()),
        }
    }

    fn algebra(&self) -> Algebra<'_> {
        Algebra { cells: self.cells, sets: &self.known.sets, fuel: self.fuel }
    }

    fn unary(&mut self, operand: &Value, function: impl Fn(i64) -> Option<i64>) -> Step<Value> {
        let operands = std::slice::from_ref(operand);
        self.compute(operands, |algebra| {
            algebra.map([&algebra.simplified(operand)?], |[value]| function(value))
        })
    }

    /// Splits by the operands until `operation` can be worked out.
    #[inline(never)]
    fn compute(
        &mut self,
        operands: &[Value],
        operation: impl Fn(Algebra) -> Derivation<Option<Computed>>,
    ) -> Step<Value> {
        let mut terms = operands.iter().flat_map(|operand| operand.parts().1);
        loop {
            if let Some(Computed { value, succeeds }) = operation(self.algebra())? {
                return if self.holds(&succeeds)? { Ok(value) } else { Err(Stop::Fail) };
            }
            self.number(&Value::Term(Rc::clone(terms.next().ok_or_else(unknown)?)))?;
        }
    }

    /// Takes one of the `ways`, and the others on later paths.
    fn choose(&mut self, ways: impl FnOnce(&Knowledge) -> Vec<Knowledge>) -> Step<()> {
        if self.trail.made == self.trail.choices.len() {
            let mut possible = Vec::new();
            for way in ways(&self.known).into_iter().rev() {
                possible.extend(way.settled(self.bags, self.fuel)?.map(Rc::new));
            }
            self.trail.choices.push(possible);
        }
        self.known = Rc::clone(self.trail.choices[self.trail.made].last().ok_or(Stop::End)?);
        self.trail.made += 1;
        Ok(())
    }

    /// Splits by what `class` says of each code of a cell.
    fn split<C: Ord>(&mut self, cell: usize, class: impl Fn(usize) -> C) -> Step<()> {
        self.choose(|known| {
            let mut classes = BTreeMap::<C, Set>::new();
            for code in members(known.sets[cell]) {
                *classes.entry(class(code)).or_default() |= 1 << code;
            }
            classes.into_values().map(|set| known.with(cell, set)).collect()
        })
    }

    #[inline]
    fn number(&mut self, value: &Value) -> Step<i64> {
        let (mut total, terms) = value.parts();
        for term in terms {
            let mut left = Value::Term(Rc::clone(term));
            loop {
                left = self.algebra().simplified(&left)?;
                let Value::Term(term) = &left else { break };
                let seconds = if term.is_pair() { self.known.sets[term.cells[1]] } else { 1 };
                let row = |code| members(seconds).map(|second| term.at([code, second])).collect::<Vec<_>>();
                self.split(term.cells[0], row)?;
            }
            total = total.wrapping_add(left.parts().0);
        }
        Ok(total)
    }

    #[inline]
    fn holds(&mut self, test: &Value) -> Step<bool> {
        let term = match test {
            Value::Term(_) if let Value::Term(term) = self.algebra().simplified(test)? => term,
            _ => return Ok(self.number(test)? != 0),
        };
        if term.is_pair() {
            self.fuel.burn(term.values.len() / 2)?;
            self.choose(|known| vec![known.with_test(&term, true), known.with_test(&term, false)])?;
            return Ok(self.known.passed_last_test());
        }
        self.split(term.cells[0], |code| term.at([code, 0]) != 0)?;
        Ok(term.at([self.known.sets[term.cells[0]].trailing_zeros() as usize, 0]) != 0)
    }

    fn offer(&mut self, offer: &Offer) -> Step<()> {
        let cost = self.number(&self.frame.atom(offer.points))?.unsigned_abs();
        if offer.finishes {
            return self.record(Vec::new(), cost, true);
        }
        let mut written: Vec<usize> =
            self.frame.journal.iter().filter_map(|(slot, _)| self.owners[*slot]).collect();
        written.sort_unstable();
        written.dedup();
        let cells = self.cells;
        let mut writes = Vec::new();
        for cell in written {
            let value = self.frame.slots[self.frame.routine.registers + cells.list[cell].home].clone();
            let code = self.unary(&value, |value| cells.code_of(cell, value).map(i64::from))?;
            writes.push(match code {
                Value::Term(term) if !term.is_pair() && !cells.control.contains(&cell) => Write {
                    cell,
                    source: term.cells[0],
                    codes: term.values.iter().map(|&code| code as u8).collect(),
                },
                _ => Write::constant(cell, self.number(&code)? as u8, cells),
            });
        }
        self.record(writes, cost, false)
    }

    fn record(&mut self, mut writes: Vec<Write>, cost: u64, finishes: bool) -> Step<()> {
        while let Some(cell) = self.known.tied_cell() {
            self.split(cell, |code| code)?;
        }
        let before = self.known.sets.clone();
        self.fuel.burn(before.len())?;
        writes.retain(|write| write.source != write.cell || !write.copies(before[write.source]));
        let effect = if finishes { Effect::Finishes } else { Effect::Moves };
        self.found.push(Action { before, writes, cost, effect });
        if self.found.len() > MOST_ACTIONS {
            return Err(Underived::Impossible(Obstacle::new(TOO_MANY_CASES)).into());
        }
        Ok(())
    }
}

/// For what no routine has before the passes.
fn unknown() -> Stop {
    Underived::Impossible(Obstacle::new("the rules use an operation that cannot be followed")).into()
}
