//! The one rule for what a command may replace, which `docs/commands.md` gives under "Writing to a file".
//!
//! - No output is a file that the command reads, or another of its outputs: [`keep_apart`].
//! - Beyond that, a flag that names a file is leave to replace it. Without such a flag, what the file holds
//!   decides: [`Leave`].
//! - Only a whole result replaces a file, and a stream is added to: [`Draft`](super::draft::Draft).

use std::fs;
use std::path::{Path, PathBuf};

use bestplay_text::{Diagnostic, Reader, unreadable};
use same_file::Handle;

use super::draft::place;

/// The path, unless it stands for standard input or output.
pub(super) fn named(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| *path != Path::new("-"))
}

/// A file, whichever link or spelling leads to it.
#[derive(PartialEq)]
enum Identity {
    Existing(Handle),
    New(PathBuf),
}

fn identity(path: &Path) -> Option<Identity> {
    // Opening a pipe could wait for ever.
    if path.is_file()
        && let Ok(handle) = Handle::from_path(path)
    {
        return Some(Identity::Existing(handle));
    }
    place(path).ok()?.map(Identity::New)
}

fn is_stream(path: &Path) -> bool {
    matches!(place(path), Ok(None))
}

/// Refuses an output that is one of `sources`, or that would replace another output. Standard output and
/// standard error are outputs of every command.
pub(super) fn keep_apart(outputs: &[Option<&Path>], sources: &[&Path]) -> Result<(), Diagnostic> {
    let mut earlier: Vec<(Identity, bool)> = Vec::new();
    for path in outputs.iter().filter_map(|path| named(*path)) {
        let Some(file) = identity(path) else { continue };
        let refuse = |what: &str| Err(Diagnostic::new(format!("{} is {what}", path.display())));
        let is_behind =
            |stream: std::io::Result<Handle>| stream.is_ok_and(|it| Identity::Existing(it) == file);
        let is_read = |source: &&Path| match named(Some(source)) {
            Some(source) => identity(source).as_ref() == Some(&file),
            None => is_behind(Handle::stdin()),
        };
        if sources.iter().any(is_read) {
            return refuse("both the input and the output");
        }
        let replaces = !is_stream(path);
        if earlier.iter().any(|(other, other_replaces)| *other == file && (replaces || *other_replaces)) {
            return refuse("named for two outputs");
        }
        if replaces && (is_behind(Handle::stdout()) || is_behind(Handle::stderr())) {
            return refuse("named for two outputs: standard output or standard error goes there too");
        }
        earlier.push((file, replaces));
    }
    Ok(())
}

/// What may be replaced where no flag names the file.
pub(super) enum Leave<'a> {
    /// For a file of `--count`: anything under `--force`, and otherwise only the same text.
    Pack { is_forced: bool },
    /// For the report of `check`, which a glob can name by mistake: anything but what may be a test.
    Report { may_be_test: &'a dyn Fn(&[u8]) -> bool },
}

impl Leave<'_> {
    /// Refuses to let `text` replace what is at `path`, unless this allows it.
    pub(super) fn allow(&self, path: &Path, text: &str) -> Result<(), Diagnostic> {
        if matches!(self, Leave::Pack { is_forced: true }) || !path.is_file() || is_stream(path) {
            return Ok(());
        }
        let name = path.display().to_string();
        let old = fs::read(path).map_err(|cause| unreadable(&name, &cause))?;
        match self {
            _ if old == text.as_bytes() => Ok(()),
            Leave::Pack { .. } => {
                Err(Diagnostic::new(format!("{name} exists, with other contents"))
                    .help("--force replaces it"))
            }
            Leave::Report { may_be_test } if !is_blank(&old) && may_be_test(&old) => {
                Err(Diagnostic::new(format!("{name} may be a test, so the report does not replace it"))
                    .help("`check` judges one output at a time; `validate` takes many inputs"))
            }
            Leave::Report { .. } => Ok(()),
        }
    }
}

pub(super) fn is_blank(file: &[u8]) -> bool {
    Reader::new("", file).and_then(|mut text| text.is_at_end()).unwrap_or(false)
}
