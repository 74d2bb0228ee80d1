//! Radiance HDR.

use std::io::{BufRead, Read};

use glam::UVec2;
use image::codecs::hdr::{HdrDecoder, HdrEncoder};
use image::metadata::Orientation;
use image::{ImageDecoder, Rgb};

use super::{Decoded, Sink, Source};
use crate::media::color::{ColorTag, Primaries};
use crate::media::{Problem, pixels};
use crate::{Bitmap, Format, Layout};

/// It lists every command that made the picture.
const MAX_HEADER_BYTES: u64 = 1 << 20;
/// X, Y and Z as primaries, under Radiance's white of equal energy.
const XYZ: [(f32, f32); 4] = [(1.0, 0.0), (0.0, 1.0), (0.0, 0.0), (1.0 / 3.0, 1.0 / 3.0)];
/// Beyond these, the encoder's exponent would wrap around.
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

pub fn decode(mut source: Source) -> Result<Decoded, Problem> {
    let mut lines = (&mut source).take(MAX_HEADER_BYTES).split(b'\n');
    let mut next_line = || -> Result<String, Problem> {
        let line = lines.next().ok_or_else(|| Problem::undecodable("its header has no end"))??;
        Ok(String::from_utf8_lossy(&line).trim_end().into())
    };
    let color = variables(&mut next_line)?;
    let (size, orientation) = resolution(&next_line()?)
        .ok_or_else(|| Problem::undecodable("its header ends in no resolution"))?;
    let mut rgb = pixels::zeroed(pixels::count(size)? * size_of::<[f32; 3]>())?;

    // The decoder knows only RGB with the top row first, so it is told that.
    let plain = format!("\n-Y {} +X {}\n", size.y, size.x);
    HdrDecoder::new_nonstrict(plain.as_bytes().chain(source))
        .and_then(|decoder| decoder.read_image(&mut rgb))
        .map_err(Problem::undecodable)?;

    // Halves have the precision of these files but not their range, which a sun can need.
    let rgba = pixels::map(&rgb, |[r, g, b]: [f32; 3]| [r, g, b, 1.0]);
    let bitmap = pixels::bitmap(size, pixels::opaque(Layout::FLOAT), rgba);
    Ok(Decoded { bitmap, stored: Format::RgbaF16, color, orientation })
}

/// Reads up to the empty line. `EXPOSURE` and `COLORCORR` record what was done to the pixels to
/// make them look right, so they are not undone.
fn variables(mut line: impl FnMut() -> Result<String, Problem>) -> Result<ColorTag, Problem> {
    let (mut given, mut is_xyz) = (None, false);
    loop {
        let line = line()?;
        match line.split_once('=').map(|(name, value)| (name, value.trim())) {
            _ if line.is_empty() => break,
            Some(("FORMAT", "32-bit_rle_rgbe")) => {}
            Some(("FORMAT", "32-bit_rle_xyze")) => is_xyz = true,
            Some(("FORMAT", _)) => return Err(Problem::Unsuitable("it is neither RGBE nor XYZE")),
            Some(("PRIMARIES", numbers)) => given = points(numbers),
            _ => {}
        }
    }
    let points = if is_xyz { Some(XYZ) } else { given };
    Ok(points.map_or(ColorTag::None, |points| ColorTag::Linear(Primaries::new(points))))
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

pub fn encode(bitmap: &Bitmap, sink: &mut Sink) -> Result<(), Problem> {
    let held = |light: f32| if light > DARKEST { light.min(BRIGHTEST) } else { 0.0 };
    let rgb = pixels::map(bitmap.bytes(), |[r, g, b, _]: [f32; 4]| Rgb([r, g, b].map(held)));
    let size = bitmap.size().as_usizevec2();
    HdrEncoder::new(sink).encode(&rgb, size.x, size.y).map_err(Problem::encoder)
}
