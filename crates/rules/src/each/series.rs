//! The values of `for each` in one case, and the instance for each of them.

use std::sync::Arc;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_input::{Allowed, Settings, Values};
use bestplay_language::instance::Instance;
use bestplay_language::instantiate::allowed;
use bestplay_language::interpreter::{Machine, RunError, RunResult};
use bestplay_language::program::{Each, Program, Role, Setup, Variable};
use bestplay_language::source::Problem;
use bestplay_puzzle::{EACH, Failure};

use crate::case::RulesCase;
use crate::constants::define;
use crate::making::Maker;

pub(super) struct Series {
    pub(super) maker: Maker,
    /// That of the case, from 1.
    pub(super) number: usize,
    settings: Settings,
    range: Allowed,
    /// The only value that is asked about, which may lie outside the range.
    chosen: Option<i64>,
    /// The input, and the constants that do not depend on the value.
    pub(super) values: Arc<Values>,
    /// `None` if there is no value, or the rules fail before any move with the first.
    pub(super) first: Option<Arc<Instance>>,
}

impl Series {
    pub(super) fn new(
        maker: &Maker,
        values: Values,
        number: usize,
        settings: &Settings,
        budget: &Budget,
    ) -> Result<Series, Failure> {
        let rules = &maker.rules;
        let machine = &mut Machine::for_constants(&rules.program, &values, budget, Vec::new());
        let range = allowed(machine, &declared(&rules.program).domain).map_err(|it| rules.refusal(it))?;
        let mut values = Arc::new(values);
        let mut series = Series {
            maker: maker.clone(),
            number,
            settings: settings.clone(),
            range,
            chosen: settings.get(EACH),
            values: Arc::new(Values::new(0)),
            first: None,
        };
        if series.len() > 0 && series.range.contains(series.at(0)) {
            let defined = series.define(&mut values, series.at(0), budget);
            match defined.and_then(|()| maker.instance(Arc::clone(&values), budget)) {
                Ok(first) => series.first = Some(Arc::new(first)),
                Err(RunError::Problem(_)) => {}
                Err(RunError::Stopped(stopped)) => return Err((*stopped).into()),
            }
        }
        Ok(Series { values, ..series })
    }

    pub(super) fn program(&self) -> &Program {
        &self.maker.rules.program
    }

    pub(super) fn declared(&self) -> &Each {
        declared(self.program())
    }

    pub(super) fn constant(&self) -> &Variable {
        &self.program().variables[self.declared().variable]
    }

    /// How many values there are.
    pub(super) fn len(&self) -> u64 {
        match &self.range {
            _ if self.chosen.is_some() => 1,
            Allowed::Range(range) if range.is_empty() => 0,
            Allowed::Range(range) => range.end().abs_diff(*range.start()).saturating_add(1),
            Allowed::Listed(listed) => listed.len() as u64,
        }
    }

    /// The value that has `place` others before it.
    pub(super) fn at(&self, place: u64) -> i64 {
        self.chosen.unwrap_or_else(|| self.range.at(place))
    }

    /// Sets the constant, and works out all that is made from it.
    fn define(&self, values: &mut Arc<Values>, value: i64, budget: &Budget) -> RunResult<()> {
        let Maker { rules, run_options, .. } = &self.maker;
        let values = Arc::make_mut(values);
        values.set(self.declared().variable, value);
        for &place in &self.declared().definitions {
            if let Setup::Define(definition) = &rules.program.setup[place] {
                define(rules, *run_options, definition, values, &self.settings, budget)?;
            }
        }
        Ok(())
    }

    /// The error for a game that is asked for, and whose value is none of these. Such an input does not suit the question.
    fn lacking(&self) -> Failure {
        let Variable { name, span, of, .. } = self.constant();
        let message = match self.chosen {
            Some(value) => format!("`{name}` is never {}", of.quoted(value)),
            None => format!("`{name}` has no value"),
        };
        let label = format!("its range is {}", self.range.written(|end| of.quoted(end)));
        Failure::Unsolvable(self.maker.rules.source.report(Problem::new(*span, message, label)))
    }
}

fn declared(program: &Program) -> &Each {
    program.each.as_ref().expect("only rules with `for each` have a series")
}

/// The instance for one value after another. It is changed in place, so the input is copied once and not for each value,
/// provided that nothing still holds the instance of the value before.
pub(super) struct Cursor<'a> {
    series: &'a Series,
    instance: Option<Arc<Instance>>,
    /// That of the value for which the instance is complete.
    place: Option<u64>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(series: &'a Series) -> Self {
        Cursor { series, instance: series.first.clone(), place: series.first.is_some().then_some(0) }
    }

    /// Works out again only what depends on the constant.
    pub(super) fn instance(&mut self, place: u64, budget: &Budget) -> Result<&Arc<Instance>, Failure> {
        let series = self.series;
        if place >= series.len() || series.chosen.is_some_and(|value| !series.range.contains(value)) {
            return Err(series.lacking());
        }
        let refusal = |run_error| series.maker.rules.refusal(run_error);
        let Some(instance) = &mut self.instance else {
            let mut values = Arc::clone(&series.values);
            series.define(&mut values, series.at(place), budget).map_err(refusal)?;
            let instance = series.maker.instance(values, budget).map_err(refusal)?;
            self.place = Some(place);
            return Ok(self.instance.insert(Arc::new(instance)));
        };
        if self.place.take() != Some(place) {
            let readers = series.declared().readers;
            let instance = Arc::make_mut(instance);
            series.define(&mut instance.values, series.at(place), budget).map_err(refusal)?;
            if readers.layout {
                *instance = series.maker.instance(Arc::clone(&instance.values), budget).map_err(refusal)?;
            } else if readers.start {
                series.maker.run_start(instance, budget).map_err(refusal)?;
            }
        }
        self.place = Some(place);
        Ok(self.instance.as_ref().expect("it has just been changed"))
    }

    /// The same, or `None` if the rules fail before any move with that value. Solving it alone will say how.
    pub(super) fn sound_instance(
        &mut self,
        place: u64,
        budget: &Budget,
    ) -> Result<Option<&Instance>, Stopped> {
        match self.instance(place, budget) {
            Ok(instance) => Ok(Some(instance)),
            Err(Failure::Stopped(stopped, _)) => Err(stopped),
            Err(_) => Ok(None),
        }
    }

    pub(super) fn case(&mut self, place: u64, budget: &Budget) -> Result<RulesCase, Failure> {
        let instance = Arc::clone(self.instance(place, budget)?);
        self.series.maker.case(instance, self.series.number, budget)
    }
}

/// Whether the first positions differ only in what moves assign. The rest is a constant to compiled code.
pub(super) fn start_alike(program: &Program, one: &Instance, other: &Instance) -> bool {
    program.with_role(Role::State).filter(|(_, variable)| !variable.is_moved).all(|(id, _)| {
        let cells = one.homes[id]..one.homes[id] + one.cells_of(id);
        one.start[cells.clone()] == other.start[cells]
    })
}
