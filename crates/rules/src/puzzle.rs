//! A rules file as a [`Puzzle`], which reads an input into cases.

use std::path::Path;
use std::sync::Arc;

use bestplay_base::budget::Budget;
use bestplay_input as input;
use bestplay_input::{Schema, Values};
use bestplay_language::CheckedRules;
use bestplay_language::program::{Definition, Setup};
use bestplay_puzzle::{Case, Failure, Holds, Puzzle, Settings};
use bestplay_solve::compiled::RunOptions;
use bestplay_text::Reader;

use super::case::RulesCase;
use super::each::first_case;
use super::making::Maker;
use super::schema;

pub struct RulesPuzzle {
    maker: Maker,
    schema: Schema,
}

impl RulesPuzzle {
    pub fn new(rules: Arc<CheckedRules>, run_options: RunOptions) -> RulesPuzzle {
        let schema = schema::schema(&rules, run_options);
        RulesPuzzle { maker: Maker { rules, run_options, pattern_cache: Arc::default() }, schema }
    }

    /// `number` counts from 1.
    fn numbered_case(
        &self,
        values: Values,
        (number, title): (usize, Option<String>),
        settings: &Settings,
        budget: &Budget,
    ) -> Result<Box<dyn Case>, Failure> {
        if self.maker.rules.program.each.is_some() {
            return first_case(&self.maker, values, (number, title), settings, budget);
        }
        Ok(Box::new(RulesCase { title, ..self.plain_case(values, number, budget)? }))
    }

    /// For rules with no `for each`.
    fn plain_case(&self, values: Values, number: usize, budget: &Budget) -> Result<RulesCase, Failure> {
        let instance = self.maker.instance(values, budget).map_err(|it| self.maker.rules.refusal(it))?;
        self.maker.case(Arc::new(instance), number, budget)
    }

    #[cfg(test)]
    pub fn cases(
        &self,
        input: &mut Reader,
        settings: &Settings,
        budget: &Budget,
    ) -> Result<Vec<RulesCase>, Failure> {
        let all = input::read(&self.schema, input, settings, budget)?;
        all.into_iter().zip(1..).map(|(values, number)| self.plain_case(values, number, budget)).collect()
    }
}

impl Puzzle for RulesPuzzle {
    fn title(&self) -> String {
        let rules = &self.maker.rules;
        match &rules.program.title {
            Some(title) => title.clone(),
            // Rules that come from no file have a name such as `<rules>`.
            None if rules.source.name.starts_with('<') => "Untitled game".to_owned(),
            // Pages are published, so the folders of the path stay out of them.
            None => Path::new(&rules.source.name).file_stem().unwrap_or_default().display().to_string(),
        }
    }

    fn input_hint(&self) -> Option<String> {
        let name = |field: &input::Field| {
            format!(
                "{}{}",
                field.name,
                "[]".repeat(self.maker.rules.program.variables[field.slot].indexes.len())
            )
        };
        let first =
            matches!(self.schema.cases, input::Cases::Counted(_)).then(|| "the number of cases".to_owned());
        let names: Vec<_> = first.into_iter().chain(self.schema.fields().map(name)).collect();
        (!names.is_empty()).then(|| format!("the input: {}", names.join(", ")))
    }

    fn rules_text(&self) -> Option<&str> {
        Some(&self.maker.rules.source.text)
    }

    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn assumes_solvable(&self) -> bool {
        self.maker.rules.program.solvable.is_some()
    }

    fn has_promises(&self) -> bool {
        let program = &self.maker.rules.program;
        program.estimate.is_some() || program.hopeless.is_some() || !program.unordered.is_empty()
    }

    fn case(&self, values: &Values, settings: &Settings, budget: &Budget) -> Result<Box<dyn Case>, Failure> {
        self.numbered_case(values.clone(), (1, None), settings, budget)
    }

    fn options(&self) -> Vec<(&str, Holds)> {
        let program = &self.maker.rules.program;
        let option = |setup: &Setup| {
            let Setup::Define(Definition::Option(id, ..)) = setup else { return None };
            Some((&*program.variables[*id].name, program.variables[*id].of.into()))
        };
        program.setup.iter().filter_map(option).collect()
    }

    fn each(&self) -> Option<Holds> {
        let program = &self.maker.rules.program;
        Some(program.variables[program.each.as_ref()?.variable].of.into())
    }

    fn read(
        &self,
        input: &mut Reader,
        settings: &Settings,
        budget: &Budget,
    ) -> Result<Vec<Box<dyn Case>>, Failure> {
        let mut cases = Vec::new();
        let (all, titles) = input::read_titled(&self.schema, input, settings, budget)?;
        let mut titles = titles.into_iter();
        for values in all {
            budget.check()?;
            cases.push(self.numbered_case(
                values,
                (cases.len() + 1, titles.next().flatten()),
                settings,
                budget,
            )?);
        }
        Ok(cases)
    }
}
