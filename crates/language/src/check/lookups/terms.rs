//! Values within a round, written in terms of the counter and of the variables as they are before the loop.

use std::collections::{HashMap, HashSet};

use crate::program::{Expression, Id, Kind, Node, Place, Program, Role, Statement};

/// A variable stands for no larger expression, so that a chain of `let`s cannot double it each time.
const MOST_HELD: usize = 128;

/// An expression that reads the counter and constants alone, which is a *column*, or that is the same in every round.
#[derive(Clone)]
pub(super) struct Term {
    pub(super) expression: Expression,
    pub(super) uses: Uses,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    pub(super) counter: bool,
    pub(super) variables: bool,
    pub(super) arrays: bool,
    pub(super) loops: bool,
}

#[derive(Clone)]
pub(super) enum Value {
    Term(Term),
    /// Anything else, with bounds that are the same in every round, if any are known.
    Between(Option<Box<[Expression; 2]>>),
}

pub(super) struct Symbols<'p> {
    pub(super) program: &'p Program,
    counter: Id,
    /// The variables that are in scope at the loop, and those that an earlier round may have assigned.
    pub(super) outer: &'p HashSet<Id>,
    changing: &'p HashSet<Id>,
    /// What this round has assigned so far.
    pub(super) assigned: HashMap<Id, Value>,
    pub(super) steps_left: usize,
}

impl Term {
    pub(super) fn is_constant(&self) -> bool {
        !self.uses.counter && !self.uses.variables
    }
}

impl Value {
    pub(super) fn literal(&self) -> Option<i64> {
        if let Value::Term(term) = self { literal(&term.expression) } else { None }
    }
}

impl<'p> Symbols<'p> {
    pub(super) fn new(
        program: &'p Program,
        counter: Id,
        outer: &'p HashSet<Id>,
        changing: &'p HashSet<Id>,
        steps_left: usize,
    ) -> Self {
        Symbols { program, counter, outer, changing, assigned: HashMap::new(), steps_left }
    }

    /// `None` once the steps are used up.
    pub(super) fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.saturating_sub(steps);
        (self.steps_left > 0).then_some(())
    }

    pub(super) fn assign(&mut self, id: Id, value: Value) {
        let is_large = matches!(&value, Value::Term(term) if term.expression.size > MOST_HELD);
        self.assigned.insert(id, if is_large { Value::Between(None) } else { value });
    }

    /// Whether a variable may differ from what it was before the loop.
    pub(super) fn has_changed(&self, id: Id) -> bool {
        id == self.counter || self.assigned.contains_key(&id) || self.changing.contains(&id)
    }

    /// `written` as a term, if it is one.
    pub(super) fn term(&mut self, written: &Expression) -> Option<Term> {
        let mut uses = Uses::default();
        let expression = self.substitute(written, &mut uses)?;
        let is_mixed = uses.counter && (uses.variables || uses.loops);
        if is_mixed { None } else { Some(Term { expression, uses }) }
    }

    fn substitute(&mut self, written: &Expression, uses: &mut Uses) -> Option<Expression> {
        self.spend(1)?;
        match &written.kind {
            Kind::Read(place) | Kind::RowLength(place) => {
                if let (Some(Value::Term(held)), []) = (self.assigned.get(&place.variable), &*place.indexes) {
                    uses.add(held.uses);
                    return Some(held.expression.clone());
                }
                if place.variable == self.counter {
                    uses.counter = true;
                } else {
                    self.note_read(place, uses)?;
                }
            }
            Kind::Call(function, _) => self.note_reads(&self.program.functions[*function].body, uses)?,
            Kind::Fold(..) => {
                self.note_reads(written, uses)?;
                return Some(written.clone());
            }
            Kind::Body(_) | Kind::Roll(_) | Kind::Fact(_) | Kind::CountModulo(_) => return None,
            _ => {}
        }
        let mut operands = Vec::new();
        for operand in written.kind.operands() {
            operands.push(self.substitute(operand, uses)?);
        }
        with_operands(written, operands)
    }

    /// `None` if the variable may have changed.
    fn note_read(&self, place: &Place, uses: &mut Uses) -> Option<()> {
        let role = self.program.variables[place.variable].role;
        uses.variables |= role != Role::Constant;
        uses.arrays |= !place.indexes.is_empty();
        (!self.has_changed(place.variable)).then_some(())
    }

    /// The same for all that `code` reads, but for its own locals. Such code is taken as it is.
    #[inline(never)]
    fn note_reads(&mut self, code: &Expression, uses: &mut Uses) -> Option<()> {
        let program = self.program;
        for node in program.nodes([Node::Expression(code)]) {
            self.spend(1)?;
            match node {
                Node::Expression(Expression { kind: Kind::Read(place), .. }) => {
                    let id = place.variable;
                    let is_local = program.variables[id].role == Role::Local;
                    if !is_local || self.outer.contains(&id) || self.assigned.contains_key(&id) {
                        self.note_read(place, uses)?;
                    }
                }
                Node::Expression(Expression { kind: Kind::Fact(_) | Kind::Roll(_), .. }) => return None,
                Node::Loop(_) | Node::Statement(Statement::While(..)) => uses.loops = true,
                Node::Expression(_) | Node::Statement(_) => {}
            }
        }
        Some(())
    }
}

impl Uses {
    fn add(&mut self, other: Uses) {
        self.counter |= other.counter;
        self.variables |= other.variables;
        self.arrays |= other.arrays;
        self.loops |= other.loops;
    }
}

#[inline(never)]
fn with_operands(written: &Expression, mut operands: Vec<Expression>) -> Option<Expression> {
    let size_of = |operands: &[Expression]| operands.iter().map(|operand| operand.size).sum::<usize>();
    let size = written.size + size_of(&operands) - size_of(written.kind.operands());
    let kind = match &written.kind {
        Kind::Read(place) => Kind::Read(Place { indexes: operands, ..*place }),
        Kind::RowLength(place) => Kind::RowLength(Place { indexes: operands, ..*place }),
        Kind::Unary(operator, _) => Kind::Unary(*operator, operands.pop()?.into()),
        Kind::Among(_, characters) => Kind::Among(operands.pop()?.into(), characters.clone()),
        Kind::Binary(operator, _) => Kind::Binary(*operator, operands.try_into().ok()?),
        Kind::Within(_) => Kind::Within(operands.try_into().ok()?),
        Kind::If(_) => Kind::If(operands.try_into().ok()?),
        Kind::Call(function, _) => Kind::Call(*function, operands),
        other => other.clone(),
    };
    Some(Expression { kind, span: written.span, size })
}

fn literal(expression: &Expression) -> Option<i64> {
    if let Kind::Constant(value) = expression.kind { Some(value) } else { None }
}

/// Whether two terms are written alike.
pub(super) fn same(one: &Expression, other: &Expression) -> bool {
    let are_alike = match (&one.kind, &other.kind) {
        (Kind::Constant(one), Kind::Constant(other)) => one == other,
        (Kind::Read(one), Kind::Read(other)) | (Kind::RowLength(one), Kind::RowLength(other)) => {
            one.variable == other.variable
        }
        (Kind::Unary(one, _), Kind::Unary(other, _)) => one == other,
        (Kind::Binary(one, _), Kind::Binary(other, _)) => one == other,
        (Kind::Among(_, one), Kind::Among(_, other)) => one == other,
        (Kind::Call(one, _), Kind::Call(other, _)) => one == other,
        (Kind::Within(_), Kind::Within(_)) | (Kind::If(_), Kind::If(_)) => true,
        (Kind::First(one), Kind::First(other)) | (Kind::Length(one), Kind::Length(other)) => one == other,
        (Kind::Measure(one), Kind::Measure(other)) => one == other,
        // A counter belongs to one fold.
        (Kind::Fold(_, one, _), Kind::Fold(_, other, _)) => return one[0].variable == other[0].variable,
        _ => false,
    };
    are_alike && one.kind.operands().iter().zip(other.kind.operands()).all(|(one, other)| same(one, other))
}

/// Adds `new` unless `known` has it, and returns its place.
pub(super) fn add_once(known: &mut Vec<Expression>, new: &Expression) -> usize {
    known.iter().position(|known| same(known, new)).unwrap_or_else(|| {
        known.push(new.clone());
        known.len() - 1
    })
}
