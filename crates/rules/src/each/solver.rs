//! Solves the games of a series in their order, and chooses what work they share.

use std::sync::Arc;

use bestplay_base::budget::Budget;
use bestplay_base::count::Count;
use bestplay_base::plays::Facts;
use bestplay_base::tally::Counting;
use bestplay_engine::planner::Choice;
use bestplay_puzzle::{Failure, Format, Outcome, Solvable, Want};
use bestplay_solve::compiled::Trust;

use super::parts::SharedParts;
use super::series::{Cursor, Series, start_alike};
use super::shared_code::SharedCode;
use super::sharing::{Sharing, Varies};
use crate::case::RulesCase;

pub(super) struct Solver<'a> {
    series: &'a Series,
    cursor: Cursor<'a>,
    /// The game of the first value.
    first: RulesCase,
    want: &'a dyn Fn(&Format) -> Want,
    /// It serves the answers of all values.
    shared_want: Want,
    way: Way,
    /// Those of the last value that had a play.
    facts: Facts,
    /// It is made when a value first needs it, if it can be.
    shared_code: Option<Option<SharedCode>>,
    budget: &'a Budget<'a>,
}

/// What the values share.
enum Way {
    Nothing,
    /// The game does not read the constant. This is its outcome, once that is known.
    Outcome(Option<Option<Facts>>),
    Search(Sharing),
    Parts(SharedParts),
}

impl Way {
    /// The one place that chooses.
    fn choose(series: &Series, first: &RulesCase, want: &Want, budget: &Budget) -> Way {
        let readers = series.declared().readers;
        if series.len() < 2 || !takes_shortcuts(first) || readers.moves || first.format.has_chance {
            return Way::Nothing;
        }
        let varies = match (readers.start, readers.goal) {
            (false, false) if !readers.promises && !want.play && !first.format.reads_move => {
                return Way::Outcome(None);
            }
            (_, false) if first.has_tuned_solver() => return Way::Parts(SharedParts::default()),
            _ if first.has_tuned_solver() => return Way::Nothing,
            (_, false) => Varies::Start,
            (false, true) => Varies::Goal,
            (true, true) => return Way::Nothing,
        };
        // A shared search rests on no promise, so it would find none to be false.
        let alone = if first.trusted() == Trust::NONE { 0 } else { budget.tuning().each.promise_trials };
        Way::Search(Sharing::new(varies, alone, series.len(), budget))
    }
}

fn takes_shortcuts(case: &RulesCase) -> bool {
    case.run_options.choice == Choice::Automatic && case.run_options.team.is_none()
}

impl<'a> Solver<'a> {
    pub(super) fn new(
        series: &'a Series,
        want: &'a dyn Fn(&Format) -> Want,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Failure> {
        let mut cursor = Cursor::new(series);
        let first = cursor.case(0, budget)?;
        let mut shared_want = want(&first.format);
        if series.declared().readers.count && shared_want.count.is_some() {
            shared_want.count = Some(Counting::Exact);
        }
        let way = Way::choose(series, &first, &shared_want, budget);
        Ok(Solver {
            series,
            cursor,
            first,
            want,
            shared_want,
            way,
            facts: Facts::default(),
            shared_code: None,
            budget,
        })
    }

    /// Shows `visit` the format and the result for the value at `place`. The places must come in their order.
    pub(super) fn solve(
        &mut self,
        place: u64,
        visit: impl FnOnce(&Format, Result<Option<&Facts>, Failure>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let budget = self.budget;
        budget.spend(budget.tuning().prices.stored_position);
        budget.pace(place as usize)?;
        let Some(has_play) = self.shared(place)? else {
            budget.check()?;
            let before = budget.spent();
            let case = self.cursor.case(place, budget)?;
            let found = self.alone(place, &case);
            if let Way::Search(sharing) = &mut self.way {
                sharing.solved_alone(budget.spent() - before);
            }
            return visit(
                &case.format,
                found.map(|facts| facts.map(|facts| replaced(&mut self.facts, facts))),
            );
        };
        if !self.series.declared().readers.answer {
            return visit(&self.first.format, Ok(has_play.then_some(&self.facts)));
        }
        let format = self.cursor.case(place, budget)?.format;
        if let Some((count, counting)) = self.facts.count.number().zip((self.want)(&format).count) {
            self.facts.count = Count::finite(counting.reduce(count.clone()));
        }
        visit(&format, Ok(has_play.then_some(&self.facts)))
    }

    /// Whether some play ends the game, and then it leaves the `facts`. `None` if the value must be solved alone.
    fn shared(&mut self, place: u64) -> Result<Option<bool>, Failure> {
        let Solver { series, cursor, first, shared_want, facts, budget, .. } = self;
        let keep = |found: Option<Facts>| found.map(|found| *facts = found).is_some();
        let has_play = match &mut self.way {
            Way::Nothing => None,
            Way::Outcome(known) => {
                cursor.instance(place, budget)?;
                if known.is_none() {
                    match first.outcome(shared_want, budget) {
                        Ok(outcome) => *known = Some(outcome.as_ref().map(Outcome::facts)),
                        Err(Failure::Unbounded(..)) => return Ok(None),
                        Err(failure) => return Err(failure),
                    }
                    budget.listener().took("one outcome for all values");
                }
                known.clone().map(keep)
            }
            Way::Parts(shared) => shared.facts(place, series, cursor, first, shared_want, budget)?.map(keep),
            Way::Search(sharing) => {
                sharing.prepare(place, series, cursor, first, shared_want, budget)?;
                sharing.fill(place, facts, cursor, first, shared_want, budget)?
            }
        };
        // Only solving alone says that this breaks an assumption.
        Ok(has_play.filter(|&has_play| has_play || series.program().solvable.is_none()))
    }

    fn alone(&mut self, place: u64, case: &RulesCase) -> Result<Option<Facts>, Failure> {
        let Solver { series, first, budget, .. } = self;
        let want = (self.want)(&case.format);
        let readers = series.declared().readers;
        let outcome = if case.has_tuned_solver() || case.format.has_chance {
            case.outcome(&want, budget)?
        } else if !(readers.goal || readers.moves || readers.promises)
            && takes_shortcuts(first)
            && start_alike(series.program(), &first.instance, &case.instance)
        {
            budget.listener().took("the code of the first value");
            RulesCase { game: Arc::clone(&first.game), ..case.clone() }.outcome(&want, budget)?
        } else if takes_shortcuts(first)
            && let Some(code) = self.shared_code.get_or_insert_with(|| SharedCode::new(series, first, budget))
            && let Some(solved) = code.solve(series.at(place), case, &want, budget)?
        {
            solved.map(|solved| case.named(solved, budget)).transpose()?
        } else {
            case.outcome(&want, budget)?
        };
        Ok(outcome.as_ref().map(Outcome::facts))
    }
}

fn replaced(slot: &mut Facts, facts: Facts) -> &Facts {
    *slot = facts;
    slot
}
