//! Turns small blocks that only choose values into straight code with selects. Tests of a position are
//! hard to predict, so working out a little that is not needed is cheaper than a branch.

use std::collections::{BTreeMap, BTreeSet};

use crate::ir::{Atom, Expr, Label, Op, Operator, Register, Routine, op_kind};

/// The values that a block may work out, whichever way it goes.
const MOST_VALUES: usize = 16;
const MOST_OPS: usize = 48;

/// One way through a block.
#[derive(Clone)]
struct Path {
    /// 1 if it is the one that is taken, and else 0.
    is_taken: Atom,
    /// The registers that it has set.
    values: BTreeMap<Register, Atom>,
}

struct Conversion<'r, 'a> {
    routine: &'r mut Routine<'a>,
    /// `None` just after an exit.
    path: Option<Path>,
    exits: Vec<(Label, Path)>,
    /// What stands for the temps that read a register.
    renamed: BTreeMap<usize, Atom>,
}

pub(super) fn run(routine: &mut Routine) {
    let ops = std::mem::take(&mut routine.ops);
    convert_in(ops, routine);
}

fn convert_in(ops: Vec<Op>, routine: &mut Routine) {
    for mut op in ops {
        if matches!(op, Op::Block(..)) && convert(&op, routine) {
            continue;
        }
        for body in op.bodies_mut() {
            let outer = routine.begin();
            convert_in(std::mem::take(body), routine);
            *body = routine.end(outer);
        }
        routine.push(op);
    }
}

/// Says whether the block is of that kind.
#[inline(never)]
fn convert(block: &Op, routine: &mut Routine) -> bool {
    let block = std::slice::from_ref(block);
    if !Survey::default().allows(block, routine) {
        return false;
    }
    let path = Path { is_taken: Atom::Constant(1), values: BTreeMap::new() };
    let mut conversion =
        Conversion { routine, path: Some(path), exits: Vec::new(), renamed: BTreeMap::new() };
    conversion.list(block);
    for (register, value) in conversion.path.map(|path| path.values).unwrap_or_default() {
        routine.push(Op::Set(register, value));
    }
    true
}

#[derive(Default)]
struct Survey {
    labels: Vec<Label>,
    values: usize,
    ops: usize,
}

impl Survey {
    /// Whether `ops` are few, leave only their own blocks, and can do no harm where they would not have run.
    fn allows(&mut self, ops: &[Op], routine: &Routine) -> bool {
        for op in ops {
            self.ops += 1;
            self.values += usize::from(matches!(op, Op::Let(_, expr) if !matches!(expr, Expr::Get(_))));
            if self.ops > MOST_OPS || self.values > MOST_VALUES || op.may_fault() {
                return false;
            }
            let is_allowed = match *op {
                Op::Let(_, Expr::Binary(operator, _, divisor)) if operator.divides() => {
                    divisor.constant() > Some(0)
                }
                Op::Let(_, Expr::Binary(operator, ..)) => !operator.is_call(),
                Op::Let(_, Expr::Load(memory, offset)) => {
                    (0..routine.len_of(memory) as i64).contains(&offset.constant().unwrap_or(0))
                }
                Op::Let(..) | Op::Declare(..) | Op::Set(..) => true,
                Op::Exit(label) | Op::ExitUnless(_, label) => self.labels.contains(&label),
                Op::Block(label, ref body) => {
                    self.labels.push(label);
                    self.allows(body, routine)
                }
                Op::Store(..)
                | Op::Return(_)
                | Op::Move(..)
                | Op::Loop(_)
                | Op::For(_)
                | Op::Catch(..)
                | op_kind!(Check | Offer | Hint) => false,
            };
            if !is_allowed {
                return false;
            }
        }
        true
    }
}

impl Conversion<'_, '_> {
    fn list(&mut self, ops: &[Op]) {
        for op in ops {
            let Some(mut path) = self.path.take() else { break };
            match *op {
                Op::Let(temp, expr) => self.value(temp, expr, &path),
                Op::Declare(register, value) | Op::Set(register, value) => {
                    path.values.insert(register, self.renamed(value));
                }
                Op::Exit(label) => {
                    self.exits.push((label, path));
                    break;
                }
                Op::ExitUnless(test, label) => {
                    let test = self.renamed(test);
                    let is_taken = self.both(path.is_taken, Operator::Equal, test);
                    self.exits.push((label, Path { is_taken, values: path.values.clone() }));
                    path.is_taken = self.both(path.is_taken, Operator::Unequal, test);
                }
                Op::Block(label, ref body) => {
                    self.block(label, body, path);
                    continue;
                }
                Op::Store(..)
                | Op::Return(_)
                | Op::Move(..)
                | Op::Loop(_)
                | Op::For(_)
                | Op::Catch(..)
                | op_kind!(Check | Offer | Hint) => {}
            }
            self.path = Some(path);
        }
    }

    fn block(&mut self, label: Label, body: &[Op], entry: Path) {
        let is_entered = entry.is_taken;
        let earlier_exits = self.exits.len();
        self.path = Some(entry);
        self.list(body);
        let (arriving, later): (Vec<_>, _) = self.exits.drain(..).partition(|exit| exit.0 == label);
        self.exits = later;
        let mut paths: Vec<Path> = arriving.into_iter().map(|exit| exit.1).collect();
        paths.extend(self.path.take());
        for op in body {
            if let Op::Declare(register, _) = op {
                for path in paths.iter_mut().chain(self.exits.iter_mut().map(|exit| &mut exit.1)) {
                    path.values.remove(register);
                }
            }
        }
        // The exits of an `and` of many tests all have the same values, so it takes one select.
        for path in paths {
            self.path = Some(match self.path.take() {
                Some(earlier) => self.merge(&path, &earlier),
                None => path,
            });
        }
        if self.exits.len() == earlier_exits
            && let Some(path) = &mut self.path
        {
            path.is_taken = is_entered;
        }
    }

    fn merge(&mut self, one: &Path, other: &Path) -> Path {
        let registers: BTreeSet<Register> = one.values.keys().chain(other.values.keys()).copied().collect();
        let mut values = BTreeMap::new();
        for register in registers {
            let then = self.get(register, one);
            let otherwise = self.get(register, other);
            values.insert(register, self.routine.select(one.is_taken, then, otherwise));
        }
        Path { is_taken: self.routine.binary(Operator::Or, one.is_taken, other.is_taken), values }
    }

    /// Whether the path is taken and `test` compares so with 0.
    fn both(&mut self, is_taken: Atom, comparison: Operator, test: Atom) -> Atom {
        let holds = self.routine.binary(comparison, test, 0);
        if is_taken == Atom::Constant(1) {
            holds
        } else {
            self.routine.binary(Operator::And, is_taken, holds)
        }
    }

    fn value(&mut self, temp: usize, mut expr: Expr, path: &Path) {
        for atom in expr.atoms_mut() {
            *atom = self.renamed(*atom);
        }
        match &mut expr {
            Expr::Get(register) => {
                let value = self.get(*register, path);
                self.renamed.insert(temp, value);
                return;
            }
            // The tests on this path may be all that keeps the offset within its memory.
            Expr::Load(_, offset @ Atom::Temp(_)) => *offset = self.routine.select(path.is_taken, *offset, 0),
            Expr::Binary(..)
            | Expr::Select(..)
            | Expr::Load(..)
            | Expr::Codes { .. }
            | Expr::IsListed(..) => {}
        }
        self.routine.push(Op::Let(temp, expr));
    }

    /// No register is really set until the end, so one that the path has not set can still be read.
    fn get(&mut self, register: Register, path: &Path) -> Atom {
        path.values.get(&register).copied().unwrap_or_else(|| self.routine.get(register))
    }

    fn renamed(&self, atom: Atom) -> Atom {
        let Atom::Temp(temp) = atom else { return atom };
        self.renamed.get(&temp).copied().unwrap_or(atom)
    }
}
