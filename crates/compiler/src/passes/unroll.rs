//! Writes short loops with constant ranges out. A run takes the outermost that will stay small, since
//! their indexes may make inner loops constant, or fit for tables.

use foldhash::{HashMap, HashMapExt, HashSet};

use super::tabulate;
use crate::ir::{Atom, Expr, For, Memory, Op, Routine, op_kind, size, visit_mut};

const MOST_ROUNDS: u64 = 64;
/// The operations that a loop may be unrolled to. Compiling takes some microseconds for each.
const LOOP_OPS: usize = 1500;
/// The same for the values of a move's parameters, which gain the most.
const MOVE_OPS: usize = 4500;
/// The same for a loop around one that stays, where most of the time goes.
const OUTER_LOOP_OPS: usize = 600;
/// No routine grows past this.
const ALL_OPS: usize = 10_000;

/// Whether a loop with a constant range is worth writing out.
type Pays = fn(&For, &Routine) -> bool;

/// Says whether any loop was unrolled.
pub(super) fn run(routine: &mut Routine) -> bool {
    unroll(routine, ALL_OPS, |each, routine| {
        let mut constants = HashSet::from_iter([Atom::Temp(each.index)]);
        Forecast::of(&each.body, routine, &mut constants).unrolled_size(each).is_some()
    })
}

/// The same for the parameters of a routine that is only analysed, and so may grow larger.
pub(super) fn parameters(routine: &mut Routine) -> bool {
    unroll(routine, 4 * ALL_OPS, |each, _| each.is_parameter && !each.body.is_empty())
}

fn unroll(routine: &mut Routine, most_ops: usize, pays: Pays) -> bool {
    let mut ops = std::mem::take(&mut routine.ops);
    let mut room = most_ops.saturating_sub(size(&ops));
    let has_changed = unroll_in(&mut ops, pays, routine, &mut room);
    routine.ops = ops;
    has_changed
}

fn unroll_in(ops: &mut Vec<Op>, pays: Pays, routine: &mut Routine, room: &mut usize) -> bool {
    let mut has_changed = false;
    for mut op in std::mem::take(ops) {
        if let Op::For(each) = &op
            && write_out(each, pays, routine, room, ops)
        {
            has_changed = true;
            continue;
        }
        for body in op.bodies_mut() {
            has_changed |= unroll_in(body, pays, routine, room);
        }
        ops.push(op);
    }
    has_changed
}

/// Says whether the loop is short enough.
#[inline(never)]
fn write_out(each: &For, pays: Pays, routine: &mut Routine, room: &mut usize, out: &mut Vec<Op>) -> bool {
    let Some((low, high)) = each.fixed_range().filter(|_| pays(each, routine)) else { return false };
    let added = size(&each.body).saturating_mul(high.abs_diff(low).try_into().unwrap_or(usize::MAX));
    let Some(left) = room.checked_sub(added) else { return false };
    *room = left;
    for index in low..=high {
        let mut round: Vec<Op> = each.body.iter().filter(|op| **op != Op::Round).cloned().collect();
        rename(&mut round, each, index, routine);
        // The block ends the scope of the round's registers.
        out.push(Op::Block(routine.label(), round));
    }
    true
}

/// What some operations are likely to be, once the loops among them are dealt with.
#[derive(Clone, Copy, Default)]
struct Forecast {
    size: usize,
    has_loop: bool,
}

impl Forecast {
    /// `constants` has the temps that will be constants by then.
    fn of(ops: &[Op], routine: &Routine, constants: &mut HashSet<Atom>) -> Forecast {
        let mut total = Forecast::default();
        for op in ops {
            let is_constant = op.atoms().all(|atom| atom.constant().is_some() || constants.contains(&atom));
            match op {
                Op::Let(temp, Expr::Binary(..) | Expr::Select(..) | Expr::Load(Memory::Table(_), _))
                    if is_constant =>
                {
                    constants.insert(Atom::Temp(*temp));
                }
                Op::For(each) if is_constant => {
                    constants.insert(Atom::Temp(each.index));
                }
                op_kind!(Assign | Check | Jump | Nest | Offer | Hint) => {}
            }
            let has_loop = matches!(op, Op::Loop(_)) || matches!(op, Op::For(_)) && !is_constant;
            let mut own = Forecast { size: 1, has_loop };
            for body in op.bodies() {
                own = own.plus(Forecast::of(body, routine, constants));
            }
            if let Op::For(each) = op {
                own = own.repeated(each, routine);
            }
            total = total.plus(own);
        }
        total
    }

    fn plus(self, other: Forecast) -> Forecast {
        Forecast { size: self.size + other.size, has_loop: self.has_loop || other.has_loop }
    }

    /// Of the loop, if this is of one round.
    #[inline(never)]
    fn repeated(self, each: &For, routine: &Routine) -> Forecast {
        match tabulate::likely_size(each, routine).or_else(|| self.unrolled_size(each)) {
            Some(size) => Forecast { size, ..self },
            None => Forecast { has_loop: self.has_loop || each.fixed_range().is_some(), ..self },
        }
    }

    /// `None` if that is too large.
    fn unrolled_size(self, each: &For) -> Option<usize> {
        let (low, high) = each.fixed_range().filter(|(low, high)| high.abs_diff(*low) < MOST_ROUNDS)?;
        let size = self.size * (high.abs_diff(low) as usize + 1);
        let most = match (self.has_loop, each.is_parameter) {
            (true, _) => OUTER_LOOP_OPS,
            (false, true) => MOVE_OPS,
            (false, false) => LOOP_OPS,
        };
        (low == high || size <= most).then_some(size)
    }
}

/// Gives all that a copy of a round defines new names.
fn rename(round: &mut [Op], each: &For, index: i64, routine: &mut Routine) {
    let mut temps = HashMap::new();
    let mut registers = HashMap::new();
    let mut labels = HashMap::new();
    temps.insert(each.index, Atom::Constant(index));
    visit_mut(round, &mut |op| {
        for atom in op.atoms_mut() {
            if let Atom::Temp(temp) = atom {
                *atom = temps.get(temp).copied().unwrap_or(*atom);
            }
        }
        match op {
            Op::Declare(register, _) => drop(registers.insert(*register, routine.register())),
            Op::Block(label, _) | Op::Move(label, _) => drop(labels.insert(*label, routine.label())),
            Op::Let(..)
            | Op::Set(..)
            | Op::Store(..)
            | Op::Loop(_)
            | Op::For(_)
            | Op::Catch(..)
            | op_kind!(Check | Jump | Offer | Hint) => {}
        }
        match op {
            Op::Declare(register, _) | Op::Set(register, _) | Op::Let(_, Expr::Get(register)) => {
                *register = registers.get(register).copied().unwrap_or(*register);
            }
            Op::Block(label, _) | Op::Move(label, _) | Op::Exit(label) | Op::ExitUnless(_, label) => {
                *label = labels.get(label).copied().unwrap_or(*label);
            }
            Op::Let(..)
            | Op::Store(..)
            | Op::Return(_)
            | Op::Loop(_)
            | Op::For(_)
            | Op::Catch(..)
            | op_kind!(Check | Offer | Hint) => {}
        }
        let defined = match op {
            Op::Let(temp, _) => temp,
            Op::For(inner) => &mut inner.index,
            Op::Declare(..)
            | Op::Set(..)
            | Op::Store(..)
            | Op::Block(..)
            | Op::Move(..)
            | Op::Loop(_)
            | Op::Catch(..)
            | op_kind!(Check | Jump | Offer | Hint) => return,
        };
        let new = routine.temp();
        temps.insert(std::mem::replace(defined, new), Atom::Temp(new));
    });
}
