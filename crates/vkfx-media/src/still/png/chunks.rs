//! PNG's ancillary chunks, before the pixels or after them.

use std::io::{self, Read, Write};

use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use glam::DVec2;
use png::Info;

use crate::Problem;
use crate::color::ColorTag;
use crate::still::metadata::{Density, OTHER_FRAMES, Topic};
use crate::still::{Carried, Metadata, Source};

/// The size limit for a chunk, and for the text or profile that it decompresses to.
const MAX_BYTES: u64 = 64 << 20;
const XMP: &str = "XML:com.adobe.xmp";
/// ImageMagick's and ExifTool's keyword for a block of metadata in hexadecimal, before its kind.
const RAW_PROFILE: &str = "Raw profile type ";
/// The `gAMA` values that stand for the sRGB curve.
const SRGB_GAMMA: std::ops::RangeInclusive<u32> = 45_000..=46_000;

/// Prefixes of the text keywords under which ImageMagick repeats facts that will be wrong for an output.
const STALE_KEYWORDS: [&str; 7] = [
    "exif:Orientation",
    "exif:Pixel",
    "exif:ExifImage",
    "exif:Image",
    "exif:thumbnail",
    "tiff:Orientation",
    "Thumb::",
];

/// A chunk's type, and its data.
pub type Chunk = ([u8; 4], Vec<u8>);

/// Reads every chunk except the pixel data into `metadata`, and returns the ICC profile. It stops silently at
/// any damage, which the decoder reports.
pub fn read(source: &mut Source, metadata: &mut Metadata, info: &Info) -> Option<Vec<u8>> {
    let (mut profile, mut fallback_orientation) = (None, None);
    while let Ok(Some((kind, data))) = next(source, metadata) {
        let name = format!("PNG chunk `{}`", kind.escape_ascii());
        let keep = |metadata: &mut Metadata, topic| {
            metadata.add_native(name.clone(), topic, [&kind[..], &data].concat())
        };
        let is_unused = info.srgb.is_none() && super::color_tag(info) == ColorTag::None;
        match (&kind, &data[..]) {
            (b"iCCP", _) => match after_nul(&data).and_then(|rest| inflate(rest.get(1..)?)) {
                Some(bytes) => profile = Some(bytes),
                None => {
                    metadata.give_up_profile(
                        Vec::new(),
                        Problem::Profile("it cannot be unpacked".into()),
                    );
                    metadata.unusable.push("damaged colour profile".into());
                }
            },
            (b"eXIf" | b"exIf", _) => metadata.add_exif(&data),
            (b"tEXt" | b"zTXt" | b"iTXt", _) => add_text(metadata, &mut profile, kind, &data),
            (b"pHYs", &[a, b, c, d, e, f, g, h, unit]) => {
                let pixels =
                    DVec2::from([[a, b, c, d], [e, f, g, h]].map(|n| u32::from_be_bytes(n).into()));
                metadata.tags.density = match unit {
                    1 => Density::per_inch(pixels / Density::INCHES_PER_METRE),
                    _ => Density::aspect(pixels),
                };
            }
            (b"orNT", &[number]) => fallback_orientation = Some(number.into()),
            // A `gAMA` or `cHRM` chunk on its own is not applied here. Some viewers do apply it, so it is
            // kept.
            (b"gAMA", &[a, b, c, d])
                if is_unused && !SRGB_GAMMA.contains(&u32::from_be_bytes([a, b, c, d])) =>
            {
                keep(metadata, Topic::Color);
            }
            (b"cHRM", _) if is_unused && info.gama_chunk.is_none() => keep(metadata, Topic::Color),
            (b"mDCV" | b"cLLI" | b"mDCv" | b"cLLi", _) => keep(metadata, Topic::Color),
            (b"bKGD", _) => {
                if let Some(color) = background(&data, info) {
                    metadata.add_native(name, Topic::Housekeeping, [&kind[..], &color].concat());
                }
            }
            (b"tIME", _) => keep(metadata, Topic::Housekeeping),
            (b"sCAL" | b"sTER", _) => keep(metadata, Topic::Other),
            (b"acTL", &[0, 0, 0, 1, ..]) if info.frame_control.is_some() => {}
            (b"acTL", _) => metadata.unread.push(OTHER_FRAMES.into()),
            // These describe the stored samples, which are not copied.
            (b"IHDR" | b"PLTE" | b"tRNS" | b"gAMA" | b"cHRM" | b"sRGB" | b"cICP" | b"sBIT", _) => {}
            (b"hIST" | b"sPLT" | b"fcTL" | b"iDOT" | b"CgBI", _) => {}
            // A lower-case last letter marks a chunk as safe to copy when the pixels change.
            ([.., b'a'..=b'z'], _) => keep(metadata, Topic::Other),
            _ => metadata.unusable.push(name),
        }
    }
    metadata.set_orientation(fallback_orientation);
    profile
}

/// The next chunk that holds no pixels, or `None` after the last.
fn next(source: &mut Source, metadata: &mut Metadata) -> io::Result<Option<Chunk>> {
    loop {
        let mut head = [[0; 4]; 2];
        source.read_exact(head.as_flattened_mut())?;
        let (length, kind) = (u32::from_be_bytes(head[0]), head[1]);
        if matches!(&kind, b"IDAT" | b"fdAT" | b"IEND") || u64::from(length) > MAX_BYTES {
            source.seek_relative(i64::from(length) + 4)?;
            match &kind {
                b"IDAT" | b"fdAT" => continue,
                b"IEND" if source.bytes().all(|byte| matches!(byte, Ok(0))) => {}
                _ => metadata.unread.push("data after the picture".into()),
            }
            return Ok(None);
        }
        let mut data = Vec::new();
        source.take(length.into()).read_to_end(&mut data)?;
        source.seek_relative(4)?;
        return Ok(Some((kind, data)));
    }
}

/// The colour of a `bKGD` chunk, as 16-bit RGB.
fn background(data: &[u8], info: &Info) -> Option<[u8; 6]> {
    let top = (1_u32 << info.bit_depth as u8) - 1;
    let scaled =
        |code: &[u8; 2]| (u32::from(u16::from_be_bytes(*code)).min(top) * 65535 / top) as u16;
    let rgb = match (data, data.as_chunks().0) {
        (&[index], _) => info
            .palette
            .as_ref()?
            .as_chunks()
            .0
            .get(usize::from(index))?
            .map(|c| u16::from(c) * 257),
        (_, [grey]) => [scaled(grey); 3],
        (_, [red, green, blue]) => [red, green, blue].map(scaled),
        _ => return None,
    };
    Some(bytemuck::cast(rgb.map(u16::to_be_bytes)))
}

fn add_text(metadata: &mut Metadata, profile: &mut Option<Vec<u8>>, kind: [u8; 4], data: &[u8]) {
    let keyword = String::from_utf8_lossy(data.split(|&byte| byte == 0).next().unwrap_or_default());
    let name = format!("PNG text `{keyword}`");
    let text = || {
        let rest = after_nul(data)?;
        match (&kind, rest) {
            (b"tEXt", _) => Some(rest.into()),
            (b"zTXt", _) => inflate(rest.get(1..)?),
            (_, [0, _, rest @ ..]) => Some(after_nul(after_nul(rest)?)?.into()),
            _ => inflate(after_nul(after_nul(rest.get(2..)?)?)?),
        }
    };
    let block = keyword.strip_prefix(RAW_PROFILE).map(str::to_ascii_lowercase);
    match (&*keyword, block.as_deref()) {
        (XMP, _) => metadata.add_xmp(&text().unwrap_or_else(|| data.into())),
        (_, Some(block @ ("exif" | "app1" | "xmp" | "iptc" | "8bim" | "icc" | "icm"))) => {
            match (block, text().as_deref().and_then(from_hexadecimal)) {
                (_, None) => metadata.unusable.push(name),
                ("icc" | "icm", bytes) => *profile = profile.take().or(bytes),
                ("iptc" | "8bim", Some(bytes)) => metadata.add_photoshop(&bytes),
                ("xmp", Some(bytes)) => metadata.add_xmp(&bytes),
                (_, Some(bytes)) => match bytes.strip_prefix(crate::still::jpeg::XMP) {
                    Some(packet) => metadata.add_xmp(packet),
                    None => metadata.add_exif(&bytes),
                },
            }
        }
        ("Comment", _) if &kind == b"tEXt" => metadata.tags.comments.extend(text()),
        ("exif:ImageDescription" | "exif:ImageUniqueID", _) => {
            metadata.add_native(name, Topic::Other, [&kind[..], data].concat());
        }
        _ if STALE_KEYWORDS.iter().any(|stale| keyword.starts_with(stale)) => {}
        _ => {
            let topic = if keyword.starts_with("date:") {
                Topic::Housekeeping
            } else {
                Topic::of(&keyword)
            };
            metadata.add_native(name, topic, [&kind[..], data].concat());
        }
    }
}

fn after_nul(bytes: &[u8]) -> Option<&[u8]> {
    bytes.splitn(2, |&byte| byte == 0).nth(1)
}

fn inflate(packed: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let length = ZlibDecoder::new(packed).take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
    ((length as u64) < MAX_BYTES).then_some(bytes)
}

/// A raw profile is an empty line, its kind, its length, and lines of hexadecimal digits.
fn from_hexadecimal(text: &[u8]) -> Option<Vec<u8>> {
    let digits = text.splitn(4, |&byte| byte == b'\n').nth(3)?;
    let digits =
        digits.iter().filter(|&&byte| byte > b' ').map(|&byte| char::from(byte).to_digit(16));
    let digits: Vec<_> = digits.collect::<Option<_>>()?;
    Some(digits.as_chunks().0.iter().map(|[high, low]| (high << 4 | low) as u8).collect())
}

/// The chunks that go between the header and the pixels.
pub fn for_output(Carried { color, tags, .. }: &Carried, is_deep: bool) -> io::Result<Vec<Chunk>> {
    let mut chunks = Vec::new();
    let mut add = |kind: &[u8; 4], parts: &[&[u8]]| chunks.push((*kind, parts.concat()));
    if let ColorTag::Cicp { primaries, transfer, .. } = *color {
        add(b"cICP", &[&[primaries, transfer, 0, 1]]);
    }
    let has_own_color = tags.native.iter().any(|chunk| chunk.topic == Topic::Color);
    if let Some(profile) = color.to_icc().filter(|profile| !profile.is_empty()) {
        let mut packer = ZlibEncoder::new(Vec::new(), flate2::Compression::default());
        packer.write_all(&profile)?;
        add(b"iCCP", &[b"ICC profile\0\0", &packer.finish()?]);
    } else if *color == ColorTag::None && !has_own_color {
        add(b"sRGB", &[&[0]]);
    }
    if let Some(Density { pixels, is_per_inch }) = tags.density {
        let pixels = if is_per_inch { pixels * Density::INCHES_PER_METRE } else { pixels };
        let [x, y] = pixels.round().as_uvec2().to_array().map(u32::to_be_bytes);
        add(b"pHYs", &[&x, &y, &[is_per_inch.into()]]);
    }
    tags.exif.iter().for_each(|exif| add(b"eXIf", &[&exif.to_bytes()]));
    tags.xmp.iter().for_each(|xmp| add(b"iTXt", &[XMP.as_bytes(), &[0; 5], xmp.bytes()]));
    if !tags.photoshop.is_empty() {
        let block = tags.photoshop.to_bytes();
        let line =
            |bytes: &[u8]| String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}"))) + "\n";
        let digits = String::from_iter(block.chunks(36).map(line));
        add(
            b"tEXt",
            &[format!("{RAW_PROFILE}iptc\0\niptc\n{:8}\n{digits}", block.len()).as_bytes()],
        );
    }
    for comment in &tags.comments {
        let text = Vec::from_iter(comment.iter().copied().filter(|&byte| byte != 0));
        match str::from_utf8(&text) {
            Ok(unicode) if !unicode.is_ascii() => add(b"iTXt", &[b"Comment", &[0; 5], &text]),
            _ => add(b"tEXt", &[b"Comment\0", &text]),
        }
    }
    for (kind, data) in tags.native.iter().filter_map(|chunk| chunk.bytes.split_first_chunk()) {
        match (kind, data) {
            (b"bKGD", &[red, _, green, _, blue, _]) if !is_deep => {
                add(kind, &[&[0, red, 0, green, 0, blue]])
            }
            _ => add(kind, &[data]),
        }
    }
    Ok(chunks)
}
