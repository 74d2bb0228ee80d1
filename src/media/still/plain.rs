//! The formats that are read and not written: BMP, DDS, ICO, PNM, QOI and TGA.

use glam::UVec2;
use image::{ImageDecoder, ImageFormat, ImageReader};

use super::{Decoded, Header, Metadata, Source};
use crate::media::color::ColorTag;
use crate::media::{Problem, pixels};
use crate::{Format, Layout};

fn open(source: Source, format: ImageFormat) -> Result<(impl ImageDecoder, Header), Problem> {
    let decoder = ImageReader::with_format(source, format).into_decoder();
    let decoder = decoder.map_err(Problem::undecodable)?;
    let color = decoder.color_type();
    let is_deep = color.bytes_per_pixel() > color.channel_count();
    let stored = if is_deep { Format::Rgba16 } else { Format::Rgba8 };
    let header = Header::still(UVec2::from(decoder.dimensions()), stored);
    Ok((decoder, header))
}

pub fn header(source: Source, format: ImageFormat) -> Result<Header, Problem> {
    Ok(open(source, format)?.1)
}

pub fn decode(source: Source, format: ImageFormat) -> Result<Decoded, Problem> {
    let (mut decoder, Header { size, stored, .. }) = open(source, format)?;
    let color = decoder.color_type();
    let mut bytes = pixels::zeroed(pixels::count(size)? * usize::from(color.bytes_per_pixel()))?;
    let profile = decoder.icc_profile().map_err(Problem::undecodable)?;
    decoder.read_image(&mut bytes).map_err(Problem::undecodable)?;

    let channels = color.channel_count().into();
    let layout =
        pixels::with_alpha_if(color.has_alpha(), Layout { format: stored, ..Layout::SRGB8 });
    let bitmap = match stored {
        Format::Rgba8 => {
            pixels::bitmap(size, layout, pixels::to_rgba(&bytes, channels, u8::MAX, |c| c))
        }
        _ => pixels::bitmap(size, layout, pixels::to_rgba(&bytes, channels, u16::MAX, |c| c)),
    };
    let color = ColorTag::from_profile(profile, !color.has_color());
    Ok(Decoded::new(bitmap, Metadata { color, ..Metadata::default() }))
}
