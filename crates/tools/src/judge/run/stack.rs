//! How far a program's stack may grow. Judges allow far more than the 8 MB that it would inherit.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitStatus};

use bestplay_text::Diagnostic;

/// The usual limit, on which our own main thread counts.
const USUAL: u64 = 8 << 20;
/// Java refuses less than the first. With more than the second, it takes seconds to report an overflow.
const JAVA_STACK: (u64, u64) = (256 << 10, 256 << 20);

pub struct Stack {
    /// The bytes that were asked for.
    wanted: u64,
    /// What the program gets; `u64::MAX` for no limit.
    granted: u64,
}

impl Stack {
    /// Allows `limit` bytes, or by default as many as `memory`.
    ///
    /// This sets our own limit, for programs to inherit. To set it between fork and exec would rule out
    /// `posix_spawn`, which is much the faster way to start them.
    pub fn new(limit: Option<u64>, memory: u64) -> Result<Stack, Diagnostic> {
        let wanted = limit.unwrap_or(memory.max(USUAL));
        let granted = system::grant(wanted, limit.is_some())?;
        Ok(Stack { wanted, granted })
    }

    /// For a program that runs beside the tested one, whose limit it must leave alone. Java is still told of `memory`.
    pub fn inherited(memory: u64) -> Stack {
        Stack { wanted: memory, granted: u64::MAX }
    }

    pub(super) fn apply(&self, command: &mut Command) {
        if self.granted < USUAL {
            system::lower(command, self.granted);
        }
    }

    /// Java pays no heed to the system's limit, so it is told. The user's own `-Xss` comes later, and wins.
    pub(super) fn arguments(&self, words: &[OsString]) -> Vec<OsString> {
        let mut words = words.to_vec();
        let is_java =
            Path::new(&words[0]).file_name().is_some_and(|name| name == "java" || name == "java.exe");
        let is_set = |name| std::env::var(name).is_ok_and(|options| options.contains("-Xss"));
        if is_java && !["JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS"].into_iter().any(is_set) {
            words.insert(1, format!("-Xss{}k", self.wanted.clamp(JAVA_STACK.0, JAVA_STACK.1) >> 10).into());
        }
        words
    }

    /// What to add to the story of a crash that a small stack may have caused.
    pub(super) fn remark(&self, status: ExitStatus, memory: u64) -> String {
        match self.granted < memory && system::may_be_overflow(status) {
            true => format!("; its stack was limited to {}", amount(self.granted)),
            false => String::new(),
        }
    }
}

fn amount(bytes: u64) -> String {
    if bytes.is_multiple_of(1 << 20) { format!("{} MB", bytes >> 20) } else { format!("{} KB", bytes >> 10) }
}

#[cfg(unix)]
mod system {
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Command, ExitStatus};

    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    use signal_hook::consts::{SIGBUS, SIGSEGV};

    use super::{USUAL, amount};
    use bestplay_text::Diagnostic;

    pub(super) fn grant(wanted: u64, is_explicit: bool) -> Result<u64, Diagnostic> {
        let Rlimit { current, maximum } = getrlimit(Resource::Stack);
        let ceiling = maximum.unwrap_or(u64::MAX);
        if is_explicit && wanted > ceiling {
            let error = Diagnostic::new(format!("this system allows a stack of at most {}", amount(ceiling)));
            return Err(error.help("`ulimit -Hs` shows that limit; give --stack-limit no more"));
        }
        if is_explicit && wanted < USUAL {
            return Ok(wanted);
        }
        // glibc reserves as much as the limit for each new thread, but 2 MB if there is none.
        let limit = match largest_reservation() {
            Some(largest) => wanted.min(largest.max(USUAL)),
            None if !is_explicit && maximum.is_none() => u64::MAX,
            None => wanted,
        };
        let limit = limit.min(ceiling);
        match setrlimit(Resource::Stack, Rlimit { current: Some(limit).filter(|&it| it < u64::MAX), maximum })
        {
            Ok(()) => Ok(limit),
            Err(_) if !is_explicit => Ok(current.unwrap_or(u64::MAX)),
            Err(cause) => Err(Diagnostic::new(format!("cannot set the limit of the stack: {cause}"))),
        }
    }

    /// The bytes that each of any number of threads can reserve. `None` if reservations add up to a limit.
    fn largest_reservation() -> Option<u64> {
        let read = |path| std::fs::read_to_string(path).unwrap_or_default();
        let is_capped = [Resource::As, Resource::Data].into_iter().any(|it| getrlimit(it).current.is_some());
        if is_capped || read("/proc/sys/vm/overcommit_memory").trim() == "2" {
            return None;
        }
        // Linux refuses any one reservation that is larger than the machine's memory.
        let sizes = read("/proc/meminfo");
        let total = sizes.strip_prefix("MemTotal:").and_then(|rest| rest.split_whitespace().next());
        let kilobytes = total.and_then(|total| total.parse::<u64>().ok());
        Some(kilobytes.map_or(u64::MAX, |kilobytes| (kilobytes / 8 * 7 / 1024) << 20))
    }

    /// For a limit that would be too small for ourselves.
    #[allow(unsafe_code)]
    pub(super) fn lower(command: &mut Command, bytes: u64) {
        let limit = Rlimit { current: Some(bytes), ..getrlimit(Resource::Stack) };
        // SAFETY: between fork and exec this makes one system call, and neither allocates nor locks.
        unsafe { command.pre_exec(move || Ok(setrlimit(Resource::Stack, limit)?)) };
    }

    pub(super) fn may_be_overflow(status: ExitStatus) -> bool {
        matches!(status.signal(), Some(SIGSEGV | SIGBUS))
    }
}

/// Here the size of a stack is set when the program is linked.
#[cfg(not(unix))]
mod system {
    use std::process::{Command, ExitStatus};

    use bestplay_text::Diagnostic;

    pub(super) fn grant(_: u64, is_explicit: bool) -> Result<u64, Diagnostic> {
        match is_explicit {
            true => Err(Diagnostic::new("--stack-limit cannot work here: the linker sets a program's stack")),
            false => Ok(u64::MAX),
        }
    }

    pub(super) fn lower(_: &mut Command, _: u64) {}

    pub(super) fn may_be_overflow(_: ExitStatus) -> bool {
        false
    }
}
