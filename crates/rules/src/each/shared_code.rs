//! One compiled game for all values, in which the constant is a variable of the position that no move changes.
//!
//! Compiling takes milliseconds, which is far more than a small search does. A large search is left to code of its own
//! value, where the constant is folded in and takes no room.

use std::sync::Arc;

use bestplay_base::budget::{Budget, Limit};
use bestplay_language::instance::Instance;
use bestplay_puzzle::{Failure, Solvable, Solved, Want};
use bestplay_solve::compiled::Trust;

use super::series::{Series, start_alike};
use crate::case::{RulesCase, position};
use crate::making::Maker;

pub(super) struct SharedCode {
    game: RulesCase,
    /// The instance of the first value, whose cells that no move assigns are compiled in.
    first: Arc<Instance>,
    /// Where the constant stands among the cells of a position.
    home: usize,
    /// The searches that have proved too large, and the values that are still to be passed over for the last of those.
    setbacks: u32,
    pause: u64,
}

impl SharedCode {
    /// `None` if the rules do not allow it, or there are few values.
    pub(super) fn new(series: &Series, first: &RulesCase, budget: &Budget) -> Option<SharedCode> {
        let each = series.declared();
        let readers = each.readers;
        if series.len() < budget.tuning().each.fewest_sharing_code
            || !(readers.goal || readers.moves)
            || readers.layout
            || readers.game_tables
            || first.bottleneck.is_some()
            || first.trusted() != Trust::NONE
        {
            return None;
        }
        let rules = Arc::new(first.rules.with_each_in_position()?);
        let mut instance = Instance::new(&rules.program, Arc::clone(&first.instance.values), budget).ok()?;
        let home = instance.homes[each.variable];
        instance.set_start(&rules.program, (with_value(&first.instance, home, series.at(0)), None));
        let maker = Maker { rules, pattern_cache: Arc::default(), ..series.maker.clone() };
        let game = maker.case(Arc::new(instance), series.number, budget).ok()?;
        Some(SharedCode { game, first: Arc::clone(&first.instance), home, setbacks: 0, pause: 0 })
    }

    /// Solves `case`, which is the game for `value`. `None` if that is left to its own code, as every error is.
    pub(super) fn solve(
        &mut self,
        value: i64,
        case: &RulesCase,
        want: &Want,
        budget: &Budget,
    ) -> Result<Option<Option<Solved>>, Failure> {
        let program = &case.rules.program;
        if self.pause > 0 || !start_alike(program, &self.first, &case.instance) {
            self.pause = self.pause.saturating_sub(1);
            return Ok(None);
        }
        let start = position(&with_value(&case.instance, self.home, value), false, 0);
        match self.game.solve(&start, want, &budget.for_trial(budget.tuning().each.with_shared_code)) {
            Ok(None) if program.solvable.is_some() => Ok(None),
            Ok(solved) => {
                budget.listener().took("one code for all values");
                self.setbacks = 0;
                Ok(Some(solved))
            }
            Err(Failure::Stopped(stopped, at_limit))
                if matches!(stopped.limit, Limit::Time(_) | Limit::Cancelled) =>
            {
                Err(Failure::Stopped(stopped, at_limit))
            }
            Err(_) => {
                self.pause = 2u64.saturating_pow(self.setbacks) - 1;
                self.setbacks += 1;
                Ok(None)
            }
        }
    }
}

fn with_value(instance: &Instance, home: usize, value: i64) -> Vec<i64> {
    let mut cells = instance.start.clone();
    cells.insert(home, value);
    cells
}
