//! The numbered files that `--count` writes to a folder.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bestplay_puzzle::Failure;
use bestplay_text::Diagnostic;

use super::draft::place;
use super::output::{Drafts, named};
use super::replacing::{Leave, keep_apart};
use super::watchdog;

pub(super) struct Pack {
    pub(super) folder: PathBuf,
    pub(super) count: u64,
    /// The highest number that has a file in the folder already, or 0.
    last_old: u64,
    written: AtomicU64,
}

impl Pack {
    pub(super) fn new(folder: &Path, count: u64, extensions: &[&str]) -> Result<Pack, Diagnostic> {
        if named(Some(folder)).is_none() {
            return Err(Diagnostic::new("--count writes files, so -o must name a folder"));
        }
        let mut pack = Pack { folder: folder.to_owned(), count, last_old: 0, written: AtomicU64::new(0) };
        let entries = match fs::read_dir(folder) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(pack),
            entries => entries.map_err(|cause| pack.no_folder(cause))?,
        };
        for entry in entries {
            let path = entry.map_err(|cause| pack.no_folder(cause))?.path();
            let number = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
            if let Some(number) = number.filter(|number| *number <= count)
                && extensions.iter().any(|extension| pack.path(number, extension).symlink_metadata().is_ok())
            {
                pack.last_old = pack.last_old.max(number);
            }
        }
        Ok(pack)
    }

    pub(super) fn name(&self, number: u64) -> String {
        let width = self.count.to_string().len().max(2);
        format!("{number:0width$}")
    }

    pub(super) fn path(&self, number: u64, extension: &str) -> PathBuf {
        self.folder.join(format!("{}.{extension}", self.name(number)))
    }

    pub(super) fn has_old_files(&self) -> bool {
        self.last_old > 0
    }

    /// How many numbers have their files in place.
    pub(super) fn written(&self) -> u64 {
        self.written.load(Relaxed)
    }

    /// Writes the texts that `make` gives for each number up to `last`, each with its extension.
    ///
    /// They stay drafts until the last old file has been passed, so a refusal or a failure changes nothing. From then
    /// on each number is kept as soon as it is made.
    pub(super) fn write<'a>(
        &self,
        last: u64,
        is_forced: bool,
        sources: &[&Path],
        mut make: impl FnMut(u64) -> Result<Vec<(&'a str, String)>, Failure>,
    ) -> Result<(), Failure> {
        let mut drafts = Drafts::default();
        let mut places = HashSet::new();
        for number in 1..=last {
            let texts = make(number)?;
            fs::create_dir_all(&self.folder).map_err(|cause| self.no_folder(cause))?;
            for (extension, text) in texts {
                let path = self.path(number, extension);
                keep_apart(&[Some(&path)], sources)?;
                if self.has_old_files()
                    && let Ok(Some(place)) = place(&path)
                    && !places.insert(place)
                {
                    return Err(
                        Diagnostic::new(format!("{} is named for two outputs", path.display())).into()
                    );
                }
                Leave::Pack { is_forced }.allow(&path, &text)?;
                drafts.add(&path, &text)?;
            }
            if number >= self.last_old.min(last) {
                let _whole = watchdog::postpone();
                std::mem::take(&mut drafts).keep()?;
                self.written.store(number, Relaxed);
            }
        }
        Ok(())
    }

    fn no_folder(&self, cause: std::io::Error) -> Diagnostic {
        Diagnostic::new(format!("cannot make the folder {}: {cause}", self.folder.display()))
    }
}
