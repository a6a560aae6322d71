//! Symbolic execution of a routine as it was lowered, after King, "Symbolic Execution and Program Testing" (1976).
//!
//! A symbolic path is a list of choices at forks. To take the next path, the last choice is changed and the code is
//! replayed from the beginning of its *scope*: a move, or one value of a parameter. No scope depends on the one before
//! it, so the paths of several scopes add up and do not multiply.

use std::collections::BTreeMap;
use std::rc::Rc;

use bestplay_base::listener::Obstacle;
use bestplay_compiler::ir::{Atom, Expr, For, Label, Memory, Offer, Op, Routine, op_kind};

use super::action::{Action, ActionEnd, Effect};
use super::algebra::{Algebra, Computed, Value};
use super::cells::{Cells, CodeSet};
use super::merging::{MergingExecutor, is_mergeable};
use super::path_condition::{PathCondition, PermutationInvariant};
use super::store::SymbolicStore;
use super::{Fuel, Grounding, optional_part};
use crate::grounded::{TOO_MANY_CASES, Ungrounded};
use crate::permutation::members;

const MOST_ACTIONS: usize = 1 << 15;

enum Stop {
    Exit(Label),
    /// The routine has returned, or no position takes this path.
    End,
    Fail,
    GiveUp(Ungrounded),
}

impl From<Ungrounded> for Stop {
    fn from(cause: Ungrounded) -> Stop {
        Stop::GiveUp(cause)
    }
}

type PathResult<T> = Result<T, Stop>;

/// The forks of the present path. Each has the branches still to be followed, and the last of them is the one being
/// taken. `made` counts the forks that this replay has passed.
#[derive(Default)]
struct ChoiceStack {
    choices: Vec<Vec<Rc<PathCondition>>>,
    made: usize,
}

pub(super) struct ForkingExecutor<'a> {
    cells: &'a Cells,
    invariants: &'a [PermutationInvariant],
    fuel: &'a Fuel<'a>,
    condition: Rc<PathCondition>,
    stack: ChoiceStack,
    store: SymbolicStore<'a>,
    /// For each slot, the cell of the position that it holds, if any.
    owners: Vec<Option<usize>>,
    /// For each label, whether its block [`is_mergeable`], once that has been asked.
    mergeable: Vec<Option<bool>>,
    found: Vec<Action>,
    /// The place of the move that is running.
    origin: Option<usize>,
    pub(super) failures: Vec<Failing>,
}

impl<'a> ForkingExecutor<'a> {
    pub(super) fn new(
        routine: &'a Routine<'a>,
        cells: &'a Cells,
        invariants: &'a [PermutationInvariant],
        fuel: &'a Fuel<'a>,
    ) -> Self {
        let mut owners = vec![None; routine.registers + cells.memory];
        for (at, cell) in cells.list.iter().enumerate() {
            owners[routine.registers + cell.home] = Some(at);
        }
        ForkingExecutor {
            cells,
            invariants,
            fuel,
            condition: Rc::new(PathCondition::of_box(Vec::new())),
            stack: ChoiceStack::default(),
            store: SymbolicStore::new(routine, cells),
            owners,
            mergeable: vec![None; routine.labels],
            found: Vec::new(),
            origin: None,
            failures: Vec::new(),
        }
    }

    /// The actions whose preconditions lie within a box. Those that apply to any one position are in the order of
    /// moves. If the routine is a test, such as the goal, each box on which it holds gives an action that finishes.
    pub(super) fn actions_within(&mut self, sets: Vec<CodeSet>, is_test: bool) -> Grounding<Vec<Action>> {
        let Some(condition) = PathCondition::of_box(sets).propagated(self.invariants, self.fuel)? else {
            return Ok(Vec::new());
        };
        self.condition = condition.into();
        self.origin = None;
        let ops = &self.store.routine.ops;
        let run_moves = |this: &mut Self| {
            for op in ops {
                match op {
                    Op::Block(_, body) => {
                        this.origin = Some(this.origin.map_or(0, |origin| origin + 1));
                        this.scope(&|this| this.run(body))?;
                    }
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

    /// Follows every path through `body`. No exit may lead out of it to code that does anything.
    fn scope(&mut self, body: &dyn Fn(&mut Self) -> PathResult<()>) -> PathResult<()> {
        let outer = std::mem::take(&mut self.stack);
        let condition = Rc::clone(&self.condition);
        let mark = self.store.trail.len();
        loop {
            self.fuel.burn(2)?;
            match body(self) {
                Err(Stop::GiveUp(cause)) => return Err(cause.into()),
                Err(Stop::Fail) if self.failures.len() == MOST_ACTIONS => {
                    return Err(give_up(super::MAY_FAIL));
                }
                Err(Stop::Fail) => {
                    self.failures.push(Failing { condition: Rc::clone(&self.condition), origin: self.origin })
                }
                _ => {}
            }
            self.store.undo(mark);
            self.condition = Rc::clone(&condition);
            self.stack.made = 0;
            while self.stack.choices.pop_if(|branches| branches.len() <= 1).is_some() {}
            let Some(branches) = self.stack.choices.last_mut() else { break };
            branches.pop();
        }
        self.stack = outer;
        Ok(())
    }

    fn run(&mut self, ops: &[Op]) -> PathResult<()> {
        for op in ops {
            self.fuel.burn(1)?;
            match op {
                Op::Block(label, _) if self.runs_merged(op, *label)? => {}
                Op::Block(label, body) => match self.run(body) {
                    Err(Stop::Exit(exit)) if exit == *label => {}
                    other => other?,
                },
                Op::Move(_, body) => self.scope(&|this| this.run(body))?,
                Op::Loop(body) => loop {
                    self.run(body)?;
                },
                Op::For(each) => self.for_loop(each)?,
                Op::Catch(body, handler) => match self.run(body) {
                    Err(Stop::Fail) => self.run(handler)?,
                    other => other?,
                },
                op_kind!(Assign | Check | Jump | Offer | Hint) => self.step(op)?,
            }
        }
        Ok(())
    }

    fn for_loop(&mut self, each: &For) -> PathResult<()> {
        for index in
            self.concretize(&self.store.atom(each.low))?..=self.concretize(&self.store.atom(each.high))?
        {
            self.fuel.burn(1)?;
            self.store.temps[each.index] = Value::Known(index);
            if each.is_parameter { self.scope(&|this| this.run(&each.body))? } else { self.run(&each.body)? }
        }
        Ok(())
    }

    #[inline(never)]
    fn step(&mut self, op: &Op) -> PathResult<()> {
        match *op {
            Op::Let(temp, expr) => self.store.temps[temp] = self.expr(expr)?,
            Op::Declare(register, value) => self.store.declare(register, value),
            Op::Set(register, value) => self.store.assign(register, self.store.atom(value)),
            Op::Store(memory, offset, value) => {
                let slot = self.slot(memory, offset)?;
                self.store.assign(slot, self.store.atom(value));
            }
            Op::Check(test) if !self.holds(&self.store.atom(test))? => return Err(Stop::Fail),
            Op::Exit(label) => return Err(Stop::Exit(label)),
            Op::ExitUnless(test, label) if !self.holds(&self.store.atom(test))? => {
                return Err(Stop::Exit(label));
            }
            Op::Return(test) => {
                if self.holds(&self.store.atom(test))? {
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

    /// Tries to run a block with its paths merged, forking only on where it exits to. Returns whether that was
    /// possible.
    fn runs_merged(&mut self, block: &Op, label: Label) -> PathResult<bool> {
        if !*self.mergeable[label].get_or_insert_with(|| is_mergeable(block)) {
            return Ok(false);
        }
        let mark = self.store.trail.len();
        let algebra = Algebra { cells: self.cells, sets: &self.condition.sets, fuel: self.fuel };
        let mut merging = MergingExecutor::new(&mut self.store, algebra);
        let ran = optional_part(merging.run(std::slice::from_ref(block)))?;
        let exits = merging.exits;
        // An exit that depends on two cells is left to forking, where it often becomes two simple tests of one cell
        // each.
        if ran.is_err() || exits.iter().flat_map(|(_, leaves)| leaves.parts().1).any(|term| term.is_pair()) {
            self.store.undo(mark);
            return Ok(false);
        }
        for (label, leaves) in exits {
            if self.holds(&leaves)? {
                return Err(Stop::Exit(label));
            }
        }
        Ok(true)
    }

    fn slot(&mut self, memory: Memory, offset: Atom) -> PathResult<usize> {
        let offset = self.concretize(&self.store.atom(offset))?;
        self.store.slot(memory, offset).ok_or(Stop::Fail)
    }

    #[inline]
    fn expr(&mut self, expr: Expr) -> PathResult<Value> {
        let routine = self.store.routine;
        match expr {
            Expr::Get(register) => Ok(self.store.slots[register].clone()),
            Expr::Binary(operator, left, right) => match [self.store.atom(left), self.store.atom(right)] {
                [Value::Known(left), Value::Known(right)] => {
                    operator.apply(left, right).map(Value::Known).ok_or(Stop::Fail)
                }
                operands => {
                    self.compute(&operands, |algebra| algebra.binary(operator, &operands[0], &operands[1]))
                }
            },
            Expr::Select(test, then, otherwise) => {
                let holds = self.holds(&self.store.atom(test))?;
                Ok(self.store.atom(if holds { then } else { otherwise }))
            }
            Expr::Load(Memory::Table(table), offset) => match self.store.atom(offset) {
                Value::Known(offset) => routine.tables[table].get(offset).map(Value::Known).ok_or(Stop::Fail),
                offset => self.unary(&offset, |offset| routine.tables[table].get(offset)),
            },
            Expr::Load(memory, offset) => {
                let slot = self.slot(memory, offset)?;
                Ok(self.store.slots[slot].clone())
            }
            Expr::IsListed(array, value) => {
                self.unary(&self.store.atom(value), |value| Some(routine.arrays[array].allows(value).into()))
            }
            Expr::Codes { .. } => Err(unknown()),
        }
    }

    fn algebra(&self) -> Algebra<'_> {
        Algebra { cells: self.cells, sets: &self.condition.sets, fuel: self.fuel }
    }

    fn unary(&mut self, operand: &Value, function: impl Fn(i64) -> Option<i64>) -> PathResult<Value> {
        let operands = std::slice::from_ref(operand);
        self.compute(operands, |algebra| {
            algebra.map([&algebra.simplified(operand)?], |[value]| function(value))
        })
    }

    /// Forks on the terms of the operands, one at a time, until `operation` reads few enough cells to be tabulated.
    #[inline(never)]
    fn compute(
        &mut self,
        operands: &[Value],
        operation: impl Fn(Algebra) -> Grounding<Option<Computed>>,
    ) -> PathResult<Value> {
        let mut terms = operands.iter().flat_map(|operand| operand.parts().1);
        loop {
            if let Some(Computed { value, succeeds }) = operation(self.algebra())? {
                return if self.holds(&succeeds)? { Ok(value) } else { Err(Stop::Fail) };
            }
            self.concretize(&Value::Term(Rc::clone(terms.next().ok_or_else(unknown)?)))?;
        }
    }

    /// Forks: this path takes one of the feasible `branches`, and later paths take the others.
    fn choose(&mut self, branches: impl FnOnce(&PathCondition) -> Vec<PathCondition>) -> PathResult<()> {
        if self.stack.made == self.stack.choices.len() {
            let mut possible = Vec::new();
            for branch in branches(&self.condition).into_iter().rev() {
                possible.extend(branch.propagated(self.invariants, self.fuel)?.map(Rc::new));
            }
            self.stack.choices.push(possible);
        }
        self.condition = Rc::clone(self.stack.choices[self.stack.made].last().ok_or(Stop::End)?);
        self.stack.made += 1;
        Ok(())
    }

    /// Forks on a cell, with one branch for each set of codes to which `class` gives the same answer.
    fn split<C: Ord>(&mut self, cell: usize, class: impl Fn(usize) -> C) -> PathResult<()> {
        self.choose(|condition| {
            let mut classes = BTreeMap::<C, CodeSet>::new();
            for code in members(condition.sets[cell]) {
                *classes.entry(class(code)).or_default() |= 1 << code;
            }
            classes.into_values().map(|set| condition.with(cell, set)).collect()
        })
    }

    /// Forks until `value` is the same in all positions of the path, and returns that number.
    #[inline]
    fn concretize(&mut self, value: &Value) -> PathResult<i64> {
        let (mut total, terms) = value.parts();
        for term in terms {
            let mut left = Value::Term(Rc::clone(term));
            loop {
                left = self.algebra().simplified(&left)?;
                let Value::Term(term) = &left else { break };
                let seconds = if term.is_pair() { self.condition.sets[term.cells[1]] } else { 1 };
                let row = |code| members(seconds).map(|second| term.at([code, second])).collect::<Vec<_>>();
                self.split(term.cells[0], row)?;
            }
            total = total.wrapping_add(left.parts().0);
        }
        Ok(total)
    }

    /// Forks until `test` is true in all positions of the path or in none, and returns which.
    #[inline]
    fn holds(&mut self, test: &Value) -> PathResult<bool> {
        let term = match test {
            Value::Term(_) if let Value::Term(term) = self.algebra().simplified(test)? => term,
            _ => return Ok(self.concretize(test)? != 0),
        };
        if term.is_pair() {
            self.fuel.burn(term.values.len() / 2)?;
            self.choose(|condition| {
                vec![condition.with_test(&term, true), condition.with_test(&term, false)]
            })?;
            return Ok(self.condition.passed_last_test());
        }
        self.split(term.cells[0], |code| term.at([code, 0]) != 0)?;
        Ok(term.at([self.condition.sets[term.cells[0]].trailing_zeros() as usize, 0]) != 0)
    }

    fn offer(&mut self, offer: &Offer) -> PathResult<()> {
        let cost = self.concretize(&self.store.atom(offer.points))?.unsigned_abs();
        if offer.finishes {
            return self.record(Vec::new(), cost, true);
        }
        let mut written: Vec<usize> =
            self.store.trail.iter().filter_map(|(slot, _)| self.owners[*slot]).collect();
        written.sort_unstable();
        written.dedup();
        let cells = self.cells;
        let mut effects = Vec::new();
        for cell in written {
            let value = self.store.slots[self.store.routine.registers + cells.list[cell].home].clone();
            let code = self.unary(&value, |value| cells.code_of(cell, value).map(i64::from))?;
            effects.push(match code {
                Value::Term(term) if !term.is_pair() && !cells.control.contains(&cell) => Effect {
                    cell,
                    source: term.cells[0],
                    codes: term.values.iter().map(|&code| code as u8).collect(),
                },
                _ => Effect::constant(cell, self.concretize(&code)? as u8, cells),
            });
        }
        self.record(effects, cost, false)
    }

    /// Records an action. A precondition is a plain box, so this first forks on any constraint that is still open.
    fn record(&mut self, mut effects: Vec<Effect>, cost: u64, finishes: bool) -> PathResult<()> {
        while let Some(cell) = self.condition.constrained_cell() {
            self.split(cell, |code| code)?;
        }
        let precondition = self.condition.sets.clone();
        self.fuel.burn(precondition.len())?;
        effects.retain(|effect| effect.source != effect.cell || !effect.copies(precondition[effect.source]));
        let outcome = if finishes { ActionEnd::Finishes } else { ActionEnd::Moves };
        self.found.push(Action { precondition, effects, cost, outcome });
        if self.found.len() > MOST_ACTIONS {
            return Err(give_up(TOO_MANY_CASES));
        }
        Ok(())
    }
}

fn give_up(what: &'static str) -> Stop {
    Stop::GiveUp(Ungrounded::Impossible(Obstacle::new(what)))
}

/// The obstacle for an operation that only the passes introduce, and that a lowered routine should not have.
fn unknown() -> Stop {
    give_up("the rules use an operation that cannot be followed")
}

/// The positions on one path at whose end the rules fail.
pub(super) struct Failing {
    pub(super) condition: Rc<PathCondition>,
    /// The place of the move, or `None` for the goal.
    pub(super) origin: Option<usize>,
}
