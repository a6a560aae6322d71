//! Keeps the smallest failure that `stress` has found, on disk too, so that no end of ours loses it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bestplay_text::Diagnostic;
use bestplay_tools::judge::Report;

use super::output::save;
use super::{tell, watchdog};

#[derive(Default)]
pub(super) struct Keeper(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    /// Until it is taken to be printed.
    report: Option<Report>,
    has_finding: bool,
    /// The name of our file, and the input in it.
    file: Option<(String, String)>,
    /// Why the latest input is not in it.
    error: Option<Diagnostic>,
}

impl Keeper {
    pub(super) fn keep(&self, report: Report) {
        // A signal that reached the program as well as us must not pass for a crash.
        let _whole = watchdog::postpone();
        let mut kept = self.lock();
        kept.error = match &report.finding {
            Some(finding) => kept.save(&finding.input).err(),
            None => {
                // The failure was withdrawn.
                if let Some((name, _)) = kept.file.take() {
                    let _ = fs::remove_file(name);
                }
                None
            }
        };
        kept.has_finding = report.finding.is_some();
        kept.report = Some(report);
    }

    pub(super) fn has_finding(&self) -> bool {
        self.lock().has_finding
    }

    /// The report, only once, and the name of the file that holds its input.
    pub(super) fn take(&self) -> Option<(Report, Option<String>)> {
        let mut kept = self.lock();
        let report = kept.report.take()?;
        let name = kept.file.take().map(|(name, _)| name);
        let Some(mut error) = kept.error.take() else { return Some((report, name)) };
        if let Some(name) = name {
            error = error.note(format!("{name} holds another input on which the program fails"));
        }
        tell(error.styled());
        Some((report, None))
    }

    fn lock(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Kept {
    fn save(&mut self, input: &str) -> Result<(), Diagnostic> {
        let name = match &self.file {
            Some((name, saved)) if saved == input && Path::new(name).exists() => return Ok(()),
            Some((name, _)) => {
                save(&[(Some(Path::new(name)), input.to_owned())], &[])
                    .map_err(|failure| failure.message())?;
                name.clone()
            }
            None => {
                create(input).map_err(|cause| Diagnostic::new(format!("cannot save the input: {cause}")))?
            }
        };
        self.file = Some((name, input.to_owned()));
        Ok(())
    }
}

/// Saves the input under a name that no file has.
fn create(input: &str) -> io::Result<String> {
    let mut name = "counterexample.in".to_owned();
    let mut number = 1;
    let mut file = loop {
        match File::create_new(&name) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => number += 1,
            file => break file?,
        }
        name = format!("counterexample-{number}.in");
    };
    if let Err(cause) = file.write_all(input.as_bytes()) {
        // Half an input would mislead.
        let _ = fs::remove_file(&name);
        return Err(cause);
    }
    Ok(name)
}
