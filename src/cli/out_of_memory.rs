//! Whether the system has refused memory, and the last word on that.

use std::io::Write;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use bestplay_base::budget::Limit;
use bestplay_base::memory;

use super::Status;

static WAS_REFUSED: AtomicBool = AtomicBool::new(false);
/// The limit on addresses, or 0. Looking it up allocates, so that is done ahead.
static ADDRESS_LIMIT: AtomicU64 = AtomicU64::new(0);

pub(super) fn set_address_limit(bytes: u64) {
    ADDRESS_LIMIT.store(bytes, Relaxed);
}

pub(super) fn note_refusal() {
    WAS_REFUSED.store(true, Relaxed);
}

/// The limit, if a thread was refused memory and waits for the program to end.
pub(super) fn refusal() -> Option<Limit> {
    WAS_REFUSED.load(Relaxed).then(|| match ADDRESS_LIMIT.load(Relaxed) {
        0 => Limit::Memory(memory::resident()),
        limit => Limit::Memory(limit),
    })
}

/// Says that memory was refused, and exits. It allocates nothing.
pub(super) fn exit() -> ! {
    // The lock is never given back, so only one thread speaks.
    let mut stderr = std::io::stderr().lock();
    let _ = match ADDRESS_LIMIT.load(Relaxed).div_ceil(1 << 20) {
        0 => writeln!(stderr, "error: reached the memory limit: the system has no more to give"),
        limit => writeln!(stderr, "error: reached the memory limit of {limit} MB, which `ulimit` sets"),
    };
    // To each protocol of `check`, this is a failure of the jury and no verdict.
    std::process::exit(Status::Stopped as i32)
}
