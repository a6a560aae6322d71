//! Where answers go. A file is replaced only by a whole answer.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf, absolute};

use clap::Args;
use same_file::Handle;

use super::draft::Draft;
use super::{Status, is_silent, progress};
use crate::puzzle::Failure;
use crate::text::Diagnostic;

#[derive(Args)]
pub(super) struct OutputArgs {
    /// Write to FILE, which is left as it was if the command fails
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Print one JSON object a line
    #[arg(long)]
    pub(super) json: bool,
}

/// Something that writes an answer.
pub(super) trait Writing: FnOnce(&mut dyn Write) -> Result<Status, Failure> {}
impl<F: FnOnce(&mut dyn Write) -> Result<Status, Failure>> Writing for F {}

impl OutputArgs {
    /// Runs `work` on the chosen output, which must not be one of `sources`.
    pub(super) fn write(&self, sources: &[&Path], work: impl Writing) -> Result<Status, Failure> {
        if is_silent() {
            return work(&mut io::sink());
        }
        let Some(path) = named(self.output.as_deref()) else { return to_stdout(work) };
        let draft = draft(path, sources)?;
        match buffered(draft.file(), work) {
            Ok(Status::Done) => draft.keep().map(|()| Status::Done).map_err(|cause| unwritable(path, cause)),
            Err(Failure::Output(cause)) => Err(unwritable(path, cause)),
            other => other,
        }
    }
}

/// Writes each text to its file, or without one to standard output. No file is replaced until all are written.
pub(super) fn save(texts: &[(Option<&Path>, String)], sources: &[&Path]) -> Result<Status, Failure> {
    if is_silent() {
        return Ok(Status::Done);
    }
    let mut drafts: Vec<(&Path, Draft)> = Vec::new();
    for (path, text) in texts {
        let Some(path) = named(*path) else {
            print(text)?;
            continue;
        };
        if drafts.iter().any(|(other, _)| absolute(other).ok() == absolute(path).ok()) {
            return Err(Diagnostic::new(format!("{} is named for two outputs", path.display())).into());
        }
        let draft = draft(path, sources)?;
        draft.file().write_all(text.as_bytes()).map_err(|cause| unwritable(path, cause))?;
        drafts.push((path, draft));
    }
    for (path, draft) in drafts {
        draft.keep().map_err(|cause| unwritable(path, cause))?;
    }
    Ok(Status::Done)
}

/// For the files of `--count`.
pub(super) fn make_folder(folder: &Path) -> Result<(), Diagnostic> {
    if named(Some(folder)).is_none() {
        return Err(Diagnostic::new("--count writes files, so -o must name a folder"));
    }
    std::fs::create_dir_all(folder)
        .map_err(|cause| Diagnostic::new(format!("cannot make the folder {}: {cause}", folder.display())))
}

pub(super) fn print(text: &str) -> Result<Status, Failure> {
    to_stdout(|out: &mut dyn Write| Ok(out.write_all(text.as_bytes()).map(|()| Status::Done)?))
}

pub(super) fn to_stdout(work: impl Writing) -> Result<Status, Failure> {
    buffered(progress::Beneath(io::stdout().lock()), work)
}

/// The path, unless it stands for standard input or output.
pub(super) fn named(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| *path != Path::new("-"))
}

fn draft(path: &Path, sources: &[&Path]) -> Result<Draft, Failure> {
    // Opening a pipe could wait for ever.
    let file = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let source = |source: &&Path| named(Some(source)).map_or_else(|| Handle::stdin().ok(), file);
    if file(path).is_some_and(|target| sources.iter().filter_map(source).any(|source| source == target)) {
        return Err(Diagnostic::new(format!("{} is both the input and the output", path.display())).into());
    }
    Draft::new(path).map_err(|cause| unwritable(path, cause))
}

fn unwritable(path: &Path, cause: io::Error) -> Failure {
    match cause.kind() {
        io::ErrorKind::BrokenPipe => Failure::Output(cause),
        _ => Diagnostic::new(format!("cannot write {}: {cause}", path.display())).into(),
    }
}

fn buffered(out: impl Write, work: impl Writing) -> Result<Status, Failure> {
    let mut out = BufWriter::new(out);
    let status = work(&mut out);
    let flushed = out.flush();
    let status = status?;
    flushed?;
    Ok(status)
}
