//! Moves as operations.

use std::collections::BTreeMap;

use bestplay_base::aim::Aim;
use bestplay_input::Allowed;
use bestplay_language::limits::MOVES;
use bestplay_language::program::{Expression, Id, Loop, Move};

use super::{Context, Lowering};
use crate::ir::{Atom, Bounds, Expr, Label, Offer, Op, Operator, Register};
use crate::objective::Objective;

/// What a move keeps in registers.
pub(super) struct Working {
    /// By score. Those that are not offered are worked out too, since they can overflow.
    pub(super) points: Vec<Register>,
    pub(super) objective: Objective,
    origin: usize,
    /// The single values of the position that it uses, and whether it assigns each.
    singles: BTreeMap<Id, (Register, bool)>,
}

impl Lowering<'_> {
    pub(super) fn offer_all(&mut self, objective: Objective) {
        let tried = self.ir.declare(0);
        for origin in 0..self.program.moves.len() {
            self.offer(origin, tried, &mut |this| this.make(origin, objective));
        }
    }

    /// Writes `make` for each value of a move's parameters. `tried` counts the values that are taken at this position.
    pub(super) fn offer(&mut self, origin: usize, tried: Register, make: &mut dyn FnMut(&mut Self)) {
        let offered = &self.program.moves[origin];
        let end = self.ir.label();
        let outer = self.ir.begin();
        self.require_each(&offered.guards, end);
        if !offered.written_tests.is_empty() {
            let guards = std::mem::take(&mut self.ir.ops);
            self.choose(&offered.parameters, false, tried, &mut |this| this.test_as_written(offered));
            self.ir.push(Op::Exit(end));
            let handler = std::mem::take(&mut self.ir.ops);
            self.ir.push(Op::Catch(guards, handler));
        }
        self.choose(&offered.parameters, true, tried, make);
        self.ir.end_block(outer, end);
    }

    fn require_each(&mut self, tests: &[Expression], otherwise: Label) {
        for test in tests {
            self.ir.push(Op::ResetRounds);
            self.require(test, true, otherwise);
        }
    }

    /// See [`Move::written_tests`].
    fn test_as_written(&mut self, offered: &Move) {
        let dropped = self.ir.label();
        let outer = self.ir.begin();
        self.require_each(&offered.written_tests, dropped);
        // Only a guard that was cut short by a limit can pass the second time.
        self.ir.push(Op::Check(Atom::Constant(0)));
        self.ir.end_block(outer, dropped);
    }

    /// Gives `parameters` each of their values, and writes `then` for each.
    /// `runs_body` says that this is the move's own body.
    fn choose(
        &mut self,
        parameters: &[Loop],
        runs_body: bool,
        tried: Register,
        then: &mut dyn FnMut(&mut Self),
    ) {
        self.ir.push(Op::ResetRounds);
        let Some((parameter, rest)) = parameters.split_first() else { return then(self) };
        let rounds = self.rounds(parameter, runs_body);
        self.count_tries(rounds.ends, tried);
        self.count(parameter, rounds, true, &mut |this| this.choose(rest, runs_body, tried, then));
    }

    /// Nothing ends the loop of a parameter early, so all its values can be counted before it.
    #[inline(never)]
    fn count_tries(&mut self, [low, high]: [Atom; 2], tried: Register) {
        let is_entered = self.ir.binary(Operator::AtMost, low, high);
        let last = self.ir.binary(Operator::Max, low, high);
        let more = self.ir.binary(Operator::CheckedSubtract, last, low);
        let values = self.ir.binary(Operator::CheckedAdd, more, is_entered);
        let so_far = self.ir.get(tried);
        let total = self.ir.binary(Operator::CheckedAdd, so_far, values);
        self.ir.check(Operator::AtMost, total, MOVES as i64);
        self.ir.push(Op::Set(tried, total));
    }

    #[inline(never)]
    fn make(&mut self, origin: usize, objective: Objective) {
        let offered = &self.program.moves[origin];
        let dropped = self.ir.label();
        self.exits.on_drop = dropped;
        let outer = self.ir.begin();
        let bases = &self.program.base_points()[..self.program.scores.len()];
        let points = bases.iter().map(|&base| self.ir.declare(base)).collect();
        self.context = Context::Move(Working { points, objective, origin, singles: BTreeMap::new() });
        self.with_exit(|exits| &mut exits.on_finish, &mut |this| {
            this.with_exit(|exits| &mut exits.on_return, &mut |this| this.block(&offered.body));
            this.store_singles();
            this.ir.push(Op::CheckCells);
            this.hand_over(false);
            this.ir.push(Op::Exit(dropped));
        });
        self.hand_over(true);
        let rest = self.ir.end(outer);

        let mut body = Vec::new();
        if let Context::Move(working) = std::mem::replace(&mut self.context, Context::Test) {
            for (id, (register, _)) in working.singles {
                body.push(Op::Declare(register, self.entry_value(id)));
            }
        }
        body.extend(rest);
        self.ir.push(Op::Move(dropped, body));
    }

    /// The register of a single value of the position, within a move.
    pub(super) fn working_register(&mut self, id: Id, assigns: bool) -> Register {
        let Context::Move(working) = &mut self.context else { return self.ir.declare(0) };
        let (register, is_assigned) =
            working.singles.entry(id).or_insert_with(|| (self.ir.register(), false));
        *is_assigned |= assigns;
        *register
    }

    fn store_singles(&mut self) {
        let Context::Move(working) = &self.context else { return };
        let mut stores = Vec::new();
        for (id, (register, is_assigned)) in working.singles.clone() {
            if !is_assigned {
                continue;
            }
            let value = self.ir.get(register);
            let array = self.array(id);
            if let Some(Allowed::Range(range)) = self.ir.arrays[array].allowed {
                self.ir.check(Operator::AtMost, *range.start(), value);
                self.ir.check(Operator::AtMost, value, *range.end());
            } else {
                let is_listed = self.ir.value(Expr::IsListed(array, value));
                self.ir.push(Op::Check(is_listed));
            }
            stores.push(Op::Store(self.state(id, true), Atom::Constant(0), value));
        }
        self.ir.ops.extend(stores);
    }

    fn hand_over(&mut self, finishes: bool) {
        let Context::Move(Working { ref points, objective, origin, .. }) = self.context else { return };
        if let Some(limit) = objective.limit {
            let level = self.ir.get(points[0]);
            let is_within = match self.program.scores[0].aim {
                Aim::Least => self.ir.binary(Operator::AtMost, level, limit),
                Aim::Greatest => self.ir.binary(Operator::AtMost, limit, level),
            };
            self.ir.push(Op::ExitUnless(is_within, self.exits.on_drop));
        }
        let points = match (points.get(objective.score), objective.weights) {
            (None, _) => Atom::Constant(0),
            (Some(&register), None) => self.ir.get(register),
            (Some(_), Some(weights)) => {
                let mut sum = Atom::Constant(weights.of_move);
                for (&register, weight) in
                    points.iter().zip(weights.of_scores).filter(|&(_, weight)| weight != 0)
                {
                    let score = self.ir.get(register);
                    let term = self.ir.binary(Operator::CheckedMultiply, score, weight);
                    sum = self.ir.binary(Operator::CheckedAdd, sum, term);
                }
                sum
            }
        };
        let offer = Offer { origin, points, finishes, only_if: None, bounds: Bounds::ANY, rises: None };
        self.ir.push(Op::Offer(Box::new(offer)));
    }
}
