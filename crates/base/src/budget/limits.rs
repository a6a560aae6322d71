//! What the caller allows, and which of it was reached.

use std::fmt;
use std::time::Duration;

/// What the caller allows. `None` is all cores, the free memory, and any time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub threads: Option<usize>,
    pub memory: Option<u64>,
    pub time: Option<Duration>,
}

/// Why work stopped before it had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// It would have needed more than this many bytes.
    Memory(u64),
    /// It would have taken longer than this.
    Time(Duration),
    /// It would have had to number more than 2^32 - 1 positions or moves.
    Positions,
    /// The progress callback cancelled it.
    Cancelled,
    /// IDA*, which fills no memory, had no limit on time and has tried this many moves.
    Work(u64),
    /// It was a trial, and has done the work that bestplay itself allowed it. No search that you ask for ends so.
    #[doc(hidden)]
    Cap,
}

impl Limit {
    /// Whether there was no room for more positions, so that a way which stores fewer may still answer.
    #[doc(hidden)]
    pub fn is_of_room(self) -> bool {
        matches!(self, Limit::Memory(_) | Limit::Positions)
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Limit::Memory(bytes) => write!(f, "reached the memory limit of {} MB", bytes.div_ceil(1 << 20)),
            Limit::Time(time) => write!(f, "reached the time limit of {} s", time.as_secs_f64()),
            Limit::Positions => write!(f, "reached the limit of {} positions or moves", u32::MAX),
            Limit::Cancelled => write!(f, "cancelled"),
            Limit::Work(moves) => write!(f, "reached the limit of {moves} tried moves"),
            Limit::Cap => write!(f, "reached the limit on the work of a quick search"),
        }
    }
}
