//! Errors, and the places in a user's files that they point to.

use std::fmt;
use std::path::{Path, PathBuf};

pub(crate) use vkfx_build::text::place::{Fault, FileId, Place, Result};

/// Why a shader cannot be run. It displays as `file:line: message`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Error {
    /// The file at fault, which may be one that the shader includes.
    pub path: PathBuf,
    /// The tab, if the file is a Shadertoy project.
    pub tab: Option<String>,
    /// The line of the file or the tab, from 1, if one line is at fault.
    pub line: Option<u32>,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        self.tab.iter().try_for_each(|tab| write!(f, " ({tab})"))?;
        self.line.iter().try_for_each(|line| write!(f, ":{line}"))?;
        write!(f, ": {}", self.message)
    }
}

/// The files and tabs that a program is made of.
pub(crate) struct Files(Vec<(PathBuf, Option<String>)>);

impl Files {
    pub fn new(main: &Path) -> Self {
        // What goes wrong in a prelude is the main file's doing.
        Self(vec![(main.into(), None); 2])
    }

    pub fn add(&mut self, path: &Path, tab: Option<&str>) -> FileId {
        self.0.push((path.into(), tab.map(Into::into)));
        FileId(self.0.len() as u32 - 1)
    }

    pub fn path(&self, file: FileId) -> &Path {
        &self.0[file.0 as usize].0
    }

    /// A path that `file` gives relative to itself.
    pub fn beside(&self, file: FileId, name: &str) -> PathBuf {
        self.path(file).parent().unwrap_or(Path::new("")).join(name)
    }

    pub fn explain(&self, Fault { place, message }: Fault) -> Error {
        let (path, tab) = self.0.get(place.file.0 as usize).unwrap_or(&self.0[0]).clone();
        Error { path, tab, line: (place.file != FileId::PRELUDE).then_some(place.line), message }
    }
}
