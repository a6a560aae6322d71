//! Follows every symbolic path that the positions of a row take through the code, by backtracking.
//!
//! A path is a range of indexes and a *path condition*, which constrains residual expressions. Where an instruction has
//! two outcomes, one is left as a choice point, and the instruction runs again for it later.
//!
//! No solver checks the path condition, so a path may be infeasible: no index takes it. Such a path can meet what the
//! compiler has proved impossible, such as an offset outside its array, and is then dropped.

mod narrowing;

use bestplay_compiler::ir::{Bounds, Operator};
use bestplay_language::CheckedRules;
use narrowing::Constraint;

use super::affine::apply_affine;
use super::code::{Instruction, NO_MOVE, RowCode, Slot};
use super::residuals::{Node, Residuals};
use super::row_layout::{RowLayout, code_of};
use crate::rows::{Allowance, Listing, RowKey, RowMove, Rows, Target, Transition, Value};

/// Beyond its allowance, a regular row takes at most so many steps on single indexes for each step on several.
const LONE_STEPS_A_STEP: u64 = 4;
/// Each fork on a constraint adds a transition that every index must test. A regular move makes at most so many.
const MOST_FORKS: u32 = 48;

pub(super) struct Machine<'a> {
    rules: &'a CheckedRules,
    code: &'a RowCode<'a>,
    row_layout: RowLayout<'a>,
    residuals: Residuals<'a>,
    slots: Vec<Value>,
    /// The slots that were written and their old values, for backtracking.
    trail: Vec<(Slot, Value)>,
    constraints: Vec<Constraint>,
    /// The instruction that is running, and the range of indexes of this path.
    at: u32,
    first: i64,
    last: i64,
    /// The paths still to be followed: where each resumes, and the constraint that it adds there.
    choice_points: Vec<(Snapshot, Option<Constraint>)>,
    scopes: Vec<Scope>,
    irregular: Option<usize>,
    /// The work of this step beyond the usual, in steps.
    extra_steps: u64,
    has_too_many_forks: bool,
}

/// A state of the machine that it can backtrack to.
#[derive(Clone, Copy)]
struct Snapshot {
    at: u32,
    first: i64,
    last: i64,
    trail: usize,
    constraints: usize,
}

struct Scope {
    /// The state in which the scope was opened, but at its closing instruction.
    close: Snapshot,
    /// The number of choice points that were pending when it was opened.
    choice_points: usize,
    origin: u32,
    /// The number of constraints on which its paths have forked.
    forks: u32,
}

/// Why a path goes no further in its scope.
enum PathEnd {
    Reached(Target),
    Impossible,
}

impl<'a> Machine<'a> {
    pub(super) fn new(rules: &'a CheckedRules, code: &'a RowCode<'a>, row_layout: RowLayout<'a>) -> Self {
        let code = code.along(row_layout.axis);
        Machine {
            rules,
            code,
            row_layout,
            residuals: Residuals::new(&code.tables),
            slots: code.slots.iter().map(|&value| Value::same(value)).collect(),
            trail: Vec::new(),
            constraints: Vec::new(),
            at: 0,
            first: 0,
            last: 0,
            choice_points: Vec::new(),
            scopes: Vec::new(),
            irregular: None,
            extra_steps: 0,
            has_too_many_forks: false,
        }
    }
    /// Runs one instruction, and returns the place of the next.
    #[inline(always)]
    fn run(&mut self, instruction: &Instruction, moves: &mut Vec<RowMove>) -> Result<u32, PathEnd> {
        match *instruction {
            Instruction::Copy { to, from } => self.set(to, self.get(from)),
            Instruction::Binary { operator, to, left, right } => {
                let value = self.binary(operator, self.get(left), self.get(right))?;
                self.set(to, value);
            }
            Instruction::Select { to, test, then, otherwise } => {
                let chosen = if self.holds(self.get(test)) { then } else { otherwise };
                self.set(to, self.get(chosen));
            }
            Instruction::LookUp { to, table, offset } => {
                let value = self.residual(Node::LookUp(table, self.get(offset)));
                self.set(to, value);
            }
            Instruction::Load { to, home, len, offset } => {
                let from = self.cell(home, len, offset)?;
                self.set(to, self.get(from));
            }
            Instruction::Store { home, len, offset, value } => {
                let to = self.cell(home, len, offset)?;
                self.set(to, self.get(value));
            }
            Instruction::Codes { to, first, count, allowed } => {
                let mut codes = 0;
                for cell in (first..first + count).rev() {
                    let value = self.concretize(self.get(cell));
                    codes = codes << allowed.bits() | code_of(allowed, value).ok_or(PathEnd::Impossible)?;
                }
                self.set(to, Value::same(codes.cast_signed()));
            }
            Instruction::IsListed { to, value, allowed } => {
                let value = self.concretize(self.get(value));
                self.set(to, Value::same(allowed.contains(value).into()));
            }
            Instruction::Check(test) => self.check(self.get(test))?,
            Instruction::CheckCells => {
                self.row_key().ok_or(PathEnd::Reached(Target::Fault))?;
            }
            Instruction::Jump(to) => return Ok(to),
            Instruction::JumpUnless(test, to) => {
                if !self.holds(self.get(test)) {
                    return Ok(to);
                }
            }
            Instruction::Open { close, origin } => {
                self.scopes.push(Scope {
                    close: Snapshot { at: close, ..self.snapshot() },
                    choice_points: self.choice_points.len(),
                    origin,
                    forks: 0,
                });
            }
            Instruction::Close => return Ok(self.close()),
            Instruction::Over => return Err(PathEnd::Reached(Target::Over)),
            Instruction::Offer { points, finishes, bounds } => {
                self.offer(self.get(points), finishes, bounds, moves)?
            }
        }
        Ok(self.at + 1)
    }

    #[inline(always)]
    fn get(&self, slot: Slot) -> Value {
        self.slots[slot as usize]
    }

    #[inline(always)]
    fn set(&mut self, slot: Slot, value: Value) {
        self.trail.push((slot, std::mem::replace(&mut self.slots[slot as usize], value)));
    }

    fn snapshot(&self) -> Snapshot {
        let Machine { at, first, last, .. } = *self;
        Snapshot { at, first, last, trail: self.trail.len(), constraints: self.constraints.len() }
    }

    fn restore(&mut self, snapshot: Snapshot) {
        for (slot, value) in self.trail.drain(snapshot.trail..).rev() {
            self.slots[slot as usize] = value;
        }
        self.constraints.truncate(snapshot.constraints);
        self.first = snapshot.first;
        self.last = snapshot.last;
    }

    /// Resumes the next path through this scope, or leaves the scope if there is none. Returns the place of the next
    /// instruction.
    fn close(&mut self) -> u32 {
        let Some(&Scope { close, choice_points, .. }) = self.scopes.last() else { return self.at + 1 };
        if self.choice_points.len() > choice_points
            && let Some((snapshot, constraint)) = self.choice_points.pop()
        {
            self.restore(snapshot);
            self.constraints.extend(constraint);
            return snapshot.at;
        }
        self.scopes.pop();
        self.restore(close);
        close.at + 1
    }

    /// Ends the range of this path at `last`, and leaves the indexes after it as a choice point.
    fn split_after(&mut self, last: i64) {
        if last < self.last {
            self.choice_points.push((Snapshot { first: last + 1, ..self.snapshot() }, None));
            self.last = last;
        }
    }

    /// The last resort for a value that must be a number: the path goes on with its first index alone. A row that needs
    /// much of this is *irregular*.
    fn isolate_first_index(&mut self) {
        if self.first < self.last {
            self.irregular = self.origin().or(self.irregular);
            self.split_after(self.first);
        }
    }

    fn origin(&self) -> Option<usize> {
        let origin = self.scopes.last()?.origin;
        if origin == NO_MOVE { None } else { Some(origin as usize) }
    }

    fn check(&mut self, test: Value) -> Result<(), PathEnd> {
        if self.holds(test) { Ok(()) } else { Err(PathEnd::Reached(Target::Fault)) }
    }

    #[inline(always)]
    fn binary(&mut self, operator: Operator, left: Value, right: Value) -> Result<Value, PathEnd> {
        let (Some(left), Some(right)) = (left.constant(), right.constant()) else {
            return self.symbolic_binary(operator, left, right);
        };
        let end = if operator.is_checked() { PathEnd::Reached(Target::Fault) } else { PathEnd::Impossible };
        operator.apply(left, right).map(Value::same).ok_or(end)
    }

    fn symbolic_binary(&mut self, operator: Operator, left: Value, right: Value) -> Result<Value, PathEnd> {
        if let Some((value, last)) = apply_affine(operator, left, right, self.first..=self.last) {
            self.split_after(last);
            return Ok(value);
        }
        if operator.is_checked() {
            let fits = self.residual(Node::Fits(operator, left, right));
            self.check(fits)?;
        }
        let (left, right) =
            if operator.commutes() && left.constant().is_some() { (right, left) } else { (left, right) };
        Ok(self.residual(Node::Binary(operator.unchecked(), left, right)))
    }

    /// The value of `node`: a constant if it is one on this path, and otherwise a residual expression.
    fn residual(&mut self, node: Node) -> Value {
        if self.first < self.last && !matches!(node, Node::LookUp(_, Value::Affine { step: 0, .. })) {
            match self.residuals.add(node) {
                Some(residual) => return residual,
                None => self.isolate_first_index(),
            }
        }
        self.extra_steps += u64::from(self.residuals.size_with(node) - 1);
        Value::same(self.residuals.node_at(node, self.first))
    }

    fn cell(&mut self, home: Slot, len: u32, offset: Slot) -> Result<Slot, PathEnd> {
        match u32::try_from(self.concretize(self.get(offset))) {
            Ok(offset) if offset < len => Ok(home + offset),
            _ => Err(PathEnd::Impossible),
        }
    }

    /// The key of the row in which the position now lies, or `None` if a cell is outside its type.
    fn row_key(&mut self) -> Option<RowKey> {
        let mut key = 0;
        for at in 0..self.row_layout.cells.len() {
            let cell = self.row_layout.cells[at];
            key |= cell.bits_for(self.concretize(self.slots[cell.slot]))?;
        }
        Some(key)
    }

    fn offer(
        &mut self,
        points: Value,
        finishes: bool,
        bounds: Bounds,
        moves: &mut Vec<RowMove>,
    ) -> Result<(), PathEnd> {
        let mut target = Target::Finish;
        let mut next = Value::same(0);
        if !finishes {
            target = Target::Row(self.row_key().ok_or(PathEnd::Impossible)?);
            next = self.binary(
                Operator::Subtract,
                self.slots[self.row_layout.axis],
                Value::same(self.row_layout.least),
            )?;
        }
        self.report(target, points, next, bounds, moves);
        Ok(())
    }

    /// Adds the transition in which this path ends.
    fn report(
        &mut self,
        target: Target,
        mut points: Value,
        next: Value,
        bounds: Bounds,
        moves: &mut Vec<RowMove>,
    ) {
        let mask = self.mask();
        let Machine { first, last, .. } = *self;
        if mask == Value::same(0) {
            return;
        }
        if first == last {
            points = Value::same(self.residuals.at(points, first));
        }
        let mut bounds = (bounds.low, bounds.high);
        if let Value::Affine { .. } = points {
            let [one, other] = [first, last].map(|index| self.residuals.at(points, index));
            bounds = (one.min(other), one.max(other));
        }
        let transition = Transition { first, last, mask, points, next };
        moves.push(RowMove { transition, target, bounds, origin: self.origin().unwrap_or(usize::MAX) });
    }
}

impl Rows for Machine<'_> {
    fn list(&mut self, row: RowKey, allowance: Allowance, moves: &mut Vec<RowMove>) -> (Listing, u64) {
        self.restore(Snapshot {
            at: 0,
            first: 0,
            last: self.row_layout.indexes - 1,
            trail: 0,
            constraints: 0,
        });
        self.choice_points.clear();
        self.scopes.clear();
        for cell in &self.row_layout.cells {
            self.slots[cell.slot] = Value::same(cell.value_in(row));
        }
        self.slots[self.row_layout.axis] = Value::Affine { base: self.row_layout.least, step: 1 };
        self.at = 0;
        self.has_too_many_forks = false;
        let code = self.code;
        let mut steps = 0;
        let mut lone_steps = 0;
        while steps < allowance.steps {
            let Some(instruction) = code.instructions.get(self.at as usize) else {
                return (Listing::Complete, steps);
            };
            let was_lone = self.first == self.last;
            let mut next = self.run(instruction, moves);
            if let Err(PathEnd::Reached(Target::Fault)) = next
                && let Some(handler) = code.handler(self.at)
            {
                next = Ok(handler);
            }
            if let Err(PathEnd::Reached(target)) = next {
                self.report(target, Value::same(0), Value::same(0), Bounds::of(0), moves);
            }
            let is_lone = was_lone || self.first == self.last;
            self.at = next.unwrap_or_else(|_| self.close());
            let work = 1 + std::mem::take(&mut self.extra_steps);
            steps += work;
            if is_lone || self.has_too_many_forks {
                lone_steps += work;
                let earned = LONE_STEPS_A_STEP * (steps - lone_steps);
                if let Some(free) = allowance.lone_steps
                    && (self.has_too_many_forks || lone_steps > free + earned)
                {
                    return (Listing::Irregular, steps);
                }
            }
        }
        (Listing::TooLong, steps)
    }

    fn fill(&self, value: Value, first: i64, out: &mut [i64]) {
        self.residuals.fill(value, first, out);
    }

    fn line(&self, origin: usize) -> Option<u32> {
        let (line, _) = self.rules.source.place(self.rules.program.moves.get(origin)?.span);
        line.try_into().ok()
    }

    fn irregular(&self) -> Option<usize> {
        self.irregular
    }
}
