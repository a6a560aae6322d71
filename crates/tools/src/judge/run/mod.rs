//! Runs a program on an input, within limits. This is no sandbox: the program can do what its user can.
//!
//! Its input and output are unnamed files, so no amount of either can block it or us. They are new for
//! each run, since a process that outlives one run could write into the next.

mod folder;
mod memory;
mod process_group;
mod stack;
mod stderr;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

pub use folder::Files;
use process_group::ProcessGroup;
pub use process_group::end_all;
pub use stack::Stack;
use stderr::ErrorTail;

use bestplay_text::Diagnostic;

use super::outcome::{FailureKind, Fault, Run};

/// The time between two looks at a running program.
const TICK: Duration = Duration::from_millis(4);
/// The same, while it floods its error output and may be waiting for us to read.
const SHORT_TICK: Duration = Duration::from_micros(200);
/// A longer gap between two looks means that we were suspended, and perhaps the program too.
const LONGEST_GAP: Duration = Duration::from_millis(500);
/// A stack of this size is worth a word in the verdict.
const DEEP_STACK: u64 = 16 << 20;
/// Output may be this much longer than twice our own answer.
const SPARE_OUTPUT: u64 = 32 << 20;

const GENERATOR_TIME: Duration = Duration::from_secs(60);
const GENERATOR_MEMORY: u64 = 4 << 30;

/// As the generator of `stress`: runs `command` with the seed as its last argument.
pub fn generate(
    command: &[OsString],
    seed: u64,
    time_left: Duration,
) -> Result<Result<Vec<u8>, Diagnostic>, Diagnostic> {
    let command = command.iter().cloned().chain([seed.to_string().into()]).collect();
    let stack = Stack::inherited(GENERATOR_MEMORY);
    let program = Program { command, files: None, time: GENERATOR_TIME, memory: GENERATOR_MEMORY, stack };
    let run = program.run(&[], 0, GENERATOR_TIME.min(time_left))?;
    let Some((_, why)) = run.fault else { return Ok(Ok(run.output)) };
    let error = Diagnostic::new(format!("the generator failed with the seed {seed}: {why}"));
    let errors = run.errors.trim();
    Ok(Err(if errors.is_empty() { error } else { error.note(errors) }))
}

pub struct Program {
    /// The program and its arguments; never empty.
    pub command: Vec<OsString>,
    pub files: Option<Files>,
    pub time: Duration,
    /// Resident bytes, of all its processes.
    pub memory: u64,
    pub stack: Stack,
}

/// Where the program writes its answer.
enum Destination {
    Stream(File),
    Named(PathBuf),
}

impl Program {
    /// Runs it for at most `time`. `expected` is the length of a right answer.
    pub(super) fn run(&self, input: &[u8], expected: usize, time: Duration) -> Result<Run, Diagnostic> {
        let words = self.stack.arguments(&self.command);
        let folder = self.files.as_ref().map(|files| files.folder(input)).transpose().map_err(no_scratch)?;
        let mut command = match self.files.as_ref().zip(folder.as_ref()) {
            Some((files, folder)) => files.command(&words, folder.path()).map_err(no_scratch)?,
            None => plain_command(&words),
        };
        self.stack.apply(&mut command);
        let named_output = self.files.as_ref().and_then(|files| files.output.as_ref());
        let answer = match named_output.zip(folder.as_ref()) {
            Some((name, folder)) => Destination::Named(folder.path().join(name)),
            None => Destination::Stream(tempfile::tempfile().map_err(no_scratch)?),
        };
        let mut errors = self.connect(&mut command, input, &answer).map_err(no_scratch)?;
        // This also closes our copy of the pipe's writing end, which the command holds.
        let family = ProcessGroup::start(command).map_err(|cause| cannot_start(&words[0], &cause))?;

        let most_output = 2 * expected as u64 + SPARE_OUTPUT;
        let writes_too_much = || answer.len() > most_output;
        let (mut fault, time) = self.watch(family, &mut errors, time, writes_too_much).map_err(no_scratch)?;
        let output = match answer.open() {
            Ok(file) => read(&file, most_output).map_err(no_scratch)?,
            Err(why) => {
                fault.get_or_insert((FailureKind::WrongAnswer, why));
                Vec::new()
            }
        };
        if output.len() < expected {
            check_room(output.len(), expected).map_err(no_scratch)?;
        }
        Ok(Run { fault, output, errors: errors.finish(), time })
    }

    fn connect(&self, command: &mut Command, input: &[u8], answer: &Destination) -> io::Result<ErrorTail> {
        let mut stdin = tempfile::tempfile()?;
        if self.files.as_ref().is_none_or(|files| files.input.is_none()) {
            stdin.write_all(input)?;
            stdin.rewind()?;
        }
        let stdout = match answer {
            Destination::Stream(file) => file.try_clone()?.into(),
            Destination::Named(_) => Stdio::null(),
        };
        let (reader, writer) = io::pipe()?;
        command.stdin(stdin).stdout(stdout).stderr(writer);
        ErrorTail::new(reader)
    }

    /// Returns how the run ended, and the time that it took.
    fn watch(
        &self,
        mut family: ProcessGroup,
        errors: &mut ErrorTail,
        limit: Duration,
        writes_too_much: impl Fn() -> bool,
    ) -> io::Result<(Fault, Duration)> {
        let breach = |resident: u64| {
            if resident > self.memory {
                let held = resident.div_ceil(1 << 20);
                let why = format!("it held {held} MB, and the limit is {} MB", self.memory >> 20);
                return Some((FailureKind::MemoryLimit, why));
            }
            writes_too_much()
                .then(|| (FailureKind::WrongAnswer, "its output does not end, and was cut off".into()))
        };
        let mut time = Duration::ZERO;
        let mut last_look = Instant::now();
        let mut next_measure = last_look;
        let mut tick = TICK;
        loop {
            // Taken before the wait, so that a delay of ours cannot make a finished program late.
            let is_late = time > limit;
            let has_exited = family.waited(tick)?;
            let now = Instant::now();
            time += (now - last_look).min(LONGEST_GAP);
            last_look = now;
            if has_exited {
                let (status, peak) = family.end()?;
                let fault = breach(memory::without_ours(peak, self.memory));
                return Ok((fault.or_else(|| self.crash(status)), time));
            }
            tick = if errors.drain() { SHORT_TICK } else { TICK };
            let mut resident = 0;
            if now >= next_measure {
                resident = memory::resident(family.id(), self.memory);
                // Telling shared pages apart is slow, and holds the program up.
                next_measure = now + (4 * now.elapsed()).clamp(TICK, 25 * TICK);
            }
            let late = is_late.then(|| {
                (FailureKind::TimeLimit, format!("it was still running after {} s", limit.as_secs_f64()))
            });
            if let Some((kind, mut why)) = breach(resident).or(late) {
                // Endless recursion does not crash when the stack may grow this far.
                if kind != FailureKind::WrongAnswer
                    && let stack @ DEEP_STACK.. = memory::stack(family.id())
                {
                    why += &format!("; its stack had grown to {} MB", stack >> 20);
                }
                return family.end().map(|_| (Some((kind, why)), time));
            }
        }
    }

    fn crash(&self, status: ExitStatus) -> Fault {
        let why = match status.code() {
            Some(0) => return None,
            Some(code) => format!("it exited with status {code}"),
            None => {
                let signal = status.to_string().replace("signal: ", "signal ");
                format!("it was ended by {signal}{}", self.stack.remark(status, self.memory))
            }
        };
        Some((FailureKind::Crash, why))
    }
}

impl Destination {
    fn len(&self) -> u64 {
        let metadata = match self {
            Destination::Stream(file) => file.metadata(),
            Destination::Named(path) => path.metadata(),
        };
        metadata.map_or(0, |file| file.len())
    }

    /// The file, or what the program did wrong.
    fn open(self) -> Result<File, String> {
        let path = match self {
            Destination::Stream(file) => return Ok(file),
            Destination::Named(path) => path,
        };
        let name = path.file_name().unwrap_or_default().display();
        match path.metadata() {
            Err(_) => Err(format!("it wrote no file `{name}`")),
            // Opening a named pipe would wait for ever.
            Ok(file) if !file.is_file() => {
                Err(format!("it left `{name}` as something other than a plain file"))
            }
            Ok(_) => File::open(&path).map_err(|cause| format!("its file `{name}` cannot be read: {cause}")),
        }
    }
}

fn plain_command(words: &[OsString]) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

fn read(mut file: &File, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(most).read_to_end(&mut bytes).map(|_| bytes)
}

/// Fails if a full disk, or a limit on the size of files, may be why an output stops at `written` bytes.
fn check_room(written: usize, expected: usize) -> io::Result<()> {
    let mut probe = tempfile::tempfile()?;
    probe.seek(SeekFrom::Start(written as u64))?;
    probe.write_all(&[0; 4096][..(expected - written).min(4096)])
}

fn cannot_start(name: &OsString, cause: &io::Error) -> Diagnostic {
    let shown = name.to_string_lossy();
    let error = Diagnostic::new(format!("cannot start `{shown}`: {cause}"));
    match cause.kind() {
        io::ErrorKind::NotFound if std::path::Path::new(name).is_file() && !shown.contains('/') => {
            error.help(format!("a program in this folder is `./{shown}`"))
        }
        io::ErrorKind::NotFound if shown.contains(' ') => error.help(
            "the command is run with no shell: give each word by itself, without quotes round them all",
        ),
        io::ErrorKind::PermissionDenied => {
            error.help("a script needs its interpreter before it, and a source file must be compiled")
        }
        _ => error,
    }
}

fn no_scratch(cause: io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot run the program: {cause}"))
}
