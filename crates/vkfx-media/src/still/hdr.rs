//! Radiance HDR.

use std::io::{BufRead, Read, Write};

use glam::UVec2;
use image::codecs::hdr::{HdrDecoder, HdrEncoder};
use image::metadata::Orientation;
use image::{ImageDecoder, Rgb};
use vkfx_assets::{Bitmap, Format, Layout};

use super::metadata::Topic;
use super::{Carried, Decoded, Header, Metadata, Sink, Source};
use crate::color::{Chromaticities, ColorTag};
use crate::{Problem, pixels};

/// The limit is generous because a header lists every command that produced the picture.
const MAX_HEADER_BYTES: u64 = 1 << 20;
/// X, Y and Z as primaries, under Radiance's white of equal energy.
const XYZ: [(f32, f32); 4] = [(1.0, 0.0), (0.0, 1.0), (0.0, 0.0), (1.0 / 3.0, 1.0 / 3.0)];
/// The range of values that are written. Outside it, the encoder's exponent would wrap around.
const DARKEST: f32 = 1e-32;
const BRIGHTEST: f32 = 1e38;

/// The direction in which scan lines follow each other, and that in which each runs. Y points up.
const ORIENTATIONS: [([&str; 2], Orientation); 8] = [
    (["-Y", "+X"], Orientation::NoTransforms),
    (["-Y", "-X"], Orientation::FlipHorizontal),
    (["+Y", "+X"], Orientation::FlipVertical),
    (["+Y", "-X"], Orientation::Rotate180),
    (["+X", "-Y"], Orientation::Rotate90FlipH),
    (["+X", "+Y"], Orientation::Rotate270),
    (["-X", "-Y"], Orientation::Rotate90),
    (["-X", "+Y"], Orientation::Rotate270FlipH),
];

/// The length and the number of the scan lines, and what the lines of the header say.
fn read_header(source: &mut Source) -> Result<(UVec2, Metadata), Problem> {
    let mut lines = source.take(MAX_HEADER_BYTES).split(b'\n');
    let mut next_line = || -> Result<String, Problem> {
        let line = lines.next().ok_or_else(|| Problem::undecodable("its header has no end"))??;
        Ok(String::from_utf8_lossy(&line).trim_end().into())
    };
    let metadata = variables(&mut next_line)?;
    let (size, orientation) = resolution(&next_line()?)
        .ok_or_else(|| Problem::undecodable("its header ends in no resolution"))?;
    Ok((size, Metadata { orientation: Some(orientation), ..metadata }))
}

pub fn header(mut source: Source) -> Result<Header, Problem> {
    Ok(Header::still(read_header(&mut source)?.0, Format::RgbaF16))
}

pub fn decode(mut source: Source) -> Result<Decoded, Problem> {
    let (size, metadata) = read_header(&mut source)?;
    let mut rgb = pixels::zeroed(pixels::count(size)? * size_of::<[f32; 3]>())?;

    // The decoder only supports RGB with the top row first, so give it a made-up header that says so.
    let plain = format!("\n-Y {} +X {}\n", size.y, size.x);
    HdrDecoder::new_nonstrict(plain.as_bytes().chain(source))
        .and_then(|decoder| decoder.read_image(&mut rgb))
        .map_err(Problem::undecodable)?;

    // Half floats have enough precision for RGBE, but not the range that a sun can need, so decode to 32
    // bits.
    let rgba = pixels::map(&rgb, |[r, g, b]: [f32; 3]| [r, g, b, 1.0]);
    let bitmap = pixels::bitmap(size, pixels::opaque(Layout::FLOAT), rgba);
    Ok(Decoded { bitmap, stored: Format::RgbaF16, metadata })
}

/// Reads up to the empty line. `EXPOSURE` and `COLORCORR` record what was done to the pixels to
/// make them look right, so they are not undone.
fn variables(mut line: impl FnMut() -> Result<String, Problem>) -> Result<Metadata, Problem> {
    let (mut metadata, mut given, mut is_xyz) = (Metadata::default(), None, false);
    loop {
        let line = line()?;
        match line.split_once('=').map(|(name, value)| (name, value.trim())) {
            _ if line.is_empty() => break,
            Some(("FORMAT", "32-bit_rle_rgbe")) => {}
            Some(("FORMAT", "32-bit_rle_xyze")) => is_xyz = true,
            Some(("FORMAT", _)) => return Err(Problem::Unsuitable("it is neither RGBE nor XYZE")),
            Some(("PRIMARIES", numbers)) => given = points(numbers),
            _ if line.starts_with("#?") => {}
            Some((name, _)) if !line.starts_with('#') => {
                metadata.add_native(
                    format!("Radiance variable `{name}`"),
                    Topic::of(name),
                    line.clone().into(),
                );
            }
            _ => metadata.add_native("Radiance comments".into(), Topic::Housekeeping, line.into()),
        }
    }
    let points = if is_xyz { Some(XYZ) } else { given };
    let color =
        points.map_or(ColorTag::None, |points| ColorTag::Linear(Chromaticities::new(points)));
    Ok(Metadata { color, ..metadata })
}

fn points(numbers: &str) -> Option<[(f32, f32); 4]> {
    let numbers: Vec<f32> = numbers.split_whitespace().map_while(|n| n.parse().ok()).collect();
    Some(numbers.as_chunks().0.first_chunk()?.map(|[x, y]| (x, y)))
}

/// The length and the number of the scan lines, and how they lie.
fn resolution(line: &str) -> Option<(UVec2, Orientation)> {
    let [major, lines, minor, length] = line.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let (_, orientation) = ORIENTATIONS.into_iter().find(|(axes, _)| *axes == [major, minor])?;
    Some((UVec2::new(length.parse().ok()?, lines.parse().ok()?), orientation))
}

pub fn encode(bitmap: &Bitmap, carried: &Carried, sink: &mut Sink) -> Result<(), Problem> {
    let held = |light: f32| if light > DARKEST { light.min(BRIGHTEST) } else { 0.0 };
    let rgb = pixels::map(bitmap.bytes(), |[r, g, b, _]: [f32; 4]| Rgb([r, g, b].map(held)));
    let size = bitmap.size().as_usizevec2();
    let mut file = Vec::new();
    HdrEncoder::new(&mut file).encode(&rgb, size.x, size.y).map_err(Problem::encoder)?;

    // The encoder's own header has no room for variables, so only what follows it is used.
    writeln!(sink, "#?RADIANCE")?;
    carried
        .tags
        .native
        .iter()
        .try_for_each(|line| sink.write_all(&[&line.bytes[..], b"\n"].concat()))?;
    let is_xyz = carried.color == ColorTag::Linear(Chromaticities::new(XYZ));
    if let (ColorTag::Linear(primaries), false) = (&carried.color, is_xyz) {
        writeln!(sink, "PRIMARIES= {}", primaries.coordinates().map(|n| n.to_string()).join(" "))?;
    }
    write!(sink, "FORMAT=32-bit_rle_{}", if is_xyz { "xyze" } else { "rgbe" })?;
    let end =
        file.windows(2).position(|pair| pair == b"\n\n").expect("a header ends in an empty line");
    Ok(sink.write_all(&file[end..])?)
}
