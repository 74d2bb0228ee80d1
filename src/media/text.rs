//! Text files.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::GzDecoder;
use vkfx_param::decode_text;

use super::error::{reading, writing};
use super::pending::PendingFile;
use super::{Error, Problem};

/// How a packed file starts, such as an `.svgz`.
const GZIP: &[u8] = b"\x1f\x8b";

/// The limit is on the text, once it is unpacked.
pub(crate) fn read_text(path: &Path, max_mib: u64) -> Result<String, Error> {
    reading(path, || {
        let (mut bytes, limit) = (Vec::new(), max_mib << 20);
        let mut file = BufReader::new(File::open(path)?);
        let is_packed = file.fill_buf()?.starts_with(GZIP);
        let text: Box<dyn Read> =
            if is_packed { Box::new(GzDecoder::new(file)) } else { Box::new(file) };
        if text.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            return Err(Problem::TooLong(max_mib));
        }
        Ok(decode_text(&bytes))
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
