//! What the command has to say for itself.

use std::fmt::Display;
use std::io::{self, Write};

/// A mistake on the command line that the library has no error for.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongCall(pub String);

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if nobody is listening.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
