//! Runs work without the interpreter's lock, so that Ctrl-C can stop it.
//!
//! Only the main thread sees signals, so long work gets a thread of its own while the caller waits. That costs more
//! than a tiny search, so work first gets a short try on the caller's thread.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use bestplay::rules::{Error, Rules, Solution};
use bestplay::{Limit, Progress};
use pyo3::prelude::*;

use crate::convert::{exception, failure};

const TRY: Duration = Duration::from_millis(1);
const TICK: Duration = Duration::from_millis(20);
/// The deepest rules that are allowed need 1 MB, and a Python thread may have far less.
const LEAST_STACK: usize = 2 << 20;
const STACK: usize = 8 << 20;

/// What the user has asked of all work on a game.
#[derive(Clone)]
pub struct Terms {
    pub timeout: Duration,
    pub progress: Option<Arc<Py<PyAny>>>,
}

impl Default for Terms {
    fn default() -> Terms {
        Terms { timeout: Duration::MAX, progress: None }
    }
}

/// Something whose limits can be changed for one piece of work.
pub trait Limited: Clone + Send + Sync + 'static {
    fn timed(self, time: Duration) -> Self;
    fn watched(self, callback: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'static) -> Self;
}

impl Limited for Rules {
    fn timed(self, time: Duration) -> Self {
        self.timeout(time)
    }

    fn watched(self, callback: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        self.on_progress(callback)
    }
}

impl Limited for Solution {
    fn timed(self, time: Duration) -> Self {
        self.timeout(time)
    }

    fn watched(self, callback: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        self.on_progress(callback)
    }
}

pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(LEAST_STACK, STACK, work)
}

impl Terms {
    /// `work` may be run twice. `is_light` says that it has no long stretch in which it cannot look at the time.
    pub fn run<L: Limited, T: Send + 'static>(
        &self,
        py: Python<'_>,
        subject: &L,
        is_light: bool,
        work: impl Fn(L) -> Result<T, Error> + Send + Sync + 'static,
    ) -> PyResult<T> {
        if is_light && self.timeout > TRY {
            match py.detach(|| with_stack(|| work(subject.clone().timed(TRY)))) {
                Err(error) if error.stopped().is_some_and(|it| matches!(it.limit, Limit::Time(_))) => {}
                done => return done.map_err(|error| exception(py, &error)),
            }
        }
        self.start(subject, work)?.finish(py)
    }

    /// The thread never touches Python, so it may outlive the interpreter.
    pub fn start<L: Limited, T: Send + 'static>(
        &self,
        subject: &L,
        work: impl FnOnce(L) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<Job<Result<T, Error>>> {
        let watch = Arc::new(Watch::default());
        let shared = Arc::clone(&watch);
        let subject = subject.clone().timed(self.timeout).watched(move |progress| {
            *shared.latest.lock().unwrap_or_else(PoisonError::into_inner) = Some(*progress);
            if shared.is_cancelled.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let (sender, result) = channel();
        std::thread::Builder::new().stack_size(STACK).spawn(move || drop(sender.send(work(subject))))?;
        Ok(Job { result: Mutex::new(result), watch, progress: self.progress.clone() })
    }
}

#[derive(Default)]
struct Watch {
    is_cancelled: AtomicBool,
    latest: Mutex<Option<Progress>>,
}

/// Work on another thread. Dropping this cancels it, and does not wait.
pub struct Job<T> {
    result: Mutex<Receiver<T>>,
    watch: Arc<Watch>,
    progress: Option<Arc<Py<PyAny>>>,
}

impl<T: Send> Job<Result<T, Error>> {
    pub fn finish(self, py: Python<'_>) -> PyResult<T> {
        match self.receive(py, &self.result)? {
            Some(result) => result.map_err(|error| exception(py, &error)),
            None => Err(failure(py, "Defect", "a defect in bestplay: its thread has failed")),
        }
    }

    /// The next message, or `None` once there can be no more. Meanwhile it handles signals and reports progress.
    pub fn receive<M: Send>(&self, py: Python<'_>, messages: &Mutex<Receiver<M>>) -> PyResult<Option<M>> {
        loop {
            let received =
                py.detach(|| messages.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(TICK));
            py.check_signals()?;
            match received {
                Ok(message) => return Ok(Some(message)),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
            let latest = self.watch.latest.lock().unwrap_or_else(PoisonError::into_inner).take();
            if let Some((callback, progress)) = self.progress.as_ref().zip(latest) {
                callback.call1(py, (progress.positions, progress.bound, progress.elapsed.as_secs_f64()))?;
            }
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.watch.is_cancelled.store(true, Relaxed);
    }
}
