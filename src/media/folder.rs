//! Folders.

use std::fs;
use std::path::{Path, PathBuf};

use super::Error;
use super::error::{reading, writing};

/// Everything in a folder, in no order.
pub(crate) fn list_folder(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    reading(folder, || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect())
}

/// Creates the folders on the way to a file.
pub(crate) fn create_folder_for(file: &Path) -> Result<(), Error> {
    writing(file, || Ok(file.parent().map_or(Ok(()), fs::create_dir_all)?))
}
