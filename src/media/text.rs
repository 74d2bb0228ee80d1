//! Text files.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use super::error::{reading, writing};
use super::pending::PendingFile;
use super::{Error, Problem};

/// Reads UTF-8, or whatever a byte-order mark announces. Other bytes become U+FFFD.
pub(crate) fn read_text(path: &Path, max_mib: u64) -> Result<String, Error> {
    reading(path, || {
        let (mut bytes, limit) = (Vec::new(), max_mib << 20);
        if File::open(path)?.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            return Err(Problem::TooLong(max_mib));
        }
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into())
    })
}

/// Writes a file that appears whole or not at all.
pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    writing(path, || {
        let pending = PendingFile::create(path)?;
        fs::write(pending.path(), bytes)?;
        Ok(pending.commit()?)
    })
}

pub(crate) fn write_text(path: &Path, text: &str) -> Result<(), Error> {
    write_bytes(path, text.as_bytes())
}
