//! Narrows a counted loop to the rounds that its own tests let through.
//!
//! ```text
//! for v in 1..100                          for v in max(1, last - 1)..min(100, last + 1)
//!     exit unless abs(v - last) <= 1           offer
//!     offer
//! ```
//!
//! The body is read backwards, to find for each of its places a range of the index outside which a round that has come so
//! far does nothing more. To fault is to do something, so no error is hidden. The range may hold more than is needed, and
//! the body keeps each test that the range does not settle.
//!
//! Textbooks call this *index set splitting*. Here all parts but one are empty.

mod flags;
mod ranges;
mod values;

use bestplay_base::tuning::Tuning;
use foldhash::{HashMap, HashMapExt};
use ranges::{Range, Ranges};
use values::{Facts, Values};

use crate::ir::{Atom, Expr, For, Label, Memory, Op, Operator, Routine, any, op_kind, visit_mut};

/// Which tests may narrow a loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tests {
    All,
    /// Only those that keep a parameter near a variable of the position, on both sides. A table then sees a few shifts of
    /// its row. Other tests serve it better as they stand, since they split a row.
    Windows,
    /// Those that hold along a whole row of a table, with this array as its axis. So `load + k * w <= 99` gives `k * w <= 99`.
    Row(usize),
}

struct Narrower<'r, 'a> {
    routine: &'r mut Routine<'a>,
    facts: Facts,
    tests: Tests,
    fewest_rounds: i128,
    has_changed: bool,
}

/// Says whether any loop was narrowed.
pub(super) fn run(routine: &mut Routine, tests: Tests, tuning: &Tuning) -> bool {
    if !any(&routine.ops, &|op| matches!(op, Op::For(_))) {
        return false;
    }
    let facts = Facts::of(routine, if let Tests::Row(axis) = tests { Some(axis) } else { None });
    let ops = std::mem::take(&mut routine.ops);
    let fewest_rounds = tuning.compiler.fewest_narrowed_rounds.into();
    let mut narrower = Narrower { routine, facts, tests, fewest_rounds, has_changed: false };
    narrower.list(ops);
    narrower.has_changed
}

impl Narrower<'_, '_> {
    fn list(&mut self, ops: Vec<Op>) {
        for mut op in ops {
            if let Op::For(each) = &mut op {
                self.narrow(each);
            }
            for body in op.bodies_mut() {
                let outer = self.routine.begin();
                self.list(std::mem::take(body));
                *body = self.routine.end(outer);
            }
            self.routine.push(op);
        }
    }

    /// Writes what works the new ends out.
    #[inline(never)]
    fn narrow(&mut self, each: &mut For) {
        let index = Atom::Temp(each.index);
        let (least, most) = self.facts.bounds(index).ends();
        let is_window = self.tests == Tests::Windows;
        if most - least + 1 < self.fewest_rounds
            || is_window && !each.is_parameter
            || self.facts.reads_axis(index)
        {
            return;
        }
        let (ops, temps) = (self.routine.ops.len(), self.routine.temps);
        if let Some(values) = Values::within(each, self.routine, &mut self.facts) {
            let ranges = Ranges::new(values, [each.low, each.high], self.tests);
            let mut liveness = Liveness { ranges, exits: HashMap::new(), moves: 0, settled: HashMap::new() };
            let ends = match liveness.before(&each.body, Range::Nothing) {
                Range::Nothing => Some((1.into(), 0.into())),
                Range::Between(low, high) if !is_window || liveness.ranges.has_window() => Some((low, high)),
                Range::Between(..) | Range::All => None,
            };
            if let Some(ends) = ends {
                // The other kinds of narrowing come before the analyses, which learn from the tests.
                if self.tests == Tests::All && !liveness.ranges.has_merged {
                    let settled = liveness.settled;
                    drop_tests(&settled, &mut each.body);
                }
                if is_window {
                    self.test_ends(each);
                }
                (each.low, each.high) = ends;
                self.has_changed = true;
                return;
            }
        }
        self.routine.ops.truncate(ops);
        self.routine.temps = temps;
        self.facts.truncate(temps);
    }

    /// Makes the body pass over the rounds that lie outside the present range. A window may reach beyond that.
    fn test_ends(&mut self, each: &mut For) {
        let index = Atom::Temp(each.index);
        let next = self.routine.label();
        let outer = self.routine.begin();
        for (less, greater) in [(each.low, index), (index, each.high)] {
            let is_within = self.facts.write(Expr::Binary(Operator::AtMost, less, greater), self.routine);
            self.routine.push(Op::ExitUnless(is_within, next));
        }
        self.routine.ops.append(&mut each.body);
        each.body = vec![Op::Block(next, self.routine.end(outer))];
    }
}

fn drop_tests(settled: &HashMap<*const Op, bool>, body: &mut [Op]) {
    visit_mut(body, &mut |op| {
        if let (Some(&holds), Op::ExitUnless(test, _)) = (settled.get(&std::ptr::from_ref(op)), op) {
            *test = i64::from(holds).into();
        }
    });
}

/// Finds the values of the index for which a round may still do something.
struct Liveness<'r, 'a> {
    ranges: Ranges<'r, 'a>,
    /// Those after each block within the loop.
    exits: HashMap<Label, Range>,
    /// The moves within the loop that enclose this place.
    moves: usize,
    /// The exits, by their addresses, whose tests have one outcome in all of the range before them.
    settled: HashMap<*const Op, bool>,
}

impl Liveness<'_, '_> {
    /// Those before `ops`, given those after them.
    fn before(&mut self, ops: &[Op], mut live: Range) -> Range {
        for op in ops.iter().rev() {
            live = match *op {
                Op::Block(label, ref body) | Op::Move(label, ref body) => {
                    let is_move = usize::from(matches!(op, Op::Move(..)));
                    self.exits.insert(label, live);
                    self.moves += is_move;
                    let live = self.before(body, live);
                    self.moves -= is_move;
                    live
                }
                // Nothing is known of its index, so one round stands for all.
                Op::For(ref inner) => {
                    let in_round = self.before(&inner.body, live);
                    self.ranges.union(in_round, live)
                }
                Op::Loop(_) | Op::Catch(..) | op_kind!(Assign | Check | Jump | Offer | Hint) => {
                    self.step(op, live)
                }
            };
        }
        live
    }

    #[inline(never)]
    fn step(&mut self, op: &Op, live: Range) -> Range {
        let after = |label| self.exits.get(&label).copied().unwrap_or(Range::All);
        match *op {
            Op::Exit(label) => after(label),
            Op::ExitUnless(test, label) => {
                let otherwise = after(label);
                let losses = self.ranges.losses;
                let before = self.ranges.branch(test, live, otherwise);
                let has_one_way = (live == Range::Nothing) != (otherwise == Range::Nothing);
                if has_one_way && before != Range::Nothing && self.ranges.losses == losses {
                    self.settled.insert(std::ptr::from_ref(op), otherwise == Range::Nothing);
                }
                before
            }
            Op::Check(test) => self.ranges.branch(test, live, Range::All),
            Op::Let(_, Expr::Binary(operator, left, right)) if operator.is_checked() => {
                if self.ranges.values.facts.is_small(operator, left, right) { live } else { Range::All }
            }
            Op::Set(register, _) if self.ranges.values.scope_of(register).is_some() => live,
            Op::Store(Memory::State { .. }, ..) if self.moves > 0 => live,
            // Native code may count fewer rounds than the interpreter does.
            Op::Let(..) | Op::Declare(..) | Op::Round | Op::ResetRounds | op_kind!(Hint) => live,
            Op::Set(..) | Op::Store(..) | Op::CheckCells | Op::Return(_) | op_kind!(Nest | Offer) => {
                Range::All
            }
        }
    }
}
