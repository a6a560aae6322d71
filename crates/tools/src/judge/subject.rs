//! What `stress` tests: a program, or a function.

use std::time::Duration;

use bestplay_base::Instant;
use bestplay_text::Diagnostic;

use super::outcome::{FailureKind, Run};
#[cfg(feature = "cli")]
use super::run::Program;

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    #[cfg(feature = "cli")]
    Program(&'a Program),
    /// From an input to its output, or to why there is none.
    Function(&'a (dyn Fn(&str) -> Result<String, String> + Sync)),
}

impl Subject<'_> {
    /// What one run may take. A function cannot be stopped, so it is never late.
    pub(in crate::judge) fn time(&self) -> Duration {
        match self {
            #[cfg(feature = "cli")]
            Subject::Program(program) => program.time,
            Subject::Function(_) => Duration::from_secs(u32::MAX.into()),
        }
    }

    /// A program may write about twice the `expected` bytes, and run for `time`.
    #[cfg_attr(not(feature = "cli"), expect(unused_variables))]
    pub(in crate::judge) fn run(
        &self,
        input: &[u8],
        expected: usize,
        time: Duration,
    ) -> Result<Run, Diagnostic> {
        match self {
            #[cfg(feature = "cli")]
            Subject::Program(program) => program.run(input, expected, time),
            Subject::Function(function) => Ok(Subject::call(function, input)),
        }
    }

    fn call(function: &dyn Fn(&str) -> Result<String, String>, input: &[u8]) -> Run {
        let started = Instant::now();
        let (fault, output) = match function(&String::from_utf8_lossy(input)) {
            Ok(output) => (None, output.into_bytes()),
            Err(why) => (Some((FailureKind::Crash, why)), Vec::new()),
        };
        Run { fault, output, errors: String::new(), time: started.elapsed() }
    }
}
