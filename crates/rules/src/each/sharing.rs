//! When a shared search is made, and what it has found.
//!
//! It may come to far more positions than the values need alone, or take them one by one where each value gets a table.
//! So it has a cap on its work. Past that, values are solved alone, until those show that a longer try would pay.

use std::cell::RefCell;
use std::ops::Range;

use bestplay_base::budget::{Budget, Limit};
use bestplay_base::exploration::Goals;
use bestplay_base::listener::Report;
use bestplay_base::plays::{Facts, LengthRange, Score};
use bestplay_base::work::Work;
use bestplay_compiler::objective::Objective;
use bestplay_engine::space::Halt;
use bestplay_language::interpreter::Machine;
use bestplay_puzzle::{Failure, Playable, Want};
use bestplay_solve::compiled::Trust;

use super::positions::{GiveUp, Positions};
use super::series::{Cursor, Series};
use super::tallying::{Findings, Verdict};
use super::{goals, starts};
use crate::case::RulesCase;
use crate::outline::Outline;
use crate::packing::{Packing, Term};

/// The one part of the game that reads the constant.
#[derive(Clone, Copy)]
pub(super) enum Varies {
    Start,
    Goal,
}

pub(super) struct Sharing {
    varies: Varies,
    /// The places that `findings` are for. Those before them are solved alone.
    places: Range<u64>,
    findings: Findings,
    /// If there are several scores: how the findings hold them.
    packing: Option<Packing>,
    /// The cap of the next try. `None` if there will be none.
    cap: Option<Work>,
    /// If the last try has reached its cap: the work of the last value that was solved alone since, and of all those.
    since: Option<(Work, Work)>,
}

impl Sharing {
    /// The first values, so many as are `alone`, share nothing.
    pub(super) fn new(varies: Varies, alone: u64, values: u64, budget: &Budget) -> Sharing {
        let tuning = budget.tuning().each;
        let cap = Some(tuning.first_try + tuning.share * values.min(tuning.batch));
        Sharing {
            varies,
            places: alone..alone,
            findings: Findings::default(),
            packing: None,
            cap,
            since: None,
        }
    }

    pub(super) fn solved_alone(&mut self, work: Work) {
        if let Some((last, all)) = &mut self.since {
            *last = work;
            *all += work;
        }
    }

    /// Searches for the values from `place` on, if that is due.
    #[inline]
    pub(super) fn prepare(
        &mut self,
        place: u64,
        series: &Series,
        cursor: &mut Cursor,
        first: &RulesCase,
        want: &Want,
        budget: &Budget,
    ) -> Result<(), Failure> {
        if place < self.places.end {
            return Ok(());
        }
        let places = place..series.len().min(place.saturating_add(budget.tuning().each.batch));
        self.try_search(places, series, cursor, first, want, budget)
    }

    /// Whether some play ends the game at `place`, and then it fills `facts`. `None` if that must be solved alone.
    #[inline]
    pub(super) fn fill(
        &mut self,
        place: u64,
        facts: &mut Facts,
        cursor: &mut Cursor,
        first: &RulesCase,
        want: &Want,
        budget: &Budget,
    ) -> Result<Option<bool>, Failure> {
        if !self.places.contains(&place) {
            return Ok(None);
        }
        let at = (place - self.places.start) as usize;
        facts.best = match (self.findings.verdicts[at], &self.packing) {
            (Verdict::Alone, _) => return Ok(None),
            (Verdict::NoPlay, _) => return Ok(Some(false)),
            (Verdict::Best(points), None) => points.into(),
            (Verdict::Best(points), Some(packing)) => {
                let mut totals = packing.unpack(points).into_iter().map(Into::into);
                Score::new(totals.next().unwrap_or_default(), totals.collect())
            }
        };
        let Some(details) = self.findings.details.get_mut(at).and_then(Option::take) else {
            return Ok(Some(true));
        };
        facts.count = details.count.unwrap_or(0u8.into());
        let [shortest, longest] = details.lengths.map(|moves| moves as usize);
        facts.lengths = want.lengths.of(LengthRange { shortest, longest: Some(longest) });
        facts.length = details.first.length.into();
        facts.first_move.clear();
        if want.play && details.first.length > 0 {
            let instance = cursor.instance(place, budget)?;
            let mut machine = Machine::new(&first.rules.program, instance, budget);
            machine.prefers_second_labels = first.run_options.second_labels;
            machine.set_state(&instance.start);
            let Ok(Some((label, _))) = machine.advance(details.first.first_move) else { return Ok(None) };
            facts.first_move = label;
        }
        Ok(Some(true))
    }

    /// Searches for the values at `places`, if it is time for a try.
    #[cold]
    fn try_search(
        &mut self,
        places: Range<u64>,
        series: &Series,
        cursor: &mut Cursor,
        first: &RulesCase,
        want: &Want,
        budget: &Budget,
    ) -> Result<(), Failure> {
        let Some(mut cap) = self.cap else { return Ok(()) };
        if let Some((last, all)) = self.since {
            let worth = all.max(last * (places.end - places.start) / 2);
            if worth < cap * 4 {
                return Ok(());
            }
            cap = worth;
        }
        (self.cap, self.since) = (None, None);
        let Some(objective) = self.objective(first, want, budget)? else { return Ok(()) };

        let most_direct = budget.tuning().each.indexes_per_value * (places.end - places.start) as usize;
        let cursor = RefCell::new(cursor);
        let plain = first.trusting(Trust::NONE);
        let searched = plain.query(&first.start(), objective, budget, |game| {
            game.on_words(Goals::Pass, |space| {
                let cursor = &mut **cursor.borrow_mut();
                let positions = Positions::new(space, first.bottleneck, most_direct, cap, budget);
                let search = || match self.varies {
                    Varies::Start => starts::search(positions, series, cursor, places.clone(), want),
                    Varies::Goal => goals::search(positions, series, cursor, places.clone(), want),
                };
                match budget.attempt(Work::UNLIMITED, 0, budget.tuning().prices.memo_position, search) {
                    Err(GiveUp::Stopped(stopped)) => Err(Halt::Stopped(stopped)),
                    searched => Ok(searched),
                }
            })
        });
        match searched {
            Ok(Ok(findings)) => {
                let reason = match self.varies {
                    Varies::Start => {
                        "only the first position reads the constant of `for each`, so one table serves its values"
                    }
                    Varies::Goal => {
                        "only the goal reads the constant of `for each`, so one search serves its values"
                    }
                };
                budget.listener().searched(Report::new(
                    findings.method,
                    reason,
                    Some(findings.positions as u64),
                ));
                (self.places, self.findings, self.cap) = (places, findings, Some(cap));
            }
            Ok(Err(GiveUp::OutOfWork)) => (self.cap, self.since) = (Some(cap), Some(Default::default())),
            Err(Failure::Stopped(stopped, at_limit))
                if !matches!(stopped.limit, Limit::Memory(_) | Limit::Positions) =>
            {
                return Err(Failure::Stopped(stopped, at_limit));
            }
            Ok(Err(_)) | Err(_) => {}
        }
        Ok(())
    }

    /// The one number by which plays are compared, if there is one.
    fn objective(
        &mut self,
        first: &RulesCase,
        want: &Want,
        budget: &Budget,
    ) -> Result<Option<Objective>, Failure> {
        let program = &first.rules.program;
        let scores = &program.scores;
        if first.bottleneck.is_some() {
            // Its best plays need not begin or end with best plays.
            let is_value_enough =
                scores.len() == 1 && !want.play && want.count.is_none() && !want.lengths.any();
            return Ok(is_value_enough.then_some(Objective::FIRST));
        }
        if scores.len() == 1 {
            return Ok(Some(Objective::FIRST));
        }
        let Some(outline) = Outline::new(program, &first.instance, false, budget)? else { return Ok(None) };
        let term = |(place, &points): (usize, _)| Term { score: Some(place), aim: scores[place].aim, points };
        let terms: Vec<Term> = outline.points.iter().enumerate().map(term).collect();
        // A sum that grows too large ends the search, so no room is set aside for one.
        let most_moves = outline.most_moves.unwrap_or(outline.positions.saturating_add(1));
        self.packing = Packing::new(&terms, scores[0].aim, most_moves, 1);
        Ok(self
            .packing
            .as_ref()
            .map(|packing| Objective { weights: Some(packing.weights), ..Objective::FIRST }))
    }
}
