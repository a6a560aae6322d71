//! Makes the cases of a rules file from the values of their inputs.

use std::sync::Arc;

use bestplay_base::budget::Budget;
use bestplay_input::Values;
use bestplay_language::CheckedRules;
use bestplay_language::instance::Instance;
use bestplay_language::interpreter::{Machine, RunResult};
use bestplay_puzzle::Failure;
use bestplay_solve::compiled::setup::Runner;
use bestplay_solve::compiled::{CompiledGame, RunOptions};
use bestplay_solve::word_space::PatternCache;

use super::answer;
use super::case::RulesCase;

#[derive(Clone)]
pub(super) struct Maker {
    pub(super) rules: Arc<CheckedRules>,
    pub(super) run_options: RunOptions,
    pub(super) pattern_cache: Arc<PatternCache>,
}

impl Maker {
    pub(super) fn instance(&self, values: impl Into<Arc<Values>>, budget: &Budget) -> RunResult<Instance> {
        let mut instance = Instance::new(&self.rules.program, values, budget)?;
        self.run_start(&mut instance, budget)?;
        Ok(instance)
    }

    /// Gives `instance` its first position.
    pub(super) fn run_start(&self, instance: &mut Instance, budget: &Budget) -> RunResult<()> {
        let program = &self.rules.program;
        let start = Runner { program, options: self.run_options, budget }.start(instance)?;
        instance.set_start(program, start);
        Ok(())
    }

    /// `number` counts from 1.
    pub(super) fn case(
        &self,
        instance: Arc<Instance>,
        number: usize,
        budget: &Budget,
    ) -> Result<RulesCase, Failure> {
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
            each: None,
        })
    }
}
