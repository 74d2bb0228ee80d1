//! Runs the manual's samples for hosts. Each file starts with one, word for word.

mod bloom;
#[cfg(feature = "shader")]
mod compiled;
mod own_pass;
