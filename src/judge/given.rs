//! Inputs that other people have made: in files, or by their own generators.

use std::fs;
use std::path::{Path, PathBuf};

use super::inputs::{Input, Inputs};
use crate::base::budget::Budget;
use crate::input;
use crate::puzzle::{Failure, Want};
use crate::text::{Diagnostic, Reader, unreadable};

/// The files of a folder that are no inputs, if none ends in `.in`.
const OTHER_EXTENSIONS: [&str; 10] = ["a", "ans", "out", "res", "sol", "desc", "hint", "yaml", "md", "game"];

/// Its values are those of a valid test.
pub(crate) struct Given {
    /// The same values, as `gen` would write them.
    pub(crate) clean: Input,
    /// Where it departs from that.
    pub(crate) layout_fault: Option<Diagnostic>,
}

impl Inputs<'_> {
    /// The inner error says why its values are no valid test.
    pub(crate) fn given(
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
    pub(crate) fn unsolvable(&self, input: &Input, budget: &Budget) -> Result<Option<Diagnostic>, Failure> {
        for values in input.cases.iter().filter(|_| self.puzzle.assumes_solvable()) {
            let case = self.puzzle.case(values, self.settings, budget)?;
            match case.solve(&case.start(), &Want::SCORE, budget) {
                Err(Failure::Unsolvable(why)) => return Ok(Some(why)),
                Ok(_) | Err(Failure::Unbounded(..)) => {}
                Err(failure) => return Err(failure),
            }
        }
        Ok(None)
    }
}

/// The inputs in a folder and those below it, with numbers in their names taken by value.
pub(crate) fn tests_in(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut files = Vec::new();
    let mut folders = vec![folder.to_owned()];
    while let Some(next) = folders.pop() {
        let refusal = |cause| unreadable(&next.display().to_string(), &cause);
        for entry in fs::read_dir(&next).map_err(refusal)? {
            let entry = entry.map_err(refusal)?;
            match entry.file_type().map_err(refusal)? {
                _ if entry.file_name().as_encoded_bytes().starts_with(b".") => {}
                kind if kind.is_dir() => folders.push(entry.path()),
                _ if entry.path().is_file() => files.push(entry.path()),
                _ => {}
            }
        }
    }
    let ends_in =
        |path: &Path, ends: &[&str]| path.extension().is_some_and(|end| ends.iter().any(|it| end == *it));
    match files.iter().any(|path| ends_in(path, &["in"])) {
        true => files.retain(|path| ends_in(path, &["in"])),
        false => files.retain(|path| !ends_in(path, &OTHER_EXTENSIONS)),
    }
    files.sort_by_cached_key(|path| natural(&path.to_string_lossy()));
    if files.is_empty() {
        return Err(Diagnostic::new(format!("{} holds no tests", folder.display()))
            .help("tests are named like 01.in"));
    }
    Ok(files)
}

/// A name in runs of digits and of other bytes, where the shorter number comes first.
fn natural(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.to_vec())).collect()
}
