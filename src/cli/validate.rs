//! `bestplay validate`

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use bestplay_base::budget::Budget;
use bestplay_input::Reach;
use bestplay_puzzle::Failure;
use bestplay_text::{Diagnostic, plural, unreadable};
use bestplay_tools::judge::Inputs;
use clap::{Args, ValueEnum};

use super::input::{GameArgs, input_files, open};
use super::judge_words::{JudgeWords, TESTLIB, TestlibArgs};
use super::limits::LimitArgs;
use super::output::{named, print, save};
use super::{Status, tell};

#[derive(Args)]
#[command(after_help = "Examples:
  bestplay validate flights tests
  bestplay validate --protocol kattis flights < tests/01.in

Exit status: 0 all are valid; 1 some are not; 2 bad usage or rules; 3 a limit was reached.")]
pub(super) struct Validate {
    #[command(flatten)]
    game: GameArgs,

    /// Files, or folders of .in files; without one, or with -, standard input
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// Whose exit statuses to use
    #[arg(long, value_name = "NAME", default_value = "testlib")]
    protocol: Protocol,

    #[command(flatten)]
    _testlib: TestlibArgs,

    /// If all tests are valid, write which bounds they reach to FILE, or to stdout or stderr
    #[arg(long = "testOverviewLogFileName", value_name = "FILE", help_heading = TESTLIB)]
    overview: Option<PathBuf>,

    /// Where testlib would mark the cases of a test. Nothing is written
    #[arg(long = "testMarkupFileName", value_name = "FILE", help_heading = TESTLIB)]
    _markup: Option<PathBuf>,

    /// The case that testlib would cut out of a test. It changes nothing
    #[arg(long = "testCase", value_name = "N", help_heading = TESTLIB)]
    _case: Option<u64>,

    /// Where testlib would put that case. Nothing is written
    #[arg(long = "testCaseFileName", value_name = "FILE", help_heading = TESTLIB)]
    _case_file: Option<PathBuf>,

    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Protocol {
    /// 0 if valid, and 1 if not
    Testlib,
    /// An input validator of a Kattis problem package: 42 if valid, and 43 if not
    Kattis,
}

/// Kattis puts a validator's arguments after the game.
pub(super) fn take_judge_words(words: &mut Vec<OsString>) -> JudgeWords {
    let is_kattis =
        words.windows(2).any(|pair| pair == ["--protocol", "kattis"] || pair[1] == "--protocol=kattis");
    if !is_kattis {
        return JudgeWords::default();
    }
    JudgeWords::take(words, &Validate::augment_args(clap::Command::new("validate")), 1)
}

impl Validate {
    /// The files and folders that are named. Kattis names none, and what stands in their place are its arguments.
    fn inputs(&self, judge_words: JudgeWords) -> Result<&[PathBuf], Diagnostic> {
        if self.protocol == Protocol::Testlib {
            return Ok(&self.inputs);
        }
        let first = named(self.inputs.first().map(PathBuf::as_path));
        if judge_words.flags.is_empty() && first.is_some_and(Path::exists) {
            return Ok(&self.inputs);
        }
        judge_words.misspelling.map_or(Ok(&[]), Err)
    }

    pub(super) fn run(&self, judge_words: JudgeWords) -> Result<Status, Failure> {
        let named_inputs = self.inputs(judge_words)?;
        let budget = self.limits.budget();
        let (puzzle, settings) = self.game.load()?;
        let inputs = Inputs::new(&*puzzle, &settings);
        let paths = input_files(named_inputs)?;
        let has_folder = named_inputs.iter().any(|path| path.is_dir());
        let mut reach = (has_folder || self.overview.is_some()).then(Reach::default);
        let mut invalid = 0;
        for path in &paths {
            if let Some(why) = fault(&inputs, path, reach.as_mut(), &budget)? {
                invalid += 1;
                tell(why.styled());
            }
        }
        if let (Some(log), Some(reach), 0) = (&self.overview, &reach, invalid) {
            self.write_overview(log, reach.hits(puzzle.schema()), &paths)?;
        }
        if has_folder || paths.len() > 1 {
            let mut lines =
                vec![format!("{} of {} valid", paths.len() - invalid, plural(paths.len(), "test"))];
            lines.extend(reach.iter().flat_map(|reach| reach.missed(puzzle.schema())));
            // The verdict counts for more than a reader who has gone.
            let _ = print(&(lines.join("\n") + "\n"));
        }
        Ok(match (self.protocol, invalid) {
            (Protocol::Testlib, 0) => Status::Done,
            (Protocol::Testlib, _) => Status::No,
            (Protocol::Kattis, 0) => Status::KattisYes,
            (Protocol::Kattis, _) => Status::KattisNo,
        })
    }

    /// testlib's log, with a line such as `"n": min-value-hit max-value-hit` for each input.
    fn write_overview(
        &self,
        log: &Path,
        hits: BTreeMap<&str, [bool; 2]>,
        tests: &[PathBuf],
    ) -> Result<(), Failure> {
        let mut text = String::new();
        for (name, [least, greatest]) in hits {
            let least = if least { " min-value-hit" } else { "" };
            let greatest = if greatest { " max-value-hit" } else { "" };
            text += &format!("\"{name}\":{least}{greatest}\n");
        }
        let sources = self.game.sources(tests.iter().map(PathBuf::as_path));
        match log.to_str() {
            Some("stdout") => drop(print(&text)?),
            Some("stderr") => text.lines().for_each(tell),
            _ => drop(save(&[(Some(log), text)], &sources)?),
        }
        Ok(())
    }
}

/// Why a file is no valid test. A valid one is added to `reach`.
fn fault(
    inputs: &Inputs,
    path: &Path,
    reach: Option<&mut Reach>,
    budget: &Budget,
) -> Result<Option<Diagnostic>, Failure> {
    let (name, mut source) = open(named(Some(path)))?;
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes).map_err(|cause| unreadable(&name, &cause))?;
    let in_file = |why: Diagnostic| Some(if why.is_in(&name) { why } else { why.note(format!("in {name}")) });
    let given = match inputs.given(&name, &bytes, budget)? {
        Ok(given) => given,
        Err(why) => return Ok(in_file(why)),
    };
    if let Some(why) = given.layout_fault {
        return Ok(in_file(why));
    }
    if let Some(why) = inputs.unsolvable(&given.clean, budget)? {
        return Ok(in_file(why));
    }
    if let Some(reach) = reach {
        reach.add(inputs.puzzle.schema(), &given.clean.cases, budget)?;
    }
    Ok(None)
}
