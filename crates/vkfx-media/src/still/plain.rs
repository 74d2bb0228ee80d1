//! The formats that are read and not written: BMP, DDS, ICO, PNM, QOI and TGA.

use std::io::{BufRead, Read};

use glam::UVec2;
use image::{ImageDecoder, ImageFormat, ImageReader};
use vkfx_assets::{Format, Layout};

use super::{Decoded, Header, Metadata, Source};
use crate::color::ColorTag;
use crate::{Problem, pixels};

fn open(source: &mut Source, format: ImageFormat) -> Result<(impl ImageDecoder, Header), Problem> {
    let decoder = ImageReader::with_format(source, format).into_decoder();
    let decoder = decoder.map_err(Problem::undecodable)?;
    let color = decoder.color_type();
    let is_deep = color.bytes_per_pixel() > color.channel_count();
    let stored = if is_deep { Format::Rgba16 } else { Format::Rgba8 };
    let header = Header::still(UVec2::from(decoder.dimensions()), stored);
    Ok((decoder, header))
}

pub fn header(mut source: Source, format: ImageFormat) -> Result<Header, Problem> {
    Ok(open(&mut source, format)?.1)
}

pub fn decode(mut source: Source, format: ImageFormat) -> Result<Decoded, Problem> {
    let mut unread = Vec::from_iter(other_sizes(source.fill_buf()?, format).map(String::from));
    let (mut decoder, Header { size, stored, .. }) = open(&mut source, format)?;
    let color = decoder.color_type();
    let mut bytes = pixels::zeroed(pixels::count(size)? * usize::from(color.bytes_per_pixel()))?;
    let profile = decoder.icc_profile().map_err(Problem::undecodable)?;
    decoder.read_image(&mut bytes).map_err(Problem::undecodable)?;
    // Netpbm files may hold one picture after another.
    if format == ImageFormat::Pnm && source.bytes().flatten().find(|&b| b > b' ') == Some(b'P') {
        unread.push("further pictures".into());
    }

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
    Ok(Decoded::new(bitmap, Metadata { color, unread, ..Metadata::default() }))
}

/// What the start of a file says that it holds besides its largest picture.
fn other_sizes(start: &[u8], format: ImageFormat) -> Option<&'static str> {
    const ICON_COUNT: usize = 4;
    const LEVEL_COUNT: usize = 28;
    let (at, name) = match format {
        ImageFormat::Ico => (ICON_COUNT, "other sizes"),
        ImageFormat::Dds => (LEVEL_COUNT, "smaller levels"),
        _ => return None,
    };
    (u16::from_le_bytes(*start.get(at..)?.first_chunk()?) > 1).then_some(name)
}
