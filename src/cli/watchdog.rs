//! Ends the program cleanly from outside its work: on a signal, or well past a limit.
//!
//! Work checks its own budget, and then reports what it has proved. This thread is for the stretches
//! that cannot: waiting for input, or one operation on a huge number.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, Once, OnceLock, PoisonError, TryLockError};
use std::time::{Duration, Instant};

use bestplay_base::budget::{Limit, Limits};
use bestplay_base::memory;
use bestplay_text::Diagnostic;

use super::{Status, listener, out_of_memory, progress, signals, tell};

const TICK: Duration = Duration::from_millis(5);
/// How long work has to notice its deadline itself.
const GRACE: Duration = Duration::from_millis(400);
/// How long [`postpone`] can put off the end: what it guards may be a write that blocks.
const LONGEST_DELAY: Duration = Duration::from_secs(5);

type Action = Box<dyn Fn() + Send>;
type LastWord = Box<dyn Fn(&str) -> Option<Status> + Send + Sync>;

static ACTIONS: Mutex<Vec<Option<Action>>> = Mutex::new(Vec::new());
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static LAST_WORD: OnceLock<LastWord> = OnceLock::new();
static IS_ENDING: AtomicBool = AtomicBool::new(false);
static POSTPONED: Mutex<()> = Mutex::new(());
static LIMITS: OnceLock<Enforced> = OnceLock::new();
static STARTED: OnceLock<bool> = OnceLock::new();

/// The limits, with the time and the resident size that they count from.
struct Enforced {
    limits: Limits,
    started: Instant,
    resident: u64,
}

pub(super) fn enforce(limits: Limits) {
    if limits.time.is_some() || limits.memory.is_some() {
        LIMITS.get_or_init(|| Enforced { limits, started: Instant::now(), resident: memory::resident() });
        start();
    }
}

/// From now on Ctrl-C and its like run the actions of [`on_abort`] before they end the program.
pub(super) fn catch_signals() {
    static CAUGHT: Once = Once::new();
    CAUGHT.call_once(|| {
        // Past a limit on the size of files, a write then fails as it does on a full disk.
        #[cfg(unix)]
        let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        if start() {
            for signal in signals::fatal() {
                // A signal that cannot be caught still ends the program.
                let _ = signal_hook::flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize);
            }
        }
    });
}

/// If the program is ended, calls `speak` with the reason, after the actions of [`on_abort`].
/// A status that it returns becomes the program's, with no more said.
pub(super) fn last_word(speak: impl Fn(&str) -> Option<Status> + Send + Sync + 'static) {
    LAST_WORD.get_or_init(|| Box::new(speak));
}

/// Runs `action` if the program is ended while the result is held.
pub(super) fn on_abort(action: impl Fn() + Send + 'static) -> Cleanup {
    let mut actions = actions();
    actions.push(Some(Box::new(action)));
    Cleanup(actions.len() - 1)
}

/// Puts off the end while the result is held, for a short step that must not be left half done.
/// If the end is already due, this never returns.
pub(super) fn postpone() -> MutexGuard<'static, ()> {
    let guard = POSTPONED.lock().unwrap_or_else(PoisonError::into_inner);
    if !IS_ENDING.load(Relaxed) && SIGNAL.load(Relaxed) == 0 {
        return guard;
    }
    drop(guard);
    loop {
        std::thread::park();
    }
}

pub(super) struct Cleanup(usize);

impl Drop for Cleanup {
    fn drop(&mut self) {
        let mut actions = actions();
        actions[self.0] = None;
        while actions.pop_if(|action| action.is_none()).is_some() {}
    }
}

fn actions() -> MutexGuard<'static, Vec<Option<Action>>> {
    ACTIONS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn is_signalled() -> bool {
    SIGNAL.load(Relaxed) != 0
}

pub(super) fn is_running() -> bool {
    STARTED.get() == Some(&true)
}

/// Whether the thread runs.
fn start() -> bool {
    *STARTED.get_or_init(|| std::thread::Builder::new().spawn(watch).is_ok())
}

fn watch() {
    let (signal, limit) = loop {
        std::thread::sleep(TICK);
        let signal = SIGNAL.load(Relaxed);
        let limit = out_of_memory::refusal().or_else(|| LIMITS.get()?.breached());
        if signal != 0 || limit.is_some() {
            break (signal, limit);
        }
    };
    let _actions = wind_up();
    if let Some(speak) = LAST_WORD.get() {
        // It may wait for ever for a reader.
        let _ = std::thread::Builder::new().spawn(obey_next_signal);
        let name = signal_hook::low_level::signal_name(signal as i32).unwrap_or("a signal");
        if let Some(status) = speak(&limit.map_or(format!("received {name}"), |limit| limit.to_string())) {
            std::process::exit(status as i32);
        }
    }
    match limit {
        Some(_) if out_of_memory::refusal().is_some() => out_of_memory::exit(),
        Some(limit) => {
            tell(Diagnostic::new(limit.to_string()).styled());
            listener::tell_the_rest(Status::Stopped);
        }
        None => drop(signal_hook::low_level::emulate_default_handler(signal as i32)),
    }
    std::process::exit(Status::Stopped as i32);
}

/// Runs the actions of [`on_abort`]. While the result is held, the work cannot get past a cleanup.
pub(super) fn wind_up() -> impl Sized {
    IS_ENDING.store(true, Relaxed);
    let due = Instant::now();
    while matches!(POSTPONED.try_lock(), Err(TryLockError::WouldBlock)) && due.elapsed() < LONGEST_DELAY {
        std::thread::sleep(TICK);
    }
    let actions = actions();
    for action in actions.iter().rev().flatten() {
        action();
    }
    progress::clear();
    actions
}

fn obey_next_signal() {
    // One request to stop often comes twice: to the process, and to its group.
    std::thread::sleep(Duration::from_secs(1));
    SIGNAL.store(0, Relaxed);
    while SIGNAL.load(Relaxed) == 0 {
        std::thread::sleep(TICK);
    }
    let _ = signal_hook::low_level::emulate_default_handler(SIGNAL.load(Relaxed) as i32);
}

impl Enforced {
    /// A limit that work has gone well past.
    fn breached(&self) -> Option<Limit> {
        if let Some(time) = self.limits.time
            && self.started.elapsed() > time + GRACE
        {
            return Some(Limit::Time(time));
        }
        let bytes = self.limits.memory?;
        let grace = bytes / 4 + (24 << 20);
        (memory::resident().saturating_sub(self.resident + grace) > bytes).then_some(Limit::Memory(bytes))
    }
}
