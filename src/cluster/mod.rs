//! Processes on several machines, as one [`Team`]. Timely Dataflow has the workers, the exchange and the progress.
//!
//! The processes meet, and Timely is handed a [`link`] to each. What ends a run goes round Timely, to the [`watch`].

mod hosts;
mod link;
mod meeting;
mod notice;
mod parcel;
#[cfg(test)]
mod tests;
mod watch;
mod workers;

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

pub(crate) use hosts::Hosts;
use link::Link;
use meeting::Met;
pub(crate) use meeting::Unmet;
pub(crate) use notice::Ending;
pub(crate) use watch::{Watch, wait_for_the_end};
use workers::{Station, Workers};

use bestplay_base::budget::{Budget, Limit, Stopped};
use bestplay_solve::methods::distributed::{Batch, Exchange, Team, Work};
use bestplay_text::Diagnostic;

/// This process, with its part of the team.
pub(crate) struct Cluster {
    pub(crate) watch: Arc<Watch>,
    workers: Workers,
    /// In each process.
    threads: usize,
    /// A worker here has stopped, and the others must not wait for it.
    is_spent: AtomicBool,
    /// To other processes.
    bytes_sent: Arc<AtomicU64>,
    load: Mutex<Load>,
}

/// What the searches so far have taken of all processes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Load {
    pub(crate) processes: usize,
    pub(crate) threads: usize,
    /// The most that any process has held at once.
    pub(crate) most_positions: u64,
    pub(crate) bytes_sent: u64,
}

/// One worker in one search.
struct Member<'a> {
    cluster: &'a Cluster,
    station: &'a mut Station,
}

impl Cluster {
    /// Waits at most `patience` for the others. Each process then runs the fewest `threads` that any asks for.
    pub(crate) fn join(
        hosts: Hosts,
        rank: usize,
        threads: usize,
        patience: Duration,
    ) -> Result<Cluster, Unmet> {
        let Met { streams, threads } = meeting::meet(&hosts, rank, threads, patience)?;
        let watch = Arc::new(Watch::new(hosts, rank));
        watch.catch_panics();
        let started = Cluster::start(watch, streams, threads);
        started.map_err(|cause| Unmet::Absent(Diagnostic::new(format!("cannot start the workers: {cause}"))))
    }

    fn start(
        watch: Arc<Watch>,
        streams: Vec<Option<std::net::TcpStream>>,
        threads: usize,
    ) -> std::io::Result<Cluster> {
        let bytes_sent = Arc::default();
        let mut links = Vec::new();
        for (rank, stream) in streams.into_iter().enumerate() {
            links.push(stream.map(|stream| Link::open(stream, rank, &watch, &bytes_sent)).transpose()?);
        }
        let load = Mutex::new(Load { processes: links.len(), threads, ..Load::default() });
        let workers = Workers::start(links, watch.rank, threads)?;
        Ok(Cluster { watch, workers, threads, is_spent: AtomicBool::new(false), bytes_sent, load })
    }

    /// `None` if a search was stopped, since only its end adds up the figures.
    pub(crate) fn load(&self) -> Option<Load> {
        (!self.is_spent.load(Relaxed)).then(|| *self.load.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Compares numbers that all must share. Returns the first of them that some rank has otherwise, and that rank.
    pub(crate) fn difference(
        &self,
        terms: &[u64],
        budget: &Budget,
    ) -> Result<Option<(usize, usize)>, Stopped> {
        let all = OnceLock::new();
        let work = |exchange: &mut dyn Exchange| {
            let batches = gather(exchange, terms, budget)?;
            all.get_or_init(|| batches);
            Ok(0)
        };
        self.run(&work, budget)?;
        self.watch.is_answering.store(false, Relaxed);
        let all = all.into_inner().unwrap_or_default();
        for term in 0..terms.len() {
            if let Some(worker) = all.iter().position(|other| other.words.get(term) != all[0].words.get(term))
            {
                return Ok(Some((term, worker / self.threads)));
            }
        }
        Ok(None)
    }

    /// The last round of a search.
    fn add_up(&self, exchange: &mut dyn Exchange, positions: usize, budget: &Budget) -> Result<(), Stopped> {
        let all = gather(exchange, &[positions as u64, self.bytes_sent.load(Relaxed)], budget)?;
        let word = |batch: &Batch, at: usize| batch.words.get(at).copied().unwrap_or(0);
        let mut load = self.load.lock().unwrap_or_else(PoisonError::into_inner);
        load.bytes_sent = 0;
        for process in all.chunks(self.threads) {
            load.most_positions = load.most_positions.max(process.iter().map(|batch| word(batch, 0)).sum());
            load.bytes_sent += word(&process[0], 1);
        }
        Ok(())
    }
}

fn gather(exchange: &mut dyn Exchange, words: &[u64], budget: &Budget) -> Result<Vec<Batch>, Stopped> {
    let batch = Batch { stride: 1, words: words.to_vec(), has_more: false };
    exchange.swap(vec![batch; exchange.workers()], budget)
}

impl Team for Cluster {
    fn run(&self, work: Work, budget: &Budget) -> Result<(), Stopped> {
        self.watch.is_answering.store(false, Relaxed);
        let first_stop = OnceLock::new();
        self.workers.each(|station| {
            let mut member = Member { cluster: self, station };
            let done = work(&mut member).and_then(|positions| self.add_up(&mut member, positions, budget));
            if let Err(stopped) = done {
                first_stop.get_or_init(|| stopped);
                self.is_spent.store(true, Relaxed);
            }
        });
        if let Some(stopped) = first_stop.into_inner() {
            return Err(stopped);
        }
        self.watch.note_search_done();
        self.watch.is_answering.store(true, Relaxed);
        Ok(())
    }
}

impl Exchange for Member<'_> {
    fn index(&self) -> usize {
        self.station.index
    }

    fn workers(&self) -> usize {
        self.station.workers
    }

    fn swap(&mut self, batches: Vec<Batch>, budget: &Budget) -> Result<Vec<Batch>, Stopped> {
        let cluster = self.cluster;
        let check = || match cluster.is_spent.load(Relaxed) || cluster.watch.is_search_doomed() {
            true => Err(budget.stop(Limit::Cancelled)),
            false => budget.check(),
        };
        check()?;
        self.station.swap(batches, check)?.map_err(|sender| self.reject(sender, budget))
    }

    fn reject(&self, worker: usize, budget: &Budget) -> Stopped {
        let watch = &self.cluster.watch;
        watch.break_off(&format!(
            "{} sent a malformed batch",
            watch.hosts.name(worker / self.cluster.threads)
        ));
        budget.stop(Limit::Cancelled)
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "rank {} of {}", self.watch.rank, self.watch.hosts.len())
    }
}
