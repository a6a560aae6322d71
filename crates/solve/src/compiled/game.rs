//! A case as the engine searches it. It starts in the interpreter, and is compiled when that pays.

use std::collections::HashMap;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use bestplay_base::budget::Budget;
use bestplay_base::leads::Leads;
use bestplay_base::listener::Obstacle;
use bestplay_compiler::analyses::{self, MoveLimit};
use bestplay_compiler::objective::Objective;
use bestplay_engine::planner::Choice;
use bestplay_engine::space::{Form, Halt};
use bestplay_engine::stores::Words;
use bestplay_jit::Code;
use bestplay_language::CheckedRules;
use bestplay_language::instance::Instance;
use bestplay_language::interpreter::{RunError, RunResult};
use bestplay_language::source::Problem;
use self_cell::self_cell;

use super::options::RunOptions;
use super::packed::{Keyed, Packed};
use super::plan::Plan;
use super::rows::RowRules;
use super::source::{PlanWithCode, Source, WarmUp};
use crate::word_space::{CompiledSpace, PatternCache};

/// Something to do with a space, whatever its keys are. It may be run again after a first try.
pub trait Task {
    type Output;

    /// It can do with one position of each kind, where rows are `unordered`.
    const TAKES_SORTED: bool = false;

    /// Whether it keeps to the positions of plays, so that it can do with the types that those reach.
    fn stops_at_goals(&self) -> bool {
        true
    }

    fn run<S: CompiledSpace>(&self, space: &S) -> Result<Self::Output, Halt>;
}

/// It serves all questions about its case, from any position.
pub struct CompiledGame {
    pub(super) rules: Arc<CheckedRules>,
    pub(super) instance: Arc<Instance>,
    options: RunOptions,
    pattern_cache: Arc<PatternCache>,
    /// The case with the types that plays reach, once that has been worked out. `None` if they are as declared.
    narrowed: Mutex<Option<Arc<Option<Arc<Instance>>>>>,
    /// By objective, by whether hopeless positions are skipped, and by whether the types are narrowed.
    versions: Mutex<HashMap<(Objective, bool, bool), Arc<Version>>>,
}

/// The game with one objective.
struct Version {
    source: Source,
    warm_up: Mutex<Option<Arc<WarmUp>>>,
    optimized: Mutex<Option<Arc<Optimized>>>,
    relaxation: Mutex<Option<Arc<Option<Relaxation>>>>,
}

/// The same game without the counter that limits its moves.
pub(super) struct Relaxation {
    pub(super) limit: MoveLimit,
    pub(super) game: CompiledGame,
}

self_cell!(
    /// The code reads the tables of the instance.
    struct Optimized {
        owner: Source,
        #[covariant]
        dependent: PlanWithCode,
    }
);

impl CompiledGame {
    /// `pattern_cache` is shared by all cases of the rules.
    pub fn new(
        rules: Arc<CheckedRules>,
        instance: Arc<Instance>,
        options: RunOptions,
        pattern_cache: Arc<PatternCache>,
    ) -> CompiledGame {
        CompiledGame {
            rules,
            instance,
            options,
            pattern_cache,
            narrowed: Mutex::default(),
            versions: Mutex::default(),
        }
    }

    fn version(
        &self,
        objective: Objective,
        skips_hopeless: bool,
        narrowed: Option<&Arc<Instance>>,
    ) -> Arc<Version> {
        let mut versions = self.versions.lock().unwrap_or_else(PoisonError::into_inner);
        let make = || Version {
            source: Source {
                rules: Arc::clone(&self.rules),
                instance: Arc::clone(narrowed.unwrap_or(&self.instance)),
                options: self.options,
                objective,
                skips_hopeless,
                pattern_cache: Arc::clone(&self.pattern_cache),
            },
            warm_up: Mutex::default(),
            optimized: Mutex::default(),
            relaxation: Mutex::default(),
        };
        Arc::clone(
            versions
                .entry((objective, skips_hopeless, narrowed.is_some()))
                .or_insert_with(|| Arc::new(make())),
        )
    }

    /// Runs `task` on the game from `state` on. Of `options`, only the promises and the choice count here.
    pub fn run<T: Task>(
        &self,
        objective: Objective,
        state: &[i64],
        options: RunOptions,
        budget: &Budget,
        task: &T,
    ) -> Result<Result<T::Output, Halt>, Problem> {
        match self.run_best_version(objective, &Search { state, options, follows_leads: true, budget }, task)
        {
            Ok(outcome) => Ok(outcome),
            Err(RunError::Stopped(stopped)) => Ok(Err(Halt::Stopped(*stopped))),
            Err(RunError::Problem(problem)) => Err(problem),
        }
    }

    /// The same with no warm-up and no narrowed types, so that each run packs positions alike.
    pub(super) fn run_compiled<T: Task>(
        &self,
        objective: Objective,
        state: &[i64],
        budget: &Budget,
        task: &T,
    ) -> RunResult<Result<T::Output, Halt>> {
        let search = Search { state, options: self.options, follows_leads: false, budget };
        self.version(objective, false, None).run(&search, task)
    }

    /// `None` if no counter does nothing but limit the moves.
    pub(super) fn relaxation(
        &self,
        objective: Objective,
        options: RunOptions,
        budget: &Budget,
    ) -> RunResult<Arc<Option<Relaxation>>> {
        let declared = self.version(objective, self.skips_hopeless(options), None);
        once(&declared.relaxation, || {
            let moves = declared.source.moves();
            let limit = MoveLimit::find(&self.rules.program, &self.instance, objective, moves, budget)?;
            Ok(limit.map(|limit| {
                let instance = Arc::new(limit.relaxed(&self.instance));
                let options = RunOptions { warms_up: false, ..self.options };
                let game = CompiledGame::new(
                    Arc::clone(&self.rules),
                    instance,
                    options,
                    Arc::clone(&self.pattern_cache),
                );
                Relaxation { limit, game }
            }))
        })
    }

    fn skips_hopeless(&self, options: RunOptions) -> bool {
        options.trusted().hopeless && self.rules.program.hopeless.is_some()
    }

    fn run_best_version<T: Task>(
        &self,
        objective: Objective,
        search: &Search,
        task: &T,
    ) -> RunResult<Result<T::Output, Halt>> {
        let Search { state, options, budget, .. } = *search;
        let program = &self.rules.program;
        let skips_hopeless = self.skips_hopeless(options);
        let declared = self.version(objective, skips_hopeless, None);
        if let Some(outcome) = declared.try_interpreted(search, task)? {
            return Ok(outcome);
        }
        let narrow = || Ok(analyses::narrowed(program, &self.instance, budget)?.map(Arc::new));
        if task.stops_at_goals()
            && options.choice != Choice::Plain
            && let Some(narrowed) = &*once(&self.narrowed, narrow)?
            && narrowed.can_hold(program, state)
        {
            budget.listener().took("narrowed types");
            match self.version(objective, skips_hopeless, Some(narrowed)).run(search, task)? {
                // From a position that no play reaches, a sound move may leave the narrowed types.
                Err(Halt::Fault(_) | Halt::Defect(_)) if state != self.instance.start => {}
                outcome => return Ok(outcome),
            }
        }
        declared.run(search, task)
    }
}

impl Version {
    fn run<T: Task>(&self, search: &Search, task: &T) -> RunResult<Result<T::Output, Halt>> {
        let compile = || Optimized::try_new(self.source.clone(), |source| source.compile(search.budget));
        let optimized = once(&self.optimized, compile)?;
        let PlanWithCode { plan, code, rows } = optimized.borrow_dependent();
        Ok(search.run(&self.source, plan, code.as_ref(), Some(rows), None, task))
    }

    /// `None` if the warm-up is over.
    fn try_interpreted<T: Task>(
        &self,
        search: &Search,
        task: &T,
    ) -> RunResult<Option<Result<T::Output, Halt>>> {
        if !self.source.options.warms_up {
            return Ok(None);
        }
        let warm_up = once(&self.warm_up, || self.source.warm_up(search.budget))?;
        for (fuel, follows_leads) in [(&warm_up.early_fuel, false), (&warm_up.fuel, true)] {
            if fuel.load(Relaxed) < 0 {
                continue;
            }
            let search = Search { follows_leads, ..*search };
            let outcome = search.run(&self.source, &warm_up.plan, None, None, Some(fuel), task);
            let has_fuel = fuel.load(Relaxed) >= 0;
            match outcome {
                Ok(_) => return Ok(Some(outcome)),
                Err(Halt::Stopped(_) | Halt::Cycle { .. }) if has_fuel => return Ok(Some(outcome)),
                // Which error is met can depend on the method, which must not depend on the warm-up.
                Err(_) => {}
            }
        }
        Ok(None)
    }
}

fn once<T>(slot: &Mutex<Option<Arc<T>>>, make: impl FnOnce() -> RunResult<T>) -> RunResult<Arc<T>> {
    let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
    match &*slot {
        Some(made) => Ok(Arc::clone(made)),
        None => Ok(Arc::clone(slot.insert(Arc::new(make()?)))),
    }
}

struct Search<'a> {
    state: &'a [i64],
    options: RunOptions,
    follows_leads: bool,
    budget: &'a Budget<'a>,
}

impl Search<'_> {
    fn run<T: Task>(
        &self,
        source: &Source,
        plan: &Plan,
        code: Option<&Code>,
        rows: Option<&Result<RowRules, Obstacle>>,
        fuel: Option<&AtomicI64>,
        task: &T,
    ) -> Result<T::Output, Halt> {
        let Source { ref rules, ref instance, objective, skips_hopeless, ref pattern_cache, .. } = *source;
        let Plan { mut properties, ref layout, ref order, clock, plain_cost } = *plan;
        properties.has_estimate &= self.options.trusts.estimate;
        properties.has_upper_bound &= self.options.trusts.estimate;
        if !self.follows_leads {
            properties.leads = Leads::NONE;
        }
        if rows.is_none() {
            properties.form = Form::WarmUp;
        }
        if self.options.choice == Choice::Plain {
            properties = properties.plain();
        }
        let mut start = vec![0; layout.words()];
        layout.pack(instance, self.state, &mut start);
        let unsorted_start = start.clone();
        let order = if T::TAKES_SORTED && self.options.trusted().unordered { order.as_ref() } else { None };
        if let Some(order) = order {
            order.sort(&mut start);
            properties.is_sorted = true;
        }
        let program = &rules.program;
        let budget = self.budget;
        let game = Packed {
            source: &rules.source,
            program,
            instance,
            objective,
            layout,
            code,
            rows,
            fuel,
            properties,
            plain_cost,
            clock,
            skips_hopeless,
            order,
            start,
            unsorted_start,
            pattern_cache,
            budget,
        };
        match layout.bytes() {
            4 => task.run(&Keyed::<Vec<u32>>(&game, PhantomData)),
            8 => task.run(&Keyed::<Vec<u64>>(&game, PhantomData)),
            16 => task.run(&Keyed::<Vec<[u64; 2]>>(&game, PhantomData)),
            _ => task.run(&Keyed::<Words>(&game, PhantomData)),
        }
    }
}
