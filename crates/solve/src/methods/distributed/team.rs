//! What a search needs of the threads or machines that share it.

use std::fmt;

use bestplay_base::budget::{Budget, Stopped};

/// What one worker sends another in one round.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Batch {
    /// The words of a record.
    pub stride: usize,
    pub words: Vec<u64>,
    /// Its sender needs a further round.
    pub has_more: bool,
}

/// One worker's part in a search. It returns how many positions it has held.
pub type Work<'a> = &'a (dyn Fn(&mut dyn Exchange) -> Result<usize, Stopped> + Sync);

/// The workers of all processes. Every process must run the same searches, in the same order.
pub trait Team: Sync + fmt::Debug {
    /// Runs `work` on each worker of this process. If it stops on any worker of any process, the team is spent.
    fn run(&self, work: Work, budget: &Budget) -> Result<(), Stopped>;
}

/// The team, as one worker sees it.
pub trait Exchange {
    fn index(&self) -> usize;

    fn workers(&self) -> usize;

    /// One round: sends each worker its batch, and returns the batch from each.
    fn swap(&mut self, batches: Vec<Batch>, budget: &Budget) -> Result<Vec<Batch>, Stopped>;

    /// Gives up, since `worker` has sent what no sound worker would.
    fn reject(&self, worker: usize, budget: &Budget) -> Stopped;
}
