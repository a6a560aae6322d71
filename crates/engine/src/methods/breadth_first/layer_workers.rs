//! The workers that go through a layer, and what they all need to know.

use std::ops::Range;

use bestplay_base::budget::{Budget, Stopped};
use bestplay_base::fault::Fault;

use super::successors::{Notes, PIECE, Successors};
use crate::expansion::{Threads, Worker, Workers};
use crate::game::sealed::Integer;
use crate::methods::Keep;
use crate::space::Space;
use crate::stores::{Keys, weight};

pub(super) struct LayerWorkers<'a, S: Space> {
    pub(super) space: &'a S,
    pub(super) budget: &'a Budget<'a>,
    pub(super) keep: Keep,
    /// What the first move costs, and so every move should.
    pub(super) cost: S::Points,
    pub(super) workers: Workers<'a, S, Successors<S>>,
    /// No layer has been filled by several threads.
    pub(super) is_in_order: bool,
    forgotten: usize,
    bound: Option<u128>,
    unchecked: usize,
}

impl<'a, S: Space> LayerWorkers<'a, S> {
    pub(super) fn new(
        threads: Threads<'a>,
        space: &'a S,
        keep: Keep,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Stopped> {
        let mut workers = Workers::new(space, threads, budget);
        let mut cost = None;
        let scratch = &mut workers.first().scratch;
        let expanded = space
            .expand_unless_over(space.start().get(0), scratch, |_, _, points| cost = cost.or(Some(points)));
        // A fault of the rules is met again, and reported, when the first layer is expanded.
        expanded.map(drop).or_else(Fault::check_limit)?;
        Ok(LayerWorkers {
            space,
            budget,
            keep,
            cost: cost.unwrap_or(S::Points::MOST),
            workers,
            is_in_order: true,
            forgotten: 0,
            bound: None,
            unchecked: 0,
        })
    }

    /// Sets what [`LayerWorkers::progress`] tells the budget.
    pub(super) fn report(&mut self, forgotten: usize, bound: Option<u128>) {
        self.forgotten = forgotten;
        self.bound = bound;
    }

    /// Says that `work` more positions are done and `kept` are held, and looks at the budget now and then.
    #[inline]
    pub(super) fn progress(&mut self, work: usize, kept: usize) -> Result<(), Stopped> {
        self.unchecked += work;
        if self.unchecked < PIECE / 4 {
            return Ok(());
        }
        self.unchecked = 0;
        self.budget.note(self.forgotten + kept, self.bound);
        self.budget.check()
    }

    /// Gives each of `threads` workers its part of `keys[round]` to expand.
    #[inline]
    pub(super) fn assign(&mut self, keys: &S::Keys, round: Range<usize>, threads: usize) {
        let key_bytes = weight(keys.get(round.start)) + size_of::<u64>();
        let most_keys = self.workers.threads.buffer_items(threads, key_bytes);
        self.workers.assign(round, threads);
        for worker in self.workers.active_mut() {
            worker.buffer.most_keys = most_keys;
        }
    }

    /// Has each worker take steps until it is done, or its buffers must be emptied.
    #[inline]
    pub(super) fn fill(
        &mut self,
        step: impl Fn(&mut Worker<S, Successors<S>>) -> Result<(), Stopped> + Sync,
    ) -> Result<(), Stopped> {
        let budget = self.budget;
        let is_shared = self.workers.active().len() > 1;
        self.workers.run(|_, worker| {
            while worker.can_go_on() {
                step(worker)?;
                if is_shared {
                    budget.check()?;
                }
            }
            Ok(())
        })
    }

    /// Collects and clears what the workers have noticed.
    pub(super) fn notes(&mut self) -> Notes {
        let mut all = Notes::default();
        for buffer in self.workers.buffers() {
            all.add(std::mem::take(&mut buffer.notes));
        }
        all
    }

    pub(super) fn find_ends(&mut self, keys: &S::Keys, layer: Range<usize>) -> Result<Notes, Stopped> {
        let space = self.space;
        // This is far less work a position than expanding it.
        let threads = self.workers.threads.wanted_for(layer.len() / 4);
        self.workers.assign(layer, threads);
        self.workers.run_in_pieces(PIECE, |scratch, Successors { notes, .. }, piece| {
            match space.is_any_over(keys, piece, scratch) {
                Ok(over) => notes.ends |= over,
                Err(Fault::Rules) => notes.fault = true,
                Err(fault) => return Err(fault),
            }
            Ok(())
        })?;
        Ok(self.notes())
    }

    /// Looks for a free move from a position of `layer` that is not over.
    pub(super) fn check_costs(&mut self, keys: &S::Keys, layer: Range<usize>) -> Result<Notes, Stopped> {
        let space = self.space;
        let threads = self.workers.threads.wanted_for(layer.len());
        self.workers.assign(layer, threads);
        self.workers.run_in_pieces(PIECE, |scratch, Successors { notes, .. }, piece| {
            let mut is_free = false;
            for key in keys.run(piece) {
                match space
                    .expand_unless_over(key, scratch, |_, _, points| is_free |= points == S::Points::NOTHING)
                {
                    Ok(_) => {}
                    Err(Fault::Rules) => notes.fault = true,
                    Err(fault) => return Err(fault),
                }
            }
            notes.unequal |= is_free;
            Ok(())
        })?;
        Ok(self.notes())
    }
}
