//! Expands many positions at once. Every method does so through [`Workers`], with a buffer of its own kind.

mod move_lists;
mod threads;

use std::ops::Range;

pub use move_lists::{Expanded, LONE_ROUND, MoveLists, Offer};
pub use threads::{Threads, pieces};

use super::space::Space;
use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::fault::Fault;

/// Less work than this is not worth a look at the clock.
const CHECKED_FROM: usize = 256;

/// Where one worker leaves what it finds.
pub(super) trait Buffer<S>: Send {
    fn new(space: &S) -> Self;
}

/// One thread's state, on cache lines of its own.
#[repr(align(128))]
pub(super) struct Worker<S: Space, B> {
    pub(super) scratch: S::Scratch,
    /// What it has yet to do.
    pub(super) todo: Range<usize>,
    pub(super) buffer: B,
    stopped: Result<(), Stopped>,
}

/// Shares out a range of positions in order, so that the buffers, read in turn, are as one thread's would be.
///
/// Only the first worker has room for the moves of any position. The others may meet [`Fault::NoRoom`].
pub(super) struct Workers<'a, S: Space, B> {
    space: &'a S,
    budget: &'a Budget<'a>,
    pub(super) threads: Threads<'a>,
    workers: Vec<Worker<S, B>>,
    /// How many have a part of the latest range.
    active: usize,
}

impl<'a, S: Space, B: Buffer<S>> Workers<'a, S, B> {
    pub(super) fn new(space: &'a S, threads: Threads<'a>, budget: &'a Budget<'a>) -> Self {
        let mut workers = Workers { space, budget, threads, workers: Vec::new(), active: 1 };
        workers.spawn();
        workers
    }

    fn spawn(&mut self) {
        let scratch = match self.workers.len() {
            0 => self.space.scratch(),
            _ => self.space.bounded_scratch(self.threads.buffer_items(2, 1)),
        };
        self.workers.push(Worker { scratch, todo: 0..0, buffer: B::new(self.space), stopped: Ok(()) });
    }

    /// The worker that runs on this thread.
    #[inline]
    pub(super) fn first(&mut self) -> &mut Worker<S, B> {
        &mut self.workers[0]
    }

    #[inline]
    pub(super) fn active(&self) -> &[Worker<S, B>] {
        &self.workers[..self.active]
    }

    #[inline]
    pub(super) fn active_mut(&mut self) -> &mut [Worker<S, B>] {
        &mut self.workers[..self.active]
    }

    /// The buffers of all workers so far, active or not.
    #[inline]
    pub(super) fn buffers(&mut self) -> impl Iterator<Item = &mut B> {
        self.workers.iter_mut().map(|worker| &mut worker.buffer)
    }

    /// Gives each of `count` workers its part of `range`.
    #[inline]
    pub(super) fn assign(&mut self, range: Range<usize>, count: usize) {
        while self.workers.len() < count {
            self.spawn();
        }
        self.active = count;
        let size = if count == 1 { range.len() } else { range.len().div_ceil(count) };
        let border = |index: usize| range.end.min(range.start + index * size);
        for (index, worker) in self.active_mut().iter_mut().enumerate() {
            worker.todo = border(index)..border(index + 1);
        }
    }

    /// Runs `work(index, worker)` for all active workers at once.
    #[inline]
    pub(super) fn run(
        &mut self,
        work: impl Fn(usize, &mut Worker<S, B>) -> Result<(), Stopped> + Sync,
    ) -> Result<(), Stopped> {
        if self.active == 1 {
            return work(0, self.first());
        }
        let active = &mut self.workers[..self.active];
        self.threads.each(active, |index, worker| worker.stopped = work(index, worker));
        active.iter().try_for_each(|worker| worker.stopped)
    }

    /// The same, with one of `jobs` for each worker while they last.
    pub(super) fn run_jobs<J: Send>(
        &mut self,
        jobs: impl Iterator<Item = J>,
        work: impl Fn(&mut J, &mut B) -> Result<(), Stopped> + Sync,
    ) -> Result<(), Stopped> {
        let mut paired: Vec<_> = jobs.zip(&mut self.workers[..self.active]).collect();
        self.threads.each(&mut paired, |_, (job, worker)| worker.stopped = work(job, &mut worker.buffer));
        paired.iter().try_for_each(|(_, worker)| worker.stopped)
    }

    /// Has the workers do all that they were assigned, in pieces of `size`. A piece that ends in
    /// [`Fault::NoRoom`] is done again with more room. Faults of the rules are for `work` to note.
    #[inline]
    pub(super) fn run_in_pieces(
        &mut self,
        size: usize,
        work: impl Fn(&mut S::Scratch, &mut B, Range<usize>) -> Result<(), Fault> + Sync,
    ) -> Result<(), Stopped> {
        let budget = self.budget;
        let work_through = |scratch: &mut S::Scratch, buffer: &mut B, todo: &mut Range<usize>| {
            for piece in pieces(todo.clone(), size) {
                match work(scratch, buffer, piece.clone()) {
                    Ok(()) | Err(Fault::Rules) => todo.start = piece.end,
                    Err(Fault::NoRoom) => break,
                    Err(Fault::Stopped(stopped)) => return Err(stopped),
                }
                if piece.len() >= CHECKED_FROM {
                    budget.check()?;
                }
            }
            Ok(())
        };
        self.run(|_, worker| work_through(&mut worker.scratch, &mut worker.buffer, &mut worker.todo))?;
        if let [first, others @ ..] = self.active_mut() {
            for worker in others {
                work_through(&mut first.scratch, &mut worker.buffer, &mut worker.todo)?;
            }
        }
        Ok(())
    }
}
