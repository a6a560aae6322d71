//! Gives the positions of an atlas their values, in the cheapest way that the game allows.

use std::time::Duration;

use bestplay_base::budget::Budget;
use bestplay_base::listener::Nobody;
use bestplay_base::work::Work;

use super::survey::{Frame, Survey};
use super::{Atlas, Kind, Lead, Merit, Size};
use crate::{Adviser, Case, Failure, Position, Reach, Want, Worth, adviser};

/// The work for finding the positions, for one search that values them all, and for searches from one after another.
const WALKING: Work = Work::millis(1000);
const TOGETHER: Work = Work::millis(1000);
const ONE_BY_ONE: Work = Work::millis(250);
/// An atlas that is not whole is this many times smaller than it might be, since it can only ever be a glimpse.
const GLIMPSE: usize = 5;
/// What the search for all values may take besides, for each cell of a table that is sampled.
const FOR_A_CELL: Work = Work(50);
/// The moves of best play that are followed first, where no play was given as a lead.
const FOLLOWED: usize = 100;

pub(super) fn valued(case: &dyn Case, lead: &Lead, size: Size, budget: &Budget) -> Result<Atlas, Failure> {
    let job = Job { case, lead, solving: budget.spent(), budget };
    let mut survey = job.walked(size)?;
    let glimpse = Size { positions: size.positions / GLIMPSE, branches: size.branches / GLIMPSE * 2, ..size };
    let is_whole = survey.atlas.is_whole;
    let frame = Frame::of(case).filter(|frame| !is_whole && frame.cells() <= size.sampled_cells);
    if matches!(survey.atlas.kind, Kind::Chance | Kind::Players) {
        return job.advised(if is_whole { survey } else { job.begun(glimpse)? }, frame, glimpse);
    }
    if is_whole {
        if !job.value_together(&mut survey, TOGETHER) && !job.value_backwards(&mut survey) {
            job.value_one_by_one(&mut survey);
        }
        return Ok(survey.atlas);
    }
    if let Some(frame) = frame {
        let mut survey = job.walked(glimpse)?;
        let aside = job.aside(WALKING);
        survey.room = glimpse;
        survey.add_windows(&frame, &aside);
        survey.atlas.samples = survey.add_samples(&frame, &aside);
        if job.value_together(&mut survey, TOGETHER + FOR_A_CELL * frame.cells()) {
            return Ok(survey.atlas);
        }
    }
    let mut survey = job.walked(glimpse)?;
    if !job.value_together(&mut survey, TOGETHER / 8) {
        survey = job.begun(glimpse)?;
        let aside = job.aside(WALKING);
        survey.led.clone().into_iter().for_each(|entry| survey.expand(entry, &aside));
        job.value_one_by_one(&mut survey);
    }
    Ok(survey.atlas)
}

pub(super) fn whole(case: &dyn Case, size: Size, budget: &Budget) -> Result<Option<Atlas>, Failure> {
    let mut survey = Survey::new(case, &Lead::default(), size, budget)?;
    survey.spread(budget, |_, _| true);
    budget.check()?;
    if !survey.atlas.is_whole {
        // This reports an error of the rules, if that is what has left a gap.
        let gap = survey.atlas.entries.iter().find(|entry| entry.moves.is_none() && !survey.is_full());
        gap.map(|entry| case.choices(&entry.position, budget)).transpose()?;
        return Ok(None);
    }
    let mut adviser = adviser(case, Reach::AnyPlay, budget)?;
    for entry in 0..survey.atlas.entries.len() {
        match survey.atlas.kind {
            Kind::Chance | Kind::Players => ask_about_moves(&mut survey, entry, &mut *adviser)?,
            Kind::Score | Kind::Count => ask_values(&mut survey, [entry], &mut *adviser)?,
        }
    }
    Ok(Some(survey.atlas))
}

struct Job<'a> {
    case: &'a dyn Case,
    lead: &'a Lead,
    /// The work that the answer took.
    solving: Work,
    budget: &'a Budget<'a>,
}

impl<'a> Job<'a> {
    /// For work that may fail, and that nobody hears of. It has a time too, since a tuned solver counts no work.
    fn aside(&self, work: Work) -> Budget<'a> {
        let work = work + self.solving;
        let time = Duration::from_nanos(work.0).saturating_mul(8);
        self.budget.for_work(work).with_listener(&Nobody).with_time(time)
    }

    fn begun(&self, size: Size) -> Result<Survey<'a>, Failure> {
        Survey::new(self.case, self.lead, size, self.budget)
    }

    fn walked(&self, size: Size) -> Result<Survey<'a>, Failure> {
        let mut survey = self.begun(size)?;
        survey.spread(&self.aside(WALKING), |_, _| true);
        Ok(survey)
    }

    /// Each of these says whether it could.
    fn value_together(&self, survey: &mut Survey, work: Work) -> bool {
        let positions: Vec<&Position> = survey.atlas.entries.iter().map(|entry| &entry.position).collect();
        let Ok(Some(worths)) = self.case.worths(&positions, &self.aside(work)) else { return false };
        for (entry, worth) in survey.atlas.entries.iter_mut().zip(worths) {
            entry.worth = Some(worth);
        }
        true
    }

    fn value_backwards(&self, survey: &mut Survey) -> bool {
        let aside = self.aside(TOGETHER);
        if survey.atlas.kind == Kind::Count || self.case.has_parts() {
            return false;
        }
        let Ok(mut adviser) = adviser(self.case, Reach::AnyPlay, &aside) else { return false };
        let entries = 0..survey.atlas.entries.len();
        ask_values(survey, entries, &mut *adviser).is_ok()
    }

    fn value_one_by_one(&self, survey: &mut Survey) {
        let aside = self.aside(ONE_BY_ONE);
        let want = match survey.atlas.kind {
            Kind::Count => Want::SCORE.and_count(self.case.format().counting_in_tables()),
            _ => Want::SCORE,
        };
        // One hard position must not take the work of all.
        let share = aside.work_left() / 3;
        survey.spread(&aside, |survey, from| {
            for entry in around(survey, from) {
                let entry = &mut survey.atlas.entries[entry];
                if entry.worth.is_some() || aside.check().is_err() {
                    continue;
                }
                entry.worth = match self.case.solve(&entry.position, &want, &aside.for_work(share)) {
                    Ok(None) => Some(Worth::NoPlay),
                    Ok(Some(solved)) => {
                        Some(solved.count.map_or(Worth::Is(solved.best), |it| Worth::of_count(&it)))
                    }
                    Err(Failure::Unbounded(..)) => Some(Worth::Unbounded),
                    Err(_) => None,
                };
            }
            true
        });
    }

    /// With chance or two players, an adviser keeps what it has solved. Once it has failed near the play, it is asked no more.
    fn advised(&self, mut survey: Survey, frame: Option<Frame>, room: Size) -> Result<Atlas, Failure> {
        let aside = self.aside(TOGETHER * 2 + self.solving);
        let reach = if survey.atlas.is_whole { Reach::AnyPlay } else { Reach::One };
        let Ok(mut adviser) = adviser(self.case, reach, &aside) else { return Ok(survey.atlas) };
        let adviser = &mut *adviser;
        let mut is_sound = follow_best(&mut survey, adviser, &aside).is_ok();
        survey.spread(&aside, |survey, entry| {
            is_sound = is_sound && ask_about_moves(survey, entry, adviser).is_ok();
            is_sound
        });
        if let Some(frame) = frame.filter(|_| is_sound) {
            survey.room = room;
            survey.add_windows(&frame, &aside);
            let samples = survey.add_samples(&frame, &aside);
            if ask_about_cells(&mut survey, adviser).is_ok() {
                survey.atlas.samples = samples;
                if survey.atlas.kind == Kind::Chance
                    && find_unlisted_best(&mut survey, adviser, &aside).is_err()
                {
                    survey.atlas.entries.iter_mut().for_each(|entry| entry.best_unlisted = None);
                }
            }
        }
        Ok(survey.atlas)
    }
}

/// An entry, and those that its moves lead to.
fn around(survey: &Survey, entry: usize) -> Vec<usize> {
    let targets = survey.atlas.entries[entry].moves().iter().flat_map(|it| it.parts.iter().flatten());
    [entry].into_iter().chain(targets.copied()).collect()
}

fn ask_values(
    survey: &mut Survey,
    entries: impl IntoIterator<Item = usize>,
    adviser: &mut dyn Adviser,
) -> Result<(), Failure> {
    for entry in entries {
        let entry = &mut survey.atlas.entries[entry];
        if entry.worth.is_none() && !entry.is_deal {
            entry.worth = Some(adviser.worth(&entry.position)?);
        }
    }
    Ok(())
}

/// Values an entry and all around it, and marks its best moves.
fn ask_about_moves(survey: &mut Survey, entry: usize, adviser: &mut dyn Adviser) -> Result<(), Failure> {
    ask_values(survey, around(survey, entry), adviser)?;
    let entry = &mut survey.atlas.entries[entry];
    let has_best = entry.worth.as_ref().and_then(Worth::score).is_some() && entry.hint.is_none();
    let Some(moves) = entry.moves.as_mut().filter(|moves| has_best && !moves.is_empty()) else {
        return Ok(());
    };
    let best = adviser.best(&entry.position, &[])?;
    for (alternative, worth) in moves.iter_mut().zip(adviser.worth_of_choices(&entry.position)?) {
        alternative.worth = Some(worth);
    }
    for &place in &best {
        moves[place].merit = Merit::Best;
    }
    entry.hint = best.first().copied();
    Ok(())
}

/// The same for each cell of the table, of which some have no moves in the atlas. In a game with chance, one from which the rules
/// fail is left without a value. No play comes to such a cell, since the game has been solved.
fn ask_about_cells(survey: &mut Survey, adviser: &mut dyn Adviser) -> Result<(), Failure> {
    for entry in 0..survey.atlas.entries.len() {
        match ask_about_moves(survey, entry, adviser) {
            Err(Failure::Refused(_)) if survey.atlas.kind == Kind::Chance => {}
            asked => asked?,
        }
    }
    Ok(())
}

/// For the map of a strategy. A tie between moves is settled only in fractions, so this may take more work than there is.
fn find_unlisted_best(
    survey: &mut Survey,
    adviser: &mut dyn Adviser,
    budget: &Budget,
) -> Result<(), Failure> {
    for entry in &mut survey.atlas.entries {
        if entry.moves.is_none() && entry.worth.as_ref().and_then(Worth::score).is_some() {
            let choices = survey.case.choices(&entry.position, budget)?;
            let best = adviser.best(&entry.position, &[])?;
            entry.best_unlisted = best.first().map(|&place| choices[place].shown().to_owned());
        }
    }
    Ok(())
}

/// Takes as a lead the best moves from the start, each with its likeliest outcome that is new.
fn follow_best(survey: &mut Survey, adviser: &mut dyn Adviser, budget: &Budget) -> Result<(), Failure> {
    let mut line = Vec::new();
    let mut next = survey.atlas.start.first().copied();
    while let Some(at) = next.filter(|_| line.len() < FOLLOWED) {
        survey.expand(at, budget);
        ask_about_moves(survey, at, adviser)?;
        line.push(at);
        let entry = &survey.atlas.entries[at];
        let Some(best) = entry.moves().get(entry.hint.unwrap_or(0)) else { break };
        let outcomes = best.choice.branches.iter().zip(&best.parts);
        let fresh = outcomes.filter(|(_, parts)| !parts.first().is_some_and(|part| line.contains(part)));
        next = fresh.max_by_key(|(branch, _)| &branch.chance).and_then(|(_, parts)| parts.first().copied());
    }
    line.retain(|&entry| !survey.atlas.entries[entry].is_deal);
    survey.led.splice(0..0, line);
    Ok(())
}
