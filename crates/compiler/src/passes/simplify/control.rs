//! Blocks, exits and loops, and what is known on each way through them.

use super::facts::{Facts, Known};
use super::{Definition, Simplifier};
use crate::ir::{Atom, Bounds, For, Label, Memory, Op, Operator, Temp, any, op_kind};

/// With this much work done, loops are no longer studied. That repeats work, which nesting would multiply.
const MOST_EFFORT: usize = 400_000;

impl Simplifier<'_, '_> {
    pub(super) fn exit(&mut self, label: Label) {
        self.leave_for(label);
        self.ir.push(Op::Exit(label));
    }

    pub(super) fn exit_unless(&mut self, test: Atom, label: Label) {
        if !self.bounds(test).covers(Bounds::of(0)) {
            return;
        }
        let before = self.facts.clone();
        self.assume(test, false);
        let may_fail = self.leave_for(label);
        self.facts = before;
        self.assume(test, true);
        if may_fail {
            self.ir.push(if self.facts.is_some() { Op::ExitUnless(test, label) } else { Op::Exit(label) });
        }
    }

    /// Hands what is known here over to `label`. Says whether any run gets here.
    fn leave_for(&mut self, label: Label) -> bool {
        let Some(facts) = self.facts.take() else { return false };
        self.effort.spend(facts.weight());
        match &mut self.exits[label] {
            Some((known, count)) => {
                known.join(&facts, &mut self.versions);
                *count += 1;
            }
            none => *none = Some((facts, 1)),
        }
        true
    }

    /// Keeps only what also holds on another way here.
    #[inline(never)]
    fn join(&mut self, other: Option<Facts>) {
        match (&mut self.facts, other) {
            (Some(facts), Some(other)) => facts.join(&other, &mut self.versions),
            (facts, Some(other)) => *facts = Some(other),
            (_, None) => {}
        }
    }

    #[inline(never)]
    pub(super) fn block(&mut self, label: Label, body: &[Op]) {
        let first_temp = self.ir.temps;
        let in_scope = self.facts.as_ref().map_or(0, |facts| facts.registers.len());
        let first_op = self.ir.ops.len();
        self.list(body);
        if self.arrive(label, first_op, in_scope) {
            self.close_block(label, first_op, first_temp);
        }
    }

    /// What comes before any exit is left outside the block, so that its temps stay in scope.
    #[inline(never)]
    fn close_block(&mut self, label: Label, mut first_op: usize, mut first_temp: Temp) {
        for op in &self.ir.ops[first_op..] {
            match op {
                Op::Let(temp, _) => first_temp = temp + 1,
                Op::Check(_) | Op::ResetRounds => {}
                Op::Declare(..)
                | Op::Set(..)
                | Op::Store(..)
                | Op::CheckCells
                | Op::Round
                | op_kind!(Jump | Nest | Offer | Hint) => break,
            }
            first_op += 1;
        }
        let body = self.ir.ops.split_off(first_op);
        self.ir.push(Op::Block(label, body));
        self.close_scope(first_temp);
    }

    /// Ends the block whose operations begin at `first_op`. Says whether any exit to it is left.
    #[inline(never)]
    fn arrive(&mut self, label: Label, first_op: usize, in_scope: usize) -> bool {
        let Some((mut facts, mut count)) = self.exits[label].take() else { return false };
        facts.registers.truncate(in_scope);
        self.join(Some(facts));
        if self.ir.ops[first_op..].last() == Some(&Op::Exit(label)) {
            self.ir.ops.pop();
            count -= 1;
        }
        count > 0
    }

    #[inline(never)]
    pub(super) fn make(&mut self, label: Label, body: &[Op]) {
        let first_temp = self.ir.temps;
        let in_scope = self.facts.as_ref().map_or(0, |facts| facts.registers.len());
        let outer = self.ir.begin();
        self.list(body);
        self.arrive(label, 0, in_scope);
        let body = self.ir.end(outer);
        self.ir.push(Op::Move(label, body));
        self.close_scope(first_temp);
        if let Some(facts) = &mut self.facts {
            facts.arrays.retain(|fact| self.ir.arrays[fact.array].allowed.is_none());
        }
    }

    #[inline(never)]
    pub(super) fn catch(&mut self, body: &[Op], handler: &[Op]) {
        let before = self.facts.clone();
        let first_temp = self.ir.temps;
        let first_op = self.ir.ops.len();
        self.list(body);
        if !any(&self.ir.ops[first_op..], &Op::may_fault) {
            return;
        }
        let tried = self.ir.ops.split_off(first_op);
        self.close_scope(first_temp);
        let at_end = std::mem::replace(&mut self.facts, before);

        self.disturb(body, true, true);
        let outer = self.ir.begin();
        self.list(handler);
        let handler = self.ir.end(outer);
        self.close_scope(first_temp);
        self.ir.push(Op::Catch(tried, handler));
        self.join(at_end);
    }

    #[inline(never)]
    pub(super) fn endless(&mut self, body: &[Op]) {
        let body = self.repeat(body, None);
        self.ir.push(Op::Loop(body));
        self.facts = None;
    }

    #[inline(never)]
    pub(super) fn count(&mut self, each: &For) {
        let low = self.renamed(each.low);
        let high = self.renamed(each.high);
        let if_empty = self.enter(low, high);
        if self.facts.is_some() {
            let mut new = Box::new(For { low, high, body: Vec::new(), ..*each });
            new.body = self.repeat(&each.body, Some((each, &mut new)));
            self.ir.push(Op::For(new));
        }
        self.join(if_empty);
    }

    /// Goes on knowing that the range has a value. Returns what is known if it has none.
    #[inline(never)]
    fn enter(&mut self, low: Atom, high: Atom) -> Option<Facts> {
        let before = self.facts.clone();
        self.assume_comparison(Operator::Less, high, low);
        let if_empty = std::mem::replace(&mut self.facts, before);
        self.assume_comparison(Operator::AtMost, low, high);
        if_empty
    }

    /// Returns the body of a loop, and leaves what is known at the end of a round. For a counted loop it
    /// takes the old head and the new.
    ///
    /// What is known at the head must also hold at the end of a round. Until it does, less is assumed
    /// and the round is written again.
    fn repeat(&mut self, body: &[Op], mut heads: Option<(&For, &mut For)>) -> Vec<Op> {
        loop {
            self.disturb(body, true, self.effort.spent > MOST_EFFORT);
            let Some(mut head) = self.facts.clone() else { return Vec::new() };
            let first_temp = self.ir.temps;
            let outer = self.ir.begin();
            if let Some((old, new)) = &mut heads {
                self.define_index(old, new);
            }
            self.list(body);
            self.close_scope(first_temp);
            let round = self.ir.end(outer);
            if self.facts.as_ref().is_none_or(|at_end| head.widen(at_end))
                || !self.effort.spend(head.weight())
            {
                return round;
            }
            self.facts = Some(head);
        }
    }

    #[inline(never)]
    fn define_index(&mut self, old: &For, new: &mut For) {
        let bounds = Bounds { low: self.bounds(new.low).low, high: self.bounds(new.high).high };
        new.index = self.define(Definition { expr: None, known: Known::within(bounds), is_exact: false });
        let index = Atom::Temp(new.index);
        self.renamed[old.index] = index;
        self.learn_order(index, new.low);
        self.learn_order(new.high, index);
    }

    /// Forgets which temps equal what `ops` may write, and with `forgets_all` whatever else is known of it.
    /// Within a move, the position does not count as written.
    fn disturb(&mut self, ops: &[Op], counts_position: bool, forgets_all: bool) {
        for op in ops {
            match *op {
                Op::Set(register, _) => {
                    let Some(fact) = self.register_fact(register) else { continue };
                    fact.temp = None;
                    if forgets_all {
                        fact.known = Known::NOTHING;
                    }
                }
                Op::Store(Memory::Array(array), ..) => self.disturb_array(array, false),
                Op::Store(Memory::State { array, .. }, ..) if counts_position => {
                    self.disturb_array(array, forgets_all);
                }
                Op::Let(..)
                | Op::Declare(..)
                | Op::Store(..)
                | op_kind!(Check | Jump | Nest | Offer | Hint) => {
                    for body in op.bodies() {
                        self.disturb(body, counts_position && !matches!(op, Op::Move(..)), forgets_all);
                    }
                }
            }
        }
    }
}
