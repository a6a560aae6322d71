//! What a piece of work may take. Each limit is a part with a file, and [`Budget`] puts them together.

mod allowance;
mod buffers;
mod cap;
mod clock;
mod limits;
mod meter;
mod progress;
mod stopped;
mod threads;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use allowance::Allowance;
use cap::PositionCap;
use clock::Clock;
pub use limits::Limit;
pub(crate) use limits::Limits;
use meter::Meter;
pub(crate) use meter::STEPS_PER_POSITION;
pub use progress::Progress;
use progress::Tracker;
pub(crate) use progress::Watcher;
pub use stopped::Stopped;
use threads::Threads;

use super::listener::{Listener, Nobody};

/// [`Limits`] with a running clock. Long loops call [`Budget::check`] now and then.
pub(crate) struct Budget<'a> {
    clock: Clock,
    allowance: Allowance,
    /// The bytes that threads have been granted and are still filling.
    granted: AtomicU64,
    threads: Threads,
    cap: PositionCap,
    /// Only within [`Budget::metered`]. The budgets that are made from this one share it.
    meter: Option<Arc<Meter>>,
    tracker: Tracker<'a>,
    listener: &'a dyn Listener,
    lookout: Option<Lookout<'a>>,
}

/// Hears of the positions that a search has seen and of its bound, and returns whether to stop it.
pub(crate) type Lookout<'a> = &'a (dyn Fn(u64, i64) -> bool + Sync);

impl Default for Budget<'_> {
    fn default() -> Self {
        Budget::new(Limits::default(), None)
    }
}

impl<'a> Budget<'a> {
    pub(crate) fn new(limits: Limits, watcher: Option<Watcher<'a>>) -> Self {
        Budget {
            allowance: Allowance::new(limits.memory),
            clock: Clock::start(limits.time),
            granted: AtomicU64::new(0),
            threads: Threads::new(limits.threads),
            cap: PositionCap::new(u64::MAX),
            meter: None,
            tracker: Tracker::new(watcher),
            listener: &Nobody,
            lookout: None,
        }
    }

    pub(crate) fn with_listener(self, listener: &'a dyn Listener) -> Self {
        Budget { listener, ..self }
    }

    /// A budget for one of many small searches, on one thread, that ends when this one does.
    pub(crate) fn for_positions(&self, most_positions: u64) -> Budget<'a> {
        Budget {
            clock: self.clock.clone(),
            allowance: self.allowance.clone(),
            granted: AtomicU64::new(0),
            threads: Threads::new(Some(1)),
            cap: PositionCap::new(most_positions),
            meter: self.meter.clone(),
            tracker: Tracker::new(None),
            listener: self.listener,
            lookout: None,
        }
    }

    /// The same for `units` of work. One is a position of a best-first search, or several of a quicker method.
    /// It is no larger than this budget's own cap.
    pub(crate) fn for_work(&self, units: u64) -> Budget<'a> {
        let mut budget = self.for_positions(units.min(self.most_positions()));
        budget.cap.is_work = true;
        budget
    }

    /// Does `work` on one thread. It is stopped by [`Limit::Work`] past `most_steps`, however many this budget has left.
    /// Its [steps](meter) are then spent from this budget too.
    pub(crate) fn metered<T>(&self, most_steps: u64, work: impl FnOnce(&Budget<'a>) -> T) -> T {
        let meter = Some(Arc::new(Meter::new(most_steps)));
        let part =
            Budget { meter, tracker: self.tracker.for_trial(), ..self.for_positions(self.most_positions()) };
        let done = work(&part);
        // Parts may be tiny and many. Each would otherwise find a poll and a report overdue.
        self.clock.follow(&part.clock);
        self.tracker.follow(&part.tracker);
        self.spend(part.spent());
        done
    }

    /// Counts steps, if they are metered. It is the next [`Budget::check`] that fails if they are too many.
    #[inline]
    pub(crate) fn spend(&self, steps: u64) {
        if let Some(meter) = &self.meter {
            meter.spend(steps);
        }
    }

    pub(crate) fn spent(&self) -> u64 {
        self.meter.as_ref().map_or(0, |meter| meter.spent())
    }

    /// A budget like this one, which also ends after `time` from now.
    pub(crate) fn for_time(&self, time: Duration) -> Budget<'a> {
        Budget { clock: self.clock.for_time(time), ..self.for_trial(self.most_positions()) }
    }

    /// Makes positions of many cells count for more against a budget of work.
    pub(crate) fn weigh(&self, cells: usize) {
        self.cap.weight.store(1 + cells as u64 / 64, Relaxed);
    }

    /// A budget for a try that is given up past `most_positions`, and is like this one in all else.
    pub(crate) fn for_trial(&self, most_positions: u64) -> Budget<'a> {
        let threads = Threads::new(Some(self.threads()));
        Budget { threads, tracker: self.tracker.for_trial(), ..self.for_positions(most_positions) }
    }

    /// A budget like this one, with another listener.
    pub(crate) fn heard_by<'b>(&'b self, listener: &'b dyn Listener) -> Budget<'b> {
        Budget { listener, ..self.for_trial(self.most_positions()) }
    }

    /// A budget like this one, whose cap on positions counts as passed once `lookout` says so.
    pub(crate) fn with_lookout<'b>(&'b self, lookout: Lookout<'b>) -> Budget<'b> {
        let mut budget = Budget { lookout: Some(lookout), ..self.for_trial(self.most_positions()) };
        budget.cap.is_work = self.cap.is_work;
        budget.cap.weight = self.cap.weight.load(Relaxed).into();
        budget
    }

    pub(crate) fn has_time_limit(&self) -> bool {
        self.clock.has_limit()
    }

    pub(crate) fn most_positions(&self) -> u64 {
        self.cap.most_positions
    }

    pub(crate) fn listener(&self) -> &'a dyn Listener {
        self.listener
    }

    /// The threads that work may use.
    pub(crate) fn threads(&self) -> usize {
        self.threads.count()
    }

    /// The bytes that are left under the limits on memory. A look takes some microseconds.
    pub(crate) fn bytes_left(&self) -> u64 {
        self.allowance.left_after(0).unwrap_or(0)
    }

    /// Fails if a limit has been reached. Costs one look at the clock, nearly always.
    pub(crate) fn check(&self) -> Result<(), Stopped> {
        if self.cap.is_passed() {
            return Err(self.stop(Limit::Positions));
        }
        if let Some(meter) = &self.meter
            && meter.spent() > meter.most
        {
            return Err(self.stop(Limit::Work(meter.most)));
        }
        let Some(elapsed) = self.clock.tick().map_err(|limit| self.stop(limit))? else { return Ok(()) };
        self.make_room(0)?;
        if self.tracker.report(elapsed) { Ok(()) } else { Err(self.stop(Limit::Cancelled)) }
    }

    /// [`Budget::check`] on one round in 1024 of a tight loop.
    #[inline(always)]
    pub(crate) fn pace(&self, round: usize) -> Result<(), Stopped> {
        if round % 1024 == 1023 { self.check() } else { Ok(()) }
    }

    /// `count` as a 32-bit number, leaving the highest free to mean "none". A budget for few positions
    /// allows a few times as many moves.
    #[inline]
    pub(crate) fn number(&self, count: usize) -> Result<u32, Stopped> {
        self.cap.number(count).ok_or_else(|| self.stop(Limit::Positions))
    }

    /// Records the positions seen, and a score that no play goes under.
    pub(crate) fn note(&self, positions: usize, bound: Option<i128>) {
        self.note_quick(positions, 1, bound);
    }

    /// The same for a method that sees `per_unit` positions for one unit of work.
    pub(crate) fn note_quick(&self, positions: usize, per_unit: u64, bound: Option<i128>) {
        let positions = positions as u64;
        let bound = bound.and_then(|bound| bound.try_into().ok());
        let mut known = self.tracker.known();
        self.spend(positions.saturating_sub(known.positions) * STEPS_PER_POSITION / per_unit);
        known.positions = positions;
        known.bound = bound;
        drop(known);
        let is_called_off = self.lookout.zip(bound).is_some_and(|(lookout, bound)| lookout(positions, bound));
        self.cap.note(positions, per_unit, is_called_off);
    }

    /// Records the positions that a search has seen in all, for `--stats`. It has its answer, so no cap applies.
    pub(crate) fn note_total(&self, positions: usize) {
        self.tracker.known().positions = positions as u64;
    }

    /// Records [`Progress::gaining_line`].
    pub(crate) fn note_gain(&self, line: Option<u32>) {
        self.tracker.known().gaining_line = line;
    }

    pub(crate) fn progress(&self) -> Progress {
        self.tracker.progress(self.clock.elapsed())
    }

    #[cold]
    pub(crate) fn stop(&self, limit: Limit) -> Stopped {
        Stopped { limit, progress: self.progress() }
    }

    /// Fails unless `bytes` more fit. Returns what is left after them.
    fn make_room(&self, bytes: u64) -> Result<u64, Stopped> {
        self.allowance.left_after(bytes).map_err(|limit| self.stop(limit))
    }
}
