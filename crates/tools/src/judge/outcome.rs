//! What comes of one run of a program or a function.

use std::time::Duration;

/// The way in which a program fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    WrongAnswer,
    Crash,
    TimeLimit,
    MemoryLimit,
}

/// How a run failed and why, or `None` if it ended well and left an output to judge.
pub(super) type Fault = Option<(FailureKind, String)>;

pub(super) struct Run {
    pub(super) fault: Fault,
    pub(super) output: Vec<u8>,
    pub(super) errors: String,
    pub(super) time: Duration,
}
