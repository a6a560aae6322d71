//! How a run ends. Rank 0 decides it, and the others end as it says, unless they lose it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bestplay_text::Diagnostic;

use super::hosts::Hosts;
use super::notice::{Ending, Notice};

/// The exit status of a team that has fallen apart.
const BROKEN: u8 = 3;
/// Once the team is broken, rank 0 has so long to end by itself. The others wait twice that for its word.
const GRACE: Duration = Duration::from_secs(2);

pub(crate) struct Watch {
    pub(crate) hosts: Hosts,
    pub(crate) rank: usize,
    /// Those that this process has seen through.
    searches: AtomicU64,
    /// No more than so many can be.
    most_searches: AtomicU64,
    /// It has found an answer, and begun no further search.
    pub(super) is_answering: AtomicBool,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Loss {
    Closed,
    Silent(Duration),
    Garbled,
}

#[derive(Default)]
struct State {
    /// By rank.
    links: Vec<Option<Sender<Notice>>>,
    /// The peers that are known to have ended.
    closed: usize,
    /// How the peer ended that left earliest in the run.
    quit: Option<Ending>,
    broken: Option<Ending>,
    /// On other ranks than 0.
    verdict: Option<Ending>,
}

impl Watch {
    pub(super) fn new(hosts: Hosts, rank: usize) -> Watch {
        let state = Mutex::new(State { links: vec![None; hosts.len()], ..State::default() });
        Watch {
            hosts,
            rank,
            searches: 0.into(),
            most_searches: u64::MAX.into(),
            is_answering: false.into(),
            state,
            changed: Condvar::new(),
        }
    }

    /// Timely panics at bytes that it cannot read, and the others would wait for ever for a thread that has unwound.
    pub(super) fn catch_panics(self: &Arc<Watch>) {
        let watch = Arc::clone(self);
        std::panic::set_hook(Box::new(move |panic| {
            let name = watch.hosts.name(watch.rank);
            let cause = panic.payload_as_str().unwrap_or_default();
            watch.break_off(&format!("{name} met a malformed message, or a defect: {cause}"));
            wait_for_the_end();
        }));
    }

    pub(super) fn connect(&self, rank: usize, link: Sender<Notice>) {
        self.state().links[rank] = Some(link);
    }

    pub(super) fn note_search_done(&self) {
        self.searches.fetch_add(1, Relaxed);
    }

    /// Whether the search under way waits for a peer in vain. One that has quit after it has done its part.
    pub(super) fn is_search_doomed(&self) -> bool {
        self.searches.load(Relaxed) >= self.most_searches.load(Relaxed)
    }

    pub(super) fn hear(&self, notice: Notice) {
        let mut state = self.state();
        match notice {
            Notice::Quit(searches, ending) => {
                if searches < self.most_searches.fetch_min(searches, Relaxed) {
                    state.quit = Some(ending);
                }
            }
            Notice::Broken(ending) => {
                state.broken.get_or_insert(ending);
                self.most_searches.store(0, Relaxed);
            }
            Notice::End(ending) => {
                state.verdict.get_or_insert(ending);
            }
        }
        self.changed.notify_all();
    }

    pub(super) fn lose(&self, rank: usize, loss: Loss) {
        let why = match loss {
            Loss::Closed => "its connection was closed".into(),
            Loss::Silent(time) => format!("it has been silent for {} s", time.as_secs()),
            Loss::Garbled => "its traffic is garbled".into(),
        };
        let message = format!("lost {}: {why}", self.hosts.name(rank));
        self.state().closed += usize::from(loss == Loss::Closed);
        match rank {
            0 => self.hear(Notice::End(broken(&message))),
            _ => self.break_off(&message),
        }
    }

    /// Ends the run on all ranks, each of which says why.
    pub(crate) fn break_off(&self, why: &str) {
        self.end_all(broken(why));
    }

    /// The same with any status.
    pub(crate) fn end_all(&self, ending: Ending) {
        self.notify(0, Notice::Broken(ending.clone()));
        self.hear(Notice::Broken(ending));
    }

    /// Tells rank 0 how this process would end on its own.
    pub(crate) fn quit(&self, ending: Ending) {
        self.notify(0, Notice::Quit(self.searches.load(Relaxed), ending));
    }

    /// Why the team is broken, if it is.
    pub(crate) fn breakdown(&self) -> Option<Ending> {
        self.state().broken.clone()
    }

    /// On rank 0: how a peer has ended that left first.
    pub(crate) fn first_quit(&self) -> Option<Ending> {
        self.state().quit.clone()
    }

    /// Waits until this process must end, whatever it is doing.
    pub(crate) fn await_end(&self) -> Ending {
        let mut state = self.state();
        loop {
            if let Some(verdict) = state.verdict.clone() {
                return verdict;
            }
            if let Some(broken) = state.broken.clone() {
                let grace = if self.rank == 0 { GRACE } else { 2 * GRACE };
                state = self.wait(state, grace, |state| state.verdict.is_some());
                // Rank 0 must not be cut off in the middle of an answer, however slowly that is read.
                if state.verdict.is_none() && (self.rank != 0 || !self.is_answering.load(Relaxed)) {
                    return broken;
                }
                continue;
            }
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// On rank 0: ends the others. It waits for them, since a socket that is closed early can lose its last words.
    pub(crate) fn dismiss(&self, ending: &Ending) {
        for rank in 1..self.hosts.len() {
            self.notify(rank, Notice::End(ending.clone()));
        }
        drop(self.wait(self.state(), GRACE, |state| state.closed + 1 == self.hosts.len()));
    }

    fn notify(&self, rank: usize, notice: Notice) {
        if let Some(link) = &self.state().links[rank] {
            // The link's thread never ends first.
            let _ = link.send(notice);
        }
    }

    fn wait<'a>(
        &self,
        state: MutexGuard<'a, State>,
        longest: Duration,
        is_over: impl Fn(&State) -> bool,
    ) -> MutexGuard<'a, State> {
        let waited = self.changed.wait_timeout_while(state, longest, |state| !is_over(state));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn broken(why: &str) -> Ending {
    Ending { status: BROKEN, message: Diagnostic::new(why).to_string() }
}

/// For a thread that has no more to do, while another ends the process.
pub(crate) fn wait_for_the_end() -> ! {
    loop {
        std::thread::park();
    }
}
