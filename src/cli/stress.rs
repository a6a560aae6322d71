//! `bestplay stress`

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bestplay_puzzle::Failure;
use bestplay_text::{Diagnostic, plural};
use bestplay_tools::judge;
use bestplay_tools::judge::Inputs;
use bestplay_tools::judge::run::{Files, Program, Stack, end_all, generate};
use clap::Args;

use super::finding::Keeper;
use super::input::{GameArgs, tests_of};
use super::limits::LimitArgs;
use super::stress_report::Reporter;
use super::values::{seconds, size};
use super::{Status, listener, progress, signals, tell, watchdog};

#[derive(Args)]
#[command(after_help = "Examples:
  bestplay stress hide-and-seek -- java Main.java
  bestplay stress checker --files board.in board.out -- ./a.out
  bestplay stress flights --inputs tests -- ./a.out
  bestplay stress flights --generator 'python3 gen.py' -- ./a.out

The program runs with your rights: this is not a sandbox.")]
pub(super) struct Stress {
    #[command(flatten)]
    game: GameArgs,

    /// The same seed finds the same input
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// How long to look for a failure; shrinking one takes extra time
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "10")]
    duration: Duration,

    /// How long to go on making a failing input smaller; 0 keeps it as found
    #[arg(long, value_name = "SECONDS", value_parser = seconds_or_zero, default_value = "30")]
    shrink_time: Duration,

    /// Keep every size and magnitude within N [default: the judge's limits]
    #[arg(long, value_name = "N")]
    size: Option<u64>,

    /// Run the tests in this folder, with a verdict and a time for each, in place of drawing inputs
    #[arg(long, value_name = "DIR", conflicts_with_all = ["generator", "size"])]
    inputs: Option<PathBuf>,

    /// Take inputs from this command, which gets a seed as its last argument
    #[arg(long, value_name = "COMMAND", value_parser = words, conflicts_with = "size")]
    generator: Option<Words>,

    /// The wall time that one run of the program may take
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "3")]
    time_limit: Duration,

    /// The resident memory that the program may hold
    #[arg(long, value_name = "SIZE", value_parser = size, default_value = "1G")]
    memory_limit: u64,

    /// How far the program's stack may grow [default: the memory limit]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    stack_limit: Option<u64>,

    /// The program reads the file IN and writes the file OUT, in a fresh folder; - is the standard stream
    #[arg(long, num_args = 2, value_names = ["IN", "OUT"], action = clap::ArgAction::Set)]
    files: Vec<PathBuf>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// The program and its arguments, which are run with no shell
    #[arg(last = true, required = true)]
    command: Vec<OsString>,

    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone)]
struct Words(Vec<OsString>);

fn words(command: &str) -> Result<Words, &'static str> {
    let words = shlex::split(command).ok_or("a quote is not closed")?;
    if words.is_empty() {
        Err("a command was expected")
    } else {
        Ok(Words(words.into_iter().map(OsString::from).collect()))
    }
}

fn seconds_or_zero(text: &str) -> Result<Duration, String> {
    if text.trim().trim_end_matches('s').parse() == Ok(0.0) { Ok(Duration::ZERO) } else { seconds(text) }
}

impl Stress {
    pub(super) fn run(&self) -> Result<Status, Failure> {
        let budget = self.limits.quiet_budget();
        let (puzzle, settings) = self.game.load()?;
        watchdog::catch_signals();
        signals::watch_children();
        let program = self.program()?;
        let root = program.files.as_ref().map(|files| files.root().to_owned());
        let _cleanup = watchdog::on_abort(move || {
            end_all();
            // A thread may be writing its next input there at this moment.
            for _ in 0..3 {
                if root.as_ref().is_none_or(|root| std::fs::remove_dir_all(root).is_ok()) {
                    break;
                }
            }
        });
        let reporter =
            Arc::new(Reporter { game: self.game.clone(), json: self.json, keeper: Keeper::default() });
        watchdog::last_word({
            let reporter = Arc::clone(&reporter);
            move |reason| {
                if !reporter.keeper.has_finding() {
                    return None;
                }
                let status = reporter.print(Some(reason)).unwrap_or(Status::No);
                listener::tell_the_rest(status);
                Some(status)
            }
        });

        let shows_progress = progress::is_wanted();
        let shown = Mutex::new(Instant::now());
        let progress = |line: &str| {
            if shows_progress
                && let Ok(mut shown) = shown.lock()
                && shown.elapsed() > Duration::from_millis(100)
            {
                *shown = Instant::now();
                progress::show(line);
            }
        };
        let generator = self.generator.as_ref().map(|words| |seed, time| generate(&words.0, seed, time));
        let stress = judge::Stress {
            inputs: Inputs::new(&*puzzle, &settings).with_answers(),
            program: judge::Subject::Program(&program),
            generator: generator.as_ref().map(|generator| generator as _),
            seed: self.seed,
            size: self.size,
            duration: self.duration,
            shrink_time: self.shrink_time,
            progress: &progress,
            found: &|report| reporter.keeper.keep(report),
        };
        let report = match &self.inputs {
            Some(folder) => stress.run_tests(tests_of(folder)?, &budget)?,
            None => stress.run(&budget)?,
        };
        if report.runs == 0 && report.finding.is_none() && report.tests.is_empty() {
            let why = match report.skipped {
                0 => ", since no input was ready within the --duration".into(),
                skipped => format!("; {} skipped as too big for our own search", plural(skipped, "input")),
            };
            let error = Diagnostic::new(format!("the program was never run{why}"));
            tell(error.help("--size makes inputs smaller").styled());
            return Ok(Status::Stopped);
        }
        reporter.keeper.keep(report);
        let _whole_report = watchdog::postpone();
        reporter.print(None)
    }

    fn program(&self) -> Result<Program, Diagnostic> {
        let stack = Stack::new(self.stack_limit, self.memory_limit)?;
        let files =
            if let [input, output] = &self.files[..] { Some(Files::new(input, output)?) } else { None };
        let command = self.command.clone();
        Ok(Program { command, files, time: self.time_limit, memory: self.memory_limit, stack })
    }
}
