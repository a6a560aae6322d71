//! Runs a move on intervals, and so on many positions at once.
//!
//! A test that must pass is *assumed*: `require not seen[j]` tells what that cell held before the move. Where a branch may or may
//! not be taken, both ways run, and what they assign is joined with what was there.

use bestplay_language::instance::Instance;
use bestplay_language::operators::{Binary, Fold, Unary};
use bestplay_language::program::{Expression, Id, Kind, Loop, Place, Program, Role, Statement, Type};

use super::value::Value;
use crate::ir::Bounds;

/// The rules do something that is not followed here, or take too many steps. It is `None`.
pub(super) type Followed<T> = Option<T>;

/// A cell of the position that a run has learned of, or has assigned.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub(super) cell: usize,
    pub(super) before: Bounds,
    pub(super) is_assigned: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    Next,
    Dropped,
    Finished,
}

pub(super) struct Machine<'a> {
    program: &'a Program,
    instance: &'a Instance,
    /// The cells of the position: before any run, and now.
    pub(super) given: Vec<Value>,
    pub(super) cells: Vec<Value>,
    pub(super) locals: Vec<Value>,
    pub(super) touched: Vec<Touch>,
    /// Those of the first score.
    pub(super) points: Value,
    /// The tests so far pass only if no more of the resource is used.
    pub(super) deadline: i64,
    pub(super) may_finish: bool,
    /// The present statement runs at every position at which the move is made.
    is_sure: bool,
    pub(super) steps_left: u64,
}

impl<'a> Machine<'a> {
    pub(super) fn new(program: &'a Program, instance: &'a Instance, given: Vec<Value>, steps: u64) -> Self {
        Machine {
            program,
            instance,
            cells: given.clone(),
            given,
            locals: vec![Value::ANY; program.variables.len()],
            touched: Vec::new(),
            points: 0.into(),
            deadline: i64::MAX,
            may_finish: false,
            is_sure: true,
            steps_left: steps,
        }
    }

    /// Forgets the last run, but for the locals.
    pub(super) fn reset(&mut self) {
        for Touch { cell, .. } in self.touched.drain(..) {
            self.cells[cell] = self.given[cell];
        }
        self.points = self.program.base_points()[0].into();
        (self.deadline, self.may_finish, self.is_sure) = (i64::MAX, false, true);
    }

    pub(super) fn give(&mut self, cell: usize, value: Value) {
        (self.given[cell], self.cells[cell]) = (value, value);
    }

    fn step(&mut self, steps: usize) -> Followed<()> {
        self.steps_left = self.steps_left.checked_sub(steps as u64)?;
        Some(())
    }

    pub(super) fn run(&mut self, block: &[Statement]) -> Followed<Flow> {
        for statement in block {
            let flow = self.statement(statement)?;
            if flow != Flow::Next {
                return Some(flow);
            }
        }
        Some(Flow::Next)
    }

    fn run_perhaps(&mut self, block: &[Statement]) -> Followed<Flow> {
        let was_sure = std::mem::replace(&mut self.is_sure, false);
        self.run(block)?;
        // The positions at which it has finished run no further.
        self.is_sure = was_sure && !self.may_finish;
        Some(Flow::Next)
    }

    fn statement(&mut self, statement: &Statement) -> Followed<Flow> {
        match statement {
            Statement::Assign(place, value) => {
                let value = self.value(value)?;
                self.store(place, value)?;
            }
            Statement::Swap(one, other) => {
                let (first, second) = (self.load(one)?, self.load(other)?);
                let (here, there) = (self.offsets(one)?, self.offsets(other)?);
                self.store_at(one.variable, &here, second)?;
                self.store_at(other.variable, &there, first)?;
            }
            Statement::Score(0, operator, points) => {
                let scored = self.value(points)?;
                let sum = self.points.apply(*operator, scored);
                self.points = if self.is_sure { sum } else { sum.join(self.points) };
            }
            Statement::Score(..) => {}
            Statement::If(test, then, otherwise) => {
                return match self.value(test)?.single() {
                    Some(truth) => self.run(if truth == 1 { then } else { otherwise }),
                    None => self.run_perhaps(then).and_then(|_| self.run_perhaps(otherwise)),
                };
            }
            Statement::For(loops, body) => {
                let mut flow = Flow::Next;
                self.each(loops, true, &mut |this, is_taken| {
                    if flow == Flow::Next {
                        flow = if is_taken { this.run(body)? } else { this.run_perhaps(body)? };
                    }
                    Some(())
                })?;
                return Some(flow);
            }
            Statement::Call(index, arguments) => {
                let procedure = &self.program.procedures[*index];
                self.pass(&procedure.parameters, arguments)?;
                return self.run(&procedure.body);
            }
            Statement::Require(test) if self.is_sure => {
                return Some(if self.assume(test, true)? { Flow::Next } else { Flow::Dropped });
            }
            Statement::Require(_) => {}
            Statement::Finish => {
                self.may_finish = true;
                return Some(if self.is_sure { Flow::Finished } else { Flow::Next });
            }
            Statement::While(..)
            | Statement::Break
            | Statement::Return
            | Statement::Give(_)
            | Statement::Split(..) => return None,
        }
        Some(Flow::Next)
    }

    /// The values of a loop, which must be the same at all positions.
    pub(super) fn rounds(&mut self, each: &Loop) -> Followed<Vec<i64>> {
        let (low, high) = (self.value(&each.low)?.single()?, self.value(&each.high)?.single()?);
        if low <= high {
            self.step(high.abs_diff(low).try_into().ok()?)?;
        }
        let values = &self.instance.values.0;
        Some(
            (low..=high)
                .map(|at| each.through.map_or(at, |text| values[text].cells.get(at as usize - 1)))
                .collect(),
        )
    }

    /// `body` is told whether the round is surely taken.
    fn each(
        &mut self,
        loops: &[Loop],
        is_taken: bool,
        body: &mut dyn FnMut(&mut Self, bool) -> Followed<()>,
    ) -> Followed<()> {
        let Some((first, rest)) = loops.split_first() else { return body(self, is_taken) };
        for value in self.rounds(first)? {
            self.locals[first.variable] = value.into();
            let passes = first.filter.as_ref().map_or(Some(1.into()), |filter| self.value(filter))?.single();
            if passes != Some(0) {
                self.each(rest, is_taken && passes.is_some(), body)?;
            }
        }
        Some(())
    }

    fn pass(&mut self, parameters: &[Id], arguments: &[Expression]) -> Followed<()> {
        let values: Vec<Value> = arguments.iter().map(|it| self.value(it)).collect::<Followed<_>>()?;
        for (&id, value) in parameters.iter().zip(values) {
            self.locals[id] = value;
        }
        Some(())
    }

    /// Learns what follows if `test` has this truth. Returns whether it can.
    pub(super) fn assume(&mut self, test: &Expression, truth: bool) -> Followed<bool> {
        match (&test.kind, truth) {
            (Kind::Unary(Unary::Not, operand), _) => return self.assume(operand, !truth),
            (Kind::Binary(Binary::And, parts), true) | (Kind::Binary(Binary::Or, parts), false) => {
                return Some(self.assume(&parts[0], truth)? && self.assume(&parts[1], truth)?);
            }
            (Kind::Call(index, arguments), _) => {
                let function = &self.program.functions[*index];
                self.pass(&function.parameters, arguments)?;
                return self.assume(&function.body, truth);
            }
            (Kind::Fold(Fold::All, loops, body), true) | (Kind::Fold(Fold::Any, loops, body), false) => {
                let mut is_possible = true;
                // A loop with unknown ends is left half way. What was learned by then still holds.
                let _ = self.each(loops, true, &mut |this, is_taken| {
                    is_possible = is_possible && (!is_taken || this.assume(body, truth)?);
                    Some(())
                });
                return Some(is_possible);
            }
            _ => {}
        }
        if self.value(test)?.single() == Some((!truth).into()) {
            return Some(false);
        }
        match &test.kind {
            Kind::Read(place) => self.learn(place, truth.into())?,
            Kind::Binary(operator, parts) if let Some(opposite) = operator.opposite() => {
                self.assume_comparison(if truth { *operator } else { opposite }, parts)?
            }
            _ => {}
        }
        Some(true)
    }

    fn assume_comparison(&mut self, operator: Binary, [left, right]: &[Expression; 2]) -> Followed<()> {
        let (one, other) = (self.value(left)?, self.value(right)?);
        let (less, more, gap) = match operator {
            Binary::AtMost => (one, other, 0),
            Binary::Less => (one, other, 1),
            Binary::AtLeast => (other, one, 0),
            Binary::Greater => (other, one, 1),
            Binary::Equal if let (Kind::Read(place), Some(value)) = (&left.kind, other.single()) => {
                return self.learn(place, value);
            }
            _ => return Some(()),
        };
        // `used + rise <= less - more <= -gap`
        if let Some(rise) = less.apply(Binary::Subtract, more).rising {
            self.deadline = self.deadline.min(rise.saturating_neg().saturating_sub(gap));
        }
        Some(())
    }

    /// It is told the value of a bool of the position. Of other variables it learns nothing.
    fn learn(&mut self, place: &Place, value: i64) -> Followed<()> {
        let variable = &self.program.variables[place.variable];
        if variable.role == Role::State
            && variable.of == Type::Bool
            && let [offset] = self.offsets(place)?[..]
        {
            let cell = self.instance.homes[place.variable] + offset;
            let touch = self.touch(cell)?;
            if !touch.is_assigned {
                touch.before = Bounds::of(value);
            }
            self.cells[cell] = value.into();
        }
        Some(())
    }

    fn touch(&mut self, cell: usize) -> Followed<&mut Touch> {
        self.step(self.touched.len() / 16)?;
        let place = self.touched.iter().position(|touch| touch.cell == cell).unwrap_or(self.touched.len());
        if place == self.touched.len() {
            self.touched.push(Touch { cell, before: self.cells[cell].bounds, is_assigned: false });
        }
        self.touched.get_mut(place)
    }

    /// All that `place` may be. An index outside its array is never worked out, since the rules do not fail.
    fn offsets(&mut self, place: &Place) -> Followed<Vec<usize>> {
        let mut offsets = vec![0];
        for (index, written) in place.indexes.iter().enumerate() {
            let (low, high) = self.value(written)?.bounds.ends();
            let mut deeper = Vec::new();
            for offset in offsets {
                let (axis, start) = self.instance.values.0[place.variable].slice(index, offset);
                let [from, to] =
                    [low, high + 1].map(|end| (end - i128::from(axis.first)).clamp(0, axis.len as i128));
                self.step((to - from) as usize)?;
                deeper.extend(start + from as usize..start + to as usize);
            }
            offsets = deeper;
        }
        Some(offsets)
    }

    fn load(&mut self, place: &Place) -> Followed<Value> {
        let id = place.variable;
        let role = self.program.variables[id].role;
        if role == Role::Local {
            return Some(if place.indexes.is_empty() { self.locals[id] } else { Value::ANY });
        }
        let offsets = self.offsets(place)?;
        let at = |&offset: &usize| match role {
            Role::State => self.cells[self.instance.homes[id] + offset],
            _ => self.instance.values.0[id].cells.get(offset).into(),
        };
        Some(offsets.iter().map(at).reduce(Value::join).unwrap_or(Value::ANY))
    }

    fn store(&mut self, place: &Place, value: Value) -> Followed<()> {
        let offsets = self.offsets(place)?;
        self.store_at(place.variable, &offsets, value)
    }

    fn store_at(&mut self, id: Id, offsets: &[usize], value: Value) -> Followed<()> {
        let replaces = self.is_sure && offsets.len() == 1;
        let stored = |old: Value| if replaces { value } else { value.join(old) };
        if self.program.variables[id].role != Role::State {
            self.locals[id] = stored(self.locals[id]);
            return Some(());
        }
        for cell in offsets.iter().map(|offset| self.instance.homes[id] + offset) {
            self.touch(cell)?.is_assigned = true;
            self.cells[cell] = stored(self.cells[cell]);
        }
        Some(())
    }

    pub(super) fn value(&mut self, expression: &Expression) -> Followed<Value> {
        self.step(1)?;
        Some(match &expression.kind {
            Kind::Constant(value) => (*value).into(),
            Kind::Read(place) => self.load(place)?,
            Kind::Unary(Unary::Negate, operand) => self.value(operand)?.negated(),
            Kind::Unary(operator, operand) => self
                .value(operand)?
                .single()
                .and_then(|it| operator.apply(it))
                .map_or(Value::ANY, Value::from),
            Kind::Binary(operator, parts) => self.value(&parts[0])?.apply(*operator, self.value(&parts[1])?),
            Kind::Within(parts) => {
                let (value, low, high) =
                    (self.value(&parts[0])?, self.value(&parts[1])?, self.value(&parts[2])?);
                low.apply(Binary::AtMost, value).apply(Binary::And, value.apply(Binary::AtMost, high))
            }
            Kind::If(parts) => match self.value(&parts[0])?.single() {
                Some(truth) => self.value(&parts[if truth == 1 { 1 } else { 2 }])?,
                None => self.value(&parts[1])?.join(self.value(&parts[2])?),
            },
            Kind::Call(index, arguments) => {
                let function = &self.program.functions[*index];
                self.pass(&function.parameters, arguments)?;
                self.value(&function.body)?
            }
            Kind::Fold(fold, loops, body) => {
                let (start, operator) = fold.parts();
                let mut total = Value::from(start);
                let followed = self.each(loops, true, &mut |this, is_taken| {
                    let with = total.apply(operator, this.value(body)?);
                    total = if is_taken { with } else { with.join(total) };
                    Some(())
                });
                followed.map_or(Value::ANY, |()| total)
            }
            Kind::First(axis) => self.instance.values.0[axis.array].axes[axis.index].first.into(),
            Kind::Length(axis) | Kind::SharedLength(axis, _) => {
                (self.instance.values.0[axis.array].axes[axis.index].len as i64).into()
            }
            _ => Value::ANY,
        })
    }
}
