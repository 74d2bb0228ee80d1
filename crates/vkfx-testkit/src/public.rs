//! Other people's test files, which stay outside the project.

use std::fs;
use std::path::{Path, PathBuf};

/// The public test files of one kind, from the folder that `VKFX_TEST_IMAGES` names.
///
/// A test that calls this is marked `#[ignore]`, so that it shows as skipped, and has `public_files`
/// in its name. `scripts/test` runs those tests when the variable is set, as it always is in CI.
pub fn public_files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let root = std::env::var_os("VKFX_TEST_IMAGES").expect("VKFX_TEST_IMAGES is not set");
    let folder = Path::new(&root).join(folder);
    let entries =
        fs::read_dir(&folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| path.extension().is_some_and(|found| found == extension));
    files.sort();
    assert!(!files.is_empty());
    files
}
