//! What is wrong with a shader, and where.

use std::fmt;
use std::path::PathBuf;

/// One error in a source file. It prints as compilers do, as `path:line: error: message`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Diagnostic {
    /// The file at fault, which may be one that the shader includes.
    pub path: PathBuf,
    /// The tab, if the file is a Shadertoy project.
    pub tab: Option<String>,
    /// The line of the file or the tab, counted from 1, if one line is at fault.
    pub line: Option<u32>,
    /// What is wrong.
    pub message: String,
}

impl Diagnostic {
    /// An error in a file as a whole.
    pub fn new(path: impl Into<PathBuf>, message: impl ToString) -> Self {
        Self { path: path.into(), tab: None, line: None, message: message.to_string() }
    }

    /// Attaches a line number to the error.
    pub fn on_line(self, line: u32) -> Self {
        Self { line: Some(line), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        self.tab.iter().try_for_each(|tab| write!(f, " ({tab})"))?;
        self.line.iter().try_for_each(|line| write!(f, ":{line}: error"))?;
        write!(f, ": {}", self.message)
    }
}

/// The errors of one compilation, of which there is at least one. They print one on each line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

/// Why a file could not be opened as an effect.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct OpenError {
    /// All that is wrong, as text for the user.
    pub message: String,
    /// The compiler's errors, for a tool that marks them in the source.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that were read, or looked for and not found. A change to one of them may fix the error.
    pub files: Vec<PathBuf>,
}

impl OpenError {
    /// An error that does not come from a compiler, and so has no diagnostics.
    pub fn other(error: impl ToString) -> Self {
        Self { message: error.to_string(), diagnostics: Vec::new(), files: Vec::new() }
    }

    /// The error of a compilation that asked for these files.
    pub fn new(diagnostics: impl Into<Diagnostics>, files: &[PathBuf]) -> Self {
        let diagnostics = diagnostics.into();
        Self { message: diagnostics.to_string(), diagnostics: diagnostics.0, files: files.into() }
    }
}
