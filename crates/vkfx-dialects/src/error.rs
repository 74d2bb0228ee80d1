//! Errors, and the places in a user's files that they point to.

use std::path::{Path, PathBuf};

pub(crate) use vkfx_build::text::place::{Fault, FileId, Place, Result};
use vkfx_ir::Diagnostic;

/// The files and tabs that a program is made of.
pub(crate) struct Files(Vec<(PathBuf, Option<String>)>);

impl Files {
    pub fn new(main: &Path) -> Self {
        // Entries 0 and 1 are the prelude and the main file. Errors in the prelude are reported against the
        // main file.
        Self(vec![(main.into(), None); 2])
    }

    pub fn add(&mut self, path: &Path, tab: Option<&str>) -> FileId {
        self.0.push((path.into(), tab.map(Into::into)));
        FileId(self.0.len() as u32 - 1)
    }

    pub fn path(&self, file: FileId) -> &Path {
        &self.0[file.0 as usize].0
    }

    /// Resolves `name` relative to the folder of `file`.
    pub fn beside(&self, file: FileId, name: &str) -> PathBuf {
        self.path(file).parent().unwrap_or(Path::new("")).join(name)
    }

    pub fn explain(&self, Fault { place, message }: Fault) -> Diagnostic {
        let (path, tab) = self.0.get(place.file.0 as usize).unwrap_or(&self.0[0]).clone();
        Diagnostic {
            path,
            tab,
            line: (place.file != FileId::PRELUDE).then_some(place.line),
            message,
        }
    }
}
