//! Reads shader source files of any dialect, in the text encodings that editors commonly save.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use vkfx_assets::{Assets, FileSystem, decode_text};
use vkfx_ir::{Diagnostic, Diagnostics, Program};

const MAX_FILE_BYTES: u64 = 4 << 20;
/// Without this limit, a few small files that each include the next one twice would exhaust memory.
const MAX_TOTAL_BYTES: usize = 32 << 20;
const MAX_DEPTH: usize = 32;

/// The directives with which an include guard starts.
const GUARDS: [&str; 3] = ["#ifndef", "#if !defined", "#pragma once"];

/// Why a source file could not be read.
#[derive(Debug, thiserror::Error)]
enum SourceError {
    #[error("no such file")]
    Missing,
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("this is a folder, a pipe or a device, and not a file")]
    NotAFile,
    #[error("this is not a text file")]
    NotText,
    #[error("this is a compiled effect, which only a host program can load; name its source")]
    Compiled,
    #[error("it is over the limit of {} MiB for a source file", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("the shader's files are over the limit of {} MiB together", MAX_TOTAL_BYTES >> 20)]
    TooMuch,
    #[error("includes are nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("include cycle: {0}")]
    Cycle(String),
}

/// Reads the files of one effect, and remembers which they were.
#[derive(Debug)]
pub struct Sources {
    assets: Assets,
    files: Vec<PathBuf>,
    /// The canonical paths of the current chain of includes. Entry `n` is at depth `n`.
    open: Vec<PathBuf>,
    bytes: usize,
}

/// Reads from the file system.
impl Default for Sources {
    fn default() -> Self {
        Self::new(Assets::new(FileSystem))
    }
}

impl Sources {
    /// Reads through this loader.
    pub fn new(assets: Assets) -> Self {
        Self { assets, files: Vec::new(), open: Vec::new(), bytes: 0 }
    }

    /// The loader through which files are read.
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    /// A file's text, with `\n` for line ends and no byte-order mark. It may be UTF-8, Latin-1, or
    /// UTF-16 with a mark. The [includes](Self::include) that follow are taken to be this file's.
    pub fn read(&mut self, path: &Path) -> Result<String, Diagnostic> {
        self.include(path, 0)
    }

    /// Like `read`, but for an included file. `depth` is 1 for an include in the file that was
    /// [`read`](Self::read), 2 for an include in that one, and so on.
    ///
    /// A cycle is refused, unless the file has an include guard: then its text is empty.
    pub fn include(&mut self, path: &Path, depth: usize) -> Result<String, Diagnostic> {
        self.note(path);
        self.enter(path, depth).map_err(|problem| Diagnostic::new(path, problem))
    }

    /// Records in [`files`](Self::files) a dependency that is read by other means, such as a picture.
    pub fn note(&mut self, path: &Path) {
        if !self.files.iter().any(|known| known == path) {
            self.files.push(path.into());
        }
    }

    /// Every file that was asked for, readable or not. A change to any may change the effect.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    fn enter(&mut self, path: &Path, depth: usize) -> Result<String, SourceError> {
        if depth > MAX_DEPTH {
            return Err(SourceError::TooDeep);
        }
        let text = text_of(&self.assets, path)?;
        self.bytes += text.len();
        if self.bytes > MAX_TOTAL_BYTES {
            return Err(SourceError::TooMuch);
        }
        let real = self.assets.canonical(path);
        self.open.resize(depth, PathBuf::new());
        let earlier = self.open.iter().position(|open| *open == real);
        self.open.push(real);
        match earlier {
            None => Ok(text),
            Some(_) if is_guarded(&text) => Ok(String::new()),
            Some(start) => {
                let files = self.open[start..].iter().filter_map(|file| file.file_name());
                let names: Vec<_> = files.map(|name| name.to_string_lossy()).collect();
                Err(SourceError::Cycle(names.join(" includes ")))
            }
        }
    }
}

fn text_of(assets: &Assets, path: &Path) -> Result<String, SourceError> {
    // Check the file's type before opening it, because opening a pipe blocks until it has a writer.
    match assets.is_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(SourceError::Missing),
        other => other?.then_some(()).ok_or(SourceError::NotAFile)?,
    }
    let mut bytes = Vec::new();
    if assets.open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES
    {
        return Err(SourceError::TooLarge);
    }
    if Program::is_stored_in(&bytes) {
        return Err(SourceError::Compiled);
    }
    let text = decode_text(&bytes);
    if text.contains('\0') {
        return Err(SourceError::NotText);
    }
    // Code that was copied from a web page has no-break spaces.
    Ok(text.replace('\u{a0}', " "))
}

fn is_guarded(text: &str) -> bool {
    let mut directives = text.lines().map(str::trim_start).filter(|line| line.starts_with('#'));
    let first = directives.find(|line| !line.starts_with("#include"));
    first.is_some_and(|line| GUARDS.iter().any(|guard| line.starts_with(guard)))
}

/// Returns a function that turns an I/O error into a diagnostic for `path`.
pub(crate) fn io_error(path: &Path) -> impl FnOnce(io::Error) -> Diagnostics {
    move |error| Diagnostic::new(path, error).into()
}
