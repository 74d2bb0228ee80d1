//! Files that appear whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The temporary folders that exist now, or `None` once the process is on its way out.
static UNFINISHED: Mutex<Option<BTreeSet<PathBuf>>> = Mutex::new(Some(BTreeSet::new()));

fn unfinished() -> MutexGuard<'static, Option<BTreeSet<PathBuf>>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary files of every write in progress, and makes every later write fail.
///
/// Call it before exiting on Ctrl-C, from an ordinary thread such as the `ctrlc` crate's.
pub fn remove_unfinished_files() {
    let mut unfinished = unfinished();
    for path in unfinished.take().into_iter().flatten() {
        // The process is about to exit, and has nobody left to tell.
        let _ = fs::remove_dir_all(path);
    }
}

/// Those of the file that an output replaces, if there is one and it may be replaced.
pub(super) fn permissions_to_inherit(target: &Path) -> io::Result<Option<Permissions>> {
    match fs::metadata(target) {
        Ok(existing) if !existing.is_file() => Err(io::Error::other("it is not a regular file")),
        // Renaming over a file needs no leave to write to it, so the system would not refuse.
        Ok(existing) if existing.permissions().readonly() => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"))
        }
        Ok(existing) => Ok(Some(existing.permissions())),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// A file that replaces its target on [`commit`](Self::commit). Dropping it leaves the target alone.
///
/// It is made in a hidden folder beside the target. Once that is removed, an encoder that outlives
/// this process cannot create the file again.
pub(super) struct PendingFile {
    folder: PathBuf,
    target: PathBuf,
    inherited: Option<Permissions>,
}

impl PendingFile {
    pub(super) fn create(target: &Path) -> io::Result<Self> {
        let inherited = permissions_to_inherit(target)?;
        // Reading the permissions has ruled out a cycle. Unlike `canonicalize`, this follows a dangling link.
        let mut target = std::path::absolute(target)?;
        while let Ok(destination) = fs::read_link(&target) {
            target = target.with_file_name("").join(destination);
        }

        if !target.with_file_name("").is_dir() {
            return Err(io::Error::new(ErrorKind::NotFound, "its folder does not exist"));
        }

        let mut unfinished = unfinished();
        let folders = unfinished.as_mut().ok_or(ErrorKind::Interrupted)?;
        let folder = tempfile::Builder::new()
            .prefix(".vkfx-")
            .disable_cleanup(true)
            .make_in(target.with_file_name(""), |path| fs::create_dir(path))?;
        folders.insert(folder.path().into());
        Ok(Self { folder: folder.path().into(), target, inherited })
    }

    /// Where to create the file.
    pub(super) fn path(&self) -> PathBuf {
        self.folder.join("output")
    }

    /// A place for an intermediate file, which is never kept.
    pub(super) fn scratch_path(&self) -> PathBuf {
        self.folder.join("scratch")
    }

    pub(super) fn commit(mut self) -> io::Result<()> {
        if let Some(permissions) = self.inherited.take() {
            // Some file systems report a full disk only now, and a power cut could otherwise leave
            // neither file. A new file has nothing to lose, and is spared the wait.
            File::options().write(true).open(self.path())?.sync_all()?;
            fs::set_permissions(self.path(), permissions)?;
        }
        fs::rename(self.path(), &self.target)
    }
}

impl Drop for PendingFile {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
        if let Some(folders) = unfinished().as_mut() {
            folders.remove(&self.folder);
        }
    }
}
