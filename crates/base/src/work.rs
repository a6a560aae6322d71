//! The one unit in which all work is counted.

use std::ops::{Add, AddAssign, Div, Mul, Sub};

/// An amount of work. One unit is about a nanosecond on one core, by the prices in [`Tuning`](super::tuning::Tuning).
///
/// Work is counted and never timed, so a search on one thread makes the same choices in every run. Arithmetic on it
/// saturates: an amount that is too large to hold becomes [`Work::UNLIMITED`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Work(pub u64);

impl Work {
    pub const NONE: Work = Work(0);
    pub const UNLIMITED: Work = Work(u64::MAX);

    /// What takes about so many microseconds.
    pub const fn micros(micros: u64) -> Work {
        Work(micros.saturating_mul(1_000))
    }

    /// What takes about so many milliseconds.
    pub const fn millis(millis: u64) -> Work {
        Work(millis.saturating_mul(1_000_000))
    }
}

impl Add for Work {
    type Output = Work;

    fn add(self, more: Work) -> Work {
        Work(self.0.saturating_add(more.0))
    }
}

impl AddAssign for Work {
    fn add_assign(&mut self, more: Work) {
        *self = *self + more;
    }
}

impl Sub for Work {
    type Output = Work;

    fn sub(self, less: Work) -> Work {
        Work(self.0.saturating_sub(less.0))
    }
}

impl Mul<u64> for Work {
    type Output = Work;

    fn mul(self, times: u64) -> Work {
        Work(self.0.saturating_mul(times))
    }
}

impl Div<u64> for Work {
    type Output = Work;

    fn div(self, parts: u64) -> Work {
        Work(self.0 / parts)
    }
}
