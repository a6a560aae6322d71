//! Why there is no answer.

use bestplay_base::budget::Stopped;
use bestplay_puzzle::Failure;
use bestplay_text::Diagnostic;

use super::Integer;

/// Bad rules, bad input, an error while playing, or a limit. It prints as the program's message does.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: Diagnostic,
    stopped: Option<Box<Reached>>,
}

#[derive(Clone, Debug)]
struct Reached {
    stopped: Stopped,
    bound: Option<i64>,
    unproved: Option<Unproved>,
}

/// The best play that a search had found when it reached a limit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unproved {
    /// Its scores, in the order of the rules.
    pub scores: Vec<Integer>,
    /// The labels of its moves.
    pub play: Vec<String>,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The rules have a mistake, which may show only while they are played.
    Rules,
    /// The input is not one that the rules allow.
    Input,
    /// A file cannot be opened.
    File,
    /// No game or option has this name, or an argument is out of its range.
    Argument,
    /// No play is best, since one can go round a cycle that improves the score.
    Unbounded,
    /// The best plays are infinitely many, so they can be neither ranked nor sampled.
    InfinitelyMany,
    /// A limit was reached, or the search was cancelled.
    Stopped,
}

/// A place in a rules file or an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place<'a> {
    /// The path, or `<rules>` or `<input>` for text.
    pub file: &'a str,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
}

impl Error {
    /// `kind` holds unless the failure has one of its own.
    pub(super) fn new(kind: ErrorKind, failure: impl Into<Failure>) -> Error {
        let failure = failure.into();
        let (kind, stopped) = match &failure {
            Failure::Stopped(stopped, at_limit) => {
                let unproved = at_limit.unproved.as_ref().map(|outcome| Unproved {
                    scores: outcome.best.iter().map(|score| Integer(score.clone())).collect(),
                    play: outcome.play.labels().map(String::from).collect(),
                });
                (
                    ErrorKind::Stopped,
                    Some(Box::new(Reached { stopped: *stopped, bound: at_limit.bound, unproved })),
                )
            }
            Failure::Unbounded(..) => (ErrorKind::Unbounded, None),
            Failure::Unsolvable(_) => (ErrorKind::Input, None),
            Failure::Refused(_) | Failure::Output(_) => (kind, None),
        };
        Error { kind, message: failure.message(), stopped }
    }

    pub(super) fn in_rules(failure: impl Into<Failure>) -> Error {
        Error::new(ErrorKind::Rules, failure)
    }

    pub(super) fn in_input(failure: impl Into<Failure>) -> Error {
        Error::new(ErrorKind::Input, failure)
    }

    pub(super) fn argument(message: &str) -> Error {
        Error::of_argument(Diagnostic::new(message))
    }

    pub(super) fn of_argument(message: Diagnostic) -> Error {
        Error::new(ErrorKind::Argument, message)
    }

    pub(super) fn hiding(self, file: &str) -> Error {
        Error { message: self.message.hiding(file), ..self }
    }

    /// What it is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What is wrong, without the place, the excerpt and the notes.
    pub fn message(&self) -> &str {
        self.message.headline()
    }

    /// Where it is, if it has a place.
    pub fn place(&self) -> Option<Place<'_>> {
        self.message.place().map(|(file, line, column)| Place { file, line, column })
    }

    /// Whether its kind is [`ErrorKind::Unbounded`].
    pub fn is_unbounded(&self) -> bool {
        self.kind == ErrorKind::Unbounded
    }

    /// The limit that was reached, if that is what happened.
    pub fn stopped(&self) -> Option<&Stopped> {
        self.stopped.as_ref().map(|reached| &reached.stopped)
    }

    /// At a limit: it is proved that no play has a better first score.
    pub fn bound(&self) -> Option<i64> {
        self.stopped.as_ref()?.bound
    }

    /// At a limit: the best play that was found, which may not be the best there is.
    pub fn unproved(&self) -> Option<&Unproved> {
        self.stopped.as_ref()?.unproved.as_ref()
    }
}
