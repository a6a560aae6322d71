//! `bestplay validate`

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::input::GameArgs;
use super::limits::LimitArgs;
use super::output::{named, print};
use super::{Status, tell};
use crate::base::budget::Budget;
use crate::input::Reach;
use crate::judge::{Inputs, tests_in};
use crate::puzzle::Failure;
use crate::text::{Diagnostic, plural, unreadable};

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
    limits: LimitArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Protocol {
    /// 0 if valid, and 1 if not
    Testlib,
    /// An input validator of a Kattis problem package: 42 if valid, and 43 if not
    Kattis,
}

impl Validate {
    pub(super) fn run(&self) -> Result<Status, Failure> {
        let budget = self.limits.budget();
        let (puzzle, settings) = self.game.load()?;
        let inputs = Inputs::new(&*puzzle, &settings);
        let mut paths = Vec::new();
        for path in &self.inputs {
            paths.extend(if path.is_dir() { tests_in(path)? } else { vec![path.clone()] });
        }
        paths.extend(paths.is_empty().then(|| PathBuf::from("-")));
        let has_folder = self.inputs.iter().any(|path| path.is_dir());
        let mut reach = has_folder.then(Reach::default);
        let mut invalid = 0;
        for path in &paths {
            if let Some(why) = fault(&inputs, path, reach.as_mut(), &budget)? {
                invalid += 1;
                tell(why.styled());
            }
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
}

/// Why a file is no valid test. A valid one is added to `reach`.
fn fault(
    inputs: &Inputs,
    path: &Path,
    reach: Option<&mut Reach>,
    budget: &Budget,
) -> Result<Option<Diagnostic>, Failure> {
    let name = named(Some(path)).map_or("<stdin>".to_owned(), |path| path.display().to_string());
    let mut bytes = Vec::new();
    let read = match named(Some(path)) {
        Some(path) => std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)),
        None => std::io::stdin().read_to_end(&mut bytes),
    };
    read.map_err(|cause| unreadable(&name, &cause))?;
    let in_file = |why: Diagnostic| Some(if why.is_in(&name) { why } else { why.note(format!("in {name}")) });
    let given = match inputs.given(&name, &bytes, budget)? {
        Ok(given) => given,
        Err(why) => return Ok(in_file(why)),
    };
    if let Some(why) =
        given.layout_fault.map_or_else(|| inputs.unsolvable(&given.clean, budget), |why| Ok(Some(why)))?
    {
        return Ok(in_file(why));
    }
    if let Some(reach) = reach {
        reach.add(inputs.puzzle.schema(), &given.clean.cases, budget)?;
    }
    Ok(None)
}
