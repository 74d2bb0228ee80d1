//! PNG. Of an animation, only the static image is read.

mod chunks;

use std::io::{Seek, SeekFrom};

use glam::UVec2;
use png::chunk::ChunkType;
use png::{BitDepth, ColorType, Compression, Info, Transformations};
use vkfx_assets::{Bitmap, Format, Layout};

pub use self::chunks::for_output as chunks_for_output;
use super::{Carried, Decoded, Header, Metadata, Sink, Source};
use crate::color::{Chromaticities, ColorTag};
use crate::{Problem, pixels};

const SIGNATURE_BYTES: u64 = 8;

/// Black and white in a narrow range of 8 bits.
const VIDEO_CODES: [f32; 2] = [16.0, 235.0];

fn decoder(source: &mut Source) -> png::Decoder<&mut Source> {
    let mut decoder = png::Decoder::new(source);
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    // The decoder would silently ignore a damaged profile, so `chunks::read` reads the profile instead.
    decoder.set_ignore_iccp_chunk(true);
    decoder
}

pub fn header(mut source: Source) -> Result<Header, Problem> {
    let mut decoder = decoder(&mut source);
    let info = decoder.read_header_info().map_err(Problem::undecodable)?;
    let size = UVec2::from(info.size());
    let stored = if info.bit_depth == BitDepth::Sixteen { Format::Rgba16 } else { Format::Rgba8 };
    pixels::count(size)?;
    let animation = decoder.read_info().map_err(Problem::undecodable)?.info().animation_control;
    Ok(Header { size, stored, is_animated: animation.is_some_and(|it| it.num_frames > 1) })
}

pub fn decode(mut source: Source) -> Result<Decoded, Problem> {
    let mut decoder = decoder(&mut source);
    let size = UVec2::from(decoder.read_header_info().map_err(Problem::undecodable)?.size());
    let count = pixels::count(size)?;

    let mut reader = decoder.read_info().map_err(Problem::undecodable)?;
    let (channels, depth) = reader.output_color_type();
    let mut bytes = pixels::zeroed(count * channels.samples() * (depth as usize / 8))?;
    reader.next_frame(&mut bytes).map_err(Problem::undecodable)?;
    let info = reader.info().clone();
    reader.finish().map_err(Problem::undecodable)?;

    let has_alpha = matches!(channels, ColorType::GrayscaleAlpha | ColorType::Rgba);
    let layout = |layout| pixels::with_alpha_if(has_alpha, layout);
    let bitmap = match (depth, channels) {
        (BitDepth::Sixteen, _) => {
            let rgba = pixels::to_rgba(&bytes, channels.samples(), u16::MAX, u16::from_be);
            pixels::bitmap(size, layout(Layout::SRGB16), rgba)
        }
        (_, ColorType::Rgba) => pixels::bitmap(size, Layout::SRGB8, bytes),
        _ => pixels::bitmap(
            size,
            layout(Layout::SRGB8),
            pixels::to_rgba(&bytes, channels.samples(), u8::MAX, |c| c),
        ),
    };

    Ok(Decoded::new(bitmap, metadata_for(&mut source, &info)?))
}

pub fn metadata(mut source: Source) -> Result<Metadata, Problem> {
    let info = decoder(&mut source).read_info().map_err(Problem::undecodable)?.info().clone();
    metadata_for(&mut source, &info)
}

fn metadata_for(source: &mut Source, info: &Info) -> Result<Metadata, Problem> {
    let mut metadata = Metadata::default();
    source.seek(SeekFrom::Start(SIGNATURE_BYTES))?;
    let profile = chunks::read(source, &mut metadata, info);
    let is_tagged = info.srgb.is_some() || color_tag(info) != ColorTag::None;
    if info.coding_independent_code_points.is_some() || (profile.is_none() && is_tagged) {
        metadata.color = color_tag(info);
    } else {
        if profile.is_some() {
            metadata.tags.native.retain(|chunk| !matches!(&chunk.bytes[..4], b"gAMA" | b"cHRM"));
        }
        metadata.set_profile(profile, is_grey(info));
    }
    Ok(metadata)
}

fn is_grey(info: &Info) -> bool {
    matches!(info.color_type, ColorType::Grayscale | ColorType::GrayscaleAlpha)
}

/// The colour space that the `cICP`, `sRGB`, `gAMA` and `cHRM` chunks declare, in the specification's order
/// of precedence. A `gAMA` without `cHRM` is wrong so often that it is ignored.
fn color_tag(info: &Info) -> ColorTag {
    if let Some(cicp) = info.coding_independent_code_points {
        let range = match (cicp.is_video_full_range_image, info.bit_depth) {
            (true, _) => ColorTag::FULL_RANGE,
            (false, BitDepth::Sixteen) => VIDEO_CODES.map(|code| code * 256.0 / 65535.0),
            (false, _) => VIDEO_CODES.map(|code| code / 255.0),
        };
        ColorTag::Cicp { primaries: cicp.color_primaries, transfer: cicp.transfer_function, range }
    } else if let (None, Some(gamma), Some(xy)) = (info.srgb, info.gama_chunk, info.chrm_chunk) {
        let points = [xy.red, xy.green, xy.blue, xy.white];
        let primaries = Chromaticities::new(points.map(|(x, y)| (x.into_value(), y.into_value())));
        ColorTag::Power { exponent: gamma.into_value().recip(), primaries }
    } else {
        ColorTag::None
    }
}

pub fn encode(bitmap: &Bitmap, carried: &Carried, sink: &mut Sink) -> Result<(), Problem> {
    let (bytes, layout) = (bitmap.bytes(), bitmap.layout());
    let deep = layout.format == Format::Rgba16;
    let (opaque, chunks) = (pixels::is_opaque(bitmap), chunks::for_output(carried, deep)?);

    let mut encoder = png::Encoder::new(sink, bitmap.size().x, bitmap.size().y);
    encoder.set_color(if opaque { ColorType::Rgb } else { ColorType::Rgba });
    encoder.set_depth(if deep { BitDepth::Sixteen } else { BitDepth::Eight });
    encoder.set_compression(Compression::Fast);
    let write = |samples: &[u8]| {
        let mut writer = encoder.write_header()?;
        chunks.iter().try_for_each(|(kind, data)| writer.write_chunk(ChunkType(*kind), data))?;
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
