//! The last resort when the system refuses memory: our message and exit 3, where Rust would abort.
//!
//! Work counts its large allocations, and stops with what it has proved. This is for all the others.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use bestplay_base::memory;

use super::{out_of_memory, watchdog};

/// Memory that is given back at a refusal, so that there is some to clean up with.
const RESERVE_BYTES: usize = 1 << 20;
/// How long the watchdog has to end the program. It may need a lock that the refused thread holds.
const PATIENCE: Duration = Duration::from_secs(10);

static RESERVE: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// The system's allocator, except that it ends the program rather than fail.
pub struct Allocator;

// SAFETY: each call is passed to `System` unchanged, and so is its result. `checked` never unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        checked(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract, and `block` came from `System`.
        checked(unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract, and `block` came from `System`.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() && !memory::is_fallible() {
        give_up();
    }
    block
}

/// Under a limit on addresses, takes ahead what cannot be refused cleanly later.
pub(super) fn prepare() {
    let Some(space) = memory::address_space() else { return };
    out_of_memory::set_address_limit(space.limit);
    #[cfg(target_os = "linux")]
    linux::prepare(space.free);
    let reserve = Vec::with_capacity(RESERVE_BYTES);
    *RESERVE.lock().unwrap_or_else(PoisonError::into_inner) = reserve;
}

#[cfg(target_os = "linux")]
mod linux {
    use rustix::process::{Resource, getrlimit};

    /// Enough for the deepest rules that are allowed.
    const STACK_BYTES: usize = 1 << 20;
    /// That stack, the reserve, and the watchdog's thread, which aborts if it can only half start.
    const LEAST_FREE: u64 = 5 << 20;

    pub(super) fn prepare(free: u64) {
        if free < LEAST_FREE {
            super::give_up();
        }
        bestplay_base::memory::share_one_arena();
        if getrlimit(Resource::Stack).current.is_none_or(|bytes| bytes >= 2 * STACK_BYTES as u64) {
            grow_stack();
        }
    }

    /// A stack that must grow once the heap has taken every address ends in a segmentation fault.
    #[inline(never)]
    fn grow_stack() {
        std::hint::black_box(&mut [0u8; STACK_BYTES]);
    }
}

#[cold]
fn give_up() -> ! {
    *RESERVE.lock().unwrap_or_else(PoisonError::into_inner) = Vec::new();
    out_of_memory::note_refusal();
    // The watchdog removes drafts and ends children. This thread may be in the middle of anything.
    if watchdog::is_running() {
        std::thread::sleep(PATIENCE);
    }
    out_of_memory::exit()
}
