//! Reads shaders' source files as people save them, in any dialect.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use vkfx_param::compiled::Compiled;
use vkfx_param::decode_text;

const MAX_FILE_BYTES: u64 = 4 << 20;
/// Without it, a few small files that include each other twice would fill the memory.
const MAX_TOTAL_BYTES: usize = 32 << 20;
const MAX_DEPTH: usize = 32;

/// How a file that may be included again says so.
const GUARDS: [&str; 3] = ["#ifndef", "#if !defined", "#pragma once"];

/// A source file could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct SourceError {
    /// The file.
    pub path: PathBuf,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
enum Problem {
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
#[derive(Debug, Default)]
pub struct Sources {
    files: Vec<PathBuf>,
    /// The chain of includes that is being read, by real path. Entry `n` is at depth `n`.
    open: Vec<PathBuf>,
    bytes: usize,
}

impl Sources {
    /// A file's text, with `\n` for line ends and no byte-order mark. It may be UTF-8, Latin-1, or
    /// UTF-16 with a mark. The [includes](Self::include) that follow are taken to be this file's.
    pub fn read(&mut self, path: &Path) -> Result<String, SourceError> {
        self.include(path, 0)
    }

    /// The same for an included file. `depth` is 1 for an include in the file that was
    /// [`read`](Self::read), 2 for an include in that one, and so on.
    ///
    /// A cycle is refused, unless the file has an include guard: then its text is empty.
    pub fn include(&mut self, path: &Path, depth: usize) -> Result<String, SourceError> {
        self.note(path);
        self.enter(path, depth).map_err(|problem| SourceError { path: path.into(), problem })
    }

    /// Adds to [`files`](Self::files) one that is read in another way, such as a picture.
    pub fn note(&mut self, path: &Path) {
        if !self.files.iter().any(|known| known == path) {
            self.files.push(path.into());
        }
    }

    /// Every file that was asked for, readable or not. A change to any may change the effect.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    fn enter(&mut self, path: &Path, depth: usize) -> Result<String, Problem> {
        if depth > MAX_DEPTH {
            return Err(Problem::TooDeep);
        }
        let text = text_of(path)?;
        self.bytes += text.len();
        if self.bytes > MAX_TOTAL_BYTES {
            return Err(Problem::TooMuch);
        }
        let real = fs::canonicalize(path)?;
        self.open.resize(depth, PathBuf::new());
        let earlier = self.open.iter().position(|open| *open == real);
        self.open.push(real);
        match earlier {
            None => Ok(text),
            Some(_) if is_guarded(&text) => Ok(String::new()),
            Some(start) => {
                let files = self.open[start..].iter().filter_map(|file| file.file_name());
                let names: Vec<_> = files.map(|name| name.to_string_lossy()).collect();
                Err(Problem::Cycle(names.join(" includes ")))
            }
        }
    }
}

fn text_of(path: &Path) -> Result<String, Problem> {
    // Asked before opening, because opening a pipe waits for its writer.
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(Problem::Missing),
        other => other?.is_file().then_some(()).ok_or(Problem::NotAFile)?,
    }
    let mut bytes = Vec::new();
    if File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(Problem::TooLarge);
    }
    if Compiled::is_stored_in(&bytes) {
        return Err(Problem::Compiled);
    }
    let text = decode_text(&bytes);
    if text.contains('\0') {
        return Err(Problem::NotText);
    }
    // Code that was copied from a web page has no-break spaces.
    Ok(text.replace('\u{a0}', " "))
}

fn is_guarded(text: &str) -> bool {
    let mut directives = text.lines().map(str::trim_start).filter(|line| line.starts_with('#'));
    let first = directives.find(|line| !line.starts_with("#include"));
    first.is_some_and(|line| GUARDS.iter().any(|guard| line.starts_with(guard)))
}
