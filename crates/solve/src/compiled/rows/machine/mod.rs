//! Follows every symbolic path that the positions of a row take through the code, by backtracking.
//!
//! A path is a range of indexes and a *path condition*, which constrains residual expressions. Where an instruction has
//! two outcomes, one is left as a choice point, and the instruction runs again for it later.
//!
//! No solver checks the path condition, so a path may be infeasible: no index takes it. Such a path can meet what the
//! compiler has proved impossible, such as an offset outside its array, and is then dropped.

mod listing;
mod narrowing;

use bestplay_compiler::ir::{Bounds, Operator};
use bestplay_input::Allowed;
use bestplay_language::CheckedRules;
use narrowing::Constraint;

use super::affine::apply_affine;
use super::code::{Instruction, NO_MOVE, RowCode, Slot};
use super::row_layout::{RowLayout, code_of};
use super::symbols::{Stored, Symbol};
use super::template::{SymbolicMove, Template};
use super::trace::{Number, Trace};
use super::trace_tree::TraceTree;
use crate::rows::node::Node;
use crate::rows::{Residuals, RowKey, Target};

/// Each fork on a constraint adds a transition that every index must test. A regular move makes at most so many.
const MOST_FORKS: u32 = 48;

pub(super) struct Machine<'a> {
    rules: &'a CheckedRules,
    code: &'a RowCode<'a>,
    row_layout: RowLayout<'a>,
    residuals: Residuals<'a>,
    trace: Trace<'a>,
    template: Template,
    earlier: TraceTree,
    slots: Vec<Stored>,
    /// The slots that were written and their old values, for backtracking.
    trail: Vec<(Slot, Stored)>,
    constraints: Vec<Constraint>,
    /// The instruction that is running, and the range of indexes of this path.
    at: u32,
    first: Number,
    last: Number,
    /// This path has made a move in its scope.
    has_offered: bool,
    /// The paths still to be followed: where each resumes, and the constraint that it adds there.
    choice_points: Vec<(Snapshot, Option<Constraint>)>,
    scopes: Vec<Scope>,
    /// The scopes that have been opened for this row.
    opened: u32,
    irregular: Option<usize>,
    /// The work of this step beyond the usual, in steps.
    extra_steps: u64,
    has_too_many_forks: bool,
}

/// A state of the machine that it can backtrack to.
#[derive(Clone, Copy)]
struct Snapshot {
    at: u32,
    first: Number,
    last: Number,
    has_offered: bool,
    trail: usize,
    constraints: usize,
}

struct Scope {
    /// The state in which the scope was opened, but at its closing instruction.
    close: Snapshot,
    /// The number of choice points that were pending when it was opened.
    choice_points: usize,
    number: u32,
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
            trace: Trace::new(&code.tables),
            template: Template::default(),
            earlier: TraceTree::default(),
            slots: code.slots.iter().map(|&value| Symbol::fixed(value).into()).collect(),
            trail: Vec::new(),
            constraints: Vec::new(),
            at: 0,
            first: Number::fixed(0),
            last: Number::fixed(0),
            has_offered: false,
            opened: 0,
            choice_points: Vec::new(),
            scopes: Vec::new(),
            irregular: None,
            extra_steps: 0,
            has_too_many_forks: false,
        }
    }

    /// Runs one instruction, and returns the place of the next.
    #[inline(always)]
    fn run(&mut self, instruction: &Instruction) -> Result<u32, PathEnd> {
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
                    let value = self.pin(self.get(cell));
                    codes = codes << allowed.bits() | code_of(allowed, value).ok_or(PathEnd::Impossible)?;
                }
                self.set(to, Symbol::fixed(codes.cast_signed()));
            }
            Instruction::IsListed { to, value, allowed } => {
                let value = self.pin(self.get(value));
                self.set(to, Symbol::fixed(allowed.contains(value).into()));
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
                    number: self.opened,
                    origin,
                    forks: 0,
                });
                self.opened += 1;
                self.has_offered = false;
            }
            Instruction::Close => return Ok(self.close()),
            Instruction::Over => return Err(PathEnd::Reached(Target::Over)),
            Instruction::Offer { points, finishes, bounds } => {
                self.offer(self.get(points), finishes, bounds)?
            }
        }
        Ok(self.at + 1)
    }

    #[inline(always)]
    fn get(&self, slot: Slot) -> Symbol {
        self.slots[slot as usize].into()
    }

    #[inline(always)]
    fn set(&mut self, slot: Slot, value: Symbol) {
        self.trail.push((slot, std::mem::replace(&mut self.slots[slot as usize], value.into())));
    }

    fn snapshot(&self) -> Snapshot {
        let Machine { at, first, last, has_offered, .. } = *self;
        Snapshot {
            at,
            first,
            last,
            has_offered,
            trail: self.trail.len(),
            constraints: self.constraints.len(),
        }
    }

    fn restore(&mut self, snapshot: Snapshot) {
        for (slot, value) in self.trail.drain(snapshot.trail..).rev() {
            self.slots[slot as usize] = value;
        }
        self.constraints.truncate(snapshot.constraints);
        self.first = snapshot.first;
        self.last = snapshot.last;
        self.has_offered = snapshot.has_offered;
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
    #[inline]
    fn split_after(&mut self, last: Number) {
        if self.trace.is_less(last, self.last) {
            let first = self.trace.binary(Operator::Add, last, Number::fixed(1));
            self.choice_points.push((Snapshot { first, ..self.snapshot() }, None));
            self.last = last;
        }
    }

    /// Whether this path has only one index.
    #[inline]
    fn is_lone(&mut self) -> bool {
        !self.trace.is_less(self.first, self.last)
    }

    /// The last resort for a value that must be a number: the path goes on with its first index alone. A row that needs
    /// much of this is *irregular*.
    fn isolate_first_index(&mut self) {
        if !self.is_lone() {
            self.irregular = self.origin().or(self.irregular);
            self.split_after(self.first);
        }
    }

    fn origin(&self) -> Option<usize> {
        let origin = self.scopes.last()?.origin;
        if origin == NO_MOVE { None } else { Some(origin as usize) }
    }

    fn check(&mut self, test: Symbol) -> Result<(), PathEnd> {
        if self.holds(test) { Ok(()) } else { Err(PathEnd::Reached(Target::Fault)) }
    }

    #[inline(always)]
    fn binary(&mut self, operator: Operator, left: Symbol, right: Symbol) -> Result<Symbol, PathEnd> {
        let (Some(left), Some(right)) = (left.constant(), right.constant()) else {
            return self.symbolic_binary(operator, left, right);
        };
        let end = if operator.is_checked() { PathEnd::Reached(Target::Fault) } else { PathEnd::Impossible };
        self.trace.checked(operator, left, right).map(Symbol::same).ok_or(end)
    }

    fn symbolic_binary(
        &mut self,
        operator: Operator,
        left: Symbol,
        right: Symbol,
    ) -> Result<Symbol, PathEnd> {
        if let Some((value, last)) =
            apply_affine(operator, [left, right], [self.first, self.last], &mut self.trace)
        {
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
    #[inline]
    fn residual(&mut self, node: Node<Symbol>) -> Symbol {
        if let Node::LookUp(table, Symbol::Affine { base, step: 0 }) = node {
            return Symbol::same(self.trace.result(Node::LookUp(table, base)));
        }
        if !self.is_lone() {
            match self.template.expressions.add(node, &mut self.trace) {
                Some(residual) => return residual,
                None => self.isolate_first_index(),
            }
        }
        let expressions = &self.template.expressions;
        self.extra_steps += u64::from(expressions.size_with(node) - 1);
        Symbol::same(expressions.node_at(node, self.first, &mut self.trace))
    }

    fn cell(&mut self, home: Slot, len: u32, offset: Slot) -> Result<Slot, PathEnd> {
        match u32::try_from(self.pin(self.get(offset))) {
            Ok(offset) if offset < len => Ok(home + offset),
            _ => Err(PathEnd::Impossible),
        }
    }

    /// The key of the row in which the position now lies, or `None` if a cell is outside its type. The cells that differ
    /// from row to row are left out of it, and added to the codes of the template.
    fn row_key(&mut self) -> Option<RowKey> {
        let mut key = 0;
        for at in 0..self.row_layout.cells.len() {
            let cell = self.row_layout.cells[at];
            let value = self.concretize(self.slots[cell.slot].into());
            if value.is_fixed() || matches!(cell.allowed, Allowed::Listed(_)) {
                key |= RowKey::from(code_of(cell.allowed, self.trace.pin(value))?) << cell.shift;
            } else if self.trace.is_within(value, cell.bounds()) {
                let code = self.trace.binary(Operator::Subtract, value, Number::fixed(cell.bounds().low));
                self.template.codes.push((code, cell.shift));
            } else {
                return None;
            }
        }
        Some(key)
    }

    fn offer(&mut self, points: Symbol, finishes: bool, bounds: Bounds) -> Result<(), PathEnd> {
        let first_code = self.template.codes.len();
        let mut target = Target::Finish;
        let mut next = Symbol::fixed(0);
        if !finishes {
            target = Target::Row(self.row_key().ok_or(PathEnd::Impossible)?);
            let RowLayout { axis, least, .. } = self.row_layout;
            next = self.binary(Operator::Subtract, self.slots[axis].into(), Symbol::fixed(least))?;
        }
        let Some(end) = self.end_in(target) else { return Ok(()) };
        let codes = first_code..self.template.codes.len();
        let fork = if self.has_offered { None } else { self.scopes.last().map(|scope| scope.number) };
        self.has_offered = true;
        self.template.add(SymbolicMove { points, next, codes, bounds, fork, ..end }, &mut self.trace);
        Ok(())
    }

    /// A move to `target` for no points, on the indexes of this path. `None` if it is seen to have none.
    fn end_in(&mut self, target: Target) -> Option<SymbolicMove> {
        let mut mask = self.mask();
        if let Some(constant) = mask.constant() {
            mask = self.trace.holds(constant).then_some(Symbol::fixed(1))?;
        }
        Some(SymbolicMove {
            indexes: [self.first, self.last],
            mask,
            points: Symbol::fixed(0),
            next: Symbol::fixed(0),
            target,
            codes: 0..0,
            bounds: Bounds::of(0),
            origin: self.origin().unwrap_or(usize::MAX),
            fork: None,
        })
    }
}
