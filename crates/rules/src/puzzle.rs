//! A rules file as a [`Puzzle`], which reads an input into cases.

use std::path::Path;
use std::sync::Arc;

use bestplay_base::budget::Budget;
use bestplay_input as input;
use bestplay_input::{Schema, Values};
use bestplay_language::CheckedRules;
use bestplay_language::instance::Instance;
use bestplay_language::interpreter::{Machine, RunResult};
use bestplay_language::program::{Definition, Setup, Type};
use bestplay_puzzle::{Case, Failure, Holds, Puzzle, Settings};
use bestplay_solve::compiled::setup::Runner;
use bestplay_solve::compiled::{CompiledGame, RunOptions};
use bestplay_solve::word_space::PatternCache;
use bestplay_text::Reader;

use super::case::RulesCase;
use super::{answer, schema};

pub struct RulesPuzzle {
    rules: Arc<CheckedRules>,
    schema: Schema,
    run_options: RunOptions,
    pattern_cache: Arc<PatternCache>,
}

impl RulesPuzzle {
    pub fn new(rules: Arc<CheckedRules>, run_options: RunOptions) -> RulesPuzzle {
        RulesPuzzle {
            schema: schema::schema(&rules, run_options),
            rules,
            run_options,
            pattern_cache: Arc::default(),
        }
    }

    /// `number` counts from 1.
    fn numbered_case(&self, values: Values, number: usize, budget: &Budget) -> Result<RulesCase, Failure> {
        let instance = Arc::new(self.instance(values, budget).map_err(|it| self.rules.refusal(it))?);
        let format =
            answer::format(&self.rules, &instance, number, budget).map_err(|it| self.rules.refusal(it))?;
        let program = &self.rules.program;
        let start = |start| Machine::new(program, &instance, budget).value(start);
        let bottleneck = program.bottleneck_start.as_ref().map(start).transpose();
        Ok(RulesCase {
            bottleneck: bottleneck.map_err(|it| self.rules.refusal(it))?,
            rules: Arc::clone(&self.rules),
            game: Arc::new(CompiledGame::new(
                Arc::clone(&self.rules),
                Arc::clone(&instance),
                self.run_options,
                Arc::clone(&self.pattern_cache),
            )),
            instance,
            run_options: self.run_options,
            format,
            outlines: Arc::default(),
            stacks: Arc::default(),
            number,
            title: None,
        })
    }

    fn instance(&self, values: Values, budget: &Budget) -> RunResult<Instance> {
        let program = &self.rules.program;
        let mut instance = Instance::new(program, values, budget)?;
        let start = Runner { program, options: self.run_options, budget }.start(&instance)?;
        instance.set_start(program, start);
        Ok(instance)
    }

    pub fn cases(
        &self,
        input: &mut Reader,
        settings: &Settings,
        budget: &Budget,
    ) -> Result<Vec<RulesCase>, Failure> {
        let mut cases = Vec::new();
        let (all, titles) = input::read_titled(&self.schema, input, settings, budget)?;
        let mut titles = titles.into_iter();
        for values in all {
            budget.check()?;
            let title = titles.next().flatten();
            cases.push(RulesCase { title, ..self.numbered_case(values, cases.len() + 1, budget)? });
        }
        Ok(cases)
    }
}

impl Puzzle for RulesPuzzle {
    fn title(&self) -> String {
        // Pages are published, so the folders of the path stay out of them.
        let stem =
            || Path::new(&self.rules.source.name).file_stem().unwrap_or_default().display().to_string();
        self.rules.program.title.clone().unwrap_or_else(stem)
    }

    fn input_hint(&self) -> Option<String> {
        let name = |field: &input::Field| {
            format!("{}{}", field.name, "[]".repeat(self.rules.program.variables[field.slot].indexes.len()))
        };
        let first =
            matches!(self.schema.cases, input::Cases::Counted(_)).then(|| "the number of cases".to_owned());
        let names: Vec<_> = first.into_iter().chain(self.schema.fields().map(name)).collect();
        (!names.is_empty()).then(|| format!("the input: {}", names.join(", ")))
    }

    fn rules_text(&self) -> Option<&str> {
        Some(&self.rules.source.text)
    }

    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn assumes_solvable(&self) -> bool {
        self.rules.program.solvable.is_some()
    }

    fn has_promises(&self) -> bool {
        let program = &self.rules.program;
        program.estimate.is_some() || program.hopeless.is_some() || !program.unordered.is_empty()
    }

    fn case(&self, values: &Values, _: &Settings, budget: &Budget) -> Result<Box<dyn Case>, Failure> {
        Ok(Box::new(self.numbered_case(values.clone(), 1, budget)?))
    }

    fn options(&self) -> Vec<(&str, Holds)> {
        let program = &self.rules.program;
        let option = |setup: &Setup| {
            let Setup::Define(Definition::Option(id, ..)) = setup else { return None };
            let holds = match program.variables[*id].of {
                Type::Integer => Holds::Number,
                Type::Bool => Holds::Bool,
                Type::Character => Holds::Character,
            };
            Some((&*program.variables[*id].name, holds))
        };
        program.setup.iter().filter_map(option).collect()
    }

    fn read(
        &self,
        input: &mut Reader,
        settings: &Settings,
        budget: &Budget,
    ) -> Result<Vec<Box<dyn Case>>, Failure> {
        let cases = self.cases(input, settings, budget)?;
        Ok(cases.into_iter().map(|case| Box::new(case) as Box<dyn Case>).collect())
    }
}
