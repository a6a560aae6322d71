//! `bestplay check`

use std::ffi::OsString;
use std::io::Read;
use std::path::Path;

use bestplay_base::budget::Budget;
use bestplay_puzzle::{Failure, Puzzle, Settings};
use bestplay_text::{Diagnostic, Reader, unreadable};
use bestplay_tools::judge::{Jury, Verdict};
use clap::Args;

use super::input::{GameArgs, open, reader};
use super::judge_words::{JudgeWords, TestlibArgs};
use super::limits::LimitArgs;
use super::output::{named, print, save};
use super::protocol::{Call, JURY_FAILURE, Protocol};
use super::replacing::{Leave, is_blank, keep_apart};
use super::{listener, tell};

const MOST_OUTPUT: u64 = 1 << 30;

#[derive(Args)]
#[command(
    override_usage = "bestplay check [OPTIONS] <GAME> <INPUT> <OUTPUT> [ANSWER [REPORT [-appes]]]
       bestplay check --protocol kattis [OPTIONS] <GAME> <INPUT> <ANSWER> <FEEDBACK_DIR> [ARGUMENTS] < OUTPUT
       bestplay check --protocol cms [OPTIONS] <GAME> <INPUT> <ANSWER> <OUTPUT> [batch|outputonly]",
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

    #[command(flatten)]
    _testlib: TestlibArgs,

    #[command(flatten)]
    limits: LimitArgs,
}

/// A judge's own words follow the game and three files.
pub(super) fn take_judge_words(words: &mut Vec<OsString>) -> JudgeWords {
    JudgeWords::take(words, &Check::augment_args(clap::Command::new("check")), 4)
}

type Game = (Box<dyn Puzzle>, Settings);

impl Check {
    /// Returns the exit status.
    pub(super) fn run(&self, judge_words: JudgeWords) -> u8 {
        // A judge reads the verdict from the first line.
        listener::hold_back();
        let call = match Call::new(self.protocol, &self.files, judge_words) {
            Ok(call) => call,
            Err(misuse) => return fail(misuse.into()),
        };
        let budget = self.limits.budget();
        let game = self.game.load();
        let verdict = match &game {
            Ok(game) => self.judge(&call, game, &budget),
            Err(error) => Err(error.clone().into()),
        };
        let has_failed = verdict.is_err();
        let remarks = listener::take_the_rest(!has_failed);
        let reply = call.reply(verdict, &remarks);
        if let Err(failure) = self.write_report(&call, reply.report, game.as_ref().ok(), has_failed, &budget)
        {
            let status = fail(failure);
            if has_failed {
                tell(&reply.stderr);
            }
            return status;
        }
        tell(&reply.stderr);
        print(reply.stdout).map_or_else(fail, |_| reply.status)
    }

    fn write_report(
        &self,
        call: &Call,
        report: String,
        game: Option<&Game>,
        has_failed: bool,
        budget: &Budget,
    ) -> Result<(), Failure> {
        let Some(path) = call.report.as_deref() else { return Ok(()) };
        let mut files = vec![call.input, call.output.unwrap_or(Path::new("-"))];
        files.extend(call.answer);
        let sources = self.game.sources(files.iter().copied());
        keep_apart(&[Some(path)], &sources)?;
        let is_named_by_us = self.protocol == Protocol::Kattis;
        // As in `check GAME 1.in 1.out 2.in 2.out`, where the jury fails since 2.in is no answer.
        let is_like_the_others =
            path.extension().is_some() && files.iter().any(|file| file.extension() == path.extension());
        let may_be_test = |text: &[u8]| {
            let Some((puzzle, settings)) = game else { return !is_named_by_us };
            if has_failed && is_like_the_others && !is_named_by_us {
                return true;
            }
            let Ok(mut reader) = Reader::new("", text) else { return false };
            puzzle.input_hint().is_some()
                && !matches!(puzzle.read(&mut reader, settings, budget), Err(Failure::Refused(_)))
        };
        if let Some(path) = named(Some(path)) {
            Leave::Report { may_be_test: &may_be_test }.allow(path, &report)?;
        }
        save(&[(Some(path), report)], &sources).map(drop)
    }

    fn judge(&self, call: &Call, (puzzle, settings): &Game, budget: &Budget) -> Result<Verdict, Failure> {
        let cases = puzzle.read(&mut reader(named(Some(call.input)))?, settings, budget)?;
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

fn fail(failure: Failure) -> u8 {
    tell(format_args!("FAIL {}", failure.message().cause()));
    JURY_FAILURE
}

/// A file, or standard input.
fn contents(path: Option<&Path>) -> Result<Vec<u8>, Diagnostic> {
    let (name, source) = open(path)?;
    let mut bytes = Vec::new();
    source.take(MOST_OUTPUT + 1).read_to_end(&mut bytes).map_err(|cause| unreadable(&name, &cause))?;
    if bytes.len() as u64 > MOST_OUTPUT {
        return Err(Diagnostic::new(format!("{name} is longer than the limit of {MOST_OUTPUT} bytes")));
    }
    Ok(bytes)
}
