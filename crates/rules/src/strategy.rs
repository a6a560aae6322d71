//! A case of a rules file as a strategy sees it: positions by their variables, and moves with all their outcomes.

use std::ops::RangeInclusive;

use bestplay_base::budget::Budget;
use bestplay_base::tally::Counting;
use bestplay_compiler::parts::Valuation;
use bestplay_engine::methods::Keep;
use bestplay_engine::planner;
use bestplay_input::{Allowed, Array, Value, array_as_value};
use bestplay_language::interpreter::{ConstantCell, Machine};
use bestplay_language::program::{self, Id, Role, Type};
use bestplay_puzzle::{
    Adviser, Branch, Choice, Failure, Frontier, KnownValues, MovePoints, Playable, Position, Reach, Variable,
    Worth,
};
use bestplay_solve::compiled::RunOptions;
use bestplay_solve::compiled::setup::Runner;
use bestplay_solve::parts::{Answer, Game, Question, Trouble};
use bestplay_text::{Diagnostic, plural, suggestion};
use dashu_ratio::RBig;

use super::case::{RulesCase, level, position, state};
use super::chance::ChanceAdviser;
use super::players::Contest;

impl RulesCase {
    pub(super) fn branches_of_start(&self, budget: &Budget) -> Result<Vec<Branch>, Failure> {
        let start = self.start();
        let mut branches = Vec::new();
        if self.rules.program.chance.is_none() {
            let parts = self.instance.start_parts.as_ref();
            let parts =
                parts.map(|parts| parts.iter().map(|part| position(part, false, level(&start))).collect());
            let whole = Branch::sure(0.into(), start);
            return Ok(vec![Branch { parts: parts.unwrap_or(whole.parts), ..whole }]);
        }
        let mut machine = Machine::new(&self.rules.program, &self.instance, budget);
        let listed = machine.each_start(&mut |machine| {
            budget.push(&mut branches, branch(machine, 0.into(), 0))?;
            Ok(false)
        });
        listed.map_err(|run_error| self.explain(run_error, &mut machine, None))?;
        Ok(branches)
    }

    pub(super) fn choices_at(&self, at: &Position, budget: &Budget) -> Result<Vec<Choice>, Failure> {
        let mut choices: Vec<Choice> = Vec::new();
        if self.is_over(at, budget)? {
            return Ok(choices);
        }
        let test = self.rules.program.chance.as_ref().and_then(|chance| chance.probability.as_ref());
        self.ask(at, budget, |machine| {
            machine.trace_reads();
            machine.each_move(&mut |machine, made, finishes| {
                if machine.is_first_outcome() {
                    let label = machine.label(made)?;
                    choices.push(Choice {
                        number: choices.len() as u32,
                        stand_in: machine.stand_in(&label),
                        label,
                        name: made.name.clone(),
                        reads: Vec::new(),
                        branches: Vec::new(),
                    });
                }
                let (mut points, level) = self.scored(at, machine);
                if let Some(test) = test.filter(|_| finishes) {
                    points = machine.value(test)?.into();
                }
                let last = choices.len() - 1;
                choices[last].reads = machine.reads();
                budget.reserve::<ConstantCell>(choices[last].reads.len())?;
                let end = finishes.then(|| position(machine.state(), true, level));
                budget.push(&mut choices[last].branches, Branch { end, ..branch(machine, points, level) })?;
                Ok(false)
            })
        })?;
        Ok(choices)
    }

    /// `None` if the game is one graph of positions, or may as well be solved as one.
    pub(super) fn adviser<'a>(
        &'a self,
        reach: Reach,
        budget: &'a Budget<'a>,
    ) -> Result<Option<Box<dyn Adviser + 'a>>, Failure> {
        if self.format.has_chance {
            return Ok(Some(Box::new(ChanceAdviser::new(self, budget)?)));
        }
        if self.format.has_players {
            return Ok(Some(Box::new(Contest::adviser(self, reach, budget)?)));
        }
        if self.bottleneck.is_some() {
            self.must_be_whole("a strategy for a bottleneck")?;
        }
        if self.rules.program.split.is_none() || reach == Reach::One {
            return Ok(None);
        }
        Ok(Some(Box::new(self.values_of_parts(budget)?)))
    }

    /// The values of all parts that can be reached, from one search.
    fn values_of_parts<'a>(&'a self, budget: &'a Budget<'a>) -> Result<KnownValues<'a>, Failure> {
        let mut walk = Frontier::default();
        walk.add(self.branches_of_start(budget)?);
        let mut positions = Vec::new();
        while let Some(at) = walk.waiting.pop_front() {
            budget.check()?;
            self.choices_at(&at, budget)?.into_iter().for_each(|choice| walk.add(choice.branches));
            budget.push(&mut positions, at)?;
        }
        let answers = self.ask_parts(budget, |game| self.answers_for(game, positions.iter(), None))?;
        let values = positions.into_iter().zip(answers);
        Ok(KnownValues::new(
            self,
            values.filter_map(|(at, answer)| Some((at, self.score_of(&answer?)))),
            budget,
        ))
    }

    fn answers_for<'p>(
        &self,
        game: &mut Game,
        positions: impl Iterator<Item = &'p Position>,
        count: Option<&Counting>,
    ) -> Result<Vec<Option<Answer>>, Trouble> {
        positions.for_each(|at| game.add_start([&state(at)[..]].into_iter()));
        let question = Question { keep: Keep::Score, count, lengths: false };
        let answers = game.solve(&Valuation::of_sums(&self.rules.program, None), question)?;
        answers.trouble.map_or(Ok(answers.each), Err)
    }

    /// The methods for parts serve any game of one player that has no cycle.
    pub(super) fn worths_of(
        &self,
        positions: &[&Position],
        budget: &Budget,
    ) -> Result<Option<Vec<Worth>>, Failure> {
        if !self.format.has_best_plays() || self.bottleneck.is_some() {
            return Ok(None);
        }
        let options = RunOptions { choice: planner::Choice::Automatic, ..self.run_options };
        let mut game = Game::new(Runner { program: &self.rules.program, options, budget }, &self.instance);
        let counting = self.rules.program.counts_plays.then(|| self.format.counting_in_tables());
        let answers = match self.answers_for(&mut game, positions.iter().copied(), counting.as_ref()) {
            Ok(answers) => answers,
            Err(Trouble::Stopped(stopped)) => return Err(stopped.into()),
            Err(_) => return Ok(None),
        };
        let worth = |answer: Answer| match &answer.count {
            Some(count) => Worth::of_count(count),
            None => Worth::Is(self.score_of(&answer)),
        };
        Ok(Some(answers.into_iter().map(|answer| answer.map_or(Worth::NoPlay, worth)).collect()))
    }

    pub(super) fn ranges_of_variables(&self) -> Option<Vec<RangeInclusive<i64>>> {
        let moved = self.rules.program.with_role(Role::State).filter(|(_, variable)| variable.is_moved);
        let range = |(id, variable): (Id, &program::Variable)| match &self.instance.allowed[id] {
            Allowed::Range(range) if variable.indexes.is_empty() && variable.of != Type::Character => {
                Some(range.clone())
            }
            _ => None,
        };
        moved.map(range).collect::<Option<_>>().filter(|_| self.bottleneck.is_none())
    }

    /// Those that moves assign, and a bottleneck.
    pub(super) fn variables_at(&self, at: &Position) -> Vec<Variable> {
        let (program, instance) = (&self.rules.program, &self.instance);
        let cells = state(at);
        let mut variables = Vec::new();
        for (id, variable) in program.with_role(Role::State).filter(|(_, variable)| variable.is_moved) {
            let cells = cells[instance.homes[id]..][..instance.cells_of(id)].iter().copied().collect();
            let array = Array { axes: instance.values.0[id].axes.clone(), cells, ragged: None };
            let value = array_as_value(&array, variable.of != Type::Character);
            let is_pair = variable.of == Type::Integer && array.cells.len() == 2;
            let pair =
                is_pair.then(|| [0, 1].map(|at| (variable.cell_name(&array, at), array.cells.get(at))));
            variables.push(Variable { name: variable.name.clone(), holds: variable.of.into(), value, pair });
        }
        variables.extend(self.bottleneck.map(|_| Variable::number(&program.scores[0].name, level(at))));
        variables
    }

    /// The start, with these variables changed.
    pub(super) fn position_with(&self, named: &[(String, Value)]) -> Result<Position, Diagnostic> {
        let (program, instance) = (&self.rules.program, &self.instance);
        let moved = || program.with_role(Role::State).filter(|(_, variable)| variable.is_moved);
        let mut cells = instance.start.clone();
        let mut bottleneck = self.bottleneck;
        for (name, value) in named {
            let given = flattened(value);
            if let (Some(_), Some(&[given])) = (bottleneck, given.as_deref())
                && *name == program.scores[0].name
            {
                bottleneck = Some(given);
                continue;
            }
            let Some((id, variable)) = moved().find(|(_, variable)| variable.name == *name) else {
                let error = Diagnostic::new(format!("no move assigns a variable called `{name}`"));
                let close = suggestion(name, moved().map(|(_, variable)| &*variable.name));
                return Err(close
                    .into_iter()
                    .fold(error, |error, close| error.help(format!("did you mean `{close}`?"))));
            };
            let (count, allowed) = (instance.cells_of(id), &instance.allowed[id]);
            let Some(given) =
                given.filter(|it| it.len() == count && it.iter().all(|&cell| allowed.contains(cell)))
            else {
                let range = allowed.written(|end| variable.of.quoted(end));
                return Err(Diagnostic::new(format!(
                    "`{name}` must have {} in {range}",
                    plural(count, "value")
                )));
            };
            cells[instance.homes[id]..][..count].copy_from_slice(&given);
        }
        Ok(position(&cells, false, bottleneck.unwrap_or(0)))
    }
}

/// The outcome that `machine` has just come to.
fn branch(machine: &Machine, points: MovePoints, level: i64) -> Branch {
    let odds = machine.odds().map(|[weight, total]| RBig::from(weight) / RBig::from(total));
    Branch {
        chance: odds.fold(RBig::ONE, |chance, factor| chance * factor),
        rolls: machine.rolls_in_words(),
        points,
        parts: machine.parts().map(|part| position(part, false, level)).collect(),
        end: None,
    }
}

/// `None` if a number passes 64 bits.
fn flattened(value: &Value) -> Option<Vec<i64>> {
    let mut cells = Vec::new();
    let mut waiting = vec![value];
    while let Some(value) = waiting.pop() {
        match value {
            Value::Integer(number) => cells.push(number.to_i64()?),
            Value::Text(text) => cells.extend(text.chars().map(|character| character as i64)),
            Value::List(items) => waiting.extend(items.iter().rev()),
            _ => return None,
        }
    }
    Some(cells)
}
