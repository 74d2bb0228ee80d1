//! The few facts about a container that ffmpeg does not report: whether the file is as long as it
//! says, and QuickTime's user data.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use super::y4m;
use crate::Problem;

/// The longest name of a track that is read.
const MAX_NAME: u64 = 4096;

/// Fails if the file ends in the middle of its container, which ffmpeg often takes for the end.
/// `container` is ffmpeg's name for it.
pub fn check_whole(path: &Path, container: &str) -> Result<(), Problem> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    let head = read(&file, 0..4096)?;
    let after = |mark: &[u8]| {
        head.windows(mark.len()).position(|bytes| bytes == mark).map(|at| &head[at + mark.len()..])
    };
    let is_cut = match container {
        "mov" => boxes(&file, 0..length)?.last().is_some_and(|(name, body)| {
            // Some cameras append data of their own, which is no box.
            body.end > length && [b"mdat", b"moov", b"moof"].contains(&name)
        }),
        "matroska" => after(&[0x18, 0x53, 0x80, 0x67]).is_some_and(|segment| {
            let start = (head.len() - segment.len()) as u64;
            matroska_length(segment).is_some_and(|claimed| start + claimed > length)
        }),
        // A writer that cannot seek leaves the length at its largest value, or at 0.
        "avi" => after(b"RIFF").and_then(<[u8]>::first_chunk).is_some_and(|&size| {
            size != [0xff; 4] && u64::from(u32::from_le_bytes(size)) + 8 > length
        }),
        "flv" => after(b"\0\x08filesize\0")
            .and_then(<[u8]>::first_chunk)
            .is_some_and(|&size| f64::from_be_bytes(size) > length as f64),
        // The length follows the properties' identifier, their own size and the file's identifier.
        "asf" => after(&[0xa1, 0xdc, 0xab, 0x8c, 0x47, 0xa9, 0xcf, 0x11])
            .and_then(|properties| properties.get(32..)?.first_chunk())
            .is_some_and(|&size| u64::from_le_bytes(size) > length),
        "mpegts" => ends_within_packet(&head, length),
        "mpeg" => ends_within_pack(&read(&file, length.saturating_sub(1 << 17)..length)?),
        "ogg" => !ends_with_last_page(&read(&file, length.saturating_sub(1 << 17)..length)?),
        "yuv4mpegpipe" => y4m::ends_within_frame(&head, length).unwrap_or(false),
        _ => false,
    };
    if is_cut { Err(Problem::undecodable("the file is cut short")) } else { Ok(()) }
}

/// Parses a Matroska element's size field, and returns the length of that field plus the content. `None` if
/// the size is unknown.
fn matroska_length(size: &[u8]) -> Option<u64> {
    let bytes = size.first()?.leading_zeros() as usize + 1;
    let number = size.get(..bytes).filter(|_| bytes <= 8)?;
    let open = (1 << (7 * bytes)) - 1;
    let content = number.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)) & open;
    (content != open).then_some(bytes as u64 + content)
}

/// A transport stream is made of packets of one size, each with a sync byte at the same place.
fn ends_within_packet(head: &[u8], length: u64) -> bool {
    let forms = [(188, 0), (192, 4), (204, 0)];
    let form = forms.into_iter().find_map(|(size, sync)| {
        let is_start = |at: &usize| head.iter().skip(at + sync).step_by(size).all(|&b| b == 0x47);
        (0..size.min(head.len() / 4)).find(is_start).map(|start| (size as u64, start as u64))
    });
    form.is_some_and(|(size, start)| !(length - start).is_multiple_of(size))
}

/// Each packet of a program stream states its length. Walks those after the last pack header.
fn ends_within_pack(tail: &[u8]) -> bool {
    let Some(mut at) = tail.windows(4).rposition(|code| code == [0, 0, 1, 0xba]) else {
        return false;
    };
    at += match tail[at + 4..] {
        [first, ..] if first >> 6 == 0 => 12,
        _ => 14 + tail.get(at + 13).map_or(0, |stuffing| usize::from(stuffing & 7)),
    };
    while let Some(&[0, 0, 1, 0xbb..=0xff, high, low, ..]) = tail.get(at..) {
        at += 6 + usize::from(u16::from_be_bytes([high, low]));
    }
    // Only the code that ends the stream is shorter than a packet's header.
    tail.get(at..).is_none_or(|rest| (1..6).contains(&rest.len()) && rest != [0, 0, 1, 0xb9])
}

/// The last page of an Ogg file is whole, and flagged as the end of its stream.
fn ends_with_last_page(tail: &[u8]) -> bool {
    const END_OF_STREAM: u8 = 4;
    let page = tail.windows(5).rposition(|mark| mark == b"OggS\0").map(|at| &tail[at..]);
    let is_last = |page: &[u8]| {
        let segments = page.get(27..27 + usize::from(*page.get(26)?))?;
        let body: usize = segments.iter().map(|&length| usize::from(length)).sum();
        Some(page[5] & END_OF_STREAM != 0 && page.len() >= 27 + segments.len() + body)
    };
    page.and_then(is_last).unwrap_or(false)
}

/// The metadata of an MP4 or QuickTime file that ffmpeg does not report.
#[derive(Default)]
pub struct UserData {
    /// The name of each track. ffmpeg 5.1 writes them but cannot read them.
    pub track_names: Vec<Option<String>>,
    pub has_xmp: bool,
}

impl UserData {
    pub fn read(path: &Path) -> io::Result<Self> {
        const XMP_UUID: [u8; 8] = [0xbe, 0x7a, 0xcf, 0xcb, 0x97, 0xa9, 0x42, 0xe8];
        let file = File::open(path)?;
        let whole = 0..file.metadata()?.len();
        let mut has_xmp = !find(&file, whole.clone(), &[b"moov", b"udta", b"XMP_"])?.is_empty();
        for uuid in find(&file, whole.clone(), &[b"uuid"])? {
            has_xmp |= read(&file, uuid.start..uuid.start + 8)? == XMP_UUID;
        }
        let name_of = |track| {
            let Some(name) = find(&file, track, &[b"udta", b"name"])?.pop() else {
                return Ok(None);
            };
            let bytes = read(&file, name.start..name.end.min(name.start + MAX_NAME))?;
            Ok(Some(String::from_utf8_lossy(&bytes).replace('\0', "")))
        };
        let tracks = find(&file, whole, &[b"moov", b"trak"])?.into_iter();
        Ok(Self { track_names: tracks.map(name_of).collect::<io::Result<_>>()?, has_xmp })
    }
}

/// The byte ranges of the contents of the boxes that a path of nested box names leads to, within `part` of a
/// file.
fn find(file: &File, part: Range<u64>, names: &[&[u8; 4]]) -> io::Result<Vec<Range<u64>>> {
    let [first, rest @ ..] = names else { return Ok(vec![part]) };
    let mut found = Vec::new();
    for (_, content) in boxes(file, part)?.into_iter().filter(|(name, _)| name == *first) {
        found.extend(find(file, content, rest)?);
    }
    Ok(found)
}

/// The name and the content's place of each box in a part of a file.
fn boxes(file: &File, part: Range<u64>) -> io::Result<Vec<([u8; 4], Range<u64>)>> {
    let (mut boxes, mut at) = (Vec::new(), part.start);
    let end = part.end.min(file.metadata()?.len());
    while at < end {
        let header = read(file, at..at + 16)?;
        let &[size, name, ..] = header.as_chunks::<4>().0 else { break };
        let (skip, size) = match (u32::from_be_bytes(size), header[8..].first_chunk()) {
            (0, _) => (8, end - at),
            (1, Some(&long)) => (16, u64::from_be_bytes(long)),
            (size, _) => (8, size.into()),
        };
        if size < skip {
            break;
        }
        boxes.push((name, at + skip..at.saturating_add(size)));
        at = at.saturating_add(size);
    }
    Ok(boxes)
}

/// Reads a range of bytes, or as much of it as the file contains.
fn read(mut file: &File, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(range.start))?;
    file.take(range.end - range.start).read_to_end(&mut bytes).map(|_| bytes)
}
