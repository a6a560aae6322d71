//! One run of a program on one input.

use std::time::Duration;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_puzzle::Failure;
use bestplay_text::Diagnostic;

use super::Stress;
use crate::judge::check::{Jury, Verdict};
use crate::judge::inputs::{Inputs, MOST_WORK, is_too_big, on_input};
use crate::judge::outcome::{FailureKind, Run};

/// The best plays that are shown beside an answer that has none.
const SHOWN_PLAYS: usize = 3;

/// An input on which a program fails.
#[derive(Clone, Debug)]
pub struct Finding {
    pub fault: FailureKind,
    pub why: String,
    pub input: String,
    pub expected: String,
    pub got: String,
    /// The end of the program's error output.
    pub errors: String,
    /// The case that it gets wrong, from 1.
    pub case: usize,
    /// A few best plays, if the answer shows none.
    pub plays: Vec<String>,
    pub(super) time: Duration,
}

pub(super) enum Trial {
    /// With the time that the program took.
    Passed(Duration),
    Failed(Box<Finding>),
    /// It is too big for our own search.
    Skipped(Stopped),
    /// It has no answer in the game's format.
    Unused(Diagnostic),
}

impl Stress<'_> {
    /// The program gets `bytes`, which have the values of `input`. Our own answer is found under `before`, and the
    /// output is judged under `after`. Without `before`, our searches take all that they need.
    pub(super) fn trial(
        &self,
        input: &str,
        bytes: &[u8],
        time_limit: Duration,
        before: Option<&Budget>,
        after: &Budget,
    ) -> Result<Trial, Failure> {
        let budget = before.unwrap_or(after);
        // A small search may end before it looks at the clock.
        budget.check()?;
        let solve =
            |budget: &Budget| self.inputs.read(input, budget).and_then(|cases| Jury::new(cases, budget));
        // The last of several cases may have been drawn when the work was all but spent.
        let jury = match before {
            Some(before) => before.metered(MOST_WORK * 2, |budget| solve(&budget.for_work(MOST_WORK))),
            None => solve(after),
        };
        let jury = match jury {
            Err(Failure::Unsolvable(why)) => return Ok(Trial::Unused(why)),
            Err(failure @ Failure::Stopped(stopped, _)) if is_too_big(&failure) => {
                return Ok(Trial::Skipped(stopped));
            }
            jury => jury.map_err(|failure| on_input(failure, input))?,
        };
        let expected = jury.answer(budget).map_err(|failure| on_input(failure, input))?;
        let run = self.program.run(bytes, expected.len(), time_limit)?;
        let small = before.map(|_| after.for_work(MOST_WORK));
        let (fault, why, case) = match run.fault {
            Some((fault, why)) => (fault, why, 1),
            // The verdict may take a search without the promises of the rules, which can be far larger.
            None => match jury.judge(&run.output, small.as_ref().unwrap_or(after)) {
                Ok((Verdict::Accepted, _)) => return Ok(Trial::Passed(run.time)),
                Ok((Verdict::Wrong(why) | Verdict::Unreadable(why), case)) => {
                    (FailureKind::WrongAnswer, why, case)
                }
                Err(failure @ Failure::Stopped(stopped, _)) if is_too_big(&failure) => {
                    return Ok(Trial::Skipped(stopped));
                }
                Err(failure) => return Err(on_input(failure, input)),
            },
        };
        // Endless output is cut, here and in the report.
        let kept = run.output.len().min(2 * expected.len() + (64 << 10));
        let got = String::from_utf8_lossy(&run.output[..kept]).into_owned();
        let Run { errors, time, .. } = run;
        let finding =
            Finding { fault, why, input: input.into(), expected, got, errors, case, plays: Vec::new(), time };
        Ok(Trial::Failed(Box::new(finding)))
    }
}

/// A few best plays, if the input has one case and its answer shows none.
pub(super) fn best_plays(inputs: &Inputs, input: &str, budget: &Budget) -> Result<Vec<String>, Failure> {
    let small = budget.for_work(MOST_WORK / 8);
    let jury = Jury::new(inputs.read(input, &small)?, &small)?;
    let mut plays = Vec::new();
    if let Some(case) =
        jury.single().filter(|case| !case.format().has_play() && case.format().has_best_plays())
        && let Some((_, all)) = case.all_plays(&small)?
    {
        for route in all.routes().take(SHOWN_PLAYS + 1) {
            plays.push(match plays.len() {
                SHOWN_PLAYS => "...".into(),
                _ => case.label(&case.start(), route, budget)?.brief(),
            });
        }
    }
    Ok(plays)
}
