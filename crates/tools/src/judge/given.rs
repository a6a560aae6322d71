//! Inputs that other people have made: in files, or by their own generators.

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use bestplay_base::budget::Budget;
use bestplay_input as input;
use bestplay_puzzle::{Failure, Want};
use bestplay_text::{Diagnostic, Reader, unreadable};

use super::inputs::{Input, Inputs};

/// Of answers and notes.
const OTHER_EXTENSIONS: [&str; 10] = ["a", "ans", "out", "res", "sol", "desc", "hint", "yaml", "md", "game"];

/// Its values are those of a valid test.
pub struct Given {
    /// The same values, as `gen` would write them.
    pub clean: Input,
    /// Where it departs from that.
    pub layout_fault: Option<Diagnostic>,
}

impl Inputs<'_> {
    /// The inner error says why its values are no valid test.
    pub fn given(
        &self,
        name: &str,
        bytes: &[u8],
        budget: &Budget,
    ) -> Result<Result<Given, Diagnostic>, Failure> {
        let schema = self.puzzle.schema();
        let read = Reader::new(name, bytes).map_err(input::Error::from);
        let cases =
            match read.and_then(|mut reader| input::read_test(schema, &mut reader, self.settings, budget)) {
                Err(input::Error::Refused(why)) => return Ok(Err(why)),
                cases => cases?,
            };
        let text = input::write(schema, &cases);
        Ok(Ok(Given { layout_fault: input::layout_fault(name, bytes, &text), clean: Input { text, cases } }))
    }

    /// Why an input breaks `assume solvable`, if it does.
    pub fn unsolvable(&self, input: &Input, budget: &Budget) -> Result<Option<Diagnostic>, Failure> {
        if !self.puzzle.assumes_solvable() {
            return Ok(None);
        }
        for values in &input.cases {
            let case = self.puzzle.case(values, self.settings, budget)?;
            let unless_unbounded = |solved| match solved {
                Err(Failure::Unbounded(..)) => Ok(()),
                solved => solved,
            };
            let solved = match case.each() {
                Some(each) => each.solve_all(&|_| Want::SCORE, budget, &mut |answer| {
                    unless_unbounded(answer.found.map(drop))
                }),
                None => unless_unbounded(case.solve(&case.start(), &Want::SCORE, budget).map(drop)),
            };
            match solved {
                Err(Failure::Unsolvable(why)) => return Ok(Some(why)),
                solved => solved?,
            }
        }
        Ok(None)
    }
}

/// The inputs in a folder and those below it, with numbers in their names taken by value. Then all that is passed over,
/// but for those inputs' own answers and notes.
pub fn tests_in(folder: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>), Diagnostic> {
    let (files, mut others) = files_in(folder)?;
    let ends_in = |path: &Path, ends: &[&str]| {
        path.extension().is_some_and(|end| ends.iter().any(|it| end.eq_ignore_ascii_case(it)))
    };
    let has_in = files.iter().any(|path| ends_in(path, &["in"]));
    let is_test =
        |path: &PathBuf| if has_in { ends_in(path, &["in"]) } else { !ends_in(path, &OTHER_EXTENSIONS) };
    let (mut tests, rest): (Vec<_>, Vec<_>) = files.into_iter().partition(is_test);
    if tests.is_empty() {
        return Err(Diagnostic::new(format!("{} holds no tests", folder.display()))
            .help("tests are named like 01.in"));
    }
    let stems: HashSet<_> = tests.iter().map(|test| test.with_extension("")).collect();
    let belongs = |path: &Path| ends_in(path, &OTHER_EXTENSIONS) && stems.contains(&path.with_extension(""));
    others.extend(rest.into_iter().filter(|path| !belongs(path)));
    for paths in [&mut tests, &mut others] {
        paths.sort_by_cached_key(|path| natural(&path.to_string_lossy()));
    }
    Ok((tests, others))
}

/// The files in a folder and those below it, and then what is hidden or is no plain file.
fn files_in(folder: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>), Diagnostic> {
    let (mut files, mut others) = (Vec::new(), Vec::new());
    let mut folders = VecDeque::from([folder.to_owned()]);
    let mut seen = HashSet::new();
    while let Some(next) = folders.pop_front() {
        let refusal = |cause| unreadable(&next.display().to_string(), &cause);
        if !seen.insert(fs::canonicalize(&next).map_err(refusal)?) {
            continue;
        }
        let mut entries: Vec<_> = fs::read_dir(&next).and_then(Iterator::collect).map_err(refusal)?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let path = entry.path();
            match fs::metadata(&path) {
                _ if entry.file_name().as_encoded_bytes().starts_with(b".") => others.push(path),
                // Links wait, so that a folder which is reached twice goes by its own name.
                Ok(target) if target.is_dir() && path.is_symlink() => folders.push_back(path),
                Ok(target) if target.is_dir() => folders.push_front(path),
                Ok(target) if !target.is_file() => others.push(path),
                // A broken link is a test that cannot be read.
                _ => files.push(path),
            }
        }
    }
    Ok((files, others))
}

/// A name in runs of digits and of other bytes, where the shorter number comes first.
fn natural(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.to_vec())).collect()
}
