//! One run of a program on one input.

use std::time::Duration;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_puzzle::Failure;
use bestplay_text::Diagnostic;

use crate::judge::check::{Jury, Verdict};
use crate::judge::inputs::{Inputs, MOST_WORK, is_too_big, on_input};
use crate::judge::run::{Ending, Subject};

/// The best plays that are shown beside an answer that has none.
const SHOWN_PLAYS: usize = 3;

/// The way in which a program fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    WrongAnswer,
    Crash,
    TimeLimit,
    MemoryLimit,
}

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

/// Our own answer is found under `before`, and the output is judged under `after`.
pub(super) fn trial(
    inputs: &Inputs,
    program: Subject,
    input: &str,
    time_limit: Duration,
    before: &Budget,
    after: &Budget,
) -> Result<Trial, Failure> {
    trial_of_bytes(inputs, program, input, input.as_bytes(), time_limit, Some(before), after)
}

/// The program gets `bytes`, which have the values of `input`. Without `before`, our searches take all that they need.
pub(super) fn trial_of_bytes(
    inputs: &Inputs,
    program: Subject,
    input: &str,
    bytes: &[u8],
    time_limit: Duration,
    before: Option<&Budget>,
    after: &Budget,
) -> Result<Trial, Failure> {
    let budget = before.unwrap_or(after);
    // A small search may end before it looks at the clock.
    budget.check()?;
    let solve = |budget: &Budget| inputs.read(input, budget).and_then(|cases| Jury::new(cases, budget));
    // The last of several cases may have been drawn when the work was all but spent.
    let jury =
        before.map_or_else(|| solve(after), |before| before.metered(MOST_WORK * 2, |it| solve(&capped(it))));
    let jury = match jury {
        Err(Failure::Unsolvable(why)) => return Ok(Trial::Unused(why)),
        Err(failure @ Failure::Stopped(stopped, _)) if is_too_big(&failure) => {
            return Ok(Trial::Skipped(stopped));
        }
        jury => jury.map_err(|failure| on_input(failure, input))?,
    };
    let expected = jury.answer(budget).map_err(|failure| on_input(failure, input))?;
    let run = program.run(bytes, expected.len(), time_limit)?;
    let small = before.map(|_| capped(after));
    let (fault, why, case) = match run.ending {
        // The verdict may take a search without the promises of the rules, which can be far larger.
        Ending::Exited => match jury.judge(&run.output, small.as_ref().unwrap_or(after)) {
            Ok((Verdict::Accepted, _)) => return Ok(Trial::Passed(run.time)),
            Ok((Verdict::Wrong(why) | Verdict::Unreadable(why), case)) => {
                (FailureKind::WrongAnswer, why, case)
            }
            Err(failure @ Failure::Stopped(stopped, _)) if is_too_big(&failure) => {
                return Ok(Trial::Skipped(stopped));
            }
            Err(failure) => return Err(on_input(failure, input)),
        },
        Ending::NoUsableOutput(why) => (FailureKind::WrongAnswer, why, 1),
        Ending::Crashed(why) => (FailureKind::Crash, why, 1),
        Ending::TooSlow(why) => (FailureKind::TimeLimit, why, 1),
        Ending::TooLarge(why) => (FailureKind::MemoryLimit, why, 1),
    };
    // Endless output is cut, here and in the report.
    let got = String::from_utf8_lossy(&run.output[..run.output.len().min(2 * expected.len() + (64 << 10))])
        .into_owned();
    Ok(Trial::Failed(Box::new(Finding {
        fault,
        why,
        input: input.to_owned(),
        expected,
        got,
        errors: run.errors,
        case,
        plays: Vec::new(),
        time: run.time,
    })))
}

fn capped<'a>(budget: &Budget<'a>) -> Budget<'a> {
    budget.for_work(MOST_WORK)
}

/// A few best plays, if the input has one case and its answer shows none.
pub(super) fn best_plays(inputs: &Inputs, input: &str, budget: &Budget) -> Result<Vec<String>, Failure> {
    let small = budget.for_work(MOST_WORK / 8);
    let jury = Jury::new(inputs.read(input, &small)?, &small)?;
    let mut plays = Vec::new();
    if let Some(case) = jury.single().filter(|case| !case.format().has_play())
        && let Some((_, graph)) = case.graph(&small)?
    {
        for route in graph.plays().take(SHOWN_PLAYS + 1) {
            plays.push(match plays.len() {
                SHOWN_PLAYS => "...".into(),
                _ => case.label(&case.start(), route, budget)?.brief(),
            });
        }
    }
    Ok(plays)
}
