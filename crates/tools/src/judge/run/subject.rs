//! What `stress` tests: a program, or a function.

use std::time::{Duration, Instant};

use bestplay_text::Diagnostic;

use super::{FailureKind, Program, Run};

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Program(&'a Program),
    /// From an input to its output, or to why there is none.
    Function(&'a (dyn Fn(&str) -> Result<String, String> + Sync)),
}

impl Subject<'_> {
    /// What one run may take. A function cannot be stopped, so it is never late.
    pub(in crate::judge) fn time(&self) -> Duration {
        match self {
            Subject::Program(program) => program.time,
            Subject::Function(_) => Duration::from_secs(u32::MAX.into()),
        }
    }

    /// See [`Program::run`].
    pub(in crate::judge) fn run(
        &self,
        input: &[u8],
        expected: usize,
        time: Duration,
    ) -> Result<Run, Diagnostic> {
        let function = match self {
            Subject::Program(program) => return program.run(input, expected, time),
            Subject::Function(function) => function,
        };
        let started = Instant::now();
        let (fault, output) = match function(&String::from_utf8_lossy(input)) {
            Ok(output) => (None, output.into_bytes()),
            Err(why) => (Some((FailureKind::Crash, why)), Vec::new()),
        };
        Ok(Run { fault, output, errors: String::new(), time: started.elapsed() })
    }
}
