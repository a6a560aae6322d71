//! The value of a case whose game has chance.
//!
//! It is worked out in doubles, with bounds. Where those do not settle every hole of the answer, that is done again with more digits,
//! and in the end with fractions.

mod advice;
mod errors;
mod needs;

use std::sync::Arc;

pub(crate) use advice::ChanceAdviser;
use bestplay_base::aim::Aim;
use bestplay_base::budget::Budget;
use bestplay_base::listener::{Obstacle, Report};
use bestplay_base::plays::{Facts, FirstMove, Mean, Score};
use bestplay_base::work::Work;
use bestplay_chance::{Entry, Link, Model, Objective, Precision, Solver, Trouble, Worth, solver};
use bestplay_engine::methods::Method;
use bestplay_engine::planner::Choice;
use bestplay_language::interpreter::{Interval, Machine, RunError};
use bestplay_language::program::Fact;
use bestplay_language::source::Problem;
use bestplay_puzzle::{Digits, Failure, Playable};
use bestplay_solve::chance::Rolled;
use bestplay_solve::compiled::setup::Runner;
use bestplay_solve::sweep::NO_ORDER;
use dashu_ratio::RBig;
use needs::Needs;

use super::case::RulesCase;

/// One case, with the positions that have been numbered.
struct Evaluation<'a> {
    case: &'a RulesCase,
    model: Rolled<'a>,
    budget: &'a Budget<'a>,
}

impl RulesCase {
    /// `None` if no way of choosing is sure to end the game.
    pub(super) fn mean(&self, digits: Digits, budget: &Budget) -> Result<Option<Score>, Failure> {
        let mut evaluation = Evaluation::new(self, budget)?;
        let needs = Needs::of(self, budget);
        let mut stand_in = None;
        if let Needs::Remainder(modulus) = needs
            && digits != Digits::All
            && self.run_options.choice != Choice::Plain
        {
            let remainder =
                evaluation.attempt(Precision::Remainder(modulus), |this, solver| this.bounds(solver))?;
            match remainder {
                Some(None) => return Ok(None),
                Some(Some(Interval { low, .. })) if digits == Digits::Answer => {
                    return Ok(Some(score(Mean {
                        text: low.to_string(),
                        stand_in: Some(low),
                        ..Mean::default()
                    })));
                }
                found => stand_in = found.flatten().map(|found| found.low),
            }
        }
        let is_exact = digits == Digits::All || needs != Needs::Digits && stand_in.is_none();
        for precision in Precision::RISING.into_iter().filter(|&it| !is_exact || it == Precision::Fractions) {
            if let Some(mean) =
                evaluation.attempt(precision, |this, solver| this.settled_mean(solver, &stand_in))?
            {
                return Ok(mean.map(score));
            }
        }
        Err(self.rules.source.report(self.defect("fractions do not settle the answer")).into())
    }
}

fn score(mean: Mean) -> Score {
    Score { first: mean.low.floor(), mean: Some(Arc::new(mean)), ..Score::default() }
}

/// Why an attempt has no result.
enum Setback {
    Trouble(Trouble),
    Failure(Failure),
}

impl From<Trouble> for Setback {
    fn from(trouble: Trouble) -> Setback {
        Setback::Trouble(trouble)
    }
}

impl From<Failure> for Setback {
    fn from(failure: Failure) -> Setback {
        Setback::Failure(failure)
    }
}

impl<'a> Evaluation<'a> {
    fn new(case: &'a RulesCase, budget: &'a Budget<'a>) -> Result<Self, Failure> {
        let choice = case.run_options.choice;
        if !matches!(choice, Choice::Automatic | Choice::Plain | Choice::Only(Method::Memo | Method::Table)) {
            return Err(choice
                .refusal(Obstacle::new("a game with chance is solved by `memo` or `table`"))
                .into());
        }
        let runner = Runner { program: &case.rules.program, options: case.run_options, budget };
        Ok(Evaluation { case, model: Rolled::new(runner, &case.instance), budget })
    }

    fn aim(&self) -> Aim {
        self.case.rules.program.scores[0].aim
    }

    fn solver(&self, precision: Precision) -> Box<dyn Solver + 'a> {
        let program = &self.case.rules.program;
        let objective = Objective {
            aim: self.aim(),
            is_probability: self.case.format.is_probability && program.players.is_none(),
            splits: program.split.is_some(),
            has_players: program.players.is_some(),
            is_result: self.case.format.is_probability && program.players.is_some(),
        };
        solver(objective, precision, self.budget)
    }

    /// `None` unless the bounds settle its digits.
    fn written(&self, mut bounds: Interval) -> Option<Mean> {
        if self.case.format.is_probability {
            bounds = Interval { low: bounds.low.max(RBig::ZERO), high: bounds.high.min(RBig::ONE) };
        }
        let text = bounds.written(self.case.rules.program.answer.notation())?;
        Some(Mean { low: bounds.low, high: bounds.high, text, ..Mean::default() })
    }

    /// Asks a solver of this precision, and tells the listener. `None` if that leaves a doubt.
    fn attempt<T>(
        &mut self,
        precision: Precision,
        ask: impl FnOnce(&mut Self, &mut dyn Solver) -> Result<T, Setback>,
    ) -> Result<Option<T>, Failure> {
        let budget = self.budget;
        let mut solver = self.solver(precision);
        let swept = self.try_sweep(precision, &mut solver)?;
        let (method, reason) =
            (if swept.is_some() { Method::Table } else { Method::Memo }.name(), reason(precision));
        budget.listener().attempting(method, reason);
        let asked = budget
            .attempt(Work::UNLIMITED, 0, budget.tuning().prices.memo_position, || ask(self, &mut *solver));
        self.model.forget_sweep();
        budget.listener().searched(Report::new(method, reason, swept.or(Some(solver.positions() as u64))));
        match asked {
            Ok(found) => Ok(Some(found)),
            Err(Setback::Trouble(Trouble::Unsettled)) => Ok(None),
            Err(Setback::Trouble(trouble)) => Err(self.explain(trouble)),
            Err(Setback::Failure(failure)) => Err(failure),
        }
    }

    /// Has the model fill a table, unless that does not suit the game or `solver` soon finds the value. Returns the keys of the table.
    fn try_sweep(
        &mut self,
        precision: Precision,
        solver: &mut Box<dyn Solver + 'a>,
    ) -> Result<Option<u64>, Failure> {
        let (budget, choice) = (self.budget, self.case.run_options.choice);
        let insists = choice == Choice::Only(Method::Table);
        let plan =
            (insists || choice == Choice::Automatic).then(|| self.model.plan_sweep(precision)).flatten();
        if let Some(plan) = &plan {
            if !insists {
                budget.listener().attempting(Method::Memo.name(), reason(precision));
                let trial = || solver.worth(&mut self.model, Rolled::START);
                let Err(trouble) = budget.attempt(plan.trial, 0, plan.searched_position, trial) else {
                    return Ok(None);
                };
                *solver = self.solver(precision);
                if !matches!(trouble, Trouble::Stopped(_)) {
                    return Ok(None);
                }
            }
            budget.listener().attempting(Method::Table.name(), reason(precision));
            if budget.attempt(Work::UNLIMITED, 0, Work::NONE, || self.model.sweep(plan, precision))? {
                return Ok(Some(plan.keys()));
            }
        }
        if insists && matches!(precision, Precision::Double | Precision::Remainder(_)) {
            return Err(choice.refusal(NO_ORDER).into());
        }
        Ok(None)
    }

    /// Those of the start's value, if it has one.
    fn bounds(&mut self, solver: &mut dyn Solver) -> Result<Option<Interval>, Setback> {
        match solver.worth(&mut self.model, Rolled::START)? {
            Worth::NoPlay => Ok(None),
            Worth::Unbounded => Err(self.unbounded().into()),
            Worth::Between(low, high) => Ok(Some(Interval { low, high })),
        }
    }

    fn settled_mean(
        &mut self,
        solver: &mut dyn Solver,
        stand_in: &Option<RBig>,
    ) -> Result<Option<Mean>, Setback> {
        let Evaluation { case, budget, .. } = *self;
        let program = &case.rules.program;
        let Some(bounds) = self.bounds(solver)? else { return Ok(None) };
        let mean = self.written(bounds).ok_or(Trouble::Unsettled)?;
        let reads_move = program.answer.parts.iter().any(|part| part.reads.contains(&Fact::Move));
        let first_moves = if reads_move { self.first_moves(solver)? } else { Vec::new() };
        let mean = Mean { stand_in: stand_in.clone(), first_moves, ..mean };

        let facts = Facts { best: score(mean.clone()), ..Facts::default() };
        for part in &program.answer.parts {
            let mut machine = Machine::new(program, &case.instance, budget);
            machine.facts = Some((&facts, case.number));
            // Any other error is met again when the answer is written.
            if let Err(RunError::Stopped(stopped)) = machine.write(&part.text, &mut String::new()) {
                return Err(Trouble::Stopped(*stopped).into());
            }
            if machine.is_unsettled {
                return Err(Trouble::Unsettled.into());
            }
        }
        Ok(Some(mean))
    }

    /// The moves from the start that keep its value.
    fn first_moves(&mut self, solver: &mut dyn Solver) -> Result<Vec<FirstMove>, Setback> {
        let Evaluation { case, budget, .. } = *self;
        let start = case.start();
        let mut outcomes = Vec::new();
        // It has been listed before.
        self.model.list(Rolled::START, &mut outcomes).map_err(|_| Trouble::Unsettled)?;
        if outcomes.iter().any(|entry: &Entry| entry.link == Link::Outcome) {
            let span = case.rules.program.scores[0].span;
            let problem =
                Problem::new(span, "there is no first `{move}`", "`start` has several outcomes in this game");
            return Err(Failure::from(case.rules.source.report(problem)).into());
        }
        if case.is_over(&start, budget)? {
            return Ok(Vec::new());
        }
        let position = self.model.position(&super::case::state(&start)).map_err(Trouble::Stopped)?;
        let worths = solver.worth_of_moves(&mut self.model, position)?;
        let kept = advice::best_of(&worths, self.aim()).ok_or(Trouble::Unsettled)?;
        let mut moves = Vec::new();
        let mut number = 0;
        case.ask(&start, budget, |machine| {
            machine.each_move(&mut |machine, made, _| {
                if machine.is_first_outcome() {
                    moves.push(FirstMove { number, label: machine.label(made)? });
                }
                number += 1;
                Ok(false)
            })
        })?;
        Ok(kept.into_iter().map(|place| moves[place].clone()).collect())
    }
}

fn reason(precision: Precision) -> &'static str {
    match precision {
        Precision::Double => "the game has chance, and its value is bounded in doubles",
        Precision::DoubleDouble => "doubles left a doubt, so the value is bounded with 30 digits",
        Precision::Long => "30 digits left a doubt, so the value is bounded with 150",
        Precision::Fractions => "the answer needs the value as a fraction",
        Precision::Remainder(_) => "the answer shows only a remainder of the value, and there are no choices",
    }
}
