//! Other people's test files, which stay outside the project.

use std::fs;
use std::path::{Path, PathBuf};

/// The public test files of one kind, or none if `VKFX_TEST_IMAGES` does not name their folder.
pub fn public_files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let Some(root) = std::env::var_os("VKFX_TEST_IMAGES") else {
        eprintln!("skipped: VKFX_TEST_IMAGES does not name the folder that holds {folder}/");
        return Vec::new();
    };
    let entries = fs::read_dir(Path::new(&root).join(folder)).unwrap();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| path.extension().is_some_and(|found| found == extension));
    files.sort();
    assert!(!files.is_empty());
    files
}
