//! Plays a case of a rules file on the interpreter.

use std::collections::HashMap;

use bestplay_base::budget::Budget;
use bestplay_language::interpreter::{Machine, RunResult};
use bestplay_language::program::Move;
use bestplay_puzzle::{
    Failure, MovePoints, Play, Playable, Players, Position, Scoring, Step, StepRef, Walker,
};

use super::case::{RulesCase, cells, is_finished, level, position, waiting};

const LOST_MOVE: &str = "the interpreter does not offer a move of a play that was found";

impl Playable for RulesCase {
    fn scoring(&self) -> Scoring {
        if self.rules.program.counts_plays {
            return Scoring::nominal();
        }
        let scores = &self.rules.program.scores;
        let first = Scoring::new(scores[0].aim, &scores[0].name).with_bottleneck(self.bottleneck);
        if let Some(players) = &self.rules.program.players {
            return first.with_players(Players { names: players.names.clone(), stuck: players.stuck });
        }
        scores[1..].iter().fold(first, |scoring, score| scoring.then(score.aim, &score.name))
    }

    fn start(&self) -> Position {
        let level = self.bottleneck.unwrap_or(0);
        match &self.instance.start_parts {
            Some(parts) => self.first_open(parts.iter(), 0, &self.instance.start, level, &Budget::default()),
            None => position(&self.instance.start, false, level),
        }
    }

    fn is_over(&self, at: &Position, budget: &Budget) -> Result<bool, Failure> {
        Ok(is_finished(at) || self.ask(at, budget, Machine::is_over)?)
    }

    fn moves(&self, from: &Position, budget: &Budget) -> Result<Vec<Step>, Failure> {
        let mut steps = Vec::new();
        self.ask(from, budget, |machine| {
            machine.each_move(&mut |machine, made, finishes| {
                budget.reserve::<u64>(from.0.len())?;
                steps.push(self.step_made(from, steps.len() as u32, machine, made, finishes)?);
                Ok(false)
            })
        })?;
        Ok(steps)
    }

    /// It makes only the moves up to the one that is wanted.
    fn step(&self, from: &Position, number: u32, budget: &Budget) -> Result<Step, Failure> {
        let mut left = number;
        let mut step = None;
        self.ask(from, budget, |machine| {
            machine.each_move(&mut |machine, made, finishes| {
                if left == 0 {
                    step = Some(self.step_made(from, number, machine, made, finishes)?);
                }
                left = left.wrapping_sub(1);
                Ok(step.is_some())
            })
        })?;
        Ok(step.ok_or_else(|| self.rules.source.report(self.defect(LOST_MOVE)))?)
    }

    fn walker<'a>(&'a self, budget: &'a Budget<'a>) -> Box<dyn Walker + 'a> {
        let machine = Machine::new(&self.rules.program, &self.instance, budget);
        Box::new(RulesWalker { case: self, machine, state: Vec::new(), label: String::new() })
    }

    fn describe(&self, at: &Position) -> String {
        let present = self.machine(at, &Budget::default()).describe();
        if waiting(at) == 0 { present } else { present + ", and further parts" }
    }
}

impl RulesCase {
    fn step_made(
        &self,
        from: &Position,
        number: u32,
        machine: &mut Machine,
        made: &Move,
        finishes: bool,
    ) -> RunResult<Step> {
        let (points, level) = self.scored(from, machine);
        let to = self.after_move(from, machine, finishes, level);
        let label = machine.label(made)?;
        let stand_in = machine.stand_in(&label);
        Ok(Step { number, label, other_label: machine.other_label(made)?, stand_in, points, to })
    }

    /// The points of the move that `machine` has made, and the value of the bottleneck after it.
    pub(super) fn scored(&self, from: &Position, machine: &Machine) -> (MovePoints, i64) {
        let mut points = machine.points;
        if self.bottleneck.is_none() {
            return (MovePoints(points), 0);
        }
        if self.rules.program.scores[0].aim.prefers(points[0], level(from)) {
            points[0] = level(from);
        }
        (MovePoints(points), points[0])
    }

    /// Runs `ask` on a machine that stands at a position.
    pub fn ask<'a, T>(
        &'a self,
        at: &Position,
        budget: &'a Budget<'a>,
        ask: impl FnOnce(&mut Machine<'a>) -> RunResult<T>,
    ) -> Result<T, Failure> {
        let mut machine = self.machine(at, budget);
        ask(&mut machine).map_err(|run_error| self.explain(run_error, &mut machine, None))
    }

    /// Makes the moves with these numbers, and adds their labels to `play`.
    pub fn walk(&self, machine: &mut Machine, numbers: &[u32], play: &mut Play) -> RunResult<()> {
        self.walk_with(machine, numbers, play, |_| Ok(()))
    }

    /// The same, with `prepare` run before each move.
    pub(super) fn walk_with(
        &self,
        machine: &mut Machine,
        numbers: &[u32],
        play: &mut Play,
        mut prepare: impl FnMut(&mut Machine) -> RunResult<()>,
    ) -> RunResult<()> {
        let mut known = HashMap::new();
        for &number in numbers {
            prepare(machine)?;
            let named = machine.advance(number)?.ok_or_else(|| self.defect(LOST_MOVE))?;
            let name = *known.entry(named).or_insert_with_key(|(label, stand_in)| {
                let name = play.names.len() as u32;
                play.names.push(label.clone());
                play.stand_ins.extend(stand_in.clone().map(|stand_in| (name, stand_in)));
                name
            });
            play.route.push(name, None);
        }
        Ok(())
    }
}

/// The moves from one position after another, on one interpreter.
struct RulesWalker<'a> {
    case: &'a RulesCase,
    machine: Machine<'a>,
    state: Vec<i64>,
    label: String,
}

impl RulesWalker<'_> {
    fn stand_at(&mut self, at: &Position) {
        self.state.clear();
        self.state.extend(cells(at));
        self.machine.set_state(&self.state);
    }
}

impl Walker for RulesWalker<'_> {
    fn is_over(&mut self, at: &Position) -> Result<bool, Failure> {
        if is_finished(at) {
            return Ok(true);
        }
        self.stand_at(at);
        self.machine.is_over().map_err(|run_error| self.case.explain(run_error, &mut self.machine, None))
    }

    fn each_move(
        &mut self,
        from: &Position,
        wanted: &mut dyn FnMut(u32) -> bool,
        visit: &mut dyn FnMut(StepRef),
    ) -> Result<(), Failure> {
        self.stand_at(from);
        let label = &mut self.label;
        let mut number = 0;
        let listed = self.machine.each_move(&mut |machine, made, finishes| {
            if wanted(number) {
                label.clear();
                machine.write_label(made, label)?;
                let (points, level) = self.case.scored(from, machine);
                let other = machine.other_label(made)?;
                let to = &|| self.case.after_move(from, machine, finishes, level);
                visit(StepRef { number, label, points, to });
                if let Some(label) = &other {
                    visit(StepRef { number, label, points, to });
                }
            }
            number += 1;
            Ok(false)
        });
        listed.map(drop).map_err(|run_error| self.case.explain(run_error, &mut self.machine, None))
    }
}
