//! What the operating system says about memory.

#[cfg(target_os = "linux")]
mod cgroup;

use std::cell::Cell;

pub use system::*;

/// A limit on the size of the address space or of its data, as `ulimit -v` and `ulimit -d` set.
#[derive(Clone, Copy)]
pub struct AddressSpace {
    pub limit: u64,
    pub free: u64,
}

thread_local! {
    static IS_FALLIBLE: Cell<bool> = const { Cell::new(false) };
}

/// Runs an allocation whose failure the caller handles, so the program's allocator lets it fail.
pub fn fallibly<T>(allocate: impl FnOnce() -> T) -> T {
    IS_FALLIBLE.set(true);
    let outcome = allocate();
    IS_FALLIBLE.set(false);
    outcome
}

/// Whether this thread is within [`fallibly`].
pub fn is_fallible() -> bool {
    IS_FALLIBLE.get()
}

/// The part of the free memory that work may take: the rest is for what happens between two polls.
fn with_headroom(free: u64) -> u64 {
    free - free / 8
}

#[cfg(target_os = "linux")]
mod system {
    use std::fs::read_to_string;
    use std::path::Path;
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    use rustix::process::{Resource, getrlimit};

    use super::AddressSpace;

    /// glibc reserves 64 MB of addresses for each thread that allocates, unless it is told not to.
    static HAS_ARENA_PER_THREAD: AtomicBool = AtomicBool::new(cfg!(target_env = "gnu"));

    /// The bytes that this process holds in memory.
    pub fn resident() -> u64 {
        own_size(1)
    }

    /// The most bytes that this process has held in memory.
    pub fn peak() -> u64 {
        entry(Path::new("/proc/self/status"), "VmHWM:").map_or_else(resident, |kb| kb * 1024)
    }

    /// The bytes that this process can still take without being killed or refused.
    pub fn available() -> u64 {
        let machine = entry(Path::new("/proc/meminfo"), "MemAvailable:").map(|kb| kb * 1024);
        let known = [machine, super::cgroup::room(Path::new("/"))].into_iter().flatten();
        super::with_headroom(known.min().unwrap_or(u64::MAX))
    }

    /// The limit on addresses that leaves the least free, if there is any.
    pub fn address_space() -> Option<AddressSpace> {
        let spaces = [(Resource::As, 0), (Resource::Data, 5)].into_iter().filter_map(|(resource, field)| {
            let limit = getrlimit(resource).current?;
            Some(AddressSpace { limit, free: limit.saturating_sub(own_size(field)) })
        });
        spaces.min_by_key(|space| space.free)
    }

    /// The addresses that one more thread may take before it does any work: its stack and its arena.
    pub fn thread_addresses() -> u64 {
        if HAS_ARENA_PER_THREAD.load(Relaxed) { 72 << 20 } else { 8 << 20 }
    }

    /// Has all threads allocate from one arena. That is for a program to decide, not for a library.
    #[allow(unsafe_code)]
    pub fn share_one_arena() {
        #[cfg(target_env = "gnu")]
        {
            use std::ffi::c_int;
            const M_ARENA_MAX: c_int = -8;
            // SAFETY: this is its signature in `malloc.h`, and it checks its own arguments.
            unsafe extern "C" {
                safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
            }
            HAS_ARENA_PER_THREAD.store(mallopt(M_ARENA_MAX, 1) == 0, Relaxed);
        }
    }

    fn own_size(field: usize) -> u64 {
        let sizes = read_to_string("/proc/self/statm").unwrap_or_default();
        let pages = sizes.split(' ').nth(field).and_then(|pages| pages.parse::<u64>().ok());
        pages.unwrap_or(0) * rustix::param::page_size() as u64
    }

    /// The number after `name` in a file of `name number` lines.
    pub fn entry(file: &Path, name: &str) -> Option<u64> {
        value(&read_to_string(file).ok()?, name)
    }

    pub(super) fn value(lines: &str, name: &str) -> Option<u64> {
        lines.lines().find_map(|line| {
            let mut words = line.split_whitespace();
            (words.next()? == name).then(|| words.next()?.parse().ok())?
        })
    }

    /// Asks for 2 MB pages under a large block: they save page faults and TLB misses.
    #[allow(unsafe_code)]
    pub fn prefer_huge_pages<T>(block: &mut Vec<T>) {
        let bytes = block.capacity() * size_of::<T>();
        if bytes < 15 << 17 {
            return;
        }
        let start = block.as_mut_ptr().cast::<u8>();
        let before = start.addr() % rustix::param::page_size();
        // Whole pages: advice for part of a mapping would split it, and `realloc` would then copy.
        let start = start.wrapping_sub(before);
        let bytes = before + bytes;
        // SAFETY: the pages are mapped, since `block` lies on them, and this advice changes no
        // contents. If it is refused, the pages stay small.
        let _ = unsafe { rustix::mm::madvise(start.cast(), bytes, rustix::mm::Advice::LinuxHugepage) };
    }
}

#[cfg(target_family = "wasm")]
mod system {
    /// No larger block can be addressed, and phones give a page less.
    const MOST_BYTES: u64 = 2 << 30;

    /// The size of the module's memory, which never shrinks.
    pub fn resident() -> u64 {
        (std::arch::wasm32::memory_size(0) as u64) << 16
    }

    pub fn peak() -> u64 {
        resident()
    }

    pub fn available() -> u64 {
        super::with_headroom(MOST_BYTES.saturating_sub(resident()))
    }

    pub fn address_space() -> Option<super::AddressSpace> {
        None
    }

    pub fn thread_addresses() -> u64 {
        MOST_BYTES
    }

    pub fn prefer_huge_pages<T>(_: &mut Vec<T>) {}
}

#[cfg(not(any(target_os = "linux", target_family = "wasm")))]
mod system {
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

    static MOST_SEEN: AtomicU64 = AtomicU64::new(0);

    /// The bytes that this process holds in memory.
    pub fn resident() -> u64 {
        let bytes = resident_of(std::process::id());
        MOST_SEEN.fetch_max(bytes, Relaxed);
        bytes
    }

    /// The most that [`resident`] has seen, which work polls as it goes.
    pub fn peak() -> u64 {
        resident().max(MOST_SEEN.load(Relaxed))
    }

    pub fn resident_of(process: u32) -> u64 {
        let own = sysinfo::Pid::from_u32(process);
        let mut system = System::new();
        let memory = ProcessRefreshKind::nothing().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, memory);
        system.process(own).map_or(0, sysinfo::Process::memory)
    }

    /// The bytes that this process can still take without being killed or refused.
    pub fn available() -> u64 {
        let mut system = System::new();
        system.refresh_memory();
        // 0 means that the system does not say.
        let free = Some(system.available_memory()).filter(|&free| free > 0);
        super::with_headroom(free.unwrap_or(u64::MAX))
    }

    pub fn address_space() -> Option<super::AddressSpace> {
        None
    }

    pub fn thread_addresses() -> u64 {
        8 << 20
    }

    pub fn prefer_huge_pages<T>(_: &mut Vec<T>) {}
}
