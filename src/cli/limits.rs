//! The arguments that limit a search, and ask what it took.

use std::num::NonZeroUsize;
use std::time::Duration;

use bestplay_base::budget::{Budget, Limits, Watcher};
use bestplay_base::memory;
use clap::Args;

use super::values::{from_one, seconds, size};
use super::{listener, progress, watchdog};

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub(super) struct LimitArgs {
    /// Search on at most N threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = from_one::<NonZeroUsize>)]
    threads: Option<NonZeroUsize>,

    /// Stop, with exit 3, rather than take more memory than this: 512M, 2G [default: 7/8 of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,

    /// Stop, with exit 3, after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,

    /// Say which method ran and why, with the positions, the time and the memory
    #[arg(long, help_heading = "Method")]
    stats: bool,
}

impl LimitArgs {
    pub(super) fn budget(&self) -> Budget<'static> {
        self.start(progress::watcher())
    }

    /// For a command that shows progress of its own.
    pub(super) fn quiet_budget(&self) -> Budget<'static> {
        self.start(None)
    }

    /// For a command that makes a budget for each of its searches.
    pub(super) fn limits(&self) -> Limits {
        Limits { threads: self.threads.map(NonZeroUsize::get), memory: self.memory, time: self.timeout }
    }

    fn start(&self, watcher: Option<Watcher<'static>>) -> Budget<'static> {
        let limits = self.limits();
        watchdog::enforce(limits);
        if self.stats {
            listener::start_stats();
        }
        Budget::new(limits, watcher).with_listener(&listener::User)
    }
}

/// Where a limit of `bytes` on memory came from.
pub(super) fn memory_help(bytes: u64) -> &'static str {
    match memory::address_space() {
        Some(space) if space.limit == bytes => "`ulimit` sets this limit, and --memory cannot raise it",
        _ => "--memory sets the limit; without it, it follows the memory that is free",
    }
}
