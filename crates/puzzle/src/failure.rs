//! Why a command has no answer.

use std::io;

use bestplay_base::aim::Aim;
use bestplay_base::budget::{Limit, Stopped};
use bestplay_base::listener::{Refusal, Unproved};
use bestplay_base::plays::Score;
use bestplay_text::Diagnostic;

use super::{Outcome, Scoring};

pub const INFINITELY_MANY: &str = "there are infinitely many best plays: a cycle of free moves lies on one";

#[derive(Debug)]
pub enum Failure {
    /// Bad usage, input or rules.
    Refused(Diagnostic),
    /// No play ends the game, and its rules assume that one does.
    Unsolvable(Diagnostic),
    /// No play is best, since one can go round a cycle that improves the score. The message shows it.
    /// If that is a later score, those before it have a best value.
    Unbounded(Diagnostic, Option<Score>),
    /// A memory or time limit was reached.
    Stopped(Stopped, Box<AtLimit>),
    /// The answer could not be written.
    Output(io::Error),
}

/// What is known of a search that has reached a limit.
#[derive(Debug)]
pub struct AtLimit {
    /// It gives the bound its unit.
    pub scoring: Option<Scoring>,
    /// Which methods ran, and what is large.
    pub notes: Vec<String>,
    /// What the search itself has found, from where it began.
    pub searched: Unproved,
    /// No play has a better first score.
    pub bound: Option<i64>,
    /// The best play that is known.
    pub unproved: Option<Outcome>,
}

impl From<Diagnostic> for Failure {
    fn from(cause: Diagnostic) -> Failure {
        Failure::Refused(cause)
    }
}

impl From<Stopped> for Failure {
    fn from(cause: Stopped) -> Failure {
        Failure::stopped(cause, None)
    }
}

impl From<Refusal> for Failure {
    fn from(cause: Refusal) -> Failure {
        Diagnostic::new(cause.to_string()).help("without --method, one that fits is chosen").into()
    }
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Failure {
        Failure::Output(cause)
    }
}

impl From<bestplay_input::Error> for Failure {
    fn from(cause: bestplay_input::Error) -> Failure {
        match cause {
            bestplay_input::Error::Refused(cause) => cause.into(),
            bestplay_input::Error::Stopped(cause) => cause.into(),
        }
    }
}

impl Failure {
    pub fn stopped(stopped: Stopped, scoring: Option<Scoring>) -> Failure {
        let (searched, bound) = (Unproved::default(), stopped.progress.bound);
        Failure::Stopped(
            stopped,
            Box::new(AtLimit { scoring, notes: Vec::new(), searched, bound, unproved: None }),
        )
    }

    /// Whether a search on a budget of work has been given up for its size.
    pub fn is_too_large(&self) -> bool {
        let Failure::Stopped(stopped, _) = self else { return false };
        matches!(stopped.limit, Limit::Cap | Limit::Positions | Limit::Work(_))
    }

    /// The same, for a failure in the score that follows those in `settled`.
    pub fn after(self, settled: &Score) -> Failure {
        match self {
            Failure::Unbounded(message, _) => Failure::Unbounded(message, Some(settled.clone())),
            other => other,
        }
    }

    /// The same, with one more note in its message.
    pub fn noting(self, note: String) -> Failure {
        match self {
            Failure::Refused(message) => Failure::Refused(message.note(note)),
            Failure::Unsolvable(message) => Failure::Unsolvable(message.note(note)),
            Failure::Unbounded(message, settled) => Failure::Unbounded(message.note(note), settled),
            Failure::Stopped(stopped, mut at_limit) => {
                at_limit.notes.push(note);
                Failure::Stopped(stopped, at_limit)
            }
            Failure::Output(_) => self,
        }
    }

    /// What to tell the user.
    pub fn message(self) -> Diagnostic {
        match self {
            Failure::Refused(message) | Failure::Unsolvable(message) | Failure::Unbounded(message, _) => {
                message
            }
            Failure::Output(cause) => Diagnostic::new(format!("cannot write the answer: {cause}")),
            Failure::Stopped(mut stopped, at_limit) => {
                let AtLimit { scoring, notes, bound, unproved, .. } = *at_limit;
                stopped.progress.bound = None;
                let mut headline = stopped.to_string();
                if let Some(scoring) = scoring.filter(|it| !it.is_nominal()) {
                    if let Some(bound) = bound {
                        let side = if scoring.aim() == Aim::Least { "under" } else { "over" };
                        headline += &format!("; no play {side} {}", scoring.amount(bound));
                    }
                    if let Some(outcome) = unproved {
                        headline += &format!("; the best found has {}", scoring.in_words(&outcome.best));
                    }
                }
                notes.into_iter().fold(Diagnostic::new(headline), Diagnostic::note)
            }
        }
    }
}
