//! JPEG's marker segments, and what lies after the end of the picture.

use std::io::{self, BufRead, Cursor, Write};

use glam::DVec2;

use crate::still::metadata::{Density, Topic, embedded_jpeg, ifd};
use crate::still::{Carried, Metadata};

pub const END_OF_IMAGE: u8 = 0xd9;
pub const START_OF_SCAN: u8 = 0xda;
pub const APP0: u8 = 0xe0;
const APP1: u8 = 0xe1;
const APP2: u8 = 0xe2;
const APP11: u8 = 0xeb;
const APP13: u8 = 0xed;
const APP14: u8 = 0xee;
const COMMENT: u8 = 0xfe;

const EXIF: &[u8] = b"Exif\0\0";
pub const XMP: &[u8] = b"http://ns.adobe.com/xap/1.0/\0";
const EXTENDED_XMP: &[u8] = b"http://ns.adobe.com/xmp/extension/\0";
const ICC: &[u8] = b"ICC_PROFILE\0";
const MPF: &[u8] = b"MPF\0";
const PHOTOSHOP: &[u8] = b"Photoshop 3.0\0";
const ISO_GAIN_MAP: &[u8] = b"urn:iso:std:iso:ts:21496";

const MAX_DATA_BYTES: usize = u16::MAX as usize - 2;
pub const MAX_EXIF_BYTES: usize = MAX_DATA_BYTES - EXIF.len();
pub const MAX_XMP_BYTES: usize = MAX_DATA_BYTES - XMP.len();

/// The next marker and its data. It passes over coded pixels, and over junk between segments.
pub fn next(source: &mut impl BufRead) -> io::Result<(u8, Vec<u8>)> {
    let (mut marker, mut length) = ([0], [0; 2]);
    // These have no data: a stuffed zero, a restart and the start of the image.
    while matches!(marker, [0 | 1 | 0xd0..=0xd8 | 0xff]) {
        if marker != [0xff] {
            source.skip_until(0xff)?;
        }
        source.read_exact(&mut marker)?;
    }
    if marker != [END_OF_IMAGE] {
        source.read_exact(&mut length)?;
    }
    let mut data = vec![0; u16::from_be_bytes(length).saturating_sub(2).into()];
    source.read_exact(&mut data)?;
    Ok((marker[0], data))
}

/// Reads the metadata and the ICC profile. It stops silently at any damage, which the decoder reports.
pub fn read(file: &[u8]) -> (Metadata, Option<Vec<u8>>) {
    let (mut metadata, mut rest) = (Metadata::default(), file);
    // Any of these may be split over several segments.
    let (mut exif, mut photoshop) = (Vec::<Vec<u8>>::new(), Vec::new());
    let (mut profile, mut extended_xmp) = (Vec::new(), Vec::new());
    let mut others = Vec::new();
    while let Ok((marker, data)) = next(&mut rest) {
        let after = |prefix| data.strip_prefix(prefix);
        let name = || format!("JPEG segment APP{}", marker - APP0);
        match marker {
            END_OF_IMAGE => {
                name_trailer(&mut metadata, file, file.len() - rest.len(), &others);
                break;
            }
            COMMENT => metadata.tags.comments.push(data),
            APP0 if let Some(&[_, _, unit, a, b, c, d, columns, ..]) = after(&b"JFIF\0"[..]) => {
                let pixels = DVec2::from([[a, b], [c, d]].map(|n| u16::from_be_bytes(n).into()));
                metadata.had_thumbnail |= columns > 0;
                metadata.tags.density = match unit {
                    1 => Density::per_inch(pixels),
                    2 => Density::per_inch(pixels * 2.54),
                    _ => Density::aspect(pixels),
                };
            }
            APP0 if data.starts_with(b"JFXX\0") => metadata.had_thumbnail = true,
            APP1 if let Some([_, block @ ..]) = after(&EXIF[..5]) => match exif.last_mut() {
                Some(first) if ifd::Reader::new(Cursor::new(block)).is_err() => first.extend(block),
                _ => exif.push(block.into()),
            },
            APP1 if let Some(packet) = after(XMP) => metadata.add_xmp(packet),
            // A checksum of 32 digits and the whole length come before the offset of the piece.
            APP1 if let Some(piece) = after(EXTENDED_XMP) => {
                extended_xmp.extend(piece.get(36..).filter(|piece| piece.len() > 4).map(Vec::from));
            }
            APP2 if let Some(piece @ [_, _, ..]) = after(ICC) => profile.push(piece.to_vec()),
            APP2 if let Some(index) = after(MPF) => {
                others = other_images(index, file.len() - rest.len() - index.len());
            }
            APP2 if data.starts_with(ISO_GAIN_MAP) => metadata.unread.push("gain map".into()),
            APP2 if data.starts_with(b"FPXR\0") => metadata.had_thumbnail = true,
            // Content credentials sign the original pixels, so they are invalid for the output.
            APP11 if data.starts_with(b"JP") => {
                metadata.unusable.push("content credentials".into())
            }
            APP13 if let Some(block) = after(PHOTOSHOP) => photoshop.extend(block),
            APP14 if data.starts_with(b"Adobe") => {}
            APP0..=0xef if embedded_jpeg(&data).is_some() => metadata.unread.push(name()),
            APP0..=0xef => {
                metadata.add_native(name(), Topic::Other, [&[marker][..], &data].concat())
            }
            _ => {}
        }
    }
    exif.iter().for_each(|block| metadata.add_exif(block));
    metadata.add_xmp(&join(extended_xmp, 4));
    metadata.add_photoshop(&photoshop);
    (metadata, (!profile.is_empty()).then(|| join(profile, 2)))
}

/// Sorts pieces by their first `head` bytes, which give their position, and concatenates the rest.
fn join(mut pieces: Vec<Vec<u8>>, head: usize) -> Vec<u8> {
    pieces.sort_by(|a, b| a[..head].cmp(&b[..head]));
    pieces.iter().flat_map(|piece| &piece[head..]).copied().collect()
}

/// A further image in a file of the Multi-Picture Format (CIPA DC-007).
struct OtherImage {
    is_thumbnail: bool,
    place: std::ops::Range<usize>,
}

/// Reads an MPF index, whose offsets count from its own `start` in the file.
fn other_images(index: &[u8], start: usize) -> Vec<OtherImage> {
    const ENTRIES: u16 = 0xb002;
    let Ok(mut reader) = ifd::Reader::new(Cursor::new(index)) else { return Vec::new() };
    let entries = reader.directory(reader.first).ok().and_then(|mut root| root.take(ENTRIES));
    let number = if reader.big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
    let entries = entries.map(|field| field.bytes).unwrap_or_default();
    let image = |&[kind, length, offset, _]: &[[u8; 4]; 4]| {
        let start = start + number(offset) as usize;
        let is_thumbnail = number(kind) >> 16 & 0xff == 1;
        OtherImage { is_thumbnail, place: start..start + number(length) as usize }
    };
    entries.as_chunks().0.as_chunks().0.iter().skip(1).map(image).collect()
}

/// Records in `metadata` what follows the main image, which ends at `end`, so that its loss can be reported.
fn name_trailer(metadata: &mut Metadata, file: &[u8], end: usize, others: &[OtherImage]) {
    let contains = |bytes: &[u8], part: &[u8]| bytes.windows(part.len()).any(|found| found == part);
    let mut rest = file[end..].to_vec();
    for OtherImage { is_thumbnail, place } in others {
        let place = place.start.saturating_sub(end)..place.end.saturating_sub(end).min(rest.len());
        // An editor may have dropped the image and left the index.
        let Some(image) = rest.get_mut(place).filter(|image| image.starts_with(&[0xff, 0xd8]))
        else {
            continue;
        };
        let signs = [&b"hdr-gain-map"[..], b"HDRGainMap", ISO_GAIN_MAP];
        if signs.iter().any(|sign| contains(&image[..image.len().min(1 << 16)], sign)) {
            metadata.unread.push("gain map".into());
        } else if *is_thumbnail {
            metadata.had_thumbnail = true;
        } else {
            metadata.unread.push("other MPF images".into());
        }
        image.fill(0);
    }
    if contains(&rest, b"ftyp") {
        metadata.unread.push("motion photo's video".into());
    } else if rest.starts_with(&[0xff, 0xd8, 0xff]) {
        metadata.unread.push("further pictures".into());
    } else if rest.iter().any(|byte| !matches!(byte, 0 | 0xff | b'\n' | b'\r')) {
        metadata.unread.push("data after the picture".into());
    }
}

/// Writes the segments that follow the start of the image.
pub fn write(Carried { color, tags, .. }: &Carried, sink: &mut impl Write) -> io::Result<()> {
    let mut put = |marker: u8, parts: &[&[u8]]| {
        let data = parts.concat();
        let [high, low] = (data.len() as u16 + 2).to_be_bytes();
        sink.write_all(&[0xff, marker, high, low]).and_then(|()| sink.write_all(&data))
    };
    let square = Density { pixels: DVec2::ONE, is_per_inch: false };
    let Density { pixels, is_per_inch } = tags.density.unwrap_or(square);
    let [x, y] = pixels.to_array().map(|count| (count.round() as u16).max(1).to_be_bytes());
    put(APP0, &[b"JFIF\0\x01\x02", &[is_per_inch.into()], &x, &y, &[0, 0]])?;
    tags.exif.iter().try_for_each(|exif| put(APP1, &[EXIF, &exif.to_bytes()]))?;
    tags.xmp.iter().try_for_each(|xmp| put(APP1, &[XMP, xmp.bytes()]))?;

    let profile = color.to_icc().unwrap_or_default();
    let pieces = profile.chunks(MAX_DATA_BYTES - ICC.len() - 2);
    let count = u8::try_from(pieces.len())
        .map_err(|_| io::Error::other("the colour profile is too long"))?;
    (1..=count)
        .zip(pieces)
        .try_for_each(|(number, piece)| put(APP2, &[ICC, &[number, count], piece]))?;
    for piece in tags.photoshop.to_bytes().chunks(MAX_DATA_BYTES - PHOTOSHOP.len()) {
        put(APP13, &[PHOTOSHOP, piece])?;
    }
    tags.native.iter().try_for_each(|segment| put(segment.bytes[0], &[&segment.bytes[1..]]))?;
    let mut comments = tags.comments.iter().flat_map(|comment| comment.chunks(MAX_DATA_BYTES));
    comments.try_for_each(|comment| put(COMMENT, &[comment]))
}
