//! One search of a case, and what the listener hears of it.

use std::cell::Cell;

use crate::base::budget::Budget;
use crate::base::listener::Report;
use crate::compile::Task;
use crate::engine::methods::{Choice, Found, Request, search_compiled};
use crate::engine::planner::unused_estimate;
use crate::engine::space::{Halt, Properties};
use crate::engine::word_space::CompiledSpace;
use crate::language::CheckedRules;

/// It may be run more than once, and only the last run is reported.
pub(super) struct Searching<'a> {
    rules: &'a CheckedRules,
    choice: Choice,
    request: Request<'a>,
    budget: &'a Budget<'a>,
    last_run: Cell<Option<Report>>,
}

impl<'a> Searching<'a> {
    pub(super) fn new(
        rules: &'a CheckedRules,
        choice: Choice,
        request: Request<'a>,
        budget: &'a Budget<'a>,
    ) -> Self {
        Searching { rules, choice, request, budget, last_run: Cell::new(None) }
    }

    pub(super) fn report(self) -> Option<Report> {
        self.last_run.into_inner()
    }

    /// This comes before the search, which without its estimate may never end.
    fn warn_of_unused_estimate(&self, properties: &Properties) {
        let CheckedRules { source, program } = self.rules;
        if let Some(estimate) = &program.estimate
            && let Some(obstacle) = unused_estimate(self.choice, properties, self.budget.tuning())
        {
            let (line, _) = source.place(estimate.span);
            let warning =
                format_args!("the estimate at {}:{line} is not used, since {obstacle}", source.name);
            self.budget.listener().unused_estimate(&warning);
        }
    }
}

impl Task for Searching<'_> {
    type Output = Option<Found<i64>>;

    const TAKES_SORTED: bool = true;

    fn run<S: CompiledSpace>(&self, space: &S) -> Result<Self::Output, Halt> {
        self.warn_of_unused_estimate(&space.properties());
        let (searched, report) = search_compiled(self.choice, space, self.request, self.budget);
        self.last_run.set(report);
        searched
    }
}
