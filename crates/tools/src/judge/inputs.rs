//! Valid inputs for a game, most of which some play can finish.
//!
//! Drawing, repairing, reshaping and solving are all [metered](Budget::metered), and each loop here ends when the
//! steps for its input are spent. So what is drawn depends on no clock.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Mutex, PoisonError};

use bestplay_base::budget::{Budget, Limit, Stopped};
use bestplay_base::random::Random;
use bestplay_base::work::Work;
use bestplay_input as input;
use bestplay_input::{Leeway, Scale, Settings, Values, draw_case_with, number_of_cases};
use bestplay_puzzle::{Case, Each, Failure, Format, Puzzle, Want};
use bestplay_text::{Diagnostic, Reader};

/// Work that is too much to do for each of many inputs, in steps. It takes a second or two.
pub(super) const MOST_WORK: Work = Work::millis(480);
/// The same for an input that is meant to be small.
pub(super) const LITTLE_WORK: Work = Work(MOST_WORK.0 / 32);
/// What even the smallest search takes.
const LEAST_SEARCH: Work = Work::micros(10);
const ATTEMPTS: usize = 400;
/// After this many cases that are valid but dull, the next such will do.
const PATIENCE: usize = 30;
/// Short cases come up again and again, so this many of up to this many bytes are searched only once.
const REMEMBERED: usize = 1 << 16;
const SHORT: usize = 64;

pub struct Inputs<'a> {
    pub puzzle: &'a dyn Puzzle,
    pub settings: &'a Settings,
    wants_answers: bool,
    /// By a case's text and the work that its search was allowed: what it found, and the work that it took.
    cache: Mutex<HashMap<(String, Work), (Solvability, Work)>>,
    /// What [`Inputs::ceiling`] and [`Inputs::are_quick`] have found.
    pub(super) ceiling: Mutex<Option<Option<u64>>>,
    pub(super) are_quick: Mutex<Option<bool>>,
}

pub struct Input {
    pub text: String,
    pub cases: Vec<Values>,
}

/// The inner error says why no input was found. The outer one is an error in the rules, or a limit of the user's.
pub(super) type Drawn<T> = Result<Result<T, Miss>, Failure>;

pub(super) enum Miss {
    /// It names the assumption that was not met.
    Invalid(Diagnostic),
    /// The steps ran out before anything was known to be wrong.
    TooBig,
}

/// What becomes of a case whose search needs more than the work that is allowed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum IfTooBig {
    Keep,
    DrawSmaller,
    GiveUp,
}

/// What a search says of a drawn case.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Solvability {
    Playable,
    OverAtOnce,
    /// No play ends it, and the game has an answer for that.
    Unsolvable,
    /// No play is best, and the game has an answer for that.
    Unbounded,
    Unanswered,
    TooBig,
}

impl<'a> Inputs<'a> {
    pub fn new(puzzle: &'a dyn Puzzle, settings: &'a Settings) -> Self {
        Inputs {
            puzzle,
            settings,
            wants_answers: false,
            cache: Mutex::default(),
            ceiling: Mutex::default(),
            are_quick: Mutex::default(),
        }
    }

    /// Makes a case too big if all that its answer shows is too much work, and not just its best score.
    pub fn with_answers(self) -> Self {
        Inputs { wants_answers: true, ..self }
    }

    /// Input number `index` of those that `seed` gives. With `avoids_big`, a case that is too big for
    /// a quick search is drawn again, smaller.
    pub fn draw(
        &self,
        seed: u64,
        index: u64,
        scale: Scale,
        avoids_big: bool,
        budget: &Budget,
    ) -> Result<Input, Failure> {
        // Where an input needs a play to be valid, and cannot be made smaller, only a long search can tell.
        let work = if scale.is_max && self.puzzle.assumes_solvable() { MOST_WORK * 12 } else { MOST_WORK };
        let if_too_big = if avoids_big && !scale.is_max { IfTooBig::DrawSmaller } else { IfTooBig::Keep };
        match self.try_draw(scale, work, if_too_big, &mut Random::nth(seed, index), budget)? {
            Ok(input) => Ok(input),
            Err(Miss::Invalid(why)) => Err(why.into()),
            Err(Miss::TooBig) => {
                Err(Diagnostic::new("even the smallest inputs take too long to draw").into())
            }
        }
    }

    /// An input, in a few times `work` steps.
    pub(super) fn try_draw(
        &self,
        scale: Scale,
        work: Work,
        if_too_big: IfTooBig,
        random: &mut Random,
        budget: &Budget,
    ) -> Drawn<Input> {
        let schema = self.puzzle.schema();
        let fewest = number_of_cases(schema, Scale { items: Some(1), ..scale }, random);
        budget.metered(Work::UNLIMITED, |budget| {
            let mut attempts = 0;
            loop {
                let mut cases = Vec::new();
                for number in 0..number_of_cases(schema, scale, random) {
                    if number >= fewest && !scale.is_max && budget.spent() > work {
                        break;
                    }
                    match budget.metered(Work::UNLIMITED, |budget| {
                        self.case(scale, work, if_too_big, random, budget)
                    })? {
                        Ok(case) => budget.push(&mut cases, case)?,
                        Err(miss) => return Ok(Err(miss)),
                    }
                }
                attempts += 1;
                match self.joined(cases, budget)? {
                    Err(_) if attempts < ATTEMPTS && budget.spent() < work => {}
                    joined => return Ok(joined.map_err(Miss::Invalid)),
                }
            }
        })
    }

    /// Cases that are valid alone may not be so one after another. The inner error then says why.
    pub(super) fn joined(
        &self,
        cases: Vec<Values>,
        budget: &Budget,
    ) -> Result<Result<Input, Diagnostic>, Failure> {
        let schema = self.puzzle.schema();
        let text = input::write(schema, &cases);
        if schema.cases == input::Cases::One {
            return Ok(Ok(Input { text, cases }));
        }
        let read =
            input::read(schema, &mut Reader::new("<generated>", text.as_bytes())?, self.settings, budget);
        Ok(match read {
            Ok(read) if read.len() == cases.len() => Ok(Input { text, cases }),
            Ok(_) => {
                Err(Diagnostic::new("each input that was drawn begins with the tokens that close the cases"))
            }
            Err(input::Error::Stopped(stopped)) => return Err(stopped.into()),
            Err(input::Error::Refused(why)) => Err(why),
        })
    }

    pub fn read(&self, text: &str, budget: &Budget) -> Result<Vec<Box<dyn Case>>, Failure> {
        self.puzzle.read(&mut Reader::new("<generated>", text.as_bytes())?, self.settings, budget)
    }

    /// A valid case, not yet searched.
    pub(super) fn values(
        &self,
        leeway: Leeway,
        scale: Scale,
        work: Work,
        random: &mut Random,
        budget: &Budget,
    ) -> Drawn<Values> {
        match draw_case_with(leeway, work, self.puzzle.schema(), self.settings, scale, random, budget) {
            Err(input::Error::Refused(why)) => Ok(Err(Miss::Invalid(why))),
            Err(input::Error::Stopped(Stopped { limit: Limit::Cap, .. })) => Ok(Err(Miss::TooBig)),
            drawn => Ok(Ok(drawn?)),
        }
    }

    fn case(
        &self,
        mut scale: Scale,
        work: Work,
        if_too_big: IfTooBig,
        random: &mut Random,
        budget: &Budget,
    ) -> Drawn<Values> {
        let takes_any = random.chance(15);
        let patience = if scale.is_max { 4 } else { PATIENCE };
        // The largest case was asked for, so it may take what it needs.
        let (draw_work, all_work) = match if_too_big {
            _ if scale.is_max => (Work::UNLIMITED, Work::UNLIMITED),
            IfTooBig::DrawSmaller => (work, work * 4),
            IfTooBig::Keep | IfTooBig::GiveUp => (work, work * 2),
        };
        let mut leeway = Leeway::default();
        let mut greatest = None;
        let mut search_work = work;
        let mut attempt = 0;
        while attempt < ATTEMPTS && budget.spent() < all_work {
            attempt += 1;
            let values = match self.values(leeway, scale, draw_work, random, budget)? {
                Ok(values) => values,
                // It is the work that ran out, and not the attempts.
                Err(_)
                    if if_too_big == IfTooBig::DrawSmaller && (work..work * 3).contains(&budget.spent()) =>
                {
                    scale.size = Some(scale.size.map_or(64, |size| size.min(256) / 4));
                    continue;
                }
                Err(miss) => return Ok(Err(miss)),
            };
            let solvability = self.solvability(&values, search_work, budget)?;
            let is_impatient = attempt > patience || budget.spent() > all_work / 8;
            match solvability {
                Solvability::Playable => return Ok(Ok(values)),
                // A start and a goal that are both at their greatest make no large case.
                Solvability::OverAtOnce if scale.is_max => {
                    let first = greatest.take().unwrap_or(values);
                    if is_impatient {
                        return Ok(Ok(first));
                    }
                    greatest = Some(first);
                    leeway.frees_lone_numbers = true;
                }
                Solvability::OverAtOnce | Solvability::Unsolvable | Solvability::Unbounded => {
                    if takes_any || is_impatient {
                        return Ok(Ok(values));
                    }
                }
                Solvability::TooBig => match if_too_big {
                    IfTooBig::GiveUp => return Ok(Err(Miss::TooBig)),
                    IfTooBig::DrawSmaller if attempt <= patience && budget.spent() < all_work => {
                        let size = input::greatest_size(self.puzzle.schema(), &values);
                        scale.size = Some(scale.size.map_or(12, |cap| cap.min(size) * 2 / 3));
                        // One search has taken all that is allowed, so the next must be quick.
                        search_work = work / 16;
                    }
                    _ => return Ok(Ok(values)),
                },
                Solvability::Unanswered if scale.is_max => leeway.setbacks += usize::from(is_impatient),
                // Small cases are likelier to have a play, and more of them can be tried.
                Solvability::Unanswered
                    if attempt % PATIENCE == 0 || budget.spent() > work.max(MOST_WORK / 4) =>
                {
                    scale.size = Some(scale.size.map_or(64, |size| size.min(256) - size.min(256) / 4))
                }
                Solvability::Unanswered => {}
            }
        }
        let why =
            format!("cannot meet the assumption that some play ends the game: none does in {attempt} inputs");
        Ok(Err(Miss::Invalid(Diagnostic::new(why))))
    }

    pub(super) fn solvability(
        &self,
        values: &Values,
        work: Work,
        budget: &Budget,
    ) -> Result<Solvability, Failure> {
        let cache = || self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let text = || self.puzzle.text(values);
        let search = |budget: &Budget| match searching(work, budget, |budget| self.search(values, budget)) {
            Err(failure) if is_too_big(&failure) => Ok(Solvability::TooBig),
            searched => searched.map_err(|failure| on_input(failure, &text())),
        };
        if self.puzzle.schema().cells(values) > SHORT {
            return search(budget);
        }
        let key = (text(), work);
        // Another thread may have searched it or not, so it must cost the same either way.
        if let Some(&(known, spent)) = cache().get(&key) {
            budget.spend(spent);
            return Ok(known);
        }
        let (solvability, spent) = budget.metered(Work::UNLIMITED, |budget| (search(budget), budget.spent()));
        let solvability = solvability?;
        if key.0.len() <= SHORT && cache().len() < REMEMBERED {
            cache().insert(key, (solvability, spent));
        }
        Ok(solvability)
    }

    fn search(&self, values: &Values, budget: &Budget) -> Result<Solvability, Failure> {
        let case = self.puzzle.case(values, self.settings, budget)?;
        let want = |format: &Format| if self.wants_answers { format.want() } else { Want::SCORE };
        let searched = match case.each() {
            Some(each) => search_each(each, &want, budget),
            None => {
                let format = case.format();
                match solvability(case.solve(&case.start(), &want(&format), budget), &format) {
                    Ok(Solvability::Playable) if case.is_over(&case.start(), budget)? => {
                        Ok(Solvability::OverAtOnce)
                    }
                    searched => searched,
                }
            }
        };
        match searched {
            Err(Failure::Unsolvable(_)) => Ok(Solvability::Unanswered),
            searched => searched,
        }
    }
}

/// Fails with [`Failure::Unsolvable`] if the game has no answer.
fn solvability<T>(found: Result<Option<T>, Failure>, format: &Format) -> Result<Solvability, Failure> {
    match found {
        Ok(Some(_)) => Ok(Solvability::Playable),
        Ok(None) if format.otherwise.is_some() => Ok(Solvability::Unsolvable),
        Ok(None) => Err(Failure::Unsolvable(Diagnostic::new("no play ends the game"))),
        Err(Failure::Unbounded(..)) if format.unbounded.is_some() => Ok(Solvability::Unbounded),
        Err(failure) => Err(failure),
    }
}

/// Every value needs an answer. A case is dull unless two have a play, since one is often over at once.
fn search_each(
    each: &dyn Each,
    want: &dyn Fn(&Format) -> Want,
    budget: &Budget,
) -> Result<Solvability, Failure> {
    let mut playable = 0;
    each.solve_all(want, budget, &mut |answer| {
        playable += u64::from(solvability(answer.found, answer.format)? == Solvability::Playable);
        Ok(())
    })?;
    Ok(if playable >= each.count().clamp(1, 2) { Solvability::Playable } else { Solvability::Unsolvable })
}

/// Runs `search` on one thread. Its positions, moves, loops and compiling may take `work` steps.
pub(super) fn searching<T>(work: Work, budget: &Budget, search: impl FnOnce(&Budget) -> T) -> T {
    budget.spend(LEAST_SEARCH);
    budget.metered(work, search)
}

pub(super) fn fingerprint(input: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(input)
}

pub(super) fn is_too_big(failure: &Failure) -> bool {
    failure.is_too_large() || matches!(failure, Failure::Stopped(Stopped { limit: Limit::Memory(_), .. }, _))
}

/// Adds the input to an error that the rules have on it.
pub fn on_input(failure: Failure, text: &str) -> Failure {
    let (Failure::Refused(error) | Failure::Unbounded(error, ..)) = failure else { return failure };
    let (shown, more) = text.split_at(text.floor_char_boundary(400));
    let dots = if more.is_empty() { "" } else { " ..." };
    error.note(format!("on this generated input:\n{}{dots}", shown.trim_end())).into()
}
