//! Works out before all moves what several of them need, if it depends on the given position alone.

use foldhash::{HashMap, HashMapExt};

use crate::ir::{Atom, Bounds, Expr, Memory, Op, Routine, Temp, any, op_kind, visit, visit_mut};

/// A cheaper value is as quickly worked out again as it is kept.
const LEAST_COST: usize = 8;

/// A value that can be worked out at the start, whatever the position.
struct Invariant {
    /// Its operands are the numbers of other invariants.
    expr: Expr,
    /// These hold without any test.
    bounds: Bounds,
    cost: usize,
    occurrences: usize,
}

#[derive(Default)]
struct Invariants {
    all: Vec<Invariant>,
    numbers: HashMap<Expr, usize>,
    /// The invariant that each temp holds, if any.
    of_temp: HashMap<Temp, usize>,
}

pub(super) fn run(routine: &mut Routine) {
    let mut invariants = Invariants::default();
    invariants.find_in(&routine.ops, routine, &mut false);
    let is_hoisted = invariants.choose();
    if !is_hoisted.contains(&true) {
        return;
    }
    let mut ops = std::mem::take(&mut routine.ops);
    let mut atoms = HashMap::new();
    for (number, invariant) in invariants.all.iter().enumerate().filter(|(number, _)| is_hoisted[*number]) {
        let mut expr = invariant.expr;
        for atom in expr.atoms_mut() {
            if let Atom::Temp(operand) = atom {
                *atom = atoms[operand];
            }
        }
        atoms.insert(number, routine.value(expr));
    }

    let worthwhile =
        |temp: &Temp| invariants.of_temp.get(temp).filter(|&&number| invariants.is_worthwhile(number));
    let mut is_pinned = vec![false; invariants.all.len()];
    visit(&ops, &mut |op| {
        if matches!(op, Op::Let(temp, _) if worthwhile(temp).is_some()) {
            return;
        }
        for temp in op.atoms().filter_map(Atom::temp) {
            if let Some(&number) = worthwhile(&temp) {
                is_pinned[number] = true;
            }
        }
    });
    for number in (0..is_pinned.len()).filter(|&number| is_pinned[number]) {
        routine.push(Op::Pin(atoms[&number]));
    }
    visit_mut(&mut ops, &mut |op| {
        for atom in op.atoms_mut() {
            if let Atom::Temp(temp) = atom
                && let Some(number) = worthwhile(temp)
            {
                *atom = atoms[number];
            }
        }
    });
    routine.ops.extend(ops);
}

impl Invariants {
    /// `has_stored` says whether this move may have changed the position by now.
    fn find_in(&mut self, ops: &[Op], routine: &Routine, has_stored: &mut bool) {
        let stores = |op: &Op| matches!(op, Op::Store(Memory::State { .. }, ..));
        for op in ops {
            match op {
                Op::Let(temp, expr) => self.note(*temp, *expr, routine, *has_stored),
                Op::Move(_, body) => self.find_in(body, routine, &mut false),
                Op::Declare(..)
                | Op::Set(..)
                | Op::Store(..)
                | Op::Block(..)
                | Op::Loop(_)
                | Op::For(_)
                | Op::Catch(..)
                | op_kind!(Check | Jump | Offer | Hint) => {
                    let repeats = matches!(op, Op::Loop(_) | Op::For(_));
                    *has_stored |= stores(op);
                    for body in op.bodies() {
                        *has_stored |=
                            repeats && !any(body, &|op| matches!(op, Op::Move(..))) && any(body, &stores);
                        self.find_in(body, routine, has_stored);
                    }
                }
            }
        }
    }

    #[inline(never)]
    fn note(&mut self, temp: Temp, mut expr: Expr, routine: &Routine, has_stored: bool) {
        let mut cost = 1;
        for atom in expr.atoms_mut() {
            if let Atom::Temp(operand) = atom {
                let Some(&number) = self.of_temp.get(operand) else { return };
                *operand = number;
                cost = LEAST_COST.min(cost + self.all[number].cost);
            }
        }
        let Some(bounds) = self.bounds_if_safe(expr, routine, has_stored) else { return };
        cost += usize::from(matches!(expr, Expr::Load(..) | Expr::Codes { .. }));
        let number = *self.numbers.entry(expr).or_insert(self.all.len());
        if number == self.all.len() {
            self.all.push(Invariant { expr, bounds, cost, occurrences: 0 });
        }
        self.all[number].occurrences += 1;
        self.of_temp.insert(temp, number);
    }

    fn bounds_if_safe(&self, expr: Expr, routine: &Routine, has_stored: bool) -> Option<Bounds> {
        let bounds = |atom| match atom {
            Atom::Constant(value) => Bounds::of(value),
            Atom::Temp(number) => self.all[number].bounds,
        };
        match expr {
            Expr::Binary(operator, _, divisor) if operator.divides() && bounds(divisor).low <= 0 => None,
            Expr::Binary(operator, left, right) if !operator.is_checked() => {
                Some(Bounds::of_result(operator, bounds(left), bounds(right)))
            }
            Expr::Select(_, then, otherwise) => Some(bounds(then).join(bounds(otherwise))),
            Expr::Load(memory, offset) if !bounds(offset).is_below(routine.len_of(memory)) => None,
            Expr::Load(Memory::Table(table), _) => Some(routine.tables[table].bounds()),
            Expr::Load(Memory::State { array, in_range: true }, _) if !has_stored => {
                Some(routine.arrays[array].bounds())
            }
            Expr::Codes { array, count, .. } if !has_stored => Some(routine.arrays[array].code_bounds(count)),
            Expr::Get(_) | Expr::Binary(..) | Expr::Load(..) | Expr::Codes { .. } | Expr::IsListed(..) => {
                None
            }
        }
    }

    fn is_worthwhile(&self, number: usize) -> bool {
        self.all[number].occurrences > 1 && self.all[number].cost >= LEAST_COST
    }

    /// Those that are worthwhile, and all that they are worked out from.
    fn choose(&self) -> Vec<bool> {
        let mut is_hoisted: Vec<bool> =
            (0..self.all.len()).map(|number| self.is_worthwhile(number)).collect();
        for number in (0..self.all.len()).rev() {
            let mut expr = self.all[number].expr;
            for operand in expr.atoms_mut().filter_map(|atom| atom.temp()) {
                is_hoisted[operand] |= is_hoisted[number];
            }
        }
        is_hoisted
    }
}
