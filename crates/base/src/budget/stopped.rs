//! The error of work that reached a limit.

use std::fmt;

use super::limits::Limit;
use super::progress::Progress;

/// Work that reached a limit, and what it had proved by then.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stopped {
    /// The limit that was reached.
    pub limit: Limit,
    /// What was known at that moment.
    pub progress: Progress,
}

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.limit)?;
        if self.progress.positions > 1 {
            write!(f, " after {} positions", self.progress.positions)?;
        }
        match (self.progress.bound, self.progress.gaining_line) {
            (Some(bound), _) => write!(f, "; no play scores under {bound}"),
            (None, Some(line)) => {
                write!(
                    f,
                    "; line {line} of the rules may improve the score, so every position must be visited"
                )
            }
            (None, None) => Ok(()),
        }
    }
}

impl std::error::Error for Stopped {}
