//! A file that is written beside its place, and takes that place only when it is whole.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::TempPath;

use super::watchdog::{self, Cleanup};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Dropping it, or ending the program, leaves the file that was there as it was.
pub(super) enum Draft {
    Beside {
        path: TempPath,
        place: PathBuf,
        _cleanup: Cleanup,
    },
    /// What is added to a stream is there at once.
    Direct,
}

impl Draft {
    /// Also gives the file to write to. A draft can outlive it, so a thousand drafts hold no descriptors.
    pub(super) fn new(path: &Path) -> io::Result<(Draft, File)> {
        let Some(place) = place(path)? else { return Ok((Draft::Direct, open_stream(path)?)) };
        let permissions = fs::metadata(&place).ok().map(|existing| existing.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let folder = place.parent().unwrap_or(Path::new("."));
        watchdog::catch_signals();
        let draft =
            tempfile::Builder::new().prefix(".bestplay-").make_in(folder, |path| File::create_new(path))?;
        let (file, path) = draft.into_parts();
        let draft_path = path.to_path_buf();
        let _cleanup = watchdog::on_abort(move || drop(fs::remove_file(&draft_path)));
        if let Some(permissions) = permissions {
            file.set_permissions(permissions)?;
        }
        Ok((Draft::Beside { path, place, _cleanup }, file))
    }

    pub(super) fn keep(self) -> io::Result<()> {
        match self {
            Draft::Beside { path, place, _cleanup } => path.persist(place).map_err(|failed| failed.error),
            Draft::Direct => Ok(()),
        }
    }
}

/// The one spelling of the file that writing to `path` would make or replace. A symbolic link stands for its
/// target, even if that does not exist yet.
///
/// A stream has none: a device, a pipe, or an open descriptor. After `2>>log`, `/dev/stderr` links to
/// `/proc/self/fd/2` and that to `log`, so the links are followed one at a time to notice the descriptor.
pub(super) fn place(path: &Path) -> io::Result<Option<PathBuf>> {
    if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
        return Ok(None);
    }
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return Err(io::ErrorKind::NotFound.into());
        };
        if path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        let folder = fs::canonicalize(folder)?;
        if folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd") {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(Some(folder.join(name))),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// Opens a stream to add to it.
fn open_stream(path: &Path) -> io::Result<File> {
    // Opened anew, the file behind `>log` would get a second offset, and later writes would cover ours.
    if path.is_file() {
        let target = Handle::from_path(path).ok();
        let mut ours = [Handle::stdout(), Handle::stderr()].into_iter().flatten();
        if let Some(stream) = ours.find(|stream| Some(stream) == target.as_ref()) {
            return stream.as_file().try_clone();
        }
    }
    File::options().append(true).open(path)
}
