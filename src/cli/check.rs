//! `bestplay check`

use std::ffi::OsString;
use std::io::Read;
use std::path::Path;

use clap::Args;

use super::input::{GameArgs, open_file};
use super::limits::LimitArgs;
use super::output::{named, print, save};
use super::protocol::{Call, JURY_FAILURE, Protocol};
use super::{listener, tell};
use crate::base::budget::Budget;
use crate::judge::{Jury, Verdict};
use crate::puzzle::Failure;
use crate::text::{Diagnostic, Reader, unreadable};

const MOST_OUTPUT: u64 = 1 << 30;

#[derive(Args)]
#[command(
    override_usage = "bestplay check [OPTIONS] <GAME> <INPUT> <OUTPUT> [ANSWER [REPORT [-appes]]]
       bestplay check --protocol kattis [OPTIONS] <GAME> <INPUT> <ANSWER> <FEEDBACK_DIR> [ARGUMENTS] < OUTPUT
       bestplay check --protocol cms [OPTIONS] <GAME> <INPUT> <ANSWER> <OUTPUT>",
    after_help = "Examples:
  bestplay check checker board.in board.out
  oj test --judge-command 'bestplay check checker'

Exit status with testlib: 0 accepted; 1 wrong answer; 2 unreadable output; 3 jury failure.
With kattis: 42 accepted; 43 rejected; 3 jury failure.
With cms: 0, and the score 1.0 or 0.0 is printed; 3 jury failure."
)]
pub(super) struct Check {
    #[command(flatten)]
    game: GameArgs,

    /// The input, the output to judge, and the jury's answer, in the protocol's order
    #[arg(value_name = "FILES", required = true)]
    files: Vec<OsString>,

    /// Whose arguments and exit codes to use
    #[arg(long, value_enum, default_value_t = Protocol::Testlib)]
    protocol: Protocol,

    /// The test's set, which Polygon passes. It changes nothing
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, overrides_with = "testset")]
    testset: Option<OsString>,

    /// The test's group, which Polygon passes. It changes nothing
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, overrides_with = "group")]
    group: Option<OsString>,

    #[command(flatten)]
    limits: LimitArgs,
}

/// Takes a judge's own flags out of the program's arguments, since clap would refuse them.
///
/// They are the words after the game and three files that begin with `-`, and are no flag of `check`.
pub(super) fn take_judge_flags(words: &mut Vec<OsString>) -> Vec<OsString> {
    let mut judge_flags = Vec::new();
    if words.get(1).is_none_or(|command| command != "check") {
        return judge_flags;
    }
    let command = Check::augment_args(clap::Command::new("check"));
    let mut rest = words.split_off(2).into_iter();
    let mut positionals = 0;
    while let Some(word) = rest.next() {
        let text = word.to_string_lossy().into_owned();
        let name = text.split('=').next().and_then(|flag| flag.strip_prefix("--"));
        let ours = name.and_then(|name| command.get_arguments().find(|flag| flag.get_long() == Some(name)));
        if text == "--" {
            words.push(word);
            words.extend(rest.by_ref());
        } else if text == "-" || !text.starts_with('-') {
            words.push(word);
            positionals += 1;
        } else if let Some(flag) = ours {
            words.push(word);
            if flag.get_action().takes_values() && !text.contains('=') {
                words.extend(rest.next());
            }
        } else if positionals < 4 || text == "-h" || text == "--help" {
            words.push(word);
        } else {
            judge_flags.push(word);
        }
    }
    judge_flags
}

impl Check {
    /// Returns the exit status.
    pub(super) fn run(&self, judge_flags: &[OsString]) -> u8 {
        // A judge reads the verdict from the first line.
        listener::hold_back();
        let mut call = Call::new(self.protocol, &self.files, judge_flags);
        let verdict = match call.misuse.take() {
            Some(misuse) => Err(misuse.into()),
            None => self.judge(&call, &self.limits.budget()),
        };
        let remarks = listener::take_the_rest(verdict.is_ok());
        let reply = call.reply(verdict, &remarks);
        tell(&reply.stderr);

        let mut sources = self.game.sources();
        sources.extend([Some(call.input), call.output, call.answer].into_iter().flatten());
        let written = match &call.report {
            Some(path) => save(&[(Some(path), reply.report)], &sources),
            None => print(reply.stdout),
        };
        if let Err(failure) = written {
            tell(format_args!("FAIL {}", failure.message().cause()));
            return JURY_FAILURE;
        }
        reply.status
    }

    fn judge(&self, call: &Call, budget: &Budget) -> Result<Verdict, Failure> {
        if named(Some(call.input)).or(named(call.output)).is_none() {
            return Err(Diagnostic::new("the input and the output cannot both be standard input").into());
        }
        let (puzzle, settings) = self.game.load()?;
        let mut input = match named(Some(call.input)) {
            Some(path) => open_file(path)?,
            None => Reader::new("<stdin>", std::io::stdin())?,
        };
        let cases = puzzle.read(&mut input, &settings, budget)?;
        let output = contents(named(call.output));
        let jury = match Jury::for_output(cases, output.as_deref().unwrap_or_default(), budget)? {
            Ok(jury) => jury,
            Err(verdict) => return Ok(verdict),
        };
        if let Some(answer) = call.answer.map(|path| contents(Some(path))).transpose()?
            && !(call.allows_blank_answer() && is_blank(&answer))
            && let (Verdict::Wrong(why) | Verdict::Unreadable(why), _) = jury.judge(&answer, budget)?
        {
            return Err(Diagnostic::new(format!("the jury's answer is wrong: {why}")).into());
        }
        Ok(match output {
            Ok(output) => jury.judge(&output, budget)?.0,
            Err(missing) => Verdict::Unreadable(missing.cause()),
        })
    }
}

fn is_blank(file: &[u8]) -> bool {
    Reader::new("", file).and_then(|mut text| text.is_at_end()).unwrap_or(false)
}

/// A file, or standard input.
fn contents(path: Option<&Path>) -> Result<Vec<u8>, Diagnostic> {
    let name = path.map_or("<stdin>".into(), |path| path.display().to_string());
    let mut bytes = Vec::new();
    let source: Box<dyn Read> = match path {
        Some(path) => Box::new(std::fs::File::open(path).map_err(|cause| unreadable(&name, &cause))?),
        None => Box::new(std::io::stdin()),
    };
    source.take(MOST_OUTPUT + 1).read_to_end(&mut bytes).map_err(|cause| unreadable(&name, &cause))?;
    if bytes.len() as u64 > MOST_OUTPUT {
        return Err(Diagnostic::new(format!("{name} is longer than the limit of {MOST_OUTPUT} bytes")));
    }
    Ok(bytes)
}
