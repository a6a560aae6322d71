//! The memory that a program and its descendants hold.

pub(super) use system::{resident, stack};

/// A child's peak, or 0 if that may be ours: it starts as a copy of this process, whose peak it inherits.
pub(super) fn without_ours(peak: u64, limit: u64) -> u64 {
    if peak > limit && peak > system::own_peak().saturating_add(1 << 20) { peak } else { 0 }
}

#[cfg(target_os = "linux")]
mod system {
    use std::fs::{read_dir, read_to_string};

    fn read(process: u32, file: &str) -> String {
        read_to_string(format!("/proc/{process}/{file}")).unwrap_or_default()
    }

    /// The bytes on the line `NAME NUMBER kB`.
    fn size(text: &str, name: &str) -> Option<u64> {
        let rest = text.lines().find_map(|line| line.strip_prefix(name))?;
        Some(rest.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
    }

    pub(super) fn own_peak() -> u64 {
        size(&read(std::process::id(), "status"), "VmHWM:").unwrap_or(0)
    }

    /// The largest stack of a main thread.
    pub fn stack(leader: u32) -> u64 {
        let sizes = descendants(leader).into_iter().filter_map(|it| size(&read(it, "status"), "VmStk:"));
        sizes.max().unwrap_or(0)
    }

    /// All processes now, or any one at its peak. Within `limit`, shared pages may count more than once.
    pub fn resident(leader: u32, limit: u64) -> u64 {
        let mut sum = 0;
        let mut peak = 0;
        let processes = descendants(leader);
        for &process in &processes {
            let status = read(process, "status");
            sum += size(&status, "VmRSS:").unwrap_or(0);
            peak = peak.max(size(&status, "VmHWM:").unwrap_or(0));
        }
        if sum > limit && processes.len() > 1 {
            sum = shares(leader);
            // Shares move while they are read, so one reading convicts nobody.
            if sum > limit {
                sum = sum.min(shares(leader));
            }
        }
        sum.max(peak)
    }

    /// The sum of proportional set sizes, in which a page that n processes share counts 1/n for each.
    fn shares(leader: u32) -> u64 {
        let processes = descendants(leader);
        let share = |process| {
            // Before Linux 4.14 there is no such file, and pages are counted for each process.
            size(&read(process, "smaps_rollup"), "Pss:").or_else(|| size(&read(process, "status"), "VmRSS:"))
        };
        let shares: Vec<_> = processes.iter().map(|&process| share(process).unwrap_or(0)).collect();
        // The share of one that has gone since may have been counted again, for those read after it.
        let remaining = descendants(leader);
        processes.iter().zip(shares).filter(|(process, _)| remaining.contains(process)).map(|it| it.1).sum()
    }

    /// `leader` and all below it that have memory of their own.
    fn descendants(leader: u32) -> Vec<u32> {
        let mut found = Vec::new();
        let mut waiting = vec![(leader, String::new())];
        while let Some((process, parents_sizes)) = waiting.pop() {
            let sizes = read(process, "statm");
            // Between vfork and exec, a child shows its parent's memory as its own.
            if sizes != parents_sizes && !sizes.starts_with("0 ") {
                found.push(process);
            }
            for thread in read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten() {
                let children = read_to_string(thread.path().join("children")).unwrap_or_default();
                for child in children.split_whitespace().filter_map(|child| child.parse().ok()) {
                    waiting.push((child, sizes.clone()));
                }
            }
        }
        found
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    /// Only on Linux does a child inherit a peak, but on others it may start with our present size.
    pub(super) fn own_peak() -> u64 {
        bestplay_base::memory::resident()
    }

    /// The system does not say.
    pub fn stack(_leader: u32) -> u64 {
        0
    }

    /// The first process alone.
    pub fn resident(leader: u32, _limit: u64) -> u64 {
        bestplay_base::memory::resident_of(leader)
    }
}
