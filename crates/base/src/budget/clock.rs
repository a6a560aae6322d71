//! The limit on time, and the moments at which the costlier limits are polled.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::limits::Limit;
use crate::Instant;

/// Memory grows by a few megabytes at most in this time, and a look at it takes microseconds.
const POLL_MICROS: u64 = 2_000;

pub(super) struct Clock {
    started: Instant,
    limit: Option<Duration>,
    next_poll: AtomicU64,
}

impl Clock {
    pub(super) fn start(limit: Option<Duration>) -> Clock {
        Clock { started: Instant::now(), limit, next_poll: AtomicU64::new(POLL_MICROS) }
    }

    /// The same clock, with a limit no later than `time` from now.
    pub(super) fn for_time(&self, time: Duration) -> Clock {
        let limit = self.elapsed().saturating_add(time).min(self.limit.unwrap_or(Duration::MAX));
        Clock { limit: Some(limit), ..self.clone() }
    }

    /// Counts the polls of a copy of this clock as its own.
    pub(super) fn follow(&self, copy: &Clock) {
        self.next_poll.fetch_max(copy.next_poll.load(Relaxed), Relaxed);
    }

    pub(super) fn has_limit(&self) -> bool {
        self.limit.is_some()
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Fails if the time is up. Returns the time so far if a poll is due, which the caller must then make.
    pub(super) fn tick(&self) -> Result<Option<Duration>, Limit> {
        let elapsed = self.elapsed();
        if let Some(limit) = self.limit.filter(|limit| elapsed >= *limit) {
            return Err(Limit::Time(limit));
        }
        let micros = u64::try_from(elapsed.as_micros()).unwrap_or(u64::MAX - POLL_MICROS);
        if micros < self.next_poll.load(Relaxed) {
            return Ok(None);
        }
        self.next_poll.store(micros + POLL_MICROS, Relaxed);
        Ok(Some(elapsed))
    }
}

impl Clone for Clock {
    fn clone(&self) -> Clock {
        Clock { next_poll: AtomicU64::new(self.next_poll.load(Relaxed)), ..*self }
    }
}
