//! Rolls. As in the interpreter, a move is run once for each outcome, and its rolls count up like an odometer.
//!
//! Most moves roll only once. A counted loop then takes the odometer's place, and is unrolled if the roll has a few fixed values.

use bestplay_language::limits::MOVES;
use bestplay_language::program::{Expression, Loop, Roll, Statement};

use super::{Context, Lowering};
use crate::ir::Operator::*;
use crate::ir::{Atom, Label, Memory, Op, Register, Routine};
use crate::sweep::rolls_once;

/// A run with more rolls fails, and is left to the interpreter.
const MOST_ROLLS: i64 = 64;

/// By roll of the present run: how many of its values it has had before, how many it has in all, and the sum of their weights.
#[derive(Clone, Copy)]
pub(super) struct Odometer {
    turns: Memory,
    values: Memory,
    totals: Memory,
}

/// Says which value each roll has.
#[derive(Clone, Copy)]
enum Turns {
    /// With the rolls that this run repeats from the run before. The others begin at their first value.
    Odometer(Odometer, Register),
    /// For the only roll: the loop's index, the number of values, and the sum of their weights.
    Counted {
        turn: Atom,
        values: Register,
        total: Register,
        /// The number of values again, once the roll is written and if it is a constant.
        fixed: Option<i64>,
    },
}

/// One run of a move.
#[derive(Clone, Copy)]
pub(super) struct Run {
    turns: Turns,
    /// The rolls so far.
    made: Register,
    /// The chance of the outcome is `weight / total`.
    pub(super) weight: Register,
    pub(super) total: Register,
    /// No outcome of this move has been handed over yet.
    pub(super) is_first: Register,
    /// Goes on to the next outcome.
    next: Label,
}

impl Odometer {
    pub(super) fn new(ir: &mut Routine) -> Odometer {
        let [turns, values, totals] =
            ["turns", "values", "totals"].map(|name| ir.add_array(name, MOST_ROLLS as usize, false));
        Odometer { turns, values, totals }
    }
}

impl Lowering<'_> {
    /// Repeats what `write` writes of `body` for each outcome of its rolls.
    pub(super) fn each_outcome(
        &mut self,
        body: &[Statement],
        odometer: Odometer,
        write: &mut dyn FnMut(&mut Self),
    ) {
        let done = self.ir.label();
        let outer = self.ir.begin();
        let is_first = self.ir.declare(1);
        if rolls_once(self.program, body) {
            self.count_outcomes(is_first, done, write);
        } else {
            self.turn_odometer(odometer, is_first, done, write);
        }
        self.ir.end_block(outer, done);
    }

    /// Returns the run as `write` has left it.
    fn one_run(&mut self, turns: Turns, is_first: Register, write: &mut dyn FnMut(&mut Self)) -> Run {
        let [made, weight, total] = [0, 1, 1].map(|first| self.ir.declare(first));
        let run = Run { turns, made, weight, total, is_first, next: self.ir.label() };
        let outer = self.ir.begin();
        self.replace_run(Some(run));
        write(self);
        self.ir.push(Op::Set(is_first, Atom::Constant(0)));
        self.ir.end_block(outer, run.next);
        self.replace_run(None).unwrap_or(run)
    }

    fn count_outcomes(&mut self, is_first: Register, done: Label, write: &mut dyn FnMut(&mut Self)) {
        let total = self.ir.declare(0);
        let index = self.ir.temp();
        let turn = Atom::Temp(index);
        let outer = self.ir.begin();
        self.ir.push(Op::ResetRounds);
        let values = self.ir.declare(1);
        let run = self.one_run(Turns::Counted { turn, values, total, fixed: Some(1) }, is_first, write);
        let (next, values) = (self.ir.binary(Add, turn, 1), self.ir.get(values));
        let goes_on = self.ir.binary(Less, next, values);
        self.ir.push(Op::ExitUnless(goes_on, done));
        let most = match run.turns {
            Turns::Counted { fixed: Some(fixed), .. } => fixed.max(1),
            _ => MOVES as i64,
        };
        if most > MOST_ROLLS {
            self.ir.ops.extend([Op::ResetRounds, Op::Round]);
        }
        self.ir.end_for(outer, index, [0, most - 1].map(Atom::Constant), false);
    }

    fn turn_odometer(
        &mut self,
        odometer: Odometer,
        is_first: Register,
        done: Label,
        write: &mut dyn FnMut(&mut Self),
    ) {
        let repeated = self.ir.declare(0);
        let all = self.ir.begin();
        self.ir.ops.extend([Op::ResetRounds, Op::Round]);
        let Run { made, .. } = self.one_run(Turns::Odometer(odometer, repeated), is_first, write);

        let ir = &mut self.ir;
        let turned = ir.label();
        let outer = ir.begin();
        let back = ir.begin();
        let rolls = ir.get(made);
        let has_rolls = ir.binary(Less, 0, rolls);
        ir.push(Op::ExitUnless(has_rolls, done));
        ir.check(AtMost, rolls, MOST_ROLLS);
        let last = ir.binary(Subtract, rolls, 1);
        let turns = ir.load(odometer.turns, last);
        let turns = ir.binary(Add, turns, 1);
        ir.ops.extend([
            Op::Store(odometer.turns, last, turns),
            Op::Set(repeated, rolls),
            Op::Set(made, last),
        ]);
        let values = ir.load(odometer.values, last);
        let is_spent = ir.binary(Equal, turns, values);
        ir.push(Op::ExitUnless(is_spent, turned));
        let back = ir.end(back);
        ir.push(Op::Loop(back));
        ir.end_block(outer, turned);
        let all = ir.end(all);
        ir.push(Op::Loop(all));
    }

    fn present_run(&self) -> Option<Run> {
        if let Context::Parts(splitting) = &self.context { splitting.run } else { None }
    }

    fn replace_run(&mut self, run: Option<Run>) -> Option<Run> {
        let Context::Parts(splitting) = &mut self.context else { return None };
        std::mem::replace(&mut splitting.run, run)
    }

    /// For a `require`.
    pub(super) fn must_not_have_rolled(&mut self) {
        if let Some(run) = self.present_run() {
            let made = self.ir.get(run.made);
            self.ir.check(Equal, made, 0);
        }
    }

    #[inline(never)]
    pub(super) fn roll(&mut self, roll: &Roll) -> Atom {
        let Some(run) = self.present_run() else { return self.impossible() };
        let (value, weight, total) = match roll {
            Roll::Chance(odds) => {
                let [cases, total] = odds.each_ref().map(|operand| self.value(operand));
                self.ir.check(AtMost, 0, cases);
                self.ir.check(AtMost, cases, total);
                let (_, turns) = self.turn(run, Atom::Constant(2));
                let others = self.ir.binary(Subtract, total, cases);
                (self.ir.binary(Equal, turns, 0), self.ir.select(turns, others, cases), total)
            }
            Roll::Among(values, weight) => self.among(run, values, weight.as_ref()),
        };
        self.ir.check(Less, 0, total);
        self.ir.push(Op::ExitUnless(weight, run.next));
        for (register, factor) in [(run.weight, weight), (run.total, total)] {
            let so_far = self.ir.get(register);
            let product = self.ir.binary(CheckedMultiply, so_far, factor);
            self.ir.push(Op::Set(register, product));
        }
        value
    }

    /// Begins a roll that has so many values. Returns its place, and how many it has had before.
    fn turn(&mut self, run: Run, values: Atom) -> (Atom, Atom) {
        let ir = &mut self.ir;
        let (odometer, repeated) = match run.turns {
            Turns::Odometer(odometer, repeated) => (odometer, repeated),
            Turns::Counted { turn, values: count, total, .. } => {
                ir.check(Less, turn, values);
                ir.ops.extend([Op::Set(count, values), Op::Set(run.made, Atom::Constant(1))]);
                let turns = Turns::Counted { turn, values: count, total, fixed: values.constant() };
                self.replace_run(Some(Run { turns, ..run }));
                return (Atom::Constant(0), turn);
            }
        };
        let [place, repeated] = [run.made, repeated].map(|register| ir.get(register));
        ir.check(AtMost, 0, place);
        ir.check(Less, place, MOST_ROLLS);
        let is_repeated = ir.binary(Less, place, repeated);
        let turns = ir.load(odometer.turns, place);
        let turns = ir.select(is_repeated, turns, 0);
        ir.check(AtMost, 0, turns);
        ir.check(Less, turns, values);
        let made = ir.binary(Add, place, 1);
        ir.ops.extend([Op::Store(odometer.turns, place, turns), Op::Store(odometer.values, place, values)]);
        ir.push(Op::Set(run.made, made));
        (place, turns)
    }

    /// The value, its weight, and the sum of all weights.
    fn among(&mut self, run: Run, each: &Loop, weight: Option<&Expression>) -> (Atom, Atom, Atom) {
        let [low, high] = [&each.low, &each.high].map(|end| self.value(end));
        let last = self.ir.binary(CheckedSubtract, high, low);
        self.ir.check(Less, last, MOVES as i64);
        let values = self.ir.binary(Add, last, 1);
        let (place, turns) = self.turn(run, values);
        let index = self.ir.binary(Add, low, turns);
        // It is so. Range analysis is to know it too.
        self.ir.check(AtMost, low, index);
        self.ir.check(AtMost, index, high);
        let Some(weight) = weight else {
            self.bind_counter(each, index);
            return (self.load(each.variable, Atom::Constant(0)), Atom::Constant(1), values);
        };

        let summed = self.ir.label();
        let outer = self.ir.begin();
        let is_first = self.ir.binary(Equal, turns, 0);
        self.ir.push(Op::ExitUnless(is_first, summed));
        let sum = self.ir.declare(0);
        self.each(std::slice::from_ref(each), &mut |this| {
            let own = this.value(weight);
            this.ir.check(AtMost, 0, own);
            let so_far = this.ir.get(sum);
            let more = this.ir.binary(CheckedAdd, so_far, own);
            this.ir.push(Op::Set(sum, more));
        });
        let sum = self.ir.get(sum);
        self.ir.push(match run.turns {
            Turns::Odometer(odometer, _) => Op::Store(odometer.totals, place, sum),
            Turns::Counted { total, .. } => Op::Set(total, sum),
        });
        self.ir.end_block(outer, summed);
        let total = match run.turns {
            Turns::Odometer(odometer, _) => self.ir.load(odometer.totals, place),
            Turns::Counted { total, .. } => self.ir.get(total),
        };
        self.ir.check(Less, 0, total);

        self.bind_counter(each, index);
        if let Some(filter) = &each.filter {
            self.require(filter, true, run.next);
        }
        (self.load(each.variable, Atom::Constant(0)), self.value(weight), total)
    }
}
