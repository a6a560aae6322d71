//! A file that is written beside its place, and takes that place only when it is whole.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::watchdog::{self, Cleanup};

/// Dropping it, or ending the program, leaves the file that was there as it was.
pub(super) enum Draft {
    Beside {
        file: NamedTempFile,
        place: PathBuf,
        _cleanup: Cleanup,
    },
    /// Devices and pipes cannot be replaced.
    Direct(File),
}

impl Draft {
    pub(super) fn new(path: &Path) -> io::Result<Draft> {
        let existing = fs::metadata(path).ok();
        // /dev/stdout may stand for a file that is open.
        if existing.as_ref().is_some_and(|file| !file.is_file()) || path == Path::new("/dev/stdout") {
            return File::options().append(true).open(path).map(Draft::Direct);
        }
        if existing.as_ref().is_some_and(|file| file.permissions().readonly()) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        // A symbolic link stays, and its target is replaced.
        let place = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = place.parent().unwrap_or(Path::new("."));
        watchdog::catch_signals();
        let file =
            tempfile::Builder::new().prefix(".bestplay-").make_in(folder, |path| File::create_new(path))?;
        let draft_path = file.path().to_owned();
        let _cleanup = watchdog::on_abort(move || drop(fs::remove_file(&draft_path)));
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Draft::Beside { file, place, _cleanup })
    }

    pub(super) fn file(&self) -> &File {
        match self {
            Draft::Beside { file, .. } => file.as_file(),
            Draft::Direct(file) => file,
        }
    }

    pub(super) fn keep(self) -> io::Result<()> {
        match self {
            Draft::Beside { file, place, _cleanup } => {
                file.persist(place).map(drop).map_err(|failed| failed.error)
            }
            Draft::Direct(_) => Ok(()),
        }
    }
}
