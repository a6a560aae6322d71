//! Timely's workers, and the one dataflow that they run: an input, an exchange and a probe. A round is a timestamp.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use bestplay_base::budget::Stopped;
use bestplay_solve::methods::distributed::Batch;
use rayon_core::{ThreadPool, ThreadPoolBuilder};
use timely::WorkerConfig;
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::{Allocator, Hooks};
use timely::container::CapacityContainerBuilder;
use timely::dataflow::channels::pact::DistributorPact;
use timely::dataflow::operators::{Operator, Probe};
use timely::dataflow::{InputHandle, ProbeHandle};
use timely::worker::Worker;

use super::link::Link;
use super::parcel::{ByAddress, Parcel};

/// How often a waiting worker looks whether it waits in vain.
const NAP: Duration = Duration::from_millis(20);

thread_local! {
    static STATION: RefCell<Option<Station>> = const { RefCell::new(None) };
}

/// Timely's own threads could not borrow a game, so its workers live on those of a pool.
pub(super) struct Workers(ThreadPool);

/// One worker.
pub(super) struct Station {
    pub(super) index: usize,
    pub(super) workers: usize,
    input: InputHandle<u64, CapacityContainerBuilder<Parcel>>,
    probe: ProbeHandle<u64>,
    /// It may hold parcels of the next round too.
    inbox: Rc<RefCell<Vec<Parcel>>>,
    worker: Worker,
}

impl Workers {
    /// `links` has one for each rank but this.
    pub(super) fn start(links: Vec<Option<Link>>, rank: usize, threads: usize) -> io::Result<Workers> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;
        let hooks = Hooks::default();
        let local = ProcessBuilder::new_typed_vector(threads, hooks.refill.clone(), None);
        let (builders, network) = initialize_networking_from_sockets(local, links, rank, threads, hooks)?;
        // Dropping it would wait for every peer. Its threads end with the process.
        std::mem::forget(network);
        let builders: Vec<_> = builders.into_iter().map(|builder| Mutex::new(Some(builder))).collect();
        pool.broadcast(|thread| {
            let builder = builders[thread.index()].lock().unwrap_or_else(PoisonError::into_inner).take();
            STATION.set(builder.map(|builder| Station::new(Allocator::Tcp(builder.build()))));
        });
        Ok(Workers(pool))
    }

    /// Runs `work` on all at once.
    pub(super) fn each(&self, work: impl Fn(&mut Station) + Sync) {
        self.0.broadcast(|_| STATION.with_borrow_mut(|station| station.as_mut().map(&work)));
    }
}

impl Station {
    fn new(allocator: Allocator) -> Station {
        // Without a clock it would never park.
        let mut worker = Worker::new(WorkerConfig::default(), allocator, Some(Instant::now()));
        let mut input = InputHandle::new();
        let probe = ProbeHandle::new();
        let inbox = Rc::new(RefCell::new(Vec::new()));
        let arrived = Rc::clone(&inbox);
        worker.dataflow(|scope| {
            let pact = DistributorPact(|_| ByAddress);
            let stream = input.to_stream(scope);
            let received =
                stream.unary::<CapacityContainerBuilder<Parcel>, _, _, _>(pact, "Receive", |_, _| {
                    move |parcels, _| {
                        parcels.for_each(|_, parcel| arrived.borrow_mut().push(std::mem::take(parcel)))
                    }
                });
            received.probe_with(&probe);
        });
        Station { index: worker.index(), workers: worker.peers(), input, probe, inbox, worker }
    }

    /// One round, which is given up if `check` fails. The inner error is a worker whose batch is missing or unsound.
    pub(super) fn swap(
        &mut self,
        batches: Vec<Batch>,
        check: impl Fn() -> Result<(), Stopped>,
    ) -> Result<Result<Vec<Batch>, usize>, Stopped> {
        let now = *self.input.time();
        for (to, batch) in batches.into_iter().enumerate() {
            self.input.send_batch(&mut Parcel::Sound { from: self.index, to, round: now, batch });
        }
        self.input.advance_to(now + 1);
        while self.probe.less_equal(&now) {
            self.worker.step_or_park(Some(NAP));
            check()?;
        }

        let mut received = vec![Vec::new(); self.workers];
        for parcel in self.inbox.take() {
            match parcel {
                Parcel::Sound { from, round, batch, .. } if round == now && from < self.workers => {
                    received[from].push(batch);
                }
                Parcel::Sound { round, .. } if round == now + 1 => self.inbox.borrow_mut().push(parcel),
                // Its sender will be missed in its round.
                _ => {}
            }
        }
        Ok(match received.iter().position(|batches| batches.len() != 1) {
            Some(sender) => Err(sender),
            None => Ok(received.into_iter().flatten().collect()),
        })
    }
}
