//! Follows every way that the lanes of a row take through the code, by backtracking.
//!
//! A way is a range of lanes, and what it has assumed of vectors. Where a step has two outcomes, one is left as a
//! choice, and that step runs again for it later. A way may turn out to have no lane. It can then meet what the
//! compiler has proved impossible, and is dropped.

mod narrowing;

use super::code::{NO_MOVE, RowCode, Slot, Step};
use super::frame::{Frame, code_of};
use super::operators::on_lines;
use super::vectors::{Node, Vectors};
use crate::compile::ir::{Bounds, Operator};
use crate::engine::rows::{Allowance, Listing, RowKey, RowMove, Rows, Shape, Target, Value};
use crate::language::CheckedRules;
use narrowing::Assumption;

/// A regular row takes at most so many steps on single lanes, and so many more for each step on several.
const FREE_LONE_STEPS: u64 = if cfg!(test) { 400 } else { 5_000 };
const LONE_STEPS_A_STEP: u64 = 4;
/// Each assumption adds a move for every lane to test. A regular move makes at most so many.
const MOST_FORKS: u32 = 48;

pub(super) struct Machine<'a> {
    rules: &'a CheckedRules,
    code: &'a RowCode<'a>,
    frame: Frame<'a>,
    vectors: Vectors<'a>,
    slots: Vec<Value>,
    /// What each write has replaced.
    trail: Vec<(Slot, Value)>,
    assumptions: Vec<Assumption>,
    /// The step that is running, and the lanes of this way.
    at: u32,
    first: i64,
    last: i64,
    /// Each with what it assumes anew.
    choices: Vec<(Mark, Option<Assumption>)>,
    scopes: Vec<Scope>,
    irregular: Option<usize>,
    /// The work of this step beyond the usual, in steps.
    extra_steps: u64,
    has_too_many_forks: bool,
}

/// A point to go back to.
#[derive(Clone, Copy)]
struct Mark {
    at: u32,
    first: i64,
    last: i64,
    trail: usize,
    assumptions: usize,
}

struct Scope {
    /// As it was opened, but at its close.
    close: Mark,
    /// Those that were left before it was opened.
    choices: usize,
    origin: u32,
    /// The assumptions that its ways have made.
    forks: u32,
}

/// Why a way goes no further in its scope.
enum End {
    Reached(Target),
    Impossible,
}

impl<'a> Machine<'a> {
    pub(super) fn new(rules: &'a CheckedRules, code: &'a RowCode<'a>, frame: Frame<'a>) -> Self {
        Machine {
            rules,
            code,
            frame,
            vectors: Vectors::new(&code.tables),
            slots: code.slots.iter().map(|&value| Value::same(value)).collect(),
            trail: Vec::new(),
            assumptions: Vec::new(),
            at: 0,
            first: 0,
            last: 0,
            choices: Vec::new(),
            scopes: Vec::new(),
            irregular: None,
            extra_steps: 0,
            has_too_many_forks: false,
        }
    }

    /// Returns the next step.
    #[inline(always)]
    fn run(&mut self, step: &Step, moves: &mut Vec<RowMove>) -> Result<u32, End> {
        match *step {
            Step::Copy { to, from } => self.set(to, self.get(from)),
            Step::Binary { operator, to, left, right } => {
                let value = self.binary(operator, self.get(left), self.get(right))?;
                self.set(to, value);
            }
            Step::Select { to, test, then, otherwise } => {
                let chosen = if self.holds(self.get(test)) { then } else { otherwise };
                self.set(to, self.get(chosen));
            }
            Step::LookUp { to, table, offset } => {
                let value = self.vector(Node::LookUp(table, self.get(offset)));
                self.set(to, value);
            }
            Step::Load { to, home, len, offset } => {
                let from = self.cell(home, len, offset)?;
                self.set(to, self.get(from));
            }
            Step::Store { home, len, offset, value } => {
                let to = self.cell(home, len, offset)?;
                self.set(to, self.get(value));
            }
            Step::Codes { to, first, count, allowed } => {
                let mut codes = 0;
                for cell in (first..first + count).rev() {
                    let value = self.single(self.get(cell));
                    codes = codes << allowed.bits() | code_of(allowed, value).ok_or(End::Impossible)?;
                }
                self.set(to, Value::same(codes.cast_signed()));
            }
            Step::IsListed { to, value, allowed } => {
                let value = self.single(self.get(value));
                self.set(to, Value::same(allowed.contains(value).into()));
            }
            Step::Check(test) => self.check(self.get(test))?,
            Step::CheckCells => {
                self.row_key().ok_or(End::Reached(Target::Fault))?;
            }
            Step::Jump(to) => return Ok(to),
            Step::JumpUnless(test, to) => {
                if !self.holds(self.get(test)) {
                    return Ok(to);
                }
            }
            Step::Open { close, origin } => {
                self.scopes.push(Scope {
                    close: Mark { at: close, ..self.mark() },
                    choices: self.choices.len(),
                    origin,
                    forks: 0,
                });
            }
            Step::Close => return Ok(self.close()),
            Step::Over => return Err(End::Reached(Target::Over)),
            Step::Offer { points, finishes, bounds } => {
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

    fn mark(&self) -> Mark {
        let Machine { at, first, last, .. } = *self;
        Mark { at, first, last, trail: self.trail.len(), assumptions: self.assumptions.len() }
    }

    fn go_back(&mut self, mark: Mark) {
        for (slot, value) in self.trail.drain(mark.trail..).rev() {
            self.slots[slot as usize] = value;
        }
        self.assumptions.truncate(mark.assumptions);
        self.first = mark.first;
        self.last = mark.last;
    }

    /// Takes the next way through this scope, or goes on after it. Returns the next step.
    fn close(&mut self) -> u32 {
        let Some(&Scope { close, choices, .. }) = self.scopes.last() else { return self.at + 1 };
        if self.choices.len() > choices
            && let Some((mark, assumption)) = self.choices.pop()
        {
            self.go_back(mark);
            self.assumptions.extend(assumption);
            return mark.at;
        }
        self.scopes.pop();
        self.go_back(close);
        close.at + 1
    }

    /// Leaves the lanes after `last` for later.
    fn split_after(&mut self, last: i64) {
        if last < self.last {
            self.choices.push((Mark { first: last + 1, ..self.mark() }, None));
            self.last = last;
        }
    }

    /// The last resort: the first lane goes on alone.
    fn isolate(&mut self) {
        if self.first < self.last {
            self.irregular = self.origin().or(self.irregular);
            self.split_after(self.first);
        }
    }

    fn origin(&self) -> Option<usize> {
        let origin = self.scopes.last()?.origin;
        if origin == NO_MOVE { None } else { Some(origin as usize) }
    }

    fn check(&mut self, test: Value) -> Result<(), End> {
        if self.holds(test) { Ok(()) } else { Err(End::Reached(Target::Fault)) }
    }

    #[inline(always)]
    fn binary(&mut self, operator: Operator, left: Value, right: Value) -> Result<Value, End> {
        let (Some(left), Some(right)) = (left.constant(), right.constant()) else {
            return self.varying(operator, left, right);
        };
        let end = if operator.is_checked() { End::Reached(Target::Fault) } else { End::Impossible };
        operator.apply(left, right).map(Value::same).ok_or(end)
    }

    fn varying(&mut self, operator: Operator, left: Value, right: Value) -> Result<Value, End> {
        if let Some((value, last)) = on_lines(operator, left, right, self.first..=self.last) {
            self.split_after(last);
            return Ok(value);
        }
        if operator.is_checked() {
            let fits = self.vector(Node::Fits(operator, left, right));
            self.check(fits)?;
        }
        let (left, right) =
            if operator.commutes() && left.constant().is_some() { (right, left) } else { (left, right) };
        Ok(self.vector(Node::Binary(operator.unchecked(), left, right)))
    }

    fn vector(&mut self, node: Node) -> Value {
        if self.first < self.last && !matches!(node, Node::LookUp(_, Value::Line { step: 0, .. })) {
            match self.vectors.add(node) {
                Some(vector) => return vector,
                None => self.isolate(),
            }
        }
        Value::same(self.vectors.node_at(node, self.first))
    }

    fn cell(&mut self, home: Slot, len: u32, offset: Slot) -> Result<Slot, End> {
        match u32::try_from(self.single(self.get(offset))) {
            Ok(offset) if offset < len => Ok(home + offset),
            _ => Err(End::Impossible),
        }
    }

    /// Of the position as it stands. `None` if a cell is outside its type.
    fn row_key(&mut self) -> Option<RowKey> {
        let mut key = 0;
        for index in 0..self.frame.cells.len() {
            let cell = self.frame.cells[index];
            key |= cell.bits_for(self.single(self.slots[cell.slot]))?;
        }
        Some(key)
    }

    fn offer(
        &mut self,
        points: Value,
        finishes: bool,
        bounds: Bounds,
        moves: &mut Vec<RowMove>,
    ) -> Result<(), End> {
        let mut target = Target::Finish;
        let mut next = Value::same(0);
        if !finishes {
            target = Target::Row(self.row_key().ok_or(End::Impossible)?);
            next =
                self.binary(Operator::Subtract, self.slots[self.frame.axis], Value::same(self.frame.least))?;
        }
        self.report(target, points, next, bounds, moves);
        Ok(())
    }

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
            points = Value::same(self.vectors.at(points, first));
        }
        let mut bounds = (bounds.low, bounds.high);
        if let Value::Line { .. } = points {
            let [one, other] = [first, last].map(|lane| self.vectors.at(points, lane));
            bounds = (one.min(other), one.max(other));
        }
        let shape = Shape { first, last, mask, points, next };
        moves.push(RowMove { shape, target, bounds, origin: self.origin().unwrap_or(usize::MAX) });
    }
}

impl Rows for Machine<'_> {
    fn list(&mut self, row: RowKey, allowance: Allowance, moves: &mut Vec<RowMove>) -> (Listing, u64) {
        self.go_back(Mark { at: 0, first: 0, last: self.frame.lanes - 1, trail: 0, assumptions: 0 });
        self.choices.clear();
        self.scopes.clear();
        for cell in &self.frame.cells {
            self.slots[cell.slot] = Value::same(cell.value_in(row));
        }
        self.slots[self.frame.axis] = Value::Line { base: self.frame.least, step: 1 };
        self.at = 0;
        self.has_too_many_forks = false;
        let code = self.code;
        let mut steps = 0;
        let mut lone_steps = 0;
        while steps < allowance.steps {
            let Some(step) = code.steps.get(self.at as usize) else { return (Listing::Complete, steps) };
            let was_lone = self.first == self.last;
            let next = self.run(step, moves);
            if let Err(End::Reached(target)) = next {
                self.report(target, Value::same(0), Value::same(0), Bounds::of(0), moves);
            }
            let is_lone = was_lone || self.first == self.last;
            self.at = next.unwrap_or_else(|_| self.close());
            let work = 1 + std::mem::take(&mut self.extra_steps);
            steps += work;
            if is_lone || self.has_too_many_forks {
                lone_steps += work;
                let most_lone_steps = FREE_LONE_STEPS + LONE_STEPS_A_STEP * (steps - lone_steps);
                if !allowance.may_be_irregular && (self.has_too_many_forks || lone_steps > most_lone_steps) {
                    return (Listing::Irregular, steps);
                }
            }
        }
        (Listing::TooLong, steps)
    }

    fn fill(&self, value: Value, first: i64, out: &mut [i64]) {
        self.vectors.fill(value, first, out);
    }

    fn line(&self, origin: usize) -> Option<u32> {
        let (line, _) = self.rules.source.place(self.rules.program.moves.get(origin)?.span);
        line.try_into().ok()
    }

    fn irregular(&self) -> Option<usize> {
        self.irregular
    }
}
