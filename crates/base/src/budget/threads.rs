//! How many threads work may use.

use std::sync::OnceLock;

use crate::memory;

const MOST_THREADS: usize = 256;

pub(super) struct Threads {
    /// `None` is all cores.
    wanted: Option<usize>,
    /// Finding it takes some microseconds, which small searches never spend.
    allowed: OnceLock<usize>,
}

impl Threads {
    pub(super) fn new(wanted: Option<usize>) -> Threads {
        Threads { wanted, allowed: OnceLock::new() }
    }

    pub(super) fn count(&self) -> usize {
        let wanted = self.wanted.unwrap_or_else(cores).clamp(1, MOST_THREADS);
        if wanted == 1 {
            return 1;
        }
        // Under a limit on addresses, the further threads get at most a quarter of those that are free.
        *self.allowed.get_or_init(|| match memory::address_space() {
            Some(space) => (1 + space.free / 4 / memory::thread_addresses()).min(wanted as u64) as usize,
            None => wanted,
        })
    }
}

fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}
