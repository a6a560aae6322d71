//! A fresh folder for each run of a program that reads and writes named files.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use bestplay_text::Diagnostic;
use tempfile::TempDir;

pub struct Files {
    /// `None` for standard input.
    pub(super) input: Option<PathBuf>,
    /// `None` for standard output.
    pub(super) output: Option<PathBuf>,
    /// Holds the folders of all runs.
    root: TempDir,
}

/// `None` for the standard stream.
fn plain_name(path: &Path) -> Result<Option<PathBuf>, Diagnostic> {
    match path.components().filter(|part| *part != Component::CurDir).collect::<Vec<_>>()[..] {
        _ if path.as_os_str() == "-" => Ok(None),
        [Component::Normal(name)] => Ok(Some(PathBuf::from(name))),
        _ => Err(Diagnostic::new(format!("--files takes plain file names, not `{}`", path.display()))
            .note("each run has a fresh folder")),
    }
}

impl Files {
    pub fn new(input: &Path, output: &Path) -> Result<Files, Diagnostic> {
        let input = plain_name(input)?;
        let output = plain_name(output)?;
        let root = tempfile::Builder::new().prefix("bestplay-").tempdir().map_err(super::no_scratch)?;
        Ok(Files { input, output, root })
    }

    /// What to remove if there is no time to drop this.
    pub fn root(&self) -> &Path {
        self.root.path()
    }

    pub(super) fn folder(&self, input: &[u8]) -> io::Result<TempDir> {
        let folder = TempDir::new_in(&self.root)?;
        if let Some(name) = &self.input {
            std::fs::write(folder.path().join(name), input)?;
        }
        Ok(folder)
    }

    /// The command, to run in `folder`. Its words that name something here go on naming it.
    pub(super) fn command(&self, words: &[OsString], folder: &Path) -> io::Result<Command> {
        let here = std::env::current_dir()?;
        let located = |word: &OsStr| {
            let path = Path::new(word);
            let mut own_names = self.input.iter().chain(&self.output);
            let is_ours = own_names.any(|own| path.strip_prefix(".").unwrap_or(path) == own);
            (!is_ours && word != "-" && path.exists()).then(|| here.join(path).into_os_string())
        };
        let argument = |word: &OsString| {
            let after_sign = || {
                let (flag, value) =
                    word.to_str()?.split_once('=').filter(|(flag, _)| flag.starts_with('-'))?;
                Some([format!("{flag}=").into(), located(value.as_ref())?].into_iter().collect())
            };
            located(word).or_else(after_sign).unwrap_or_else(|| word.clone())
        };
        // A bare name is looked up on the path, even if a file here has it.
        let program = located(&words[0]).filter(|_| Path::new(&words[0]).components().count() > 1);
        let mut command = Command::new(program.as_ref().unwrap_or(&words[0]));
        command.args(words[1..].iter().map(argument)).current_dir(folder);
        // `java Main` looks in the working folder without naming it.
        if std::env::var_os("CLASSPATH").is_none() {
            command.env("CLASSPATH", &here);
        }
        Ok(command)
    }
}
