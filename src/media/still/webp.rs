//! WebP. Of an animation, only the first frame is read.

use glam::UVec2;
use image::codecs::webp::{WebPDecoder, WebPEncoder};
use image::{ExtendedColorType, ImageDecoder};

use super::{Decoded, Sink, Source};
use crate::media::color::ColorTag;
use crate::media::{Problem, pixels};
use crate::{Alpha, Bitmap, Layout};

pub fn decode(source: Source) -> Result<Decoded, Problem> {
    let mut decoder = WebPDecoder::new(source).map_err(Problem::undecodable)?;
    let size = UVec2::from(decoder.dimensions());
    let channels = decoder.color_type();
    let mut samples = pixels::zeroed(pixels::count(size)? * usize::from(channels.channel_count()))?;
    let profile = decoder.icc_profile().map_err(Problem::undecodable)?;
    let exif = decoder.exif_metadata().map_err(Problem::undecodable)?;
    decoder.read_image(&mut samples).map_err(Problem::undecodable)?;

    let bitmap = if channels.has_alpha() {
        pixels::bitmap(size, Layout::SRGB8, samples)
    } else {
        pixels::bitmap(size, pixels::opaque(Layout::SRGB8), pixels::add_alpha(&samples))
    };
    Ok(Decoded::new(bitmap, ColorTag::from_profile(profile, false), exif.as_deref()))
}

pub fn encode(bitmap: &Bitmap, sink: &mut Sink) -> Result<(), Problem> {
    let (encoder, size) = (WebPEncoder::new_lossless(sink), bitmap.size());
    if bitmap.layout().alpha == Alpha::Ignored {
        encoder.encode(&pixels::drop_alpha(bitmap.bytes()), size.x, size.y, ExtendedColorType::Rgb8)
    } else {
        encoder.encode(bitmap.bytes(), size.x, size.y, ExtendedColorType::Rgba8)
    }
    .map_err(Problem::encoder)
}
