//! The arguments that choose a game and its input.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{IsTerminal, Read, stdin};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use bestplay_base::budget::Budget;
use bestplay_engine::planner::Choice;
use bestplay_puzzle::{Case, Failure, Puzzle, Settings, each_setting, settings};
use bestplay_solve::compiled::{RunOptions, Trust};
use bestplay_text::{Diagnostic, Reader, plural, printable, unreadable};
use bestplay_tools::judge::tests_in;
use clap::Args;

use super::output::named;
use super::tell;
use super::values::{from_one, method};
use crate::games::catalogue;

#[derive(Args, Clone)]
pub(super) struct GameArgs {
    /// A name from `bestplay games`, or the path of a .game file
    pub(super) game: String,

    /// Set one of the game's options
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,

    /// Take only this value of the rules' `for each` [default: all, or the first where a command shows one game]
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    each: Option<String>,

    /// Write moves by their second labels, as Sokoban's LURD has capitals for pushes
    #[arg(long)]
    second_labels: bool,

    /// Insist on one method, and exit 2 if it cannot be used [default: the one that suits the game]
    #[arg(long, value_name = "NAME", value_parser = method(), help_heading = "Method")]
    method: Option<Choice>,

    /// Take no shortcut that is derived from the rules, no tuned solver, and neither `hopeless` nor `unordered`
    #[arg(long, conflicts_with = "method", help_heading = "Method")]
    plain: bool,

    /// Search without the rules' estimate
    #[arg(long, help_heading = "Method")]
    no_estimate: bool,

    /// Interpret the rules and make no native code, which slows a long search
    #[arg(long, help_heading = "Method")]
    interpret: bool,

    /// Compile the rules at once, however small the case
    #[arg(long, hide = true, conflicts_with = "interpret")]
    no_warm_up: bool,

    /// Print the compiler's IR after each pass, on standard error
    #[arg(long, hide = true)]
    dump_ir: bool,
}

#[derive(Args)]
pub(super) struct InputArgs {
    #[command(flatten)]
    pub(super) game: GameArgs,

    /// The input file; without one, or with -, standard input
    input: Option<PathBuf>,
}

// The arguments of the commands that look at one case. A doc comment here would become their help.
#[derive(Args)]
pub(super) struct CaseArgs {
    #[command(flatten)]
    pub(super) input: InputArgs,

    /// Which case, where the input has several [default: 1]
    #[arg(long, value_name = "N", value_parser = from_one::<NonZeroUsize>)]
    case: Option<NonZeroUsize>,
}

impl CaseArgs {
    pub(super) fn number(&self) -> NonZeroUsize {
        self.case.unwrap_or(NonZeroUsize::MIN)
    }

    pub(super) fn sources(&self) -> Vec<&Path> {
        self.input.sources()
    }

    pub(super) fn read(&self, budget: &Budget) -> Result<CaseOfGame, Failure> {
        let (puzzle, settings) = self.input.game.load()?;
        let cases = puzzle.read(&mut self.input.open(&*puzzle)?, &settings, budget)?;
        if self.case.is_none() && cases.len() > 1 {
            tell(format_args!("note: this is case 1 of {}; --case picks another", cases.len()));
        }
        let case = chosen(cases, Some(self.number()))?.swap_remove(0);
        if let Some(each) = case.each() {
            // This fails if there is no such game.
            case.is_over(&case.start(), budget)?;
            if each.count() > 1 {
                tell(format_args!("note: this is {}; --each picks another", each.in_words(each.value(0))));
            }
        }
        Ok((puzzle, settings, case))
    }
}

pub(super) type CaseOfGame = (Box<dyn Puzzle>, Settings, Box<dyn Case>);

/// The one with this number, or without a number all.
pub(super) fn chosen<T>(mut cases: Vec<T>, number: Option<NonZeroUsize>) -> Result<Vec<T>, Diagnostic> {
    match number {
        None => Ok(cases),
        Some(number) if number.get() <= cases.len() => Ok(vec![cases.swap_remove(number.get() - 1)]),
        Some(number) => Err(Diagnostic::new(format!(
            "there is no case {number}: the input has {}",
            plural(cases.len(), "case")
        ))),
    }
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("NAME=VALUE was expected, such as start=4")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

impl GameArgs {
    /// The `explain` command for a case of a file, as a shell must have it.
    pub(super) fn explain_command(&self, file: &str, case: usize) -> String {
        let is_plain = |word: &str| {
            word.chars().all(|character| character.is_alphanumeric() || "-_./=:".contains(character))
        };
        let quoted =
            |word: String| if is_plain(&word) { word } else { format!("'{}'", word.replace('\'', r"'\''")) };
        let mut words = ["bestplay", "explain", &self.game, file].map(String::from).to_vec();
        for (name, value) in &self.set {
            words.extend(["--set".into(), format!("{name}={value}")]);
        }
        words.extend(self.each.iter().flat_map(|value| ["--each".into(), value.clone()]));
        if case > 1 {
            words.extend(["--case".into(), case.to_string()]);
        }
        words.into_iter().map(quoted).collect::<Vec<_>>().join(" ")
    }

    /// The files that are read, which no output may replace: the rules, if they are a file, and `inputs`.
    pub(super) fn sources<'a>(&'a self, inputs: impl IntoIterator<Item = &'a Path>) -> Vec<&'a Path> {
        let is_file = catalogue::names().all(|name| name != self.game);
        is_file.then(|| Path::new(&self.game)).into_iter().chain(inputs).collect()
    }

    pub(super) fn choice(&self) -> Choice {
        if self.plain { Choice::Plain } else { self.method.unwrap_or_default() }
    }

    /// The flags that change what is searched, with their values.
    pub(super) fn options(&self) -> [(&'static str, String); 3] {
        let settings: BTreeMap<_, _> = self.set.iter().cloned().collect();
        [
            ("--set", format!("{settings:?}")),
            ("--each", format!("{:?}", self.each)),
            ("--plain", self.plain.to_string()),
        ]
    }

    pub(super) fn load(&self) -> Result<(Box<dyn Puzzle>, Settings), Diagnostic> {
        let run_options = RunOptions {
            trusts: Trust { estimate: !self.no_estimate, ..Trust::ALL },
            native: !self.interpret,
            warms_up: !self.no_warm_up && !self.dump_ir,
            dump: self.dump_ir.then_some(|text| tell(text)),
            choice: self.choice(),
            second_labels: self.second_labels,
            ..RunOptions::default()
        };
        #[cfg(feature = "cluster")]
        let run_options = match super::CLUSTER.get() {
            Some(cluster) => RunOptions { team: Some(cluster), warms_up: false, ..run_options },
            None => run_options,
        };
        let puzzle = catalogue::puzzle(&self.game, run_options)?;
        let mut settings = settings(&*puzzle, &self.set, &self.game)?;
        settings
            .0
            .extend(self.each.as_ref().map(|value| each_setting(&*puzzle, value, &self.game)).transpose()?);
        Ok((puzzle, settings))
    }
}

impl InputArgs {
    pub(super) fn sources(&self) -> Vec<&Path> {
        self.game.sources([self.input.as_deref().unwrap_or(Path::new("-"))])
    }

    pub(super) fn open(&self, puzzle: &dyn Puzzle) -> Result<Reader<'static>, Diagnostic> {
        open_input(self.input.as_deref(), puzzle)
    }
}

/// The files that `inputs` name, with each folder's tests in its place. Without any, standard input.
pub(super) fn input_files(inputs: &[PathBuf]) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut paths = Vec::new();
    for path in inputs {
        paths.extend(if path.is_dir() { tests_of(path)? } else { vec![path.clone()] });
    }
    paths.extend(paths.is_empty().then(|| PathBuf::from("-")));
    Ok(paths)
}

/// The tests of a folder. The user is told what else it holds.
pub(super) fn tests_of(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    const MOST_NAMED: usize = 3;
    let (tests, others) = tests_in(folder)?;
    if !others.is_empty() {
        let mut names: Vec<_> =
            others.iter().take(MOST_NAMED).map(|path| path.display().to_string()).collect();
        names.extend((others.len() > MOST_NAMED).then(|| "...".to_owned()));
        tell(printable(&format!("note: passed over {}: {}", plural(others.len(), "file"), names.join(", "))));
    }
    Ok(tests)
}

/// A file, or without one standard input.
pub(super) fn open_input(path: Option<&Path>, puzzle: &dyn Puzzle) -> Result<Reader<'static>, Diagnostic> {
    let Some(hint) = puzzle.input_hint() else { return Reader::new("<no input>", std::io::empty()) };
    if let Some(path) = named(path) {
        let is_number =
            path.to_str().is_some_and(|name| name.split(' ').all(|word| word.parse::<f64>().is_ok()));
        return reader(Some(path)).map_err(|error| match is_number {
            true => {
                error.help(format!("numbers go in a file or a pipe: echo {} | bestplay ...", path.display()))
            }
            false => error,
        });
    }
    if stdin().is_terminal() {
        let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        tell(format_args!("Type {hint}.\nThen press Enter, and {end}."));
    }
    // A larger pipe wakes the two sides less often. Anything that is no pipe refuses, harmlessly.
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(stdin(), 1 << 20);
    Reader::new("<stdin>", stdin().lock())
}

/// The name of a file for messages and its bytes, or without a path those of standard input.
pub(super) fn open(path: Option<&Path>) -> Result<(String, Box<dyn Read>), Diagnostic> {
    let Some(path) = path else { return Ok(("<stdin>".into(), Box::new(stdin()))) };
    let name = path.display().to_string();
    let file = File::open(path).map_err(|cause| unreadable(&name, &cause))?;
    Ok((name, Box::new(file)))
}

pub(super) fn reader(path: Option<&Path>) -> Result<Reader<'static>, Diagnostic> {
    let (name, source) = open(path)?;
    Reader::new(&name, source)
}
