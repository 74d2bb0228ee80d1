//! Assets in files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::AssetLoader;

/// Reads shaders, presets and `.cube` files from the file system. It has no codec, so it decodes no
/// pictures; the loader of `vkfx-media` adds those.
#[derive(Clone, Copy, Debug)]
pub struct FileSystem;

impl AssetLoader for FileSystem {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(path)?))
    }

    fn is_file(&self, path: &Path) -> io::Result<bool> {
        Ok(fs::metadata(path)?.is_file())
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        fs::canonicalize(path).unwrap_or_else(|_| path.into())
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().into()).collect()
    }
}
