//! This process as one rank of several. Rank 0 speaks for all, and the others exit as it does.

use std::io::Write;
use std::sync::{Mutex, OnceLock};

use bestplay_base::budget::{Limit, Stopped};
use bestplay_puzzle::Failure;
use bestplay_text::{Diagnostic, printable};

use super::{CLUSTER, Status, explained, listener, watchdog};
use crate::cluster::{Cluster, Ending, wait_for_the_end};

/// Why the ranks never came together.
static ABSENCE: OnceLock<Diagnostic> = OnceLock::new();
/// The first thread to take it ends the process, and never gives it back.
static LAST_WORD: Mutex<()> = Mutex::new(());

pub(super) fn note_absence(error: &Diagnostic) {
    ABSENCE.get_or_init(|| error.clone());
}

pub(super) fn begin(cluster: Cluster) -> Result<(), Failure> {
    let watch = &*CLUSTER.get_or_init(|| cluster).watch;
    watchdog::last_word(|reason| {
        let name = watch.hosts.name(watch.rank);
        if watch.rank != 0 {
            watch.quit(stopped(Diagnostic::new(reason).note(format!("on {name}")).to_string()));
            wait_for_the_end();
        }
        let signalled =
            watchdog::is_signalled().then(|| Diagnostic::new(format!("lost {name}: it {reason}")));
        watch.dismiss(&stopped(signalled.map(|error| error.to_string()).unwrap_or_default()));
        None
    });
    let ender = std::thread::Builder::new().spawn(|| {
        let ending = watch.await_end();
        std::mem::forget(LAST_WORD.lock());
        if watch.rank == 0 {
            std::mem::forget(watchdog::wind_up());
            watch.dismiss(&ending);
        }
        say(&ending);
        std::process::exit(ending.status.into());
    });
    ender.map(drop).map_err(|cause| Diagnostic::new(format!("cannot start a thread: {cause}")).into())
}

/// Says how the command has ended, and ends the other ranks. On those it never returns.
pub(super) fn conclude(outcome: Result<Status, Failure>) -> u8 {
    if let Some(error) = ABSENCE.get() {
        super::tell(error.styled());
        return Status::Stopped as u8;
    }
    let Some(Cluster { watch, .. }) = CLUSTER.get() else { return super::conclude_alone(outcome) };
    if watch.rank != 0 {
        let (status, error) = match outcome.map_err(explained) {
            Err((status, Some(error))) => (status, error),
            // Rank 0 reads this only if it has a search left, which would be a defect.
            _ => (Status::Stopped, Diagnostic::new("a process has ended before the others")),
        };
        let message = error.note(format!("on {}", watch.hosts.name(watch.rank))).to_string();
        watch.quit(Ending { status: status as u8, message });
        wait_for_the_end();
    }

    std::mem::forget(LAST_WORD.lock());
    let is_called_off = matches!(outcome, Err(Failure::Stopped(Stopped { limit: Limit::Cancelled, .. }, _)));
    let (breakdown, quit) =
        if is_called_off { (watch.breakdown(), watch.first_quit()) } else { (None, None) };
    let status = match breakdown.clone().or(quit) {
        Some(ending) => {
            say(&ending);
            listener::tell_the_rest(Status::Stopped);
            ending.status
        }
        None => super::conclude_alone(outcome),
    };
    watch.dismiss(&breakdown.unwrap_or(Ending { status, message: String::new() }));
    status
}

fn stopped(message: String) -> Ending {
    Ending { status: Status::Stopped as u8, message }
}

/// Even on a rank that is otherwise silent.
fn say(ending: &Ending) {
    if !ending.message.is_empty() {
        super::progress::clear();
        let _ = writeln!(std::io::stderr(), "{}", printable(&ending.message));
    }
}
