//! What a piece of work may take. Each limit is a part with a file, and [`Budget`] puts them together.

mod allowance;
mod buffers;
mod clock;
mod limits;
mod meter;
mod progress;
mod stopped;
mod threads;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use allowance::Allowance;
use clock::Clock;
use dashu_int::UBig;
pub use limits::Limit;
pub use limits::Limits;
use meter::Meter;
pub use progress::Progress;
use progress::Tracker;
pub use progress::Watcher;
pub use stopped::Stopped;
use threads::Threads;

use super::aim::Aim;
use super::listener::{Listener, Nobody, TableSize};
use super::tuning::Tuning;
use super::work::Work;

/// The moves that may be numbered for each position that is allowed.
const MOVES_PER_POSITION: u64 = 8;
/// A position counts once more for each so many of its cells.
const CELLS_PER_WEIGHT: u64 = 64;

/// [`Limits`] with a running clock. Long loops call [`Budget::check`] now and then.
///
/// One search uses a budget at a time, on any number of threads.
pub struct Budget<'a> {
    clock: Clock,
    allowance: Allowance,
    /// The bytes that threads have been granted and are still filling.
    granted: AtomicU64,
    threads: Threads,
    meter: Arc<Meter>,
    most_positions: u64,
    most_cost: u64,
    has_passed_most_cost: AtomicBool,
    tracker: Tracker<'a>,
    listener: &'a dyn Listener,
    tuning: &'a Tuning,
}

impl Default for Budget<'_> {
    fn default() -> Self {
        Budget::new(Limits::default(), None)
    }
}

impl<'a> Budget<'a> {
    pub fn new(limits: Limits, watcher: Option<Watcher<'a>>) -> Self {
        let tuning = &Tuning::SHIPPED;
        Budget {
            allowance: Allowance::new(limits.memory),
            clock: Clock::start(limits.time),
            granted: AtomicU64::new(0),
            threads: Threads::new(limits.threads),
            meter: Meter::new(Work::UNLIMITED, None),
            most_positions: u64::MAX,
            most_cost: u64::MAX,
            has_passed_most_cost: AtomicBool::new(false),
            tracker: Tracker::new(watcher, tuning.prices.stored_position),
            listener: &Nobody,
            tuning,
        }
    }

    pub fn with_listener(self, listener: &'a dyn Listener) -> Self {
        Budget { listener, ..self }
    }

    pub fn tuned(self, tuning: &'a Tuning) -> Self {
        Budget { tuning, ..self }
    }

    /// For listing a game: it ends with [`Limit::Positions`] past so many, or a few times as many moves.
    pub fn with_most_positions(self, most_positions: u64) -> Self {
        Budget { most_positions, ..self }
    }

    /// It ends with [`Limit::Cancelled`] once a search has [noted](Budget::note) that every play costs more.
    pub fn with_most_cost(self, most_cost: u64) -> Self {
        Budget { most_cost, ..self }
    }

    pub fn has_passed_most_cost(&self) -> bool {
        self.has_passed_most_cost.load(Relaxed)
    }

    /// It also ends after `time` from now.
    pub fn with_time(self, time: Duration) -> Self {
        Budget { clock: self.clock.for_time(time), ..self }
    }

    /// One that lasts `time` from now, even if this one's time is up.
    pub fn overtime(&self, time: Duration) -> Budget<'a> {
        Budget { clock: Clock::start(Some(time)), ..self.for_work(Work::UNLIMITED) }
    }

    /// A budget like this one, which also ends with [`Limit::Cap`] after `work`.
    pub fn for_trial(&self, work: Work) -> Budget<'a> {
        self.child(work.min(self.work_left()), self.threads(), self.tracker.afresh())
    }

    /// The same for one of many small searches: it has one thread, and nobody watches its progress.
    pub fn for_work(&self, work: Work) -> Budget<'a> {
        self.child(work.min(self.work_left()), 1, Tracker::new(None, self.tuning.prices.stored_position))
    }

    /// Does `part` on one thread and on a meter of its own, which stops it past `work`, however much this budget has left.
    pub fn metered<T>(&self, work: Work, part: impl FnOnce(&Budget<'a>) -> T) -> T {
        let budget = self.child(work, 1, self.tracker.afresh());
        let done = part(&budget);
        // Parts may be tiny and many. Each would otherwise find a poll and a report overdue.
        self.clock.follow(&budget.clock);
        self.tracker.follow(&budget.tracker);
        done
    }

    /// It has the same limits on time and memory, and what it spends is spent from this budget too.
    fn child(&self, work: Work, threads: usize, tracker: Tracker<'a>) -> Budget<'a> {
        Budget {
            clock: self.clock.clone(),
            allowance: self.allowance.clone(),
            granted: AtomicU64::new(0),
            threads: Threads::new(Some(threads)),
            meter: Meter::new(work, Some(&self.meter)),
            most_cost: u64::MAX,
            has_passed_most_cost: AtomicBool::new(false),
            tracker,
            ..*self
        }
    }

    pub fn tuning(&self) -> &'a Tuning {
        self.tuning
    }

    pub fn has_time_limit(&self) -> bool {
        self.clock.has_limit()
    }

    /// All the work that has been done on this budget.
    #[inline]
    pub fn spent(&self) -> Work {
        self.meter.spent()
    }

    pub fn work_left(&self) -> Work {
        self.meter.left()
    }

    /// What the present attempt may still do.
    pub fn attempt_left(&self) -> Work {
        self.meter.left_to_cap()
    }

    /// Counts work that is not the visit of a position, which [`Budget::note`] counts.
    #[inline]
    pub fn spend(&self, work: Work) {
        self.meter.spend(work);
    }

    /// Counts so many `sums` of numbers that are about as long as `number`. One that fits a word costs nothing more.
    pub fn spend_on_sums(&self, sums: usize, number: &UBig) {
        let words = number.as_words().len() as u64;
        if words > 1 {
            self.spend((self.tuning.prices.long_sum + Work(words)) * sums as u64);
        }
    }

    /// Counts work that a search needs however small it is, such as compiling. It brings the end of this budget no nearer,
    /// but counts for the one from which this was made.
    pub fn spend_beside(&self, work: Work) {
        self.meter.spend_from_parent(work);
    }

    /// Makes positions of many cells count for more work.
    pub fn weigh(&self, cells: usize) {
        self.tracker.known().weight = 1 + cells as u64 / CELLS_PER_WEIGHT;
    }

    /// Runs one attempt of a search, which ends with [`Limit::Cap`] after `cap`. It has already seen so many
    /// `positions`, and each further one counts as `price`.
    pub fn attempt<T>(&self, cap: Work, positions: u64, price: Work, run: impl FnOnce() -> T) -> T {
        let mut known = self.tracker.known();
        known.positions = positions;
        known.bound = None;
        known.table = None;
        let usual_price = std::mem::replace(&mut known.price, price);
        drop(known);
        self.meter.cap_after(cap);
        let result = run();
        self.meter.cap_after(Work::UNLIMITED);
        self.tracker.known().price = usual_price;
        result
    }

    pub fn listener(&self) -> &'a dyn Listener {
        self.listener
    }

    /// The threads that work may use.
    pub fn threads(&self) -> usize {
        self.threads.count()
    }

    /// The bytes that are left under the limits on memory. A look takes some microseconds.
    pub fn bytes_left(&self) -> u64 {
        self.allowance.left_after(0).unwrap_or(0)
    }

    /// Fails if a limit has been reached. Costs one look at the clock, nearly always.
    pub fn check(&self) -> Result<(), Stopped> {
        if self.meter.is_past_cap() {
            return Err(self.stop(Limit::Cap));
        }
        if self.has_passed_most_cost() {
            return Err(self.stop(Limit::Cancelled));
        }
        let Some(elapsed) = self.clock.tick().map_err(|limit| self.stop(limit))? else { return Ok(()) };
        self.make_room(0)?;
        if self.tracker.report(elapsed) { Ok(()) } else { Err(self.stop(Limit::Cancelled)) }
    }

    /// [`Budget::check`] on one round in 1024 of a tight loop.
    #[inline(always)]
    pub fn pace(&self, round: usize) -> Result<(), Stopped> {
        if round % 1024 == 1023 { self.check() } else { Ok(()) }
    }

    /// `count` as a 32-bit number, leaving the highest free to mean "none". A budget for few positions
    /// allows a few times as many moves.
    #[inline]
    pub fn number(&self, count: usize) -> Result<u32, Stopped> {
        let most = self.most_positions.saturating_mul(MOVES_PER_POSITION).min(u32::MAX.into());
        if (count as u64) < most { Ok(count as u32) } else { Err(self.stop(Limit::Positions)) }
    }

    /// Fails if a game with so many positions is too large to be listed.
    pub fn allow_positions(&self, positions: usize) -> Result<(), Stopped> {
        if positions as u64 > self.most_positions { Err(self.stop(Limit::Positions)) } else { Ok(()) }
    }

    /// Records the positions that a search has seen, and a cost that no play goes under.
    pub fn note(&self, positions: usize, bound: Option<u128>) {
        let mut known = self.tracker.known();
        known.bound = bound.and_then(|bound| bound.try_into().ok());
        if known.bound.is_some_and(|bound| bound.unsigned_abs() > self.most_cost) {
            self.has_passed_most_cost.store(true, Relaxed);
        }
        self.spend(known.advance_to(positions as u64));
    }

    /// The same, with the bound left as it is.
    pub fn note_total(&self, positions: usize) {
        self.spend(self.tracker.known().advance_to(positions as u64));
    }

    /// Says whether the costs that are noted are scores, or losses of a score that is maximised.
    pub fn note_aim(&self, aim: Aim) {
        self.tracker.known().is_maximised = aim == Aim::Greatest;
    }

    /// Says whether the costs that are noted are those of several scores packed into one. It forgets the last.
    pub fn note_packed(&self, is_packed: bool) {
        let mut known = self.tracker.known();
        known.is_packed = is_packed;
        known.bound = None;
    }

    /// The cost that was last noted.
    pub fn proved_cost(&self) -> Option<i64> {
        self.tracker.known().bound
    }

    /// Records the table of the present attempt, which is too large to begin or has reached a limit.
    pub fn note_table(&self, table: TableSize) {
        self.tracker.known().table = Some(table);
    }

    pub fn noted_table(&self) -> Option<TableSize> {
        self.tracker.known().table
    }

    /// Records [`Progress::gaining_line`].
    pub fn note_gain(&self, line: Option<u32>) {
        self.tracker.known().gaining_line = line;
    }

    pub fn progress(&self) -> Progress {
        self.tracker.progress(self.clock.elapsed())
    }

    #[cold]
    pub fn stop(&self, limit: Limit) -> Stopped {
        Stopped { limit, progress: self.progress() }
    }

    /// Fails unless `bytes` more fit. Returns what is left after them.
    fn make_room(&self, bytes: u64) -> Result<u64, Stopped> {
        self.allowance.left_after(bytes).map_err(|limit| self.stop(limit))
    }
}
