//! Headers as lists of attributes in their stored form, so that any can be copied exactly.

use std::io::{self, BufRead, ErrorKind, Read};

/// The attributes that depend on how the samples are stored, which the writer must generate and not copy.
const STORAGE: [&str; 12] = [
    "channels",
    "chunkCount",
    "compression",
    "dataWindow",
    "deepImageState",
    "displayWindow",
    "dwaCompressionLevel",
    "lineOrder",
    "maxSamplesPerPixel",
    "tiles",
    "type",
    "version",
];
/// The other attributes that readers need to identify the parts and display them correctly.
const ESSENTIAL: [&str; 7] = [
    "chromaticities",
    "multiView",
    "name",
    "pixelAspectRatio",
    "screenWindowCenter",
    "screenWindowWidth",
    "view",
];

pub const MAGIC: [u8; 4] = [0x76, 0x2f, 0x31, 0x01];
pub const HAS_LONG_NAMES: u32 = 0x400;
pub const HAS_DEEP_DATA: u32 = 0x800;
pub const HAS_PARTS: u32 = 0x1000;

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Vec<u8>,
    kind: Vec<u8>,
    pub value: Vec<u8>,
}

impl Attribute {
    pub fn new(name: &str, kind: &str, value: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), kind: kind.into(), value: value.into() }
    }

    pub fn is(&self, name: &str) -> bool {
        self.name == name.as_bytes()
    }

    pub fn describes_storage(&self) -> bool {
        STORAGE.iter().any(|name| self.is(name))
    }

    /// Whether the attribute is plain metadata, which a file can omit.
    pub fn is_optional(&self) -> bool {
        !self.describes_storage() && !ESSENTIAL.iter().any(|name| self.is(name))
    }

    pub fn is_thumbnail(&self) -> bool {
        self.kind == b"preview"
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let length = (self.value.len() as u32).to_le_bytes();
        [&self.name[..], &[0], &self.kind, &[0], &length, &self.value].concat()
    }
}

/// Reads the version flags and each part's attributes. `source` must be at the start of the file.
pub fn read(source: &mut impl BufRead) -> io::Result<(u32, Vec<Vec<Attribute>>)> {
    source.read_exact(&mut [0; MAGIC.len()])?;
    let flags = number(source)?;
    let mut parts = vec![header(source)?];
    while flags & HAS_PARTS != 0
        && let part = header(source)?
        && !part.is_empty()
    {
        parts.push(part);
    }
    Ok((flags, parts))
}

fn header(source: &mut impl BufRead) -> io::Result<Vec<Attribute>> {
    let mut attributes = Vec::new();
    while let name = text(source)?
        && !name.is_empty()
    {
        let (kind, length, mut value) = (text(source)?, number(source)?, Vec::new());
        source.take(length.into()).read_to_end(&mut value)?;
        attributes.push(Attribute { name, kind, value });
    }
    Ok(attributes)
}

fn number(source: &mut impl Read) -> io::Result<u32> {
    let mut bytes = [0; 4];
    source.read_exact(&mut bytes).map(|()| u32::from_le_bytes(bytes))
}

fn text(source: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    source.read_until(0, &mut text)?;
    text.pop().filter(|&last| last == 0).map(|_| text).ok_or(ErrorKind::UnexpectedEof.into())
}
