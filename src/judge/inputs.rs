//! Valid inputs for a game, most of which some play can finish.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, PoisonError};

use crate::base::budget::{Budget, Limit, Stopped};
use crate::base::random::Random;
use crate::input::{self, Leeway, Scale, Settings, Values, draw_case_with, number_of_cases};
use crate::puzzle::{Case, Failure, Puzzle, Want};
use crate::text::{Diagnostic, Reader};

/// A search of more [units of work](Budget::for_work) is too big to run for each of many inputs. It takes a second or two.
pub(super) const MOST_WORK: u64 = 3_000_000;
const ATTEMPTS: usize = 400;
/// After this many cases that are valid but dull, the next such will do.
const PATIENCE: usize = 30;
/// Short cases come up again and again, so this many of up to this many bytes are searched only once.
const REMEMBERED: usize = 1 << 16;
const SHORT: usize = 64;

pub(crate) struct Inputs<'a> {
    pub(crate) puzzle: &'a dyn Puzzle,
    pub(crate) settings: &'a Settings,
    /// By a case's text and the work that its search was allowed.
    cache: Mutex<HashMap<(String, u64), Solvability>>,
    /// See [`Inputs::ceiling`].
    pub(super) ceiling: Mutex<Option<Option<u64>>>,
}

pub(crate) struct Input {
    pub(crate) text: String,
    pub(crate) cases: Vec<Values>,
}

/// What a search says of a drawn case.
#[derive(Clone, Copy)]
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
    pub(crate) fn new(puzzle: &'a dyn Puzzle, settings: &'a Settings) -> Self {
        Inputs { puzzle, settings, cache: Mutex::default(), ceiling: Mutex::default() }
    }

    /// Input number `index` of those that `seed` gives. With `avoids_big`, a case that is too big for
    /// a quick search is drawn again, smaller.
    pub(crate) fn draw(
        &self,
        seed: u64,
        index: u64,
        scale: Scale,
        avoids_big: bool,
        budget: &Budget,
    ) -> Result<Input, Failure> {
        let schema = self.puzzle.schema();
        let random = &mut Random::nth(seed, index);
        let mut attempts = 0;
        loop {
            let mut cases = Vec::new();
            for _ in 0..number_of_cases(schema, scale, random) {
                budget.push(&mut cases, self.case(scale, avoids_big, random, budget)?)?;
            }
            attempts += 1;
            match self.joined(cases, budget)? {
                Err(_) if attempts < ATTEMPTS => {}
                joined => return Ok(joined?),
            }
        }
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

    pub(crate) fn read(&self, text: &str, budget: &Budget) -> Result<Vec<Box<dyn Case>>, Failure> {
        self.puzzle.read(&mut Reader::new("<generated>", text.as_bytes())?, self.settings, budget)
    }

    fn case(
        &self,
        mut scale: Scale,
        avoids_big: bool,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<Values, Failure> {
        let schema = self.puzzle.schema();
        let takes_any = random.chance(15);
        let patience = if scale.is_max { 4 } else { PATIENCE };
        // Where an input needs a play to be valid, and cannot be made smaller, only a long search can tell.
        let most = if scale.is_max && self.puzzle.assumes_solvable() { 12 * MOST_WORK } else { MOST_WORK };
        let mut leeway = Leeway::default();
        let mut greatest = None;
        for attempt in 0..ATTEMPTS {
            let values = draw_case_with(leeway, schema, self.settings, scale, random, budget)?;
            match self.solvability(&values, most, budget)? {
                Solvability::Playable => return Ok(values),
                // A start and a goal that are both at their greatest make no large case.
                Solvability::OverAtOnce if scale.is_max => {
                    let first = greatest.take().unwrap_or(values);
                    if attempt >= patience {
                        return Ok(first);
                    }
                    greatest = Some(first);
                    leeway.frees_lone_numbers = true;
                }
                Solvability::OverAtOnce | Solvability::Unsolvable | Solvability::Unbounded
                    if takes_any || attempt >= patience =>
                {
                    return Ok(values);
                }
                Solvability::TooBig if !avoids_big || scale.is_max || attempt >= patience => {
                    return Ok(values);
                }
                Solvability::TooBig => scale.size = Some(scale.size.map_or(12, |size| size * 2 / 3)),
                Solvability::Unanswered if scale.is_max => {
                    leeway.setbacks += usize::from(attempt >= patience)
                }
                Solvability::Unanswered if attempt % PATIENCE == PATIENCE - 1 => {
                    scale.size = Some(scale.size.map_or(64, |size| size - size / 4))
                }
                _ => {}
            }
        }
        Err(Diagnostic::new(format!(
            "cannot meet the assumption that some play ends the game: none does in {ATTEMPTS} inputs"
        ))
        .into())
    }

    pub(super) fn solvability(
        &self,
        values: &Values,
        most: u64,
        budget: &Budget,
    ) -> Result<Solvability, Failure> {
        let cache = || self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let text = || input::write(self.puzzle.schema(), std::slice::from_ref(values));
        if self.puzzle.schema().fields().any(|field| values.0[field.slot].cells.len() > SHORT) {
            return self.search(values, most, budget).map_err(|failure| on_input(failure, &text()));
        }
        let key = (text(), most);
        if let Some(&known) = cache().get(&key) {
            return Ok(known);
        }
        let solvability = self.search(values, most, budget).map_err(|failure| on_input(failure, &key.0))?;
        if key.0.len() <= SHORT && cache().len() < REMEMBERED {
            cache().insert(key, solvability);
        }
        Ok(solvability)
    }

    fn search(&self, values: &Values, most: u64, budget: &Budget) -> Result<Solvability, Failure> {
        let case = self.puzzle.case(values, self.settings, budget)?;
        let has_otherwise = case.format().otherwise.is_some();
        match case.solve(
            &case.start(),
            &Want::default(),
            &budget.for_work(crate::base::work::Work(150) * most),
        ) {
            Ok(Some(_)) if case.is_over(&case.start(), budget)? => Ok(Solvability::OverAtOnce),
            Ok(Some(_)) => Ok(Solvability::Playable),
            Ok(None) if has_otherwise => Ok(Solvability::Unsolvable),
            Err(Failure::Unbounded(..)) if case.format().unbounded.is_some() => Ok(Solvability::Unbounded),
            Ok(None) | Err(Failure::Unsolvable(_)) => Ok(Solvability::Unanswered),
            Err(failure) if is_too_big(&failure) => Ok(Solvability::TooBig),
            Err(failure) => Err(failure),
        }
    }
}

pub(super) fn fingerprint(input: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    hasher.finish()
}

pub(super) fn is_too_big(failure: &Failure) -> bool {
    matches!(
        failure,
        Failure::Stopped(Stopped { limit: Limit::Positions | Limit::Cap | Limit::Memory(_), .. }, _)
    )
}

/// Adds the input to an error that the rules have on it.
pub(crate) fn on_input(failure: Failure, text: &str) -> Failure {
    let (Failure::Refused(error) | Failure::Unbounded(error, ..)) = failure else { return failure };
    let (shown, more) = text.split_at(text.floor_char_boundary(400));
    error
        .note(format!(
            "on this generated input:\n{}{}",
            shown.trim_end(),
            if more.is_empty() { "" } else { " ..." }
        ))
        .into()
}
