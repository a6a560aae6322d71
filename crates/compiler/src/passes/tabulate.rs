//! Folds over small cells of the position, as a few lookups.
//!
//! If each round of a fold depends on its own cell alone, the rounds of neighbouring cells are worked
//! out ahead for all that those cells can hold:
//!
//! ```text
//! peg                      3 1 2 1 | 2 2 4 1 | 1 3 3 2
//! min(d: if peg[d] == 4 …)   13    |    7    |   13       three lookups in place of twelve rounds
//! ```

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::ir::evaluate::{Evaluator, Stop};
use crate::ir::{Atom, Expr, For, Label, Memory, Op, Operator, Register, Routine, op_kind, size, visit};

/// The bits that choose an entry of a table, which then stays in the fastest cache.
const TABLE_BITS: u32 = 8;
const ROUNDS: std::ops::RangeInclusive<u64> = 3..=64;
/// `all` and `any` stop early, which beats more lookups than this.
const MOST_TABLES_TO_TEST: usize = 3;
/// Each round is worked out for each value of its cell, so a larger body would take too long.
const LARGEST_BODY: usize = 64;
/// The folds that one run tries.
const MOST_TRIALS: usize = 400;
/// No sum of such values overflows, so the order of adding does not matter.
const LARGEST: u64 = 1 << 32;

/// A loop that reads one array of the position, and has one effect.
struct Fold {
    array: usize,
    effect: FoldEffect,
    low: i64,
    rounds: usize,
    /// The rounds that share a table.
    per_table: usize,
    /// It reads a temp from outside, which may yet turn out to be a constant.
    is_open: bool,
}

#[derive(Clone, Copy)]
enum FoldEffect {
    /// Each round combines a value with this register.
    Total(Register, Operator),
    /// A round may exit to this label.
    Exit(Label),
}

/// The value of each round for each code of its cell, from the first cell on.
struct Rounds {
    first: usize,
    values: Vec<Vec<i64>>,
}

/// Says whether any loop was replaced.
pub(super) fn run(routine: &mut Routine) -> bool {
    let mut found = HashMap::default();
    find_in(&routine.ops, routine, &mut None, &mut found);
    found.retain(|_, fold| fold.is_some());
    if found.is_empty() {
        return false;
    }
    let ops = std::mem::take(&mut routine.ops);
    let mut tables = HashMap::default();
    for (index, table) in routine.tables.iter().enumerate() {
        if let Cow::Owned(cells) = &table.cells {
            tables.insert(cells.iter().collect(), Memory::Table(index));
        }
    }
    replace_in(ops, routine, &mut found, &mut tables);
    true
}

/// The operations that the loop would become, if it is of the right kind once its outer temps are constants.
pub(super) fn likely_size(each: &For, routine: &Routine) -> Option<usize> {
    Fold::of(each, routine).map(|fold| 3 * fold.rounds.div_ceil(fold.per_table))
}

/// By the index of each loop that was tried.
type Found = HashMap<usize, Option<(Fold, Rounds)>>;

fn find_in<'r>(
    ops: &[Op],
    routine: &'r Routine,
    evaluator: &mut Option<Box<Evaluator<'r>>>,
    found: &mut Found,
) {
    for (at, op) in ops.iter().enumerate() {
        if let Op::For(each) = op
            && found.len() < MOST_TRIALS
        {
            try_loop(each, ops[..at].last(), routine, evaluator, found);
        }
        for body in op.bodies() {
            find_in(body, routine, evaluator, found);
        }
    }
}

#[inline(never)]
fn try_loop<'r>(
    each: &For,
    before: Option<&Op>,
    routine: &'r Routine,
    evaluator: &mut Option<Box<Evaluator<'r>>>,
    found: &mut Found,
) {
    let Some(fold) = Fold::of(each, routine).filter(|fold| !fold.is_open) else { return };
    if let FoldEffect::Total(total, Operator::Add) = fold.effect
        && before != Some(&Op::Declare(total, Atom::Constant(0)))
    {
        return;
    }
    let evaluator = evaluator.get_or_insert_with(|| Box::new(Evaluator::new(routine)));
    let rounds = fold.work_out(each, routine, evaluator);
    found.insert(each.index, rounds.map(|rounds| (fold, rounds)));
}

fn replace_in(
    ops: Vec<Op>,
    routine: &mut Routine,
    found: &mut Found,
    tables: &mut HashMap<Vec<i64>, Memory>,
) {
    for mut op in ops {
        if let Op::For(each) = &op
            && let Some(Some((fold, rounds))) = found.remove(&each.index)
        {
            fold.write(&rounds, routine, tables);
            continue;
        }
        for body in op.bodies_mut() {
            let outer = routine.begin();
            replace_in(std::mem::take(body), routine, found, tables);
            *body = routine.end(outer);
        }
        routine.push(op);
    }
}

impl Fold {
    #[inline(never)]
    fn of(each: &For, routine: &Routine) -> Option<Fold> {
        let (low, high) = each.fixed_range()?;
        let rounds = high.abs_diff(low).checked_add(1).filter(|rounds| ROUNDS.contains(rounds))? as usize;
        if size(&each.body) > LARGEST_BODY {
            return None;
        }
        let mut ops = Vec::new();
        visit(&each.body, &mut |op| ops.push(op));

        let mut arrays = BTreeSet::new();
        let mut temps = vec![Atom::Temp(each.index)];
        let mut is_open = false;
        for op in &ops {
            is_open |= op.atoms().any(|atom| atom.constant().is_none() && !temps.contains(&atom));
            match **op {
                Op::Let(temp, expr) => {
                    temps.push(Atom::Temp(temp));
                    match expr {
                        Expr::Load(Memory::State { array, in_range: true }, _) => drop(arrays.insert(array)),
                        Expr::Load(Memory::Table(_), _) => {}
                        Expr::Load(..) | Expr::Codes { .. } => return None,
                        Expr::Get(_) | Expr::Binary(..) | Expr::Select(..) | Expr::IsListed(..) => {}
                    }
                }
                Op::Declare(..) | Op::Set(..) | Op::Check(_) | Op::Round => {}
                Op::Block(..) | Op::Exit(_) | Op::ExitUnless(..) => {}
                Op::Store(..)
                | Op::CheckCells
                | Op::ResetRounds
                | Op::Return(_)
                | Op::Move(..)
                | Op::Loop(_)
                | Op::For(_)
                | Op::Catch(..)
                | op_kind!(Offer | Hint) => return None,
            }
        }
        if arrays.len() > 1 {
            return None;
        }
        let array = arrays.pop_first()?;
        let bits = Some(routine.arrays[array].bits()).filter(|bits| (1..=TABLE_BITS / 2).contains(bits))?;
        let per_table = (TABLE_BITS / bits) as usize;
        let effect = FoldEffect::of(&ops)?;
        let is_too_long = matches!(effect, FoldEffect::Exit(_)) && rounds > MOST_TABLES_TO_TEST * per_table;
        (!is_too_long).then_some(Fold { array, effect, low, rounds, per_table, is_open })
    }

    /// `None` unless each round reads only the cell after that of the round before, and cannot fault.
    fn work_out(&self, each: &For, routine: &Routine, evaluator: &mut Evaluator) -> Option<Rounds> {
        let array = &routine.arrays[self.array];
        let allowed = array.allowed?;
        self.round(each, 0, evaluator);
        let first = usize::try_from(evaluator.reads.first()?.1).ok()?;
        if first + self.rounds > array.len {
            return None;
        }
        let mut values = vec![Vec::new(); self.rounds];
        for (round, values) in values.iter_mut().enumerate() {
            for code in 0..1 << array.bits() {
                // A code that stands for no value repeats the last that does.
                evaluator.memory[array.home + first + round] = allowed.at(allowed.last_index().min(code));
                values.push(self.round(each, round, evaluator)?);
                if evaluator.reads.iter().any(|read| read.1 != (first + round) as i64) {
                    return None;
                }
            }
        }
        Some(Rounds { first, values })
    }

    fn round(&self, each: &For, round: usize, evaluator: &mut Evaluator) -> Option<i64> {
        evaluator.reads.clear();
        evaluator.temps[each.index] = Some(self.low + round as i64);
        let FoldEffect::Total(total, operator) = self.effect else {
            return match evaluator.run(&each.body) {
                Ok(()) => Some(1),
                Err(Stop::Exit(_)) => Some(0),
                Err(_) => None,
            };
        };
        evaluator.registers[total] = operator.identity();
        evaluator.run(&each.body).ok()?;
        evaluator.registers[total]
            .filter(|value| operator != Operator::Add || value.unsigned_abs() <= LARGEST)
    }

    #[inline(never)]
    fn write(&self, rounds: &Rounds, routine: &mut Routine, tables: &mut HashMap<Vec<i64>, Memory>) {
        let (operator, mut total) = match self.effect {
            FoldEffect::Total(register, operator) => (operator, routine.get(register)),
            FoldEffect::Exit(_) => (Operator::And, Atom::Constant(-1)),
        };
        let bits = routine.arrays[self.array].bits() as usize;
        for (index, shared) in rounds.values.chunks(self.per_table).enumerate() {
            let mut entries = Vec::new();
            for codes in 0..1usize << (shared.len() * bits) {
                let mut entry = shared[0][codes % shared[0].len()];
                for (at, values) in shared.iter().enumerate().skip(1) {
                    entry =
                        operator.apply(entry, values[(codes >> (at * bits)) % values.len()]).unwrap_or(entry);
                }
                entries.push(entry);
            }
            let name = format!("fold{}", routine.tables.len());
            let table = *tables.entry(entries).or_insert_with_key(|entries| {
                routine.add_table(name, Cow::Owned(entries.iter().copied().collect()))
            });
            let first = rounds.first + index * self.per_table;
            let codes = routine.value(Expr::Codes { array: self.array, first, count: shared.len() });
            let entry = routine.load(table, codes);
            total = routine.binary(operator, total, entry);
        }
        routine.push(match self.effect {
            FoldEffect::Total(register, _) => Op::Set(register, total),
            FoldEffect::Exit(label) => Op::ExitUnless(total, label),
        });
    }
}

impl FoldEffect {
    /// What the operations of a round do outside it, if that is just one thing.
    fn of(ops: &[&Op]) -> Option<FoldEffect> {
        let is_declared =
            |register| ops.iter().any(|op| matches!(op, Op::Declare(own, _) if *own == register));
        let is_block = |label| ops.iter().any(|op| matches!(op, Op::Block(own, _) if *own == label));
        let mut exits = BTreeSet::new();
        let mut accesses = Vec::new();
        for &op in ops {
            match *op {
                Op::Exit(label) | Op::ExitUnless(_, label) if !is_block(label) => drop(exits.insert(label)),
                Op::Set(register, _) | Op::Let(_, Expr::Get(register)) if !is_declared(register) => {
                    accesses.push(op)
                }
                op_kind!(Assign | Check | Jump | Nest | Offer | Hint) => {}
            }
        }
        match (exits.len(), &accesses[..]) {
            (1, []) => exits.first().copied().map(FoldEffect::Exit),
            (0, &[&Op::Let(old, Expr::Get(read)), &Op::Set(written, new)]) if read == written => {
                // The old total must go into the new one and nowhere else.
                let uses = |atom: Atom| ops.iter().flat_map(|op| op.atoms()).filter(|&it| it == atom).count();
                let old = Atom::Temp(old);
                let operator = ops.iter().find_map(|op| {
                    let Op::Let(temp, Expr::Binary(operator, left, right)) = **op else { return None };
                    let updates_total = Atom::Temp(temp) == new && (left == old || right == old);
                    updates_total.then_some(operator.unchecked())
                })?;
                let is_fold = matches!(operator, Operator::Add | Operator::Min | Operator::Max);
                (is_fold && uses(old) == 1 && uses(new) == 1).then_some(FoldEffect::Total(read, operator))
            }
            _ => None,
        }
    }
}
