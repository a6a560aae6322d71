//! Lists a row: from the trace of an earlier row if one fits, and otherwise by running the machine.

use super::{Machine, PathEnd, Snapshot};
use crate::compiled::rows::symbols::Symbol;
use crate::compiled::rows::trace::Number;
use crate::compiled::rows::trace_tree::MOST_TRACED_STEPS;
use crate::rows::{Allowance, Listing, Residuals, RowKey, RowMove, Rows, Target};

/// Beyond its allowance, a regular row takes at most so many steps on single indexes for each step on several.
const LONE_STEPS_A_STEP: u64 = 4;

impl Rows for Machine<'_> {
    fn list(&mut self, row: RowKey, allowance: Allowance, moves: &mut Vec<RowMove>) -> (Listing, u64) {
        let terms = &mut self.trace.terms;
        terms.begin(self.row_layout.cells.iter().map(|cell| cell.value_in(row)));
        let (template, steps) = self.earlier.find(terms, &self.code.tables);
        if let Some(template) = template
            && steps <= allowance.steps
        {
            template.write(terms, &mut self.residuals, moves);
            return (Listing::Complete, steps);
        }
        let (listing, more_steps) = self.list_anew(row, allowance);
        self.template.write(&self.trace.terms, &mut self.residuals, moves);
        (listing, steps + more_steps)
    }

    fn residuals(&self) -> &Residuals<'_> {
        &self.residuals
    }

    fn shared(&self) -> u64 {
        self.earlier.shared
    }

    fn line(&self, origin: usize) -> Option<u32> {
        let (line, _) = self.rules.source.place(self.rules.program.moves.get(origin)?.span);
        line.try_into().ok()
    }

    fn irregular(&self) -> Option<usize> {
        self.irregular
    }
}

impl Machine<'_> {
    /// Leaves the moves in the template.
    #[inline(never)]
    fn list_anew(&mut self, row: RowKey, allowance: Allowance) -> (Listing, u64) {
        if self.earlier.wants_trace() {
            self.begin(row, true);
            let most_steps = allowance.steps.min(MOST_TRACED_STEPS);
            let (listing, steps) = self.run_all(Allowance { steps: most_steps, ..allowance });
            self.earlier.note_listing(steps, true);
            if listing == Listing::Complete {
                self.earlier.add(&self.trace.steps, &self.template, steps);
            }
            if listing != Listing::TooLong || most_steps == allowance.steps {
                return (listing, steps);
            }
        }
        self.begin(row, false);
        let (listing, steps) = self.run_all(allowance);
        self.earlier.note_listing(steps, false);
        (listing, steps)
    }

    /// Without a trace, the variables of the row count as fixed numbers.
    fn begin(&mut self, row: RowKey, is_traced: bool) {
        let [first, last] = [0, self.row_layout.indexes - 1].map(Number::fixed);
        self.restore(Snapshot { at: 0, first, last, has_offered: false, trail: 0, constraints: 0 });
        self.choice_points.clear();
        self.scopes.clear();
        self.trace.clear();
        self.template.clear();
        for cell in &self.row_layout.cells {
            let value = cell.value_in(row);
            let number = if is_traced { self.trace.term(value, cell.bounds()) } else { Number::fixed(value) };
            self.slots[cell.slot] = Symbol::same(number).into();
        }
        self.slots[self.row_layout.axis] =
            Symbol::Affine { base: Number::fixed(self.row_layout.least), step: 1 }.into();
        self.at = 0;
        self.opened = 0;
        self.has_too_many_forks = false;
    }

    fn run_all(&mut self, allowance: Allowance) -> (Listing, u64) {
        let code = self.code;
        // This decides only when to give up, so it needs no guard, and need not be exact where there is a trace.
        let is_lone = |it: &Machine| it.first == it.last;
        let mut steps = 0;
        let mut lone_steps = 0;
        while steps < allowance.steps {
            let Some(instruction) = code.instructions.get(self.at as usize) else {
                return (Listing::Complete, steps);
            };
            let was_lone = is_lone(self);
            let mut next = self.run(instruction);
            if let Err(PathEnd::Reached(Target::Fault)) = next
                && let Some(handler) = code.handler(self.at)
            {
                next = Ok(handler);
            }
            if let Err(PathEnd::Reached(target)) = next
                && let Some(end) = self.end_in(target)
            {
                self.template.add(end, &mut self.trace);
            }
            let has_been_lone = was_lone || is_lone(self);
            self.at = next.unwrap_or_else(|_| self.close());
            let work = 1 + std::mem::take(&mut self.extra_steps);
            steps += work;
            if has_been_lone || self.has_too_many_forks {
                lone_steps += work;
                let earned = LONE_STEPS_A_STEP * (steps - lone_steps);
                if let Some(free) = allowance.lone_steps
                    && (self.has_too_many_forks || lone_steps > free + earned)
                {
                    return (Listing::Irregular, steps);
                }
            }
        }
        (Listing::TooLong, steps)
    }
}
