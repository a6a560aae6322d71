//! What a row must reach.

use std::fmt;

use crate::cost::Outcome;

/// What [`Target::TimeAtMost`] allows on top of its ratio: about what starting and compiling take.
const SLACK_MILLISECONDS: f64 = 10.0;

/// A bound on our time or memory.
#[derive(Clone, Copy)]
pub enum Target {
    /// At least this many times as fast as the peer.
    Speedup(f64),
    /// Under this many times the peer's time.
    TimeUnder(f64),
    /// At most this many times the peer's time, and [`SLACK_MILLISECONDS`] on top.
    TimeAtMost(f64),
    /// At most this much slower than the peer.
    MillisecondsBehind(f64),
    MegabytesUnder(f64),
    /// Under this many times the peer's memory.
    MemoryUnder(f64),
    LessMemory,
}

impl Target {
    /// A target that needs a peer is not met without one.
    pub fn is_met(self, outcome: &Outcome) -> bool {
        let Outcome { ours, peer, .. } = outcome;
        match self {
            Self::Speedup(factor) => peer.is_some_and(|peer| ours.seconds * factor <= peer.seconds),
            Self::TimeUnder(factor) => peer.is_some_and(|peer| ours.seconds < peer.seconds * factor),
            Self::TimeAtMost(factor) => {
                peer.is_some_and(|peer| ours.seconds <= peer.seconds * factor + SLACK_MILLISECONDS / 1e3)
            }
            Self::MillisecondsBehind(gap) => {
                peer.is_some_and(|peer| ours.seconds <= peer.seconds + gap / 1e3)
            }
            Self::MegabytesUnder(limit) => ours.megabytes < limit,
            Self::MemoryUnder(factor) => peer.is_some_and(|peer| ours.megabytes < peer.megabytes * factor),
            Self::LessMemory => peer.is_some_and(|peer| ours.megabytes < peer.megabytes),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Speedup(factor) => write!(f, "{factor}x"),
            Self::TimeUnder(factor) => write!(f, "under {factor}x the time"),
            Self::TimeAtMost(factor) => write!(f, "at most {factor}x the time + {SLACK_MILLISECONDS} ms"),
            Self::MillisecondsBehind(gap) => write!(f, "within {gap} ms"),
            Self::MegabytesUnder(limit) => write!(f, "under {limit} MB"),
            Self::MemoryUnder(factor) => write!(f, "under {factor}x the memory"),
            Self::LessMemory => write!(f, "less memory"),
        }
    }
}
