//! How long a program takes when it passes, from which follows how long is worth waiting.

use std::collections::BTreeMap;
use std::time::Duration;

/// A run this many times slower than any that passed will probably never end.
pub(super) const MARGIN: u32 = 4;
/// For the noise in starting a process.
const SLACK: Duration = Duration::from_millis(25);

/// The slowest passing run for each length of input.
#[derive(Default)]
pub(super) struct Pace(BTreeMap<usize, Duration>);

impl Pace {
    pub(super) fn record(&mut self, input: &str, time: Duration) {
        let slowest = self.0.entry(input.len()).or_default();
        *slowest = time.max(*slowest);
    }

    /// A time limit for inputs no longer than this one.
    pub(super) fn limit(&self, input: &str) -> Duration {
        let slowest = self.0.range(..=input.len()).map(|(_, time)| time).max();
        slowest.or(self.0.values().next()).map_or(SLACK, |time| *time * MARGIN + SLACK)
    }
}
