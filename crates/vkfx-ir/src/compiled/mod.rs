//! A [`Program`] as the bytes of a `.vkfx` file.

mod version_1;

use crate::Program;

/// The first bytes of a compiled effect. The NUL ensures that the file is not mistaken for source text.
const MAGIC: &[u8; 8] = b"vkfx-fx\0";
/// The version that is written. The body is in postcard's format, which has no field names, so any
/// change to a type within [`Program`] needs a new version and a module that reads the old one. The
/// exception is a variant at the end of an enum, which leaves the numbers of the others as they are.
const VERSION: u32 = 2;

/// Why bytes are not a compiled effect.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum CompiledError {
    #[error("this is not a compiled effect; `vkfx compile` makes one")]
    Unrecognised,
    #[error(
        "this effect was compiled to format {0}, and this vkfx reads formats 1 to {VERSION}; \
         update vkfx, or compile it again"
    )]
    Version(u32),
    #[error("this compiled effect is damaged")]
    Damaged,
}

impl Program {
    /// Whether these are the first bytes of a compiled effect.
    pub fn is_stored_in(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// Serializes the program: eight bytes of magic, the format's version and the CRC-32 of the body (each
    /// a little-endian `u32`), and then the body.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = postcard::to_allocvec(self).expect("every sequence has a known length");
        let [version, checksum] = [VERSION, crc32fast::hash(&body)].map(u32::to_le_bytes);
        [&MAGIC[..], &version, &checksum, &body].concat()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one. The checksum
    /// catches accidental damage, and not forgery.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, CompiledError> {
        let mut body = bytes.strip_prefix(MAGIC).ok_or(CompiledError::Unrecognised)?;
        let mut word = || {
            let (word, rest) = body.split_first_chunk().ok_or(CompiledError::Damaged)?;
            body = rest;
            Ok(u32::from_le_bytes(*word))
        };
        let (version, checksum) = (word()?, word()?);
        let read = match version {
            1 => version_1::read,
            VERSION => |body: &[u8]| postcard::from_bytes(body),
            other => return Err(CompiledError::Version(other)),
        };
        if checksum != crc32fast::hash(body) {
            return Err(CompiledError::Damaged);
        }
        read(body).map_err(|_| CompiledError::Damaged)
    }
}
