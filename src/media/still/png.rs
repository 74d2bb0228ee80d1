//! PNG. Of an animation, only the static image is read.

use bytemuck::Pod;
use glam::UVec2;
use png::{BitDepth, ColorType, Compression, Info, SrgbRenderingIntent, Transformations};

use super::{Decoded, Sink, Source};
use crate::media::color::{ColorTag, Primaries};
use crate::media::{Problem, pixels};
use crate::{Alpha, Bitmap, Format, Layout};

/// Black and white in a narrow range of 8 bits.
const VIDEO_CODES: [f32; 2] = [16.0, 235.0];

pub fn decode(source: Source) -> Result<Decoded, Problem> {
    let mut decoder = png::Decoder::new(source);
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    let size = UVec2::from(decoder.read_header_info().map_err(Problem::undecodable)?.size());
    let count = pixels::count(size)?;

    let mut reader = decoder.read_info().map_err(Problem::undecodable)?;
    let (channels, depth) = reader.output_color_type();
    let mut bytes = pixels::zeroed(count * channels.samples() * (depth as usize / 8))?;
    reader.next_frame(&mut bytes).map_err(Problem::undecodable)?;
    // An orientation may follow the pixels.
    reader.finish().map_err(Problem::undecodable)?;

    let has_alpha = matches!(channels, ColorType::GrayscaleAlpha | ColorType::Rgba);
    let layout = |layout| pixels::with_alpha_if(has_alpha, layout);
    let bitmap = match (depth, channels) {
        (BitDepth::Sixteen, _) => {
            let rgba = to_rgba(&bytes, channels, u16::MAX, u16::from_be);
            pixels::bitmap(size, layout(Layout::SRGB16), rgba)
        }
        (_, ColorType::Rgba) => pixels::bitmap(size, Layout::SRGB8, bytes),
        _ => pixels::bitmap(size, layout(Layout::SRGB8), to_rgba(&bytes, channels, u8::MAX, |c| c)),
    };
    Ok(Decoded::new(bitmap, color_tag(reader.info()), reader.info().exif_metadata.as_deref()))
}

fn to_rgba<T: Pod + Send + Sync>(
    bytes: &[u8],
    channels: ColorType,
    opaque: T,
    native: impl Fn(T) -> T + Copy + Sync,
) -> Vec<[T; 4]> {
    match channels {
        ColorType::Grayscale => pixels::map(bytes, |y: T| [y, y, y, opaque].map(native)),
        ColorType::GrayscaleAlpha => pixels::map(bytes, |[y, a]: [T; 2]| [y, y, y, a].map(native)),
        ColorType::Rgba => pixels::map(bytes, |rgba: [T; 4]| rgba.map(native)),
        ColorType::Rgb | ColorType::Indexed => {
            pixels::map(bytes, |[r, g, b]: [T; 3]| [r, g, b, opaque].map(native))
        }
    }
}

/// The chunks in the specification's order of precedence. A `gAMA` without `cHRM` is so often wrong
/// that it is ignored.
pub fn color_tag(info: &Info) -> ColorTag {
    if let Some(cicp) = info.coding_independent_code_points {
        let range = match (cicp.is_video_full_range_image, info.bit_depth) {
            (true, _) => ColorTag::FULL_RANGE,
            (false, BitDepth::Sixteen) => VIDEO_CODES.map(|code| code * 256.0 / 65535.0),
            (false, _) => VIDEO_CODES.map(|code| code / 255.0),
        };
        ColorTag::Cicp { primaries: cicp.color_primaries, transfer: cicp.transfer_function, range }
    } else if let Some(profile) = &info.icc_profile {
        let is_grey = matches!(info.color_type, ColorType::Grayscale | ColorType::GrayscaleAlpha);
        ColorTag::from_profile(Some(profile.to_vec()), is_grey)
    } else if let (None, Some(gamma), Some(xy)) = (info.srgb, info.gama_chunk, info.chrm_chunk) {
        let points = [xy.red, xy.green, xy.blue, xy.white];
        let primaries = Primaries::new(points.map(|(x, y)| (x.into_value(), y.into_value())));
        ColorTag::Power { exponent: gamma.into_value().recip(), primaries }
    } else {
        ColorTag::None
    }
}

pub fn encode(bitmap: &Bitmap, sink: &mut Sink) -> Result<(), Problem> {
    let (bytes, layout) = (bitmap.bytes(), bitmap.layout());
    let deep = layout.format == Format::Rgba16;
    let opaque = layout.alpha == Alpha::Ignored
        || if deep { all_opaque::<8>(bytes) } else { all_opaque::<4>(bytes) };

    let mut encoder = png::Encoder::new(sink, bitmap.size().x, bitmap.size().y);
    encoder.set_color(if opaque { ColorType::Rgb } else { ColorType::Rgba });
    encoder.set_depth(if deep { BitDepth::Sixteen } else { BitDepth::Eight });
    encoder.set_source_srgb(SrgbRenderingIntent::Perceptual);
    encoder.set_compression(Compression::Fast);
    let write = |samples: &[u8]| {
        let mut writer = encoder.write_header()?;
        writer.write_image_data(samples)?;
        writer.finish()
    };
    match (deep, opaque) {
        (false, false) => write(bytes),
        (false, true) => write(&pixels::drop_alpha(bytes)),
        (true, false) => write(pixels::map(bytes, u16::to_be_bytes).as_flattened()),
        (true, true) => {
            let rgb = pixels::map(bytes, |[r, g, b, _]: [u16; 4]| [r, g, b].map(u16::to_be));
            write(bytemuck::cast_slice(&rgb))
        }
    }
    .map_err(Problem::encoder)
}

fn all_opaque<const BYTES: usize>(bytes: &[u8]) -> bool {
    let (pixels, _) = bytes.as_chunks::<BYTES>();
    pixels.iter().all(|pixel| pixel[BYTES / 4 * 3..].iter().all(|&alpha| alpha == u8::MAX))
}
