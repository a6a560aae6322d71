//! Compiles one version of a case: for the warm-up only as far as its plan, and after that to native code and rows.

use std::sync::Arc;
use std::sync::atomic::AtomicI64;

use bestplay_base::aim::Aim;
use bestplay_base::budget::Budget;
use bestplay_base::leads::Leads;
use bestplay_base::listener::Obstacle;
use bestplay_compiler::analyses::pruning;
use bestplay_compiler::ir::{Routine, size};
use bestplay_compiler::objective::Objective;
use bestplay_compiler::passes::{Pass, Pipeline};
use bestplay_compiler::{analyses, lower};
use bestplay_engine::planner::Choice;
use bestplay_jit as native;
use bestplay_jit::{Code, Routines};
use bestplay_language::CheckedRules;
use bestplay_language::instance::Instance;
use bestplay_language::interpreter::RunResult;
use bestplay_language::program::Expression;

use super::options::RunOptions;
use super::plan::Plan;
use super::rows::RowRules;
use crate::word_space::PatternCache;

#[derive(Clone)]
pub(super) struct Source {
    pub(super) rules: Arc<CheckedRules>,
    pub(super) instance: Arc<Instance>,
    pub(super) options: RunOptions,
    pub(super) objective: Objective,
    pub(super) skips_hopeless: bool,
    pub(super) pattern_cache: Arc<PatternCache>,
}

pub(super) struct WarmUp {
    pub(super) plan: Plan,
    /// The steps that the interpreter may still take.
    pub(super) fuel: AtomicI64,
    /// Those before the leads are followed. A case that needs no more is not worth the analyses of `powers`.
    pub(super) early_fuel: AtomicI64,
}

pub(super) struct PlanWithCode<'a> {
    pub(super) plan: Plan,
    /// `None` if the interpreter must do.
    pub(super) code: Option<Code<'a>>,
    pub(super) rows: Result<RowRules<'a>, Obstacle>,
}

impl Source {
    pub(super) fn moves(&self) -> Routine<'_> {
        let lower = if self.skips_hopeless { lower::hopeful_moves } else { lower::moves };
        lower(&self.rules.program, &self.instance, self.objective)
    }

    pub(super) fn warm_up(&self, budget: &Budget) -> RunResult<WarmUp> {
        let Source { ref rules, ref instance, options, objective, .. } = *self;
        let mut pipeline = Pipeline::new(budget);
        let mut moves = self.moves();
        pipeline.find_ranges(&mut moves)?;
        let mut plan = Plan::new(rules, instance, objective, &moves)?;
        // Users hear of such a gain, and of a method that cannot be used, so those must be looked into.
        if plan.properties.may_improve && plan.properties.aim == Aim::Least
            || matches!(options.choice, Choice::Only(_))
        {
            pipeline.specialize(&mut moves)?;
            plan = Plan::new(rules, instance, objective, &moves)?;
        }
        let tuning = &budget.tuning().compiler;
        let fuel = tuning.warm_up_steps + tuning.warm_up_steps_per_op * size(&moves.ops) as i64;
        plan.properties.leads = analyses::leads(&moves);
        let has_long_counter = plan.properties.leads.longest_counter >= budget.tuning().powers.fewest_stages;
        Ok(WarmUp {
            plan,
            fuel: fuel.into(),
            early_fuel: if has_long_counter { fuel / 8 } else { -1 }.into(),
        })
    }

    pub(super) fn compile(&self, budget: &Budget) -> RunResult<PlanWithCode<'_>> {
        let Source { ref rules, ref instance, options, objective, .. } = *self;
        let program = &rules.program;
        let steps = Steps { options, budget };
        let mut moves = steps.specialize("moves", self.moves())?;
        let mut plan = Plan::new(rules, instance, objective, &moves)?;
        plan.properties.leads = Leads {
            has_resource: !pruning::resources(program, instance, &plan.layout, plan.properties.may_improve)
                .is_empty(),
            has_one_way_variable: pruning::has_one_way_variable(program),
            has_bool_array: pruning::has_bool_array(program),
            ..analyses::leads(&moves)
        };
        let test = |name, expression: &Expression| {
            steps.specialize(name, lower::test(program, instance, expression))
        };
        let mut goal = program.goal.as_ref().map(|goal| test("goal", goal)).transpose()?;
        let rows = RowRules::new(rules, instance, &plan.layout, &moves, goal.as_ref(), budget.tuning());
        if !options.native && options.dump.is_none() {
            return Ok(PlanWithCode { plan, code: None, rows });
        }
        let mut estimate = None;
        if options.trusts.estimate && objective == Objective::FIRST {
            estimate = program.estimate.as_ref().map(|estimate| test("estimate", estimate)).transpose()?;
        }
        for (name, routine) in
            [("moves", Some(&mut moves)), ("goal", goal.as_mut()), ("estimate", estimate.as_mut())]
        {
            if let Some(routine) = routine {
                steps.observed(name, |pipeline| pipeline.finish(routine, Some(&plan.layout)))?;
            }
        }
        let routines = Routines { moves: Some(moves), goal, value: estimate };
        let compile = || native::compile(routines, plan.layout.bytes(), options.checks_memory, budget);
        Ok(PlanWithCode { code: options.native.then(compile).flatten(), plan, rows })
    }
}

/// Runs passes, and shows their results if the options ask for that.
struct Steps<'a> {
    options: RunOptions,
    budget: &'a Budget<'a>,
}

impl Steps<'_> {
    fn specialize<'r>(&self, name: &str, mut routine: Routine<'r>) -> RunResult<Routine<'r>> {
        if let Some(dump) = self.options.dump {
            dump(&format!("{name}, as lowered:\n{routine}"));
        }
        self.observed(name, |pipeline| pipeline.find_ranges(&mut routine))?;
        self.observed(name, |pipeline| pipeline.specialize(&mut routine))?;
        Ok(routine)
    }

    fn observed<T>(&self, name: &str, work: impl FnOnce(&mut Pipeline) -> T) -> T {
        let Some(dump) = self.options.dump else { return work(&mut Pipeline::new(self.budget)) };
        let mut show = |pass: Pass, routine: &Routine| dump(&format!("{name}, after {pass:?}:\n{routine}"));
        work(&mut Pipeline { budget: self.budget, observer: Some(&mut show) })
    }
}
