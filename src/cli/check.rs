//! `bestplay check`

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::input::{GameArgs, open_file};
use super::limits::LimitArgs;
use super::output::{named, save};
use super::tell;
use crate::judge::{Jury, Verdict};
use crate::puzzle::Failure;
use crate::search::budget::Budget;
use crate::text::{Diagnostic, Reader, printable, unreadable};

/// The exit status of a jury failure. Kattis takes any but 42 and 43 for one.
pub(super) const JURY_FAILURE: u8 = 3;
const MOST_OUTPUT: u64 = 1 << 30;

#[derive(Args)]
#[command(
    override_usage = "bestplay check [OPTIONS] <GAME> <INPUT> <OUTPUT> [ANSWER] [REPORT]
       bestplay check --protocol kattis [OPTIONS] <GAME> <INPUT> <ANSWER> <FEEDBACK_DIR> < OUTPUT",
    after_help = "Examples:
  bestplay check checker board.in board.out
  oj test --judge-command 'bestplay check checker'

Exit status with testlib: 0 accepted; 1 wrong answer; 2 unreadable output; 3 jury failure.
With kattis: 42 accepted; 43 rejected; 3 jury failure."
)]
pub(super) struct Check {
    #[command(flatten)]
    game: GameArgs,

    /// The input, the output to judge, and the jury's answer, in the protocol's order
    #[arg(value_name = "FILES", required = true, num_args = 2..)]
    files: Vec<std::ffi::OsString>,

    /// Whose arguments and exit codes to use
    #[arg(long, value_enum, default_value_t = Protocol::Testlib)]
    protocol: Protocol,

    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Protocol {
    /// Codeforces' testlib, which online-judge-tools also speaks
    Testlib,
    /// An output validator of a Kattis problem package
    Kattis,
}

impl Check {
    /// Returns the exit status.
    pub(super) fn run(&self) -> u8 {
        // An empty name stands for no file, so that a report can follow a missing answer.
        let file = |at: usize| self.files.get(at).map(Path::new).filter(|path| !path.as_os_str().is_empty());
        let (output, answer, report) = match self.protocol {
            Protocol::Testlib => (file(1), file(2), file(3).map(PathBuf::from)),
            Protocol::Kattis => (None, file(1), file(2).map(|folder| folder.join("judgemessage.txt"))),
        };
        let (prefix, message, statuses) =
            match self.judge(Path::new(&self.files[0]), output, answer, &self.limits.budget()) {
                Ok(Verdict::Accepted) => ("ok", "the answer is right".into(), [0, 42]),
                Ok(Verdict::Wrong(why)) => ("wrong answer", why, [1, 43]),
                Ok(Verdict::Unreadable(why)) => ("wrong output format", why, [2, 43]),
                Err(failure) => ("FAIL", failure.message().cause(), [JURY_FAILURE; 2]),
            };
        let line = printable(&format!("{prefix} {message}"));
        tell(&line);
        let reported = if self.protocol == Protocol::Kattis { line + "\n" } else { printable(&message) };
        let sources =
            [self.game.sources(), [file(0), output, answer].into_iter().flatten().collect()].concat();
        if let Some(Err(failure)) = report.map(|path| save(&[(Some(&path), reported)], &sources)) {
            tell(format_args!("FAIL {}", failure.message().cause()));
            return JURY_FAILURE;
        }
        statuses[self.protocol as usize]
    }

    fn judge(
        &self,
        input: &Path,
        output: Option<&Path>,
        answer: Option<&Path>,
        budget: &Budget,
    ) -> Result<Verdict, Failure> {
        match (self.protocol, self.files.len()) {
            (Protocol::Kattis, 3..) | (Protocol::Testlib, ..=4) => {}
            _ => {
                return Err(Diagnostic::new(
                    "these are not the protocol's arguments; see `bestplay check --help`",
                )
                .into());
            }
        }
        if named(Some(input)).or(named(output)).is_none() {
            return Err(Diagnostic::new("the input and the output cannot both be standard input").into());
        }
        let (puzzle, settings) = self.game.load()?;
        let mut input = if input == Path::new("-") {
            Reader::new("<stdin>", std::io::stdin())?
        } else {
            open_file(input)?
        };
        let jury = Jury::new(puzzle.read(&mut input, &settings, budget)?, budget)?;
        if let Some(answer) = answer.map(|path| contents(Some(path))).transpose()?
            // Kattis allows an empty answer file.
            && !(self.protocol == Protocol::Kattis && answer.is_empty())
            && let (Verdict::Wrong(why) | Verdict::Unreadable(why), _) = jury.judge(&answer, budget)?
        {
            return Err(Diagnostic::new(format!("the jury's answer is wrong: {why}")).into());
        }
        Ok(match contents(named(output)) {
            Ok(output) => jury.judge(&output, budget)?.0,
            Err(missing) => Verdict::Unreadable(missing.cause()),
        })
    }
}

/// A file, or standard input.
fn contents(path: Option<&Path>) -> Result<Vec<u8>, Diagnostic> {
    let (name, mut bytes) = (path.map_or("<stdin>".into(), |path| path.display().to_string()), Vec::new());
    let source = path.map_or_else(
        || Ok(Box::new(std::io::stdin()) as Box<dyn Read>),
        |path| Ok(Box::new(std::fs::File::open(path)?) as _),
    );
    match source.and_then(|source| source.take(MOST_OUTPUT + 1).read_to_end(&mut bytes)) {
        Ok(read) if read as u64 > MOST_OUTPUT => {
            Err(Diagnostic::new(format!("{name} is longer than the limit of {MOST_OUTPUT} bytes")))
        }
        read => read.map(|_| bytes).map_err(|cause| unreadable(&name, &cause)),
    }
}
