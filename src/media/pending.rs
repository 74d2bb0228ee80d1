//! Files that appear whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

/// The temporary files that exist now, or `None` once the process is on its way out.
static UNFINISHED: Mutex<Option<BTreeSet<PathBuf>>> = Mutex::new(Some(BTreeSet::new()));

fn unfinished() -> MutexGuard<'static, Option<BTreeSet<PathBuf>>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary file of every write in progress, and makes every later write fail.
///
/// Call it before exiting on Ctrl-C, from an ordinary thread such as the `ctrlc` crate's.
pub fn remove_unfinished_files() {
    let mut unfinished = unfinished();
    for path in unfinished.take().into_iter().flatten() {
        // The process is about to exit, and has nobody left to tell.
        let _ = fs::remove_file(path);
    }
}

/// A temporary file beside its target, which it replaces on [`commit`](Self::commit).
/// Dropping it instead leaves the target as it was.
pub(super) struct PendingFile {
    temporary: NamedTempFile,
    target: PathBuf,
    inherited: Option<Permissions>,
    _listing: Listing,
}

/// An entry in [`UNFINISHED`], which lasts as long as this value.
struct Listing(PathBuf);

impl Drop for Listing {
    fn drop(&mut self) {
        if let Some(paths) = unfinished().as_mut() {
            paths.remove(&self.0);
        }
    }
}

impl PendingFile {
    pub(super) fn create(target: &Path) -> io::Result<Self> {
        let inherited = match fs::metadata(target) {
            Ok(existing) if existing.is_file() => Some(existing.permissions()),
            Ok(_) => return Err(io::Error::other("it is not a regular file")),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        // `metadata` has ruled out a cycle. Unlike `canonicalize`, this follows a dangling link.
        let mut target = std::path::absolute(target)?;
        while let Ok(destination) = fs::read_link(&target) {
            target = target.with_file_name("").join(destination);
        }

        let mut options = File::options();
        options.write(true).create_new(true);
        let mut unfinished = unfinished();
        let paths = unfinished.as_mut().ok_or(ErrorKind::Interrupted)?;
        // Opening the file ourselves gives it the usual permissions, not a temporary file's.
        let temporary = tempfile::Builder::new()
            .prefix(".vkfx-")
            .suffix(".part")
            .make_in(target.with_file_name(""), |path| options.open(path))?;
        paths.insert(temporary.path().into());
        Ok(Self { _listing: Listing(temporary.path().into()), temporary, target, inherited })
    }

    pub(super) fn file(&self) -> &File {
        self.temporary.as_file()
    }

    pub(super) fn commit(self) -> io::Result<()> {
        if let Some(permissions) = self.inherited {
            self.temporary.as_file().set_permissions(permissions)?;
        }
        self.temporary.persist(self.target)?;
        Ok(())
    }
}
