//! The threads of this process as a [`Team`], with a channel from each to each.
//!
//! A worker that stops drops its channels. The others then stop in their next round, and none waits in vain.

use std::sync::OnceLock;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use bestplay_base::budget::{Budget, Limit, Stopped};
use bestplay_base::work;

use super::team::{Batch, Exchange, Team, Work};

/// So many workers, of which the first is the calling thread.
///
/// The team gives up with [`Limit::Cap`] if a thread cannot start, or once its rounds have cost more than the search
/// itself. That happens in a game such as a counter, which has a million layers of one position each.
#[derive(Debug)]
pub struct Threads(pub usize);

struct Member {
    index: usize,
    /// Both are by worker.
    senders: Vec<SyncSender<Batch>>,
    receivers: Vec<Receiver<Batch>>,
    /// What the budget had spent before the search, and the cost of the rounds since.
    overhead: work::Work,
}

impl Threads {
    fn members(&self, budget: &Budget) -> Vec<Member> {
        let member = |index| Member { index, senders: vec![], receivers: vec![], overhead: budget.spent() };
        let mut members: Vec<_> = (0..self.0).map(member).collect();
        for from in 0..self.0 {
            for to in 0..self.0 {
                // A worker is at most one round ahead of another, so sending never waits.
                let (sender, receiver) = sync_channel(2);
                members[from].senders.push(sender);
                members[to].receivers.push(receiver);
            }
        }
        members
    }
}

impl Team for Threads {
    fn run(&self, work: Work, budget: &Budget) -> Result<(), Stopped> {
        let first_stop = OnceLock::new();
        // The cause is noted before the member is dropped, and so before it stops any other.
        let run = |mut member: Member| {
            if let Err(stopped) = work(&mut member) {
                first_stop.get_or_init(|| stopped);
            }
        };
        thread::scope(|scope| {
            for member in self.members(budget).into_iter().rev() {
                if member.index == 0 {
                    run(member);
                } else if thread::Builder::new().spawn_scoped(scope, move || run(member)).is_err() {
                    first_stop.get_or_init(|| budget.stop(Limit::Cap));
                    break;
                }
            }
        });
        first_stop.into_inner().map_or(Ok(()), Err)
    }
}

impl Exchange for Member {
    fn index(&self) -> usize {
        self.index
    }

    fn workers(&self) -> usize {
        self.senders.len()
    }

    fn swap(&mut self, batches: Vec<Batch>, budget: &Budget) -> Result<Vec<Batch>, Stopped> {
        budget.check()?;
        let tuning = &budget.tuning().layers;
        self.overhead += tuning.round_per_thread * self.workers() as u64;
        if self.overhead > budget.spent() + tuning.small {
            return Err(budget.stop(Limit::Cap));
        }
        for (sender, batch) in self.senders.iter().zip(batches) {
            sender.send(batch).map_err(|_| budget.stop(Limit::Cap))?;
        }
        self.receivers.iter().map(|receiver| receiver.recv().map_err(|_| budget.stop(Limit::Cap))).collect()
    }

    fn reject(&self, _worker: usize, budget: &Budget) -> Stopped {
        budget.stop(Limit::Cap)
    }
}
