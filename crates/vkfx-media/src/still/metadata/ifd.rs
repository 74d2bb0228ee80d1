//! Image file directories (IFDs): the tables of tagged fields that TIFF and EXIF share.
//!
//! Fields are kept as bytes, so that those of any tag and type can be written out again.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom};

pub const BYTE: u16 = 1;
pub const ASCII: u16 = 2;
pub const SHORT: u16 = 3;
pub const LONG: u16 = 4;
pub const RATIONAL: u16 = 5;
const SIGNED_RATIONAL: u16 = 10;

/// The total that one reader may load. Many fields can point at the same bytes, so the file's length does not
/// bound memory use.
const MAX_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug)]
pub struct Field {
    pub tag: u16,
    /// TIFF's number for the type of the values.
    pub kind: u16,
    /// The values, in native byte order.
    pub bytes: Vec<u8>,
    /// Where the values were in the file.
    pub offset: u64,
}

impl Field {
    pub fn new(tag: u16, kind: u16, bytes: impl Into<Vec<u8>>) -> Self {
        Self { tag, kind, bytes: bytes.into(), offset: 0 }
    }

    pub fn count(&self) -> usize {
        self.bytes.len() / value_bytes(self.kind).unwrap_or(1)
    }

    /// The values as numbers, whichever integer or rational type the writer chose.
    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        use bytemuck::pod_read_unaligned as read;
        let values = self.bytes.chunks_exact(value_bytes(self.kind).unwrap_or(1));
        values.map(|bytes| match (self.kind, bytes.len()) {
            (RATIONAL | SIGNED_RATIONAL, _) => {
                let [numerator, denominator] = read::<[u32; 2]>(bytes).map(f64::from);
                numerator / denominator
            }
            (11, _) => read::<f32>(bytes).into(),
            (12, _) => read::<f64>(bytes),
            (_, 1) => bytes[0].into(),
            (_, 2) => read::<u16>(bytes).into(),
            (_, 4) => read::<u32>(bytes).into(),
            _ => read::<u64>(bytes) as f64,
        })
    }

    /// Converts the values between native byte order and that of a file.
    pub fn reorder(&mut self, big_endian: bool) {
        let word = match self.kind {
            RATIONAL | SIGNED_RATIONAL => 4,
            kind => value_bytes(kind).unwrap_or(1),
        };
        if big_endian != cfg!(target_endian = "big") {
            self.bytes.chunks_exact_mut(word).for_each(<[u8]>::reverse);
        }
    }
}

fn value_bytes(kind: u16) -> Option<usize> {
    match kind {
        // 129 is the UTF-8 of Exif 3.0.
        1 | 2 | 6 | 7 | 129 => Some(1),
        3 | 8 => Some(2),
        4 | 9 | 11 | 13 => Some(4),
        5 | 10 | 12 | 16..=18 => Some(8),
        _ => None,
    }
}

#[derive(Clone, Debug, Default)]
pub struct Directory {
    pub fields: Vec<Field>,
    /// The tags of fields whose values are of no known type, outside the file or too long.
    pub unreadable: Vec<u16>,
    /// The offset of the next directory, or 0.
    pub next: u64,
}

impl Directory {
    pub fn get(&self, tag: u16) -> Option<&Field> {
        self.fields.iter().find(|field| field.tag == tag)
    }

    pub fn has(&self, tag: u16) -> bool {
        self.get(tag).is_some() || self.unreadable.contains(&tag)
    }

    pub fn number(&self, tag: u16) -> Option<f64> {
        self.get(tag)?.numbers().next()
    }

    pub fn integer(&self, tag: u16) -> Option<u32> {
        self.number(tag).map(|number| number as u32)
    }

    pub fn take(&mut self, tag: u16) -> Option<Field> {
        self.fields.extract_if(.., |field| field.tag == tag).last()
    }

    /// Removes the fields with these tags, and says whether there were any.
    pub fn remove(&mut self, tags: &[u16]) -> bool {
        self.fields.extract_if(.., |field| tags.contains(&field.tag)).count() > 0
    }

    pub fn set(&mut self, field: Field) {
        self.take(field.tag);
        self.fields.push(field);
    }
}

/// Reads the directories of a TIFF or BigTIFF file, or of a block of EXIF.
pub struct Reader<R> {
    source: R,
    pub big_endian: bool,
    /// The length of an offset: 4, or 8 in BigTIFF.
    pub offset_bytes: usize,
    /// The offset of the first directory.
    pub first: u64,
    budget: u64,
}

impl<R: Read + Seek> Reader<R> {
    pub fn new(mut source: R) -> io::Result<Self> {
        let mut signature = [0; 4];
        source.rewind()?;
        source.read_exact(&mut signature)?;
        let (big_endian, offset_bytes) = match &signature {
            b"II*\0" => (false, 4),
            b"MM\0*" => (true, 4),
            b"II+\0" => (false, 8),
            b"MM\0+" => (true, 8),
            _ => return Err(ErrorKind::InvalidData.into()),
        };
        let mut reader = Self { source, big_endian, offset_bytes, first: 0, budget: MAX_BYTES };
        reader.first = reader.integer_at(offset_bytes as u64, offset_bytes)?;
        Ok(reader)
    }

    pub fn directory(&mut self, offset: u64) -> io::Result<Directory> {
        let wide = self.offset_bytes;
        let (count_bytes, entry_bytes) = (if wide == 4 { 2 } else { 8 }, 4 + 2 * wide);
        let count = self.integer_at(offset, count_bytes)?.min(u16::MAX.into());
        let start = offset + count_bytes as u64;
        let table = self.bytes_at(start, count * entry_bytes as u64)?;
        // Some writers of EXIF leave out the last pointer.
        let next = self.integer_at(start + table.len() as u64, wide).unwrap_or(0);

        let mut directory = Directory { next, ..Directory::default() };
        for (at, entry) in (start..).step_by(entry_bytes).zip(table.chunks(entry_bytes)) {
            match self.field(at, entry) {
                Some(field) => directory.fields.push(field),
                None => directory.unreadable.push(self.integer(&entry[..2]) as u16),
            }
        }
        Ok(directory)
    }

    fn field(&mut self, at: u64, entry: &[u8]) -> Option<Field> {
        let (tag, kind) = (self.integer(&entry[..2]) as u16, self.integer(&entry[2..4]) as u16);
        let (count, value) = entry[4..].split_at(self.offset_bytes);
        let length = self.integer(count).checked_mul(value_bytes(kind)? as u64)?;
        let (offset, bytes) = if length <= value.len() as u64 {
            (at + 4 + count.len() as u64, value[..length as usize].to_vec())
        } else {
            (self.integer(value), self.bytes_at(self.integer(value), length).ok()?)
        };
        let mut field = Field { tag, kind, bytes, offset };
        field.reorder(self.big_endian);
        Some(field)
    }

    fn integer(&self, bytes: &[u8]) -> u64 {
        let append = |sum: u64, byte: &u8| sum << 8 | u64::from(*byte);
        if self.big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) }
    }

    fn integer_at(&mut self, offset: u64, length: usize) -> io::Result<u64> {
        self.bytes_at(offset, length as u64).map(|bytes| self.integer(&bytes))
    }

    fn bytes_at(&mut self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        self.budget = self.budget.checked_sub(length).ok_or(ErrorKind::FileTooLarge)?;
        let mut bytes = Vec::new();
        self.source.seek(SeekFrom::Start(offset))?;
        if (&mut self.source).take(length).read_to_end(&mut bytes)? as u64 != length {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        Ok(bytes)
    }
}
