//! Radiance HDR.

use glam::UVec2;
use image::codecs::hdr::{HdrDecoder, HdrEncoder};
use image::{ImageDecoder, Rgb};

use super::{Decoded, Sink, Source};
use crate::media::color::ColorTag;
use crate::media::{Problem, pixels};
use crate::{Bitmap, Format, Layout};

pub fn decode(source: Source) -> Result<Decoded, Problem> {
    // The strict decoder refuses the common signature `#?RGBE`.
    let decoder = HdrDecoder::new_nonstrict(source).map_err(Problem::undecodable)?;
    let size = UVec2::from(decoder.dimensions());
    let mut rgb = pixels::zeroed(pixels::count(size)? * size_of::<[f32; 3]>())?;
    decoder.read_image(&mut rgb).map_err(Problem::undecodable)?;

    // Halves have the precision of these files but not their range, which a sun can need.
    let rgba = pixels::map(&rgb, |[r, g, b]: [f32; 3]| [r, g, b, 1.0]);
    let bitmap = pixels::bitmap(size, pixels::opaque(Layout::FLOAT), rgba);
    Ok(Decoded { stored: Format::RgbaF16, ..Decoded::new(bitmap, ColorTag::None, None) })
}

pub fn encode(bitmap: &Bitmap, sink: &mut Sink) -> Result<(), Problem> {
    let rgb = pixels::map(bitmap.bytes(), |[r, g, b, _]: [f32; 4]| Rgb([r, g, b]));
    let size = bitmap.size().as_usizevec2();
    HdrEncoder::new(sink).encode(&rgb, size.x, size.y).map_err(Problem::encoder)
}
