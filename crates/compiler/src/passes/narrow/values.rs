//! The values within a loop that are the same in every round, or linear in its index. Both are worked out before the loop.

use foldhash::{HashMap, HashMapExt, HashSet};

use crate::ir::{Atom, Bounds, Expr, For, Memory, Op, Operator, Register, Routine, Temp, op_kind, visit};

/// Sums of a few values within these bounds cannot wrap round.
const SMALL: Bounds = Bounds { low: -(1 << 59), high: 1 << 59 };
/// It lies beyond all that is small.
pub(super) const FAR: i64 = 1 << 60;

/// What holds of each temp wherever it is worked out, whatever tests have come before.
pub(super) struct Facts {
    temps: Vec<Fact>,
    /// The array that is the axis of a table.
    axis: Option<usize>,
}

#[derive(Clone, Copy)]
struct Fact {
    bounds: Bounds,
    /// It is a sum or a difference, with this single value of the position as one of its terms.
    follows: Option<usize>,
    /// It may depend on the axis.
    reads_axis: bool,
}

/// `slope * index + offset`.
#[derive(Clone, Copy)]
pub(super) struct Linear {
    pub(super) slope: Atom,
    pub(super) offset: Atom,
}

#[derive(Clone, Copy)]
pub(super) enum Value {
    Fixed(Atom),
    /// The value, the slope and the offset are all small.
    Linear(Linear),
    /// With how it is worked out, unless it is the index of an inner loop.
    Other(Option<Expr>),
}

pub(super) struct Values<'r, 'a> {
    routine: &'r mut Routine<'a>,
    pub(super) facts: &'r mut Facts,
    /// The temps of the body.
    temps: HashMap<Temp, Value>,
    /// What may have been written since the loop began.
    arrays: HashSet<usize>,
    registers: HashSet<Register>,
    /// The differences that have been written before the loop, each with its operands.
    differences: HashMap<Atom, (Atom, Atom)>,
    /// For each register that the body declares, the rest of that list.
    scopes: HashMap<Register, &'r [Op]>,
}

impl Facts {
    pub(super) fn of(routine: &Routine, axis: Option<usize>) -> Facts {
        let unknown = Fact { bounds: Bounds::ANY, follows: None, reads_axis: false };
        let mut facts = Facts { temps: vec![unknown; routine.temps], axis };
        visit(&routine.ops, &mut |op| {
            if let Op::Let(temp, expr) = *op {
                facts.temps[temp] = facts.of_expr(expr, routine);
            } else if let Op::For(each) = op {
                let (low, high) = (facts.bounds(each.low).low, facts.bounds(each.high).high);
                let reads_axis = facts.reads_axis(each.low) || facts.reads_axis(each.high);
                facts.temps[each.index] =
                    Fact { bounds: Bounds { low, high: high.max(low) }, follows: None, reads_axis };
            }
        });
        facts
    }

    fn of_expr(&self, expr: Expr, routine: &Routine) -> Fact {
        let bounds = match expr {
            Expr::Binary(operator, left, right) => {
                Bounds::of_result(operator, self.bounds(left), self.bounds(right))
            }
            Expr::Select(_, then, otherwise) => self.bounds(then).join(self.bounds(otherwise)),
            Expr::Load(Memory::Table(table), _) => routine.tables[table].bounds(),
            Expr::Load(Memory::State { array, in_range: true }, _) => routine.arrays[array].bounds(),
            Expr::Codes { array, count, .. } => routine.arrays[array].code_bounds(count),
            Expr::IsListed(..) => Bounds::TRUTH,
            Expr::Get(_) | Expr::Load(..) => Bounds::ANY,
        };
        let follows = match expr {
            Expr::Load(Memory::State { array, .. }, _) if routine.arrays[array].is_single() => Some(array),
            Expr::Binary(Operator::Add | Operator::Subtract, left, right) => {
                self.follows(left).or(self.follows(right))
            }
            Expr::Get(_)
            | Expr::Binary(..)
            | Expr::Select(..)
            | Expr::Load(..)
            | Expr::Codes { .. }
            | Expr::IsListed(..) => None,
        };
        let reads_axis = match expr {
            // Nothing is known of what was stored.
            Expr::Get(_) | Expr::Load(Memory::Array(_), _) | Expr::Codes { .. } => self.axis.is_some(),
            Expr::Load(Memory::State { array, .. }, _) if self.axis == Some(array) => true,
            Expr::Binary(..) | Expr::Select(..) | Expr::Load(..) | Expr::IsListed(..) => {
                { expr }.atoms_mut().any(|atom| self.reads_axis(*atom))
            }
        };
        Fact { bounds, follows, reads_axis }
    }

    pub(super) fn write(&mut self, expr: Expr, routine: &mut Routine) -> Atom {
        self.temps.push(self.of_expr(expr, routine));
        routine.value(expr)
    }

    pub(super) fn reads_axis(&self, atom: Atom) -> bool {
        atom.temp().is_some_and(|temp| self.temps[temp].reads_axis)
    }

    pub(super) fn bounds(&self, atom: Atom) -> Bounds {
        match atom {
            Atom::Constant(value) => Bounds::of(value),
            Atom::Temp(temp) => self.temps[temp].bounds,
        }
    }

    pub(super) fn follows(&self, atom: Atom) -> Option<usize> {
        self.temps[atom.temp()?].follows
    }

    /// Whether the exact result of this operation is small.
    pub(super) fn is_small(&self, operator: Operator, left: Atom, right: Atom) -> bool {
        SMALL.covers(Bounds::of_result(operator, self.bounds(left), self.bounds(right)))
    }

    /// Forgets the temps from `first` on.
    pub(super) fn truncate(&mut self, first: Temp) {
        self.temps.truncate(first);
    }
}

impl<'r, 'a> Values<'r, 'a> {
    /// `None` unless the index is small.
    pub(super) fn within(each: &'r For, routine: &'r mut Routine<'a>, facts: &'r mut Facts) -> Option<Self> {
        if !SMALL.covers(facts.bounds(Atom::Temp(each.index))) {
            return None;
        }
        let mut values = Values {
            routine,
            facts,
            temps: HashMap::new(),
            arrays: HashSet::default(),
            registers: HashSet::default(),
            scopes: HashMap::new(),
            differences: HashMap::new(),
        };
        values.temps.insert(each.index, Value::Linear(Linear { slope: 1.into(), offset: 0.into() }));
        // Each value of a parameter begins with the position as it was.
        visit(&each.body, &mut |op| values.note_write(op, !each.is_parameter));
        visit(&each.body, &mut |op| values.step(op));
        values.note_scopes(&each.body);
        Some(values)
    }

    fn note_scopes(&mut self, ops: &'r [Op]) {
        for (place, op) in ops.iter().enumerate() {
            if let Op::Declare(register, _) = op {
                self.scopes.insert(*register, &ops[place..]);
            }
            for body in op.bodies() {
                self.note_scopes(body);
            }
        }
    }

    /// `None` if the body does not declare it.
    pub(super) fn scope_of(&self, register: Register) -> Option<&'r [Op]> {
        self.scopes.get(&register).copied()
    }

    fn note_write(&mut self, op: &Op, counts_position: bool) {
        match *op {
            Op::Declare(register, _) | Op::Set(register, _) => drop(self.registers.insert(register)),
            Op::Store(Memory::Array(array), ..) => drop(self.arrays.insert(array)),
            Op::Store(Memory::State { array, .. }, ..) if counts_position => drop(self.arrays.insert(array)),
            Op::Let(..) | Op::Store(..) | op_kind!(Check | Jump | Nest | Offer | Hint) => {}
        }
    }

    fn step(&mut self, op: &Op) {
        if let Op::Let(temp, expr) = *op {
            let fixed = self.hoist(expr).map(Value::Fixed);
            let value = fixed.or_else(|| self.linear(expr).map(Value::Linear));
            self.temps.insert(temp, value.unwrap_or(Value::Other(Some(expr))));
        }
        if let Op::For(inner) = op {
            self.temps.insert(inner.index, Value::Other(None));
        }
        // Within an inner loop, a load may come after a store that is written below it.
        if matches!(op, Op::Store(..) | Op::For(_) | Op::Loop(_)) {
            visit(std::slice::from_ref(op), &mut |op| self.note_write(op, true));
        }
    }

    pub(super) fn get(&self, atom: Atom) -> Value {
        atom.temp().and_then(|temp| self.temps.get(&temp).copied()).unwrap_or(Value::Fixed(atom))
    }

    /// Works `expr` out before the loop, in a way that cannot fail, if it is the same in every round.
    fn hoist(&mut self, mut expr: Expr) -> Option<Atom> {
        for atom in expr.atoms_mut() {
            let Value::Fixed(fixed) = self.get(*atom) else { return None };
            *atom = fixed;
        }
        match expr {
            Expr::Get(register) if !self.registers.contains(&register) => Some(self.write(expr)),
            Expr::Binary(operator, _, divisor)
                if operator.divides() && self.facts.bounds(divisor).low <= 0 =>
            {
                None
            }
            Expr::Binary(operator, left, right) if !operator.is_call() => {
                Some(self.binary(operator.unchecked(), left, right))
            }
            Expr::Select(..) => Some(self.write(expr)),
            Expr::Load(Memory::Array(array) | Memory::State { array, .. }, _)
                if self.arrays.contains(&array) =>
            {
                None
            }
            Expr::Load(memory @ (Memory::Table(_) | Memory::Array(_) | Memory::State { .. }), offset) => {
                // The tests within the body may be all that keeps the offset within its memory.
                let last = self.routine.len_of(memory).checked_sub(1)?;
                let offset = self.clamp(offset, Bounds { low: 0, high: last as i64 });
                Some(self.write(Expr::Load(memory, offset)))
            }
            Expr::Get(_) | Expr::Binary(..) | Expr::Load(..) | Expr::Codes { .. } | Expr::IsListed(..) => {
                None
            }
        }
    }

    fn linear(&mut self, expr: Expr) -> Option<Linear> {
        let Expr::Binary(operator, left, right) = expr else { return None };
        if !self.facts.is_small(operator, left, right) {
            return None;
        }
        let operator = operator.unchecked();
        let (one, other) = (self.as_linear(left)?, self.as_linear(right)?);
        let zero = Atom::Constant(0);
        let (slopes, offsets) = match operator {
            Operator::Add | Operator::Subtract => ((one.slope, other.slope), (one.offset, other.offset)),
            Operator::Multiply if other.slope == zero => {
                ((one.slope, other.offset), (one.offset, other.offset))
            }
            Operator::Multiply if one.slope == zero => {
                ((one.offset, other.slope), (one.offset, other.offset))
            }
            _ => return None,
        };
        let mut exact = |(left, right)| {
            self.facts.is_small(operator, left, right).then(|| self.binary(operator, left, right))
        };
        Some(Linear { slope: exact(slopes)?, offset: exact(offsets)? })
    }

    /// A fixed value that lies beyond [`FAR`] is given as that. It then compares alike with all that is small.
    pub(super) fn as_linear(&mut self, atom: Atom) -> Option<Linear> {
        match self.get(atom) {
            Value::Fixed(value) => {
                Some(Linear { slope: 0.into(), offset: self.clamp(value, Bounds { low: -FAR, high: FAR }) })
            }
            Value::Linear(linear) => Some(linear),
            Value::Other(_) => None,
        }
    }

    fn clamp(&mut self, value: Atom, within: Bounds) -> Atom {
        let value = self.binary(Operator::Max, value, within.low);
        self.binary(Operator::Min, value, within.high)
    }

    /// Writes nothing where the bounds settle the result.
    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: impl Into<Atom>,
        right: impl Into<Atom>,
    ) -> Atom {
        let (left, right) = (left.into(), right.into());
        let (one, other) = (self.facts.bounds(left), self.facts.bounds(right));
        if let Some(result) = Bounds::of_result(operator, one, other).single() {
            return result.into();
        }
        match operator {
            _ if right.constant().is_some() && right.constant() == operator.identity() => left,
            _ if operator.commutes() && left.constant().is_some() && right.constant().is_none() => {
                self.binary(operator, right, left)
            }
            Operator::Subtract => match (left, self.differences.get(&right).copied()) {
                (_, Some((Atom::Constant(0), negated))) => self.binary(Operator::Add, left, negated),
                (Atom::Constant(0), Some((greater, less))) => self.binary(operator, less, greater),
                _ => {
                    let difference = self.write(Expr::Binary(operator, left, right));
                    self.differences.insert(difference, (left, right));
                    difference
                }
            },
            Operator::Min if one.high <= other.low => left,
            Operator::Max if one.low >= other.high => left,
            _ => self.write(Expr::Binary(operator, left, right)),
        }
    }

    pub(super) fn select(&mut self, test: Atom, then: Atom, otherwise: Atom) -> Atom {
        match test {
            Atom::Constant(0) => otherwise,
            Atom::Temp(_) if then != otherwise => self.write(Expr::Select(test, then, otherwise)),
            _ => then,
        }
    }

    fn write(&mut self, expr: Expr) -> Atom {
        self.facts.write(expr, self.routine)
    }
}
