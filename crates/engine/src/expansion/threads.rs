//! Threads, started only when a search has enough work for them.

use std::ops::Range;
use std::sync::OnceLock;

use bestplay_base::budget::Budget;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// What a thread may list before it is used. Rounds are sized by this, however many moves a position has.
const SHARED_BUFFER_BYTES: usize = 4 << 20;
/// The same for a thread that works alone, and so has nobody to wait for.
const LONE_BUFFER_BYTES: usize = 1 << 20;
/// Near a limit on memory, there is one thread for each so many bytes that are left.
const BYTES_PER_THREAD: u64 = 8 << 20;
/// The fewest items in a buffer.
const FEWEST_ITEMS: usize = 16;

pub struct Threads<'a> {
    budget: &'a Budget<'a>,
    pub most_threads: usize,
    /// The positions that make waking a thread worth while.
    pub share: usize,
    plan: OnceLock<Plan>,
    pool: OnceLock<Option<ThreadPool>>,
}

/// What the memory allows, as of the first work that is worth sharing.
struct Plan {
    threads: usize,
    buffer_bytes: usize,
}

impl<'a> Threads<'a> {
    pub fn new(budget: &'a Budget<'a>) -> Self {
        let share = budget.tuning().searches.thread_share;
        Threads {
            budget,
            most_threads: budget.threads(),
            share,
            plan: OnceLock::new(),
            pool: OnceLock::new(),
        }
    }

    /// Only this thread.
    pub fn alone(budget: &'a Budget<'a>) -> Self {
        Threads { most_threads: 1, ..Threads::new(budget) }
    }

    /// How many threads should share `positions`.
    #[inline]
    pub fn wanted_for(&self, positions: usize) -> usize {
        if positions < 2 * self.share || self.most_threads <= 1 {
            return 1;
        }
        (positions / self.share).min(self.plan().threads)
    }

    /// How many items of `bytes` each of `threads` may list before they are used.
    #[inline]
    pub fn buffer_items(&self, threads: usize, bytes: usize) -> usize {
        let buffer = if threads == 1 { LONE_BUFFER_BYTES } else { self.plan().buffer_bytes };
        (buffer / bytes).min(self.budget.tuning().searches.most_buffer_items).max(FEWEST_ITEMS)
    }

    fn plan(&self) -> &Plan {
        self.plan.get_or_init(|| {
            let left = self.budget.bytes_left();
            let threads = (left / BYTES_PER_THREAD).clamp(1, self.most_threads as u64);
            // A thread has a few buffers, and all of them together are to take a small part of what is left.
            let buffer_bytes = (left / 32 / threads).min(SHARED_BUFFER_BYTES as u64);
            Plan { threads: threads as usize, buffer_bytes: buffer_bytes as usize }
        })
    }

    /// Runs `work(index, item)` for all items at once, the first on this thread.
    #[inline]
    pub fn each<T: Send>(&self, items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        let start = || ThreadPoolBuilder::new().num_threads(self.plan().threads.max(2) - 1).build().ok();
        let pool = if items.len() > 1 { self.pool.get_or_init(start).as_ref() } else { None };
        match (pool, items) {
            (Some(pool), [first, rest @ ..]) => pool.in_place_scope(|scope| {
                let work = &work;
                for (index, item) in rest.iter_mut().enumerate() {
                    scope.spawn(move |_| work(index + 1, item));
                }
                work(0, first);
            }),
            // Where no thread can start, this one does it all.
            (_, items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    work(index, item);
                }
            }
        }
    }

    /// The same for `work` that can fail. All items are worked on, and the first of them that has failed gives the error.
    pub fn try_each<T: Send, E: Send>(
        &self,
        items: &mut [T],
        work: impl Fn(usize, &mut T) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let mut tasks: Vec<_> = items.iter_mut().map(|item| (item, Ok(()))).collect();
        self.each(&mut tasks, |place, (item, outcome)| *outcome = work(place, item));
        tasks.into_iter().try_for_each(|(_, outcome)| outcome)
    }
}

/// `range` in pieces of at most `size`.
#[inline]
pub fn pieces(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    let mut start = range.start;
    std::iter::from_fn(move || {
        let piece = start..range.end.min(start + size);
        start = piece.end;
        (!piece.is_empty()).then_some(piece)
    })
}
