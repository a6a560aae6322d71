//! Where answers go. A file is replaced only by a whole answer.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::draft::Draft;
use super::replacing::keep_apart;
pub(super) use super::replacing::named;
use super::{Status, is_silent, listener, progress};
use bestplay_puzzle::Failure;
use bestplay_text::Diagnostic;

#[derive(Args)]
pub(super) struct OutputArgs {
    /// Write to FILE, which is left as it was if the command fails
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,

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
        let Some(path) = named(self.output.as_deref()) else {
            return to_stdout(|out: &mut dyn Write| {
                let outcome = work(out);
                if let (true, Err(Failure::Stopped(..)), Some(stats)) =
                    (self.json, &outcome, listener::json_at_limit())
                {
                    writeln!(out, "{}", serde_json::json!({ "stats": stats }))?;
                }
                outcome
            });
        };
        keep_apart(&[Some(path)], sources)?;
        let (draft, file) = Draft::new(path).map_err(|cause| unwritable(path, cause))?;
        match buffered(file, work) {
            // Only `--anytime` has written an answer at a limit.
            Ok(status @ (Status::Done | Status::Stopped)) => {
                draft.keep().map(|()| status).map_err(|cause| unwritable(path, cause))
            }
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
    keep_apart(&texts.iter().map(|(path, _)| *path).collect::<Vec<_>>(), sources)?;
    let mut drafts = Drafts::default();
    for (path, text) in texts {
        match named(*path) {
            Some(path) => drafts.add(path, text)?,
            None => drop(print(text)?),
        }
    }
    drafts.keep().map(|()| Status::Done)
}

/// Files that take their places together.
#[derive(Default)]
pub(super) struct Drafts(Vec<(PathBuf, Draft)>);

impl Drafts {
    pub(super) fn add(&mut self, path: &Path, text: &str) -> Result<(), Failure> {
        let (draft, mut file) = Draft::new(path).map_err(|cause| unwritable(path, cause))?;
        file.write_all(text.as_bytes()).map_err(|cause| unwritable(path, cause))?;
        self.0.push((path.to_owned(), draft));
        Ok(())
    }

    pub(super) fn keep(self) -> Result<(), Failure> {
        self.0
            .into_iter()
            .try_for_each(|(path, draft)| draft.keep().map_err(|cause| unwritable(&path, cause)))
    }
}

pub(super) fn print(text: &str) -> Result<Status, Failure> {
    to_stdout(|out: &mut dyn Write| Ok(out.write_all(text.as_bytes()).map(|()| Status::Done)?))
}

pub(super) fn to_stdout(work: impl Writing) -> Result<Status, Failure> {
    buffered(progress::Beneath(io::stdout().lock()), work)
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
