//! Symbolic execution that merges paths where [`super::paths`] would fork. A *guard* says for which codes the present
//! operation is reached, and an assignment takes effect only there.
//!
//! So `if a[i] != i { total += 1 }` adds one term to `total`, and a loop of n such tests has one path and not 2^n. The
//! same splits an estimate into its terms. It gives up where a term would depend on more than two cells, or where an
//! operation could fail. This is state merging, as in Kuznetsov, Kinder, Bucur and Candea, "Efficient State Merging in
//! Symbolic Execution" (2012).

use std::rc::Rc;

use bestplay_compiler::ir::{Atom, Expr, Label, Memory, Op, Operator, Routine, any, op_kind};

use super::algebra::{Algebra, Computed, Value};
use super::cells::Cells;
use super::store::SymbolicStore;
use super::{Fuel, Grounding, impossible};
use crate::grounded::{EstimateTerm, EstimateTerms};

const TOO_WIDE: &str = "the estimate is no sum of small terms";

pub(super) struct MergingExecutor<'f, 'a> {
    store: &'f mut SymbolicStore<'a>,
    algebra: Algebra<'f>,
    guard: Value,
    /// The exits that are pending: the label of each, and the guard under which it was taken.
    pub(super) exits: Vec<(Label, Value)>,
    result: Option<Value>,
}

pub(super) fn estimate_terms(cells: &Cells, routine: &Routine, fuel: &Fuel) -> Grounding<EstimateTerms> {
    let algebra = Algebra { cells, sets: &cells.everything(), fuel };
    let mut store = SymbolicStore::new(routine, cells);
    let mut merging = MergingExecutor::new(&mut store, algebra);
    merging.run(&routine.ops)?;
    let Some(result) = &merging.result else { return impossible(TOO_WIDE) };
    let result = algebra.simplified(result)?;
    let (constant, parts) = result.parts();
    let mut terms = Vec::new();
    for term in parts {
        let lowest_bits = term.cells.map(|cell| cells.list[cell].lowest_bit);
        terms.push(EstimateTerm { lowest_bits, strides: term.strides, values: term.values.to_vec() });
    }
    Ok(EstimateTerms { constant, terms })
}

/// Whether a block has no loop, and does nothing but give registers their values and exit.
pub(super) fn is_mergeable(block: &Op) -> bool {
    use Op::*;
    let is_plain = |op: &Op| {
        matches!(
            op,
            Block(..) | Let(..) | Declare(..) | Set(..) | Check(_) | Exit(_) | ExitUnless(..) | Score(_)
        )
    };
    !any(std::slice::from_ref(block), &|op| !is_plain(op))
}

fn within_two_cells(computed: Option<Computed>) -> Grounding<Computed> {
    computed.map_or_else(|| impossible(TOO_WIDE), Ok)
}

impl<'f, 'a> MergingExecutor<'f, 'a> {
    pub(super) fn new(store: &'f mut SymbolicStore<'a>, algebra: Algebra<'f>) -> Self {
        MergingExecutor { store, algebra, guard: Value::Known(1), exits: Vec::new(), result: None }
    }

    fn is_dead(&self) -> bool {
        matches!(self.guard, Value::Known(0))
    }

    pub(super) fn run(&mut self, ops: &[Op]) -> Grounding<()> {
        for op in ops {
            self.algebra.fuel.burn(1)?;
            if self.is_dead() {
                break;
            }
            match op {
                Op::Block(label, body) => {
                    self.run(body)?;
                    while let Some(at) = self.exits.iter().position(|(exit, _)| exit == label) {
                        let (_, left) = self.exits.swap_remove(at);
                        self.guard = self.logic(&self.guard, &left, |stays, left| stays || left)?;
                    }
                }
                Op::Loop(body) => {
                    while !self.is_dead() {
                        self.run(body)?;
                    }
                }
                Op::For(each) => {
                    for index in self.concretize(each.low)?..=self.concretize(each.high)? {
                        self.store.temps[each.index] = Value::Known(index);
                        self.run(&each.body)?;
                    }
                }
                Op::Move(..) | Op::Catch(..) | op_kind!(Assign | Check | Jump | Offer | Hint) => {
                    self.step(op)?
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn step(&mut self, op: &Op) -> Grounding<()> {
        match *op {
            Op::Let(temp, expr) => self.store.temps[temp] = self.expr(expr)?,
            Op::Declare(register, value) => self.store.declare(register, value),
            Op::Set(register, value) => self.assign(register, value)?,
            Op::Store(memory, offset, value) => self.assign(self.slot(memory, offset)?, value)?,
            Op::Check(test) => self.check(&self.store.atom(test))?,
            Op::Exit(label) => self.exit_unless(&Value::Known(0), label)?,
            Op::ExitUnless(test, label) => self.exit_unless(&self.store.atom(test), label)?,
            Op::Return(value) => self.result = Some(self.store.atom(value)),
            Op::Round | Op::ResetRounds | Op::Score(_) => {}
            Op::CheckCells | Op::Pin(_) | op_kind!(Nest | Offer) => return impossible(TOO_WIDE),
        }
        Ok(())
    }

    fn concretize(&self, atom: Atom) -> Grounding<i64> {
        if let Value::Known(value) = self.algebra.simplified(&self.store.atom(atom))? {
            Ok(value)
        } else {
            impossible(TOO_WIDE)
        }
    }

    fn slot(&self, memory: Memory, offset: Atom) -> Grounding<usize> {
        self.store.slot(memory, self.concretize(offset)?).map_or_else(|| impossible(TOO_WIDE), Ok)
    }

    fn expr(&self, expr: Expr) -> Grounding<Value> {
        let atom = |atom| self.store.atom(atom);
        let computed = match expr {
            Expr::Get(register) => return Ok(self.store.slots[register].clone()),
            Expr::Binary(operator, left, right) => {
                self.algebra.binary(operator, &atom(left), &atom(right))?
            }
            Expr::Select(test, then, otherwise) => {
                self.algebra.select([test, then, otherwise].map(atom).each_ref())?
            }
            Expr::Load(Memory::Table(table), offset) => {
                self.algebra.map([&atom(offset)], |[offset]| self.store.routine.tables[table].get(offset))?
            }
            Expr::Load(memory, offset) => return Ok(self.store.slots[self.slot(memory, offset)?].clone()),
            Expr::Codes { .. } | Expr::IsListed(..) => None,
        };
        let Computed { value, succeeds } = within_two_cells(computed)?;
        self.check(&succeeds)?;
        Ok(value)
    }

    fn logic(&self, one: &Value, other: &Value, function: fn(bool, bool) -> bool) -> Grounding<Value> {
        // Only whether a value is 0 matters here.
        match (one, other) {
            (&Value::Known(one), _) if function(one != 0, false) == function(one != 0, true) => {
                return Ok(Value::Known(function(one != 0, false).into()));
            }
            (&Value::Known(one), Value::Term(_)) if function(one != 0, true) => {
                return self.algebra.simplified(other);
            }
            (Value::Term(_), &Value::Known(other)) if !function(false, other != 0) => {
                return Ok(if function(true, other != 0) { one.clone() } else { Value::Known(0) });
            }
            _ => {}
        }
        let computed =
            self.algebra.map([one, other], |[one, other]| Some(function(one != 0, other != 0).into()))?;
        Ok(within_two_cells(computed)?.value)
    }

    fn check(&self, test: &Value) -> Grounding<()> {
        if let Value::Known(1) = test {
            return Ok(());
        }
        let fails = self.logic(&self.guard, test, |is_here, holds| is_here && !holds)?;
        if let Value::Known(0) = fails { Ok(()) } else { impossible("the estimate might fail") }
    }

    fn exit_unless(&mut self, test: &Value, label: Label) -> Grounding<()> {
        let leaves = self.logic(&self.guard, test, |is_here, holds| is_here && !holds)?;
        if !matches!(leaves, Value::Known(0)) {
            self.exits.push((label, leaves));
            self.guard = self.logic(&self.guard, test, |is_here, holds| is_here && holds)?;
        }
        Ok(())
    }

    fn assign(&mut self, slot: usize, value: Atom) -> Grounding<()> {
        let value = self.guarded(self.store.atom(value), &self.store.slots[slot])?;
        self.store.assign(slot, value);
        Ok(())
    }

    /// `new` where the guard holds, and `old` elsewhere.
    fn guarded(&self, new: Value, old: &Value) -> Grounding<Value> {
        if let Value::Known(_) = self.guard {
            return Ok(new);
        }
        if !matches!(new, Value::Sum(_))
            && let Some(computed) = self.algebra.select([&self.guard, &new, old])?
        {
            return Ok(computed.value);
        }
        // The new value is taken as `old + more`, so the result is `old` plus a term that is `more` under the guard,
        // and else 0.
        let [(constant, terms), (old_constant, old_terms)] = [new.parts(), old.parts()];
        let goes_on =
            terms.len() >= old_terms.len() && old_terms.iter().zip(terms).all(|(a, b)| Rc::ptr_eq(a, b));
        let more = match constant.checked_sub(old_constant) {
            Some(more) if goes_on => new.tail(old_terms.len(), more),
            _ if matches!(new, Value::Sum(_)) => return self.where_guarded(&new, old),
            _ => self.surely(Operator::CheckedSubtract, &new, old)?,
        };
        let more = self.where_guarded(&self.collapsed(&more)?, &Value::Known(0))?;
        self.surely(Operator::CheckedAdd, old, &more)
    }

    fn where_guarded(&self, then: &Value, otherwise: &Value) -> Grounding<Value> {
        Ok(within_two_cells(self.algebra.select([&self.guard, then, otherwise])?)?.value)
    }

    /// The value as a single term, or as a constant if its parts cancel.
    fn collapsed(&self, value: &Value) -> Grounding<Value> {
        Ok(within_two_cells(self.algebra.map([value], |[value]| Some(value))?)?.value)
    }

    fn surely(&self, operator: Operator, left: &Value, right: &Value) -> Grounding<Value> {
        let Computed { value, succeeds } = within_two_cells(self.algebra.binary(operator, left, right)?)?;
        if let Value::Known(1) = succeeds { Ok(value) } else { impossible(TOO_WIDE) }
    }
}
