//! EXIF. A block is parsed and rebuilt, not patched, so that no bytes of a removed field stay in the file.

use std::io::{Read, Seek};

use glam::{DVec2, UVec2};

use super::Density;
use super::ifd::{ASCII, Directory, Field, LONG, RATIONAL, Reader, SHORT};

pub const ORIENTATION: u16 = 274;
const RESOLUTION: [u16; 2] = [282, 283];
const RESOLUTION_UNIT: u16 = 296;
const PHOTO_POINTER: u16 = 0x8769;
const GPS_POINTER: u16 = 0x8825;
const INTEROP_POINTER: u16 = 0xa005;
const MAKER_NOTE: u16 = 0x927c;
const COLOR_SPACE: u16 = 0xa001;
const PIXEL_DIMENSIONS: [u16; 2] = [0xa002, 0xa003];
const INTEROP_INDEX: u16 = 1;
/// `TransferFunction`, `WhitePoint`, `PrimaryChromaticities` and `Gamma`.
const COLORIMETRY: [u16; 4] = [301, 318, 319, 0xa500];
/// GeoTIFF's fields, which place the pixels on the Earth.
const GEOREFERENCE: [u16; 6] = [33550, 33922, 34264, 34735, 34736, 34737];
/// The value of EXIF's `ColorSpace` field for anything but sRGB.
const UNCALIBRATED: u16 = 0xffff;

/// A maker note keeps its original offset only below this limit. Cameras put it near the start, and a larger
/// offset would need too much padding.
const MAX_PINNED_OFFSET: u64 = 1 << 14;

/// Whether a field describes how the input's pixels are stored, and so does not apply to an output.
fn describes_storage(tag: u16) -> bool {
    matches!(tag, 254..=259 | 262..=266 | 273 | ORIENTATION | 277..=281 | 284 | 288..=293 | 317
        | 320..=347 | 512..=521 | 529 | 530 | 532 | 37724)
}

#[derive(Clone, Debug, Default)]
pub struct Exif {
    /// A maker note can only be read in the byte order that it was written in.
    pub big_endian: bool,
    pub root: Directory,
    photo: Directory,
    interop: Directory,
    gps: Directory,
    /// Whether some fields could not be read, or cannot be copied.
    pub is_damaged: bool,
}

impl Exif {
    /// Builds the EXIF from a picture's root directory, and reads the photo, GPS and interoperability
    /// directories that the root leads to.
    pub fn new(reader: &mut Reader<impl Read + Seek>, mut root: Directory) -> Self {
        root.fields.retain(|field| !describes_storage(field.tag));
        let mut is_damaged = !root.unreadable.iter().copied().all(describes_storage);
        let mut child = |parent: &mut Directory, tag| {
            let offset = parent.take(tag).and_then(|pointer| pointer.numbers().next());
            let found = offset.filter(|&at| at > 0.0).map(|at| reader.directory(at as u64));
            is_damaged |= found.iter().any(|d| !d.as_ref().is_ok_and(|d| d.unreadable.is_empty()));
            found.and_then(Result::ok).unwrap_or_default()
        };
        let (mut photo, gps) = (child(&mut root, PHOTO_POINTER), child(&mut root, GPS_POINTER));
        let interop = child(&mut photo, INTEROP_POINTER);
        // Any other pointer would dangle, and EXIF has no room for BigTIFF's 64-bit types.
        let is_uncopyable = |field: &mut Field| {
            matches!(field.tag, PHOTO_POINTER | GPS_POINTER | INTEROP_POINTER)
                || matches!(field.kind, 13 | 16..=18)
        };
        for directory in [&mut root, &mut photo] {
            is_damaged |= directory.fields.extract_if(.., is_uncopyable).count() > 0;
        }
        Self { big_endian: reader.big_endian, root, photo, interop, gps, is_damaged }
    }

    pub fn is_empty(&self) -> bool {
        [&self.root, &self.photo, &self.interop, &self.gps].iter().all(|d| d.fields.is_empty())
    }

    /// Whether the EXIF holds any field besides the pixel density.
    pub fn says_more_than_density(&self) -> bool {
        let mut rest = self.clone();
        rest.root.remove(&[RESOLUTION[0], RESOLUTION[1], RESOLUTION_UNIT]);
        !rest.is_empty()
    }

    /// Whether the EXIF declares Adobe RGB. Cameras use DCF 2.0's optional colour space for that, and embed
    /// no profile.
    pub fn says_adobe_rgb(&self) -> bool {
        let is_optional =
            self.interop.get(INTEROP_INDEX).is_some_and(|f| f.bytes.starts_with(b"R03"));
        match self.photo.integer(COLOR_SPACE) {
            Some(1) => false,
            Some(2) => true,
            _ => is_optional,
        }
    }

    pub fn density(&self) -> Option<Density> {
        let x = self.root.number(RESOLUTION[0])?;
        let pixels = DVec2::new(x, self.root.number(RESOLUTION[1]).unwrap_or(x));
        match self.root.integer(RESOLUTION_UNIT).unwrap_or(2) {
            2 => Density::per_inch(pixels),
            3 => Density::per_inch(pixels * 2.54),
            _ => Density::aspect(pixels),
        }
    }

    pub fn set_density(&mut self, density: Density) {
        for (tag, pixels) in RESOLUTION.into_iter().zip(density.pixels.to_array()) {
            let denominator = if pixels.fract() == 0.0 { 1.0 } else { 1000.0 };
            let ratio =
                [pixels * denominator, denominator].map(|n| (n.round() as u32).to_ne_bytes());
            self.root.set(Field::new(tag, RATIONAL, ratio.as_flattened()));
        }
        let unit: u16 = if density.is_per_inch { 2 } else { 1 };
        self.root.set(Field::new(RESOLUTION_UNIT, SHORT, unit.to_ne_bytes()));
    }

    /// Swaps the horizontal and vertical density, after the picture has been rotated by 90°.
    pub fn swap_axes(&mut self) {
        if let Some(density) = self.density() {
            self.set_density(density.swapped());
        }
    }

    pub fn set_size(&mut self, size: UVec2) {
        for directory in [&mut self.root, &mut self.photo] {
            for (tag, side) in PIXEL_DIMENSIONS.into_iter().zip(size.to_array()) {
                if directory.has(tag) {
                    directory.set(Field::new(tag, LONG, side.to_ne_bytes()));
                }
            }
        }
    }

    /// Updates the colour fields after the picture has been converted to another colour space.
    pub fn set_color(&mut self, is_srgb: bool) {
        self.root.remove(&COLORIMETRY);
        self.photo.remove(&COLORIMETRY);
        if self.photo.has(COLOR_SPACE) {
            let space = if is_srgb { 1 } else { UNCALIBRATED };
            self.photo.set(Field::new(COLOR_SPACE, SHORT, space.to_ne_bytes()));
        }
        if self.interop.remove(&[INTEROP_INDEX]) && is_srgb {
            self.interop.set(Field::new(INTEROP_INDEX, ASCII, *b"R98\0"));
        }
    }

    /// Removes the GPS and GeoTIFF fields, and returns whether they held a location. The GPS version, tag 0,
    /// does not count, because cameras write it even without a fix.
    pub fn remove_location(&mut self) -> bool {
        let gps = std::mem::take(&mut self.gps);
        self.remove_georeference() | gps.fields.iter().any(|field| field.tag != 0)
    }

    pub fn remove_georeference(&mut self) -> bool {
        self.root.remove(&GEOREFERENCE)
    }

    pub fn remove_maker_note(&mut self) -> bool {
        self.photo.remove(&[MAKER_NOTE])
    }

    /// Overwrites the JPEG previews that some maker notes hold, and says whether there were any.
    pub fn erase_previews(&mut self) -> bool {
        let fields = self.root.fields.iter_mut().chain(&mut self.photo.fields);
        let previews =
            fields.filter_map(|f| super::embedded_jpeg(&f.bytes).map(|at| f.bytes[at].fill(0)));
        previews.count() > 0
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.lay_out().0
    }

    /// Serialises the EXIF block. Also returns the fields by which its root points to the other directories.
    pub fn lay_out(&self) -> (Vec<u8>, Vec<Field>) {
        // Many maker notes contain offsets from the start of the block, so a note must keep its original
        // position.
        let pinned = self
            .photo
            .get(MAKER_NOTE)
            .filter(|note| note.bytes.len() > 4 && (8..MAX_PINNED_OFFSET).contains(&note.offset));
        let reserved =
            pinned.map_or(0..0, |n| n.offset as usize..n.offset as usize + n.bytes.len());
        let mut block = Block { bytes: Vec::new(), end: 8, reserved, big_endian: self.big_endian };

        let pointer = |tag, offset: usize| Field::new(tag, LONG, (offset as u32).to_ne_bytes());
        let has_photo = !self.photo.fields.is_empty() || !self.interop.fields.is_empty();
        let children = usize::from(has_photo) + usize::from(!self.gps.fields.is_empty());
        let root_at = block.allocate(table_bytes(self.root.fields.len() + children));
        let mut add = |tag, fields: Vec<Field>| {
            (!fields.is_empty()).then(|| {
                let at = block.allocate(table_bytes(fields.len()));
                block.put_directory(at, fields);
                pointer(tag, at)
            })
        };
        let interop = add(INTEROP_POINTER, self.interop.fields.clone());
        let photo = add(PHOTO_POINTER, self.photo.fields.iter().cloned().chain(interop).collect());
        let pointers =
            Vec::from_iter(photo.into_iter().chain(add(GPS_POINTER, self.gps.fields.clone())));
        block.put_directory(root_at, [&self.root.fields[..], &pointers].concat());
        block.put(0, if self.big_endian { b"MM\0*" } else { b"II*\0" });
        block.put_integer(4, root_at, 4);
        (block.bytes, pointers)
    }
}

fn table_bytes(fields: usize) -> usize {
    2 + 12 * fields + 4
}

/// A block of EXIF that is being written.
struct Block {
    bytes: Vec<u8>,
    end: usize,
    /// The byte range that is reserved for the maker note.
    reserved: std::ops::Range<usize>,
    big_endian: bool,
}

impl Block {
    fn allocate(&mut self, length: usize) -> usize {
        if self.end < self.reserved.end && self.end + length > self.reserved.start {
            self.end = self.reserved.end.next_multiple_of(2);
        }
        let start = self.end;
        self.end += length.next_multiple_of(2);
        start
    }

    fn put(&mut self, at: usize, bytes: &[u8]) {
        self.bytes.resize(self.bytes.len().max(at + bytes.len()), 0);
        self.bytes[at..][..bytes.len()].copy_from_slice(bytes);
    }

    fn put_integer(&mut self, at: usize, value: usize, length: usize) {
        match self.big_endian {
            true => self.put(at, &(value as u32).to_be_bytes()[4 - length..]),
            false => self.put(at, &(value as u32).to_le_bytes()[..length]),
        }
    }

    fn put_directory(&mut self, at: usize, mut fields: Vec<Field>) {
        fields.sort_by_key(|field| field.tag);
        self.put(at, &vec![0; table_bytes(fields.len())]);
        self.put_integer(at, fields.len(), 2);
        for (entry, mut field) in (at + 2..).step_by(12).zip(fields) {
            field.reorder(self.big_endian);
            self.put_integer(entry, field.tag.into(), 2);
            self.put_integer(entry + 2, field.kind.into(), 2);
            self.put_integer(entry + 4, field.count(), 4);
            let mut place = entry + 8;
            if field.bytes.len() > 4 {
                let old = field.offset as usize;
                let is_pinned =
                    field.tag == MAKER_NOTE && self.reserved == (old..old + field.bytes.len());
                place = if is_pinned { old } else { self.allocate(field.bytes.len()) };
                self.put_integer(entry + 8, place, 4);
            }
            self.put(place, &field.bytes);
        }
    }
}
