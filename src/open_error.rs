//! What can be wrong with a user's shader file.

use std::path::PathBuf;

/// Why a file is no effect.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct OpenError {
    /// It names the user's own file and, where there is one, the line.
    pub message: String,
    /// The files that were read or missed. A change to one of them may put it right.
    pub files: Vec<PathBuf>,
}

impl OpenError {
    /// Gives `work` a reader, and its error the files that were read.
    #[cfg(feature = "shader")]
    pub(crate) fn around<T>(
        work: impl FnOnce(&mut vkfx_build::Sources) -> Result<T, Box<dyn std::error::Error>>,
    ) -> Result<T, Self> {
        let mut sources = vkfx_build::Sources::default();
        work(&mut sources)
            .map_err(|error| Self { message: error.to_string(), files: sources.files().into() })
    }

    #[cfg(not(feature = "shader"))]
    pub(crate) fn no_compiler(path: &std::path::Path) -> Self {
        let message = format!("{}: compiling a shader needs the `shader` feature", path.display());
        Self { message, files: vec![path.into()] }
    }
}
