//! `-` in place of a file's name.
//!
//! Decoders and encoders seek, so standard input and output go through files in a temporary folder.
//! So too a failure writes nothing.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, anyhow};
use same_file::Handle;
use tempfile::TempDir;

use crate::message::WrongCall;

const INPUT: &str = "standard input";
const OUTPUT: &str = "standard output";

static FOLDER: Mutex<Option<TempDir>> = Mutex::new(None);

fn folder() -> MutexGuard<'static, Option<TempDir>> {
    FOLDER.lock().unwrap_or_else(PoisonError::into_inner)
}

fn temporary(name: &str) -> Result<PathBuf> {
    let mut folder = folder();
    let made = folder.take().map_or_else(|| TempDir::with_prefix("vkfx-"), Ok);
    let made = made.map_err(|error| anyhow!("cannot make a temporary folder for `-`: {error}"))?;
    Ok(folder.insert(made).path().join(name))
}

pub fn is_named(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether it is a pipe with a name, such as a shell's `<(command)`, which can be read only once.
fn is_fifo(path: &Path) -> bool {
    cfg_select! {
        unix => path.metadata().is_ok_and(|file| std::os::unix::fs::FileTypeExt::is_fifo(&file.file_type())),
        _ => path.starts_with(r"\\.\pipe"),
    }
}

/// The file to read for `path`.
pub fn input(path: &Path) -> Result<PathBuf> {
    if is_fifo(path) {
        let copy = temporary(&path.file_name().unwrap_or_default().to_string_lossy())?;
        let copied =
            File::open(path).and_then(|mut pipe| io::copy(&mut pipe, &mut File::create(&copy)?));
        return copied
            .map(|_| copy)
            .map_err(|error| anyhow!("cannot read {}: {error}", path.display()));
    }
    if !is_named(path) {
        return Ok(path.into());
    }
    if io::stdin().is_terminal() {
        Err(WrongCall(format!("{INPUT} is a terminal; pipe a picture in, or name a file")))?;
    }
    let copy = temporary(INPUT)?;
    if !copy.exists() {
        let bytes = File::create(&copy).and_then(|mut file| io::copy(&mut io::stdin(), &mut file));
        if bytes.map_err(|error| anyhow!("cannot read {INPUT}: {error}"))? == 0 {
            return Err(anyhow!("{INPUT} is empty"));
        }
    }
    Ok(copy)
}

/// Whether standard input is this very file, as in `-i - -o a.jpg < a.jpg`.
pub fn is_redirected_from(file: &Path) -> bool {
    let is_same = || io::Result::Ok(Handle::stdin()? == Handle::from_path(file)?);
    file.is_file() && is_same().unwrap_or(false)
}

/// A file to write, and then to [`send`].
pub fn output(extension: &str) -> Result<PathBuf> {
    if io::stdout().is_terminal() {
        Err(WrongCall(format!("{OUTPUT} is a terminal; pipe it on, or name a file")))?;
    }
    temporary(&format!("{OUTPUT}.{extension}"))
}

pub fn send(file: &Path, out: &mut impl Write) -> io::Result<()> {
    io::copy(&mut File::open(file)?, out).map(drop)
}

/// A message without the temporary folder's name, which means nothing to the user.
pub fn plainly(message: String) -> String {
    match &*folder() {
        Some(folder) => message.replace(&*folder.path().join("").to_string_lossy(), ""),
        None => message,
    }
}

pub fn remove_files() {
    folder().take();
}
