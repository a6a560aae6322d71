//! The command line: arguments in, one file a command.

pub(crate) mod allocator;
#[cfg(not(feature = "cluster"))]
mod alone;
mod anytime;
mod check;
mod completions;
mod count;
mod design;
mod draft;
mod each;
mod explain;
mod explore;
mod finding;
mod games;
mod generate;
#[cfg(feature = "cluster")]
mod hosts;
mod input;
mod json;
mod judge_words;
mod limits;
mod listener;
mod man;
mod out_of_memory;
mod output;
mod pack;
mod play;
mod plays;
mod progress;
mod protocol;
#[cfg(feature = "cluster")]
mod rank;
mod replacing;
mod replay;
mod signals;
mod solve;
mod stats;
mod strategy;
mod stress;
mod stress_report;
mod validate;
mod values;
mod watchdog;

use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

#[cfg(feature = "cluster")]
use self::rank::conclude;
#[cfg(not(feature = "cluster"))]
use self::{alone::hosts, conclude_alone as conclude};
use bestplay_base::budget::Limit;
use bestplay_puzzle::Failure;
use bestplay_text::Diagnostic;

/// The processes that this is one of, under `--hosts`.
#[cfg(feature = "cluster")]
static CLUSTER: std::sync::OnceLock<crate::cluster::Cluster> = std::sync::OnceLock::new();

const EXAMPLES: &str = "\
Examples:
  echo 5 17 | bestplay solve hide-and-seek
  bestplay solve raiden sky.txt --set start=4 --play
  bestplay count checker board.in --mod 1000000007
  bestplay stress hide-and-seek -- java Main.java

Exit status: 0 done; 1 the answer is no; 2 bad usage, input or rules; 3 a limit was reached.";

/// Exact answers for games and contest problems: the best score, how many plays reach it, and the moves
#[derive(Parser)]
#[command(name = "bestplay", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Print the answer as the game's judge wants it
    Solve(solve::Solve),
    /// Print the number of best plays
    Count(count::Count),
    /// List best plays, pick one by its place, or draw samples
    Plays(plays::Plays),
    /// List the positions of best play, each with its value and its best moves
    Strategy(strategy::Strategy),
    /// Score your own moves, find the first that lost something, and show the best way on
    Replay(replay::Replay),
    /// Show a best play in the terminal, as a drawing or as a page
    Explain(explain::Explain),
    /// Count the positions, their distances and the dead ends
    Explore(explore::Explore),
    /// Play a level in the terminal, or write a page to play it on
    Play(play::Play),
    /// Search for levels with the best score that you ask for
    Design(design::Design),
    /// Judge someone's output, accepting every best play
    Check(check::Check),
    /// Generate valid inputs, and their answers
    Gen(generate::Generate),
    /// Hold tests to the limits and the exact layout of the input
    Validate(validate::Validate),
    /// Find a small input on which a program is wrong
    Stress(stress::Stress),
    /// List the games, or print one game's rules and formats
    Games(games::Games),
    /// Print a script that completes commands and flags in a shell
    Completions(completions::Completions),
    /// Print the man page
    Man(man::Man),
}

/// How a command ended.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    No = 1,
    Refused = 2,
    Stopped = 3,
    KattisYes = 42,
    KattisNo = 43,
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    command_line(std::env::args_os()).into()
}

/// Runs the `bestplay` program on these arguments, the first being its name, and returns its exit status.
///
/// This is for a launcher, which calls it once and then exits: it takes over the process's streams and signals,
/// and ends the process at a limit.
pub fn command_line(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    allocator::prepare();
    let mut words: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    let judge_words = match words.get(1).and_then(|command| command.to_str()) {
        Some("check") => check::take_judge_words(&mut words),
        Some("validate") => validate::take_judge_words(&mut words),
        _ => judge_words::JudgeWords::default(),
    };
    let arguments = match Arguments::try_parse_from(&words) {
        Ok(arguments) => arguments,
        Err(error) => return usage(&error, words.get(1..).unwrap_or_default()),
    };
    let outcome = match arguments.command {
        Command::Check(command) => return command.run(judge_words),
        Command::Gen(command) => command.run(),
        Command::Validate(command) => command.run(judge_words),
        Command::Stress(command) => command.run(),
        Command::Solve(command) => command.run(),
        Command::Count(command) => command.run(),
        Command::Plays(command) => command.run(),
        Command::Strategy(command) => command.run(),
        Command::Replay(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Explore(command) => command.run(),
        Command::Play(command) => command.run(),
        Command::Design(command) => command.run(),
        Command::Games(command) => command.run(),
        Command::Completions(command) => command.run(),
        Command::Man(command) => command.run(),
    };
    progress::clear();
    conclude(outcome)
}

fn conclude_alone(outcome: Result<Status, Failure>) -> u8 {
    let status = outcome.unwrap_or_else(report);
    listener::tell_the_rest(status);
    status as u8
}

/// Every command with all its arguments, which parsing sets up only for the one that is run.
fn program() -> clap::Command {
    let mut program = Arguments::command();
    program.build();
    program
}

/// Prints help, or what is wrong with the arguments.
fn usage(error: &clap::Error, words: &[OsString]) -> u8 {
    let printed = error.print();
    if !error.use_stderr() {
        return printed.map_or_else(|cause| report(cause.into()), |()| Status::Done) as u8;
    }
    if error.kind() == clap::error::ErrorKind::UnknownArgument
        && words.last().is_some_and(|word| word.to_string_lossy().parse::<f64>().is_ok())
    {
        tell("The input comes from a file or a pipe: echo 5 17 | bestplay solve hide-and-seek");
    }
    // To a judge, `check`'s 2 would blame the contestant.
    if words.first().is_some_and(|word| word == "check") {
        protocol::JURY_FAILURE
    } else {
        Status::Refused as u8
    }
}

fn report(failure: Failure) -> Status {
    let (status, message) = explained(failure);
    if let Some(message) = message {
        tell(message.styled());
    }
    status
}

/// The status that a failure gives, and what there is to say.
fn explained(failure: Failure) -> (Status, Option<Diagnostic>) {
    let limit = match &failure {
        Failure::Output(cause) if cause.kind() == ErrorKind::BrokenPipe => return (Status::Done, None),
        Failure::Stopped(stopped, _) => stopped.limit,
        _ => return (Status::Refused, Some(failure.message())),
    };
    let message = failure.message();
    let message = match limit {
        Limit::Memory(bytes) => message.help(limits::memory_help(bytes)),
        Limit::Work(_) => {
            message.help("IDA* fills no memory, so it stops here unless --timeout gives it a time")
        }
        _ => message,
    };
    (Status::Stopped, Some(message))
}

/// Writes a line to standard error. If that is closed there is nobody to tell.
fn tell(message: impl std::fmt::Display) {
    if is_silent() {
        return;
    }
    progress::clear();
    let _ = writeln!(anstream::stderr(), "{message}");
}

/// Whether another process speaks for this one, which then writes nothing.
fn is_silent() -> bool {
    #[cfg(feature = "cluster")]
    if let Some(cluster) = CLUSTER.get() {
        return cluster.watch.rank != 0;
    }
    false
}

/// Says that there is no play to show.
fn no_play() -> Status {
    no_play_in(0, 1)
}

/// The same, for the case with `index` others before it.
fn no_play_in(index: usize, cases: usize) -> Status {
    let case = if cases > 1 { format!("case {}: ", index + 1) } else { String::new() };
    tell(format_args!("{case}no play ends the game"));
    Status::No
}

/// The width to pad a column of a table to. A very long cell only sticks out, since padding to more than 65,535 would panic.
fn column_width<Row: AsRef<[String]>>(rows: &[Row], column: usize) -> usize {
    rows.iter().map(|row| row.as_ref()[column].chars().count()).max().unwrap_or(0).min(200)
}
