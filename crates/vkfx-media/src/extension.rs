//! Choosing a format by a file's name.

use std::path::Path;

use super::error::writing;
use super::{Error, Problem};

/// The entry of `table` for an output's extension, in upper or lower case.
pub(super) fn look_up<T: Clone>(path: &Path, table: &[(&'static str, T)]) -> Result<T, Error> {
    let extension = path.extension().unwrap_or_default();
    writing(path, || match table.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name)) {
        Some((_, format)) => Ok(format.clone()),
        None => Err(Problem::UnknownExtension(table.iter().map(|&(name, _)| name).collect())),
    })
}
